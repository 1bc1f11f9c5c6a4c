"""``softmax_topk`` for tensors."""

import math
from typing import Any

import torch
from torch import Tensor

from ...operators.softmax_top_k import SOFTMAX_TOPK
from .. import standard
from ..calls import call
from ..derivatives import Derivative
from ..registration import register
from ..rules import Rules
from ..types import ValuesAndIndices


def softmax_topk(
    x: Tensor, k: int, *, renormalize: bool = False, index_dtype: torch.dtype = torch.int64
) -> ValuesAndIndices:
    """The indices of ``topk(x, k)``, and the softmax of each row at those indices. The values have a gradient."""
    found = call("softmax_topk", x, k, renormalize, index_dtype)
    return ValuesAndIndices(found[0], found[1])  # torch.fx cannot trace *found.


class _SoftmaxTopKRules(Rules):
    def standard(self, x: Tensor, given: dict[str, Any]) -> tuple[Tensor, Tensor]:
        """ONNX does not say what its Softmax does with NaN and infinities, so the quotient is written out."""
        wide, axis = standard.along_one_axis(standard.widen(x), -1)
        indices = standard.best_k(wide, given["k"], axis, True)
        largest = standard.extreme(wide, [axis], True, True)
        chosen = (wide.gather(axis, indices) - largest).exp()
        terms = chosen if given["renormalize"] else (wide - largest).exp()
        values = torch.where(largest.abs() < math.inf, chosen / terms.sum(axis, keepdim=True), math.nan)
        return values.to(x.dtype), indices.to(given["index_dtype"])


class _ThroughSoftmax(Derivative):
    """The derivative of a softmax at the result's indices.

    It computes the softmax again from x, in float32. The rounded values of a 16-bit type would be too coarse.
    """

    def __init__(self, rules: Rules, x: Tensor, arguments: tuple[Any, ...]) -> None:
        self._renormalize = rules.by_name(arguments)["renormalize"]

    def saved_tensors(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        return x, result[1]

    def _terms(self, row: Tensor, indices: Tensor) -> Tensor:
        """Gives the elements that the softmax is over."""
        return (row.gather(-1, indices.long()) if self._renormalize else row).float()

    def _chosen(self, terms: Tensor, indices: Tensor) -> Tensor:
        return terms if self._renormalize else terms.gather(-1, indices.long())

    def gradient(self, gradient: Tensor, x: Tensor, indices: Tensor) -> Tensor:
        softmax = self._terms(x, indices).softmax(-1)
        weighted = gradient * self._chosen(softmax, indices)
        shared = softmax * weighted.sum(-1, keepdim=True)
        zeros = weighted.new_zeros(x.shape)
        if self._renormalize:
            return zeros.scatter(-1, indices.long(), weighted - shared).to(x.dtype)
        return (zeros.scatter(-1, indices.long(), weighted) - shared).to(x.dtype)

    def tangent(self, tangent: Tensor, x: Tensor, indices: Tensor) -> Tensor:
        softmax = self._terms(x, indices).softmax(-1)
        change = self._terms(tangent, indices)
        return self._chosen(softmax * (change - (softmax * change).sum(-1, keepdim=True)), indices).to(x.dtype)

    def with_same_gradient(self, source: Tensor, x: Tensor, indices: Tensor) -> Tensor:
        return self._chosen(self._terms(source, indices).softmax(-1), indices).to(x.dtype, copy=True)


register(_SoftmaxTopKRules(SOFTMAX_TOPK), _ThroughSoftmax)
