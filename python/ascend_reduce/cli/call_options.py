"""The options that describe one call: the function, its input, its arguments and the chip."""

import argparse
from pathlib import Path
from typing import Any

from ..dtypes import to_dtype
from ..functions import DESCRIPTORS, Array
from ..operators.options import SHARED, Option
from ..planning import plan, signature
from ..samples import random_array
from ..support.notation import DEFAULT_DTYPE, integers, is_part_of_a_list
from . import array_files
from .options import Group, add_chip_options, seed

_NO_AXIS = ("all", "none")
_OPTIONS = list(
    dict.fromkeys([*SHARED, *(option for each in DESCRIPTORS.values() for option in each.options.values())])
)


class _JoinWords(argparse.Action):
    """Joins a list that the shell has split at its spaces. A last word that cannot be in a list is the input file."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None) -> None:
        if len(values) > 1 and not is_part_of_a_list(values[-1]) and vars(namespace).get("file", "") is None:
            namespace.file = Path(values.pop())
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option} is given twice; put all its numbers in one list, such as {option} 2,3")
        setattr(namespace, self.dest, " ".join(map(str.strip, values)))


_LIST: dict[str, Any] = {"nargs": "+", "action": _JoinWords, "metavar": "N"}


def _destination(option: Option) -> str:
    return option.flags[0].lstrip("-").replace("-", "_")


def _add_option(group: Group, option: Option) -> None:
    """The first function that has the option decides what kind of value it takes."""
    users = {op: name for op, each in DESCRIPTORS.items() for name, used in each.options.items() if used == option}
    op, name = next(iter(users.items()))
    kind = DESCRIPTORS[op].kinds[name]
    how: dict[str, Any] = {"type": option.convert}
    if kind in ("axis", "axes"):
        how = _LIST
    elif kind == "index_dtype":
        how = {"metavar": "DTYPE"}
    elif kind == "flag":
        is_on_by_default = signature(op).parameters[name].default is True and not option.negates
        how = {"action": argparse.BooleanOptionalAction if is_on_by_default else "store_true", "default": None}
    where = "" if len(users) == len(DESCRIPTORS) else f" ({', '.join(users)})"
    group.add_argument(*option.flags, dest=_destination(option), help=option.help + where, **how)


def add_call(parser: argparse.ArgumentParser, *, with_data: bool) -> None:
    """``with_data`` adds the input file and the seed. Without it, --shape is required."""
    parser.add_argument("op", choices=DESCRIPTORS, metavar="OP", help=", ".join(DESCRIPTORS))
    if with_data:
        # With nargs="?", argparse would decide that there is no file before it has read the options.
        file = parser.add_argument(
            "file", type=Path, metavar="[FILE]", help=".npy or raw bytes; without it, random input"
        )
        file.required = False
    group = parser.add_argument_group("input")
    group.add_argument("--shape", required=not with_data, help="8x16, 8,16 or [8, 16]", **_LIST)
    group.add_argument("--dtype", help=f"float16, fp16, half, bf16, int32, ...; default: {DEFAULT_DTYPE}")
    if with_data:
        group.add_argument("--seed", type=seed, default=0, help="of random input; default: 0")

    group = parser.add_argument_group("arguments of the function")
    for option in _OPTIONS:
        _add_option(group, option)

    group = parser.add_argument_group("chip")
    add_chip_options(group, with_threads=with_data)
    if with_data:
        group.add_argument(
            "--check", action=argparse.BooleanOptionalAction, help="look for races and uninitialised data; default: on"
        )


def _axes(text: str, takes_several: bool) -> list[int] | int | None:
    if text.strip().lower() in _NO_AXIS:
        return None
    axes = integers("--axes" if takes_several else "--axis", text)
    if not takes_several and len(axes) != 1:
        raise ValueError(f"--axis is {text!r}, but must be one axis, or all")
    return list(axes) if takes_several else axes[0]


def _argument(option: Option, kind: str, value: Any) -> Any:
    if kind in ("axis", "axes"):
        return _axes(value, takes_several=kind == "axes")
    if kind == "index_dtype":
        return value and to_dtype(value).name
    return not value if option.negates else value


def arguments(args: argparse.Namespace) -> dict[str, Any]:
    """Gives the keywords for the function. Raises if it lacks a given option, or needs one that is not given."""
    descriptor, parameters = DESCRIPTORS[args.op], signature(args.op).parameters
    names = {option: name for name, option in descriptor.options.items()}
    keywords = {}
    for option in _OPTIONS:
        value, name = getattr(args, _destination(option)), names.get(option)
        if value is None:
            if name and parameters[name].default is parameters[name].empty:
                raise ValueError(f"{args.op} needs {'--axis' if name == 'axis' else option.flags[0]}")
        elif name is None:
            raise ValueError(f"{option.flags[0]} does not apply to {args.op}")
        else:
            keywords[name] = _argument(option, descriptor.kinds[name], value)
    return keywords


def shape(args: argparse.Namespace) -> tuple[int, ...]:
    sizes = integers("--shape", args.shape)
    if any(size < 0 for size in sizes):
        raise ValueError(f"--shape is {args.shape!r}, but every size must be at least 0")
    return sizes


def load_input(args: argparse.Namespace) -> Array:
    """Gives the array in the input file, or seeded random numbers if there is no file."""
    if args.file is not None:
        given_shape = None if args.shape is None else shape(args)
        return array_files.load(args.file, given_shape, None if args.dtype is None else to_dtype(args.dtype))
    if args.shape is None:
        raise ValueError("give an input file, or --shape for random input")
    dtype = args.dtype or DEFAULT_DTYPE
    plan(args.op, shape(args), dtype, **arguments(args))  # This refuses a bad call before any input is made.
    return random_array(shape(args), dtype, args.seed)
