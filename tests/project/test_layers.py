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


def test_only_entries_use_the_type_macros():
    assert {path.parent.name for path in sources("op_kernel") if "DTYPE_" in code(path)} == {"op_kernel"}
