"""Options that several commands share."""

import argparse
import contextlib
from typing import Any, Protocol

from ..settings import Settings, config


class Group(Protocol):
    """What ``add_argument_group`` returns, for which argparse has no public name."""

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action: ...


def seed(text: str) -> int:
    """Reads the value of --seed."""
    if int(text) < 0:
        raise argparse.ArgumentTypeError(f"it is {text}, but must be at least 0")
    return int(text)


def add_chip_options(group: Group, *, with_threads: bool, default_soc: str = Settings.soc) -> None:
    group.add_argument("--soc", help=f"the chip; default: {default_soc}")
    group.add_argument("--cores", type=int, metavar="N", help="simulate fewer vector cores")
    group.add_argument("--ub-bytes", type=int, metavar="N", help="simulate a smaller unified buffer")
    if with_threads:
        group.add_argument("--threads", type=int, metavar="N", help="host threads; default: all")
        add_ignore_option(group)


def add_ignore_option(group: Group) -> None:
    group.add_argument(
        "--ignore",
        action="extend",
        type=lambda text: [rule.strip() for rule in text.split(",")],
        metavar="KIND[:FILE:LINE]",
        help="leave out these faults, such as leak or pipe-race:add.cpp:51; may be repeated",
    )


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    """Gives the keywords for ``ar.config`` that the user has set on the command line."""
    names = ("soc", "cores", "ub_bytes", "threads", "check", "ignore")
    return {name: value for name, value in vars(args).items() if name in names and value is not None}


def configured(args: argparse.Namespace) -> contextlib.AbstractContextManager[None]:
    """Gives a block in which the settings from the command line apply."""
    return config(**given_settings(args))


def add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro"
    )
    parser.add_argument(
        "-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="look for headers here too"
    )


def defines(args: argparse.Namespace) -> dict[str, str | None]:
    parts = (define.partition("=") for define in args.defines)
    return {name: value if equals else None for name, equals, value in parts}


def missing_extra(feature: str, package: str, extra: str) -> str:
    """Gives an error message. The project is not on PyPI, so pip must be given its folder."""
    return f'{feature} needs {package}; in the folder of the ascend-reduce project, run: pip install ".[{extra}]"'
