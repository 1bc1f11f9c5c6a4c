"""The call that each public function makes, and PyTorch's names for its arguments."""

from typing import Any

import torch
from torch import Tensor

from .registration import call_checked


def call(name: str, x: Tensor, *arguments: Any) -> Any:
    """Calls ``torch.ops.ascend_reduce.<name>``, inside or outside ``torch.compile``."""
    if torch.compiler.is_dynamo_compiling():
        from . import compiling  # This loads PyTorch's compiler, which is too slow to import at the top.

        return compiling.call(name, x, *arguments)
    return call_checked(name, x, *arguments)


def either(ours: Any, default: Any, theirs: Any, name: str) -> Any:
    """Gives an argument that may also be passed under PyTorch's ``name``. ``theirs`` is None if it is not."""
    if theirs is None:
        return ours
    if type(ours) is not type(default) or ours != default:
        raise TypeError(f"{name} is another name for an argument that is already given")
    return theirs
