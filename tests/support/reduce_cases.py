"""Shapes and inputs for the tests of ReduceMax and ReduceMin."""

import math

import numpy as np

from helpers import FLOATS, hostile_array, random_array

# Both sides of a block, a repeat, the few slices that are combined one by one, and 255 repeats, in lanes of every size.
EDGES = sorted({edge + step for edge in (4, 8, 16, 32, 64, 128, 256, 512, 2048) for step in (-1, 0, 1)})
LONG_EDGES = [255 * lanes + step for lanes in (32, 64, 128) for step in (-1, 0, 1, lanes)]


def strategy_cases(dtype):
    """For each strategy, a (shape, axes) that it can serve on the whole chip, with several tiles or cores."""
    size = np.dtype(dtype).itemsize
    cases = {
        "rows": ((9, 4001 // size), [1]),
        "rows+merge": ((2, 800_001 // size), [1]),
        "columns": ((3, 11, 4001 // size), [1]),
        "columns+merge": ((6001, 256 // size), [0]),
        "kept-strips": ((1001, 5, 3), [1]),
        "kept-strips+merge": ((200, 1001 // size, 3), [0, 2]),
        "reduced-strips": ((2, 16_001 // size, 3), [1]),
        "reduced-strips+merge": ((500_001 // size, 3), [0]),
    }
    if size == 8:
        cases |= {"prefiltered-rows": ((9, 2001), [1]), "prefiltered-rows+merge": cases["rows+merge"]}
    if np.dtype(dtype).name in ("float16", "float32"):
        cases |= {"packed-rows": ((5000, 65), [1]), "packed-rows+merge": ((600, 16, 79), [0, 2])}
    return cases


def random_shape(rng, most):
    """A (shape, axes) of at most `most` elements. The axes often alternate, so that none of them merge."""
    sizes = [1, 2, 2, 3, 3, 5, 6, 12, 24, 49, *EDGES, 100, 1000, 5000, *LONG_EDGES]
    rank = int(rng.choice([1, 2, 2, 3, 3, 3, 4, 5, 6, 8]))
    shape = []
    for _ in range(rank):
        fitting = [size for size in sizes[: rng.integers(6, len(sizes)) + 1] if size * math.prod(shape) <= most]
        shape.append(int(rng.choice(fitting)))
    axes = np.flatnonzero(rng.random(rank) < 0.5) if rng.random() < 0.4 else np.arange(rng.integers(2), rank, 2)
    return tuple(rng.permutation(shape).tolist()), axes.tolist()


def telling_array(shape, dtype, rng):
    """Input whose results differ from each other, as uniform bytes and bools seldom do: they all reach the limit."""
    dtype = np.dtype(dtype)
    if rng.random() < 0.3:
        return hostile_array(shape, dtype, rng)
    if dtype == np.bool_:
        rare = rng.random(shape) < 10 ** rng.uniform(-5, -1)
        return rare if rng.random() < 0.5 else ~rare
    if dtype.itemsize == 1:
        return (rng.normal(0 if dtype.kind == "i" else 128, 20, shape)).clip(-128, 255).astype(dtype)
    x = random_array(shape, dtype, rng)
    if dtype.itemsize == 8 and rng.random() < 0.5:  # few high words, so that the low ones decide
        words = x.reshape(-1).view(np.uint32)
        words[1::2] = rng.choice(words[1::2][:2], x.size)
    return x


def background_and_winner(op, dtype):
    """The value that loses to everything, and the one that beats everything."""
    dtype = np.dtype(dtype)
    if dtype in FLOATS:
        return (-np.inf if op == "reduce_max" else np.inf), np.nan
    low, high = (False, True) if dtype == np.bool_ else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return (low, high) if op == "reduce_max" else (high, low)
