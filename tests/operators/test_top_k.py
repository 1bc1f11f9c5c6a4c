"""ArgTopK against a stable sort, on every type, strategy and boundary."""

import functools

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from arg_cases import random_shape
from ascend_reduce.dtypes import is_float
from helpers import (
    DTYPES,
    SMALLEST_UB,
    check,
    eager_copies,
    every_dtype,
    every_float,
    hostile_array,
    random_array,
    special_values,
)
from strategies import forced
from top_k_cases import Call, beyond_32_bits, calls_by_strategy, few_values, ordered, random_call, tricky

INDEX_TYPES = (np.int64, np.int32)
ONE_SMALL_CORE = {"cores": 1, "ub_bytes": SMALLEST_UB}


def one_call_each(dtype):
    return [calls[0] for calls in calls_by_strategy(np.dtype(dtype)).values()]


def along_axis(row, shape):
    return np.ascontiguousarray(np.broadcast_to(row[:, None], shape))


def in_sample(call, dtype, reader):
    """The positions that a sample takes: two series of evenly spaced bursts."""
    size, bursts = (call.plan(dtype).tiling[f"{reader}.pass.reader.sample_{name}"] for name in ("length", "bursts"))
    half, span = np.arange(bursts // 2), call.shape[1] - size // bursts
    starts = np.concatenate([half * (span // (half.size - 1)), (half + 1) * (span // (half.size + 1))])
    return np.isin(np.arange(call.shape[1]), starts[:, None] + np.arange(size // bursts))


def estimate(call, x, **arguments):
    """The call's time on the device. It also checks the result."""
    with ar.profile() as profile:
        call.check(x, **arguments)
    return profile.time_us


@every_dtype
def test_every_strategy(dtype):
    rng = np.random.default_rng(0)
    for calls in calls_by_strategy(dtype).values():
        for number, call in enumerate(calls):
            call.check(tricky(call.shape, dtype, rng), largest=number == 0, index_dtype=INDEX_TYPES[rng.integers(2)])


def check_random_calls(seeds, most):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        call = random_call(rng, most)
        x = tricky(call.shape, DTYPES[seed % len(DTYPES)], rng)
        call.check(x, largest=bool(rng.integers(2)), index_dtype=INDEX_TYPES[rng.integers(2)])


def test_random_calls():
    check_random_calls(range(400), 20_000)


@pytest.mark.slow
@pytest.mark.parametrize(("most", "count"), [(5_000, 8_000), (80_000, 4_000), (2_000_000, 150)])
def test_many_random_calls(most, count):
    check_random_calls(range(10 * most, 10 * most + count), most)


def test_results_do_not_depend_on_checks_or_copies():
    rng = np.random.default_rng(1)
    for call in one_call_each(np.float32):
        x = tricky(call.shape, np.dtype(np.float32), rng)
        with ar.config(check=False):
            call.check(x)
        with eager_copies():
            call.check(x)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "int64"])
def test_lengths_around_every_boundary(dtype):
    """A group, a sort, each width of merge, each level of groups, and the smallest chip's tiles."""
    rng = np.random.default_rng(2)
    for boundary in (8, 32, 64, 128, 256, 512, 2048, 4096):
        for length in (boundary - 1, boundary, boundary + 1):
            for k in (1, 5, length // 4, length):
                shape = (3, length, 1) if rng.integers(2) else (1, length, 3)
                Call(shape, k, {"cores": 2, "ub_bytes": SMALLEST_UB}).check(tricky(shape, np.dtype(dtype), rng))


def test_every_number_of_sorted_lists():
    """Many rows share their merges, whichever lists are whole, short or missing."""
    rng = np.random.default_rng(9)
    for length in range(30, 1100, 32):
        x = random_array((5, length, 1), "float32", rng)
        for k in (3, 8, length // 5, length // 2):
            Call(x.shape, k, {"cores": 1}).check(x)


@pytest.mark.parametrize(("shape", "chip"), [((9, 70, 1), {}), ((1, 70, 9), {}), ((1, 2100, 1), ONE_SMALL_CORE)])
def test_every_small_k(shape, chip):
    x = few_values(shape, np.dtype(np.float16), np.random.default_rng(3))
    for k in range(71):
        Call(shape, k, chip).check(x, largest=k % 2 == 0)


@every_dtype
@pytest.mark.parametrize("largest", [True, False])
def test_special_values_are_in_order(dtype, largest):
    x = np.random.default_rng(4).permutation(np.tile(special_values(dtype), 3))
    check("topk", x, k=x.size, largest=largest)
    pairs = np.stack(np.meshgrid(x[: x.size // 3], x[: x.size // 3]), axis=-1)
    check("topk", pairs, k=2, largest=largest)


@every_float
@pytest.mark.parametrize(("value", "largest"), [(-np.inf, True), (np.inf, False), (np.nan, True), (np.nan, False)])
def test_padding_never_ties_with_real_elements(dtype, value, largest):
    for call in one_call_each(dtype):
        with ar.config(**call.chip):
            indices = ar.topk(np.full(call.shape, value, dtype), call.k, 1, largest=largest).indices
        assert (indices == np.arange(call.k)[:, None]).all()


@every_float
def test_infinities_follow_a_finite_winner(dtype):
    assert ar.topk(np.array([-np.inf, 2, -np.inf], dtype), 3).indices.tolist() == [1, 0, 2]
    assert ar.topk(np.array([np.nan, np.inf, 2], dtype), 1, largest=False).indices.tolist() == [2]


@every_dtype
@pytest.mark.parametrize("shape", [(2, 700, 300), (1, 300_000, 3)])
def test_the_best_one_is_searched_for_unless_nan_must_lose(dtype, shape):
    x = hostile_array(shape, dtype, np.random.default_rng(16))
    for largest in (True, False):
        strategy = ar.plan("topk", shape, dtype, k=1, axis=1, largest=largest).strategy
        assert strategy.startswith("argmax") == (largest or not is_float(dtype))
        Call(shape, 1, {}).check(x, largest=largest)


@every_float
def test_zeros_tie_and_keep_their_signs(dtype):
    for call in one_call_each(dtype):
        zeros = np.resize(np.array([-0.0, 0.0, 0.0], dtype), call.shape[1])
        assert (call.check(along_axis(zeros, call.shape)).indices == np.arange(call.k)[:, None]).all()


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize(("length", "place"), [(3002, 3001), (70_001, 65_537), (2**24 + 2, 2**24 + 1)])
def test_indices_are_not_rounded(dtype, length, place):
    x = np.zeros(length, dtype)
    x[place] = 1
    assert ar.topk(x, 2).indices.tolist() == [place, 0]


@pytest.mark.parametrize(
    ("dtype", "base"),
    [("int32", 2**25), ("int32", -(2**24) - 2), ("uint32", 2**31 - 2), ("int64", 2**53), ("uint64", 2**63 - 2)],
)
def test_wide_integers_are_not_rounded(dtype, base):
    for call in one_call_each(dtype):
        x = np.random.default_rng(5).integers(0, 4, call.shape).astype(dtype) + np.array(base, dtype)
        call.check(x)


@pytest.mark.parametrize("rows", [1, 3, 5000])
@pytest.mark.parametrize("dtype", ["float16", "float32", "int32", "int64"])
def test_ties_do_not_depend_on_the_batch(dtype, rows):
    x = np.tile(np.array([4, 9, 6, 6, 6], dtype), (rows, 1))
    assert (ar.topk(x, 3).indices == [1, 2, 3]).all()
    assert (ar.topk(x.T.copy(), 3, axis=0).indices.T == [1, 2, 3]).all()


def test_nan_ranks_above_every_float32_near_the_top():
    """To make room for NaN the kernel looks for an unused float. Here it has to try several."""
    tried = 0x7F5A5A5A - 0x1003 * np.arange(4)
    bits = np.concatenate([tried - 1, tried, tried + 1, [0x7F7FFFFE, 0x7F7FFFFF, 0x7F800000, 0x7FC00000]])
    x = bits.astype(np.uint32).view(np.float32)
    check("topk", x, k=x.size)
    check("topk", x[::-1], k=x.size, largest=False)


@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("sampled", ["best", "worst"])
def test_a_misleading_sample(dtype, sampled):
    """Rows 0, 2 and 3 are unlike themselves where the sample is taken."""
    call = Call((4, 40_000, 1), 600, {"cores": 1})
    seen = in_sample(call, dtype, "first_pass.streaming")
    x = np.random.default_rng(6).uniform(0, 100, call.shape)
    x[np.ix_([0, 2, 3], seen if sampled == "best" else ~seen)] += 150
    call.check(x.astype(dtype))


@every_dtype
@pytest.mark.parametrize("k", [2, 20, 60])
def test_streaming_rows_that_rise_in_places(dtype, k):
    """There a chunk raises the threshold, and its winners tie with earlier candidates."""
    call = Call((4, 60_001, 1), k, {"cores": 1})
    assert call.plan(dtype).strategy == "streaming-select"
    rng = np.random.default_rng(15)
    rising = ordered(call.shape, dtype, rng)
    for start in rng.integers(60_000, size=6):
        rising[:, start : start + 3000] = rising[:, rng.integers(start + 1, size=3000)][:, : 60_001 - start]
    for largest in (True, False):
        call.check(rising, largest=largest)


@pytest.mark.parametrize("dtype", ["int32", "uint64", "float64"])
def test_one_bit_of_one_element_decides(dtype):
    for bit in (0, 7, 19, 20, 30):
        for place in (0, 3 * 301 - 1):
            x = np.full((3, 301, 1), 2**30, dtype)
            x.view(f"u{x.itemsize}").reshape(-1)[place : place + 1] ^= 1 << bit
            Call(x.shape, 100, {"cores": 1}).check(x, largest=place > 0)


@pytest.mark.parametrize("largest", [True, False])
def test_rows_of_nan_are_not_sorted(largest):
    x = np.full((1, 50_000, 1), np.nan, np.float32)
    x[0, 30_000::1000, 0] = [*range(19), np.inf]
    few, whole = (estimate(Call(x.shape, k, {"cores": 1}), x, largest=largest) for k in (50, 50_000))
    assert few < whole / 8


@pytest.mark.parametrize(("dtype", "mask"), [("float64", -np.inf), ("int32", -(2**31)), ("int64", -(2**62))])
def test_masked_rows_are_not_sorted(dtype, mask):
    x = np.full((1, 50_000, 1), mask, dtype)
    x[0, 30_000::1000, 0] = np.arange(20) if dtype == "float64" else mask + np.arange(20)
    assert estimate(Call(x.shape, 50, {"cores": 1}), x) < estimate(Call(x.shape, 50_000, {"cores": 1}), x) / 8


SAMPLED = Call((2, 60_000, 1), 2500, {"cores": 5, "ub_bytes": 48 * 1024})


@functools.cache
def full_sort(dtype):
    return estimate(SAMPLED._replace(k=60_000), random_array(SAMPLED.shape, dtype))


@every_dtype
@pytest.mark.parametrize("largest", [True, False])
def test_the_sample_selection_sorts_few_even_among_ties_with_the_worst(dtype, largest):
    """Row 1 is mostly the value that fills up its candidates, and its k-th is one of those."""
    assert SAMPLED.plan(dtype).strategy == "sample-select"
    rng = np.random.default_rng(10)
    x = random_array(SAMPLED.shape, dtype, rng)
    numbers = special_values(dtype)
    with np.errstate(invalid="ignore"):  # signalling NaNs
        numbers = numbers[numbers == numbers]
    x[1, rng.random(60_000) < 0.99] = numbers.min() if largest else numbers.max()
    assert estimate(SAMPLED, x, largest=largest) < full_sort(dtype) / 2


@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32", "int64"])
@pytest.mark.parametrize("sampled", ["best", "worst"])
def test_the_sample_selection_falls_back_if_one_row_has_too_few_or_too_many(dtype, sampled):
    seen = in_sample(SAMPLED, dtype, "sample_select")
    x = np.random.default_rng(11).uniform(0, 100, SAMPLED.shape)
    honest = estimate(SAMPLED, x.astype(dtype))
    x[1, seen if sampled == "best" else ~seen] += 150
    assert estimate(SAMPLED, x.astype(dtype)) > 1.2 * honest


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(("loser", "largest"), [(np.nan, False), (np.inf, False), (-np.inf, True)])
def test_the_sample_selection_does_not_count_losers_that_look_like_nan(dtype, loser, largest):
    """Too few beat the sample's threshold, but with the losers they would be enough."""
    seen = in_sample(SAMPLED, dtype, "sample_select")
    x = np.random.default_rng(12).uniform(0, 100, SAMPLED.shape)
    x[:, seen] += 150 if largest else -150
    x[:, np.flatnonzero(~seen)[::20]] = loser
    SAMPLED.check(x.astype(dtype), largest=largest)


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "uint64", "float64"])
@pytest.mark.parametrize(("length", "k"), [(30, 3), (100, 8), (700, 7), (700, 16), (9000, 4)])
@pytest.mark.parametrize("largest", [True, False])
def test_approximate_keys_see_one_close_pair(dtype, length, k, largest):
    """In one row, two neighbours in rank differ only in their last bit, and the better one comes later."""
    rng = np.random.default_rng(13)
    ranked = (2**30 + 2**12 * np.arange(length)).astype(dtype)[:: -1 if largest else 1]
    for rank in (0, k - 1, k):
        x = rng.permuted(np.tile(ranked, (9, 1)), axis=1)
        row = x[rng.integers(9)]
        early, late = np.flatnonzero((row == ranked[rank]) | (row == ranked[rank + 1]))
        row[[early, late]] = ranked[rank]
        row.view(f"u{x.itemsize}")[late if largest else early] += 1
        Call(x.shape, k, {"cores": 1}).check(x, largest=largest)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32"])
@pytest.mark.parametrize("shape", [(1, 300, 32), (1, 20, 300), (90, 17, 32), (5, 45, 64), (3, 33, 263)])
def test_tiles_are_transposed_along_each_side(dtype, shape):
    call = Call(shape, 12, {"cores": 1})
    with forced("sort"):
        assert call.plan(dtype).tiling["first_pass.tiles.tile.gather_offsets_bytes"] == 0
        call.check(tricky(shape, np.dtype(dtype), np.random.default_rng(14)))


@pytest.mark.parametrize(("shape", "k"), [((40, 3000, 1), 3000), ((3, 1500, 70), 900), ((70, 1500, 2), 1500)])
def test_rounds_bound_the_workspace(shape, k):
    call = Call(shape, k, {"cores": 2, "ub_bytes": SMALLEST_UB})
    tiling = call.plan("float32").tiling
    assert tiling["round_outer"] * tiling["round_inner"] < shape[0] * shape[2]
    call.check(random_array(shape, "float32"))


@pytest.mark.parametrize("dtype", ["int8", "float32", "float64"])
@pytest.mark.parametrize(("shape", "k"), [((2, 200_001, 3), 4), ((1, 9000, 70), 300)])
def test_long_columns_are_transposed_in_parts(shape, k, dtype):
    call = Call(shape, k, {"cores": 2, "ub_bytes": SMALLEST_UB})
    assert call.plan(dtype).tiling["transposed_length"] < shape[1]
    call.check(tricky(shape, np.dtype(dtype), np.random.default_rng(8)))


@pytest.mark.slow
@pytest.mark.parametrize(("k", "cores"), [(5, 1), (5, None), (700, None)])
def test_an_axis_beyond_32_bits(k, cores):
    x, places = beyond_32_bits()
    with ar.config(cores=cores):
        values, indices = ar.topk(x, k)
    assert indices.tolist() == places + [i for i in range(k) if i not in places][: k - len(places)]
    assert (values == x[indices]).all()


def test_plans_fit_every_chip():
    rng = np.random.default_rng(7)
    for case in range(3000):
        shape = random_shape(rng, 2 ** int(rng.integers(4, 44)))
        dtype = DTYPES[case % len(DTYPES)]
        chip = {
            "cores": int(rng.integers(1, 49)),
            "ub_bytes": SMALLEST_UB + 32 * int(rng.choice([0, rng.integers(5000)])),
        }
        plan = Call(shape, round(shape[1] ** rng.random()), chip).plan(dtype)
        assert 1 <= plan.block_dim <= chip["cores"]
        assert 0 < plan.ub_bytes <= chip["ub_bytes"] - 8192


@pytest.mark.parametrize(
    ("shape", "k", "mib"),
    [
        ((4096, 151_936, 1), 50, 0),
        ((1, 2**33, 1), 100, 1),
        ((1, 10**7, 1), 1500, 30),
        ((4096, 151_936, 1), 151_936, 40),
        ((1, 8192, 65_536), 10, 40),
        ((1, 2**28, 3), 10, 40),
    ],
)
def test_the_workspace_does_not_grow_with_the_input(shape, k, mib):
    system = 16
    assert Call(shape, k, {}).plan("float32").workspace_bytes <= (system + mib) * 2**20


@pytest.mark.parametrize("dtype", ["int8", "bfloat16", "float32", "int32", "uint64"])
@pytest.mark.parametrize(
    ("rows", "length", "k", "cores"),
    [
        (2, 1000, 10, 2),
        (2, 1000, 1000, 2),
        (30, 995, 204, None),
        (1, 52_020, 8, None),
        (2, 20_000, 50, 2),
        (2, 20_000, 2000, 2),
        (2, 20_000, 20_000, 2),
        (2, 40_000, 400, None),
        (2, 100_000, 4000, None),
        (2, 100_000, 30_000, None),
    ],
)
def test_no_order_of_input_costs_much_more_than_a_full_sort(dtype, rows, length, k, cores):
    def time_us(x, k):
        with ar.config(cores=cores, check=False), ar.profile() as profile:
            ar.topk(np.tile(x, (rows, 1)), k)
        return profile.time_us

    x = random_array([length], dtype)
    rising = x[ar.topk(x, length, largest=False).indices]
    inputs = [rising, rising[::-1], np.full_like(x, x[0]), np.full_like(x, 0 if "int" in dtype else np.nan)]
    assert max(time_us(other, k) for other in inputs) <= 1.5 * time_us(x, length)
