"""Outcomes as tables for people, and as JUnit XML."""

import collections
import re
import statistics
from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from .runner import Outcome

_TITLES = {"estimate_us": "estimate", "warm_estimate_us": "warm estimate", "measured_us": "measured"}
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def _table(rows: Sequence[Sequence[str]]) -> str:
    """The last column is text, and the others are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows)


def _time_cells(outcomes: Sequence[Outcome], columns: Sequence[str]) -> list[str]:
    series = ([outcome.times[name] for outcome in outcomes if name in outcome.times] for name in columns)
    return [f"{statistics.median(times):,.1f}" if times else "-" for times in series]


def _columns(outcomes: Sequence[Outcome]) -> list[str]:
    return [name for name in _TITLES if any(name in outcome.times for outcome in outcomes)]


def by_case(outcomes: Sequence[Outcome]) -> str:
    columns = _columns(outcomes)
    rows = [["", *(f"{_TITLES[name]} us" for name in columns), "strategy", "case"]]
    for outcome in outcomes:
        verdict = "FAILED" if outcome.problem else "ok"
        rows.append([verdict, *_time_cells([outcome], columns), outcome.plan["strategy"], str(outcome.case)])
    return _table(rows)


def by_strategy(outcomes: Sequence[Outcome]) -> str:
    groups = collections.defaultdict(list)
    for outcome in outcomes:
        groups[f"{outcome.plan['operator']} {outcome.plan['strategy']}"].append(outcome)
    columns = _columns(outcomes)
    rows = [["cases", "failed", "types", *(f"median {_TITLES[name]} us" for name in columns), "strategy"]]
    for name, group in sorted(groups.items()):
        counts = (len(group), sum(bool(each.problem) for each in group), len({each.case.dtype for each in group}))
        rows.append([*map(str, counts), *_time_cells(group, columns), name])
    return _table(rows)


def junit(outcomes: Sequence[Outcome], ran_on: str, repeat: Callable[[Outcome], str]) -> bytes:
    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {name: legal(str(value)) for name, value in attributes.items()})

    def legal(text: str) -> str:
        return _NOT_XML.sub("\ufffd", text)

    root = ElementTree.Element("testsuites")
    failures = sum(bool(outcome.problem) for outcome in outcomes)
    seconds = f"{sum(outcome.seconds for outcome in outcomes):.3f}"
    name = f"ascend-reduce verify on {ran_on}"
    suite = add(root, "testsuite", name=name, tests=len(outcomes), failures=failures, errors=0, time=seconds)
    for outcome in outcomes:
        group = f"{outcome.plan['operator']}.{outcome.plan['strategy']}"
        test = add(suite, "testcase", classname=group, name=outcome.case, time=f"{outcome.seconds:.3f}")
        if outcome.problem:
            failure = add(test, "failure", message=outcome.problem.partition("\n")[0])
            failure.text = legal(f"{outcome.problem}\nrepeat with: {repeat(outcome)}")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
