"""Estimates how long launches would take on the chip. See docs/profiling.md and docs/timing-model.md."""

import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from .. import _core, settings
from ..support.output_files import replacing
from .launch import Launch, pessimistic
from .report import format_launch
from .trace import trace_text

Scale = Mapping[str, float] | Literal["unkind"] | None
DEFAULT_LINES = 12
MAX_BYTES = 2**30


class Profile:
    """The launches inside ``with ar.profile()``. Entering it again adds more. Times are estimates, in microseconds."""

    def __init__(self, warm: bool, factors: dict[str, float], max_bytes: int) -> None:
        _core.Profiler(warm, factors, max_bytes, None)  # a bad factor raises here, not only when the block is entered
        self._conditions = warm, factors, max_bytes
        self._blocks: list[tuple[_core.Profiler, list[Launch]]] = []

    def __enter__(self) -> "Profile":
        native = _core.Profiler(*self._conditions, settings.current().profiler)
        self._override = settings.override(profiler=native)
        self._override.__enter__()
        self._blocks.append((native, []))
        return self

    def __exit__(self, *error: object) -> None:
        self._override.__exit__(*error)

    @property
    def launches(self) -> list[Launch]:
        """The launches that have ended without a fault, in order."""
        for native, seen in self._blocks:
            seen += map(Launch, native.launches()[len(seen) :])
        return [launch for _, seen in self._blocks for launch in seen]

    @property
    def time_us(self) -> float:
        """The sum of the launches' estimates, with the time to start their cores."""
        return sum((launch.time_us for launch in self.launches), 0.0)

    @property
    def floor_us(self) -> float:
        """A reference time: 4 us for each launch, plus its arguments' bytes at 1.4 TB/s. A kernel can be faster."""
        return sum((launch.floor_us for launch in self.launches), 0.0)

    def report(self, lines: int = DEFAULT_LINES) -> str:
        """Each launch's figures, with its ``lines`` most expensive source lines. ``print(prof)`` shows this."""
        if lines < 0:
            raise ValueError(f"lines is {lines}, but must be at least 0")
        parts = [format_launch(launch, lines) for launch in self.launches]
        if len(parts) > 1:
            parts.append(f"{len(parts)} launches: an estimated {self.time_us:,.2f} us, floor {self.floor_us:,.2f} us")
        return "\n\n".join(parts) or "No kernel was launched."

    def __repr__(self) -> str:
        return f"<Profile: an estimated {self.time_us:,.2f} us, floor {self.floor_us:,.2f} us>"

    def __str__(self) -> str:
        return self.report()

    def to_dict(self) -> dict[str, Any]:
        """Everything in the report and more, ready for ``json.dumps``."""
        launches = [launch.to_dict() for launch in self.launches]
        return {"estimated": True, "time_us": self.time_us, "floor_us": self.floor_us, "launches": launches}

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
        scale: Multiplies the cost behind some of the model's low-confidence constants, as in ``{"sync_all": 2}``.
            ``"unkind"`` is the pessimistic setting, which doubles them all.
        max_bytes: The most memory for the launches' logs of instructions. A launch that alone needs more raises
            MemoryError. Once the logs together reach it, later launches have all their figures, but no timeline.
    """
    if l2 not in ("cold", "warm"):
        raise ValueError(f"l2 is {l2!r}; it must be 'cold' or 'warm'")
    if not isinstance(max_bytes, numbers.Integral) or not 0 < max_bytes < 2**63:
        raise ValueError(f"max_bytes is {max_bytes!r}; it must be a positive integer")
    return Profile(l2 == "warm", _factors(scale), int(max_bytes))
