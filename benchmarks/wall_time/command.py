"""Times the simulator beside NumPy, PyTorch and ONNX Runtime. The exit status is 1 if a target is missed.

Each library runs in its own process on all cores. They take turns for several rounds, and a case's speedup is the
median of its rounds' ratios. The input is the same for all, and as warm in the caches as its size allows.
"""

import argparse
import contextlib
import dataclasses
import json
import os
import platform
import sys
from pathlib import Path
from typing import Any

from ascend_reduce import _core

from ..cases import FAMILIES, Case
from . import report
from .measure import OURS, Bench, Measurement
from .suites import SEED, SUITES, peers


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--op", nargs="+", choices=FAMILIES, default=list(FAMILIES), help="families of operators")
    parser.add_argument("--suite", nargs="+", choices=SUITES, default=["fresh"], help="default: fresh")
    parser.add_argument("--case", nargs="+", default=[""], metavar="TEXT", help="cases with this in their name or type")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N", help="default: 3")
    sets = _core.instruction_sets()
    parser.add_argument("--instruction-set", choices=sets, default=sets[0], help="ours; default: the best")
    parser.add_argument(
        "--quick",
        nargs="?",
        type=Path,
        const=Path("build/peer-times.json"),
        metavar="FILE",
        help="for tuning: time the peers only once, and keep their times in FILE (default: %(const)s)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, and the table to stderr")
    return parser.parse_args()


def measure(bench: Bench, suite: str, case: Case, cache: Path | None) -> Measurement:
    kept = json.loads(cache.read_text()) if cache and cache.exists() else {}
    key = repr(dataclasses.replace(case, name=""))
    result = bench.measure(case, peers(suite), kept.get(key))
    if cache and key not in kept:
        kept[key] = {library: rounds for library, rounds in result.rounds.items() if library not in OURS}
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(kept))
    return result


def main() -> int:
    args = parse_arguments()
    out = sys.stderr if args.json else sys.stdout
    host = {"machine": platform.machine(), "cores": os.cpu_count(), "instruction_set": args.instruction_set}
    host["BENCHMARK_SEED"] = SEED
    print(", ".join(f"{name} {value}" for name, value in host.items()), report.LEGEND, sep="\n", file=out)
    groups: list[dict[str, Any]] = []
    with contextlib.closing(Bench(args.instruction_set, args.rounds)) as bench:
        for suite, family in [(suite, family) for suite in args.suite for family in args.op]:
            cases = [c for c in SUITES[suite](family) if any(text in c.name or text == c.dtype for text in args.case)]
            if not cases:
                continue
            print(f"\n{family}, {suite}\n{report.HEADER}", file=out)
            results = []
            for case in cases:
                results.append(measure(bench, suite, case, args.quick))
                print(report.row(results[-1]), file=out, flush=True)
            figures = report.figures(suite, family, results)
            print(*figures, sep="\n", file=out)
            records = {"cases": list(map(report.record, results)), "figures": list(map(dataclasses.asdict, figures))}
            groups.append({"suite": suite, "family": family, **records})
    if not groups:
        print(f"no case matches {' or '.join(args.case)}", file=sys.stderr)
        return 2
    if args.json:
        print(json.dumps({"host": host, "groups": groups}, indent=1))
    return 0 if all(figure["met"] for group in groups for figure in group["figures"]) else 1
