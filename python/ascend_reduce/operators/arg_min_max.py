"""``argmax``, ``argmin`` and ``arg_min_max``, which call the operator ArgMinMax. The last may call ArgTopK instead."""

import math
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._core import run as _run
from ..dtypes import comparable
from ..settings import current
from . import options
from .arg_top_k import TOPK, with_values
from .descriptor import CANN_NUMBERS, CannCall, Descriptor, Shape
from .results import Array, Result, ValuesAndIndices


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


def _find_winners(
    x: Array, get_max: bool, axis: int | None, keep_dims: bool, select_last_index: bool, index_dtype: DTypeLike
) -> ValuesAndIndices:
    """The reference for the operator ArgMinMax."""
    flat, along = (x.reshape(-1), 0) if axis is None else (x, axis)
    search = np.argmax if get_max else np.argmin
    if select_last_index:
        indices = flat.shape[along] - 1 - search(np.flip(comparable(flat), along), along, keepdims=True)
    else:
        indices = search(comparable(flat), along, keepdims=True)
    found = with_values(flat, indices, along, index_dtype)
    if keep_dims:
        return ValuesAndIndices(*(part.reshape((1,) * x.ndim) if axis is None else part for part in found))
    return ValuesAndIndices(*(part.squeeze(along) for part in found))


def _cann_search(
    name: str, shape: Shape, axis: int | None, get_max: bool, index_dtype: DTypeLike, *, has_values: bool
) -> CannCall:
    if axis is None:
        shape, axis = (math.prod(shape),), 0
    keywords = {"axis": axis, "get_max": get_max, "keep_dims": True}
    return CannCall(name, shape, [axis, True], "arg_min_max", keywords, index_dtype, has_values)


def _describe_indices_only(function: Callable[..., Array], cann_name: str, *, get_max: bool) -> Descriptor:
    def cann_call(
        shape: Shape, axis: int | None, keep_dims: bool, select_last_index: bool, index_dtype: DTypeLike
    ) -> CannCall | None:
        if select_last_index:
            return None
        return _cann_search(cann_name, shape, axis, get_max, index_dtype, has_values=False)

    return Descriptor(
        function,
        "ArgMinMax",
        outputs=("indices",),
        reference=lambda x, **arguments: _find_winners(x, get_max, **arguments).indices,
        options={
            "axis": options.AXES,
            "keep_dims": options.KEEP_DIMS,
            "select_last_index": options.SELECT_LAST_INDEX,
            "index_dtype": options.INDEX_DTYPE,
        },
        examples=[((5, 37), {}), ((3, 70, 9), {"axis": 1, "select_last_index": True, "index_dtype": "int32"})],
        cann_types={cann_name: CANN_NUMBERS},
        cann_call=cann_call,
    )


def _reference(x: Array, axis: int | None, get_max: bool, topk: int, keep_dims: bool, index_dtype: DTypeLike) -> Result:
    if topk == 1:
        return _find_winners(x, get_max, axis, keep_dims, False, index_dtype)
    return TOPK.reference(x, topk, axis, get_max, index_dtype)


def _cann_call(
    shape: Shape, axis: int | None, get_max: bool, topk: int, keep_dims: bool, index_dtype: DTypeLike
) -> CannCall | None:
    if topk == 1:
        return _cann_search("MaxDim" if get_max else "MinDim", shape, axis, get_max, index_dtype, has_values=True)
    return TOPK.cann_call(shape, topk, axis, get_max, index_dtype)


ARGMAX = _describe_indices_only(argmax, "ArgMax", get_max=True)
ARGMIN = _describe_indices_only(argmin, "ArgMin", get_max=False)
ARG_MIN_MAX = Descriptor(
    arg_min_max,
    "ArgMinMax",
    outputs=("values", "indices"),
    reference=_reference,
    options={
        "axis": options.AXES,
        "get_max": options.SMALLEST,
        "topk": options.K,
        "keep_dims": options.KEEP_DIMS,
        "index_dtype": options.INDEX_DTYPE,
    },
    examples=[((5, 37), {"axis": 1}), ((3, 70, 9), {"axis": 0, "topk": 2, "get_max": False})],
    cann_types=dict.fromkeys(("MaxDim", "MinDim"), ("float16", "bfloat16", "float32", "int64", "bool")),
    cann_call=_cann_call,
)
