"""top_k_top_p against results worked out by hand, and against its reference, which sorts and sums in float64."""

import numpy as np
import pytest

import ascend_reduce as ar
import helpers
from ascend_reduce import _core, reference
from ascend_reduce.dtypes import to_dtype
from helpers import SMALLEST_UB, random_array
from mutation_cases import Sampling
from sampling_cases import FLOAT_NAMES, ROWS, logits, mixed_limits

INF, NAN = np.inf, np.nan
every_type = pytest.mark.parametrize("dtype", [*map(to_dtype, FLOAT_NAMES)], ids=str)


def check(x, **arguments):
    return helpers.check("top_k_top_p", x, **arguments)


def kept(result):
    return np.count_nonzero(result.astype(np.float32) != -INF, axis=-1)


SHARES = np.log([0.1, 0.4, 0.05, 0.25, 0.2])


@every_type
@pytest.mark.parametrize(
    ("row", "k", "p", "stays"),
    [
        (SHARES, None, None, "11111"),
        (SHARES, 2, None, "01010"),
        *((SHARES, k, None, "11111") for k in (0, -1, 5, 6, 2**40, 2**70, -(2**70))),
        (SHARES, None, 0.39, "01000"),
        (SHARES, None, 0.41, "01010"),
        (SHARES, None, 0.9, "11011"),
        *((SHARES, None, p, "01000") for p in (0, -1, -INF, 1e-30)),
        *((SHARES, None, p, "11111") for p in (1, 1.5, INF, NAN, 1e300)),
        (SHARES, 2, 0.6, "01000"),  # The softmax is over what k has kept.
        (SHARES, 2, 0.63, "01010"),
        ([1, 3, 1, 0, 1], 2, None, "11101"),
        ([2, 2, 0, 2], 1, 0.01, "1101"),
        ([0.0, -0.0, -1], 1, None, "110"),
        ([-0.0, 0.0, -1], None, 0.1, "110"),
        ([0, -200, -1000], None, 1, "111"),  # Masses that round to 0 stay too.
        ([1, -INF, 2, -INF], 3, None, "1010"),
        ([1, NAN, INF, 2], 1, 0.1, "0100"),
        ([NAN, NAN, INF, 2], 1, None, "1100"),
        ([1, NAN, INF, 2], 2, 0.1, "0110"),
        ([1, NAN, INF, 2], 3, 0.1, "0111"),
        ([1, INF, 2], None, 0.1, "111"),
        ([-INF, -INF], 1, 0.5, "00"),
        ([5], 1, 0.5, "1"),
    ],
    ids=str,
)
def test_the_rules(row, k, p, stays, dtype):
    x = np.array(row).astype(dtype)
    wanted = np.where([flag == "1" for flag in stays], x, np.array(-INF, dtype))
    assert ar.top_k_top_p(x, k, p).tobytes() == wanted.tobytes()
    assert reference.expected("top_k_top_p", x, k=k, p=p).tobytes() == wanted.tobytes()


@pytest.mark.parametrize(
    ("stays", "p", "is_right"),
    [
        ("1100", 0.5 + 5e-5, False),  # It cuts through a tie.
        ("1110", 0.5 + 5e-5, True),
        ("1000", 0.5 + 5e-5, True),
        ("1000", 0.5 + 2e-4, False),
        ("1110", 0.5 - 2e-4, False),
        ("1111", 0.6, False),
        ("0000", 0, False),
    ],
)
def test_the_comparison_allows_only_the_tolerance(stays, p, is_right):
    x = np.log([0.5, 0.2, 0.2, 0.1]).astype(np.float32)
    result = np.where([flag == "1" for flag in stays], x, np.float32(-INF))
    assert (reference.problem(result, "top_k_top_p", x, p=p) is None) == is_right
    assert "differ" in reference.problem(np.nextafter(result, np.float32(0)), "top_k_top_p", x, p=p)


@pytest.mark.parametrize("kind", ROWS)
@pytest.mark.parametrize(("shape", "dtype"), [((1, 128_256), "float32"), ((7, 32_003), "bfloat16")], ids=str)
def test_vocabularies(shape, dtype, kind):
    rng = np.random.default_rng(shape[0])
    x = logits(rng, shape, dtype, kind)
    for arguments in ({"k": 50, "p": 0.9}, {"p": 0.95}, {"k": 9000, "p": 0.8}, mixed_limits(rng, shape)):
        check(x, **arguments)


def check_random_calls(seeds):
    for seed in seeds:
        case = Sampling(seed, most=200_000)
        assert case.outcome(None) is None, case


def test_random_calls():
    check_random_calls(range(100))


@pytest.mark.slow
def test_many_random_calls():
    check_random_calls(range(100, 1200))


