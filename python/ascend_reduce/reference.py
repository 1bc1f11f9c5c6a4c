"""The six functions in plain NumPy, and seeded input for them. They check results, and never produce one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .dtypes import is_float, to_dtype
from .functions import Array, ValuesAndIndices
from .planning import with_defaults

Result = Array | ValuesAndIndices


def _comparable(x: Array) -> Array:
    """The same numbers in a type that NumPy compares and sorts properly."""
    if x.dtype == np.bool_:
        return np.asarray(x.view(np.uint8) != 0, np.uint8)
    return x.astype(np.float32) if is_float(x.dtype) and x.itemsize == 2 else x


def _reduce(x: Array, get_max: bool, axes: Any, keep_dims: bool, noop_with_empty_axes: bool) -> Array:
    if axes is not None:
        axes = tuple(int(axis) for axis in np.ravel(axes)) or (() if noop_with_empty_axes else None)
    lowest, highest = _limits(x.dtype)
    reduce: Any = np.maximum.reduce if get_max else np.minimum.reduce
    result = reduce(_comparable(x), axis=axes, keepdims=keep_dims, initial=lowest if get_max else highest)
    return np.array(result, dtype=x.dtype, order="C")


def _limits(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    if is_float(dtype):
        return -np.inf, np.inf
    return (0, 1) if dtype == np.bool_ else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _take(x: Array, indices: Array, axis: int, index_dtype: DTypeLike) -> ValuesAndIndices:
    values = np.take_along_axis(x, indices, axis)
    return ValuesAndIndices(np.array(values, order="C"), np.array(indices, dtype=index_dtype, order="C"))


def _arg(
    x: Array, get_max: bool, axis: int | None, keep_dims: bool, select_last_index: bool, index_dtype: DTypeLike
) -> ValuesAndIndices:
    flat, along = (x.reshape(-1), 0) if axis is None else (x, axis)
    search = np.argmax if get_max else np.argmin
    if select_last_index:
        indices = flat.shape[along] - 1 - search(np.flip(_comparable(flat), along), along, keepdims=True)
    else:
        indices = search(_comparable(flat), along, keepdims=True)
    found = _take(flat, indices, along, index_dtype)
    if keep_dims:
        return ValuesAndIndices(*(part.reshape((1,) * x.ndim) if axis is None else part for part in found))
    return ValuesAndIndices(*(part.squeeze(along) for part in found))


def _topk(x: Array, k: int, axis: int | None, largest: bool, index_dtype: DTypeLike) -> ValuesAndIndices:
    flat, along = (x.reshape(-1), 0) if axis is None else (x, axis)
    keys = _comparable(flat)
    if largest:  # a stable ascending sort of the reversed axis, read backwards, is a stable descending sort
        order = flat.shape[along] - 1 - np.flip(np.argsort(np.flip(keys, along), along, kind="stable"), along)
    else:
        order = np.argsort(keys, along, kind="stable")
    return _take(flat, np.take(order, np.arange(k), along), along, index_dtype)


def expected(op: str, x: ArrayLike, **arguments: Any) -> Result:
    """What function ``op`` must return for valid arguments."""
    given = with_defaults(op, arguments)
    x = np.asarray(x)
    x = x.astype(x.dtype.newbyteorder("="), copy=False) if not x.dtype.isnative else x
    with np.errstate(invalid="ignore"):  # signalling NaNs
        if op in ("reduce_max", "reduce_min"):
            return _reduce(x, op == "reduce_max", **given)
        if op in ("argmax", "argmin"):
            return _arg(x, op == "argmax", **given).indices
        if op == "topk":
            return _topk(x, **given)
        if given["topk"] == 1:
            return _arg(x, given["get_max"], given["axis"], given["keep_dims"], False, given["index_dtype"])
        return _topk(x, given["topk"], given["axis"], given["get_max"], given["index_dtype"])


def _array_difference(name: str, actual: Array, wanted: Array, bit_for_bit: bool) -> str | None:
    if (actual.shape, actual.dtype) != (wanted.shape, wanted.dtype):
        return f"{name}: {actual.dtype} of shape {actual.shape}, but expected {wanted.dtype} of shape {wanted.shape}"
    if bit_for_bit:
        actual_bits, wanted_bits = (array.view(f"u{array.itemsize}") for array in (actual, wanted))
        wrong = actual_bits != wanted_bits
    else:
        with np.errstate(invalid="ignore"):
            a, b = _comparable(actual), _comparable(wanted)
            wrong = (a != b) & ((a == a) | (b == b))
    if not wrong.any():
        return None
    first = tuple(int(index) for index in np.unravel_index(np.argmax(wrong), np.shape(wrong)))
    return (
        f"{name}: {np.count_nonzero(wrong)} of {actual.size} differ; "
        f"at {list(first)} it is {actual[first]}, but expected {wanted[first]}"
    )


def difference(actual: Result, wanted: Result) -> str | None:
    """Says where two results differ, or gives None.

    Values that come with indices must have the same bits. A reduction may give any NaN, either zero and any true byte.
    """
    if isinstance(wanted, np.ndarray):
        return _array_difference("result", np.asarray(actual), wanted, bit_for_bit=False)
    values, indices = actual
    return _array_difference("indices", indices, wanted.indices, bit_for_bit=True) or _array_difference(
        "values", values, wanted.values, bit_for_bit=True
    )


def random_array(shape: Sequence[int], dtype: DTypeLike, seed: int | np.random.Generator = 0) -> Array:
    """Normally distributed floats, or integers and bools that are uniform over their whole range."""
    rng = np.random.default_rng(seed)
    dtype = to_dtype(dtype)
    if is_float(dtype):
        normal = rng.standard_normal(tuple(shape), dtype=np.float64 if dtype == np.float64 else np.float32)
        return np.asarray(normal).astype(dtype, copy=False)
    lowest, highest = _limits(dtype)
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
        normal = inf & -inf  # the exponent's lowest bit
        sizes = [0, 1, 2, normal - 1, normal, one, one + 1, inf - 1, inf, inf + 1, inf + normal // 2, sign - 1]
        patterns = sizes + [sign | size for size in sizes]
    else:  # around each power of two where a float runs out of digits, or a word ends
        edges = [0, *(1 << power for power in (7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 63) if power < bits)]
        patterns = sorted(
            {(side * edge + step) % (2 * sign) for edge in edges for side in (1, -1) for step in (-1, 0, 1)}
        )
    return np.array(patterns, unsigned).view(dtype)


def hostile_array(
    shape: Sequence[int], dtype: DTypeLike, seed: int | np.random.Generator = 0, *, nan: bool = True
) -> Array:
    """Random input with ties and special values. The seed also decides how many: from a few to nothing else."""
    rng = np.random.default_rng(seed)
    x = random_array(shape, dtype, rng)
    special = special_values(x.dtype)
    if is_float(x.dtype) and (not nan or rng.random() < 0.5):  # NaN would hide every other mistake
        with np.errstate(invalid="ignore"):
            special = special[~np.isnan(_comparable(special))]
    pool = np.concatenate([rng.permutation(special)[: rng.choice([1, 2, 4, special.size])], x.flat[: rng.integers(3)]])
    chosen = rng.random(x.shape) < rng.choice([2 / max(x.size, 1), 0.01, 0.3, 1.0])
    x[chosen] = pool[rng.integers(pool.size, size=np.count_nonzero(chosen))]
    return x
