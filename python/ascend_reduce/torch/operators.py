"""Registers the operators with PyTorch, and checks the arguments of a call."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.fx import Proxy

from .. import _core
from . import batching, derivatives, kernels
from .types import numpy_arguments

# The parameters after x. PyTorch reads None as False for a "bool", but passes it on for a "bool?", and then the
# kernels refuse it.
_REDUCE = ("int[]? axes", "bool? keep_dims", "bool? noop_with_empty_axes")
_ARG = ("int? axis", "bool? keep_dims", "bool? select_last_index", "ScalarType index_dtype")
_PAIR = "(Tensor values, Tensor indices)"
_SCHEMAS = {
    "reduce_max": (_REDUCE, "Tensor"),
    "reduce_min": (_REDUCE, "Tensor"),
    "argmax": (_ARG, "Tensor"),
    "argmin": (_ARG, "Tensor"),
    "topk": (("SymInt k", "int? axis", "bool? largest", "ScalarType index_dtype"), _PAIR),
    "arg_min_max": (("int? axis", "bool? get_max", "SymInt topk", "bool? keep_dims", "ScalarType index_dtype"), _PAIR),
}
PARAMETER_TYPES = {name: [entry.split()[0] for entry in parameters] for name, (parameters, _) in _SCHEMAS.items()}
_SYMBOLIC_TYPES = frozenset({torch.SymInt, torch.SymBool, Proxy})

_library: Any = torch.library.Library("ascend_reduce", "DEF")  # type: ignore[no-untyped-call]


def _register(name: str) -> Any:
    parameters, results = _SCHEMAS[name]
    _library.define(f"{name}(Tensor x, {', '.join(parameters)}) -> {results}", tags=(torch.Tag.pt2_compliant_tag,))
    op = getattr(torch.ops.ascend_reduce, name).default
    _library.impl(name, partial(kernels.on_cpu, name), "CPU")
    _library.impl(name, partial(kernels.on_npu, name), "PrivateUse1")
    torch.library.register_fake(op, partial(kernels.on_fake, name), lib=_library)
    torch.library.register_vmap(op, partial(batching.on_batch, name, op), lib=_library)
    if parameters is _ARG:  # indices have no derivative
        _library.impl(name, torch.library.fallthrough_kernel, "Autograd")
    else:
        rule = derivatives.Reduction if parameters is _REDUCE else derivatives.Selection
        _library.impl(name, partial(derivatives.differentiate, name, op, rule), "Autograd", with_keyset=True)
    return op


OPERATORS = {name: _register(name) for name in _SCHEMAS}


def _parse(name: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    if "ScalarType" not in PARAMETER_TYPES[name]:
        return _core.parse_arguments(name, arguments)
    index_dtype = arguments[-1]
    if not isinstance(index_dtype, torch.dtype):
        raise TypeError(f"index_dtype is {index_dtype!r}, but must be torch.int32 or torch.int64")
    return *_core.parse_arguments(name, numpy_arguments(arguments))[:-1], index_dtype


def _parse_symbolic(name: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Leaves a symbolic ``k`` and the proxies of ``torch.fx`` as they are; 0 takes their place while parsing.

    Any other symbolic value is read, which fixes it in the graph that is being traced.
    """
    unknown = {
        at: value
        for at, value in enumerate(arguments)
        if isinstance(value, Proxy) or (isinstance(value, torch.SymInt) and PARAMETER_TYPES[name][at] == "SymInt")
    }
    known = (bool(value) if isinstance(value, torch.SymBool) else value for value in arguments)
    parsed = _parse(name, tuple(0 if at in unknown else value for at, value in enumerate(known)))
    return tuple(unknown.get(at, value) for at, value in enumerate(parsed))


def call(name: str, x: Tensor, *arguments: Any) -> Any:
    """Calls an operator with arguments that the binding has parsed, so that all paths refuse the same ones.

    By itself, PyTorch would take True for an integer and 2.5 for a flag.
    """
    parse = _parse if _SYMBOLIC_TYPES.isdisjoint(map(type, arguments)) else _parse_symbolic
    return OPERATORS[name](x, *parse(name, arguments))
