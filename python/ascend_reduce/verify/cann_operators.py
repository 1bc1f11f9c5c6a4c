"""CANN's own operators, which ``verify`` times beside ours. It also checks them, since a bad install can break them."""

import ctypes
import dataclasses
import functools
import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core, npu, planning, reference
from ..dtypes import comparable
from ..functions import Array
from ..npu.library import installed, is_simulated
from .case import Case

# In $ASCEND_HOME_PATH/lib64, in CANN's own order. The last is the single library of older releases.
_LIBRARIES = ("libopapi_math.so", "libopapi_nn.so", "libopapi_legacy.so", "libopapi.so")

# What each operator accepts on A2 and A3.
_MOST_AXES = 8
_NUMBERS = {"float16", "bfloat16", "float32", "float64", "int8", "uint8", "int16", "int32", "int64"}
_TYPES = {
    **dict.fromkeys(("Amax", "Amin"), _NUMBERS | {"bool"}),
    **dict.fromkeys(("ArgMax", "ArgMin", "Topk"), _NUMBERS),
    **dict.fromkeys(("MaxDim", "MinDim"), frozenset({"float16", "bfloat16", "float32", "int64", "bool"})),
}


@dataclasses.dataclass(frozen=True)
class Equivalent:
    """The call of aclnn<name> that does a case's work. Reduced axes are always kept, which changes no kernel."""

    name: str
    shape: tuple[int, ...]  # of the input, which is flat if the case has axis=None
    attributes: list[Any]  # those between the input and the outputs
    op: str  # with ``keywords``, the function whose reference gives the right values
    keywords: dict[str, Any]
    index_dtype: np.dtype[Any] | None = None
    has_values: bool = True


def _equivalent(case: Case) -> Equivalent | None:
    given = tuple(planning.with_defaults(case.op, case.arguments).values())
    operator, shape, arguments, outputs = _core.lower(case.op, case.shape, case.dtype, given)
    values: list[Any] = arguments
    if operator == "ArgTopK":
        [k], axis, largest, _ = values
        keywords = {"k": k, "axis": axis, "largest": largest}
        return Equivalent("Topk", shape, [k, axis, largest, True], "topk", keywords, np.dtype(np.int64)) if k else None
    if operator == "ArgMinMax":
        axis, get_max, _, select_last_index, _ = values
        if select_last_index:
            return None
        extreme, has_values = "Max" if get_max else "Min", case.op == "arg_min_max"
        keywords = {"axis": axis, "get_max": get_max, "keep_dims": True}
        name = f"{extreme}Dim" if has_values else f"Arg{extreme}"
        return Equivalent(name, shape, [axis, True], "arg_min_max", keywords, outputs[1][1], has_values)
    axes, _, noop_with_empty_axes = values
    if not axes and noop_with_empty_axes:
        return None
    axes = axes or list(range(len(shape)))
    name = "Amax" if operator == "ReduceMax" else "Amin"
    return Equivalent(name, shape, [axes, True], case.op, {"axes": axes, "keep_dims": True})


def equivalent(case: Case) -> Equivalent | None:
    """None if CANN has no operator for the case, or if its manual does not say what the result must be.

    The manual has no rule for NaN or subnormals, so only the kinds of data that start with an ordinary array qualify.
    """
    if case.data not in ("hostile", "random") or math.prod(case.shape) == 0:
        return None
    call = _equivalent(case)
    return call if call and 0 < len(call.shape) <= _MOST_AXES and case.dtype.name in _TYPES[call.name] else None


@functools.cache
def _providers() -> tuple[dict[str, ctypes.CDLL], str]:
    folder = Path(os.getenv("ASCEND_HOME_PATH", "$ASCEND_HOME_PATH"), "lib64")
    providers: dict[str, ctypes.CDLL] = {}
    causes = []
    for path in (folder / name for name in _LIBRARIES):
        try:
            if len(providers) == len(_TYPES) or not path.exists():
                continue
            native = ctypes.CDLL(str(path), mode=os.RTLD_LOCAL)
        except OSError as error:
            causes.append(f"{path} cannot be loaded: {error}")
            continue
        if is_simulated(native) == installed().simulated:
            providers = {name: native for name in _TYPES if hasattr(native, f"aclnn{name}")} | providers
        else:
            causes.append(f"{path} is for another runtime")
    return providers, "; ".join(causes) or f"not installed in {folder}; CANN's optional ops package has them"


def available() -> tuple[set[str], str | None]:
    """The names of the operators that are installed, and a sentence about the others, if there are any."""
    providers, cause = _providers()
    missing = [f"aclnn{name}" for name in _TYPES if name not in providers]
    which = f"CANN's {', '.join(missing)}" if providers else "CANN's own operators"
    return set(providers), f"{which} could not be timed or checked: {cause}" if missing else None


def _index_problem(x: Array, indices: Array, axis: int, wanted: Array) -> str | None:
    """Any of several equal elements may be chosen, since the manual of these functions has no rule for ties."""
    if indices.min() < 0 or indices.max() >= x.shape[axis]:
        return f"indices: they run from {indices.min()} to {indices.max()}, but the axis has length {x.shape[axis]}"
    if (np.diff(np.sort(indices, axis), axis=axis) == 0).any():
        return "indices: an element is chosen twice"
    problem = reference.difference(np.take_along_axis(comparable(x), indices, axis), comparable(wanted))
    return problem and f"the elements at the indices: {problem.removeprefix('result: ')}"


class Comparison:
    """One run of an equivalent on the input ``x``."""

    def __init__(self, call: Equivalent, x: Array) -> None:
        self._call, self._x = call, x.reshape(call.shape)
        wanted = reference.expected(call.op, self._x, **call.keywords)
        self._wanted = wanted if isinstance(wanted, np.ndarray) else wanted.values
        self._values = np.empty_like(self._wanted) if call.has_values else None
        self._indices = None if call.index_dtype is None else np.empty(self._wanted.shape, call.index_dtype)

    def run(self) -> float:
        """Returns the measured microseconds."""
        outputs = [output for output in (self._values, self._indices) if output is not None]
        with npu.measure() as measured:
            npu.run(self._call.name, [self._x], self._call.attributes, outputs, _providers()[0][self._call.name])
        return measured[0]

    def problem(self) -> str | None:
        """What is wrong with the result of ``run``."""
        if self._values is not None and (problem := reference.difference(self._values, self._wanted)):
            return problem
        if self._indices is None:
            return None
        return _index_problem(self._x, self._indices, self._call.keywords["axis"], self._wanted)
