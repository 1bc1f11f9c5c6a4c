"""Runs the kernel of one case, with every check on."""

import dataclasses
import functools
import re
import time
import warnings
from typing import Literal

import numpy as np

from .. import profiling
from ..errors import KernelFault, KernelWarning
from ..sim.operator_call import each_member
from ..sim.operators import Operator
from ..support import signals
from .cases import COUNT
from .planner import Planned, inputs_of, out_argument

_OTHER_INTEGERS = [COUNT, (1,), (0,)]
_MISFIT = re.compile(r'(?:outside an argument|part of an output).*\n.*GM argument "(\w+)"')


@dataclasses.dataclass
class Outcome:
    """`text` says why the verdict is not "passed"."""

    planned: Planned
    verdict: Literal["passed", "failed", "refused", "not run"]
    text: str = ""
    faults: list[KernelFault] = dataclasses.field(default_factory=list)
    warnings: list[KernelWarning] = dataclasses.field(default_factory=list)
    estimate_us: float | None = None
    floor_us: float | None = None
    seconds: float = 0


class Launcher:
    """A case may compute for `timeout` seconds. Once one has taken longer, no other is launched."""

    def __init__(self, op: Operator, timeout: float) -> None:
        self._op = op
        self._timeout = timeout
        self.endless: Outcome | None = None

    def run(self, planned: Planned) -> Outcome:
        if planned.problem:
            return Outcome(planned, "failed" if planned.crashed else "refused", planned.problem)
        if planned.plan.block_dim == 0:
            return Outcome(planned, "refused", "every output is empty, so nothing is launched")
        if self.endless is not None:
            same = self.endless.planned.case == planned.case
            return self.endless if same else Outcome(planned, "not run", "an earlier case did not end")
        outcome, start = Outcome(planned, "passed"), time.perf_counter()
        with warnings.catch_warnings(record=True) as caught, profiling.profile() as profile:
            warnings.simplefilter("always", KernelWarning)
            try:
                self._launch(planned)
            except TimeoutError:
                outcome.verdict, self.endless = "failed", outcome
                outcome.text = f"the kernel did not end within {self._timeout:g} s; --timeout gives it more"
            except (RuntimeError, ValueError, TypeError, MemoryError) as error:
                outcome.verdict, outcome.text = "failed", str(error)
                outcome.faults = error.faults if isinstance(error, KernelFault) else []
        outcome.warnings = [each.message for each in caught if isinstance(each.message, KernelWarning)]
        if outcome.verdict == "passed":
            outcome.estimate_us, outcome.floor_us = profile.time_us, profile.floor_us
        outcome.seconds = time.perf_counter() - start
        return outcome

    def run_guess(self, planned: Planned) -> Outcome:
        """Integers may be indices or lengths, whose rules only the caller knows. So a fault in a guessed call counts
        only if other integers do not avoid it."""
        first, case = self.run(planned), planned.case
        declared = [each for each in self._op.parts().registration.inputs if case.inputs[each.name]]
        free = [each.name for each in declared if not each.on_host and "int" in each.types[planned.position]]
        for values in _OTHER_INTEGERS if first.faults and free else []:
            fill = functools.partial(dataclasses.replace, values=values)
            inputs = case.inputs | {name: each_member(fill, case.inputs[name]) for name in free}
            outcome = self.run(dataclasses.replace(planned, case=dataclasses.replace(case, inputs=inputs)))
            if outcome.verdict == "passed":
                return outcome
        return first

    def misfits(self, planned: Planned) -> set[str]:
        """Gives the names of the tensors that the kernel overruns, or leaves partly unwritten."""
        return set(_MISFIT.findall("".join(map(str, self.run(planned).faults[:1]))))

    def _launch(self, planned: Planned) -> None:
        op, case = self._op, planned.case
        out = [each_member(lambda one: np.zeros(*one.layout()), each) for each in planned.outputs]
        inputs = inputs_of(op, case)
        with signals.cpu_limit(self._timeout):
            op(*inputs, out=out_argument(op, out), **case.attributes)
