"""The options of ``load_op``, for the commands that build a user's operator."""

import argparse
from pathlib import Path

from ..sim import Operator, load_op
from .options import Group, add_build_options, defines


def add_list(group: Group, option: str, metavar: str, text: str) -> None:
    """Adds an option that may be repeated, and that takes several words with commas between them."""
    split = {"type": lambda words: words.replace(",", " ").split(), "action": "extend"}
    group.add_argument(option, default=[], metavar=metavar, help=text, **split)


def add_operator_options(parser: argparse.ArgumentParser) -> None:
    add_build_options(parser)
    group = parser.add_argument_group("the operator")
    group.add_argument("--name", help="its registered type, if the folder has several")
    group.add_argument("--source", action="append", default=[], metavar="PATH", help="build this host code too")
    group.add_argument("--exclude", action="append", default=[], metavar="PATTERN", help="do not build these files")
    add_list(group, "--in-place", "INPUT", "the kernel may write this input")
    add_list(group, "--optional-output", "OUTPUT", "the kernel may leave this output unwritten")
    add_list(group, "--format", "TENSOR=FORMAT", "give a tensor a format such as NCHW")
    group.add_argument("--no-auto-sync", action="store_true", help="assume no ordering from the vendor's compiler")
    group.add_argument(
        "--jobs", "-j", type=int, metavar="N", help="compilers that run at once; default: all processors"
    )


def load_operator(args: argparse.Namespace, folder: Path, name: str | None) -> Operator:
    if wrong := [each for each in args.format if "=" not in each]:
        raise ValueError(f"--format is {wrong[0]!r}, but must name a tensor and its format, as x=NCHW does")
    return load_op(
        folder,
        name,
        sources=args.source,
        exclude=args.exclude,
        include_dirs=args.include_dirs,
        defines=defines(args),
        auto_sync=not args.no_auto_sync,
        in_place=args.in_place,
        optional_outputs=args.optional_output,
        formats=dict(each.split("=", 1) for each in args.format),
        jobs=args.jobs,
    )
