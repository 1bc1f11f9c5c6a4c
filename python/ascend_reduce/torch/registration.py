"""Registers a function as a PyTorch operator, and checks the arguments of a call."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch._subclasses.functional_tensor import FunctionalTensorMode
from torch.fx import Proxy

from .. import _core
from ..torch_arrays import to_numpy
from . import batching, derivatives, exporting, kernels
from .rules import Rules
from .shortcut import is_ordinary

# The type in an operator's schema, for each kind of parameter. PyTorch would read None as False for a "bool". For a
# "bool?" it passes None on, and the kernels then refuse it.
_SCHEMA_TYPES = {
    "flag": "bool?",
    "integer": "SymInt",
    "axis": "int?",
    "axes": "int[]?",
    "index_dtype": "ScalarType",
    "tensor": "Tensor",
    "optional_tensor": "Tensor?",
}
_SYMBOLIC_TYPES = frozenset({torch.SymInt, torch.SymBool, Proxy})

# The key of these three is the function's name.
RULES: dict[str, Rules] = {}
OPERATORS: dict[str, Any] = {}
KINDS: dict[str, list[str]] = {}

_library: Any = torch.library.Library("ascend_reduce", "DEF")  # type: ignore[no-untyped-call]


def register(rules: Rules, derivative: type[derivatives.Derivative] | None = None) -> Rules:
    """Defines ``torch.ops.ascend_reduce.<name>``. Without a derivative, its results never require a gradient."""
    descriptor = rules.descriptor
    name = descriptor.name
    parameters = ["Tensor x", *(f"{_SCHEMA_TYPES[kind]} {each}" for each, kind in descriptor.kinds.items())]
    results = "(Tensor values, Tensor indices)" if len(descriptor.outputs) > 1 else "Tensor"
    _library.define(f"{name}({', '.join(parameters)}) -> {results}", tags=(torch.Tag.pt2_compliant_tag,))
    op = getattr(torch.ops.ascend_reduce, name).default
    _library.impl(name, partial(kernels.on_cpu, rules), "CPU")
    _library.impl(name, partial(kernels.on_npu, rules), "PrivateUse1")
    torch.library.register_fake(op, partial(kernels.on_fake, rules), lib=_library)
    torch.library.register_vmap(op, partial(batching.on_batch, rules, op), lib=_library)
    export = partial(exporting.while_decomposing, rules)
    torch.library.register_torch_dispatch(op, FunctionalTensorMode, export, lib=_library)
    if derivative is None:
        _library.impl(name, torch.library.fallthrough_kernel, "Autograd")
    else:
        _library.impl(name, partial(derivatives.differentiate, rules, op, derivative), "Autograd", with_keyset=True)
    RULES[name], OPERATORS[name], KINDS[name] = rules, op, list(descriptor.kinds.values())
    return rules


def _normalize(rules: Rules, arguments: tuple[Any, ...]) -> Sequence[Any]:
    at = rules.index_dtype_position
    if at is None:
        return _core.normalize_arguments(rules.core_name, arguments)
    index_dtype = arguments[at]
    if not isinstance(index_dtype, torch.dtype):
        raise TypeError(f"index_dtype is {index_dtype!r}, but must be torch.int32 or torch.int64")
    values = [*arguments]
    values[at] = to_numpy(index_dtype)
    values = [*_core.normalize_arguments(rules.core_name, tuple(values))]
    values[at] = index_dtype
    return values


def _normalize_symbolic(rules: Rules, arguments: tuple[Any, ...]) -> Sequence[Any]:
    """Leaves a symbolic ``k`` and the proxies of ``torch.fx`` as they are. The binding gets 0 in their place.

    Any other symbolic value is read, which makes it a constant in the graph that is being traced.
    """
    kinds = KINDS[rules.descriptor.name]
    unknown = {
        at: value
        for at, value in enumerate(arguments)
        if isinstance(value, Proxy) or (isinstance(value, torch.SymInt) and kinds[at] == "integer")
    }
    known = (bool(value) if isinstance(value, torch.SymBool) else value for value in arguments)
    plain = _normalize(rules, tuple(0 if at in unknown else value for at, value in enumerate(known)))
    return tuple(unknown.get(at, value) for at, value in enumerate(plain))


def _need_no_dispatcher(rules: Rules, arguments: tuple[Any, ...]) -> bool:
    for position in rules.tensor_positions:
        if arguments[position] is not None and not is_ordinary(arguments[position]):
            return False
    at = rules.index_dtype_position
    return at is None or type(arguments[at]) is torch.dtype


def call_checked(name: str, x: Tensor, *arguments: Any) -> Any:
    """Lets the binding check the arguments before the call, so that every interface refuses the same ones.

    PyTorch itself would accept True for an integer, and 2.5 for a flag.
    """
    rules, is_known = RULES[name], _SYMBOLIC_TYPES.isdisjoint(map(type, arguments))
    if is_known and is_ordinary(x) and _need_no_dispatcher(rules, arguments):
        return kernels.on_cpu(rules, x, *arguments)
    normalized = (_normalize if is_known else _normalize_symbolic)(rules, arguments)
    if torch._C._is_tracing() and torch.onnx.is_in_onnx_export():
        return exporting.while_tracing(rules, x, arguments, normalized)
    return OPERATORS[name](x, *normalized)
