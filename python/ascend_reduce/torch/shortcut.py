"""Tells when a call on the CPU may skip PyTorch's dispatcher, which takes longer than simulating a small kernel."""

from typing import Any

import torch
from torch import DispatchKey, DispatchKeySet, Tensor

_C: Any = torch._C
_forward_ad: Any = torch.autograd.forward_ad
_keys_of, _keys_of_thread = _C._dispatch_keys, _C._dispatch_tls_local_include_set
_has_torch_function, _is_profiling = _C._has_torch_function_unary, _C._autograd._profiler_enabled

# Any other key stands for something that must see the call, such as a transform, a tracer, a mode or another device.
_ORDINARY_KEYS: int = (
    DispatchKeySet(DispatchKey.CPU)
    .add(DispatchKey.AutogradCPU)
    .add(DispatchKey.AutocastCPU)
    .add(DispatchKey.ADInplaceOrView)
    .add(DispatchKey.BackendSelect)
    .raw_repr()
)


def is_ordinary(tensor: Any) -> bool:
    """Whether the dispatcher would do nothing with this tensor but pass it to the CPU's kernel."""
    return (
        type(tensor) is Tensor
        and not _has_torch_function(tensor)  # This comes first, because such a mode also sees the attributes.
        and tensor.is_cpu
        and not (tensor.requires_grad and torch.is_grad_enabled())
        and _forward_ad._current_level < 0
        and not _is_profiling()
        and not (_keys_of(tensor).raw_repr() | _keys_of_thread().raw_repr()) & ~_ORDINARY_KEYS
    )
