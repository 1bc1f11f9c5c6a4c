"""What each fast path of the simulator gains on the cases from real models: python -m benchmarks.fast_paths

Each case runs on one thread, alternately with and without one fast path. The best of several rounds counts.
"""

import contextlib
import functools
import statistics
import time
from collections.abc import Callable

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.functions import FUNCTIONS
from ascend_reduce.settings import override

from .cases import FAMILIES, Case
from .tables import Table

ROUNDS = 9
WORTHWHILE = 1.15
PROFILER_PATHS = {"bank_cache"}
CHECKER_PATHS = {
    "shared_checks",
    "pending_bounds",
    "race_cache",
    "tail_index",
    "merged_rows",
    "clean_cache",
    "garbage_patterns",
}


def _mode(path: str) -> str:
    """How a call must run for this fast path to matter."""
    return "profiled" if path in PROFILER_PATHS else "checked" if path in CHECKER_PATHS else "unchecked"


def _seconds(call: Callable[[], object], mode: str, off: tuple[str, ...]) -> float:
    profile = ar.profile() if mode == "profiled" else contextlib.nullcontext()
    with override(threads=1, check=mode == "checked", disabled_fast_paths=off), profile:
        start = time.thread_time()
        call()
        return time.thread_time() - start


def slowdowns(case: Case) -> dict[str, float]:
    """For each fast path, the case's time without it over its time with it."""
    call = functools.partial(FUNCTIONS[case.op], case.values(), **case.arguments)
    ratios = {}
    for path in _core.fast_paths():
        rounds = [[_seconds(call, _mode(path), off) for off in ((), (path,))] for _ in range(ROUNDS)]
        with_it, without_it = map(min, zip(*rounds, strict=True))
        ratios[path] = without_it / with_it
    return ratios


def measure() -> Table:
    found = {family: {case.name: slowdowns(case) for case in cases} for family, cases in FAMILIES.items()}
    table = Table(["Time without it, over time with it", "Calls", *found, "Cases over 1.15x", "Largest"], [])
    for path in _core.fast_paths():
        means = [statistics.geometric_mean(ratios[path] for ratios in cases.values()) for cases in found.values()]
        every = [(ratios[path], name) for cases in found.values() for name, ratios in cases.items()]
        count = sum(ratio >= WORTHWHILE for ratio, _ in every)
        largest = "{:.2f}x ({})".format(*max(every))
        table.rows.append([f"`{path}`", _mode(path), *(f"{mean:.2f}x" for mean in means), str(count), largest])
    return table


if __name__ == "__main__":
    print(measure())
