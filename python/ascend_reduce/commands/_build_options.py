"""The options of the commands that compile source."""

import argparse


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro"
    )
    parser.add_argument(
        "-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="look for headers here too"
    )


def defines(args: argparse.Namespace) -> dict[str, str | None]:
    parts = (define.partition("=") for define in args.defines)
    return {name: value if equals else None for name, equals, value in parts}
