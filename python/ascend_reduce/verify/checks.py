"""What the worker process does for one case."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator
from typing import Any

from .. import npu, reference
from ..functions import FUNCTIONS, Array
from ..npu import device
from ..operators import results
from ..operators.descriptor import CannCall
from ..profiling import profile
from ..settings import config
from . import cann_operators, inputs
from .case import Case
from .worker import time_limit

# These make the default timeout. The simulator is slower than a card, and it needs only a small part of this time.
BASE_SECONDS = 20
SECONDS_PER_MILLION_ELEMENTS = 2
_START_SECONDS = 300


@dataclasses.dataclass(frozen=True)
class Setup:
    """How all cases of a run are checked. ``settings`` are keywords of ``ar.config``, apart from the device."""

    device: str
    settings: dict[str, Any]
    seed: int
    timed: bool
    timeout: float | None

    def timeout_for(self, case: Case) -> float:
        """Gives the number of seconds that one call may take."""
        return self.timeout or BASE_SECONDS + round(SECONDS_PER_MILLION_ELEMENTS * math.prod(case.shape) / 1e6)


@dataclasses.dataclass
class Result:
    """``needs_restart`` means that the card's runtime has failed, after which it may refuse all work of the process."""

    times: dict[str, float] = dataclasses.field(default_factory=dict)
    problem: str | None = None
    needs_restart: bool = False


@contextlib.contextmanager
def _recording(result: Result) -> Iterator[None]:
    """Stores any error in the block as the problem of ``result``. The times measured so far are kept."""
    try:
        yield
    except npu.DeviceError as error:
        # A status of 161xxx or 561xxx means that aclnn has refused the call before any launch.
        result.problem, result.needs_restart = str(error), (error.status or 0) // 1000 not in (161, 561)
    except MemoryError as error:
        result.problem = f"the host is out of memory: {error}"
    except Exception as error:
        result.problem = str(error) or repr(error)


@contextlib.contextmanager
def _running_on(where: str, setup: Setup, case: Case) -> Iterator[None]:
    """Applies the settings and the timeout for calls on one device."""
    seconds = setup.timeout_for(case)
    if where == "npu":
        with time_limit(_START_SECONDS):  # In a new worker process, this call starts CANN.
            device.set_timeout(seconds)
        seconds += 2 * device.WAIT_MARGIN_SECONDS  # The process is ended only if both of ACL's timeouts fail.
    with config(device=where, **setup.settings), time_limit(seconds):
        yield


def _call(case: Case, x: Array) -> results.Result:
    result: results.Result = FUNCTIONS[case.op](x, **case.arguments)
    return result


def _timed_call(case: Case, x: Array, setup: Setup, times: dict[str, float]) -> results.Result:
    """Fills ``times``. With a card, the simulator also runs the call, to give the estimates."""
    if setup.device == "sim":
        with _running_on("sim", setup, case), profile() as cold:
            actual = _call(case, x)
    else:
        with _running_on("npu", setup, case), npu.measure() as measured:
            actual = _call(case, x)
        times["measured_us"] = round(sum(measured), 3)
        with _running_on("sim", setup, case), config(check=False), profile() as cold:
            _call(case, x)
        with _running_on("sim", setup, case), config(check=False), profile(l2="warm") as warm:
            _call(case, x)
        times["warm_estimate_us"] = round(warm.time_us, 3)
    times.update(estimate_us=round(cold.time_us, 3), floor_us=round(cold.floor_us, 3))
    return actual


def check_ours(case: Case, setup: Setup) -> Result:
    """Runs the case on each of its inputs, until one gives a wrong result."""
    result = Result()
    with _recording(result):
        for number, x in enumerate(inputs.arrays(case.data, case.shape, case.dtype, setup.seed)):
            if number == 0 and setup.timed:
                actual = _timed_call(case, x, setup, result.times)
            else:
                with _running_on(setup.device, setup, case):
                    actual = _call(case, x)
            if problem := reference.problem(actual, case.op, x, **case.arguments):
                assumption = inputs.ASSUMPTIONS.get(case.data)
                result.problem = problem + (f"\nthis case tests the assumption that {assumption}" if assumption else "")
                break
    return result


def check_cann_operator(case: Case, setup: Setup, call: CannCall) -> Result:
    """Runs CANN's own operator on the input that ours was timed on."""
    result = Result()
    with _recording(result):
        comparison = cann_operators.Comparison(call, next(inputs.arrays(case.data, case.shape, case.dtype, setup.seed)))
        with _running_on("npu", setup, case):
            result.times["cann_measured_us"] = round(comparison.run(), 3)
        result.problem = comparison.problem()
    return result
