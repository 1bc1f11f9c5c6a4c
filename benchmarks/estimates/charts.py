"""The charts in the documents."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ..tables import grouped
from . import results
from .calibration import FAR_OFF, Comparison
from .results import Estimate

OURS, THEIRS, THIRD, GREY = "#0072b2", "#d55e00", "#009e73", "#a5abb3"


def against_vendor(estimates: Sequence[Estimate]) -> Figure:
    groups = {name: group for name, group in results.by_group(estimates).items() if name != "integer TopK"}
    figure = Figure(figsize=(10, 13), dpi=110, layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, height_ratios=[len(group) for group in groups.values()])
    for axes, (name, group) in zip(panels, groups.items(), strict=True):
        group.sort(key=lambda found: found.floor_us)
        rows = range(len(group))
        ours = [found.time_us for found in group]
        theirs = [found.time_us * found.speed_up for found in group]
        axes.hlines(rows, ours, theirs, color=GREY, linewidth=1, zorder=1)
        axes.scatter([found.floor_us for found in group], rows, marker="|", color="black", zorder=3, label="floor")
        axes.scatter(ours, rows, color=OURS, label="ascend-reduce, estimated")
        axes.scatter(theirs, rows, color=THEIRS, marker="s", label="built-in operator, measured")
        axes.set_yticks(rows, [found.workload.name.partition(" ")[2] for found in group], fontsize=8)
        axes.set(xscale="log", ylim=(len(group) - 0.4, -0.6))
        axes.set_title(f"{name} on a 910B2", loc="left", fontsize=10)
        axes.grid(axis="x", linewidth=0.4)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].legend(loc="upper right", fontsize=9)
    panels[-1].set_xlabel("time (µs); less is better")
    return figure


def model_error(comparisons: Sequence[Comparison]) -> Figure:
    figure = Figure(figsize=(10, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    uses = grouped(comparisons, lambda comparison: comparison.use)
    for (use, group), colour, marker in zip(uses.items(), (OURS, THIRD, THEIRS), "o^s", strict=True):
        errors = [100 * comparison.error for comparison in group]
        axes.scatter([comparison.measured_us for comparison in group], errors, 22, colour, marker=marker, label=use)
    axes.axhline(0, color="black", linewidth=0.6)
    for side in (-100, 100):
        axes.axhline(side * FAR_OFF, color=GREY, linewidth=0.8, linestyle="--")
    axes.set(xscale="log", xlabel="published measurement (µs)", ylabel="error of the estimate (%)")
    axes.set_title("Below zero, the model is too optimistic", loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", ncols=3, framealpha=1, fontsize=9)
    return figure
