"""SoftmaxTopK against a softmax in float64, with the checker on."""

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import reference
from ascend_reduce.dtypes import to_dtype
from helpers import SMALLEST_UB, hostile_array, random_array, random_chip

TYPES = [to_dtype(name) for name in ("float16", "bfloat16", "float32")]
every_type = pytest.mark.parametrize("dtype", TYPES, ids=str)
both_ways = pytest.mark.parametrize("renormalize", [False, True])
# These reach tiles of many rows, rows in chunks, and rows that several cores share.
SHAPES = [(70, 5), (9, 64), (40, 333), (3, 30_011), (2, 300_007)]


def check(x, k, **arguments):
    __tracebackhide__ = True
    result = ar.softmax_topk(x, k, **arguments)
    problem = reference.problem(result, "softmax_topk", x, k=k, **arguments)
    assert problem is None, f"{x.dtype}{list(x.shape)} with k={k} and {arguments}: {problem}"
    return result


def logits(shape, dtype, rng):
    """Flat or peaked, far from zero, tied, masked, or full of special values."""
    kind = rng.integers(6)
    if kind == 0:
        return hostile_array(shape, dtype, rng)
    x = random_array(shape, np.float32, rng) * rng.choice([0.01, 1, 4, 30]) + rng.choice([0, 0, -500, 3000])
    if kind == 1:
        x = x.round()
    elif kind == 2:
        x[rng.random(shape) < 0.9] = -np.inf
    return x.astype(dtype)


def test_a_known_result():
    x = np.log(np.array([[1, 4, 2, 1], [3, 1, 3, 1]], np.float32))
    values, indices = ar.softmax_topk(x, 2)
    assert indices.tolist() == [[1, 2], [0, 2]]
    np.testing.assert_allclose(values, [[4 / 8, 2 / 8], [3 / 8, 3 / 8]], rtol=1e-6)
    np.testing.assert_allclose(ar.softmax_topk(x, 2, renormalize=True).values, [[4 / 6, 2 / 6], [0.5, 0.5]], rtol=1e-6)


