"""The operators' derivatives, in reverse mode and in forward mode.

``differentiate`` is each operator's kernel for the dispatcher's Autograd key. It is not enough to give PyTorch a
formula: ``torch.library.register_autograd`` drops forward-mode tangents without an error, and a
``torch.autograd.Function`` does the same when two forward modes are nested.

PyTorch calls this kernel once for each level of nested ``torch.func`` transforms, so it handles one level only.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import DispatchKey, DispatchKeySet, Tensor

from . import kernels
from .kernels import Result

_forward_ad: Any = torch.autograd.forward_ad  # it has no type annotations
_AUTOGRAD_KEYS = (DispatchKey.AutogradFunctionality, DispatchKey.AutogradOther, DispatchKey.AutogradNestedTensor)


class Reduction:
    """The derivative of ``reduce_max`` and ``reduce_min``. The elements that equal the result share it evenly.

    No element equals a NaN, so the derivative there is NaN, as in ``torch.amax``.
    """

    def __init__(self, name: str, x: Tensor, arguments: tuple[Any, ...]) -> None:
        # A scalar counts as having one axis, as it does in PyTorch. So there are no axes only if the call is a copy.
        self._axes = kernels.reduced_axes(name, max(x.ndim, 1), kernels.by_name(name, arguments))
        self._kept_shape = [1 if axis in self._axes else size for axis, size in enumerate(x.shape)]

    def needs(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        """The tensors that the other methods take after their first argument."""
        return x, result

    def _winners(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        """A mask of the winners, and their number. That is 1 for an empty axis, whose result is a constant."""
        winners = x == y.reshape(self._kept_shape)
        count = winners.sum(self._axes, keepdim=True)
        return winners, count + 1 if x.numel() == 0 else count

    def gradient(self, gradient: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if not self._axes:
            return gradient
        winners, count = self._winners(x, y)
        return gradient.reshape(self._kept_shape) / count * winners

    def tangent(self, tangent: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if not self._axes:
            return tangent.clone()
        winners, count = self._winners(x, y)
        return (torch.where(winners, tangent, 0).sum(self._axes, keepdim=True) / count).reshape(y.shape)

    def with_same_gradient(self, source: Tensor, x: Tensor, y: Tensor) -> Tensor:
        """A new tensor, whose gradient with respect to ``source`` PyTorch computes exactly as ``gradient`` does."""
        if not self._axes:
            return source.clone()
        winners, count = self._winners(x, y)
        return (source * winners).sum(self._axes, keepdim=True).reshape(y.shape) / count.reshape(y.shape)


class Selection:
    """The derivative of ``topk`` and ``arg_min_max``, which goes to the chosen elements. See ``Reduction``."""

    def __init__(self, name: str, x: Tensor, arguments: tuple[Any, ...]) -> None:
        self._axis = kernels.by_name(name, arguments)["axis"]
        self._shape = x.shape

    def needs(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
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

    with_same_gradient = tangent


class _Recorded(torch.autograd.Function):
    """Records a call for ``backward``. ``run`` computes its result from ``x``."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, run: Callable[[Tensor], Result], rule: Any) -> Result:
        result = run(x)
        ctx.rule = rule
        ctx.save_for_backward(*rule.needs(x, result))
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor, None, None]:
        return ctx.rule.gradient(gradient, *ctx.saved_tensors), None, None


def _values(result: Result) -> Tensor:
    return result if isinstance(result, Tensor) else result[0]


def _with_values(result: Result, values: Tensor) -> Result:
    return values if isinstance(result, Tensor) else (values, result[1])


def _record_for_transform(x: Tensor, run: Callable[[Tensor], Result], rule: Any) -> Result:
    """Inside ``torch.func.grad`` and its relatives, a kernel may not use a ``torch.autograd.Function``.

    So PyTorch's own operators record the gradient, and the values that they compute are overwritten with the kernel's.
    """
    result = run(x)
    recorded = rule.with_same_gradient(x, *rule.needs(x, result))
    with torch.no_grad():
        recorded.copy_(_values(result))
    return _with_values(result, recorded)


def _below_autograd(keys: DispatchKeySet) -> DispatchKeySet:
    """Autograd is usually the highest key, but while PyTorch compiles there are others above it."""
    while any(map(keys.has, _AUTOGRAD_KEYS)):
        keys = keys.remove(keys.highestPriorityTypeId())
    return keys


def differentiate(name: str, op: Any, make_rule: Any, keys: DispatchKeySet, x: Tensor, *arguments: Any) -> Result:
    keys = _below_autograd(keys)

    def run(x: Tensor) -> Result:
        if keys.highestPriorityTypeId() == DispatchKey.CPU:  # the dispatcher would only call this
            return kernels.on_cpu(name, x, *arguments)
        result: Result = op.redispatch(keys, x, *arguments)
        return result

    # PyTorch has only level 0. It is named, because a compiled graph enters it without telling forward_ad.
    primal, tangent = _forward_ad.unpack_dual(x, level=0) if x.is_floating_point() else (x, None)
    if tangent is not None:
        x = primal
    if x.requires_grad and torch.is_grad_enabled():
        in_transform = keys.has(DispatchKey.FuncTorchDynamicLayerBackMode)
        record: Any = _record_for_transform if in_transform else _Recorded.apply
        result: Result = record(x, run, make_rule(name, x, arguments))
    else:
        result = run(x)
    if tangent is None:
        return result
    rule = make_rule(name, x, arguments)
    dual = _forward_ad.make_dual(_values(result), rule.tangent(tangent, *rule.needs(x, result)), level=0)
    return _with_values(result, dual)
