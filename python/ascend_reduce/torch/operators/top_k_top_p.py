"""``top_k_top_p`` for tensors."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.fx import Proxy

from ...operators.top_k_top_p import TOP_K_TOP_P, k_as_array, p_as_array
from ...torch_arrays import to_tensor
from .. import standard
from ..calls import call
from ..derivatives import Derivative
from ..registration import register
from ..rules import Rules


def top_k_top_p(
    logits: Tensor, k: Tensor | int | Sequence[int] | None = None, p: Tensor | float | Sequence[float] | None = None
) -> Tensor:
    """The logits, with -inf in place of those that top-k and then top-p sampling would never choose.

    ``k`` and ``p`` are each a number, or a tensor on the logits' device with one element for each row. The gradient
    goes to the kept elements.
    """
    result: Tensor = call("top_k_top_p", logits, _as_tensor("k", k, logits), _as_tensor("p", p, logits))
    return result


def _as_tensor(name: str, value: Any, logits: Tensor) -> Any:
    """Turns ``k`` or ``p`` into the operator's input. For a plain number, no data is copied from the host."""
    if value is None or isinstance(value, Tensor):
        return value
    if isinstance(value, Proxy):  # torch.fx cannot know yet whether this is a number or a tensor.
        return value.tracer.create_proxy("call_function", _as_tensor, (name, value, logits), {})
    is_k = name == "k"
    is_plain = type(value) is int or (type(value) is float and not is_k)
    if isinstance(value, (torch.SymInt, torch.SymFloat)) or (is_plain and abs(value) < 2**63):
        return logits.new_full((), value, dtype=torch.int64 if is_k else torch.float32)
    array: Any = k_as_array(value) if is_k else p_as_array(value)
    return to_tensor(array.copy()).to(logits.device)


class _FilterRules(Rules):
    def standard(self, x: Tensor, given: dict[str, Any]) -> Tensor:
        """This sorts every row. The masses are summed in float64, because a runtime may add them one by one."""
        wide, axis = standard.along_one_axis(standard.widen(x), -1)
        is_nan = wide != wide
        falling = wide.masked_fill(is_nan, math.inf).sort(axis, descending=True)[0]
        count = torch.ones_like(wide, dtype=torch.int64).sum(axis, keepdim=True)
        if given["k"] is not None:
            k = given["k"].long().unsqueeze(-1)
            count = torch.where((k < 1) | (k > count), count, k)
        kth = falling.gather(axis, count - 1)
        dropped = (wide < kth) | (~is_nan & (is_nan.long().sum(axis, keepdim=True) >= count))
        if given["p"] is not None:
            p, largest = given["p"].float().unsqueeze(-1), falling.narrow(axis, 0, 1)
            masses = (falling - largest).exp().masked_fill(falling < kth, 0).double().cumsum(axis)
            applies = (p < 1) & (largest.abs() < math.inf)
            is_short = applies & (masses < p.double() * masses[..., -1:])
            dropped = dropped | (applies & (wide < falling.gather(axis, is_short.long().sum(axis, keepdim=True))))
        return wide.masked_fill(dropped, -math.inf).to(x.dtype)


class _ToKeptElements(Derivative):
    """The same as the derivative of ``masked_fill``. An element that was already -inf counts as dropped."""

    def __init__(self, rules: Rules, x: Tensor, arguments: tuple[Any, ...]) -> None:
        pass

    def saved_tensors(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        return (result == -math.inf,)

    def gradient(self, gradient: Tensor, dropped: Tensor) -> Tensor:
        return gradient.masked_fill(dropped, 0)

    def tangent(self, tangent: Tensor, dropped: Tensor) -> Tensor:
        return self.gradient(tangent, dropped)

    def with_same_gradient(self, source: Tensor, dropped: Tensor) -> Tensor:
        return self.gradient(source, dropped)


register(_FilterRules(TOP_K_TOP_P), _ToKeptElements)
