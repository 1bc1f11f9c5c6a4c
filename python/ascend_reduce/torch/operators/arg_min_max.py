"""``argmax``, ``argmin`` and ``arg_min_max`` for tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ...operators.arg_min_max import ARG_MIN_MAX, ARGMAX, ARGMIN
from ..calls import call
from ..registration import register
from ..rules import Rules
from ..types import ValuesAndIndices
from .arg_top_k import ToChosenElements


def argmax(
    x: Tensor,
    axis: int | None = None,
    *,
    keep_dims: bool = False,
    select_last_index: bool = False,
    index_dtype: torch.dtype = torch.int64,
) -> Tensor:
    """The positions of the largest elements along an axis."""
    result: Tensor = call("argmax", x, axis, keep_dims, select_last_index, index_dtype)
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
    result: Tensor = call("argmin", x, axis, keep_dims, select_last_index, index_dtype)
    return result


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
    found = call("arg_min_max", x, axis, get_max, topk, keep_dims, index_dtype)
    return ValuesAndIndices(found[0], found[1])


class _IndicesOnlyRules(Rules):
    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        return self.reduced_shape(shape, given, dtype)


class _ArgMinMaxRules(Rules):
    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        if given["topk"] != 1:
            return super().output_shape(shape, given, dtype)
        return self.reduced_shape(shape, given | {"topk": 1}, dtype)


register(_IndicesOnlyRules(ARGMAX))
register(_IndicesOnlyRules(ARGMIN))
register(_ArgMinMaxRules(ARG_MIN_MAX), ToChosenElements)
