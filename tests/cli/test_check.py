"""`ascend-reduce check`."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ascend_reduce.cli import main

RELU = Path(__file__).parents[2] / "examples/relu"
OPERATORS = Path(__file__).parents[1] / "simulator/loader/user_operators"
ACCUMULATE = OPERATORS / "project/rows/accumulate"
TENSORS = {"state": [2, 3], "x": "2x3", "length": {"values": [4], "dtype": "int32"}}


@pytest.fixture
def check(capfd, tmp_path, monkeypatch):
    """Gives the exit status and the JSON. The command also writes report.xml."""
    monkeypatch.chdir(tmp_path)

    def run(folder, *options):
        status = main(["check", str(folder), "--json", "--junit", "report.xml", *options])
        return status, json.loads(capfd.readouterr().out)

    return run


def junit_counts():
    suite = ElementTree.parse("report.xml").find("testsuite")
    return {name: int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")}


def edited(folder, tmp_path, changes):
    copy = shutil.copytree(folder, tmp_path / folder.name)
    for file, old, new in changes:
        assert old in (copy / file).read_text()
        (copy / file).write_text((copy / file).read_text().replace(old, new))
    return copy


def test_a_right_operator_passes_for_each_type(check):
    status, report = check(RELU)
    assert (status, report["passed"], report["tiling_keys"]) == (0, True, [0])
    assert {case["case"]["inputs"]["x"]["dtype"] for case in report["cases"]} == {"float16", "float32"}
    assert all(case["result"] == "passed" and case["estimate_us"] > 0 for case in report["cases"])
    assert junit_counts() == {"tests": len(report["cases"]), "failures": 0, "errors": 0, "skipped": 0}


def test_awkward_shapes_find_a_bug_and_the_case_repeats_it(check):
    status, report = check(RELU, "-D", "PLANT_A_BUG", "--dtype", "half")
    failed = [case for case in report["cases"] if case["result"] == "failed"]
    assert (status, report["passed"], junit_counts()["failures"]) == (1, False, len(failed))
    assert 0 < len(failed) < len(report["cases"])
    assert {(fault["kind"], Path(fault["file"]).name) for case in failed for fault in case["faults"]} == {
        ("out-of-bounds", "relu_custom.cpp")
    }
    assert check(RELU, "-D", "PLANT_A_BUG", "--case", json.dumps(failed[0]["case"]))[1]["cases"] == failed[:1]


def test_refused_shapes_are_skipped(check):
    status, report = check(OPERATORS / "scale", "--dtype", "float32")
    results = {case["result"] for case in report["cases"]}
    assert (status, results) == (0, {"passed", "refused"})
    assert junit_counts()["skipped"] > 0


def test_nothing_having_run_is_no_pass(check):
    status, report = check(OPERATORS / "scale", "--case", '{"x": 1001, "factor": 2, "dtype": "float32"}')
    assert (status, report["passed"], junit_counts()["errors"]) == (1, False, 1)
    assert "1001 elements are too many" in report["cases"][0]["message"]


def test_inputs_that_the_host_reads_and_inputs_in_place_need_no_option(check):
    status, report = check(ACCUMULATE, "--cores", "1")
    assert (status, report["tiling_keys"]) == (0, [1])


def test_a_file_gives_shapes_values_and_attributes(check):
    lines = [TENSORS, TENSORS | {"mischief": "writes x", "name": "bad"}, TENSORS | {"mischief": "aborts"}]
    Path("cases.jsonl").write_text("# a comment\n" + "\n".join(map(json.dumps, lines)))
    status, report = check(ACCUMULATE, "--cases", "cases.jsonl")
    assert (status, [case["result"] for case in report["cases"]]) == (1, ["passed", "failed", "failed"])
    assert report["cases"][1]["case"]["name"] == "bad"
    assert "accumulate_tiling.cpp:" in report["cases"][2]["message"]
    assert check(ACCUMULATE, "--case", json.dumps(lines[1]), "--in-place", "x")[0] == 0


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"x": [4]}, "the input state needs a shape"),
        (TENSORS | {"mischeif": ""}, "no tensor or attribute 'mischeif'; it has state, x"),
        (TENSORS | {"mischief": 3}, "mischief is 3, but must be a string"),
        (TENSORS | {"x": [2, -3]}, "the shape of x is [2, -3]"),
        (TENSORS | {"x": {"shape": [2], "value": 1}}, "x has the key 'value'"),
        (TENSORS | {"x": {"shape": [2], "range": [3, 1]}}, "the range of x is [3, 1]"),
        (TENSORS | {"x": {"values": [2.5]}}, "x is int32, which cannot hold 2.5"),
        (TENSORS | {"dtype": "float16"}, "not registered for these types"),
        (TENSORS | {"op": "Other"}, "the operator is Accumulate"),
    ],
)
def test_a_bad_case_names_its_line_and_its_cause(case, message, tmp_path, capfd):
    (tmp_path / "cases.jsonl").write_text(f"{json.dumps(TENSORS)}\n{json.dumps(case)}")
    assert main(["check", str(ACCUMULATE), "--cases", str(tmp_path / "cases.jsonl")]) == 2
    error = capfd.readouterr().err
    assert "cases.jsonl, line 2: " in error
    assert message in error


@pytest.mark.slow
def test_the_search_finds_the_shapes_and_attributes_that_an_operator_wants(check, tmp_path):
    demands = """
      const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
      OP_CHECK_IF(x.GetDimNum() != 3, OP_LOGE(context, "wrong rank"), return ge::GRAPH_FAILED);
      if (context->GetInputShape(1)->GetStorageShape() != gert::Shape({x[2]})) return printf("wrong scale\\n");
      OP_CHECK_IF(*context->GetAttrs()->GetInt(0) != -1, OP_LOGE(context, "wrong axis"), return ge::GRAPH_FAILED);
      const uint64_t length ="""
    declarations = 'Input("scale").Follow("x"); Attr("axis").Int(); Output("y")'
    host, kernel = "op_host/relu_custom.cpp", "op_kernel/relu_custom.cpp"
    changes = [(host, "const uint64_t length =", demands), (host, 'Output("y")', declarations)]
    changes += [(host, "SetInferShape(InferShape);", ""), (kernel, "GM_ADDR y,", "GM_ADDR, GM_ADDR y,")]
    status, report = check(edited(RELU, tmp_path, changes), "--dtype", "float16")
    first = report["cases"][0]["case"]
    assert (status, first["attributes"], len(first["inputs"]["x"]["shape"])) == (0, {"axis": -1}, 3)
    assert sum(case["result"] == "passed" for case in report["cases"]) > 10


@pytest.mark.slow
def test_a_fault_that_only_guessed_indices_cause_is_not_reported(check, tmp_path):
    host, kernel = "op_host/relu_custom.cpp", "op_kernel/relu_custom.cpp"
    gather = """GlobalTensor<int32_t> lengths;
      lengths.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(length));
      input.GetValue(lengths.GetValue(0) - 1);
      TPipe pipe;"""
    changes = [(host, 'Output("y")', 'Input("length").DataTypeList({ge::DT_INT32}); Output("y")')]
    changes += [(kernel, "GM_ADDR y,", "GM_ADDR length, GM_ADDR y,"), (kernel, "TPipe pipe;", gather)]
    folder = edited(RELU, tmp_path, changes)
    status, report = check(folder, "--dtype", "float16")
    assert (status, report["cases"][0]["case"]["inputs"]["length"]["values"]) == (0, [1])
    assert check(folder, "--case", '{"x": 64, "length": {"shape": 2, "values": "count"}, "dtype": "float16"}')[0] == 1


@pytest.mark.slow
def test_a_kernel_that_does_not_end_fails_once(check, tmp_path):
    folder = edited(RELU, tmp_path, [("op_kernel/relu_custom.cpp", "Relu(result,", "for (;;) Relu(result,")])
    status, report = check(folder, "--dtype", "float16", "--timeout", "1")
    first, *rest = report["cases"]
    assert (status, first["result"], {case["result"] for case in rest}) == (1, "failed", {"not run"})
    assert "did not end within 1 s" in first["message"]


@pytest.mark.slow
def test_every_missing_name_is_listed_at_once(check, tmp_path):
    host, kernel = "op_host/relu_custom.cpp", "op_kernel/relu_custom.cpp"
    includes = '#include "graph/absent.h"\n#include "elsewhere.h"\n#include "nowhere.h"\n#include "register/op_def_r'
    changes = [
        (host, '#include "register/op_def_r', includes),
        (
            host,
            "return context->SetBlockDim",
            "context->SetAbsent(ge::kAbsent, mistyped);\nreturn context->SetBlockDim",
        ),
        (kernel, "Relu(result, tile, count);", "AscendC::Absent(result); Mmad(result);"),
    ]
    folder = edited(RELU, tmp_path / "project", changes)
    (tmp_path / "project/far/away").mkdir(parents=True)
    (tmp_path / "project/far/away/elsewhere.h").touch()
    status, report = check(folder)
    assert (status, report["passed"], junit_counts()["errors"]) == (2, False, 1)
    assert {each["name"]: each["origin"] for each in report["missing"]} == {
        **dict.fromkeys(["graph/absent.h", "gert::TilingContext::SetAbsent", "ge::kAbsent"], "CANN"),
        **dict.fromkeys(["AscendC::Absent", "AscendC::Mmad"], "CANN"),
        "elsewhere.h": "project",
        **dict.fromkeys(["nowhere.h", "mistyped"], "unknown"),
    }
