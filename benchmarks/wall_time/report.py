"""The table of times, and each family's figures beside its targets."""

import dataclasses
import statistics
from collections.abc import Sequence
from typing import Any

from .libraries import LIBRARIES
from .measure import OURS, Measurement
from .suites import CHECK_COST_TARGETS, EXTRA_MEMORY_TARGET, SPEEDUP_TARGETS, slowdown_limit

MIB = 2**20

HEADER = (
    f"{'case':36}{'type':>9}{'MiB':>6}"
    + "".join(f"{library:>12}" for library in LIBRARIES)
    + f"{'speedup':>9}{'checked':>9}{'+MiB':>6}"
)
LEGEND = "Times are in microseconds. A speedup is the fastest peer's time over ours. +MiB is beyond input and output."


@dataclasses.dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"target {self.target}: {'met' if self.met else 'MISSED'}" if self.target else ""
        return f"  {self.name:68}{self.value:7.2f}  {verdict}".rstrip()


def row(result: Measurement) -> str:
    def microseconds(library: str) -> str:
        if library not in result.rounds:
            return "-"
        value = result.seconds(library) * 1e6
        return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"

    case = result.case
    return (
        f"{case.name:36}{case.dtype:>9}{case.nbytes / MIB:6.1f}"
        + "".join(f"{microseconds(library):>12}" for library in LIBRARIES)
        + "".join(f"{result.speedup(library):9.2f}" for library in OURS)
        + f"{result.extra_bytes / MIB:6.0f}"
    )


def record(result: Measurement) -> dict[str, Any]:
    return {
        **dataclasses.asdict(result.case),
        "seconds": {library: result.seconds(library) for library in result.rounds},
        "fastest_peer": result.fastest_peer,
        "speedup": {library: result.speedup(library) for library in OURS},
        "extra_bytes": result.extra_bytes,
    }


def figures(suite: str, family: str, results: Sequence[Measurement]) -> list[Figure]:
    targets = SPEEDUP_TARGETS.get(suite, {}).get(family, (None, None))
    found = []
    for library, target in zip(OURS, targets, strict=True):
        mean = statistics.geometric_mean(result.speedup(library) for result in results)
        name = f"speedup {library}, geometric mean of {len(results)}"
        found.append(Figure(name, mean) if target is None else Figure(name, mean, f"at least {target}", mean >= target))
    if suite == "small":
        return found

    for limit in sorted({slowdown_limit(result.case) for result in results}):
        worst = min((r for r in results if slowdown_limit(r.case) == limit), key=lambda r: r.speedup("checked"))
        speedup = worst.speedup("checked")
        found.append(
            Figure(f"worst checked: {worst.case.name}", speedup, f"at least {1 / limit}", speedup >= 1 / limit)
        )
    costs = [result.seconds("checked") / result.seconds("unchecked") for result in results]
    summaries = {"geometric mean": statistics.geometric_mean(costs), "worst": max(costs)}
    for (name, cost), allowed in zip(summaries.items(), CHECK_COST_TARGETS, strict=True):
        found.append(Figure(f"cost of checks, {name}", cost, f"at most {allowed}", cost <= allowed))
    gap = statistics.geometric_mean(result.seconds("unchecked") / result.seconds("stream") for result in results)
    found.append(Figure("unchecked time over a streaming read's, geometric mean", gap))
    in_place = [result for result in results if result.case.layout != "strided"]  # the others are copied
    if in_place:
        most = max(in_place, key=lambda result: result.extra_bytes)
        name, met = f"most extra MiB: {most.case.name}", most.extra_bytes < EXTRA_MEMORY_TARGET
        found.append(Figure(name, most.extra_bytes / MIB, f"under {EXTRA_MEMORY_TARGET // MIB}", met))
    return found
