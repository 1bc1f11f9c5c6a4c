"""The six functions for PyTorch tensors, as the custom operators ``torch.ops.ascend_reduce.*``.

Arguments and results are those of the functions in ``ascend_reduce``. A CPU tensor goes to the simulator without a
copy, under the current ``ar.config``. An NPU tensor goes to the installed package, on its card's current stream.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .operators import OPERATORS

__all__ = ["ValuesAndIndices", "arg_min_max", "argmax", "argmin", "reduce_max", "reduce_min", "topk"]

_reduce_max: Callable[..., Tensor] = OPERATORS["reduce_max"]
_reduce_min: Callable[..., Tensor] = OPERATORS["reduce_min"]
_argmax: Callable[..., Tensor] = OPERATORS["argmax"]
_argmin: Callable[..., Tensor] = OPERATORS["argmin"]
_topk: Callable[..., tuple[Tensor, Tensor]] = OPERATORS["topk"]
_arg_min_max: Callable[..., tuple[Tensor, Tensor]] = OPERATORS["arg_min_max"]


class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor


def _integer(name: str, value: Any) -> Any:
    """PyTorch would take a bool for an integer, and turn a float down with an error of its own."""
    if type(value) in (int, torch.SymInt) or (value is None and name == "axis"):
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}, but must be an integer")
    return operator.index(value)


def _index_type(value: Any) -> torch.dtype:
    if not isinstance(value, torch.dtype):
        raise TypeError(f"index_dtype is {value!r}, but must be torch.int32 or torch.int64")
    return value


def _axes(axes: Any) -> list[int] | None:
    if hasattr(axes, "tolist"):
        axes = axes.tolist()
    if isinstance(axes, (list, tuple, range)):
        return [_integer("an entry of axes", axis) for axis in axes]
    return None if axes is None else [_integer("axes", axes)]


def reduce_max(
    x: Tensor, axes: int | Sequence[int] | None = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True
) -> Tensor:
    """The largest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amax``."""
    return _reduce_max(x, _axes(axes), keep_dims, noop_with_empty_axes)


def reduce_min(
    x: Tensor, axes: int | Sequence[int] | None = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True
) -> Tensor:
    """The smallest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amin``."""
    return _reduce_min(x, _axes(axes), keep_dims, noop_with_empty_axes)


def argmax(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> Tensor:
    """The positions of the largest elements along an axis."""
    return _argmax(x, _integer("axis", axis), keep_dims, select_last_index, _index_type(index_dtype))


def argmin(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> Tensor:
    """The positions of the smallest elements along an axis."""
    return _argmin(x, _integer("axis", axis), keep_dims, select_last_index, _index_type(index_dtype))


def topk(
    x: Tensor, k: int, axis: int | None = -1, *, largest: bool = True, index_dtype: torch.dtype = torch.int64
) -> ValuesAndIndices:
    """The best ``k`` elements along an axis, sorted and stable. The gradient goes to the chosen elements."""
    return ValuesAndIndices(*_topk(x, _integer("k", k), _integer("axis", axis), largest, _index_type(index_dtype)))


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
    axis, topk = _integer("axis", axis), _integer("topk", topk)
    return ValuesAndIndices(*_arg_min_max(x, axis, get_max, topk, keep_dims, _index_type(index_dtype)))
