"""Builds an operator's kernels, and runs its cases."""

import contextlib
import dataclasses
import functools
import os
import re
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import numpy as np

from .. import profiling
from ..errors import KernelFault, KernelWarning
from ..sim.errors import CompileError
from ..sim.operator_call import each_member
from ..sim.operators import Operator
from ..support import signals
from .cases import COUNT, Case, combinations
from .planner import Planned, Planner, diverted_output, inputs_of, out_argument
from .search import Search

_OTHER_INTEGERS = [COUNT, (1,), (0,)]
_MISFIT = re.compile(r'(?:outside an argument|part of an output).*\n.*GM argument "(\w+)"')

Verdict = Literal["passed", "failed", "refused", "not built"]


@dataclasses.dataclass
class Outcome:
    """`text` says why the verdict is not "passed"."""

    planned: Planned
    verdict: Verdict
    text: str = ""
    faults: list[KernelFault] = dataclasses.field(default_factory=list)
    warnings: list[KernelWarning] = dataclasses.field(default_factory=list)
    estimate_us: float | None = None
    floor_us: float | None = None
    seconds: float = 0


@dataclasses.dataclass
class Run:
    """`errors` has those of the kernels that do not build, by the position of their types and their tiling key."""

    outcomes: list[Outcome] = dataclasses.field(default_factory=list)
    errors: dict[tuple[int, int], CompileError] = dataclasses.field(default_factory=dict)


def run(
    op: Operator, positions: Sequence[int], given: Sequence[Case], jobs: int | None, progress: Callable[[str], None]
) -> Run:
    """Runs the given cases, or else awkward ones, for each of these combinations of types."""
    result = Run()
    with diverted_output() as printed:
        planner = Planner(op, printed)
        plans = _plan_given(planner, positions, given) if given else _plan_awkward(planner, positions)
        kernels = dict.fromkeys((each.position, each.plan.tiling_key) for each in plans if each.plan.block_dim)
        # Types that no case reaches must build too. The instances of a template depend on the key, not on the types.
        reached, keys = {position for position, _ in kernels}, [key for _, key in kernels] or [0]
        unreached = [] if given else [(position, keys[0]) for position in positions if position not in reached]
        progress(f"building the kernel for {len(reached) + len(unreached)} of its combinations of types")
        result.errors = _build(op, [*kernels, *([] if op.parts().kernels.is_template else unreached)], jobs)
        for planned in plans:
            outcome = _outcome(op, planned, result.errors)
            result.outcomes.append(outcome if given or not outcome.faults else _with_other_integers(op, outcome))
    return result


def chosen_combinations(op: Operator, dtypes: Sequence[str]) -> list[int]:
    """`dtypes` limits the type of the first tensor."""
    registration = op.parts().registration
    first, positions = registration.tensors[0], combinations(registration)
    if unknown := set(dtypes) - {first.types[position] for position in positions}:
        known = ", ".join(dict.fromkeys(first.types[position] for position in positions))
        raise ValueError(f"--dtype has {min(unknown)}, but {first.name} of {registration.name} takes {known}")
    return [position for position in positions if not dtypes or first.types[position] in dtypes]


def _plan_given(planner: Planner, positions: Sequence[int], cases: Sequence[Case]) -> list[Planned]:
    typed = ((case.typed(planner.registration, position), position) for case in cases for position in positions)
    return _distinct([planner.plan(case, position) for case, position in typed if case is not None])


def _plan_awkward(planner: Planner, positions: Sequence[int]) -> list[Planned]:
    def misfits(planned: Planned) -> set[str]:
        reports = "".join(map(str, _outcome(planner.op, planned, {}).faults[:1]))
        return set(_MISFIT.findall(reports))

    search = Search(planner, misfits)
    return _distinct([planned for position in positions for planned in search.cases(position)])


def _distinct(plans: list[Planned]) -> list[Planned]:
    """Combinations that differ only in an absent input, or in what the inference decides, give the same call."""
    return list({repr((each.case, each.outputs)): each for each in plans}.values())


def _build(op: Operator, kernels: Sequence[tuple[int, int]], jobs: int | None) -> dict[tuple[int, int], CompileError]:
    builder, errors = op.parts().kernels, {}

    def build(kernel: tuple[int, int]) -> None:
        try:
            with contextlib.suppress(KernelFault):  # The case reports a key that is not selected.
                builder.library(*kernel)
        except CompileError as error:
            errors[kernel] = error

    with signals.cleanup_first(), ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        list(pool.map(build, kernels))
    return {kernel: errors[kernel] for kernel in kernels if kernel in errors}


def _with_other_integers(op: Operator, failed: Outcome) -> Outcome:
    """Integers may be indices or lengths, whose rules only the caller knows. So a fault in a guessed call counts only
    if other integers do not avoid it."""
    case, inputs = failed.planned.case, op.parts().registration.inputs
    free = [each.name for each in inputs if not each.on_host and "int" in each.types[failed.planned.position]]
    for values in _OTHER_INTEGERS if any(case.inputs[name] for name in free) else []:
        fill = functools.partial(dataclasses.replace, values=values)
        other = dataclasses.replace(
            case, inputs=case.inputs | {name: each_member(fill, case.inputs[name]) for name in free}
        )
        outcome = _outcome(op, dataclasses.replace(failed.planned, case=other), {})
        if outcome.verdict == "passed":
            return outcome
    return failed


def _outcome(op: Operator, planned: Planned, errors: dict[tuple[int, int], CompileError]) -> Outcome:
    if planned.problem:
        return Outcome(planned, "failed" if planned.crashed else "refused", planned.problem)
    if planned.plan.block_dim == 0:
        return Outcome(planned, "refused", "every output is empty, so nothing is launched")
    if (planned.position, planned.plan.tiling_key) in errors:
        return Outcome(planned, "not built", "the kernel does not compile for these types")
    outcome, start = Outcome(planned, "passed"), time.perf_counter()
    out = [each_member(lambda one: np.zeros_like(one.without_data(), order="C"), each) for each in planned.outputs]
    with warnings.catch_warnings(record=True) as caught, profiling.profile() as profile:
        warnings.simplefilter("always", KernelWarning)
        try:
            op(*inputs_of(op, planned.case), out=out_argument(op, out), **planned.case.attributes)
        except (RuntimeError, ValueError, TypeError, MemoryError) as error:
            outcome.verdict, outcome.text = "failed", str(error)
            outcome.faults = error.faults if isinstance(error, KernelFault) else []
    outcome.warnings = [each.message for each in caught if isinstance(each.message, KernelWarning)]
    if outcome.verdict == "passed":
        outcome.estimate_us, outcome.floor_us = profile.time_us, profile.floor_us
    outcome.seconds = time.perf_counter() - start
    return outcome
