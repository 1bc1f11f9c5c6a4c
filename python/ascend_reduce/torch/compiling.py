"""Makes a call inside ``torch.compile``. Its tracer reads Python code, and cannot follow a call into the binding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from . import registration


def _is_int64(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def _has_type(value: Any, kind: str) -> bool:
    """Whether the value has exactly the type in the schema, so that PyTorch passes it to the kernels unchanged."""
    if kind in ("tensor", "optional_tensor"):
        return isinstance(value, Tensor) or (value is None and kind == "optional_tensor")
    if kind == "index_dtype":
        return isinstance(value, torch.dtype)
    if kind == "flag":
        return type(value) is bool
    if kind == "integer":
        return type(value) is int  # For the tracer, this includes a symbolic integer, whose range may be unknown.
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


def _is_short(axes: Sequence[Any]) -> bool:
    """A long sequence cannot be legal. In PyTorch 2.6 and 2.7, the tracer builds a whole range to find its length."""
    return ((axes.stop - axes.start) // axes.step if isinstance(axes, range) else len(axes)) <= 64


def _to_python(value: Any, kind: str) -> Any:
    """Gives any legal spelling of an argument the type in the schema. The binding refuses what is left unchanged."""
    if kind in ("tensor", "optional_tensor", "index_dtype"):
        return value
    if isinstance(value, (Tensor, np.ndarray, np.generic)):  # Only traced code can read their data.
        value = value.item() if value.ndim == 0 else value.tolist()
    if kind == "axes" and isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
        return [_to_python(entry, "axis") for entry in value] if _is_short(value) else value
    if value is not None and type(value) not in (bool, int, float) and hasattr(value, "__index__"):
        # The tracer cannot follow operator.index for every type.
        value = int(value) if isinstance(value, int) else value.__index__()
    if type(value) is not int:
        return value
    if kind == "flag" and value in (0, 1):
        return value == 1
    return [value] if kind == "axes" else value


def call(name: str, x: Tensor, *arguments: Any) -> Any:
    """A legal call puts the operator itself into the graph. For any other call, the binding raises the error.

    ``_call_untraced`` must not stay in a graph. PyTorch cannot cache such a graph, and it cannot split it where a NumPy
    integer is read.
    """
    kinds = registration.KINDS[name]
    values = [_to_python(value, kinds[at]) for at, value in enumerate(arguments)]
    if all(_has_type(value, kinds[at]) for at, value in enumerate(values)):
        return registration.OPERATORS[name](x, *values)
    return _call_untraced(name, x, *values)
