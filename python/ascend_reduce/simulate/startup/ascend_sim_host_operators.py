"""Runs PyTorch's own operators on NPU tensors with its CPU kernels, because CANN's built-in ones are not simulated.

Each call copies its tensors to the host and its results back. Views, copies and the allocator stay with torch_npu.
"""

from __future__ import annotations

import contextlib
import os
import re
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map

# These operators manage memory, or move data between devices.
_MEMORY_OPERATORS = re.compile(
    r"(new_)?empty.*|_?copy_.*|_to_copy|to|clone|contiguous|resize_.*|set_|is_set_to|record_stream|_local_scalar_dense"
    r"|.*pin_memory|is_pinned|_has_compatible_shallow_copy_type|_unsafe_view|_reshape_alias"
)
_VERBOSE = os.environ.get("ASCEND_SIM_VERBOSE") == "1"

_libraries: list[Any] = []  # A library's registrations end when it is deleted.


@contextlib.contextmanager
def _seeded_by(generator: Any) -> Iterator[None]:
    """In the block, the CPU's random numbers follow from the state of an NPU generator, which advances."""
    offset = generator.get_offset()
    generator.set_offset(offset + 4)  # An offset is always a multiple of 4.
    state = torch.default_generator.get_state()
    torch.default_generator.manual_seed(hash((generator.initial_seed(), offset)))
    try:
        yield
    finally:
        torch.default_generator.set_state(state)


class _Call:
    """The host's copies of one call's tensors."""

    def __init__(self) -> None:
        self.device = torch.device("npu")
        self.generator: Any = None
        self._copies: dict[int, Tensor] = {}  # by the identity of the NPU tensor
        self._originals: dict[int, Tensor] = {}  # by the identity of the copy

    def to_host(self, value: Any) -> Any:
        if isinstance(value, Tensor) and value.device.type == "npu":
            if id(value) not in self._copies:
                self._copies[id(value)] = copy = value.cpu()
                self._originals[id(copy)] = value
            self.device = value.device
            return self._copies[id(value)]
        if isinstance(value, torch.device) and value.type == "npu":
            self.device = value
            return torch.device("cpu")
        if isinstance(value, torch.Generator) and value.device.type == "npu":
            self.generator = value
            return None
        return value

    def write_back(self, value: Any) -> None:
        copy = self._copies.get(id(value))
        if copy is not None:
            (value if value.shape == copy.shape else value.resize_(copy.shape)).copy_(copy)

    def to_device(self, value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        if id(value) in self._originals:
            return self._originals[id(value)]
        # Tensor.to would turn float64 into float32.
        return torch.empty(value.shape, dtype=value.dtype, device=self.device).copy_(value)


def _on_host(op: Any, *arguments: Any, **keywords: Any) -> Any:
    if _VERBOSE:
        sys.stderr.write(f"simulate: {op}, on the host\n")  # With print, another thread could split the line.
    call = _Call()
    on_host = tree_map(call.to_host, (arguments, keywords))
    randomness: Any = contextlib.nullcontext()
    if torch.Tag.nondeterministic_seeded in op.tags:
        npu = sys.modules["torch_npu"].npu
        randomness = _seeded_by(call.generator or npu.default_generators[npu.current_device()])
    with randomness:
        result = op(*on_host[0], **on_host[1])
    for at, parameter in enumerate(op._schema.arguments):
        # Batch normalisation updates its running statistics, although its schema does not say so.
        if (parameter.alias_info and parameter.alias_info.is_write) or parameter.name.startswith("running_"):
            tree_map(call.write_back, arguments[at] if at < len(arguments) else keywords.get(parameter.name))
    return tree_map(call.to_device, result)


def _overload(name: str) -> Any:
    """Gives None for a name that this version of PyTorch does not define."""
    operator, _, variant = name.partition(".")
    return getattr(getattr(torch.ops.aten, operator, None), variant or "default", None)


def _is_view(op: Any) -> bool:
    return bool(op.is_view) or torch.Tag.inplace_view in op.tags


def install() -> None:
    """Replaces the kernels that torch_npu has registered for PyTorch's operators."""
    dispatcher: Any = torch._C
    library: Any = torch.library.Library("aten", "IMPL")  # type: ignore[no-untyped-call]
    _libraries.append(library)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for key in ("PrivateUse1", "AutogradPrivateUse1"):
            for qualified in dispatcher._dispatch_get_registrations_for_dispatch_key(key):
                namespace, _, name = qualified.partition("::")
                if namespace != "aten" or _MEMORY_OPERATORS.fullmatch(name.partition(".")[0]):
                    continue
                op = _overload(name)
                if op is None or _is_view(op):
                    continue
                if dispatcher._dispatch_has_kernel_for_dispatch_key(qualified, "CompositeImplicitAutograd"):
                    # PyTorch writes this operator in terms of others, and has no other derivative for it.
                    library.impl(name, partial(op._op_dk, torch.DispatchKey.CompositeImplicitAutograd), key)
                elif key == "PrivateUse1":
                    library.impl(name, partial(_on_host, op), key)
