"""``topk``, which calls the operator ArgTopK."""

import math
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._core import run as _run
from ..dtypes import comparable
from ..settings import current
from . import options
from .descriptor import CANN_NUMBERS, CannCall, Descriptor, Shape
from .results import Array, ValuesAndIndices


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


def with_values(x: Array, indices: Array, axis: int, index_dtype: DTypeLike) -> ValuesAndIndices:
    """Gives a reference's result, from the indices that it has chosen along an axis."""
    values = np.take_along_axis(x, indices, axis)
    return ValuesAndIndices(np.array(values, order="C"), np.array(indices, dtype=index_dtype, order="C"))


def _reference(x: Array, k: int, axis: int | None, largest: bool, index_dtype: DTypeLike) -> ValuesAndIndices:
    flat, along = (x.reshape(-1), 0) if axis is None else (x, axis)
    keys = comparable(flat)
    if largest:  # A stable ascending sort of the reversed axis, read backwards, is a stable descending sort.
        order = flat.shape[along] - 1 - np.flip(np.argsort(np.flip(keys, along), along, kind="stable"), along)
    else:
        order = np.argsort(keys, along, kind="stable")
    return with_values(flat, np.take(order, np.arange(k), along), along, index_dtype)


def _cann_call(shape: Shape, k: int, axis: int | None, largest: bool, index_dtype: DTypeLike) -> CannCall | None:
    if axis is None:
        shape, axis = (math.prod(shape),), 0
    keywords = {"k": k, "axis": axis, "largest": largest}
    return CannCall("Topk", shape, [k, axis, largest, True], "topk", keywords, np.dtype(np.int64)) if k else None


TOPK = Descriptor(
    topk,
    "ArgTopK",
    outputs=("values", "indices"),
    reference=_reference,
    options={"k": options.K, "axis": options.AXES, "largest": options.SMALLEST, "index_dtype": options.INDEX_DTYPE},
    examples=[((5, 37), {"k": 3}), ((3, 70, 9), {"k": 20, "axis": 1, "largest": False, "index_dtype": "int32"})],
    cann_types={"Topk": CANN_NUMBERS},
    cann_call=_cann_call,
)
