"""Rows of logits, and calls of top_k_top_p, that lead its search along every path."""

import contextlib

import numpy as np

from ascend_reduce.dtypes import to_dtype
from helpers import hostile_array, random_chip
from strategies import STRATEGIES, can_serve, forced

FLOAT_NAMES = ["float16", "bfloat16", "float32"]


def _peak(rng, length):
    row = rng.standard_normal(length)
    row[rng.integers(length)] = rng.choice([12, 30, 200])
    return row


def _masked(rng, length):
    """A grammar allows only a few tokens, or a few thousand."""
    allowed = rng.random(length) < rng.choice([3, 100, 5000]) / length
    return np.where(allowed, 3 * rng.standard_normal(length), rng.choice([-np.inf, -np.inf, -1e4, -3e38]))


def _clustered(rng, length):
    """The likely tokens stand together, where a sample either misses them or sees too many."""
    row = rng.standard_normal(length)
    start = rng.integers(length)
    row[start : start + rng.integers(1, length // 8 + 2)] += rng.choice([3, 10])
    return row


def _misleading(rng, length):
    """The sample comes from the middles of 64 equal parts, or of fewer. There the row is unlike the rest."""
    parts = rng.choice([32, 64])
    is_middle = abs(np.arange(length) % max(length // parts, 1) - length // parts / 2) <= 33
    return rng.standard_normal(length) + np.where(is_middle, rng.choice([-np.inf, -100, -2, 2, 100]), 0)


def _not_finite(rng, length):
    row = rng.standard_normal(length)
    for value in (np.inf, np.nan, -np.inf):
        row[rng.random(length) < rng.choice([0, 2 / length, 0.02, 0.6])] = value
    return row


ROWS = {
    "spread": lambda rng, length: rng.standard_normal(length) * rng.choice([2, 4, 8]),
    "flat": lambda rng, length: rng.standard_normal(length) * rng.choice([1e-3, 0.3, 1]),
    "constant": lambda rng, length: np.full(length, rng.choice([0, -7.5, 6e4, -np.inf])),
    "ties": lambda rng, length: rng.choice(rng.standard_normal(rng.choice([2, 5, 50])), length),
    "zeros": lambda rng, length: rng.choice([0.0, -0.0, -1, 1], length, p=[0.45, 0.45, 0.09, 0.01]),
    "sorted": lambda rng, length: np.sort(3 * rng.standard_normal(length))[:: rng.choice([1, -1])],
    "offset": lambda rng, length: rng.standard_normal(length) + rng.choice([-1000, 100]),
    "magnitudes": lambda rng, length: rng.standard_normal(length) * 10 ** rng.uniform(-45, rng.choice([0, 37]), length),
    "peak": _peak,
    "misleading": _misleading,
    "masked": _masked,
    "clustered": _clustered,
    "not finite": _not_finite,
}


def logits(rng, shape, dtype, kind=None):
    """Without a kind, each row has a random one, or is hostile."""
    x = hostile_array(shape, dtype, rng)
    for row in x.reshape(-1, shape[-1]):
        name = kind or rng.choice([*ROWS, "hostile"])
        if name in ROWS:
            with np.errstate(over="ignore"):
                row[:] = ROWS[name](rng, len(row))
    return x


def mixed_limits(rng, shape):
    """A k and a p for each row. Either may keep all."""
    rows, length = shape[:-1], shape[-1]
    k = np.round(length ** rng.random(rows)).astype(np.int64)
    k = np.where(rng.random(rows) < 0.4, rng.choice([0, 0, -1, length - 1, length, length + 1], rows), k)
    p = np.where(rng.random(rows) < 0.7, rng.choice([0, 0.5, 0.9, 0.95, 0.999, 1, 1, np.nan], rows), rng.random(rows))
    return {"k": k.astype(rng.choice([np.int32, np.int64])), "p": p.astype(np.float32)}


@contextlib.contextmanager
def some_strategy(seed, shape, dtype):
    """A block in which the seed chooses the strategy, if that can serve. The planner seldom shares short rows."""
    strategy = STRATEGIES["top_k_top_p"][seed % len(STRATEGIES["top_k_top_p"])]
    with forced(strategy if can_serve(strategy, "top_k_top_p", shape, dtype) else ""):
        yield


def random_call(seed, most):
    """A chip, a shape of up to `most` elements, a type, and the other arguments."""
    rng = np.random.default_rng(seed)
    length = round(most ** rng.random() ** 0.3)
    shape = (round(min(most // length, 100) ** rng.random()), length)
    return random_chip(rng), shape, to_dtype(rng.choice(FLOAT_NAMES).item()), mixed_limits(rng, shape)
