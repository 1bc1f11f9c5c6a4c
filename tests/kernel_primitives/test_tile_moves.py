"""The functions of op_kernel/common that move, number and sort lanes, at their limits."""

import itertools

import numpy as np
import pytest

from helpers import random_array, untouched_zeros

COUNTS = [1, 7, 8, 63, 64, 65, 128, 129, 1000]


@pytest.mark.parametrize("dtype", ["int16", "int32"])
@pytest.mark.parametrize(("rows", "length"), [(16, 16), (16, 48), (48, 16), (32, 32), (16, 2064), (1040, 16)])
def test_transpose_rows(run, dtype, rows, length):
    length //= np.dtype(dtype).itemsize // 2
    x = random_array((rows, length), dtype)
    y = run("TransposeRows", x, np.zeros((length, rows), dtype), rows=rows, length=length, pitch=length, extra=rows)
    np.testing.assert_array_equal(y, x.T)


@pytest.mark.parametrize("count", COUNTS)
def test_words_are_split_and_joined(run, count):
    gap = -(-count // 64) * 64
    x = random_array([gap], "int64")
    planes = run("SplitWords", x, np.zeros((2, gap), np.int32), length=count, pitch=gap)
    np.testing.assert_array_equal(planes, x.view(np.int32).reshape(gap, 2).T)
    np.testing.assert_array_equal(run("JoinWords", planes, np.zeros_like(x), length=count, pitch=gap), x)


@pytest.mark.parametrize("dtype", ["int16", "int32", "int64"])
@pytest.mark.parametrize("count", COUNTS)
def test_gather_elements(run, dtype, count):
    elements = random_array([320], dtype)
    positions = np.random.default_rng(count).permutation(np.resize([319, 0, *range(1, 319)], count)).astype(np.int32)
    x = np.concatenate([elements.view(np.uint8), (positions * elements.itemsize).view(np.uint8)])
    room = -(-count // 64) * 64 * elements.itemsize
    y = run("GatherElements", x, np.zeros(count, dtype), dtype=dtype, room=room, length=count, extra=elements.nbytes)
    np.testing.assert_array_equal(y, elements[positions])


def test_divide_by_is_exact_for_every_dividend_below_its_limit(run):
    divisors = {*range(1, 70), *(2**power + step for power in range(7, 16) for step in (-1, 0, 1)), 21_845, 65_535}
    for divisor, x in itertools.product(divisors, np.arange(2**15, dtype=np.int32).reshape(2, -1)):
        np.testing.assert_array_equal(run("DivideBy", x, np.zeros_like(x), length=x.size, extra=divisor), x // divisor)


@pytest.mark.parametrize("dtype", ["int16", "int32"])
@pytest.mark.parametrize("count", [16, 17, 31, 32, 33, 1000])
def test_iota(run, dtype, count):
    y = run("Iota", np.zeros(1, dtype), np.zeros(count, dtype), length=count, pitch=3, extra=1024)
    np.testing.assert_array_equal(y, 1024 + 3 * np.arange(count))


def test_fill_lanes_touches_no_other_lane(run):
    edges = [0, 1, 7, 8, 63, 64, 65, 130, 700, 2048]
    for rows, pitch, (begin, end) in itertools.product(
        [1, 2, 7], [704, 2040, 2048], itertools.combinations_with_replacement(edges, 2)
    ):
        if end <= pitch:
            expected = np.zeros((rows, pitch), np.int32)
            expected[:, begin:end] = -1
            y = run(
                "FillLanes",
                np.zeros(1, np.int32),
                np.zeros_like(expected),
                rows=rows,
                length=end,
                pitch=pitch,
                extra=begin,
            )
            np.testing.assert_array_equal(y, expected, f"{rows=} {pitch=} {begin=} {end=}")


@pytest.mark.parametrize("rows", [1, 3, 4, 9])
def test_sort_rows_is_stable_for_every_number_of_lists(run, rows):
    for pitch, keep in itertools.product([32 * lists for lists in (*range(1, 10), 15, 16, 17)], [8, 32, 40, 128, 544]):
        if keep <= pitch:
            keys = np.random.default_rng(pitch).integers(1, 20, (rows, pitch)).astype(np.float32)
            offsets = run("SortRows", keys, np.zeros((rows, keep), np.int32), rows=rows, pitch=pitch, extra=keep)
            expected = np.argsort(-keys, axis=1, kind="stable")[:, :keep] + pitch * np.arange(rows)[:, None]
            np.testing.assert_array_equal(offsets, 4 * expected, f"{pitch=} {keep=}")


@pytest.mark.slow
@pytest.mark.parametrize(("count", "pitch"), [(4095, 3), (4096, 3), (2, 2**32), (2, 2**32 + 1)])
def test_copies_take_more_bursts_and_wider_gaps_than_one_instruction(entry, count, pitch):
    x, y = untouched_zeros((count - 1) * pitch + 1), np.zeros(count, np.uint8)
    x[::pitch] = np.arange(count) % 251 + 1
    entry("copy_bytes").launch(1, x, y, count, pitch)
    np.testing.assert_array_equal(y, x[::pitch])
