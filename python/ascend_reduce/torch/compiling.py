"""A call inside ``torch.compile``, whose tracer reads Python code and cannot follow a call into the binding."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from . import registration


def _is_int64(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def _has_type(value: Any, kind: str) -> bool:
    """Whether the value has exactly the type in the schema, so that PyTorch passes it to the kernels unchanged."""
    if kind == "tensor":
        return isinstance(value, Tensor)
    if kind == "index_dtype":
        return isinstance(value, torch.dtype)
    if kind == "flag":
        return type(value) is bool
    if kind == "integer":
        return type(value) is int  # the tracer says so of a symbolic integer too, whose range may be unknown
    if value is None:
        return True
    if kind == "axes":
        return type(value) is list and all(_is_int64(entry) for entry in value)
    return _is_int64(value)


class ArgumentTypeError(TypeError, IndexError):
    """The tracer turns every error into a RuntimeError of its own, except an IndexError."""


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def _call_untraced(name: str, x: Tensor, *arguments: Any) -> Any:
    """The tracer runs this function without reading it."""
    try:
        return registration.call_checked(name, x, *arguments)
    except TypeError as error:
        raise ArgumentTypeError(f"{name} got a bad argument: {error}") from None


def _to_python(value: Any, kind: str) -> Any:
    """Makes a list of any axes, and reads NumPy's values and tensors, whose data only traced code can reach."""
    if kind == "tensor":
        return value
    if isinstance(value, (Tensor, np.ndarray, np.generic)):
        value = value.item() if value.ndim == 0 else value.tolist()
    if kind != "axes":
        return value
    if type(value) in (list, tuple):
        return [_to_python(entry, "axis") for entry in value]
    return [value] if type(value) is int else value


def call(name: str, x: Tensor, *arguments: Any) -> Any:
    """The usual call puts the operator itself into the graph, which PyTorch can cache. Others need the binding."""
    kinds = registration.KINDS[name]
    values = [_to_python(value, kinds[at]) for at, value in enumerate(arguments)]
    if all(_has_type(value, kinds[at]) for at, value in enumerate(values)):
        return registration.OPERATORS[name](x, *values)
    return _call_untraced(name, x, *values)
