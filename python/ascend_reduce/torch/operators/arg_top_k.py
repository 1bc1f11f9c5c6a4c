"""``topk`` for tensors."""

from typing import Any

import torch
from torch import Tensor

from ...operators.arg_top_k import TOPK
from .. import standard
from ..aten import NUMBERS, REPLACEMENTS, Replacement
from ..calls import call, either
from ..derivatives import Derivative
from ..registration import register
from ..rules import Rules
from ..types import ValuesAndIndices


def topk(
    x: Tensor,
    k: int,
    axis: int | None = -1,
    *,
    largest: bool = True,
    index_dtype: torch.dtype = torch.int64,
    dim: int | None = None,
    sorted: bool = True,
) -> ValuesAndIndices:
    """The best ``k`` elements along an axis. The gradient goes to the chosen elements.

    The result is sorted and stable, whatever ``sorted`` is.
    """
    found = call("topk", x, k, either(axis, -1, dim, "dim"), largest, index_dtype)
    return ValuesAndIndices(found[0], found[1])  # torch.fx cannot trace *found.


class ToChosenElements(Derivative):
    """The derivative of values that are elements of x at the result's indices."""

    def __init__(self, rules: Rules, x: Tensor, arguments: tuple[Any, ...]) -> None:
        self._axis = rules.by_name(arguments).get("axis", -1)
        self._shape = x.shape

    def saved_tensors(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        return (result[1],)

    def _with_axis(self, tensor: Tensor) -> Tensor:
        """Puts the searched axis back, if the result has dropped it."""
        return tensor.unsqueeze(self._axis) if tensor.ndim < len(self._shape) else tensor

    def gradient(self, gradient: Tensor, indices: Tensor) -> Tensor:
        zeros = gradient.new_zeros(self._shape)
        if self._axis is None:
            return zeros.flatten().scatter(0, indices.long().flatten(), gradient.flatten()).reshape(self._shape)
        return zeros.scatter(self._axis, self._with_axis(indices.long()), self._with_axis(gradient))

    def tangent(self, tangent: Tensor, indices: Tensor) -> Tensor:
        if self._axis is None:
            return tangent.flatten().gather(0, indices.long().flatten()).reshape(indices.shape)
        return tangent.gather(self._axis, self._with_axis(indices.long())).reshape(indices.shape)

    def with_same_gradient(self, source: Tensor, indices: Tensor) -> Tensor:
        return self.tangent(source, indices)


class TopKRules(Rules):
    def standard(self, x: Tensor, given: dict[str, Any]) -> tuple[Tensor, Tensor]:
        wide, axis = standard.along_one_axis(standard.widen(x), given["axis"])
        indices = standard.best_k(wide, given["k"], axis, given["largest"])
        return standard.narrow(wide.gather(axis, indices), x.dtype), indices.to(given["index_dtype"])


def _from_aten(k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Any, ...]:
    if k == 0:
        raise ValueError("PyTorch has its own strides for an empty result")
    return k, dim, largest, torch.int64


_TOPK = register(TopKRules(TOPK), ToChosenElements)
REPLACEMENTS.append(Replacement("topk", "topk.values", NUMBERS, _TOPK, _from_aten))