@every_type
def test_lengths_around_a_block_a_repeat_a_chunk_and_the_list(dtype):
    with ar.config(ub_bytes=SMALLEST_UB, cores=2):
        tiling = ar.plan("top_k_top_p", (3, 10_000), dtype).tiling
        edges = (8, 16, 64, 128, tiling["collector.capacity"], 2 * tiling["reader.chunk_length"])
        for length in (edge + step for edge in edges for step in (-1, 0, 1)):
            check(random_array((3, length), dtype), k=[length - 1, 0, length // 2], p=[1, 0.7, 0.9])


def test_a_long_row_is_summed_accurately():
    x = random_array([3_000_000], "float32") * np.float32(0.01)
    with ar.config(cores=1):
        check(x, p=0.9)


@pytest.mark.slow
def test_a_count_is_exact_beyond_the_integers_of_a_float():
    length = 2**24 + 2**20
    x = np.arange(2**23, 2**23 + length, dtype=np.int32).view(np.float32)  # These rise, and all differ.
    for cores in (1, None):
        with ar.config(cores=cores):
            assert kept(ar.top_k_top_p(x, k=2**24 + 1001)) == 2**24 + 1001


def test_a_batch_of_one_uses_many_cores():
    assert ar.plan("top_k_top_p", (1, 151_936), "float32", k=50).block_dim >= 6


def test_the_order_of_a_row_does_not_matter():
    rng = np.random.default_rng(0)
    x = (3 * random_array([40_000], "float32")).astype(to_dtype("bfloat16"))
    rows = np.stack([x, np.sort(x.astype(np.float32)).astype(x.dtype), rng.permutation(x)])
    counts = kept(check(rows, k=500, p=0.9))
    assert len(set(counts)) == 1
    assert kept(check(rows, k=500))[0] > 500  # bfloat16 has ties there.


@every_type
@pytest.mark.parametrize("k_type", ["int32", "int64"])
def test_every_type_and_layout_of_k_and_p(dtype, k_type):
    x = random_array((2, 45, 100), dtype)
    k = np.arange(180, dtype=k_type).reshape(2, 90)[:, ::2] % 60
    with ar.config(cores=1):  # One core then loads k and p several times.
        for p_type in (dtype, np.float32):
            p = np.linspace(0, 1, 90).astype(p_type).reshape(45, 2).T
            check(x, k=k, p=p)
            check(x, k=k[0, 3], p=p[1, 20])
            check(x, k=k[0, 3, ...], p=p[1, 20, ...])
    assert kept(ar.top_k_top_p(np.arange(8.0).astype(dtype).reshape(2, 4), (1, 3))).tolist() == [1, 3]


@pytest.mark.parametrize("shape", [(0, 5), (3, 0), (0,)])
def test_empty(shape):
    assert check(np.zeros(shape, np.float32), k=2, p=0.5).shape == shape


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"k": 2.0}, TypeError, "k is 2.0, but must be an integer"),
        ({"k": True}, TypeError, "k is True"),
        ({"k": "3"}, TypeError, "k is '3'"),
        ({"k": np.ones(3)}, TypeError, "k is float64, but must be one of int64, int32"),
        ({"k": np.ones(3, np.int16)}, TypeError, "k is int16"),
        ({"p": "0.9"}, TypeError, "p is '0.9', but must be a number"),
        ({"p": True}, TypeError, "p is True"),
        ({"p": np.ones(3)}, TypeError, "p is float64, but must be one of"),
        ({"p": np.ones(3, np.float16)}, TypeError, "must be float32, or have the type of the logits"),
        ({"k": [1, 2]}, ValueError, r"k has shape \[2\], but must be a scalar, or have shape \[3\]"),
        ({"p": np.ones((3, 1), np.float32)}, ValueError, r"p has shape \[3, 1\]"),
        ({"logits": np.float32(1)}, np.exceptions.AxisError, "must have at least one axis"),
    ],
    ids=str,
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        ar.top_k_top_p(**{"logits": np.zeros((3, 4), np.float32), **arguments})


def test_inference_with_unknown_sizes():
    op, f32, i32 = _core.find_operator("TopKTopP"), np.dtype("float32"), np.dtype("int32")
    assert ar.infer_shape("top_k_top_p", (-1, 7), k=[1, 2]) == (-1, 7)
    assert ar.infer_shape("top_k_top_p", (-2,), p=0.5) == (-2,)
    inputs = [[((rows, 7), f32), ((rows,), i32), ((), f32)] for rows in (1, 64)]
    assert op.infer_ranges(*inputs, {}) == [((1, 7), (64, 7))]


@pytest.mark.parametrize("given", [(), ("k",), ("p",), ("k", "p")], ids=str)
def test_a_card_takes_either_input_alone(library, given):
    rng = np.random.default_rng(1)
    x = logits(rng, (4, 9000), "bfloat16", "spread")
    limits = {"k": np.array([5, 0, 900, 1], np.int32), "p": np.array([0.9, 0.5, 1, 0.2], np.float32)}
    with ar.config(device="npu"):
        check(x, **{name: limits[name] for name in given})
