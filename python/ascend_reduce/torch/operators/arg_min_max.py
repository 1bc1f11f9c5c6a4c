"""``argmax``, ``argmin`` and ``arg_min_max`` for tensors."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...operators.arg_min_max import ARG_MIN_MAX, ARGMAX, ARGMIN
from .. import standard
from ..aten import NUMBERS, NUMBERS_AND_BOOL, REPLACEMENTS, Replacement
from ..calls import call, either
from ..registration import register
from ..rules import Rules
from ..types import ValuesAndIndices
from .arg_top_k import ToChosenElements, TopKRules

_REQUIRED: Any = ...


def argmax(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
    dim: int | None = None,
    keepdim: bool | None = None,
) -> Tensor:
    """The positions of the largest elements along an axis."""
    axis, keep_dims = either(axis, None, dim, "dim"), either(keep_dims, False, keepdim, "keepdim")
    result: Tensor = call("argmax", x, axis, keep_dims, select_last_index, index_dtype)
    return result


def argmin(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
    dim: int | None = None,
    keepdim: bool | None = None,
) -> Tensor:
    """The positions of the smallest elements along an axis."""
    axis, keep_dims = either(axis, None, dim, "dim"), either(keep_dims, False, keepdim, "keepdim")
    result: Tensor = call("argmin", x, axis, keep_dims, select_last_index, index_dtype)
    return result


def arg_min_max(
    x: Tensor,
    axis: int | None = _REQUIRED,
    *,
    get_max: bool = True,
    topk: int = 1,
    keep_dims: bool = False,
    index_dtype: torch.dtype = torch.int64,
    dim: int | None = None,
    keepdim: bool | None = None,
) -> ValuesAndIndices:
    """The best elements along an axis and their positions. The gradient goes to the chosen elements."""
    axis, keep_dims = either(axis, _REQUIRED, dim, "dim"), either(keep_dims, False, keepdim, "keepdim")
    if axis is _REQUIRED:
        raise TypeError("arg_min_max needs the argument axis, which is an integer or None")
    found = call("arg_min_max", x, axis, get_max, topk, keep_dims, index_dtype)
    return ValuesAndIndices(found[0], found[1])


def _shaped(found: Tensor, x: Tensor, given: dict[str, Any]) -> Tensor:
    """Gives a result that has kept the searched axis the shape that the call asks for."""
    if given["axis"] is None:
        return found.reshape([1] * x.ndim if given["keep_dims"] else [])
    return found if given["keep_dims"] else found.select(given["axis"], 0)


class _IndicesOnlyRules(Rules):
    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        return self.reduced_shape(shape, given, dtype)

    def standard(self, x: Tensor, given: dict[str, Any]) -> Tensor:
        wide, axis = standard.along_one_axis(standard.widen(x), given["axis"])
        if given["select_last_index"]:
            indices = wide.shape[axis] - 1 - standard.first_best(wide.flip(axis), axis, self.descriptor is ARGMAX)
        else:
            indices = standard.first_best(wide, axis, self.descriptor is ARGMAX)
        return _shaped(indices.to(given["index_dtype"]), x, given)


class _ArgMinMaxRules(TopKRules):
    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        if given["topk"] != 1:
            return super().output_shape(shape, given, dtype)
        return self.reduced_shape(shape, given | {"topk": 1}, dtype)

    def standard(self, x: Tensor, given: dict[str, Any]) -> tuple[Tensor, Tensor]:
        if given["topk"] != 1:
            return super().standard(x, given | {"k": given["topk"], "largest": given["get_max"]})
        wide, axis = standard.along_one_axis(standard.widen(x), given["axis"])
        indices = standard.first_best(wide, axis, given["get_max"])
        values = standard.narrow(wide.gather(axis, indices), x.dtype)
        return _shaped(values, x, given), _shaped(indices.to(given["index_dtype"]), x, given)


def _indices_from_aten(dim: int | None = None, keepdim: bool = False) -> tuple[Any, ...]:
    return dim, keepdim, False, torch.int64


def _both_from_aten(get_max: bool, dim: int, keepdim: bool = False) -> tuple[Any, ...]:
    return dim, get_max, 1, keepdim, torch.int64


_ARGMAX = register(_IndicesOnlyRules(ARGMAX))
_ARGMIN = register(_IndicesOnlyRules(ARGMIN))
_BOTH = register(_ArgMinMaxRules(ARG_MIN_MAX), ToChosenElements)
REPLACEMENTS += [
    Replacement("argmax", "argmax.out", NUMBERS, _ARGMAX, _indices_from_aten),
    Replacement("argmin", "argmin.out", NUMBERS, _ARGMIN, _indices_from_aten),
    Replacement("max.dim", "max.dim_max", NUMBERS_AND_BOOL, _BOTH, partial(_both_from_aten, True)),
    Replacement("min.dim", "min.dim_min", NUMBERS_AND_BOOL, _BOTH, partial(_both_from_aten, False)),
]
