"""The ``ascend-reduce`` command: finds the commands, and turns errors into exit statuses."""

import argparse
import importlib
import importlib.metadata
import pkgutil
import signal
import sys
import textwrap
from collections.abc import Sequence

from . import commands
from .errors import KernelFault

COMMANDS = sorted({found.name for found in pkgutil.iter_modules(commands.__path__) if found.name[0] != "_"})

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 128 + signal.SIGINT


def build_parser(first_word: str = "") -> argparse.ArgumentParser:
    """If the first word names a command, the others are not even imported."""
    parser = argparse.ArgumentParser(
        prog="ascend-reduce",
        description="Max, min, arg and top-k operators for Ascend NPUs, and a simulator that runs kernels on any CPU.",
        epilog="Exit status: 0 on success, 1 for a wrong result, a fault or a finding, 2 for bad usage or input.",
    )
    parser.add_argument("--version", action="version", version=importlib.metadata.version("ascend-reduce"))
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        command = importlib.import_module(f"{commands.__name__}.{name}")
        description = command.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog="example:\n" + textwrap.indent(command.EXAMPLE.strip(), "  "),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    args = build_parser(*words[:1]).parse_args(words)
    try:
        return int(args.run(args))
    except KernelFault as fault:
        print(fault, file=sys.stderr)
        return FAILED
    except (ValueError, TypeError, OSError, MemoryError) as error:
        print(f"ascend-reduce: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
