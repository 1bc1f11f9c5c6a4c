"""Says which call made a launch, and from which line."""

import dataclasses
import re
import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NamedTuple

from .launch import Launch

# For each name that the binding runs, the public function's name and what writes its arguments as text. This folder
# knows no operator, so functions.py fills it in.
FUNCTIONS: dict[str, tuple[str, Callable[[tuple[Any, ...]], str]]] = {}

# Code in these packages only passes a call on. So does the code that PyTorch generates, which has no package.
_FRAMEWORKS = frozenset({"ascend_reduce", "torch", "torch_npu", "contextlib"})
_GENERATED = re.compile(r"^<eval_with_key>|^<frozen |/torch/_functorch/")


class Call(NamedTuple):
    """What the calls of one kind have in common.

    ``arguments`` has those that differ from their defaults, as text such as "k=50, axis=1". For a launch of your own
    kernel, ``function`` is the kernel's name, and there is no ``dtype`` or ``shape``.
    """

    function: str
    dtype: str | None
    shape: tuple[int, ...] | None
    arguments: str
    file: str
    line: int


def total_us(launches: Iterable[Launch]) -> float:
    return sum((launch.time_us for launch in launches), 0.0)


@dataclasses.dataclass
class CallKind:
    """The ``count`` calls of one kind. ``slowest`` has the launches of the one that has the highest estimate."""

    call: Call
    count: int = 0
    time_us: float = 0.0
    floor_us: float = 0.0
    slowest: list[Launch] = dataclasses.field(default_factory=list, repr=False)

    def add(self, launches: list[Launch]) -> None:
        """Counts the last of ``launches``. The others are the earlier launches of the same call."""
        self.count += len(launches) == 1
        self.time_us += launches[-1].time_us
        self.floor_us += launches[-1].floor_us
        if total_us(launches) > total_us(self.slowest):
            self.slowest = launches

    def to_dict(self) -> dict[str, Any]:
        shape = None if self.call.shape is None else list(self.call.shape)
        figures = {"count": self.count, "time_us": self.time_us, "floor_us": self.floor_us}
        return {**self.call._asdict(), "shape": shape, **figures}


def _caller() -> tuple[str, int]:
    """The innermost line that belongs to the user's program or to a library of models."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        file = frame.f_code.co_filename
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in _FRAMEWORKS and not _GENERATED.search(file):
            return file, frame.f_lineno
        frame = frame.f_back
    return "", 0


def identify(launch: Launch, call: tuple[Any, ...] | None) -> Call:
    """``call`` comes from the binding, while the launch's caller is still on the stack."""
    if call is None or call[0] not in FUNCTIONS:
        return Call(launch.name, None, None, f"block_dim={launch.block_dim}", *_caller())
    name, x, given, _ = call
    function, describe = FUNCTIONS[name]
    return Call(function, x.dtype.name, x.shape, describe(given), *_caller())
