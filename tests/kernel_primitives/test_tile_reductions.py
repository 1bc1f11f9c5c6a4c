"""The reductions of op_kernel/common/tile, at the sizes where they change their instructions."""

import itertools

import numpy as np
import pytest

from helpers import random_array

LANES = pytest.mark.parametrize("dtype", ["float16", "float32", "int16", "int32"])
MOST_BYTES = 72 * 1024


def round_up(value, unit):
    return -(-value // unit) * unit


def best(x, axis, largest):
    return x.max(axis) if largest else x.min(axis)


def padded_rows(rows, length, pitch, dtype, largest):
    """The padding would win if it were read."""
    limits = np.finfo(dtype) if "float" in dtype else np.iinfo(dtype)
    x = np.full((rows, pitch), limits.max if largest else limits.min, dtype)
    x[:, :length] = random_array((rows, length), dtype, length) // 2
    return x


@LANES
def test_reduce_rows(run, dtype):
    size = np.dtype(dtype).itemsize
    block, repeat = 32 // size, 256 // size
    edges = [block, repeat // 2, repeat, 2 * repeat, 5 * repeat, 8 * repeat, 32 * repeat, 255 * repeat]
    lengths = [1, 25 * block, 26 * block, 57 * block, *(edge + step for edge in edges for step in (-1, 0, 1))]
    for turn, (rows, length, gap) in enumerate(
        itertools.product([1, 2, 16, 17, 64, 65, 255, 256, 2041], lengths, [0, 1])
    ):
        pitch, largest = round_up(length, block) + gap * block, turn % 4 < 2
        if rows * (pitch * size + 64) <= MOST_BYTES:
            x = padded_rows(round_up(rows, 16 if pitch == block else 1), length, pitch, dtype, largest)
            room = (round_up(rows, 16) | 16) * size
            y = run(
                "ReduceRows",
                x,
                np.zeros(rows, dtype),
                room=room,
                largest=largest,
                rows=rows,
                length=length,
                pitch=pitch,
            )
            np.testing.assert_array_equal(y, best(x[:rows, :length], 1, largest), f"{rows=} {length=} {pitch=}")


@LANES
def test_reduce_strided(run, dtype):
    size = np.dtype(dtype).itemsize
    block = 32 // size
    sizes = itertools.product(
        [1, 3, 12, 64, 256], [1, 3, 8, 9, 16, 136], [1, 2, 4, 5, 16, 24, 255, 256], [0, 1, block - 1]
    )
    for turn, (rows, blocks, slices, tail) in enumerate(sizes):
        width, largest = blocks * block, turn % 2 == 0
        length = slices * width + tail
        pitch = round_up(length, block)
        if rows * (pitch + width) * size <= MOST_BYTES:
            x = padded_rows(rows, length, pitch, dtype, largest)
            y = np.zeros((rows, width), dtype)
            run("ReduceStrided", x, y, largest=largest, rows=rows, length=length, pitch=pitch, extra=width)
            last = np.concatenate([x[:, slices * width : length], x[:, tail:width]], axis=1)
            expected = best(np.concatenate([x[:, : slices * width], last], axis=1).reshape(rows, -1, width), 1, largest)
            np.testing.assert_array_equal(y, expected, f"{rows=} {length=} {width=}")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_reduce_packed_rows_never_mixes_neighbours(run, dtype):
    """Each row has a NaN at one end, or none. A lane that is read for the wrong row shows as a NaN."""
    repeat = 256 // np.dtype(dtype).itemsize
    for rows, length in itertools.product([1, 3, 17, 70], [*range(1, 20), *range(repeat - 17, repeat + 18), 197, 198]):
        x = random_array((rows, length), dtype, length)
        x[1::4, 0] = x[3::4, -1] = np.nan
        y = run("ReducePackedRows", x, np.zeros(rows, dtype), rows=rows, length=length)
        np.testing.assert_array_equal(y, x.max(1), f"{rows=} {length=}")
