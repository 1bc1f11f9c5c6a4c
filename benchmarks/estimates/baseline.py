"""A committed record of estimates. Most of a planner affects only speed, so this is what notices when one breaks."""

import csv
import statistics
from collections.abc import Mapping
from pathlib import Path

from ..tables import grouped
from . import results, workloads

PATH = Path(__file__).parent / "data" / "baseline.csv"
MEAN_TOLERANCE = 0.02  # for the geometric mean of a group
CASE_TOLERANCE = 0.10

Estimates = Mapping[tuple[str, str], float]  # microseconds, by group and name


def measure() -> Estimates:
    """The benchmark's cases, the vendor's cases and some random calls, on a 910B2 with a cold cache."""
    suites = {"cases": workloads.cases(), "vendor": workloads.vendor(), "sweep": workloads.sweep(180)}
    return {
        (f"{suite} {found.workload.group}", found.workload.name): found.time_us
        for suite, members in suites.items()
        for found in results.estimate(members, [results.Conditions()])[0]
    }


def save(estimates: Estimates) -> None:
    with PATH.open("w", newline="") as file:
        rows = [(group, name, f"{time_us:.2f}") for (group, name), time_us in estimates.items()]
        csv.writer(file, lineterminator="\n").writerows([("group", "name", "estimate_us"), *rows])


def load() -> Estimates:
    with PATH.open(newline="") as file:
        return {(row["group"], row["name"]): float(row["estimate_us"]) for row in csv.DictReader(file)}


def mean_ratios(old: Estimates, new: Estimates) -> dict[str, float]:
    """For each group, the geometric mean of the new estimates over the old ones."""
    groups = grouped(old.keys() & new.keys(), lambda key: key[0])
    return {
        name: statistics.geometric_mean(new[key] / old[key] for key in keys) for name, keys in sorted(groups.items())
    }


def regressions(old: Estimates, new: Estimates) -> list[str]:
    """One sentence for each case or group that became too slow, and for each case that only one side has."""
    found = [f"{name} is in only one of the baseline and the benchmark." for _, name in sorted(old.keys() ^ new.keys())]
    for key in sorted(old.keys() & new.keys()):
        if new[key] > old[key] * (1 + CASE_TOLERANCE):
            found.append(f"{key[1]} went from {old[key]:.2f} to {new[key]:.2f} us.")
    for group, ratio in mean_ratios(old, new).items():
        if ratio > 1 + MEAN_TOLERANCE:
            found.append(f"The mean of {group} grew by {ratio - 1:.1%}.")
    return found
