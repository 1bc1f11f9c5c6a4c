"""Compares a run's plans and estimates with those that an earlier one saved."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from ..support.case_files import read_text
from .case import Case, from_json
from .runner import Outcome


@dataclasses.dataclass(frozen=True)
class Recorded:
    case: Case
    plan: dict[str, Any]
    estimate_us: float


def _recorded(entry: dict[str, Any]) -> Recorded:
    estimate = float(entry["estimate_us"])
    if not 0 <= estimate < float("inf"):
        raise ValueError(f"estimate_us is {estimate}")
    return Recorded(from_json(entry["case"]), _flat(entry["plan"]), estimate)


def load(path: Path, conditions: dict[str, Any]) -> dict[str, Recorded]:
    """Gives the saved cases by ``Case.key``. Raises unless they were estimated under the same ``conditions``."""
    text = read_text(path)
    try:
        saved = json.loads(text)
        theirs = {name: saved[name] for name in conditions}
        records = [_recorded(entry) for entry in saved["cases"] if "estimate_us" in entry]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is not a file from verify --save: {cause}") from None
    for name, ours in conditions.items():
        if theirs[name] != ours:
            raise ValueError(f"{path} was saved with {name} {theirs[name]}, but this run has {ours}")
    return {record.case.key(): record for record in records}


def _flat(plan: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in plan.items() if name != "tiling"}
    return fields | {f"tiling.{name}": value for name, value in plan["tiling"].items()}


@dataclasses.dataclass(frozen=True)
class Change:
    case: Case
    before_us: float
    after_us: float
    fields: dict[str, tuple[Any, Any]]  # Each changed field of the plan has its old and its new value.

    @property
    def percent(self) -> float:
        return 100 * (self.after_us / self.before_us - 1) if self.before_us else 0

    def times(self) -> str:
        return f"estimate {self.before_us:,.2f} -> {self.after_us:,.2f} us ({self.percent:+.1f}%)"

    def __str__(self) -> str:
        shown = [f"{name} {before} -> {after}" for name, (before, after) in self.fields.items()]
        rest = [f"and {len(shown) - 4} more"] if len(shown) > 4 else []
        return f"{self.case}: {', '.join([self.times(), *shown[:4], *rest])}"

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "case": self.case.to_json()}


def change(outcome: Outcome, recorded: Recorded | None) -> Change | None:
    """Gives None if nothing has changed, or if there is nothing to compare."""
    if recorded is None or "estimate_us" not in outcome.times:
        return None
    before, after = recorded.plan, _flat(outcome.plan)
    # Each strategy, and each version of this package, has its own tiling fields. Only common fields are compared.
    fields = {name: (before[name], value) for name, value in after.items() if before.get(name, value) != value}
    found = Change(outcome.case, recorded.estimate_us, outcome.times["estimate_us"], fields)
    return found if fields or found.before_us != found.after_us else None
