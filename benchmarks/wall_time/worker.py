"""Times one library in a process of its own, since a library's idle threads spin and would slow the next."""

import concurrent.futures
import multiprocessing
import re
import statistics
import sys
import time
import timeit
from pathlib import Path

import numpy as np

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.dtypes import to_dtype

from ..cases import Case
from .libraries import LIBRARIES, Timed

SAMPLE_SECONDS = 0.001  # shorter calls are timed in batches
ROUND_SECONDS = 0.03
SETTLE_SECONDS = 0.01  # for the threads of the library before to stop spinning

_calls: dict[str, Timed | None] = {}  # in a worker: its current case


def _status_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _extra_memory(call: Timed) -> int:
    """How far one call raises the peak resident size, beyond its results. Only Linux can reset that peak."""
    if sys.platform != "linux":
        return 0
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_bytes("VmRSS")
    result = call()
    results = sum(part.nbytes for part in (result if isinstance(result, tuple) else [result]))
    return max(_status_bytes("VmHWM") - before - results, 0)


def _prepare(library: str, case: Case, path: Path) -> int | None:
    x = case.lay_out(np.fromfile(path, to_dtype(case.dtype)).reshape(case.shape))
    call = _calls[library] = LIBRARIES[library](case, x)
    if call is None:
        return None
    with ar.config(check=library != "unchecked"):
        return _extra_memory(call) if library.endswith("checked") else 0


def _time(library: str) -> float:
    call = _calls[library]
    assert call is not None
    time.sleep(SETTLE_SECONDS)
    with ar.config(check=library != "unchecked"):
        first = timeit.timeit(call, number=1)  # wakes the threads and fills the caches
        if first > 4 * ROUND_SECONDS:
            return first
        batch = max(int(SAMPLE_SECONDS / timeit.timeit(call, number=1)), 1)
        samples: list[float] = []
        while len(samples) < 2 or sum(samples) < ROUND_SECONDS:
            samples.append(timeit.timeit(call, number=batch))
    return statistics.median(samples) / batch


class Worker:
    """Its process starts at the first call."""

    def __init__(self, instruction_set: str) -> None:
        self._pool = concurrent.futures.ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _use_instruction_set, (instruction_set,)
        )

    def prepare(self, library: str, case: Case, path: Path) -> int | None:
        """Loads the raw input. Gives None if the library lacks the case, and else the extra bytes that ours needs."""
        return self._pool.submit(_prepare, library, case, path).result()

    def time(self, library: str) -> float:
        """The median seconds of a call, over one round."""
        return self._pool.submit(_time, library).result()

    def close(self) -> None:
        self._pool.shutdown()


def _use_instruction_set(name: str) -> None:
    _core.use_instruction_set(name)
