"""Estimates how long launches would take on the chip. See docs/profiling.md and docs/timing-model.md."""

import contextvars
import functools
import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from .. import _core, settings
from ..support.output_files import replacing
from .calls import CallKind, total_us
from .launch import Launch, pessimistic
from .recorder import Recorder, record
from .report import LEGEND, format_launch
from .table import format_table, to_rows
from .trace import trace_text

Scale = Mapping[str, float] | Literal["unkind"] | None
DEFAULT_LINES = 12
DEFAULT_ROWS = 15
MAX_BYTES = 2**30
_EMPTY = "No kernel was launched."

# The recorders of the profiles that are open in this thread or task, the innermost last.
_open: contextvars.ContextVar[tuple[Recorder, ...]] = contextvars.ContextVar("ascend_reduce.profiles", default=())


class Profile:
    """The launches inside ``with ar.profile()``. Entering it again adds more. Times are estimates, in microseconds."""

    def __init__(self, warm: bool, factors: dict[str, float], max_bytes: int) -> None:
        self._conditions = warm, factors, max_bytes
        _core.Profiler(*self._conditions, record)  # A bad factor raises here, not only when the block is entered.
        self._recorder = Recorder(max_bytes)

    def __enter__(self) -> "Profile":
        recorders = (*_open.get(), self._recorder)
        listener = functools.partial(record, tuple(dict.fromkeys(recorders)))
        settings.override(profiler=_core.Profiler(*self._conditions, listener)).__enter__()
        _open.set(recorders)
        return self

    def __exit__(self, *error: object) -> None:
        _open.set(_open.get()[:-1])
        settings.override().__exit__(*error)

    @property
    def launches(self) -> list[Launch]:
        """The launches that have ended without a fault, in order."""
        return list(self._recorder.launches)

    @property
    def calls(self) -> list[CallKind]:
        """Each kind of call with its count and its estimate, the costliest first."""
        return sorted(self._recorder.kinds.values(), key=lambda kind: -kind.time_us)

    @property
    def time_us(self) -> float:
        """The sum of the launches' estimates, with the time to start their cores."""
        return total_us(self.launches)

    @property
    def floor_us(self) -> float:
        """A reference time: that of starting the launches and streaming their arguments. A kernel can be faster."""
        return sum((launch.floor_us for launch in self.launches), 0.0)

    def table(self, rows: int | None = DEFAULT_ROWS) -> str:
        """One row for each kind of call, the costliest first. With more kinds than ``rows``, the last row sums up."""
        if rows is not None and rows < 1:
            raise ValueError(f"rows is {rows}, but must be at least 1, or None for all")
        return format_table(to_rows(self.calls), rows) if self.calls else _EMPTY

    def report(self, lines: int = DEFAULT_LINES) -> str:
        """The details of the slowest call in each row of the table, with ``lines`` source lines, and a legend."""
        if lines < 0:
            raise ValueError(f"lines is {lines}, but must be at least 0")
        rows, has_many = to_rows(self.calls), self._has_many_calls()
        parts = [format_table(rows, None)] if has_many else []
        for row in rows:
            slowest = max((kind.slowest for kind in row.kinds), key=total_us)
            if has_many:
                parts.append(row.heading)
            parts += [format_launch(launch, lines) for launch in slowest]
            if len(slowest) > 1:
                parts.append(f"{len(slowest)} launches: an estimated {total_us(slowest):,.2f} us")
        return "\n\n".join([*parts, LEGEND]) if rows else _EMPTY

    def _has_many_calls(self) -> bool:
        return sum(kind.count for kind in self.calls) > 1

    def __repr__(self) -> str:
        return f"<Profile: an estimated {self.time_us:,.2f} us, floor {self.floor_us:,.2f} us>"

    def __str__(self) -> str:
        return (
            f"{self.table()}\nCall report() for the details of each row." if self._has_many_calls() else self.report()
        )

    def to_dict(self) -> dict[str, Any]:
        """Everything in the report and more, ready for ``json.dumps``."""
        return {
            "estimated": True,
            "time_us": self.time_us,
            "floor_us": self.floor_us,
            "calls": [kind.to_dict() for kind in self.calls],
            "launches": [launch.to_dict() for launch in self.launches],
        }

    def save_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes a Chrome trace, with a track for each core and pipe, for https://ui.perfetto.dev."""
        with replacing(Path(path)) as file:
            file.writelines(piece.encode() for piece in trace_text(self.launches))

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the timeline, in the format that the name's suffix gives: .png, .svg or .pdf. Needs matplotlib."""
        from .plot import draw

        figure = draw(self.launches)
        with replacing(Path(path)) as file:
            figure.savefig(file, format=Path(path).suffix[1:].lower() or "png")


def _factors(scale: Scale) -> dict[str, float]:
    if scale is None:
        return {}
    if scale == "unkind":
        return pessimistic()
    wanted = f"scale is {scale!r}; it must be 'unkind' or a dict of constants' names and numbers"
    if isinstance(scale, str):
        raise ValueError(wanted)
    if not isinstance(scale, Mapping) or not all(
        isinstance(name, str) and isinstance(factor, numbers.Real) for name, factor in scale.items()
    ):
        raise TypeError(wanted)
    return {name: float(factor) for name, factor in scale.items()}


def profile(*, l2: Literal["cold", "warm"] = "cold", scale: Scale = None, max_bytes: int = MAX_BYTES) -> Profile:
    """Estimates the device time of every launch that this thread or task makes inside the block.

    A block around this one counts the same launches, as this one estimates them.

    Args:
        l2: Whether each launch starts with an empty L2 cache, or finds its arguments there as far as they fit.
        scale: Makes some of the model's uncertain costs higher or lower, each by a factor, as in
            ``{"sync_all": 2}``. ``"unkind"`` is the pessimistic setting, which doubles them all.
        max_bytes: The most memory for the launches' logs of instructions. A launch that alone needs more raises
            MemoryError. Once the logs together reach it, later launches have all their figures, but no timeline.
    """
    if l2 not in ("cold", "warm"):
        raise ValueError(f"l2 is {l2!r}; it must be 'cold' or 'warm'")
    if not (isinstance(max_bytes, numbers.Integral) and 0 < max_bytes < 2**63):
        raise ValueError(f"max_bytes is {max_bytes!r}; it must be a positive integer")
    return Profile(l2 == "warm", _factors(scale), int(max_bytes))
