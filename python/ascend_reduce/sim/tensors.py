"""Lets users' kernels and operators take PyTorch's tensors. PyTorch is never imported unless the caller has done so."""

import sys
from typing import Any


def is_tensor(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def unwrap(name: str, value: Any) -> Any:
    """Gives an array that uses a tensor's memory. Any other value is returned unchanged."""
    if not is_tensor(value):
        return value
    from ..torch_arrays import to_array

    if value.device.type != "cpu":
        raise TypeError(f"{name} is on the device {value.device}, but the simulator needs it on the CPU")
    return to_array(value)
