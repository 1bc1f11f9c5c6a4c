"""Formats outcomes as text tables, and as JUnit XML."""

import collections
import re
import statistics
from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from .runner import Outcome

_TITLES = {
    "estimate_us": "estimate us",
    "warm_estimate_us": "warm estimate us",
    "measured_us": "measured us",
    "cann_measured_us": "CANN us",
    "speedup": "CANN / ours",
}
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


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

    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {name: legal(str(value)) for name, value in attributes.items()})

    def legal(text: str) -> str:
        return _NOT_XML.sub("\ufffd", text)

    root = ElementTree.Element("testsuites")
    failures = sum(bool(outcome.problem) for outcome in outcomes)
    seconds = f"{sum(outcome.seconds for outcome in outcomes):.3f}"
    name = f"ascend-reduce verify on {ran_on}"
    errors = int(not_run > 0)
    suite = add(
        root, "testsuite", name=name, tests=len(outcomes) + errors, failures=failures, errors=errors, time=seconds
    )
    for outcome in outcomes:
        group = f"{outcome.plan['operator']}.{outcome.plan['strategy']}"
        test = add(suite, "testcase", classname=group, name=outcome.case, time=f"{outcome.seconds:.3f}")
        if outcome.problem:
            failure = add(test, "failure", message=outcome.problem.partition("\n")[0])
            failure.text = legal(f"{outcome.problem}\nrepeat with: {repeat(outcome)}")
    if not_run:
        test = add(suite, "testcase", classname="verify", name="the run is complete", time=0)
        add(test, "error", message=f"the run stopped early, and {not_run} of its cases did not run")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
