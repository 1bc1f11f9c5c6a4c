"""Estimate a function's time on the chip, and show what limits it.

The times come from a model, not from a device. The input is a .npy file, or raw bytes with --shape and --dtype. With
only --shape, it is seeded random numbers.
"""

import argparse
import importlib.util
import json
from pathlib import Path

from ..functions import FUNCTIONS
from ..planning import plan
from ..profiling import DEFAULT_LINES, MAX_BYTES, profile
from ..profiling.launch import pessimistic
from ..support.notation import describe
from ..support.output_files import check_output
from . import call_options
from .options import configured, missing_extra

EXAMPLE = """
ascend-reduce profile reduce_max --shape 4096x4096 --dtype fp16 --axes 1
ascend-reduce profile topk logits.npy -k 50 --l2 warm --trace trace.json --plot timeline.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    call_options.add_call(parser, with_data=True)
    add_model_options(parser)
    group = parser.add_argument_group("output")
    group.add_argument("--lines", type=int, default=DEFAULT_LINES, metavar="N", help="how many source lines to list")
    group.add_argument("--max-bytes", type=int, default=MAX_BYTES, metavar="N", help="the most memory for the timeline")
    group.add_argument("--json", action="store_true", help="print every figure as JSON")
    group.add_argument("--trace", type=Path, metavar="PATH", help="save a Chrome trace, for https://ui.perfetto.dev")
    group.add_argument("--plot", type=Path, metavar="PATH", help="draw the timeline as .png, .svg or .pdf")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--l2",
        choices=["cold", "warm"],
        default="cold",
        help="whether the input starts in the L2 cache (warm) or not (cold, the default)",
    )
    group.add_argument(
        "--unkind", action="store_true", help="be pessimistic: double every cost of which the model is unsure"
    )
    group.add_argument(
        "--scale",
        action="append",
        default=[],
        metavar="NAME=FACTOR",
        help="multiply one of the model's uncertain costs; sync_all=2 makes SyncAll take twice as long",
    )


def scale(args: argparse.Namespace) -> dict[str, float]:
    factors = pessimistic() if args.unkind else {}
    for text in args.scale:
        name, _, factor = text.partition("=")
        try:
            factors[name.strip()] = float(factor)
        except ValueError:
            raise ValueError(f"--scale is {text!r}, but must be a constant and a number, such as sync_all=2") from None
    return factors


def _check_outputs(args: argparse.Namespace) -> None:
    if args.plot is not None and importlib.util.find_spec("matplotlib") is None:
        raise ValueError(missing_extra("--plot", "matplotlib", "plot"))
    check_output("--trace", args.trace, [args.file, args.plot])
    check_output("--plot", args.plot, [args.file])


def run(args: argparse.Namespace) -> int:
    keywords = call_options.arguments(args)
    _check_outputs(args)
    with configured(args), profile(l2=args.l2, scale=scale(args), max_bytes=args.max_bytes) as prof:
        x = call_options.load_input(args)
        planned = plan(args.op, x.shape, x.dtype, **keywords)
        FUNCTIONS[args.op](x, **keywords)
    call = describe(args.op, x.shape, x.dtype, keywords)
    try:  # The files are saved first, because printing fails if the reader has exited.
        if args.trace is not None:
            prof.save_trace(args.trace)
        if args.plot is not None:
            prof.save_plot(args.plot)
    finally:
        if args.json:
            print(json.dumps({"call": call, "strategy": planned.strategy, **prof.to_dict()}, indent=1))
        else:
            print(f"{call}, strategy {planned.strategy}\n\n{prof.report(args.lines)}")
    return 0
