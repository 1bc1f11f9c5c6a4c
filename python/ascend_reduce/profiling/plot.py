"""Launches as a picture. Needs matplotlib, from the ``plot`` extra."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from .launch import PIPES, Launch, Line, Slice
from .trace import timeline

CORES_SHOWN = 4
COLUMNS = 600
PIPE_LABELS = {"S": "scalar", "V": "vector", "MTE2": "copy in", "MTE3": "copy out"}
LINE_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#7b52ab")
OTHER_COLOUR = "#a5abb3"
WAIT_COLOUR = "#e8e2cf"


def draw(launches: Sequence[Launch]) -> Figure:
    """Above, how many cores have each pipe active. Below, some cores' pipes, coloured by source line."""
    if not launches:
        raise ValueError("there is nothing to plot, because no kernel was launched")
    slices = [piece for _, piece in timeline(launches)]
    end = sum(launch.time_us for launch in launches)
    cores = 1 + max((piece.core for piece in slices), default=0)
    shown = sorted({round(core) for core in np.linspace(0, cores - 1, CORES_SHOWN)})

    figure = Figure(figsize=(12, 3.6 + 0.95 * len(shown)), dpi=120, layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=[1.6, len(shown)])
    _draw_activity(above, slices, end, cores)
    _draw_cores(below, [piece for piece in slices if piece.core in shown], shown)
    below.set_xlim(0, end)
    below.set_xlabel("estimated time (µs)")
    names = ", ".join(dict.fromkeys(launch.name for launch in launches))
    floor = sum(launch.floor_us for launch in launches)
    title = (
        f"{names} on {launches[0].chip}, {launches[0].conditions}: an estimated {end:,.1f} µs, floor {floor:,.1f} µs"
    )
    figure.suptitle(title, x=0.01, horizontalalignment="left", parse_math=False)
    return figure


def _draw_activity(axes: Axes, slices: Sequence[Slice], end: float, cores: int) -> None:
    edges = np.linspace(0, end, COLUMNS + 1)
    for row, pipe in enumerate(PIPES):
        spans = [(piece.start_us, piece.end_us) for piece in slices if piece.pipe == pipe and not _waits(piece.line)]
        starts, ends = np.array(spans).reshape(-1, 2).T
        active = np.diff(_time_since(starts, edges) - _time_since(ends, edges)) / np.diff(edges)
        axes.stairs(row - 0.88 * active / cores, edges, baseline=row, fill=True, color="#4a5568")
        axes.axhline(row, color=OTHER_COLOUR, linewidth=0.5)
    axes.set_ylim(len(PIPES) - 0.95, -1)
    axes.set_yticks(np.arange(len(PIPES)) - 0.4, [f"{PIPE_LABELS[pipe]} ({pipe})" for pipe in PIPES], fontsize=8)
    _style(axes, f"Share of the cores ({cores}) on which each pipe is active")


def _time_since(moments: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each edge, the sum of the times since all the moments before it."""
    moments = np.sort(moments)
    before = np.searchsorted(moments, edges)
    return np.asarray(before * edges - np.concatenate([[0], np.cumsum(moments)])[before])


def _waits(line: Line) -> bool:
    return line.op == "SyncAll"


def _draw_cores(axes: Axes, slices: Sequence[Slice], cores: Sequence[int]) -> None:
    rows = {(core, pipe): i * (len(PIPES) + 0.6) + j for i, core in enumerate(cores) for j, pipe in enumerate(PIPES)}
    times: Counter[str] = Counter()
    for piece in slices:
        if not _waits(piece.line):
            times[piece.line.label] += round(1e6 * (piece.end_us - piece.start_us))
    colours = {label: colour for (label, _), colour in zip(times.most_common(), LINE_COLOURS, strict=False)}
    colours |= {"other lines": OTHER_COLOUR, "waiting in SyncAll": WAIT_COLOUR}

    boxes = defaultdict(list)
    for core, pipe, line, start, end in slices:
        label = "waiting in SyncAll" if _waits(line) else line.label if line.label in colours else "other lines"
        top, bottom = rows[core, pipe] - 0.42, rows[core, pipe] + 0.42
        boxes[label].append([(start, top), (end, top), (end, bottom), (start, bottom)])
    for label in filter(boxes.__contains__, colours):
        axes.add_collection(PolyCollection(boxes[label], facecolors=colours[label], lw=0, snap=False, label=label))
    axes.set_ylim(max(rows.values()) + 0.7, -0.7)
    axes.set_yticks(
        list(rows.values()), [f"core {core}  {pipe:>4}" for core, pipe in rows], fontsize=8, family="monospace"
    )
    _style(axes, "What some of the cores do")
    if boxes:
        legend = axes.legend(
            loc="upper center", bbox_to_anchor=(0.5, -0.45 / len(cores) - 0.02), ncols=5, fontsize=8, frameon=False
        )
        for text in legend.get_texts():
            text.set_parse_math(False)


def _style(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
