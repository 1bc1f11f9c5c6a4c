"""`ascend-reduce lint`."""

import json
import re
import shutil
from pathlib import Path

import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.cli import main
from ascend_reduce.functions import DESCRIPTORS
from helpers import ODD_NAME

lint = pytest.importorskip("ascend_reduce.lint", reason="needs the lint extra").lint

ROOT = Path(__file__).parents[2]


def places(findings):
    return {(finding.line, finding.rule) for finding in findings}


@pytest.mark.parametrize("name", ["refused.txt", "offsets.txt"])
def test_exactly_the_marked_lines_are_reported(name):
    file = Path(__file__).with_name(name)
    marks = (re.search(r"\S +// ([a-z0-9-]+)$", line) for line in file.read_text().splitlines())
    assert places(lint([file])) == {(number, mark[1]) for number, mark in enumerate(marks, 1) if mark}


def test_assigning_a_struct_with_an_array_is_not_a_library_call(tmp_path):
    (tmp_path / "copy.cpp").write_text(
        '#include "kernel_operator.h"\nstruct Pair { int both[2]; };\n'
        'extern "C" __global__ __aicore__ void copy(GM_ADDR x) { Pair a{}, b{}; a = b;\n'
        "__builtin_memcpy(&a, &b, 8); }\n"
    )
    assert places(lint([tmp_path / "copy.cpp"])) == {(4, "library")}


def test_a_template_entry_is_checked_with_its_types_and_its_headers(tmp_path, capsys):
    folder = tmp_path / ODD_NAME
    folder.mkdir()
    (folder / "scale.h").write_bytes(
        "// 缩放\r\ntemplate <class T> struct Scale {\r\n  __aicore__ T Run(T x) { return x * x; }\r\n};".encode("gbk")
    )
    (folder / "scale.cpp").write_text(
        '#include "kernel_operator.h"\n#include "scale.h"\n'
        "template <int kMode> __global__ __aicore__ void scale(GM_ADDR x) { Scale<DTYPE_X>().Run({}); }",
        encoding="utf-8-sig",
    )
    assert main(["lint", str(folder), "--json"]) == 1
    [finding] = json.loads(capsys.readouterr().out)
    assert (finding["file"], finding["line"], finding["rule"]) == (str(folder / "scale.h"), 3, "half-arithmetic")
    assert "DTYPE_X=half" in finding["message"]
    assert main(["lint", str(folder), "-D", "DTYPE_X=int32_t"]) == 0
    assert capsys.readouterr().out == "no findings\n"


def test_a_path_that_is_not_utf8_may_appear_in_names_and_messages(tmp_path):
    file = tmp_path / f"{ODD_NAME}.cpp"
    file.write_text(
        "__global__ __aicore__ void k() {\n auto twice = [](int x) { return 2 * x; };\n twice(1);\n int n = twice;\n}"
    )
    findings = lint([file])
    assert {finding.file for finding in findings} == {str(file)}
    assert places(findings) >= {(2, "lambda"), (4, "compile")}
    assert any(str(file) in finding.message for finding in findings)


def test_host_code_is_left_alone_and_its_launches_are_followed(tmp_path):
    (tmp_path / "a.asc").write_text(
        """template <class T> __global__ __vector__ void kernel(__gm__ T* x, T y) { x[0] = y * y; }
        double total;
        int main() { double* x = new double; total = *x * 2.0; kernel<<<1, 0, nullptr>>>(x, 2.0); }"""
    )
    assert places(lint([tmp_path])) == {(1, "double")}


def test_an_operators_kernel_sees_what_canns_build_gives_it(tmp_path):
    folder = shutil.copytree(ROOT / "tests/simulator/loader/user_operators/scale", tmp_path / "op")
    kernel = folder / "op_kernel/scale_custom.cpp"
    kernel.write_text(kernel.read_text().replace("(data, tiling);", "(data, tiling); float f = data.count;"))
    assert places(lint([folder], types=["half"])) == {(7, "float-unsigned")}


@pytest.mark.slow
def test_the_example_is_clean_with_its_host_code():
    assert lint([ROOT / "examples/add"]) == []


def test_bad_paths_are_bad_input(tmp_path, capsys):
    assert main(["lint", str(tmp_path / "missing.cpp")]) == 2
    assert main(["lint", str(tmp_path)]) == 2
    assert "holds no kernel source" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("operator", sorted({descriptor.operator for descriptor in DESCRIPTORS.values()}))
def test_our_kernels_are_clean(operator, capsys):
    definition = ar.op_def(operator)
    entry = ROOT / "op_kernel" / f"{definition['configs']['ascend910b']['opFile.value']}.cpp"
    types = sorted({_core.type_names()[name][0] for name in definition["inputs"][0]["types"]})
    assert main(["lint", str(entry), "--types", ",".join(types)]) == 0, capsys.readouterr().out
