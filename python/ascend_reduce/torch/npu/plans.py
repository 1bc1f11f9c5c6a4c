"""Describes a call to the native code of ``queue.cpp``."""

from typing import Any

from torch import Tensor

from ... import _core
from ...npu.library import TYPE_CODES, installed
from ...torch_arrays import TO_TORCH, to_numpy
from ..rules import Rules

_NUMBER, _ARRAY, _TENSOR = range(3)  # the kinds of the arguments of an aclnn function


def _argument(value: Any) -> tuple[int, int, tuple[int, ...]]:
    """Gives the kind, a number or a type, and the values or the sizes. An absent tensor is the number 0."""
    if isinstance(value, tuple):
        return _TENSOR, TYPE_CODES[value[1].name], value[0]
    return (_ARRAY, 0, tuple(value)) if isinstance(value, list) else (_NUMBER, int(value or 0), ())


def make_plan(rules: Rules, x: Tensor, *arguments: Any) -> tuple[Any, ...]:
    """Checks a call, and gives the fields of the struct Plan, in their order."""
    if any(arguments[at] is not None and arguments[at].device != x.device for at in rules.tensor_positions):
        raise ValueError(f"all tensors of {rules.descriptor.name} must be on one device")
    given = rules.for_binding(arguments)
    call, view, result, gaps, offset = _core.lower_strided(
        rules.core_name, x.shape, x.stride(), to_numpy(x.dtype), given
    )
    operator, inputs, attributes, outputs = call
    library = installed()
    function = f"aclnn{operator}{library.suffix}"
    return (
        function,
        library.address(f"{function}GetWorkspaceSize"),
        library.address(function),
        tuple(map(_argument, (*inputs, *attributes, *outputs))),
        view,
        outputs[0][0],
        tuple(TO_TORCH[dtype] for _, dtype in outputs),
        result,
        gaps,
        offset,
    )
