"""The six functions for PyTorch tensors, as the custom operators ``torch.ops.ascend_reduce.*``.

Arguments and results are those of the functions in ``ascend_reduce``. A CPU tensor goes to the simulator without a
copy, under the current ``ar.config``. An NPU tensor goes to the installed package, on its card's current stream.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import operators

__all__ = ["ValuesAndIndices", "arg_min_max", "argmax", "argmin", "reduce_max", "reduce_min", "topk"]


class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor


def _call(name: str, x: Tensor, *arguments: Any) -> Any:
    if torch.compiler.is_dynamo_compiling():
        from . import compiling  # not at the top, because it loads PyTorch's compiler, which is slow to import

        return compiling.call(name, x, *arguments)
    return operators.call(name, x, *arguments)


def reduce_max(
    x: Tensor, axes: int | Sequence[int] | None = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True
) -> Tensor:
    """The largest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amax``."""
    result: Tensor = _call("reduce_max", x, axes, keep_dims, noop_with_empty_axes)
    return result


def reduce_min(
    x: Tensor, axes: int | Sequence[int] | None = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True
) -> Tensor:
    """The smallest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amin``."""
    result: Tensor = _call("reduce_min", x, axes, keep_dims, noop_with_empty_axes)
    return result


def argmax(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> Tensor:
    """The positions of the largest elements along an axis."""
    result: Tensor = _call("argmax", x, axis, keep_dims, select_last_index, index_dtype)
    return result


def argmin(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> Tensor:
    """The positions of the smallest elements along an axis."""
    result: Tensor = _call("argmin", x, axis, keep_dims, select_last_index, index_dtype)
    return result


def topk(
    x: Tensor, k: int, axis: int | None = -1, *, largest: bool = True, index_dtype: torch.dtype = torch.int64
) -> ValuesAndIndices:
    """The best ``k`` elements along an axis, sorted and stable. The gradient goes to the chosen elements."""
    found = _call("topk", x, k, axis, largest, index_dtype)
    return ValuesAndIndices(found[0], found[1])  # torch.fx cannot trace *found


def arg_min_max(
    x: Tensor,
    axis: int | None,
    *,
    get_max: bool = True,
    topk: int = 1,
    keep_dims: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> ValuesAndIndices:
    """The best elements along an axis and their positions. The gradient goes to the chosen elements."""
    found = _call("arg_min_max", x, axis, get_max, topk, keep_dims, index_dtype)
    return ValuesAndIndices(found[0], found[1])
