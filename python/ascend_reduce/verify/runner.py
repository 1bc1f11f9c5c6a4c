"""Runs cases in the worker process, and turns whatever happens there into an outcome."""

import dataclasses
import time
from collections.abc import Callable
from typing import Any

from . import cann_operators, checks
from .case import Case
from .worker import Worker, WorkerDied, WorkerTimedOut

_PLAN_FIELDS = ("operator", "strategy", "block_dim", "ub_bytes", "workspace_bytes", "tiling_key", "tiling")
_CANN_HINT = "uninstall this package and try that operator again, to see whether installing has broken it"


@dataclasses.dataclass
class Outcome:
    """``times`` has ``estimate_us`` and ``floor_us``; with a card, also ``warm_estimate_us`` and ``measured_us``.

    If CANN's own ``cann_function`` was run too, its time is ``cann_measured_us``.
    """

    case: Case
    plan: dict[str, Any]
    times: dict[str, float] = dataclasses.field(default_factory=dict)
    problem: str | None = None
    cann_function: str | None = None
    seconds: float = 0  # This is the host's time for the case, including the checks.

    def to_json(self) -> dict[str, Any]:
        cann = {"cann_function": self.cann_function} if self.cann_function else {}
        return {"case": self.case.to_json(), "plan": self.plan, **self.times, **cann, "problem": self.problem}


@dataclasses.dataclass(frozen=True)
class Runner:
    """Runs cases. ``cann_names`` lists CANN's own operators that are installed."""

    worker: Worker
    setup: checks.Setup
    cann_names: set[str]

    def _check(self, check: Callable[..., checks.Result], case: Case, *more: Any) -> checks.Result:
        try:
            result = self.worker.call(check, case, self.setup, *more)
        except WorkerTimedOut:
            seconds = self.setup.timeout_for(case)
            return checks.Result(
                problem=f"a call timed out (the limit is {seconds:g} s); if it is only slow, raise --timeout"
            )
        except WorkerDied as error:
            return checks.Result(problem=str(error))
        if result.needs_restart:
            self.worker.stop()
        return result

    def run(self, case: Case) -> Outcome:
        """Runs one case. The outcome's plan is made for the configured chip."""
        start, plan = time.perf_counter(), case.plan()
        ours = self._check(checks.check_ours, case)
        outcome = Outcome(case, {field: getattr(plan, field) for field in _PLAN_FIELDS}, ours.times, ours.problem)
        if self.cann_names and (call := cann_operators.equivalent(case)) and call.name in self.cann_names:
            theirs = self._check(checks.check_cann_operator, case, call)
            outcome.cann_function = f"aclnn{call.name}"
            outcome.times |= theirs.times
            if theirs.problem:
                problem = f"CANN's own {outcome.cann_function} fails: {theirs.problem}\n{_CANN_HINT}"
                outcome.problem = f"{ours.problem}\n{problem}" if ours.problem else problem
        outcome.seconds = time.perf_counter() - start
        return outcome
