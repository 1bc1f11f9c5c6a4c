"""Runs the host code of one case: its inference and its tiling."""

import contextlib
import ctypes
import dataclasses
import os
import sys
import tempfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from ..sim.operator_call import Call, each_member, members
from ..sim.operators import Operator, OperatorPlan
from .cases import Case, Given, Tensor


@dataclasses.dataclass(frozen=True)
class Planned:
    """`problem` is empty if the operator accepts the case. Then `outputs` has all the outputs."""

    case: Case
    problem: str = ""
    crashed: bool = False
    outputs: list[Given] = dataclasses.field(default_factory=list)
    position: int = 0  # of the registered combination of types
    plan: OperatorPlan = dataclasses.field(default_factory=OperatorPlan)


class Planner:
    """`printed` is the file that the standard output goes to. Some operators print why they refuse a call."""

    def __init__(self, op: Operator, printed: IO[bytes]) -> None:
        self.op = op
        self.registration = op.parts().registration
        self._printed = printed

    def plan(self, case: Case, position: int) -> Planned:
        """The case has the types of the combination at `position`. The operator's type inference may choose another."""
        _take(self._printed)
        try:
            return self._plan(case, position)
        except (ValueError, TypeError) as refusal:
            printed = "".join(f"\n  {line}" for line in _take(self._printed).splitlines()[-10:] if line.strip())
            return Planned(case, f"{refusal}{printed}")
        except RuntimeError as crash:
            return Planned(case, str(crash), crashed=True)

    def _plan(self, case: Case, position: int) -> Planned:
        registration = self.registration
        inputs = inputs_of(self.op, case, only_for_host=True)
        call = Call(registration, inputs, None, case.attributes)
        layouts = [None] * len(registration.outputs)
        if any(tensor.name not in case.outputs for tensor in registration.outputs):
            layouts = call.output_layouts()
            if registration.details["infers_types"] and not case.outputs:
                with contextlib.suppress(TypeError):  # An aclnn call may have types that the inference does not give.
                    position = registration.core.position(call.input_layouts(), case.attributes, layouts)
        outputs = [
            case.outputs.get(tensor.name, each_member(lambda one, t=tensor: Tensor(one[0], t.types[position]), layout))
            for tensor, layout in zip(registration.outputs, layouts, strict=True)
        ]
        out = [each_member(Tensor.without_data, value) for value in outputs]
        plan = self.op.plan(*inputs, out=out_argument(self.op, out), **case.attributes)
        return Planned(case, outputs=outputs, position=position, plan=plan)


def inputs_of(op: Operator, case: Case, only_for_host: bool = False) -> list[Any]:
    """Makes the case's input arrays, the same ones each time. With `only_for_host`, the others take no memory."""
    first = next((each for value in case.inputs.values() for each in members(value)), Tensor(()))
    index_limit = max(min(first.shape, default=1), 1)
    arrays = []
    for number, tensor in enumerate(op.parts().registration.inputs):
        if only_for_host and not tensor.on_host:
            arrays.append(each_member(Tensor.without_data, case.inputs[tensor.name]))
        else:
            rng = np.random.default_rng(number)
            arrays.append(each_member(lambda one, rng=rng: one.with_data(rng, index_limit), case.inputs[tensor.name]))
    return arrays


def out_argument(op: Operator, outputs: list[Any]) -> Any:
    return outputs[0] if len(op.definition["outputs"]) == 1 and outputs[0] is not None else outputs


@contextlib.contextmanager
def diverted_output() -> Iterator[IO[bytes]]:
    """Sends all that is printed, by C code too, to a temporary file."""
    sys.stdout.flush()
    original = os.dup(1)
    with tempfile.TemporaryFile("a+b", buffering=0) as file, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(file.fileno(), 1)
        try:
            with contextlib.redirect_stdout(nowhere):
                yield file
        finally:
            _take(file)
            os.dup2(original, 1)
            os.close(original)


_LIBC = ctypes.CDLL(None)


def _take(file: IO[bytes]) -> str:
    _LIBC.fflush(None)
    file.seek(0)
    text = file.read().decode(errors="replace")
    file.truncate(0)
    return text
