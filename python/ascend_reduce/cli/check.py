"""Build your own operator, and run it on awkward shapes with every check on.

The folder has op_host/ and op_kernel/. The command prints the faults, the tiling keys that were reached and the
estimated times. It does not know the right values, so it does not check them.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from .. import _core
from ..check import cases, runner
from ..check.missing import Finder, Missing
from ..check.planner import diverted_output
from ..check.report import Report
from ..dtypes import to_dtype
from ..sim import CompileError, Operator
from ..sim.macros import define_flags
from ..sim.operators import project_headers
from ..sim.project import Project
from ..support.output_files import check_output, replacing
from .operator_options import add_list, add_operator_options, load_operator
from .options import add_chip_options, configured, defines

EXAMPLE = """
ascend-reduce check my_op/
ascend-reduce check my_op/ --cases shapes.jsonl --junit report.xml
ascend-reduce check my_op/ --case '{"x": [32, 1000], "dtype": "float16", "alpha": 0.5}'
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the operator's folder")
    add_operator_options(parser)
    group = parser.add_argument_group("the cases")
    group.add_argument(
        "--cases", type=Path, action="append", default=[], metavar="FILE", help="run these calls instead"
    )
    group.add_argument("--case", action="append", default=[], metavar="JSON", help="run this call instead")
    add_list(group, "--dtype", "TYPE", "check only these types of the first input")
    group.add_argument(
        "--timeout", type=float, default=20, metavar="S", help="processor seconds for one case; default: %(default)s"
    )
    add_chip_options(parser.add_argument_group("the chip"), with_threads=True)
    group = parser.add_argument_group("the results")
    group.add_argument("--json", action="store_true", help="print them as JSON")
    group.add_argument("--junit", type=Path, metavar="FILE", help="write a report for CI")


def run(args: argparse.Namespace) -> int:
    check_output("--junit", args.junit, args.cases)
    if not 0 < args.timeout < 1e6:
        raise ValueError(f"--timeout is {args.timeout:g}, but must be above 0 and below a million")
    with configured(args):
        report = _check(args)
    if args.junit is not None:
        with replacing(args.junit) as file:
            file.write(report.to_junit())
    print(json.dumps(report.to_json(), indent=2) if args.json else report.text())
    if report.build_errors:
        print(f"ascend-reduce: error: {report.build_errors[0].splitlines()[0]}", file=sys.stderr)
    return 0 if report.passed else 2 if report.build_errors else 1


def _check(args: argparse.Namespace) -> Report:
    dtypes = [to_dtype(name).name for name in args.dtype]
    report = Report(args.name or args.folder.absolute().name, guessed=not (args.cases or args.case))
    try:
        op = _load(args)
    except CompileError as error:
        report.build_errors, report.missing = [str(error)], _missing_without_a_host(args, error)
        return report
    except RuntimeError as crash:
        report.build_errors = [str(crash)]
        return report
    registration, kernels = op.parts().registration, op.parts().kernels
    reader = cases.reader(registration)
    given = [case for path in args.cases for case in reader.load(path)] + [
        reader.parse(each, "--case") for each in args.case
    ]
    _progress("building and running the kernels")
    result = runner.run(op, runner.chosen_combinations(op, dtypes), given, args.jobs, args.timeout)
    report.operator, report.outcomes = registration.name, result.outcomes
    report.skipped_types = sorted(
        {each for tensor in registration.tensors for each in tensor.types} - {*_core.type_names()}
    )
    distinct = {str(error).partition("\n")[0]: (kernel, error) for kernel, error in result.errors.items()}
    finder = Finder(op.project, op.headers)
    for (position, key), failure in distinct.values():
        report.build_errors.append(str(failure))
        finder.read_error(failure, [kernels.file])
        finder.search_kernel(kernels.file, kernels.flags(position, key), kernels.tiling_structs(key))
    report.missing = finder.found
    return report


def _load(args: argparse.Namespace) -> Operator:
    _progress("building the host code")
    with diverted_output():
        return load_operator(args, args.folder, args.name)


def _missing_without_a_host(args: argparse.Namespace, error: CompileError) -> list[Missing]:
    """The kernel's types and its tiling struct are not known then, so it is searched as float with an empty struct."""
    project = Project(args.folder, args.source, args.exclude)
    headers = project_headers(project, defines(args), args.include_dirs)
    finder = Finder(project, headers)
    finder.read_error(error, project.sources)
    for file in project.sources:
        finder.search_host(file)
    for file in project.kernel_files():
        if "__global__" in project.text(file) and not project.is_for_other_chips(file):
            macros = {name for each in headers.used_by([file]) for name in re.findall(r"DTYPE_\w+", project.text(each))}
            flags = define_flags(dict.fromkeys(sorted(macros), "float") | {"TILING_KEY_VAR": 0})
            finder.search_kernel(file, flags, {"empty": "struct AscendSimTiling {};"})
    return finder.found


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text} ...", file=sys.stderr)
