"""Kernels for PyTorch's own operators, which call ours.

They take the place of a device's kernels, at the bottom of the dispatcher. So PyTorch has already parsed the arguments,
and it applies its own derivatives, batching and autocast. A call that we do not take goes to the kernel that we have
replaced. That includes every bad call, so the errors are PyTorch's too.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import kernels
from .rules import Rules
from .types import Result

Kernel = Callable[..., Any]

_FLOATS = frozenset({torch.float16, torch.bfloat16, torch.float32, torch.float64})
# PyTorch has no kernels for the other unsigned types, so those must raise.
NUMBERS = _FLOATS | {torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64}
NUMBERS_AND_BOOL = NUMBERS | {torch.bool}

_log = logging.getLogger("ascend_reduce.torch")


class Replacement(NamedTuple):
    """How one of our functions serves an operator of PyTorch.

    Attributes:
        operator: The name of the overload that returns new tensors.
        with_out: The name of the overload that writes to its keyword arguments.
        dtypes: The types that both we and PyTorch accept.
        rules: Those of our function.
        translate: Turns PyTorch's arguments after the input into ours. A ValueError leaves the call to PyTorch.
    """

    operator: str
    with_out: str
    dtypes: frozenset[torch.dtype]
    rules: Rules
    translate: Callable[..., tuple[Any, ...]]


REPLACEMENTS: list[Replacement] = []  # The modules in operators/ fill this in.


def overload(name: str) -> Any:
    operator, _, variant = name.partition(".")
    return getattr(getattr(torch.ops.aten, operator), variant or "default")


def on_cpu(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    """The results are copied into PyTorch's own memory, because a model may resize them."""
    result = kernels.on_cpu(rules, x, *arguments)
    return (result[0].clone(), result[1].clone()) if isinstance(result, tuple) else result.clone()


def _can_write(out: Tensor, like: Tensor, x: Tensor) -> bool:
    """Whether PyTorch would write a result such as ``like`` to ``out`` without an error or a warning."""
    if out.dtype != like.dtype or out.device != like.device or out.untyped_storage() is x.untyped_storage():
        return False
    return out.numel() == 0 or (out.shape == like.shape and 0 not in out.stride())


def make_kernels(replacement: Replacement, ours: Kernel, theirs: Kernel, theirs_with_out: Kernel) -> list[Kernel]:
    """Gives the kernels for the two overloads. ``ours`` is called like ``kernels.on_cpu``."""
    name, with_out, dtypes, rules, translate = replacement
    out_names = [each.name for each in overload(with_out)._schema.arguments if each.is_out]

    def attempt(run: Kernel, x: Tensor, arguments: tuple[Any, ...]) -> Any:
        """Gives None for a call that we do not take. PyTorch has rules of its own for rank 0 and for empty input."""
        if x.dtype in dtypes and x.ndim and x.numel():
            try:
                return run(rules, x, *translate(*arguments))
            except ValueError:  # The operator's validator has refused the call.
                pass
        return None

    def kernel(x: Tensor, *arguments: Any) -> Any:
        result = attempt(ours, x, arguments)
        if result is None:
            _log_left(name, x, arguments)
            return theirs(x, *arguments)
        return result

    def kernel_with_out(x: Tensor, *arguments: Any, **named: Tensor) -> Any:
        outs = [named[each] for each in out_names]
        wanted = attempt(kernels.on_fake, x, arguments)
        writable = wanted is not None and all(map(partial(_can_write, x=x), outs, _parts(wanted)))
        result = attempt(ours, x, arguments) if writable else None
        if result is None:
            _log_left(with_out, x, arguments)
            return theirs_with_out(x, *arguments, **named)
        for out, part in zip(outs, _parts(result), strict=True):
            (out if out.shape == part.shape else out.resize_(part.shape)).copy_(part)
        return tuple(outs) if len(outs) > 1 else outs[0]

    return [kernel, kernel_with_out]


def _log_left(name: str, x: Tensor, arguments: tuple[Any, ...]) -> None:
    _log.debug("aten.%s of %s%s with %s is left to PyTorch", name, x.dtype, list(x.shape), arguments)


def _parts(result: Result) -> tuple[Tensor, ...]:
    return (result,) if isinstance(result, Tensor) else result
