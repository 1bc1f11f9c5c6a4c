"""Runs one call of the high-level API, with the scratch and the tiling that the host's tiling calls give."""

import ctypes
import functools
import itertools
from pathlib import Path

import numpy as np

import ascend_reduce as ar
from ascend_reduce.sim.compiler import build_library, include_line, preprocess, search_flags

FOLDER = Path(__file__).parents[1] / "simulator/high_level"
_WORDS = ["rows", "width", "type_bytes", "k", "scalar", "in_place", "scratch"]
# The struct in case.h.
CASE = np.dtype(
    [("name", "S32"), ("inputs", "u4", (3, 2)), ("outputs", "u4", (3, 2))]
    + [(name, {"k": "i4", "scalar": "f4"}.get(name, "u4")) for name in _WORDS]
    + [("tiling", "u4", 37)]
)


@functools.cache
def kernel(dtype, auto_sync):
    return ar.sim.build(FOLDER / "calls.cpp", defines={"DTYPE_X": dtype}, auto_sync=auto_sync)


@functools.cache
def planner():
    unit = preprocess(include_line(FOLDER / "plans.cpp"), search_flags(None, ()))
    return ctypes.CDLL(str(build_library([], host_units=[unit]))).Plan


def run(name, inputs, outputs, shape, *, most=True, auto_sync=False, scratch=None, **fields):
    """`outputs` gives the shape and type of each output. `shape` is the call's, in rows and columns."""
    results = [np.zeros_like(output, order="C") for output in outputs]
    inputs = [np.ascontiguousarray(array) for array in inputs]
    dtype = (inputs or results)[0].dtype
    case = np.zeros((), CASE)
    for side, arrays in ("inputs", inputs), ("outputs", results):
        for index, array in enumerate(map(np.atleast_2d, arrays)):
            case[side][index] = len(array), array[0].nbytes
    for field, value in {
        "name": name,
        "rows": shape[0],
        "width": shape[1],
        "type_bytes": dtype.itemsize,
        **fields,
    }.items():
        case[field] = value
    planner()(ctypes.c_void_p(case.ctypes.data), most)
    if scratch is not None:
        case["scratch"] = scratch
    pointers = [array for side in (inputs, results) for array, _ in itertools.zip_longest(side, range(3))]
    kernel("half" if dtype == np.float16 else "float", auto_sync).launch(1, *pointers, case.tobytes())
    return results


def check(name, inputs, expected, shape, tolerance=0.0, **fields):
    """Checks the outputs with the least scratch and the most, and with and without automatic synchronisation.

    Floats in `expected` are float64, and stand for the type of the first input. The error may be `tolerance` times the
    larger of 1 and the expected value.
    """
    dtype = inputs[0].dtype if inputs else fields.pop("dtype")
    outputs = [np.empty(each.shape, dtype if each.dtype == np.float64 else each.dtype) for each in expected]
    for most in False, True:
        results = run(name, inputs, outputs, shape, most=most, auto_sync=most, **fields)
        for got, wanted in zip(results, expected, strict=True):
            with np.errstate(all="ignore"):
                rounded = wanted.astype(got.dtype)
                error = np.abs(got.astype(np.float64) - wanted) / np.maximum(np.abs(wanted), 1)
            wrong = ~((got == rounded) | (error <= tolerance) | (np.isnan(got) & np.isnan(rounded)))
            assert not wrong.any(), (
                name,
                shape,
                most,
                np.argwhere(wrong)[:3],
                got[wrong][:3],
                wanted[wrong][:3],
                error[wrong].max(),
            )
