"""Times each operator through each interface, on float32 from 64 elements to 1 GiB: python -m benchmarks.interfaces

Checks are on. aclnn runs on the simulated runtime, and its time includes the copies to and from device memory. The
command's time includes starting Python, making the input and comparing with NumPy. The status is 1 if, for the NumPy
interface, an element takes more than SLACK times as long as it did at the size before.
"""

import functools
import itertools
import math
import os
import subprocess
import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

import ascend_reduce as ar
import ascend_reduce.torch
from ascend_reduce import npu
from ascend_reduce.functions import FUNCTIONS, Array
from ascend_reduce.samples import random_array

from .tables import Table

INTERFACES = {
    "NumPy": "NumPy arrays",
    "PyTorch": "PyTorch tensors",
    "aclnn": "aclnn, simulated, with its copies",
    "command": "`ascend-reduce run`",
}
SHAPES = [(1, 64), (4, 1024), (64, 1024), (256, 4096), (4096, 4096), (65536, 4096)]
CALLS = {"reduce_max": ((1,), ["--axes", "1"]), "argmax": ((1,), ["--axis", "1"]), "topk": ((8,), ["-k", "8"])}
LARGEST_COMMAND = 2**24  # elements; beyond it, NumPy's own answer takes too long
SLACK = 1.5  # the larger input may fall out of a cache that held the smaller


def seconds(call: Callable[[], Any]) -> float:
    first = timeit.timeit(call, number=1)
    number = max(1, min(1000, int(0.01 / first)))
    return min(timeit.repeat(call, number=number, repeat=1 if first > 0.2 else 5)) / number


def through_each(op: str, x: Array) -> dict[str, float]:
    arguments, options = CALLS[op]
    call = functools.partial(FUNCTIONS[op], x, *arguments)
    times = {"NumPy": seconds(call)}
    times["PyTorch"] = seconds(functools.partial(getattr(ascend_reduce.torch, op), torch.from_numpy(x), *arguments))
    with ar.config(device="npu"):
        times["aclnn"] = seconds(call)
    if x.size <= LARGEST_COMMAND:
        command = [sys.executable, "-m", "ascend_reduce", "run", op, "--shape", str(x.shape), *options]
        times["command"] = timeit.timeit(lambda: subprocess.run(command, check=True, capture_output=True), number=1)
    return times


Times = dict[tuple[int, int], dict[str, dict[str, float]]]  # seconds by shape, function and interface


def measure() -> Times:
    os.environ["ASCEND_HOME_PATH"] = str(npu.SIMULATED_HOME)
    times: Times = {}
    for shape in SHAPES:
        x = np.resize(random_array((min(shape[0], 256), shape[1]), "float32"), shape)
        times[shape] = {op: through_each(op, x) for op in CALLS}
    return times


def _cell(seconds: list[float]) -> str:
    unit, size = ("s", 1.0) if min(seconds) >= 0.05 else ("ms", 1e-3) if min(seconds) >= 5e-4 else ("µs", 1e-6)
    return " / ".join(f"{float(f'{time / size:.3g}'):g}" for time in seconds) + f" {unit}"


def table(times: Times) -> Table:
    """Each cell is reduce_max / argmax / topk."""
    rows = [
        [f"{shape[0]} x {shape[1]}"]
        + [_cell([by_op[op][way] for op in CALLS]) if way in by_op["topk"] else "" for way in INTERFACES]
        for shape, by_op in times.items()
    ]
    return Table(["Input", *INTERFACES.values()], rows)


def main() -> int:
    times = measure()
    print(f"Each cell is {' / '.join(CALLS)}.", table(times), sep="\n\n", end="\n\n")
    each = [[times[shape][op]["NumPy"] / math.prod(shape) for shape in SHAPES] for op in CALLS]
    worst = max(larger / smaller for series in each for smaller, larger in itertools.pairwise(series))
    print(f"from one size to the next, the time for an element grows at most {worst:.2f} times; the limit is {SLACK}")
    return 0 if worst <= SLACK else 1


if __name__ == "__main__":
    sys.exit(main())
