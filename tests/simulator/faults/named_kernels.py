"""Launches the kernels in named/ by their names."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar

SOURCE = Path(__file__).parent / "named" / "named.cpp"
_TEXTS = [(SOURCE.parent / name).read_text() for name in re.findall(r'#include "(.+)"', SOURCE.read_text())]
_NAMES = [name for text in _TEXTS for name in re.findall(r"(?m)^KERNEL\((\w+)\)", text)]
MARKS = {
    mark[1]: number
    for text in _TEXTS
    for number, line in enumerate(text.splitlines(), 1)
    if (mark := re.search(r"  // mark: (.+)$", line))
}


@functools.cache
def _kernel():
    return ar.sim.build(SOURCE, auto_sync=False)


def zeros(count=256):
    return np.zeros(count, np.int32)


def launch(name, blocks=1, *, x=None, y=None, workspace=None, n=0):
    arrays = [zeros() if array is None else array for array in (x, y, workspace)]
    _kernel().launch(blocks, *arrays, _NAMES.index(name), n)


def fault_of(*arguments, **keywords):
    with pytest.raises(ar.KernelFault) as caught:
        launch(*arguments, **keywords)
    return caught.value
