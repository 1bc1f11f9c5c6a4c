"""Who may know whom, as docs/architecture.md lays it down. The simulator's build would let all of these pass."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

from ascend_reduce.functions import DESCRIPTORS

ROOT = Path(__file__).parents[2]


def sources(*folders):
    found = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    assert found
    return found


def code(path):
    return re.sub("//.*", "", path.read_text("utf-8"))


def test_kernels_include_only_the_api_and_themselves():
    own = set(sources("op_kernel"))
    for path in own:
        for name in re.findall(r'#include [<"](.*)[>"]', code(path)):
            assert name in ("kernel_operator.h", "cstdint") or (path.parent / name).resolve() in own, path


@pytest.mark.parametrize(
    ("folders", "forbidden"),
    [
        (["op_kernel", "op_host", "op_proto"], r"ascend_sim|ASCEND_SIM|ASCENDC_CPU_DEBUG|\.(Spec|Place)\("),
        (["simulator"], r"ascend_reduce|ASCEND_REDUCE|op_kernel/|op_proto/"),
        (["python/binding/sim"], r"ASCEND_REDUCE|op_kernel/|op_proto/|op_host/|\bops/"),
    ],
    ids=["the operators know no simulator", "the simulator knows no operator", "nor does its binding"],
)
def test_no_layer_names_another(folders, forbidden):
    assert [path for path in sources(*folders) if re.search(forbidden, code(path))] == []


SIMULATOR = ROOT / "simulator"
HEADER_ROOTS = [SIMULATOR / name for name in ("", "include", "cann/include", "cann/api", "preludes")]
# The simulator's folders, lowest first. A file may include only from its own folder and from earlier ones, so no
# cycle can form. A folder that is not listed counts as its parent.
SIMULATOR_LAYERS = """
    include support arch
    executor/simd executor/fast_paths executor
    state
    checker/geometry checker/races checker/uninitialized checker
    timing machine instructions guard hooks
    cann/include cann/api cann/op_runtime cann/acl cann/aclnn
    preludes
""".split()  # noqa: SIM905


def simulator_layer(path):
    folders = [folder.as_posix() for folder in path.relative_to(SIMULATOR).parents]
    listed = [folder for folder in folders if folder in SIMULATOR_LAYERS]
    assert listed, f"add the folder of {path} to SIMULATOR_LAYERS"
    return SIMULATOR_LAYERS.index(listed[0])


def simulator_includes():
    for path in sources("simulator"):
        for name in re.findall(r'#include "(.*)"', code(path)):
            [header] = [root / name for root in HEADER_ROOTS if (root / name).exists()]
            yield path, header


def test_the_simulators_folders_include_only_from_lower_ones():
    assert [
        (path, header) for path, header in simulator_includes() if simulator_layer(header) > simulator_layer(path)
    ] == []


def test_the_simulators_installed_headers_include_no_private_one():
    def installed(path):
        return any(path.is_relative_to(root) for root in HEADER_ROOTS[1:])

    assert [(path, header) for path, header in simulator_includes() if installed(path) and not installed(header)] == []


def test_only_entries_use_the_type_macros():
    assert {path.parent.name for path in sources("op_kernel") if "DTYPE_" in code(path)} == {"op_kernel"}


PACKAGE = ROOT / "python/ascend_reduce"
# The package's folders and modules, lowest first. Each may import only from itself and from earlier ones.
# Those in the first list know none of this project's operators.
GENERAL_LAYERS = [
    "support",
    "errors",
    "dtypes",
    "torch_arrays",
    "npu",
    "settings",
    "profiling",
    "sim",
    "check",
    "lint",
    "simulate",
]
OPERATOR_LAYERS = ["operators", "functions", "planning", "reference", "samples", "verify", "torch", "cli"]
PACKAGE_LAYERS = [*GENERAL_LAYERS, *OPERATOR_LAYERS, "__init__.py", "__main__"]


def module_file(path):
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.exists()), None)


def imported_by(node, path):
    """The package's files that an AST node imports, also inside functions. Imports only for types do not count."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return set()
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        assert "ascend_reduce" not in ast.unparse(node), f"{path} must use a relative import"
    if isinstance(node, ast.ImportFrom) and node.level > 0:
        source = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
        names = [alias.name for alias in node.names if "_core" not in (alias.name, source.name)]
        return {module_file(source / name) or module_file(source) for name in names}
    return {file for child in ast.iter_child_nodes(node) for file in imported_by(child, path)}


def package_imports():
    return {path: imported_by(ast.parse(path.read_text("utf-8")), path) for path in PACKAGE.rglob("*.py")}


def package_layer(path):
    name = path.relative_to(PACKAGE).parts[0]
    return PACKAGE_LAYERS.index(name if name == "__init__.py" else name.removesuffix(".py"))


def test_the_packages_folders_import_only_from_lower_ones():
    pairs = [(path, other) for path, others in package_imports().items() for other in others]
    assert (PACKAGE / "settings.py", PACKAGE / "npu/__init__.py") in pairs  # This import is inside a function.
    assert [(path, other) for path, other in pairs if package_layer(other) > package_layer(path)] == []


def test_the_packages_modules_have_no_import_cycle():
    graphlib.TopologicalSorter(package_imports()).prepare()  # It raises CycleError, which lists the cycle.


def test_the_simulators_python_calls_no_operator_through_the_binding():
    names = {name for path in sources("python/binding/ops") for name in re.findall(r'\.def\("(\w+)"', code(path))}
    assert "run" in names
    pattern = re.compile(rf"_core(\.| import .*\b)({'|'.join(names)})\b")
    files = [path for folder in ("sim", "check", "lint", "profiling") for path in (PACKAGE / folder).rglob("*.py")]
    assert [path for path in files if pattern.search(path.read_text("utf-8"))] == []


def test_only_its_own_folders_and_the_lists_name_an_operator():
    """Other code must get what it needs from the descriptors, so that a new operator needs no change there."""
    names = {name for descriptor in DESCRIPTORS.values() for name in (descriptor.name, descriptor.operator)}
    allowed = {PACKAGE / name for name in ("__init__.py", "functions.py", "torch/__init__.py", "verify/builtin.py")}
    files = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "operators" and path not in allowed]
    constants = ((path, node) for path in files for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    assert [(path, node.value) for path, node in constants if getattr(node, "value", None) in names] == []
