"""ReduceMax and ReduceMin against NumPy, with the checker on."""

import math

import numpy as np
import pytest

import ascend_reduce as ar
from helpers import DTYPES, SMALLEST_UB, check, eager_copies, every_dtype, every_float, random_chip, untouched_zeros
from reduce_cases import (
    EDGES,
    LONG_EDGES,
    background_and_winner,
    random_shape,
    strategy_cases,
    telling_array,
)
from strategies import forced

OPS = ["reduce_max", "reduce_min"]
both_directions = pytest.mark.parametrize("op", OPS)


def check_random_cases(seed, count, most):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shape, axes = random_shape(rng, most)
        x = telling_array(shape, DTYPES[rng.integers(len(DTYPES))], rng)
        with ar.config(**random_chip(rng)):
            check(OPS[rng.integers(2)], x, axes=axes, keep_dims=bool(rng.integers(2)))


@pytest.mark.parametrize("seed", range(4))
def test_random_cases(seed):
    check_random_cases(seed, 400, 40_000)


@pytest.mark.slow
def test_many_large_random_cases():
    check_random_cases(100, 2000, 1_500_000)


def test_random_cases_with_real_copies():
    with eager_copies():
        check_random_cases(200, 200, 40_000)


@every_dtype
def test_every_strategy(dtype):
    rng = np.random.default_rng(0)
    for turn, (strategy, (shape, axes)) in enumerate(strategy_cases(dtype).items()):
        x = telling_array(shape, dtype, rng)
        with forced(strategy):
            check(OPS[turn % 2], x, axes=axes)
            with ar.config(check=False, soc="Ascend910B3"):
                check(OPS[1 - turn % 2], x, axes=axes)


@every_dtype
def test_a_lone_winner_is_found_wherever_it_stands(dtype):
    """For floats the winner is NaN. A lane that is skipped, or that leaks into its neighbour's result, shows here."""
    for turn, length in enumerate([2, 3, 20, 49, 67, 101, 128, 197, 333]):
        op = OPS[turn % 2]
        background, winner = background_and_winner(op, dtype)
        x = np.full((2 * length, length), background, dtype)
        x[::2][np.diag_indices(length)] = winner
        with ar.config(cores=2, ub_bytes=SMALLEST_UB):
            check(op, x, axes=1)
            check(op, np.ascontiguousarray(x.T), axes=0)
            check(op, np.stack([x, np.full_like(x, background), x], axis=-1), axes=1)