def check_random_cases(seeds, most):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        length = int(most ** rng.random())
        length = max(length // (unit := int(rng.choice([1, 1, 8, 64]))) * unit, 1)
        rows = int((most / length) ** rng.random() ** 0.5)
        k = int(rng.choice([1, length, length ** rng.random(), length ** rng.random() ** 2]))
        with ar.config(**random_chip(rng)):
            x = logits((rows, length), TYPES[seed % 3], rng)
            check(x, k, renormalize=rng.random() < 0.3, index_dtype=[np.int32, np.int64][rng.integers(2)])


@pytest.mark.parametrize(("most", "count"), [(2_000, 300), (60_000, 150)])
def test_random_cases(most, count):
    check_random_cases(range(most, most + count), most)


@pytest.mark.slow
@pytest.mark.parametrize(("most", "count"), [(5_000, 3_000), (100_000, 1_500), (2_000_000, 100)])
def test_many_random_cases(most, count):
    check_random_cases(range(10 * most, 10 * most + count), most)


@every_type
def test_every_small_length(dtype):
    rng = np.random.default_rng(0)
    with ar.config(cores=2, ub_bytes=SMALLEST_UB):
        for length in [*range(1, 70), 127, 128, 129, 511, 512, 513]:
            check(random_array((int(rng.integers(1, 300)), length), dtype, rng), int(rng.integers(length)) + 1)


@every_type
def test_indices_are_those_of_topk_where_the_probabilities_tie(dtype):
    """Every probability but the first rounds to 0, and the two zeros are equal elements."""
    x = np.array([-0.0, -300, 200, 0.0, -200, -np.inf, -0.0, 1], dtype)
    values, indices = check(x, 8)
    assert indices.tolist() == ar.topk(x, 8).indices.tolist() == [2, 7, 0, 3, 6, 4, 1, 5]
    assert values.tolist() == [1] + [0] * 7


@every_type
@both_ways
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_only_a_row_with_no_distribution_gives_nan(dtype, renormalize, shape):
    for place, spoiler in ((-1, np.nan), (2, np.inf), (slice(None), -np.inf)):
        x = random_array(shape, dtype)
        x[1, place] = spoiler
        is_nan = np.isnan(check(x, 3, renormalize=renormalize).values.astype(np.float32))
        assert is_nan[1].all()
        assert is_nan.sum() == 3


@every_type
def test_the_extremes_of_a_type_do_not_overflow(dtype):
    largest = np.nextafter(np.array(np.inf, dtype), np.array(0, dtype))
    x = np.array([[largest, -largest, largest], [-largest, -np.inf, -largest]], dtype)
    assert check(x, 3).values.tolist() == [[0.5, 0.5, 0]] * 2


@pytest.mark.parametrize("chip", [{}, {"cores": 1, "ub_bytes": SMALLEST_UB}], ids=str)
@pytest.mark.parametrize("tail", [-24.0, -16.7, -0.1])
def test_a_long_tail_counts_in_full(chip, tail):
    """Added one by one, or chunk by chunk, terms this far below the peak would be lost to rounding."""
    x = np.full(2_000_003, tail, np.float32)
    x[5] = 0
    with ar.config(**chip):
        check(x, 2)


@both_ways
@pytest.mark.parametrize("chip", [{}, {"cores": 3, "ub_bytes": SMALLEST_UB}], ids=str)
def test_a_whole_long_row(renormalize, chip):
    with ar.config(**chip):
        values = check(random_array((1, 150_001), np.float32), 150_001, renormalize=renormalize).values
    assert values.sum(dtype=np.float64) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(("shape", "k"), [((3, 5), 0), ((0, 5), 2), ((4, 0), 0), ((2, 0, 3), 3), ((0,), 0)])
def test_an_empty_result(shape, k):
    values, indices = check(np.zeros(shape, np.float16), k, index_dtype=np.int32)
    assert values.shape == indices.shape == (*shape[:-1], k)


def test_any_rank_and_layout():
    x = random_array((3, 4, 2, 5, 24), np.float32)
    for view in (x, x[0, 0, 0, 0], x.T, x[..., ::-2], x.astype(">f4"), np.broadcast_to(x[..., :1], x.shape)):
        before = view.copy()
        assert check(view, 3).values.flags.c_contiguous
        assert (view == before).all()


@pytest.mark.parametrize(
    ("x", "arguments", "error", "message"),
    [
        (np.zeros((2, 4), np.float32), {"k": 5}, ValueError, r"k is 5, but must be in \[0, 4\]"),
        (np.zeros((2, 4), np.float32), {"k": -1}, ValueError, r"k is -1, but must be in \[0, 4\]"),
        (np.zeros((2, 4), np.float32), {"k": 1.0}, TypeError, "k is 1.0, but must be an integer"),
        (np.zeros((2, 4), np.float32), {"k": 1, "renormalize": None}, TypeError, "renormalize is None"),
        (np.zeros((2, 4), np.float32), {"k": 1, "index_dtype": np.int16}, TypeError, "index_dtype"),
        (np.zeros((2, 4), np.float64), {"k": 1}, TypeError, "must be one of float16, bfloat16, float32"),
        (np.zeros((), np.float32), {"k": 1}, ValueError, "x is a scalar"),
    ],
)
def test_bad_calls(x, arguments, error, message):
    with pytest.raises(error, match=message):
        ar.softmax_topk(x, **arguments)


def test_inference_with_unknown_sizes():
    assert ar.infer_shape("softmax_topk", (-1, 7, -1), k=9) == (-1, 7, 9)
    assert ar.infer_shape("softmax_topk", (-2,), k=9) == (-2,)


@every_type
def test_the_comparison_refuses_what_the_contract_does(dtype):
    x = np.array([[0, 1, 2, 2], [0, np.nan, 0, 0]], dtype)
    right = reference.expected("softmax_topk", x, k=2)
    assert reference.problem(right, "softmax_topk", x, k=2) is None
    off, number = right.values.copy(), right.values.copy()
    off.view(f"i{dtype.itemsize}")[0, 1] += 2 if dtype.itemsize == 2 else 200
    number[1, 0] = 0
    for wrong, name in (
        (right._replace(values=off), "values"),
        (right._replace(values=number), "values"),
        (right._replace(values=right.values.astype(np.float64)), "values"),
        (right._replace(indices=right.indices[:, ::-1]), "indices"),
    ):
        assert reference.problem(wrong, "softmax_topk", x, k=2).startswith(name)


def test_plans_fit_every_chip():
    rng = np.random.default_rng(4)
    for case in range(1500):
        length = int(2 ** rng.uniform(0, 36))
        shape, k = (int(2 ** rng.uniform(0, 18)), length), int(length ** rng.random())
        cores, ub_bytes = int(rng.integers(1, 49)), SMALLEST_UB + 32 * int(rng.choice([0, rng.integers(5000)]))
        with ar.config(cores=cores, ub_bytes=ub_bytes):
            plan = ar.plan("softmax_topk", shape, TYPES[case % 3], k=k, renormalize=case % 2 == 0)
        assert 1 <= plan.block_dim <= cores
        assert plan.ub_bytes <= ub_bytes - 8192
