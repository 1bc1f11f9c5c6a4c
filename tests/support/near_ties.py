"""Seeded input that defeats the kernels' shortcuts, whose rare branches plain random data hardly ever reaches.

Elements are made as ranks: unsigned integers that count a type's values from its lowest. So neighbouring ranks are
neighbouring values of any type, and differ only in the low word, or below the precision of a float.
"""

import math

import numpy as np

from ascend_reduce.dtypes import is_float, to_dtype
from ascend_reduce.samples import random_array, special_values


class _Ranks:
    """The ranks of a type. Those of NaNs lie outside [lowest, highest]."""

    def __init__(self, dtype):
        self.dtype = dtype
        self.unsigned = np.dtype(f"u{dtype.itemsize}")
        self.bits = 8 * dtype.itemsize
        self.ones = np.uint64(2**self.bits - 1)
        self.sign = np.uint64(2 ** (self.bits - 1) if is_float(dtype) or dtype.kind == "i" else 0)
        ends = self.of(np.array([-np.inf, np.inf], dtype)) if is_float(dtype) else (np.uint64(0), self.ones)
        self.lowest, self.highest = ends

    def of(self, values):
        bits = values.view(self.unsigned).astype(np.uint64)
        return bits ^ (np.where(bits & self.sign, self.ones, self.sign) if is_float(self.dtype) else self.sign)

    def values(self, ranks):
        bits = ranks ^ (np.where(ranks & self.sign, self.sign, self.ones) if is_float(self.dtype) else self.sign)
        return bits.astype(self.unsigned).view(self.dtype)

    def spread(self, rng):
        """A distance of any order of magnitude."""
        return 2 ** int(rng.integers(self.bits))


def _leaders(ranks, rows, rng):
    """The best rank of each row, as a column: ordinary numbers, any bits, or just about a type's edges."""
    count = [1, rows][rng.integers(2)]
    kind = rng.integers(4)
    if kind == 0:
        leaders = ranks.of(random_array([count], ranks.dtype, rng))
    elif kind == 1:
        leaders = rng.integers(ranks.ones, size=count, dtype=np.uint64, endpoint=True)
    else:
        edges = ranks.of(rng.choice(special_values(ranks.dtype), count))
        leaders = (edges + rng.choice([0, 0, 1, 3, ranks.spread(rng)], count).astype(np.uint64)) & ranks.ones
    return np.clip(leaders, ranks.lowest, ranks.highest)[:, None]


def _field(rows, length, rng):
    """How far behind each element is, from 0 to 1. Periods can hide the best elements from a sample, or show it all."""
    place = np.arange(length)
    period = int(rng.choice([2, 8, 32, 64, 128, 512, 2048, 1 + rng.integers(length)]))
    noise = rng.random((rows, length))
    shapes = [
        lambda: noise,
        lambda: 1 - noise**8,
        lambda: np.floor(noise * 3) / 3,
        lambda: np.zeros(length),
        lambda: place / length,
        lambda: place % period / period,
        lambda: place // period * period / length,
        lambda: (noise + (place % period >= 1 + rng.integers(period))) / 2,
        lambda: (noise + (abs(place - rng.integers(length)) > period)) / 2,
    ]
    field = shapes[rng.integers(len(shapes))]()
    return np.broadcast_to(1 - field if rng.random() < 0.4 else field, (rows, length))


def _places(rows, length, count, rng):
    """`count` positions in each row: anywhere, at the ends, or evenly spaced so that they share a lane or a block."""
    anywhere = rng.integers(length, size=(rows, count))
    kind = rng.integers(4)
    if kind == 0:
        return (anywhere[:, :1] + np.arange(count) * int(rng.choice([1, 8, 32, 64, 128, 1024]))) % length
    if kind == 1:
        return np.where(
            rng.random((rows, count)) < 0.5, rng.choice([0, -1, -1, -2, -9], (rows, count)) % length, anywhere
        )
    return anywhere


def _spoil(x, rng):
    """Gives a few rows a NaN, an infinity, a zero or another of the type's special values, or two."""
    rows, length = x.shape
    special = special_values(x.dtype)
    for _ in range(rng.integers(1, 3)):
        chosen = rng.integers(rows, size=int(rng.choice([1, 1 + rows // 3])))
        x[chosen, _places(chosen.size, length, 1, rng)[:, 0]] = rng.choice(special)


def _mask(x, rng):
    """Replaces a share of all elements by one special value or two, as a mask of -inf or a ReLU does."""
    chosen = rng.random(x.shape) < rng.choice([0.01, 0.1, 0.5, 0.99])
    x[chosen] = rng.choice(rng.choice(special_values(x.dtype), rng.integers(1, 3)), np.count_nonzero(chosen))


def near_ties(shape, dtype, axis, largest, rng):
    """An array in which a few elements along `axis` tie or nearly tie for the largest value, or for the smallest."""
    ranks = _Ranks(to_dtype(dtype))
    length = shape[axis]
    rows = math.prod(shape) // length
    lead = np.uint64(rng.choice([0, 1, ranks.spread(rng), ranks.spread(rng)]))
    behind = lead + (_field(rows, length, rng) * (ranks.spread(rng) - 0.5) * 0.999).astype(np.uint64)
    count = int(rng.choice([0, 1, 2, 2, 3, 5, 8, 9, 40, 1 + length // 20]))
    margin = int(rng.choice([1, 2, 4, min(ranks.spread(rng), 2**34)]))
    rivals = rng.integers(margin, size=(rows, count), dtype=np.uint64)
    np.put_along_axis(behind, _places(rows, length, count, rng), rivals, 1)

    leaders = _leaders(ranks, rows, rng)
    if largest:
        x = ranks.values(leaders - np.minimum(behind, leaders - ranks.lowest))
    else:
        x = ranks.values(leaders + np.minimum(behind, ranks.highest - leaders))
    if rng.random() < 0.3:
        _spoil(x, rng)
    if rng.random() < 0.15:
        _mask(x, rng)
    return np.ascontiguousarray(np.moveaxis(x.reshape(*np.delete(shape, axis), length), -1, axis))
