"""ArgMinMax against NumPy, on every strategy, with the checker on."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from arg_cases import CHIPS, cases_by_strategy, check_both_ends, random_shape, strategies_of, tricky
from ascend_reduce.dtypes import limits
from ascend_reduce.reference import expected
from helpers import DTYPES, SMALLEST_UB, check, eager_copies, every_dtype, every_float, random_chip, special_values
from strategies import forced


def one_case_a_strategy(dtype):
    """Yields a shape for each strategy, while its chip is configured."""
    for cases in cases_by_strategy(dtype).values():
        shape, chip = cases[0]
        with ar.config(**chip):
            yield shape


def along_axis(shape, dtype, pattern):
    """The same values along the axis everywhere."""
    return np.broadcast_to(np.asarray(pattern, dtype)[:, None], shape).copy()


def assert_finds(x, first, last, *, get_max=True):
    search = ar.argmax if get_max else ar.argmin
    assert np.unique(search(x, 1)).tolist() == [first]
    assert np.unique(search(x, 1, select_last_index=True)).tolist() == [last]


@every_dtype
def test_every_strategy(dtype):
    rng = np.random.default_rng(DTYPES.index(dtype))
    found = cases_by_strategy(dtype)
    assert list(found) == strategies_of(dtype)
    for cases in found.values():
        for number, (shape, chip) in enumerate(cases):
            with ar.config(**chip):
                check_both_ends(tricky(shape, dtype, rng), number % 2 == 0, np.int32 if number < 2 else np.int64)


def check_random_cases(seeds, most):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        x = tricky(random_shape(rng, most), DTYPES[seed % len(DTYPES)], rng)
        with ar.config(**random_chip(rng)):
            check_both_ends(x, bool(rng.integers(2)), [np.int32, np.int64][rng.integers(2)])


@pytest.mark.parametrize(("most", "count"), [(300, 400), (5_000, 400), (80_000, 300)])
def test_random_cases(most, count):
    check_random_cases(range(most, most + count), most)


@pytest.mark.slow
@pytest.mark.parametrize(("most", "count"), [(5_000, 5_000), (80_000, 5_000), (2_000_000, 300)])
def test_many_random_cases(most, count):
    check_random_cases(range(10 * most, 10 * most + count), most)


@every_dtype
def test_lengths_around_every_boundary(dtype):
    """Blocks, repeats, the longest searches by the hardware's index, and whole tiles of the smallest chip."""
    rng = np.random.default_rng(1)
    with ar.config(cores=2, ub_bytes=SMALLEST_UB):
        for boundary in (2, 8, 16, 32, 64, 128, 256, 512, 1984, 2048, 4096, 8192):
            for length in (boundary - 1, boundary, boundary + 1):
                for outer, inner in ((3, 1), (1, 3)):
                    check_both_ends(tricky((outer, length, inner), dtype, rng), get_max=length % 2 == 0)


