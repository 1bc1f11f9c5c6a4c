"""What the profiler adds to the simulator's wall time, on 256 MiB of input."""

import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

import ascend_reduce as ar
from ascend_reduce.samples import random_array

from ..tables import Table

TARGET = 3.0
ROUNDS = 5
CALLS: list[tuple[str, tuple[int, ...], dict[str, Any]]] = [
    ("reduce_max", (8192, 8192), {"axes": 1}),
    ("reduce_max", (8192, 8192), {"axes": 0}),
    ("reduce_max", (1 << 26,), {}),
    ("reduce_max", (1 << 22, 16), {"axes": 1}),
    ("reduce_max", (512, 4096, 32), {"axes": (0, 2)}),
    ("argmax", (8192, 8192), {"axis": 1}),
    ("argmax", (1 << 20, 64), {"axis": 1}),
    ("argmax", (8192, 8192), {"axis": 0}),
    ("topk", (512, 1 << 17), {"k": 50}),
]


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _profiled(call: Callable[[], object]) -> float:
    with ar.profile() as prof:
        call()
    return prof.time_us


def measure() -> tuple[Table, bool]:
    """Medians over rounds that alternate the two. Also says whether every call meets the target."""
    x = random_array([1 << 26], "float32")
    table = Table(["Call on float32", "Checks", "Plain (ms)", "Profiled (ms)", "Ratio"], [])
    worst = 0.0
    for op, shape, arguments in CALLS:
        call = functools.partial(getattr(ar, op), x.reshape(shape), **arguments)
        for check in (True, False):
            with ar.config(check=check):
                rounds = [(_seconds(call), _seconds(functools.partial(_profiled, call))) for _ in range(ROUNDS)]
            plain, profiled = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
            worst = max(worst, profiled / plain)
            figures = [f"{plain:.1f}", f"{profiled:.1f}", f"{profiled / plain:.2f}x"]
            table.rows.append([f"{op} {list(shape)} {arguments}", "on" if check else "off", *figures])
    return table, worst <= TARGET
