"""Shows what ``check`` has found: as text, as JSON and as JUnit XML."""

import collections
import dataclasses
import json
import textwrap
from collections.abc import Iterator
from typing import Any

from ..errors import KernelFault, KernelWarning
from ..support import junit
from .launcher import Outcome
from .missing import Missing

_ORIGINS = {
    "CANN": "Missing, and part of CANN",
    "project": "Missing, and part of your project",
    "unknown": "Also missing",
}
_SHOWN_REFUSALS = 3


@dataclasses.dataclass
class Report:
    operator: str
    guessed: bool  # The cases were not given, but searched for.
    outcomes: list[Outcome] = dataclasses.field(default_factory=list)
    build_errors: list[str] = dataclasses.field(default_factory=list)
    missing: list[Missing] = dataclasses.field(default_factory=list)
    skipped_types: list[str] = dataclasses.field(default_factory=list)  # those that no array can hold

    @property
    def counts(self) -> collections.Counter[str]:
        return collections.Counter(outcome.verdict for outcome in self.outcomes)

    @property
    def passed(self) -> bool:
        return self.counts["passed"] > 0 and not self.counts["failed"] and not self.build_errors

    @property
    def tiling_keys(self) -> dict[int, int]:
        """How many of the cases that were launched had each key."""
        keys = [outcome.planned.plan.tiling_key for outcome in self.outcomes if _was_launched(outcome)]
        return dict(sorted(collections.Counter(keys).items()))

    def summary(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(self.counts.items()))
        if self.build_errors and self.tiling_keys:
            return f"{self.operator} builds only in part: {counts}."
        if self.build_errors:
            return f"{self.operator} does not build."
        if not self.counts["passed"] and not self.counts["failed"]:
            return f"Nothing ran: {self.operator} refused every case. Give calls that it accepts with --cases."
        return f"{self.operator}: {counts}."

    def text(self) -> str:
        parts = [*self._build_parts(), self._table(), *self._problems(), *self._refusals()]
        if self.tiling_keys:
            parts.append("Tiling keys reached: " + ", ".join(f"{key} ({n})" for key, n in self.tiling_keys.items()))
        if self.skipped_types:
            parts.append(f"Not checked, because no array can hold them: {', '.join(self.skipped_types)}")
        if self.guessed and self.counts["failed"]:
            parts.append(
                "The operator accepted these calls, but they are guesses. If it relies on its caller to refuse\n"
                "them, give real calls with --cases."
            )
        return "\n\n".join([*filter(None, parts), self.summary()])

    def to_json(self) -> dict[str, Any]:
        return {
            "operator": self.operator,
            "passed": self.passed,
            "summary": self.summary(),
            "build_errors": self.build_errors,
            "missing": [dataclasses.asdict(each) for each in self.missing],
            "skipped_types": self.skipped_types,
            "tiling_keys": list(self.tiling_keys),
            "cases": list(map(_case_to_json, self.outcomes)),
        }

    def to_junit(self) -> bytes:
        verdicts: dict[str, Any] = {
            "passed": "passed",
            "failed": "failure",
            "refused": "skipped",
            "not run": "skipped",
        }
        results = [
            junit.Result(self.operator, str(each.planned.case), each.seconds, verdicts[each.verdict], each.text)
            for each in self.outcomes
        ]
        if not self.passed and (self.build_errors or not self.counts["failed"]):
            text = "\n\n".join([self.summary(), *self._build_parts()])
            results.append(junit.Result(self.operator, "it builds and runs", 0, "error", text))
        return junit.to_xml(f"ascend-reduce check {self.operator}", results)

    def _build_parts(self) -> Iterator[str]:
        yield from self.build_errors[:1]
        yield "\n".join(dict.fromkeys(error.partition("\n")[0] for error in self.build_errors[1:]))
        for origin, title in _ORIGINS.items():
            found = [each for each in self.missing if each.origin == origin]
            lines = [f"  {each.name}: {each.advice}" + (f"\n    {each.place}" if each.place else "") for each in found]
            yield "\n".join([f"{title}:", *lines]) if lines else ""

    def _table(self) -> str:
        rows = [("result", "key", "blocks", "estimate us", "call")]
        for outcome in self.outcomes:
            plan, launched = outcome.planned.plan, _was_launched(outcome)
            estimate = "" if outcome.estimate_us is None else f"{outcome.estimate_us:.1f}"
            result = outcome.faults[0].kind if outcome.faults else outcome.verdict
            if launched or outcome.verdict == "failed":
                numbers = (str(plan.tiling_key), str(plan.block_dim)) if launched else ("", "")
                rows.append((result, *numbers, estimate, str(outcome.planned.case)))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:4], widths[1:]), row[4]]) for row in rows]
        return "\n".join(lines) if len(rows) > 1 else ""

    def _problems(self) -> Iterator[str]:
        """Each distinct fault, warning or crash is shown once, with the first case that has it."""
        found: dict[object, tuple[str, list[Outcome]]] = {}
        for outcome in self.outcomes:
            reported: list[KernelFault | KernelWarning] = [*outcome.faults, *outcome.warnings]
            texts: dict[object, str] = {(each.kind, each.file, each.line): _own_report(each) for each in reported}
            if outcome.verdict == "failed" and not outcome.faults:
                texts[outcome.text] = f"error: {outcome.text}"
            for key, text in texts.items():
                found.setdefault(key, (text, []))[1].append(outcome)
        for text, outcomes in found.values():
            case = json.dumps(outcomes[0].planned.case.to_json())
            yield f"{text.rstrip()}\n  seen in {len(outcomes)} of the cases; the first is\n    {case}"

    def _refusals(self) -> Iterator[str]:
        """A given case that is refused is always shown, since its author expected it to run."""
        refused = [outcome for outcome in self.outcomes if outcome.verdict == "refused"]
        if self.guessed:
            refused = list({outcome.text.partition(": ")[0]: outcome for outcome in refused}.values())[:_SHOWN_REFUSALS]
        for outcome in refused:
            yield f"Refused: {outcome.planned.case}\n{textwrap.indent(outcome.text, '  ')}"


def _was_launched(outcome: Outcome) -> bool:
    return outcome.verdict in ("passed", "failed") and not outcome.planned.problem


def _own_report(reported: KernelFault | KernelWarning) -> str:
    """The text of a launch's first fault ends with the reports of the others."""
    later = reported.faults[1:] if isinstance(reported, KernelFault) else []
    return str(reported).partition(str(later[0]))[0] if later else str(reported)


def _case_to_json(outcome: Outcome) -> dict[str, Any]:
    def described(each: KernelFault | KernelWarning) -> dict[str, Any]:
        return {
            "kind": each.kind,
            "file": each.file,
            "line": each.line,
            "count": each.count,
            "report": _own_report(each),
        }

    plan = outcome.planned.plan if _was_launched(outcome) else None
    return {
        "case": outcome.planned.case.to_json(),
        "result": outcome.verdict,
        "message": outcome.text,
        **{name: getattr(plan, name, None) for name in ("tiling_key", "block_dim", "workspace_bytes")},
        "estimate_us": outcome.estimate_us,
        "floor_us": outcome.floor_us,
        "faults": list(map(described, outcome.faults)),
        "warnings": list(map(described, outcome.warnings)),
    }