@every_dtype
def test_many_rows_of_every_small_length(dtype):
    rng = np.random.default_rng(5)
    for length in range(1, 67):
        with ar.config(**CHIPS[rng.integers(len(CHIPS))]):
            shape = (int(rng.integers(16, 30_000 // length)), length, 1)
            check_both_ends(tricky(shape, dtype, rng), get_max=bool(rng.integers(2)))


@every_dtype
@pytest.mark.parametrize(("length", "inner"), [(7, 1), (67, 1), (333, 1), (45, 3)])
def test_the_winner_in_every_place(dtype, length, inner):
    x = np.repeat(np.eye(length, dtype=dtype)[:, :, None], inner, axis=2)
    assert (ar.argmax(x, 1) == np.arange(length)[:, None]).all()


@every_dtype
def test_every_pair_of_special_values(dtype):
    special = special_values(dtype)
    pairs = np.stack(np.meshgrid(special, special), axis=-1).reshape(-1, 2, 1)
    for get_max in (True, False):
        check_both_ends(pairs, get_max)
        check_both_ends(np.ascontiguousarray(pairs.T), get_max)
        check_both_ends(np.repeat(pairs, 70, axis=1), get_max)


@every_dtype
def test_a_constant_gives_the_ends_and_never_padding(dtype):
    lowest, highest = (expected(op, np.empty(0, dtype), axes=0) for op in ("reduce_max", "reduce_min"))
    for shape in one_case_a_strategy(dtype):
        assert_finds(np.full(shape, lowest, dtype), 0, shape[1] - 1)
        assert_finds(np.full(shape, highest, dtype), 0, shape[1] - 1, get_max=False)


@every_float
def test_nan_wins_and_all_nans_tie(dtype):
    for shape in [(1, 700, 1), *one_case_a_strategy(dtype)]:
        assert_finds(np.full(shape, np.nan, dtype), 0, shape[1] - 1)
    for shape in one_case_a_strategy(dtype):
        length = shape[1]
        pattern = np.resize([np.inf, -np.inf], length)
        pattern[[length // 3, length // 2]] = -np.nan, np.nan
        for get_max in (True, False):
            assert_finds(along_axis(shape, dtype, pattern), length // 3, length // 2, get_max=get_max)


@every_float
def test_the_two_zeros_tie(dtype):
    assert ar.argmax(np.array([-0.0, 0.0], dtype)) == 0
    for shape in one_case_a_strategy(dtype):
        for first in (-0.0, 0.0):
            x = along_axis(shape, dtype, np.resize([first, -first], shape[1]))
            get_max = bool(np.signbit(first))
            assert_finds(x, 0, shape[1] - 1, get_max=get_max)
            values = ar.arg_min_max(x, 1, get_max=get_max).values
            assert (np.signbit(values.astype(np.float32)) == np.signbit(first)).all()


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.int8])
@pytest.mark.parametrize("chip", CHIPS, ids=str)
@pytest.mark.parametrize("place", [257, 2049, 3001, 70_001])
def test_positions_that_a_short_float_cannot_hold(dtype, chip, place):
    for outer, inner in ((1, 1), (5, 1), (1, 3), (1, 16)):
        x = np.zeros((outer, place + 100, inner), dtype)
        x[:, place] = 1
        with ar.config(**chip):
            assert_finds(x, place, place)


@pytest.mark.parametrize("inner", [1, 2])
def test_a_position_that_float32_cannot_hold(inner):
    x = np.zeros((1, 2**24 + 100, inner), np.uint8)
    x[:, 2**24 + 1] = 1
    assert_finds(x, 2**24 + 1, 2**24 + 1)


@pytest.mark.parametrize(
    ("dtype", "base"),
    [("int16", 2**14), ("uint16", 2**15), ("int32", 2**25), ("uint32", 2**31), ("int64", 2**54), ("uint64", 2**63)],
)
def test_neighbours_that_a_float_cannot_tell_apart(dtype, base):
    assert ar.argmax(np.array([base, base + 1], dtype)) == 1
    for shape in one_case_a_strategy(np.dtype(dtype)):
        x = np.full(shape, base, dtype)
        x[:, shape[1] // 2] += 1
        x[:, shape[1] // 2 - 1] -= 1
        assert_finds(x, shape[1] // 2, shape[1] // 2)
        assert_finds(x, shape[1] // 2 - 1, shape[1] // 2 - 1, get_max=False)


@every_float
@pytest.mark.parametrize("length", [8, 21, 40, 300, 1003, 9000])
@pytest.mark.parametrize("spoiler", [np.nan, 0.0])
def test_one_late_row_that_the_hardware_index_must_not_trust(dtype, length, spoiler):
    x = -1 - np.abs(np.random.default_rng(2).standard_normal((200_000 // length, length, 1))).astype(dtype)
    x[-3, [5, length // 2 + 2, length - 1]] = np.array([-spoiler, spoiler, -spoiler], dtype)[:, None]
    with ar.config(cores=1):
        assert check("arg_min_max", x, axis=1).indices[-3, 0] == 5


@pytest.mark.parametrize(
    ("dtype", "low", "high", "length", "strategy"),
    [
        (*close, *layout)
        for close in [
            ("int32", 2**24, 2**24 + 1),
            ("uint32", 2**31, 2**31 + 1),
            ("int64", 2**24, 2**24 + 1),
            ("int64", 2**62, 2**62 + 1),
            ("uint64", 2**63, 2**63 + 1),
            ("float64", 1e6, 1e6 + 1e-9),
            ("float64", 1e308, np.inf),
        ]
        for layout in [(60, "approximate-rows"), (1003, "approximate-window-rows"), (5003, "approximate-long-rows")]
        if "64" in close[0] or layout[0] == 1003
    ],
)
def test_one_row_that_approximate_keys_cannot_decide(dtype, low, high, length, strategy):
    """Its rivals share the winner's window, or lie in others. The other rows have winners that the keys do name."""
    apart = np.array(low // 8192, dtype)
    rows = np.random.default_rng(6).permuted(np.tile(np.arange(length), (300, 1)), axis=1).astype(dtype) * apart
    for row, places in itertools.product([0, 150, 299], [[40, 41, 42], [2, 41, length - 1]]):
        x = rows.copy()
        x[row, places] = np.array([low, high, low], dtype)
        with ar.config(cores=2), forced(strategy):
            assert check("arg_min_max", x, axis=1).indices[row] == 41
            assert check("arg_min_max", -x if dtype == "float64" else ~x, axis=1, get_max=False).indices[row] == 41


@every_dtype
@pytest.mark.parametrize("repeats", [8, 15.6, 40.1])
def test_windows_reach_every_place_and_never_name_their_padding(dtype, repeats):
    """Row r has its winner at r alone; then also at its start, which the padding after its end repeats."""
    length = int(repeats * 64)
    places = np.r_[0:70, length - 140 : length]
    x = np.zeros((places.size, length, 1), dtype)
    x[np.arange(places.size), places] = 1
    with ar.config(cores=1):
        check_both_ends(x, get_max=True)
        x[:, 0] = 1
        check_both_ends(x, get_max=True)


@every_float
@pytest.mark.parametrize("shape", [(3, 40, 9000), (1, 900, 40), (70, 12, 64)])
@pytest.mark.parametrize("spoiler", [np.nan, 0.0])
def test_one_late_column_that_the_single_compare_must_not_trust(dtype, shape, spoiler):
    x = -1 - np.abs(np.random.default_rng(7).standard_normal(shape)).astype(dtype)
    x[-1, [5, 7, 10], -2] = np.array([-spoiler, spoiler, spoiler], dtype)
    with ar.config(cores=1, ub_bytes=SMALLEST_UB):
        assert check("arg_min_max", x, axis=1).indices[-1, -2] == 5


@every_dtype
def test_results_do_not_depend_on_checks_threads_or_deferred_copies(dtype):
    rng = np.random.default_rng(3)
    for shape in one_case_a_strategy(dtype):
        x = tricky(shape, dtype, rng)
        with ar.config(check=False):
            check_both_ends(x, get_max=True)
        with ar.config(check=False, threads=1), eager_copies():
            check_both_ends(x, get_max=False)


@pytest.mark.slow
@pytest.mark.parametrize("inner", [1, 2])
def test_an_axis_beyond_32_bits(inner):
    length = 2**32 // inner + 1000
    x = np.zeros((1, length, inner), np.uint8)  # untouched pages take no memory
    x[0, [length - 900, length - 7]] = 1
    assert_finds(x, length - 900, length - 7)


def test_plans_fit_every_chip():
    rng = np.random.default_rng(4)
    for case in range(3000):
        shape = random_shape(rng, 2 ** int(rng.integers(4, 44)))
        dtype = DTYPES[case % len(DTYPES)]
        cores, ub_bytes = int(rng.integers(1, 49)), SMALLEST_UB + 32 * int(rng.choice([0, rng.integers(5000)]))
        with ar.config(cores=cores, ub_bytes=ub_bytes):
            plan = ar.plan("argmax", shape, dtype, axis=1)
        assert 1 <= plan.block_dim <= cores
        assert plan.ub_bytes <= ub_bytes - 8192
        assert plan.workspace_bytes <= 17 * 2**20 + np.prod(shape) * dtype.itemsize // 100


@pytest.mark.parametrize("shape", [(1, 2**48 + 1, 1), (1, 2**55, 1), (1, 2**54, 2), (2**54, 2, 1), (1, 2, 2**54)])
def test_shapes_beyond_any_memory_can_be_planned(shape):
    with ar.config(ub_bytes=SMALLEST_UB):
        assert ar.plan("argmax", shape, "uint8", axis=1).block_dim == 48


@pytest.mark.parametrize("shape", [(1, 10, 1), (4, 5, 6), (8, 1000, 1), (1, 64, 64)])
def test_small_inputs_start_few_cores_and_need_no_workspace(shape):
    plan = ar.plan("argmax", shape, "float32", axis=1)
    assert plan.block_dim <= 4
    assert plan.workspace_bytes == 0


def test_one_huge_row_uses_enough_cores_to_keep_the_memory_busy():
    plan = ar.plan("argmax", (2**28,), "float32", axis=0)
    assert plan.strategy == "long-rows+merge"
    assert plan.block_dim >= 18


@pytest.mark.parametrize("dtype", [np.int64, np.uint64, np.float64])
@pytest.mark.parametrize("length", [37, 998, 999, 2045])
@pytest.mark.parametrize("largest", [True, False])
def test_the_padding_after_a_row_of_64_bit_elements_never_wins(dtype, length, largest):
    """The chip pads a row with the low word of its first element, twice. Here that would beat every real element."""
    if dtype == np.float64:
        row = np.arange(1.0, length + 1) * (1 if largest else -1)
        row.view(np.uint64)[0] |= np.uint64(0x50000000 if largest else 0xD0000000)
    else:
        row = np.arange(1, length + 1, dtype=dtype) if largest else np.arange(length, 0, -1, dtype=dtype) << dtype(40)
    x = np.tile(row, (64, 1))
    assert_finds(x, length - 1, length - 1, get_max=largest)
    for values, indices in (ar.arg_min_max(x, 1, get_max=largest), ar.topk(x, 1, largest=largest)):
        assert (np.unique(values).tolist(), np.unique(indices).tolist()) == ([row[-1]], [length - 1])


@pytest.mark.parametrize("dtype", [np.int64, np.uint64, np.float64])
@pytest.mark.parametrize("get_max", [True, False])
def test_a_row_of_64_bit_elements_that_are_worse_than_its_padding(dtype, get_max):
    """Padding is one word twice, so it cannot be the worst element of every type."""
    worst = np.array(limits(np.dtype(dtype))[0 if get_max else 1], dtype)
    for value in (worst, np.finfo(dtype).max * np.sign(worst) if dtype == np.float64 else worst ^ dtype(1)):
        assert_finds(np.full((64, 999), value), 0, 998, get_max=get_max)
