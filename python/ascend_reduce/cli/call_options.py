"""The options that describe one call of a function: which, on what input, with which arguments, on which chip."""

import argparse
from pathlib import Path
from typing import Any

from ..dtypes import to_dtype
from ..functions import FUNCTIONS, Array
from ..planning import plan, signature
from ..samples import random_array
from ..support.notation import DEFAULT_DTYPE, integers, is_part_of_a_list
from . import array_files
from .options import add_chip_options, seed

_NO_AXIS = ("all", "none")


class _Words(argparse.Action):
    """Takes a list that the shell has split at its spaces. A last word that is no part of one is the input file."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None) -> None:
        if len(values) > 1 and not is_part_of_a_list(values[-1]) and vars(namespace).get("file", "") is None:
            namespace.file = Path(values.pop())
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option} is given twice; put all its numbers in one list, such as {option} 2,3")
        setattr(namespace, self.dest, " ".join(map(str.strip, values)))


def add_call(parser: argparse.ArgumentParser, *, with_data: bool) -> None:
    """``with_data`` adds the input file and the seed; without it, --shape is required."""
    parser.add_argument("op", choices=FUNCTIONS, metavar="OP", help=", ".join(FUNCTIONS))
    if with_data:
        # With nargs="?", argparse would settle on "no file" before it has seen the options.
        file = parser.add_argument(
            "file", type=Path, metavar="[FILE]", help=".npy or raw bytes; without it, random input"
        )
        file.required = False
    group = parser.add_argument_group("input")
    words: dict[str, Any] = {"nargs": "+", "action": _Words, "metavar": "N"}
    group.add_argument("--shape", required=not with_data, help="8x16, 8,16 or [8, 16]", **words)
    group.add_argument("--dtype", help=f"float16, fp16, half, bf16, int32, ...; default: {DEFAULT_DTYPE}")
    if with_data:
        group.add_argument("--seed", type=seed, default=0, help="of random input; default: 0")

    group = parser.add_argument_group("arguments of the function")
    group.add_argument("--axes", "--axis", help="1, or 0,-1, or all; default: all, but the last for topk", **words)
    group.add_argument("-k", "--k", "--topk", type=int, help="how many, for topk and arg_min_max")
    flag: dict[str, Any] = {"action": "store_true", "default": None}
    group.add_argument("--smallest", "--min", help="for topk and arg_min_max; default: the largest", **flag)
    group.add_argument("--keep-dims", "--keepdims", help="keep the reduced axes, with size 1", **flag)
    group.add_argument("--select-last-index", help="of equal elements take the last", **flag)
    group.add_argument("--index-dtype", metavar="DTYPE", help="int32 or int64; default: int64")
    group.add_argument("--noop-with-empty-axes", action=argparse.BooleanOptionalAction, help="whether --axes [] copies")

    group = parser.add_argument_group("chip")
    add_chip_options(group, with_threads=with_data)
    if with_data:
        group.add_argument("--check", action=argparse.BooleanOptionalAction, help="races and garbage; default: on")


def _axes(text: str, takes_several: bool) -> list[int] | int | None:
    if text.strip().lower() in _NO_AXIS:
        return None
    axes = integers("--axes" if takes_several else "--axis", text)
    if not takes_several and len(axes) != 1:
        raise ValueError(f"--axis is {text!r}, but must be one axis, or all")
    return list(axes) if takes_several else axes[0]


def arguments(args: argparse.Namespace) -> dict[str, Any]:
    """The function's keywords."""
    parameters = signature(args.op).parameters
    options = {  # each option's value, and the names that the functions have for it
        "--axes": (args.axes, "axes", "axis"),
        "-k": (args.k, "k", "topk"),
        "--smallest": (args.smallest and False, "largest", "get_max"),
        "--keep-dims": (args.keep_dims, "keep_dims"),
        "--select-last-index": (args.select_last_index, "select_last_index"),
        "--index-dtype": (args.index_dtype and to_dtype(args.index_dtype).name, "index_dtype"),
        "--noop-with-empty-axes": (args.noop_with_empty_axes, "noop_with_empty_axes"),
    }
    keywords = {}
    for option, (value, *names) in options.items():
        name = next((name for name in names if name in parameters), None)
        if value is None:
            if name and parameters[name].default is parameters[name].empty:
                raise ValueError(f"{args.op} needs {'--axis' if name == 'axis' else option}")
        elif name is None:
            raise ValueError(f"{option} does not apply to {args.op}")
        else:
            keywords[name] = _axes(value, name == "axes") if option == "--axes" else value
    return keywords


def shape(args: argparse.Namespace) -> tuple[int, ...]:
    sizes = integers("--shape", args.shape)
    if any(size < 0 for size in sizes):
        raise ValueError(f"--shape is {args.shape!r}, but every size must be at least 0")
    return sizes


def load_input(args: argparse.Namespace) -> Array:
    """The file's array, or seeded random input."""
    if args.file is not None:
        given_shape = None if args.shape is None else shape(args)
        return array_files.load(args.file, given_shape, None if args.dtype is None else to_dtype(args.dtype))
    if args.shape is None:
        raise ValueError("give an input file, or --shape for random input")
    dtype = args.dtype or DEFAULT_DTYPE
    plan(args.op, shape(args), dtype, **arguments(args))  # refuses a bad call before its input is made
    return random_array(shape(args), dtype, args.seed)