@pytest.mark.parametrize("dtype", ["float16", "float32", "uint8", "int64"])
def test_the_ends_of_every_part_of_a_split_axis_count(dtype):
    background, winner = background_and_winner("reduce_max", dtype)
    split = {name: case for name, case in strategy_cases(dtype).items() if "+merge" in name and len(case[1]) == 1}
    assert len(split) >= 3
    for strategy, (shape, [axis]) in split.items():
        x = np.full(shape, background, dtype)
        with forced(strategy):
            step = ar.plan("reduce_max", shape, dtype, axes=axis).tiling["main_pass.tile_length"]
            for position in [0, step - 1, step, (shape[axis] - 1) // step * step, shape[axis] - 1]:
                np.moveaxis(x, axis, 0)[position, -1] = winner
                expected = np.moveaxis(x, axis, 0)[position].copy()
                np.testing.assert_array_equal(ar.reduce_max(x, axis), expected)
                np.moveaxis(x, axis, 0)[position, -1] = background


@every_dtype
def test_sizes_around_every_boundary(dtype):
    rng = np.random.default_rng(1)
    with ar.config(cores=1):
        for turn, size in enumerate(EDGES + LONG_EDGES):
            other = 3 if size in LONG_EDGES else 37
            x = telling_array((other, size), dtype, rng)
            for axis in (0, 1):
                check(OPS[turn % 2], x, axes=axis)
                check(OPS[turn % 2], x.reshape(size, other), axes=axis)


@pytest.mark.parametrize("dtype", ["float16", "float32", "int16", "int32", "int64"])
def test_tiles_with_more_rows_than_an_instruction_has_repeats(dtype):
    rng = np.random.default_rng(2)
    with ar.config(cores=1):
        for rows in [254, 255, 256, 2040, 2041, 4095, 4096, 4097]:
            for row_bytes in [32, 64, 96, 128, 136, 160, 256, 320, 360, 800]:
                x = telling_array((rows, row_bytes // np.dtype(dtype).itemsize), dtype, rng)
                check("reduce_max", x, axes=1)
                check("reduce_min", x, axes=0)


@every_dtype
@both_directions
def test_padding_never_beats_the_worst_value(op, dtype):
    background, _ = background_and_winner(op, dtype)
    for shape, axes in [((5, 1001), [1]), ((700, 3), [0]), ((700, 3), [1]), ((9, 7, 33), [0, 2]), ((70, 130), [0])]:
        with ar.config(cores=2, ub_bytes=SMALLEST_UB):
            check(op, np.full(shape, background, dtype), axes=axes)


@every_float
@both_directions
def test_every_kind_of_nan_wins(op, dtype):
    unsigned = np.dtype(f"u{dtype.itemsize}")
    sign = 1 << (8 * dtype.itemsize - 1)
    inf = int(np.array(np.inf, dtype).view(unsigned))
    nans = [side | size for side in (0, sign) for size in (inf + 1, inf | inf >> 1, sign - 1)]
    x = np.array([[inf, nan, sign | inf, 0] for nan in nans], unsigned).view(dtype)
    assert np.isnan(check(op, x, axes=1).astype(np.float64)).all()


@every_float
def test_negative_rows_and_subnormals_keep_their_order(dtype):
    tiny = np.arange(1, 8, dtype=f"u{dtype.itemsize}").view(dtype)
    assert ar.reduce_max(-tiny).tobytes() == (-tiny[0]).tobytes()
    assert ar.reduce_max(tiny).tobytes() == tiny[-1].tobytes()
    assert ar.reduce_max(-np.arange(1, 100).astype(dtype)) == -1


@pytest.mark.parametrize(
    ("dtype", "start"),
    [("int32", 2**25), ("uint32", 2**31 - 2), ("int64", 2**53), ("int64", -(2**31) - 2), ("uint64", 2**63 - 2)],
)
def test_neighbours_that_a_float_or_a_signed_word_would_confuse(dtype, start):
    x = np.array([start + 1, start + 3, start, start + 2], dtype)
    assert int(ar.reduce_max(x)) == start + 3
    assert int(ar.reduce_min(x)) == start


def test_any_nonzero_bool_byte_is_true():
    x = np.array([[2, 128], [0, 255], [0, 0]], np.uint8).view(np.bool_)
    assert ar.reduce_max(x, 1).view(np.uint8).tolist() == [1, 1, 0]
    assert ar.reduce_min(x, 1).view(np.uint8).tolist() == [1, 0, 0]
    assert ar.reduce_max(x, []).view(np.uint8).tolist() == [[1, 1], [0, 1], [0, 0]]


@every_float
def test_reducing_no_axis_copies_every_bit(dtype):
    x = np.random.default_rng(3).integers(0, 256, (100_003, dtype.itemsize), np.uint8).view(dtype)
    with ar.config(cores=3, ub_bytes=SMALLEST_UB):
        assert ar.plan("reduce_max", x.shape, dtype, axes=1).strategy == "copy"
        assert ar.reduce_max(x, 1).tobytes() == x.tobytes()


@every_dtype
@both_directions
def test_an_empty_reduced_axis_gives_the_identity(op, dtype):
    background, _ = background_and_winner(op, dtype)
    with ar.config(cores=2, ub_bytes=SMALLEST_UB):
        assert (check(op, np.empty((3, 0, 5, 9001), dtype), axes=[1, 2]) == background).all()
    assert check(op, np.empty((0, 4), dtype), axes=1).shape == (0,)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("dtype", ["float32", "int8", "float64"])
def test_many_alternating_axes(first, dtype):
    x = telling_array((2,) * 17, dtype, np.random.default_rng(4))
    check("reduce_max", x, axes=list(range(first, 17, 2)))


def test_every_plan_fits_its_chip():
    rng = np.random.default_rng(5)
    for _ in range(3000):
        shape = [int(2 ** rng.uniform(0, rng.choice([2, 6, 12, 36]))) for _ in range(rng.integers(1, 8))]
        if math.prod(shape) > 2**56:
            continue
        cores, ub_bytes = int(rng.integers(1, 49)), 16384 + 32 * int(rng.integers(5600) * rng.integers(2))
        axes = np.flatnonzero(rng.random(len(shape)) < 0.5).tolist()
        with ar.config(cores=cores, ub_bytes=ub_bytes):
            plan = ar.plan("reduce_max", shape, DTYPES[rng.integers(len(DTYPES))], axes=axes)
        assert 1 <= plan.block_dim <= cores
        assert plan.ub_bytes <= ub_bytes - 8192
        assert plan.workspace_bytes <= 16 * 2**20 + 96 * ub_bytes


def test_small_inputs_start_few_cores():
    assert ar.plan("reduce_max", (8, 16), "float32", axes=1).block_dim == 1
    assert ar.plan("reduce_max", (64, 256), "float32", axes=1).block_dim <= 4
    assert ar.plan("reduce_max", (4096, 4096), "float32").block_dim >= 18  # So many keep the memory busy.


@pytest.mark.slow
def test_more_than_two_to_the_32_elements():
    x = untouched_zeros(2**32 + 2**20)
    x[[2**31 + 5, 2**32 + 7]] = 7, 9
    assert ar.reduce_max(x) == 9
    assert ar.reduce_max(x.reshape(2**12 + 1, 2**20), 1).nonzero()[0].tolist() == [2**11, 2**12]
