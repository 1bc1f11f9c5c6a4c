"""The ``ascend-reduce`` program. It runs one command, and turns errors into exit statuses.

Each name in ``COMMANDS`` is a module of this folder, which has:

- a docstring, whose first line is the summary in ``--help``;
- ``EXAMPLE``, with one or more command lines;
- ``add_arguments(parser)``;
- ``run(args)``, which returns the exit status: 0, or 1 for a wrong result or a finding.

``main`` turns a ``KernelFault`` into status 1. It turns bad input (``ValueError``, ``TypeError``, ``OSError`` and
``MemoryError``) into one line of text and status 2.
"""

import argparse
import importlib
import io
import re
import signal
import sys
import textwrap
from collections.abc import Sequence
from typing import Any, NoReturn

from .._core import __version__
from ..errors import KernelFault
from ..support.output_files import discard

COMMANDS = ("run", "plan", "profile", "verify", "check", "lint", "exec", "simulate")
_COMMANDS_WITH_AXES = ("run", "plan", "profile")

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 128 + signal.SIGINT
BROKEN_PIPE = 128 + signal.SIGPIPE


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Prints one line, as for bad input. The usage text would make the error hard to find."""
        self.exit(BAD_INPUT, f"{self.prog}: error: {message}; see {self.prog} --help\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuses unknown words in the command's own parser, so that the error points to that command's help."""
        parsed, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return parsed, unknown


def build_parser(first_word: str = "") -> argparse.ArgumentParser:
    """If the first word names a command, the other commands are not imported, which saves time."""
    parser = _Parser(
        prog="ascend-reduce",
        description="Max, min, arg and top-k operators for Ascend NPUs, and a simulator that runs kernels on any CPU.",
        epilog="Exit status: 0 on success, 1 for a wrong result, a fault or a finding, 2 for bad usage or input.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        command = importlib.import_module(f"{__name__}.{name}")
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


def _as_value(word: str) -> str:
    """Before Python 3.14, argparse takes a word such as -1,-2 or -1.npy for an option. This rewrites it as a value."""
    if not re.match(r"-\d", word) or re.fullmatch(r"-\d+(\.\d+)?", word):
        return word
    is_file_name = re.search(r"\.[A-Za-z]\w*$|/", word)
    return f"./{word}" if is_file_name else f" {word}"


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if words and words[0] in _COMMANDS_WITH_AXES:
        words = list(map(_as_value, words))
    args = build_parser(*words[:1]).parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the terminal cannot show must not cause an error.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = int(args.run(args))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader has exited, as `head` does.
        discard(sys.stdout)
        return BROKEN_PIPE
    except KernelFault as fault:
        print(fault, file=sys.stderr)
        return FAILED
    except (ValueError, TypeError, OSError, MemoryError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(f"ascend-reduce: error: {cause}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
