"""Applies an operator's derivative, in reverse mode and in forward mode.

``differentiate`` is each operator's kernel for the dispatcher's Autograd key. It is not enough to give PyTorch a
formula: ``torch.library.register_autograd`` drops forward-mode tangents without an error, and a
``torch.autograd.Function`` does the same when two forward modes are nested.

PyTorch calls this kernel once for each level of nested ``torch.func`` transforms, so it handles one level only.
"""

import abc
from collections.abc import Callable
from typing import Any

import torch
from torch import DispatchKey, DispatchKeySet, Tensor

from . import kernels
from .rules import Rules
from .types import Result

_forward_ad: Any = torch.autograd.forward_ad  # It has no type annotations.
_AUTOGRAD_KEYS = (DispatchKey.AutogradFunctionality, DispatchKey.AutogradOther, DispatchKey.AutogradNestedTensor)
_BELOW_AUTOGRAD: dict[int, tuple[DispatchKeySet, bool]] = {}  # a cache for _below_autograd


class Derivative(abc.ABC):
    """The derivative of one call's values with respect to x. Its other inputs have none.

    The last three methods get the result of ``saved_tensors`` after their first argument.
    """

    @abc.abstractmethod
    def __init__(self, rules: Rules, x: Tensor, arguments: tuple[Any, ...]) -> None: ...

    @abc.abstractmethod
    def saved_tensors(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        """Gives the tensors that the derivative depends on."""

    @abc.abstractmethod
    def gradient(self, gradient: Tensor, *saved: Any, **_: Any) -> Tensor:
        """Reverse mode: gives the gradient of x, from that of the values."""

    @abc.abstractmethod
    def tangent(self, tangent: Tensor, *saved: Any, **_: Any) -> Tensor:
        """Forward mode: gives the tangent of the values, from that of x."""

    @abc.abstractmethod
    def with_same_gradient(self, source: Tensor, *saved: Any, **_: Any) -> Tensor:
        """Gives a new tensor, whose gradient with respect to ``source`` PyTorch computes as ``gradient`` does."""


class _Recorded(torch.autograd.Function):
    """Records a call for ``backward``. ``run`` computes its result from ``x``."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, run: Callable[[Tensor], Result], derivative: Derivative) -> Result:
        result = run(x)
        ctx.derivative = derivative
        ctx.save_for_backward(*derivative.saved_tensors(x, result))
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor, None, None]:
        return ctx.derivative.gradient(gradient, *ctx.saved_tensors), None, None


def _values(result: Result) -> Tensor:
    return result if isinstance(result, Tensor) else result[0]


def _with_values(result: Result, values: Tensor) -> Result:
    return values if isinstance(result, Tensor) else (values, result[1])


def _record_for_transform(x: Tensor, run: Callable[[Tensor], Result], derivative: Derivative) -> Result:
    """Inside ``torch.func.grad`` and its relatives, a kernel may not use a ``torch.autograd.Function``.

    So PyTorch's own operators record the gradient, and the values that they compute are overwritten with the kernel's.
    """
    result = run(x)
    recorded = derivative.with_same_gradient(x, *derivative.saved_tensors(x, result))
    with torch.no_grad():
        recorded.copy_(_values(result))
    return _with_values(result, recorded)


def _below_autograd(keys: DispatchKeySet) -> tuple[DispatchKeySet, bool]:
    """Removes Autograd and all keys above it, as there are while PyTorch compiles. Also tells if CPU comes next."""
    bits = keys.raw_repr()
    if bits not in _BELOW_AUTOGRAD:
        while any(map(keys.has, _AUTOGRAD_KEYS)):
            keys = keys.remove(keys.highestPriorityTypeId())
        _BELOW_AUTOGRAD[bits] = keys, keys.highestPriorityTypeId() == DispatchKey.CPU
    return _BELOW_AUTOGRAD[bits]


def differentiate(
    rules: Rules, op: Any, make_derivative: type[Derivative], keys: DispatchKeySet, x: Tensor, *arguments: Any
) -> Result:
    keys, is_cpu_next = _below_autograd(keys)

    def run(x: Tensor) -> Result:
        if is_cpu_next:  # The dispatcher would only call this.
            return kernels.on_cpu(rules, x, *arguments)
        result: Result = op.redispatch(keys, x, *arguments)
        return result

    # PyTorch has only level 0. It must be given, because a compiled graph enters it without telling forward_ad.
    primal, tangent = _forward_ad.unpack_dual(x, level=0) if x.is_floating_point() else (x, None)
    if tangent is not None:
        x = primal
    if x.requires_grad and torch.is_grad_enabled():
        in_transform = keys.has(DispatchKey.FuncTorchDynamicLayerBackMode)
        record: Any = _record_for_transform if in_transform else _Recorded.apply
        result: Result = record(x, run, make_derivative(rules, x, arguments))
    else:
        result = run(x)
    if tangent is None:
        return result
    derivative = make_derivative(rules, x, arguments)
    dual = _forward_ad.make_dual(
        _values(result), derivative.tangent(tangent, *derivative.saved_tensors(x, result)), level=0
    )
    return _with_values(result, dual)
