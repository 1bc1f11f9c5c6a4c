"""What the operators' tests share. The oracle and the inputs are in ascend_reduce.reference and .samples."""

import contextlib
import mmap
import os
import re
import sys

import numpy as np
import pytest

from ascend_reduce import _core, reference
from ascend_reduce.dtypes import DTYPES, FLOATS, INTEGERS
from ascend_reduce.functions import FUNCTIONS
from ascend_reduce.samples import hostile_array, random_array, special_values
from ascend_reduce.settings import override

__all__ = [
    "DTYPES",
    "FLOATS",
    "INTEGERS",
    "ODD_NAME",
    "SANITIZERS",
    "SMALLEST_UB",
    "check",
    "eager_copies",
    "every_dtype",
    "every_float",
    "hostile_array",
    "instruction_set",
    "random_array",
    "random_chip",
    "special_values",
    "untouched_zeros",
]

SMALLEST_UB = 32 * 1024  # that every operator can work in
SANITIZERS = re.findall(r"lib(\w+san)\.so", os.environ.get("LD_PRELOAD", ""))  # as .ci/sanitize loads them
# An archive from a Chinese Windows leaves names in GBK. macOS allows only UTF-8.
ODD_NAME = 'it\'s "算子" $(x)' + (os.fsdecode("算子".encode("gbk")) if sys.platform == "linux" else "")

every_dtype = pytest.mark.parametrize("dtype", DTYPES, ids=str)
every_float = pytest.mark.parametrize("dtype", FLOATS, ids=str)


def check(op, x, **arguments):
    """Calls a function by name, compares the result with the oracle's, and returns it."""
    __tracebackhide__ = True
    actual = FUNCTIONS[op](x, **arguments)
    problem = reference.problem(actual, op, x, **arguments)
    assert problem is None, f"{op} of {np.asarray(x).dtype}{list(np.shape(x))} with {arguments}: {problem}"
    return actual


def random_chip(rng):
    """Keywords for ar.config: often a chip so small that a small input has many tiles and uneven shares."""
    return {
        "soc": str(rng.choice(_core.chips())),
        "cores": [1, 2, 3, 7, None][rng.integers(5)],
        "ub_bytes": [SMALLEST_UB, SMALLEST_UB + 32 * int(rng.integers(2048)), None][rng.integers(3)],
    }


def eager_copies():
    """A block in which the simulator copies every tile, instead of reading inputs in place."""
    return override(disabled_fast_paths=("deferred_copies",))


@contextlib.contextmanager
def instruction_set(name):
    """A block in which the whole process runs on one of _core.instruction_sets()."""
    _core.use_instruction_set(name)
    try:
        yield
    finally:
        _core.use_instruction_set(_core.instruction_sets()[0])


def untouched_zeros(count):
    """Zeros that take no memory until they are written."""
    return np.frombuffer(mmap.mmap(-1, count, flags=mmap.MAP_PRIVATE), np.uint8)
