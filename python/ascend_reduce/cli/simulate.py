"""Run any command with the simulated CANN in place of the real one.

PyTorch with torch_npu, pytest and C++ programs then run with no card. With --op, your own operator has its aclnn
functions too. The exit status is the command's. It is 1 if the command succeeds although it has not read a fault.
"""

import argparse
import signal
import sys
from pathlib import Path

from ..settings import Settings, config
from ..sim import Operator
from ..sim.errors import SeveralOperators
from ..simulate import run_command
from .operator_options import add_operator_options, load_operator
from .options import add_ignore_option

EXAMPLE = """
ascend-reduce simulate -- python model.py
ascend-reduce simulate --op my_op/ -- pytest tests/
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [--op FOLDER] -- COMMAND [ARGUMENT ...]"
    parser.add_argument(
        "--op", type=Path, action="append", default=[], metavar="FOLDER", help="serve this operator; may be repeated"
    )
    parser.add_argument("--soc", default=Settings.soc, help="the chip to simulate (default: %(default)s)")
    parser.add_argument("--no-check", action="store_true", help="do not look for races and uninitialised data")
    add_ignore_option(parser)
    parser.add_argument("--verbose", "-v", action="store_true", help="print each operator that runs, and where")
    add_operator_options(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the program and its arguments")


def _load(args: argparse.Namespace, folder: Path) -> list[Operator]:
    if any(folder.glob("op_api/aclnn_*.cpp")) or any(folder.glob("op_host/op_api/aclnn_*.cpp")):
        note = "its own aclnn functions are not built; those that are served follow its OpDef"
        print(f"ascend-reduce: note: {folder}: {note}", file=sys.stderr)
    try:
        return [load_operator(args, folder, args.name)]
    except SeveralOperators as several:
        return [load_operator(args, folder, name) for name in several.types]
    except RuntimeError as crash:  # The operator's definition has crashed.
        raise ValueError(str(crash)) from None


def run(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise ValueError("there is no command to run; put it after --, as in: ascend-reduce simulate -- pytest")
    if sys.platform != "linux":
        raise OSError("simulate runs only on Linux, as CANN and torch_npu do")
    with config(soc=args.soc, check=not args.no_check, ignore=args.ignore):
        operators = [operator for folder in args.op for operator in _load(args, folder)]
        status, unread_faults = run_command(command, operators, args.verbose)
    if status < 0:
        print(f"ascend-reduce: the command was ended by: {signal.strsignal(-status)}", file=sys.stderr)
        return 128 - status
    if status == 0 and unread_faults:
        print("ascend-reduce: the command succeeded, but it has not noticed an error above", file=sys.stderr)
        return 1
    return status
