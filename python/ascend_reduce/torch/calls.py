"""The call that each public function makes."""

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
