"""Runs workloads under the profiler, and tabulates their estimates."""

import dataclasses
import statistics
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.dtypes import is_float, to_dtype
from ascend_reduce.profiling import Scale

from ..tables import Table, grouped
from .workloads import ARG_MAX, GATING, Workload


@dataclasses.dataclass(frozen=True)
class Conditions:
    soc: str = "Ascend910B2"
    l2: Literal["cold", "warm"] = "cold"
    scale: Scale = None


@dataclasses.dataclass(frozen=True)
class Estimate:
    """The floor counts only the input and what the function returns, not the values that argmax also writes."""

    workload: Workload
    time_us: float
    floor_us: float
    strategy: str
    limit: str
    report: str

    @property
    def over_floor(self) -> float:
        return self.time_us / self.floor_us

    @property
    def speed_up(self) -> float:
        assert self.workload.measured_us is not None
        return self.workload.measured_us / self.time_us

    def to_dict(self) -> dict[str, Any]:
        fields = ("name", "group", "op", "shape", "dtype", "arguments", "measured_us")
        figures = ("time_us", "floor_us", "over_floor", "strategy", "limit")
        return {name: getattr(self.workload, name) for name in fields} | {name: getattr(self, name) for name in figures}


def estimate(workloads: Iterable[Workload], settings: Sequence[Conditions], lines: int = 0) -> list[list[Estimate]]:
    """Gives a list for each setting. Each input is made once. With ``lines``, the profiler's report is kept."""
    results: list[list[Estimate]] = [[] for _ in settings]
    for workload in workloads:
        x = workload.make()
        for conditions, found in zip(settings, results, strict=True):
            with ar.config(soc=conditions.soc, check=False):
                with ar.profile(l2=conditions.l2, scale=conditions.scale) as prof:
                    result = getattr(ar, workload.op)(x, **workload.arguments)
                plan = ar.plan(workload.op, x.shape, x.dtype, **workload.arguments)
            outputs = result if isinstance(result, tuple) else [result]
            floor = _core.floor_us(x.nbytes + sum(output.nbytes for output in outputs))
            limit = " ".join(launch.limit for launch in prof.launches)
            strategy = f"{plan.strategy} on {plan.block_dim}"
            found.append(Estimate(workload, prof.time_us, floor, strategy, limit, prof.report(lines) if lines else ""))
    return results


def by_group(estimates: Iterable[Estimate]) -> dict[str, list[Estimate]]:
    return grouped(estimates, lambda found: found.workload.group)


def _is_like_logits(call: Workload) -> bool:
    return len(call.shape) > 1 and call.arguments["axis"] == -1 and is_float(to_dtype(call.dtype))


def by_group_and_part(estimates: Iterable[Estimate]) -> dict[str, list[Estimate]]:
    """The groups, each followed by the part of it that its mean would hide."""
    groups = {}
    for name, members in by_group(estimates).items():
        groups[name] = members
        if name == ARG_MAX:
            groups[f"{name}, only float rows, like logits"] = [
                each for each in members if _is_like_logits(each.workload)
            ]
        if name == GATING:
            groups[f"{name}, only above 50 µs"] = [each for each in members if each.time_us * each.speed_up > 50]
    return {name: members for name, members in groups.items() if members}


def worst_first(estimates: Iterable[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda found: -found.over_floor)


def against_vendor(estimates: Sequence[Estimate]) -> bool:
    return estimates[0].workload.measured_us is not None


def mean_and_worst(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """Of the speed-ups over the vendor where there are any, else of the estimates over their floors."""
    if against_vendor(estimates):
        speed_ups = [found.speed_up for found in estimates]
        return statistics.geometric_mean(speed_ups), min(speed_ups)
    ratios = [found.over_floor for found in estimates]
    return statistics.geometric_mean(ratios), max(ratios)


def case_table(estimates: Sequence[Estimate], *, explain: bool = False) -> Table:
    table = Table(["Case", "Estimate (µs)", "Over floor"], [])
    if against_vendor(estimates):
        table.header += ["Vendor, measured (µs)", "Measured over estimate"]
    if explain:
        table.header += ["Plan", "Limit"]
    for found in estimates:
        row = [found.workload.name, f"{found.time_us:,.1f}", f"{found.over_floor:.2f}x"]
        if against_vendor(estimates):
            row += [f"{found.workload.measured_us:,.1f}", f"{found.speed_up:.1f}x"]
        if explain:
            row += [found.strategy, found.limit.partition(" limit")[0].lower()]
        table.rows.append(row)
    return table


def group_table(estimates: Sequence[Estimate]) -> Table:
    what = "Vendor's measurement over our estimate" if against_vendor(estimates) else "Estimate over floor"
    table = Table([what, "Cases", "Geometric mean", "Worst"], [])
    for group, members in by_group_and_part(estimates).items():
        table.rows.append([group, str(len(members)), *(f"{figure:.2f}x" for figure in mean_and_worst(members))])
    return table
