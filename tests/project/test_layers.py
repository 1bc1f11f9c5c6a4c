"""Who may know whom, as docs/architecture.md lays it down. The simulator's build would let all of these pass."""

import re
from pathlib import Path

import pytest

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
    ],
    ids=["the operators know no simulator", "the simulator knows no operator"],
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
    timing machine instructions guard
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
