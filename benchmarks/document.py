"""Measures every wall time that the documents show, and rewrites their tables: python -m benchmarks.document

Run it on an idle machine. `python -m benchmarks.estimates document` rewrites the estimates.
"""

import contextlib
import statistics
from collections.abc import Callable, Iterable, Sequence

from ascend_reduce import _core

from . import fast_paths, interfaces, pages, streaming_add, top_k_top_p
from .cases import FAMILIES
from .estimates import overhead
from .tables import Table
from .wall_time import report
from .wall_time.libraries import LIBRARIES
from .wall_time.measure import OURS, Bench, Measurement
from .wall_time.suites import SEED, SUITES, peers

ROUNDS = 3
SLOWEST_LISTED = 8
TITLES = {"reduce": "Reductions", "arg": "Argmax and argmin", "top_k": "Top-k"}

Results = dict[str, list[Measurement]]  # by family


def run_suite(suite: str, instruction_set: str) -> Results:
    print(f"timing the suite {suite} with {instruction_set}", flush=True)
    with contextlib.closing(Bench(instruction_set, ROUNDS)) as bench:
        return {
            family: [bench.measure(case, peers(suite), None) for case in SUITES[suite](family)] for family in FAMILIES
        }


def _row(title: str, results: Results, cell: Callable[[Sequence[Measurement]], str]) -> list[str]:
    return [title, *(cell(results[family]) for family in FAMILIES)]


def _mean(values: Iterable[float]) -> str:
    return f"{statistics.geometric_mean(values):.2f}x"


def _speedups(cases: Sequence[Measurement]) -> str:
    return ", ".join(_mean(case.speedup(library) for case in cases) for library in OURS)


def _slowdown(slow: str, fast: str) -> Callable[[Sequence[Measurement]], str]:
    return lambda cases: _mean(case.seconds(slow) / case.seconds(fast) for case in cases)


def summary_table(results: Results) -> Table:
    def speedup(library: str) -> Callable[[Sequence[Measurement]], str]:
        def cell(cases: Sequence[Measurement]) -> str:
            values = [case.speedup(library) for case in cases]
            return f"{_mean(values)} ({min(values):.2f}x)"

        return cell

    def most_memory(cases: Sequence[Measurement]) -> str:
        return f"{max(case.extra_bytes for case in cases) / report.MIB:.0f} MiB"

    rows = [
        _row("Speedup with `check=False`", results, speedup("unchecked")),
        _row("Speedup with checks", results, speedup("checked")),
        _row("Time with checks over time without", results, _slowdown("checked", "unchecked")),
        _row("Unchecked time over that of only reading the input", results, _slowdown("unchecked", "stream")),
        _row("Most memory beyond input and output", results, most_memory),
    ]
    return Table([f"Random shapes, `BENCHMARK_SEED={SEED}`", *(TITLES[family] for family in FAMILIES)], rows)


def suites_table(suites: dict[str, Results]) -> Table:
    rows = [_row(name, results, _speedups) for name, results in suites.items()]
    return Table(["Speedup: unchecked, checked", *(TITLES[family] for family in FAMILIES)], rows)


def cases_table(cases: Iterable[Measurement]) -> Table:
    table = Table(["Case", "Function", "Type", *LIBRARIES, "Speedup", "With checks"], [])
    for result in cases:
        times = [f"{result.seconds(name) * 1e6:,.0f}" if name in result.rounds else "" for name in LIBRARIES]
        speedups = [f"{result.speedup(library):.3g}x" for library in OURS]
        table.rows.append([result.case.name, result.case.op, result.case.dtype, *times, *speedups])
    return table


def measure() -> dict[str, Table]:
    sets = _core.instruction_sets()
    suites = {suite: run_suite(suite, sets[0]) for suite in SUITES}
    others = {f"`{suite}`": results for suite, results in suites.items() if suite != "fresh"}
    if "avx2" in sets[1:]:
        others["`models` with AVX2"] = run_suite("models", "avx2")
    large = [
        case for suite, results in suites.items() if suite != "small" for cases in results.values() for case in cases
    ]
    return {
        "wall-time": summary_table(suites["fresh"]),
        "wall-suites": suites_table(others),
        "wall-cases": cases_table(case for cases in suites["models"].values() for case in cases),
        "wall-slowest": cases_table(sorted(large, key=lambda case: case.speedup("checked"))[:SLOWEST_LISTED]),
        "interfaces": interfaces.table(interfaces.measure()),
        "top-k-top-p-wall": top_k_top_p.measure()[0],
        "own-kernel": streaming_add.measure()[0],
        "profiler-overhead": overhead.measure()[0],
        "fast-paths": fast_paths.measure(),
    }


if __name__ == "__main__":
    pages.fill(measure())
