"""Estimated device times, and the calibration of the model behind them."""

import argparse
import dataclasses
import json
import sys
from collections.abc import Iterable

from ascend_reduce.cli.profile import add_model_options, scale
from ascend_reduce.profiling.launch import pessimistic

from ..tables import Table
from . import baseline, calibration, document, ordinary, overhead, results, top_k_top_p, workloads
from .results import Conditions, Estimate
from .workloads import Workload

EXAMPLES = """examples:
  python -m benchmarks.estimates cases --op reduce
  python -m benchmarks.estimates vendor --op top_k --match 1009x1021 --lines 15
  python -m benchmarks.estimates sampling --l2 warm --match bfloat16 --match k=50
  python -m benchmarks.estimates sweep --op arg --count 500 --soc Ascend910B3 --unkind --json"""

SUITES = {
    "cases": "the benchmark's cases against the floor",
    "vendor": "the cases that the vendor has timed, against its measurements",
    "sampling": "top-k over a language model's logits",
    "sweep": "random calls, ranked by estimate over floor",
}
WITH_TARGETS = {
    "ordinary": ("sorted, smooth, padded and tied data against random data, on random shapes", ordinary.measure),
    "top-k-top-p": ("top_k_top_p against a plain copy, on random shapes", top_k_top_p.measure),
}


def _parser() -> argparse.ArgumentParser:
    output = argparse.ArgumentParser(add_help=False)
    output.add_argument("--json", action="store_true", help="print every figure as JSON")
    choice = argparse.ArgumentParser(add_help=False, parents=[output])
    choice.add_argument("--op", choices=workloads.FAMILIES, help="only this family of operators")
    choice.add_argument("--match", action="append", default=[], metavar="TEXT", help="only cases with TEXT in the name")
    choice.add_argument("--soc", default=Conditions.soc, help="the chip; Ascend910B3 and Ascend910B4 have 40 cores")
    suite = argparse.ArgumentParser(add_help=False, parents=[choice])
    add_model_options(suite)
    suite.add_argument("--lines", type=int, default=0, help="also print each case's profile, with so many lines")

    parser = argparse.ArgumentParser(
        "python -m benchmarks.estimates",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in SUITES.items():
        commands.add_parser(name, parents=[suite], help=summary).set_defaults(run=_suite)
    sweep = commands.choices["sweep"]
    sweep.add_argument("--count", type=int, default=workloads.SWEEP_COUNT, help="calls, before --op and --match")
    sweep.add_argument("--seed", type=int, default=0)
    sweep.add_argument("--max-mib", type=int, default=workloads.SWEEP_MIB, help="the size of the largest input")
    sweep.add_argument("--worst", type=int, default=25, help="how many calls to list")
    summary = "cases and vendor, with each low-confidence constant halved and doubled in turn"
    commands.add_parser("sensitivity", parents=[choice], help=summary).set_defaults(run=_sensitivity)
    summary = "the model's estimates beside published measurements"
    commands.add_parser("calibrate", parents=[output], help=summary).set_defaults(run=_calibrate)
    for name, (summary, measure) in WITH_TARGETS.items():
        drawn = commands.add_parser(name, help=summary)
        drawn.add_argument("--seed", type=int, default=0, help="of the shapes and the data")
        drawn.set_defaults(run=_with_targets, measure=measure)
    summary = "the wall time of a profiled run against a plain one"
    commands.add_parser("overhead", help=summary).set_defaults(run=_overhead)
    compare = commands.add_parser("baseline", help="compare the estimates with the committed ones, as CI does")
    compare.add_argument("--save", action="store_true", help="replace the committed ones")
    compare.set_defaults(run=_baseline)
    summary = "rewrite the estimates' tables and pictures in docs/ and benchmarks/RESULTS.md"
    commands.add_parser("document", help=summary).set_defaults(run=lambda _: document.rewrite())
    return parser


def _chosen(candidates: Iterable[Workload], args: argparse.Namespace) -> list[Workload]:
    chosen = [
        workload
        for workload in candidates
        if (args.op is None or workload.family == args.op) and all(text in workload.name for text in args.match)
    ]
    if not chosen:
        raise ValueError("no case fits --op and --match")
    return chosen


def _suite(args: argparse.Namespace) -> None:
    if args.command == "sweep":
        candidates = workloads.sweep(args.count, args.seed, args.max_mib)
    else:
        candidates = getattr(workloads, args.command)()
    conditions = Conditions(args.soc, args.l2, scale(args))
    [estimates] = results.estimate(_chosen(candidates, args), [conditions], args.lines)
    listed = estimates
    if args.command == "sweep":
        estimates = results.worst_first(estimates)
        listed = estimates[: args.worst]
    if args.json:
        _print_json(conditions, estimates)
        return
    for found in listed if args.lines else []:
        print(found.workload.name, found.report, sep="\n", end="\n\n")
    print(results.case_table(listed, explain=True), results.group_table(estimates), sep="\n\n")


def _print_json(conditions: Conditions, estimates: list[Estimate]) -> None:
    groups = {
        group: dict(zip(("geometric_mean", "worst"), results.mean_and_worst(members), strict=True))
        for group, members in results.by_group(estimates).items()
    }
    cases = [found.to_dict() for found in estimates]
    print(json.dumps({**dataclasses.asdict(conditions), "groups": groups, "cases": cases}, indent=1))


def _sensitivity(args: argparse.Namespace) -> None:
    scales: dict[str, dict[str, float]] = {"none": {}}
    scales |= {f"{name} x{factor:g}": {name: factor} for name in pessimistic() for factor in (0.5, 2)}
    chosen = _chosen([*workloads.cases(), *workloads.vendor()], args)
    runs = results.estimate(chosen, [Conditions(args.soc, scale=factors) for factors in scales.values()])
    means = {
        name: {group: results.mean_and_worst(members)[0] for group, members in results.by_group(run).items()}
        for name, run in zip(scales, runs, strict=True)
    }
    if args.json:
        print(json.dumps(means, indent=1))
        return
    print("Geometric means: estimate over floor, and for the vendor's cases its measurement over our estimate.\n")
    rows = [[name, *(f"{mean:.2f}x" for mean in row.values())] for name, row in means.items()]
    print(Table(["Cost scaled", *means["none"]], rows))


def _calibrate(args: argparse.Namespace) -> None:
    found = list(calibration.compare(calibration.published()))
    if args.json:
        print(json.dumps([{**dataclasses.asdict(row), "error": row.error} for row in found], indent=1))
    else:
        tables = calibration.case_table(found), calibration.family_table(found), calibration.summary_table(found)
        print(*tables, sep="\n\n")


def _baseline(args: argparse.Namespace) -> None:
    new = baseline.measure()
    if args.save:
        baseline.save(new)
        return
    old = baseline.load()
    rows = [[group, f"{ratio:.3f}x"] for group, ratio in baseline.mean_ratios(old, new).items()]
    print(Table(["Group", "Estimate over the baseline's"], rows))
    if regressions := baseline.regressions(old, new):
        sys.exit("\n".join(regressions))


def _with_targets(args: argparse.Namespace) -> None:
    table, missed = args.measure(args.seed)
    print(table)
    if missed:
        sys.exit("\n".join(missed))


def _overhead(_: argparse.Namespace) -> None:
    table, met = overhead.measure()
    print(table, f"The target of {overhead.TARGET:g}x is {'met' if met else 'MISSED'}.", sep="\n\n")


if __name__ == "__main__":
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
