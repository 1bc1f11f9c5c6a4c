"""Holds the timing model against published measurements, by running their access patterns on the simulator."""

import csv
import dataclasses
import functools
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import ascend_reduce as ar

from ..tables import Table, grouped

HERE = Path(__file__).parent
FAR_OFF = 0.30
LOOP_ONLY = ("add_in_banks", "reduce_chain")  # their published times leave the launch out


@dataclasses.dataclass(frozen=True)
class Comparison:
    use: str
    family: str
    case: str
    source: str
    measured_us: float
    estimate_us: float

    @property
    def error(self) -> float:
        return self.estimate_us / self.measured_us - 1


@functools.cache
def _kernel(pattern: str) -> ar.sim.Kernel:
    return ar.sim.build(HERE / "patterns.cpp", entry=pattern)


def _arguments(pattern: str, given: dict[str, int]) -> list[int | np.ndarray]:
    """A pattern's arrays, followed by its numbers. Zeros that are only read take no memory."""
    sizes = []
    if pattern == "stream":
        defaults = {"size": 0, "inputs": 1, "tile": 32768, "buffers": 2, "bypass": 0, "skew": 0, "scalar": 0}
        given = defaults | given
        sizes = [given["size"]] * 3
    elif pattern == "regroup":
        sizes = [2 * given["side"] ** 2] * 2
    elif pattern == "copy_rows":
        sizes = [given["rows"] * given["pitch"] * copies for copies in (1, given["copies"])]
    elif "rows" in given:
        sizes = [given["rows"] * given["pitch"]]
    return [*(np.zeros(size, np.uint8) for size in sizes), *given.values()]


def _estimate(row: dict[str, str]) -> float:
    given = {name: int(value, 0) for name, value in (pair.split("=") for pair in row["arguments"].split())}
    sample = given.pop("sample", 1)  # one part in so many stands for a loop that is slow to simulate
    if sample > 1:
        given["size"] //= sample
    with ar.config(soc=row["chip"], check=False), ar.profile(l2="warm" if row["l2"] == "warm" else "cold") as prof:
        _kernel(row["pattern"]).launch(int(row["cores"]), *_arguments(row["pattern"], given))
    start = prof.launches[0].cores[0].start_us
    return (prof.time_us - start) * sample + (0 if row["pattern"] in LOOP_ONLY else start)


def published() -> list[dict[str, str]]:
    with (HERE / "data" / "patterns.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def compare(rows: Sequence[dict[str, str]]) -> Iterator[Comparison]:
    for row in rows:
        yield Comparison(
            row["use"], row["family"], row["case"], row["source"], float(row["measured_us"]), _estimate(row)
        )


def median_error(comparisons: Sequence[Comparison]) -> float:
    return statistics.median(abs(comparison.error) for comparison in comparisons)


def case_table(comparisons: Sequence[Comparison]) -> Table:
    return Table(
        ["Family", "Case", "Measured (µs)", "Estimate (µs)", "Error"],
        [[c.family, c.case, f"{c.measured_us:,.2f}", f"{c.estimate_us:,.2f}", f"{c.error:+.1%}"] for c in comparisons],
    )


def family_table(comparisons: Sequence[Comparison]) -> Table:
    table = Table(["Family", "Source", "Use", "Cases", "Median error", "Least", "Greatest"], [])
    for family, group in grouped(comparisons, lambda comparison: comparison.family).items():
        errors = [comparison.error for comparison in group]
        figures = [f"{median_error(group):.1%}", f"{min(errors):+.0%}", f"{max(errors):+.0%}"]
        table.rows.append([family, group[0].source, group[0].use, str(len(group)), *figures])
    return table


def summary_table(comparisons: Sequence[Comparison]) -> Table:
    table = Table(["Measurements", "Cases", "Median error", f"Families with a case off by over {FAR_OFF:.0%}"], [])
    for use, group in grouped(comparisons, lambda comparison: comparison.use).items():
        far = dict.fromkeys(comparison.family for comparison in group if abs(comparison.error) > FAR_OFF)
        table.rows.append([use, str(len(group)), f"{median_error(group):.1%}", "; ".join(far) or "none"])
    return table
