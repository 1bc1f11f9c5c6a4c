"""Times CANN's own operators beside ours. It also checks their results, because a bad installation can break them."""

import ctypes
import functools
import math
import os
from pathlib import Path

import numpy as np

from .. import _core, npu, planning, reference
from ..dtypes import comparable
from ..functions import DESCRIPTORS, Array
from ..npu.library import installed, is_simulated
from ..operators.descriptor import CannCall
from .case import Case

# These are in $ASCEND_HOME_PATH/lib64, and CANN searches them in this order. Older releases have only the last one.
_LIBRARIES = ("libopapi_math.so", "libopapi_nn.so", "libopapi_legacy.so", "libopapi.so")

_MAX_RANK = 8  # CANN's operators on A2 and A3 have this limit.
_TYPES = {name: types for descriptor in DESCRIPTORS.values() for name, types in descriptor.cann_types.items()}


def equivalent(case: Case) -> CannCall | None:
    """Gives None if CANN has no operator for the case, or if its manual does not say what the result must be.

    The manual has no rule for NaN or subnormals, so only the kinds of data that start with an ordinary array qualify.
    """
    if case.data not in ("hostile", "random") or math.prod(case.shape) == 0:
        return None
    descriptor = DESCRIPTORS[case.op]
    plain = _core.normalize_arguments(*planning.for_binding(case.op, case.arguments))
    call = descriptor.cann_call(case.shape, **dict(zip(descriptor.kinds, plain, strict=True)))
    return call if call and 0 < len(call.shape) <= _MAX_RANK and case.dtype.name in _TYPES[call.name] else None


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
    """Gives the names of the installed operators, and a sentence about any that are missing."""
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
    """One run of CANN's own operator on the input ``x``."""

    def __init__(self, call: CannCall, x: Array) -> None:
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
        """Says what is wrong with the result of ``run``, or gives None."""
        if self._values is not None and (problem := reference.difference(self._values, self._wanted)):
            return problem
        if self._indices is None:
            return None
        return _index_problem(self._x, self._indices, self._call.keywords["axis"], self._wanted)
