"""A profile as one table, with a row for each kind of call."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .calls import Call, CallKind

MOST_SHAPES = 4  # If calls from one line differ only in their sizes, and have more shapes than this, they share a row.


class Row(NamedTuple):
    """``kinds`` has the costliest first."""

    kinds: list[CallKind]
    text: str
    place: str

    @property
    def calls(self) -> int:
        return sum(kind.count for kind in self.kinds)

    @property
    def time_us(self) -> float:
        return sum(kind.time_us for kind in self.kinds)

    @property
    def heading(self) -> str:
        """The title of the row's details."""
        place = f" at {self.place}" if self.place else ""
        return f"{self.text}{place}" + (f": the slowest of {self.calls:,} calls" if self.calls > 1 else "")


def _short_path(file: str) -> str:
    """The path from the nearest folder in which Python looks for modules, or from the current one."""
    path = Path(file)
    roots = [Path(root).absolute() for root in (*sys.path, "")]
    return min((str(path.relative_to(root)) for root in roots if path.is_relative_to(root)), key=len, default=file)


def _row(kinds: list[CallKind]) -> Row:
    call = kinds[0].call
    operands = [call.arguments] if call.arguments else []
    if call.shape is not None:
        axes = zip(*(kind.call.shape or () for kind in kinds), strict=True)
        sizes = (f"{min(axis)}..{max(axis)}" if min(axis) < max(axis) else str(axis[0]) for axis in axes)
        operands.insert(0, f"{call.dtype}[{', '.join(sizes)}]")
    place = f"{_short_path(call.file)}:{call.line}" if call.file else ""
    return Row(kinds, f"{call.function}({', '.join(operands)})", place)


def to_rows(kinds: Sequence[CallKind]) -> list[Row]:
    """Both ``kinds`` and the rows have the costliest first."""
    groups: dict[tuple[Call, int], list[CallKind]] = defaultdict(list)
    for kind in kinds:
        groups[kind.call._replace(shape=None), len(kind.call.shape or ())].append(kind)
    rows = []
    for group in groups.values():
        rows += [_row(group)] if len(group) > MOST_SHAPES else [_row([kind]) for kind in group]
    return sorted(rows, key=lambda row: -row.time_us)


def format_table(rows: list[Row], most: int | None) -> str:
    calls, total = sum(row.calls for row in rows), sum(row.time_us for row in rows)
    launches = (launch for row in rows for launch in row.kinds[0].slowest)
    conditions = "; ".join(dict.fromkeys(f"{launch.chip}, {launch.conditions}" for launch in launches))
    if most is not None and len(rows) > most:
        rest = [kind for row in rows[most - 1 :] for kind in row.kinds]
        rows = [*rows[: most - 1], Row(rest, f"{len(rows) - most + 1:,} other kinds of call", "")]
    cells = [("calls", "us each", "us in all", "share", "call", "line")]
    for row in rows:
        figures = (
            f"{row.calls:,}",
            f"{row.time_us / row.calls:,.2f}",
            f"{row.time_us:,.2f}",
            f"{row.time_us / total:.0%}",
        )
        cells.append((*figures, row.text, row.place))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [f"{calls:,} call{'s' * (calls > 1)} on {conditions}: {total:,.2f} us (estimated, not measured)"]
    for line in cells:
        aligned = (f"{cell:{side}{width}}" for cell, side, width in zip(line, ">>>><<", widths, strict=True))
        lines.append(f"  {'  '.join(aligned)}".rstrip())
    return "\n".join(lines)
