"""What the timing model says about one launch. Every time here is an estimate, in microseconds."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from .. import _core
from .limit import describe_limit

PIPES = ("S", "V", "MTE2", "MTE3")


def pessimistic() -> dict[str, float]:
    """The scale that doubles the cost behind each of the model's low-confidence constants."""
    return {row["name"]: 2.0 for row in _core.timing_constants() if row["confidence"] == "low"}


@dataclasses.dataclass(frozen=True)
class Memory:
    """What a launch's copies moved. HBM and L2 count whole requests, so they can exceed what the kernel asked for."""

    bytes_read: int
    bytes_written: int
    hbm_bytes: int
    l2_bytes: int
    busy_us: float


@dataclasses.dataclass(frozen=True)
class Core:
    """One core over all its blocks. A pipe is active while it has work in flight; ``barrier_us`` is in SyncAll."""

    start_us: float
    end_us: float
    barrier_us: float
    active_us: dict[str, float]

    @property
    def work_us(self) -> float:
        return self.end_us - self.start_us - self.barrier_us


@dataclasses.dataclass(frozen=True)
class Line:
    """The instructions of one kind from one source line, when it is reached through the same ``callers``.

    ``count`` is over all the ``blocks`` that ran the line. Each time is that of the block that spent most there:
    ``pipe_us`` on the instruction's own pipe, of which ``bank_us`` in bank conflicts, and ``issue_us`` on the scalar
    pipe. ``callers`` has the file and the line of up to three calls that led here, the nearest first.
    """

    file: str
    line: int
    op: str
    pipe: str
    count: int
    blocks: int
    pipe_us: float
    bank_us: float
    issue_us: float
    callers: tuple[tuple[str, int], ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @functools.cached_property
    def called_from(self) -> str:
        """The callers as text, such as "rows.h:80 < kernel.h:31"."""
        return " < ".join(f"{PurePath(file).name}:{line}" for file, line in self.callers)

    @functools.cached_property
    def label(self) -> str:
        return f"{self.op} {PurePath(self.file).name}:{self.line}"

    @property
    def cost_us(self) -> float:
        """The time to issue or the time on the line's own pipe, whichever is longer, since the two overlap."""
        return max(self.pipe_us, self.issue_us)


class Slice(NamedTuple):
    """One interval of work. Consecutive scalar instructions make one slice, which has the source line of the first."""

    core: int
    pipe: str
    line: Line
    start_us: float
    end_us: float


class Launch:
    """One launch of an operator or of your own kernel."""

    def __init__(self, native: _core.LaunchProfile) -> None:
        self._native = native
        self.name = native.name
        self.chip = native.chip
        self.block_dim = native.block_dim
        self.time_us = native.time_us
        self.floor_us = native.floor_us

    def __repr__(self) -> str:
        return f"<Launch of {self.name}: an estimated {self.time_us:.2f} us>"

    @property
    def conditions(self) -> str:
        """The cache's state, and any constants that were scaled."""
        scale = self._native.scale
        scaled = (
            ["pessimistic constants"] if scale == pessimistic() else [f"{name} x{by:g}" for name, by in scale.items()]
        )
        return ", ".join(["warm L2" if self._native.warm else "cold L2", *scaled])

    @functools.cached_property
    def memory(self) -> Memory:
        return Memory(**self._native.memory())

    @functools.cached_property
    def cores(self) -> list[Core]:
        return [Core(**core) for core in self._native.cores()]

    @functools.cached_property
    def _lines(self) -> list[Line]:
        """One entry for each of the binding's. Several of those can turn out to be one line, and share its entry."""
        rows = self._native.lines()
        keys = [(row.pop("op"), row.pop("pipe"), *row.pop("places")) for row in rows]
        totals: dict[tuple[Any, ...], dict[str, Any]] = {}
        for key, row in zip(keys, rows, strict=True):
            if (total := totals.setdefault(key, row)) is not row:
                total.update(
                    {name: total[name] + row[name] for name in row}, blocks=max(total["blocks"], row["blocks"])
                )
        lines = {key: Line(key[2][0], key[2][1], key[0], key[1], callers=key[3:], **row) for key, row in totals.items()}
        return [lines[key] for key in keys]

    @property
    def lines(self) -> list[Line]:
        """The kernel's source lines, most expensive first."""
        return sorted(dict.fromkeys(self._lines), key=lambda line: -line.cost_us)

    @property
    def instructions(self) -> dict[str, int]:
        """How many of each instruction all the blocks issued, most frequent first."""
        return dict(Counter(self._native.counts()).most_common())

    @property
    def busiest_core(self) -> Core:
        return max(self.cores, key=lambda core: core.work_us)

    @property
    def pipe_shares(self) -> dict[str, float]:
        """The part of the estimate for which each pipe is active, averaged over the cores."""
        whole = self.time_us * len(self.cores)
        return {pipe: sum(core.active_us[pipe] for core in self.cores) / whole for pipe in PIPES}

    @property
    def balance(self) -> float:
        """The mean work of the cores, divided by that of the busiest core. It is 1 if all are equal."""
        work = [core.work_us for core in self.cores]
        return sum(work) / (len(work) * max(work)) if max(work) > 0 else 1.0

    @property
    def limit(self) -> str:
        """One sentence on what limits the kernel."""
        return describe_limit(self)

    def slices(self) -> Iterator[Slice]:
        """The whole timeline, which each call computes again. A pipe's slices never overlap."""
        for core, pipe, line, start, end in self._native.trace():
            yield Slice(core, PIPES[pipe], self._lines[line], start, end)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "chip": self.chip,
            "block_dim": self.block_dim,
            "conditions": self.conditions,
            "time_us": self.time_us,
            "floor_us": self.floor_us,
            "limit": self.limit,
            "pipe_shares": self.pipe_shares,
            "balance": self.balance,
            "memory": dataclasses.asdict(self.memory),
            "instructions": self.instructions,
            "lines": [{**dataclasses.asdict(line), "callers": list(map(list, line.callers))} for line in self.lines],
            "cores": [dataclasses.asdict(core) for core in self.cores],
        }
