"""The six functions. Their arguments go to C++ as they are, in the order of their signatures.

Each takes whatever ``np.asarray`` takes, never writes it, and returns new, C-contiguous arrays.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._core import run as _run
from .settings import current

Array = NDArray[Any]
Axes = SupportsIndex | Sequence[SupportsIndex] | NDArray[np.integer[Any]] | None


class ValuesAndIndices(NamedTuple):
    values: Array
    indices: Array


def reduce_max(x: ArrayLike, axes: Axes = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True) -> Array:
    """The largest elements over some axes. NaN wins, and the largest of nothing is -inf or the lowest integer.

    Args:
        x: The input.
        axes: One axis or several, in any order, or None for all.
        keep_dims: Whether the reduced axes stay, with size 1.
        noop_with_empty_axes: Whether ``axes=[]`` gives a copy of ``x``. If not, it reduces all axes.
    """
    result: Array = _run(current().core, "reduce_max", x, (axes, keep_dims, noop_with_empty_axes))
    return result


def reduce_min(x: ArrayLike, axes: Axes = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True) -> Array:
    """The smallest elements over some axes. NaN wins. The arguments are those of ``reduce_max``."""
    result: Array = _run(current().core, "reduce_min", x, (axes, keep_dims, noop_with_empty_axes))
    return result


def argmax(
    x: ArrayLike,
    axis: SupportsIndex | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: DTypeLike = np.int64,
) -> Array:
    """The positions of the largest elements along an axis. NaN wins.

    Args:
        x: The input.
        axis: The axis, or None for a position in the flattened, row-major array.
        keep_dims: Whether the axis stays, with size 1.
        select_last_index: Whether the last of equal elements wins, instead of the first.
        index_dtype: int32 or int64.
    """
    result: Array = _run(current().core, "argmax", x, (axis, keep_dims, select_last_index, index_dtype))
    return result


def argmin(
    x: ArrayLike,
    axis: SupportsIndex | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: DTypeLike = np.int64,
) -> Array:
    """The positions of the smallest elements along an axis. NaN wins. The arguments are those of ``argmax``."""
    result: Array = _run(current().core, "argmin", x, (axis, keep_dims, select_last_index, index_dtype))
    return result


def topk(
    x: ArrayLike,
    k: SupportsIndex,
    axis: SupportsIndex | None = -1,
    *,
    largest: bool = True,
    index_dtype: DTypeLike = np.int64,
) -> ValuesAndIndices:
    """The best ``k`` elements along an axis, sorted and stable, and their positions. NaN ranks above +inf.

    Args:
        x: The input.
        k: From 0 to the axis's length.
        axis: The axis, or None for the flattened, row-major array.
        largest: Whether the largest are best, or the smallest.
        index_dtype: int32 or int64.
    """
    return tuple.__new__(ValuesAndIndices, _run(current().core, "topk", x, (k, axis, largest, index_dtype)))


def arg_min_max(
    x: ArrayLike,
    axis: SupportsIndex | None,
    *,
    get_max: bool = True,
    topk: SupportsIndex = 1,
    keep_dims: bool = False,
    index_dtype: DTypeLike = np.int64,
) -> ValuesAndIndices:
    """The best elements along an axis and their positions, with the parameters of MindSpore Lite's ArgMinMax.

    Args:
        x: The input.
        axis: The axis, or None for the flattened, row-major array.
        get_max: Whether the largest are best, or the smallest.
        topk: With 1, the rules are those of ``argmax``. Otherwise they are those of ``topk``, and the axis stays.
        keep_dims: Whether the axis stays when ``topk`` is 1.
        index_dtype: int32 or int64.
    """
    arguments = (axis, get_max, topk, keep_dims, index_dtype)
    return tuple.__new__(ValuesAndIndices, _run(current().core, "arg_min_max", x, arguments))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (reduce_max, reduce_min, argmax, argmin, topk, arg_min_max)
}
