"""Report what g++ accepts in a kernel and the device's compiler does not, and offsets that may wrap.

Needs libclang. To get it, run this in the project's folder: pip install ".[lint]"
"""

import argparse
import dataclasses
import importlib.util
import json

from .options import add_build_options, defines, missing_extra

EXAMPLE = """
ascend-reduce lint op_kernel/
ascend-reduce lint add.cpp --types half,int32_t -D TILE=256
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a kernel file, or a folder of them")
    add_build_options(parser)
    parser.add_argument(
        "--types",
        default="half,float",
        metavar="T,...",
        help="check a file once with each of these for its undefined DTYPE_* macros (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: argparse.Namespace) -> int:
    if importlib.util.find_spec("clang") is None:
        raise ValueError(missing_extra("lint", "libclang", "lint"))
    from ..lint import lint

    types = args.types.replace(",", " ").split()
    if not types:
        raise ValueError("--types needs at least one type, such as half")
    findings = lint(args.paths, defines=defines(args), include_dirs=args.include_dirs, types=types)
    if args.json:
        print(json.dumps([dataclasses.asdict(finding) for finding in findings], indent=2))
    else:
        print(*findings, f"{len(findings) or 'no'} finding{'' if len(findings) == 1 else 's'}", sep="\n")
    return 1 if findings else 0
