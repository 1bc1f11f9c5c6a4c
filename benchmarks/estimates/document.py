"""Rewrites the estimates' tables and pictures in docs/ and benchmarks/RESULTS.md."""

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.profiling.launch import pessimistic
from ascend_reduce.samples import random_array

from .. import pages
from ..tables import Table, grouped
from . import calibration, ordinary, results, top_k_top_p, workloads
from .results import Conditions, Estimate

HEADLINE_SETTINGS = {
    "910B2": Conditions(),
    "Pessimistic": Conditions(scale="unkind"),
    "Optimistic": Conditions(scale=dict.fromkeys(pessimistic(), 0.5)),
    "910B3": Conditions(soc="Ascend910B3"),
    "910B4": Conditions(soc="Ascend910B4"),
}
CLIFFS_LISTED = 8


def _headline(title: str, runs: list[list[Estimate]]) -> Table:
    """Each cell is a geometric mean, with the worst case in brackets."""
    table = Table([title, "Cases", *list(HEADLINE_SETTINGS)[: len(runs)]], [])
    for group, members in results.by_group_and_part(runs[0]).items():
        figures = (results.mean_and_worst(results.by_group_and_part(run)[group]) for run in runs)
        cells = [f"{mean:,.2f}x ({worst:,.2f}x)" for mean, worst in figures]
        table.rows.append([group, str(len(members)), *cells])
    return table


def _sampling(cold: list[Estimate], warm: list[Estimate], note: str) -> Table:
    pairs = [pair for pair in zip(cold, warm, strict=True) if pair[0].workload.note == note]
    table = Table(["Logits", "Floor", *results.by_group(cold)], [])
    rows = grouped(pairs, lambda pair: "{} {} x {:,}".format(pair[0].workload.dtype, *pair[0].workload.shape))
    for logits, row in rows.items():
        cells = [f"{cold.time_us:,.1f} / {warm.time_us:,.1f}" for cold, warm in row]
        table.rows.append([logits, f"{row[0][0].floor_us:,.1f}", *cells])
    return table


def _constants() -> Table:
    rows = [
        [f"`{row['name']}`", f"{row['value']:g} {row['unit']}", row["confidence"], row["source"]]
        for row in _core.timing_constants()
    ]
    return Table(["Constant", "Value", "Confidence", "Source"], rows)


def _vector_timings() -> Table:
    table = Table(
        ["Instructions", "Repeat, 16-bit", "32-bit", "Fixed", "Ragged", "Latency", "Confidence", "Source"], []
    )
    for alike in grouped(_core.vector_timings(), lambda row: str(row | {"name": ""})).values():
        cycles = [f"{alike[0][name]:g}" for name in ("repeat16", "repeat32", "fixed", "ragged", "latency")]
        table.rows.append(
            [", ".join(row["name"] for row in alike), *cycles, alike[0]["confidence"], alike[0]["source"]]
        )
    return table


def rewrite() -> None:
    from . import charts  # only this command needs matplotlib

    settings = list(HEADLINE_SETTINGS.values())
    cases = results.estimate(workloads.cases(), settings)
    vendor = results.estimate(workloads.vendor(), settings[:3])  # its measurements are of one chip
    cold, warm = results.estimate(workloads.sampling(), [Conditions(), Conditions(l2="warm")])
    [sweep] = results.estimate(workloads.sweep(), [Conditions()])
    comparisons = list(calibration.compare(calibration.published()))
    tables = {
        "floor": _headline("Estimate over floor", cases),
        "vendor": _headline("Vendor's measurement over our estimate", vendor),
        "cases": results.case_table(cases[0]),
        "vendor-cases": results.case_table(vendor[0]),
        "sampling": _sampling(cold, warm, ""),
        "sampling-masked": _sampling(cold, warm, "masked"),
        "top-k-top-p": top_k_top_p.measure()[0],
        "ordinary": ordinary.measure()[0],
        "sweep": results.group_table(sweep),
        "cliffs": results.case_table(results.worst_first(sweep)[:CLIFFS_LISTED]),
        "error": calibration.summary_table(comparisons),
        "error-by-family": calibration.family_table(comparisons),
        "constants": _constants(),
        "vector-timings": _vector_timings(),
    }
    with ar.profile() as prof:
        ar.argmax(random_array((64, 151_936), "bfloat16"), -1)
    pictures = pages.DOCS / "images"
    prof.save_plot(pictures / "timeline.png")
    charts.against_vendor(vendor[0]).savefig(pictures / "vendor.png")
    charts.model_error(comparisons).savefig(pictures / "model-error.png")
    pages.fill(tables)
    print(*(tables[name] for name in ("floor", "vendor", "sweep", "error")), sep="\n\n")
