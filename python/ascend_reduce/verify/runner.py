"""Runs one case."""

import contextlib
import dataclasses
import time
from collections.abc import Iterator
from typing import Any

from .. import npu, reference
from ..errors import KernelFault
from ..functions import FUNCTIONS, Array
from ..profiling import profile
from ..settings import config, current
from . import inputs
from .case import Case

_PLAN_FIELDS = ("operator", "strategy", "block_dim", "ub_bytes", "workspace_bytes", "tiling_key", "tiling")


@dataclasses.dataclass
class Outcome:
    """``times`` has ``estimate_us`` and ``floor_us``; with a card, also ``warm_estimate_us`` and ``measured_us``."""

    case: Case
    plan: dict[str, Any]
    times: dict[str, float] = dataclasses.field(default_factory=dict)
    problem: str | None = None
    seconds: float = 0  # on the host, checking included

    def to_json(self) -> dict[str, Any]:
        return {"case": self.case.to_json(), "plan": self.plan, **self.times, "problem": self.problem}


def _call(case: Case, x: Array) -> reference.Result:
    result: reference.Result = FUNCTIONS[case.op](x, **case.arguments)
    return result


@contextlib.contextmanager
def _timed(case: Case, x: Array, times: dict[str, float]) -> Iterator[None]:
    """Fills ``times`` for the call in the block. Beside a card, the simulator runs it too, for the estimates."""
    if current().device == "sim":
        with profile() as cold:
            yield
    else:
        with npu.measure() as measured:
            yield
        with config(device="sim", check=False):
            with profile() as cold:
                _call(case, x)
            with profile(l2="warm") as warm:
                _call(case, x)
        times.update(measured_us=round(sum(measured), 3), warm_estimate_us=round(warm.time_us, 3))
    times.update(estimate_us=round(cold.time_us, 3), floor_us=round(cold.floor_us, 3))


def _first_problem(case: Case, seed: int, times: dict[str, float] | None) -> str | None:
    for number, x in enumerate(inputs.arrays(case.data, case.shape, case.dtype, seed)):
        with _timed(case, x, times) if number == 0 and times is not None else contextlib.nullcontext():
            actual = _call(case, x)
        if problem := reference.difference(actual, reference.expected(case.op, x, **case.arguments)):
            assumption = inputs.ASSUMPTIONS.get(case.data)
            return problem + (f"\nthis case tests the assumption that {assumption}" if assumption else "")
    return None


def verify(case: Case, seed: int, *, timed: bool) -> Outcome:
    """Under the current settings. A fault, or an error of the device, is the outcome's problem."""
    start, plan = time.perf_counter(), case.plan()
    outcome = Outcome(case, {field: getattr(plan, field) for field in _PLAN_FIELDS})
    try:
        outcome.problem = _first_problem(case, seed, outcome.times if timed else None)
    except (KernelFault, npu.DeviceError) as error:
        outcome.problem = str(error)
    except MemoryError as error:
        raise MemoryError(f"{case}: {error}") from None
    outcome.seconds = time.perf_counter() - start
    return outcome
