"""Build and run a whole Ascend C program, with its main, its ACL calls and its launches.

The program runs in the current folder. Its own arguments go after --args.
"""

import argparse
import signal
import sys
from pathlib import Path

from ..settings import Settings
from ..sim.program import Request, build_program, run_program
from ..support.output_files import check_output
from .options import add_build_options, add_ignore_option, defines

EXAMPLE = """
ascend-reduce exec add.asc -D SCENARIO_NUM=2 --profile
ascend-reduce exec main.cpp add_kernel.asc --args input.bin
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="the program's .asc and .cpp files")
    add_build_options(parser)
    parser.add_argument("--profile", action="store_true", help="print the launches' estimated times at the end")
    parser.add_argument("--json", action="store_true", help="print that profile as one last line of JSON")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="save the launches' timeline for Perfetto")
    parser.add_argument("--soc", default=Settings.soc, help="the chip to simulate (default: %(default)s)")
    parser.add_argument("--no-check", action="store_true", help="do not look for races and uninitialised data")
    add_ignore_option(parser)
    parser.add_argument("--no-auto-sync", action="store_true", help="assume no ordering from the vendor's compiler")
    parser.add_argument("--args", nargs=argparse.REMAINDER, default=[], help="all that follows goes to main")


def run(args: argparse.Namespace) -> int:
    ignore = args.ignore or []
    Settings(soc=args.soc, ignore=tuple(ignore))  # This refuses an unknown chip or kind before the build starts.
    check_output("--trace", args.trace, [*args.files, *map(Path, args.args)])
    request = Request(
        library=str(build_program(args.files, defines(args), args.include_dirs)),
        arguments=[str(args.files[0]), *args.args],
        soc=args.soc,
        check=not args.no_check,
        ignore=ignore,
        auto_sync=not args.no_auto_sync,
        report="json" if args.json else "text" if args.profile else None,
        trace=None if args.trace is None else str(args.trace.absolute()),
    )
    status = run_program(request)
    if status < 0:
        print(f"ascend-reduce: the program's host code was ended by: {signal.strsignal(-status)}", file=sys.stderr)
    elif status > 1:
        print(f"ascend-reduce: the program ended with status {status}", file=sys.stderr)
    return 0 if status == 0 else 1
