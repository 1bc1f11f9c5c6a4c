"""Check every operator, type and strategy against NumPy, on the simulator or on a card.

A case is a JSON object with op, shape, dtype and the function's own keywords. It runs on ordinary and hostile values.
"""

import argparse
import contextlib
import functools
import json
import math
import shlex
import sys
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import npu
from .._core import __version__
from ..settings import Settings, config, current
from ..support import signals
from ..support.output_files import check_output, discard
from ..verify import baseline, builtin, cann_operators, case, checks, report
from ..verify.record import Files, Record
from ..verify.runner import Outcome, Runner
from ..verify.worker import Worker, WorkerDied
from .options import add_chip_options, given_settings, seed

EXAMPLE = """
ascend-reduce verify
ascend-reduce verify --device npu --save results.json
ascend-reduce verify --case '{"op": "topk", "shape": [32, 1000], "dtype": "float16", "k": 5}'
ascend-reduce verify --cases shapes.jsonl --baseline before.json --max-slowdown 2% --junit report.xml
"""

_DEFAULT_SLOWDOWN = 2.0
_FAILURES_IN_FULL = 10
_PROGRESS_LINES = 10
_LONGEST_TIMEOUT = 1e6


def percent(text: str) -> float:
    value = float(text.strip().removesuffix("%"))
    if not 0 <= value < math.inf:
        raise ValueError(text)
    return value


def seconds(text: str) -> float:
    value = float(text.strip().removesuffix("s"))
    if not 0 < value <= _LONGEST_TIMEOUT:
        raise argparse.ArgumentTypeError(f"it is {text}, but must be above 0 and at most {_LONGEST_TIMEOUT:,.0f}")
    return value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("cases, instead of the built-in ones")
    group.add_argument("--cases", type=Path, action="append", default=[], metavar="FILE", help="JSON Lines")
    group.add_argument("--case", action="append", default=[], metavar="JSON", help="one case")
    group = parser.add_argument_group("where and how")
    group.add_argument("--device", choices=("sim", "npu"), default="sim", help="default: sim")
    add_chip_options(group, with_threads=True, default_soc=f"the card's, or {Settings.soc}")
    group.add_argument("--seed", type=seed, default=0, help="of the inputs; default: 0")
    timeout = f"{checks.BASE_SECONDS}, plus {checks.SECONDS_PER_MILLION_ELEMENTS} for each million elements"
    group.add_argument("--timeout", type=seconds, metavar="SECONDS", help=f"for each call; default: {timeout}")
    group = parser.add_argument_group("reports")
    group.add_argument("--save", type=Path, metavar="FILE", help="record each case's plan and times, as JSON")
    group.add_argument("--json", action="store_true", help="print that JSON instead of a table")
    group.add_argument("--junit", type=Path, metavar="FILE", help="write a report for CI")
    group.add_argument("--baseline", type=Path, metavar="FILE", help="list what changed since that --save")
    slowdown = f"fail if an estimate has grown by more; default: {_DEFAULT_SLOWDOWN:g}"
    group.add_argument("--max-slowdown", type=percent, metavar="PERCENT", help=slowdown)


def _check_options(args: argparse.Namespace) -> None:
    """Runs before any case, so that a bad option wastes no time and overwrites no file."""
    if args.max_slowdown is not None and args.baseline is None:
        raise ValueError("--max-slowdown needs --baseline")
    check_output("--save", args.save, [*args.cases, args.junit])
    check_output("--junit", args.junit, [*args.cases, args.baseline])


def _open_card(settings: dict[str, Any]) -> tuple[str, bool]:
    """Runs in the worker process. It also refuses the settings that only the simulator has."""
    config(device="npu", **settings)
    return npu.card()


def _choose_device(args: argparse.Namespace, worker: Worker) -> str:
    """Gives a description of what the cases will run on. With a card, ``args.soc`` becomes the card's chip."""
    asked = Settings(soc=args.soc or current().soc).soc
    if args.device == "sim":
        return f"the simulator ({asked})"
    try:
        chip, simulated = worker.call(_open_card, given_settings(args))
    except WorkerDied as error:
        raise npu.DeviceError(f"no NPU can be used: CANN did not start, and {error}") from None
    try:
        chip = Settings(soc=chip).soc
    except ValueError as error:
        raise ValueError(f"the card's chip cannot be verified: {error}") from None
    if args.soc is not None and asked != chip:
        raise ValueError(f"--soc is {asked}, but the card's chip is {chip}; leave --soc out")
    args.soc = chip
    if simulated:
        return f"the simulated ACL runtime ({chip}), whose measured times are the host's"
    return f"a card ({chip})"


def _find_cann_operators(args: argparse.Namespace, worker: Worker) -> tuple[set[str], str | None]:
    """Gives the result of ``cann_operators.available``. On the simulator, it gives no operators."""
    try:
        return worker.call(cann_operators.available) if args.device == "npu" else (set(), None)
    except WorkerDied as error:
        return set(), f"CANN's own operators could not be timed or checked: loading them failed, and {error}"


