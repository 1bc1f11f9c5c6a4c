"""Calls the functions of op_kernel/common one at a time, through primitives.cpp, with the checker on."""

import functools
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from entry_builds import KERNELS

PRIMITIVES = [
    *("ReduceRows", "ReduceStrided", "ReducePackedRows", "TransposeRows", "SplitWords", "JoinWords", "GatherElements"),
    *("DivideBy", "Iota", "FillLanes", "LanesAndBack", "ApproximateKeys", "RadixKeys", "DoubleKeys", "SortRows"),
]
NUMBER_KINDS = "fViub"  # NumPy's letters, in the order of NumberKind


@pytest.fixture(scope="session")
def entry():
    source = Path(__file__).with_name("primitives.cpp")
    return functools.cache(lambda name: ar.sim.build(source, name, include_dirs=[KERNELS], auto_sync=False))


@pytest.fixture(scope="session")
def run(entry):
    def call(name, x, y, *, dtype=None, room=0, largest=True, rows=0, length=0, pitch=0, extra=0):
        """Returns `y` as the function leaves it. The function may write `room` bytes, if that is more than `y` has."""
        dtype = np.dtype(dtype or x.dtype)
        kind = NUMBER_KINDS.index(dtype.kind)
        sizes = (x.nbytes, y.nbytes, max(room, y.nbytes))
        arguments = (PRIMITIVES.index(name), kind, dtype.itemsize, int(largest), rows, length, pitch, extra)
        entry("primitives").launch(1, x.reshape(-1).view(np.uint8), y.reshape(-1).view(np.uint8), *sizes, *arguments)
        return y

    return call
