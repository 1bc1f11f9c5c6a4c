"""The estimate of top_k_top_p over that of a plain copy of its logits."""

import statistics

import ascend_reduce as ar

from ..cases import logits
from ..tables import Table, grouped

TARGETS = {logits.SMALL_K: 2, logits.SMALL_NUCLEUS: 2.5, logits.OTHER: 5}
SHAPES = 12

Ratios = list[tuple[logits.Call, str, float]]  # Each has the type of its logits.


def _ratios(seed: int, rows: tuple[int, int]) -> Ratios:
    ratios = []
    for call, x, arguments in logits.draw(seed, SHAPES, rows):
        with ar.config(check=False), ar.profile() as prof:
            ar.reduce_max(x, [])
            ar.top_k_top_p(x, **arguments)
        copy, ours = prof.launches
        ratios.append((call, x.dtype.name, ours.time_us / copy.time_us))
    return ratios


def _mean(ratios: Ratios) -> float:
    return statistics.geometric_mean(ratio for _, _, ratio in ratios)


def _row(name: str, batches: Ratios, singles: Ratios) -> list[str]:
    wide = [each for each in batches if each[1] == "float32"]
    narrow = [each for each in batches if each[1] != "float32"]
    figures = [_mean(batches), _mean(wide), _mean(narrow), max(ratio for _, _, ratio in batches), _mean(singles)]
    return [name, *(f"{figure:.2f}x" for figure in figures)]


def measure(seed: int = 0) -> tuple[Table, list[str]]:
    """Gives the table, and a sentence for each target that is missed."""
    batches = grouped(_ratios(seed, logits.ROWS), lambda each: each[0].name)
    singles = grouped(_ratios(seed, (1, 1)), lambda each: each[0].name)
    table = Table(["Estimate over a copy's", "Geometric mean", "float32", "16-bit", "Worst", "A batch of one"], [])
    missed = []
    for group, calls in grouped(logits.CALLS, lambda call: call.group).items():
        of_group = [[each for call in calls for each in ratios[call.name]] for ratios in (batches, singles)]
        table.rows.append(_row(f"**{group}**", *of_group))
        table.rows += [_row(call.name, batches[call.name], singles[call.name]) for call in calls]
        if _mean(of_group[0]) > TARGETS[group]:
            missed.append(f"The target of {TARGETS[group]:g}x is MISSED for: {group}.")
    return table, missed