def _choose_cases(args: argparse.Namespace, recorded: dict[str, baseline.Recorded]) -> list[case.Case]:
    cases = [each for path in args.cases for each in case.load(path)]
    cases += [case.parse(text, "--case") for text in args.case]
    if not cases:  # The built-in cases change with the planners, so the baseline's cases are added to them.
        every = [*builtin.cases(), *(record.case for record in recorded.values())]
        cases = list({each.key(): each for each in every}.values())
    if args.baseline is not None and not any(each.key() in recorded for each in cases):
        raise ValueError(f"{args.baseline} has an estimate for none of these cases")
    return cases


def _show_progress(text: str) -> None:
    """Prints to stderr. The run continues if the reader has exited."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def _with_progress(record: Record) -> Iterator[case.Case]:
    step = max(math.ceil(len(record.cases) / _PROGRESS_LINES), _PROGRESS_LINES)
    failed = 0
    for done, each in enumerate(record.cases):
        line = f"{done} of {len(record.cases)} cases done" + (f", {failed} failed" if failed else "")
        if sys.stderr.isatty():
            _show_progress(f"\x1b[K{line}\r")
        elif done % step == 0:
            _show_progress(f"{line}\n")
        yield each
        failed += bool(record.outcomes[-1].problem)


def _repeat_command(args: argparse.Namespace, outcome: Outcome) -> str:
    words = ["ascend-reduce", "verify", "--case", json.dumps(outcome.case.to_json())]
    for name in ("device", "soc", "cores", "ub_bytes", "seed", "timeout", "baseline", "max_slowdown"):
        if (value := getattr(args, name)) not in (None, "sim"):
            words.append(f"--{name.replace('_', '-')}={value}")
    return shlex.join(words)


def _add_outcome(
    args: argparse.Namespace, record: Record, outcome: Outcome, recorded: baseline.Recorded | None
) -> None:
    """A slowdown above the limit makes the case fail."""
    limit = _DEFAULT_SLOWDOWN if args.max_slowdown is None else args.max_slowdown
    if change := baseline.change(outcome, recorded):
        record.changes.append(change)
        if change.percent > limit and not outcome.problem:
            outcome.problem = f"slower than the baseline by more than {limit:g}%: {change.times()}"
    record.outcomes.append(outcome)


def _print_failures(args: argparse.Namespace, failed: list[Outcome]) -> None:
    for number, outcome in enumerate(failed):
        problem = outcome.problem or ""
        shown = problem if number < _FAILURES_IN_FULL else problem.partition("\n")[0]
        details = textwrap.indent(f"{shown}\nrepeat with: {_repeat_command(args, outcome)}", "  ")
        print(f"FAILED {outcome.case}\n{details}\n", file=sys.stderr if args.json else sys.stdout)


def _print_report(
    args: argparse.Namespace, record: Record, recorded: dict[str, baseline.Recorded], start: float
) -> None:
    if args.json:
        print(json.dumps(record.to_json(), indent=1), flush=True)
        _print_failures(args, record.failed)
        return
    print((report.by_case if args.cases or args.case else report.by_strategy)(record.outcomes) + "\n")
    _print_failures(args, record.failed)
    if args.baseline is not None:
        new = sum(outcome.case.key() not in recorded for outcome in record.outcomes)
        print(*record.changes, f"since {args.baseline}: {len(record.changes)} changed, {new} new\n", sep="\n")
    for note in record.header["notes"]:
        print(f"{note}\n")
    counts = f"{len(record.outcomes) - len(record.failed)} passed and {len(record.failed)} failed"
    rest = f"; stopped early, with {record.not_run} not run" if record.not_run else ""
    print(f"{counts} on {record.header['ran_on']}, in {time.perf_counter() - start:.1f} s{rest}", flush=True)


def _print_where_saved(args: argparse.Namespace, files: Files) -> None:
    if files.saved_as is not None and files.saved_as != args.save and files.saved_as.exists():
        _show_progress(f"{args.save} is unchanged, and this run's results are in {files.saved_as}\n")


def run(args: argparse.Namespace) -> int:
    start = time.perf_counter()
    _check_options(args)
    with signals.cleanup_first(), Worker() as worker, contextlib.ExitStack() as stack:
        ran_on = _choose_device(args, worker)
        cann_names, note = _find_cann_operators(args, worker)
        stack.enter_context(config(**given_settings(args)))
        conditions: dict[str, Any] = {name: getattr(current(), name) for name in ("soc", "cores", "ub_bytes")}
        conditions["seed"] = args.seed
        recorded = {} if args.baseline is None else baseline.load(args.baseline, conditions)
        header = {"version": __version__, "ran_on": ran_on, **conditions, "notes": [note] if note else []}
        record = Record(header, _choose_cases(args, recorded))
        timed = any([args.cases, args.case, args.json, args.save, args.baseline, args.device == "npu"])
        runner = Runner(
            worker, checks.Setup(args.device, given_settings(args), args.seed, timed, args.timeout), cann_names
        )
        files = Files(record, args.save, args.junit, args.baseline, functools.partial(_repeat_command, args))
        files.update()
        worker.on_tick = files.update

        # However the loop ends, these run from the last to the first, and each runs even if an earlier one has failed.
        stack.callback(_print_where_saved, args, files)
        stack.callback(_print_report, args, record, recorded, start)
        stack.callback(_show_progress, "\x1b[K" if sys.stderr.isatty() else "")
        stack.callback(files.finish)
        for each in _with_progress(record):
            _add_outcome(args, record, runner.run(each), recorded.get(each.key()))
            files.update()
    return 1 if record.failed else 0
