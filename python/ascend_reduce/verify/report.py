"""Formats outcomes as text tables, and as JUnit XML."""

import collections
import statistics
from collections.abc import Callable, Sequence

from ..support.junit import Result, to_xml
from .runner import Outcome

_TITLES = {
    "estimate_us": "estimate us",
    "warm_estimate_us": "warm estimate us",
    "measured_us": "measured us",
    "cann_measured_us": "CANN us",
    "speedup": "CANN / ours",
}


def _table(rows: Sequence[Sequence[str]]) -> str:
    """The last column is text, and the others are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows)


def _figures(outcome: Outcome) -> dict[str, float]:
    ours, theirs = outcome.times.get("measured_us"), outcome.times.get("cann_measured_us")
    return outcome.times | ({"speedup": theirs / ours} if ours and theirs else {})


def _time_cells(outcomes: Sequence[Outcome], columns: Sequence[str]) -> list[str]:
    figures = list(map(_figures, outcomes))
    series = ([each[name] for each in figures if name in each] for name in columns)
    return [f"{statistics.median(times):,.1f}" if times else "-" for times in series]


def _columns(outcomes: Sequence[Outcome]) -> list[str]:
    present = {name for outcome in outcomes for name in _figures(outcome)}
    return [name for name in _TITLES if name in present]


def by_case(outcomes: Sequence[Outcome]) -> str:
    columns = _columns(outcomes)
    rows = [["", *(_TITLES[name] for name in columns), "strategy", "case"]]
    for outcome in outcomes:
        verdict = "FAILED" if outcome.problem else "ok"
        rows.append([verdict, *_time_cells([outcome], columns), outcome.plan["strategy"], str(outcome.case)])
    return _table(rows)


def by_strategy(outcomes: Sequence[Outcome]) -> str:
    groups = collections.defaultdict(list)
    for outcome in outcomes:
        groups[f"{outcome.plan['operator']} {outcome.plan['strategy']}"].append(outcome)
    # CANN runs only some cases of a strategy, so only the median ratio is meaningful, and not its median time.
    columns = [name for name in _columns(outcomes) if name != "cann_measured_us"]
    rows = [["cases", "failed", "types", *(f"median {_TITLES[name]}" for name in columns), "strategy"]]
    for name, group in sorted(groups.items()):
        counts = (len(group), sum(bool(each.problem) for each in group), len({each.case.dtype for each in group}))
        rows.append([*map(str, counts), *_time_cells(group, columns), name])
    return _table(rows)


def junit(outcomes: Sequence[Outcome], not_run: int, ran_on: str, repeat: Callable[[Outcome], str]) -> bytes:
    """If some cases have not run, the report has one error that says so. Otherwise CI would show it as passed."""
    results = []
    for outcome in outcomes:
        result = Result(f"{outcome.plan['operator']}.{outcome.plan['strategy']}", str(outcome.case), outcome.seconds)
        if outcome.problem:
            result = result._replace(verdict="failure", text=f"{outcome.problem}\nrepeat with: {repeat(outcome)}")
        results.append(result)
    if not_run:
        message = f"the run stopped early, and {not_run} of its cases did not run"
        results.append(Result("verify", "the run is complete", 0, "error", message))
    return to_xml(f"ascend-reduce verify on {ran_on}", results)
