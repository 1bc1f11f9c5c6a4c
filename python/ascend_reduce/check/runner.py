"""Builds an operator's kernels, and runs its cases."""

import contextlib
import dataclasses
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ..errors import KernelFault
from ..sim.errors import CompileError
from ..sim.operators import Operator
from ..support import signals
from .cases import Case, combinations
from .launcher import Launcher, Outcome
from .planner import Planned, Planner, diverted_output
from .search import Search


@dataclasses.dataclass
class Run:
    """`errors` has those of the kernels that do not build, by the position of their types and their tiling key."""

    outcomes: list[Outcome] = dataclasses.field(default_factory=list)
    errors: dict[tuple[int, int], CompileError] = dataclasses.field(default_factory=dict)


def run(op: Operator, positions: Sequence[int], given: Sequence[Case], jobs: int | None, timeout: float) -> Run:
    """Runs the given cases, or else awkward ones, for each of these combinations of types."""
    result, launcher = Run(), Launcher(op, timeout)
    with diverted_output() as printed:
        planner = Planner(op, printed)
        if given:
            typed = ((case.typed(planner.registration, position), position) for case in given for position in positions)
            plans = _distinct([planner.plan(case, position) for case, position in typed if case is not None])
        else:
            search = Search(planner, launcher.misfits)
            plans = _distinct([planned for position in positions for planned in search.cases(position)])
        kernels = dict.fromkeys((each.position, each.plan.tiling_key) for each in plans if each.plan.block_dim)
        # Types that no case reaches must build too. The instances of a template depend on the key, not on the types.
        if not given and not op.parts().kernels.is_template:
            reached = {position for position, _ in kernels}
            kernels |= {(position, 0): None for position in positions if position not in reached}
        result.errors = _build(op, list(kernels), jobs)
        for planned in plans:
            if (planned.position, planned.plan.tiling_key) in result.errors and planned.plan.block_dim:
                result.outcomes.append(Outcome(planned, "not run", "the kernel does not compile for these types"))
            else:
                result.outcomes.append(launcher.run(planned) if given else launcher.run_guess(planned))
    if launcher.endless is not None and not any(each is launcher.endless for each in result.outcomes):
        result.outcomes.insert(0, launcher.endless)  # It was met during the search.
    return result


def chosen_combinations(op: Operator, dtypes: Sequence[str]) -> list[int]:
    """`dtypes` limits the type of the first tensor."""
    registration = op.parts().registration
    first, positions = registration.tensors[0], combinations(registration)
    if unknown := set(dtypes) - {first.types[position] for position in positions}:
        known = ", ".join(dict.fromkeys(first.types[position] for position in positions))
        raise ValueError(f"--dtype has {min(unknown)}, but {first.name} of {registration.name} takes {known}")
    return [position for position in positions if not dtypes or first.types[position] in dtypes]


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
