"""Seeded inputs, with ordinary numbers or with the special values that kernels often get wrong."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from .dtypes import comparable, is_float, limits, to_dtype
from .functions import Array


def random_array(shape: Sequence[int], dtype: DTypeLike, seed: int | np.random.Generator = 0) -> Array:
    """Normally distributed floats, or integers and bools that are uniform over their whole range."""
    rng = np.random.default_rng(seed)
    dtype = to_dtype(dtype)
    if is_float(dtype):
        normal = rng.standard_normal(tuple(shape), dtype=np.float64 if dtype == np.float64 else np.float32)
        return np.asarray(normal).astype(dtype, copy=False)
    lowest, highest = limits(dtype)
    return np.asarray(rng.integers(lowest, highest, tuple(shape), dtype=dtype, endpoint=True))


def special_values(dtype: DTypeLike) -> Array:
    """The values of a type that kernels get wrong: its limits, both zeros, subnormals, NaNs, and close neighbours."""
    dtype = to_dtype(dtype)
    bits = 8 * dtype.itemsize
    unsigned = f"u{dtype.itemsize}"
    if dtype == np.bool_:
        return np.array([0, 0, 0, 1, 2, 128, 255], unsigned).view(dtype)
    sign = 1 << (bits - 1)
    if is_float(dtype):
        inf, one = (int(np.array(value, dtype).view(unsigned)) for value in (np.inf, 1))
        normal = inf & -inf  # This is the lowest bit of the exponent.
        magnitudes = [0, 1, 2, normal - 1, normal, one, one + 1, inf - 1, inf, inf + 1, inf + normal // 2, sign - 1]
        patterns = magnitudes + [sign | magnitude for magnitude in magnitudes]
    else:  # These lie around the powers of two at which a float loses precision, or an integer type ends.
        edges = [0, *(1 << power for power in (7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 63) if power < bits)]
        patterns = sorted(
            {(side * edge + step) % (2 * sign) for edge in edges for side in (1, -1) for step in (-1, 0, 1)}
        )
    return np.array(patterns, unsigned).view(dtype)


def hostile_array(
    shape: Sequence[int], dtype: DTypeLike, seed: int | np.random.Generator = 0, *, nan: bool = True
) -> Array:
    """Random input with ties and special values. The seed also decides their share, from a few elements to all."""
    rng = np.random.default_rng(seed)
    x = random_array(shape, dtype, rng)
    special = special_values(x.dtype)
    if is_float(x.dtype) and (not nan or rng.random() < 0.5):  # NaN always wins, so it hides other mistakes.
        with np.errstate(invalid="ignore"):
            special = special[~np.isnan(comparable(special))]
    candidates = np.concatenate(
        [rng.permutation(special)[: rng.choice([1, 2, 4, special.size])], x.flat[: rng.integers(3)]]
    )
    chosen = rng.random(x.shape) < rng.choice([2 / max(x.size, 1), 0.01, 0.3, 1.0])
    x[chosen] = candidates[rng.integers(candidates.size, size=np.count_nonzero(chosen))]
    return x
