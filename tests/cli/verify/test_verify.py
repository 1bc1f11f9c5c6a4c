"""ascend-reduce verify."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import samples
from ascend_reduce.cli import main
from ascend_reduce.functions import DESCRIPTORS, FUNCTIONS
from ascend_reduce.verify import builtin, case, inputs
from helpers import DTYPES, FLOATS, every_float

TOP = '{"op": "topk", "shape": [4, 300], "dtype": "fp16", "k": 5}'
MAX = '{"op": "reduce_max", "shape": "8x16", "axes": [1], "name": "it\'s <b> $HOME 行\\u0001"}'


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cases.jsonl").write_text(f"{TOP}\n{MAX}\n", encoding="utf-8")


@pytest.fixture
def verify(capsys):
    def run(line, status=0):
        assert main(["verify", *shlex.split(line)]) == status
        return capsys.readouterr()

    return run


def reached(calls):
    plans = ((ar.plan(op, shape, dtype, **arguments), dtype) for op, shape, dtype, arguments in calls)
    return {(plan.operator, plan.strategy, dtype) for plan, dtype in plans}


def random_calls(count):
    rng = np.random.default_rng(0)
    for turn in range(count):
        rank = rng.integers(1, 5)
        shape, axis = np.exp(rng.dirichlet([0.7] * rank) * rng.uniform(0, 23)).astype(int), rng.integers(rank)
        axes, k = np.flatnonzero(rng.random(rank) < 0.5), int(shape[axis] ** rng.random())
        op = ("reduce_max", "reduce_min", "argmax", "topk")[turn % 4]
        arguments = {"argmax": {"axis": axis}, "topk": {"axis": axis, "k": k}}.get(op, {"axes": axes})
        yield op, shape, DTYPES[turn % len(DTYPES)], arguments


@pytest.mark.slow
@pytest.mark.parametrize("soc", ["Ascend910B2", "Ascend910B4"])
def test_the_built_in_cases_reach_what_a_random_search_does(soc):
    with ar.config(soc=soc):
        cases = builtin.cases()
        ours = reached((each.op, each.shape, each.dtype, each.arguments) for each in cases)
        theirs = reached(random_calls(8000))
    assert {(operator, strategy) for operator, strategy, _ in theirs} <= {entry[:2] for entry in ours}
    registered = {(each.operator, name) for each in DESCRIPTORS.values() for name in each.dtype_names}
    assert {(operator, dtype.name) for operator, _, dtype in ours} == registered
    # For some type, a strategy may win only in a narrow range of sizes, or at sizes too large to verify quickly.
    assert len(theirs - ours) <= len(theirs) // 50, theirs - ours
    assert {
        ("ReduceMax", "packed-rows", np.dtype("float16")),
        ("ReduceMin", "prefiltered-rows", np.dtype("int64")),
    } < ours
    for data in ("subnormals", "payloads", "overflows"):
        tested = {(each.plan().operator, each.dtype) for each in cases if each.data == data}
        assert {dtype for operator, dtype in tested if operator == "ArgMinMax"} >= set(FLOATS)


@pytest.mark.slow
def test_the_built_in_cases_pass(verify):
    out, err = verify("")
    assert "and 0 failed on the simulator (Ascend910B2)" in out
    assert err.count("cases done") == 10


def flush_subnormals(x):
    tiny = np.abs(x.astype(np.float64)) < samples.special_values(x.dtype)[4].astype(np.float64)
    return np.where(tiny, np.zeros_like(x), x)


def quieten_nans(x):
    return np.where(x != x, np.full_like(x, np.nan), x)


def saturate(x):
    return np.where(
        x != x, np.zeros_like(x), x.clip(-ml_dtypes.finfo(x.dtype).max, ml_dtypes.finfo(x.dtype).max)
    ).astype(x.dtype)


@every_float
@pytest.mark.parametrize(
    ("data", "fault"), [("subnormals", flush_subnormals), ("payloads", quieten_nans), ("overflows", saturate)]
)
def test_a_chip_that_breaks_an_assumption_is_caught(verify, monkeypatch, dtype, data, fault):
    line = shlex.quote(
        json.dumps({"op": "arg_min_max", "shape": [9, 40], "dtype": dtype.name, "axis": 0, "data": data})
    )
    verify(f"--case {line}")
    monkeypatch.setitem(FUNCTIONS, "arg_min_max", lambda x, axis: ar.arg_min_max(fault(x), axis))
    with np.errstate(invalid="ignore"):
        assert inputs.ASSUMPTIONS[data] in verify(f"--case {line}", 1).out


def test_a_failure_prints_the_command_that_repeats_it(verify, monkeypatch):
    verify("--cases cases.jsonl")  # the signatures are read before a function is replaced
    monkeypatch.setitem(FUNCTIONS, "reduce_max", ar.reduce_min)
    out = verify("--cases cases.jsonl --seed 7 --cores 3 --junit 'a report.xml'", 1).out
    assert "1 passed and 1 failed" in out
    failure = out[out.index("\nFAILED it's") : out.index("1 passed")]
    assert failure in verify(failure.partition("repeat with: ascend-reduce verify")[2], 1).out

    suite = ElementTree.parse("a report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert "simulator" in suite.get("name")
    assert suite.find("testcase[failure]").get("name").startswith("it's <b> $HOME 行")


def test_a_fault_fails_one_case_only(verify, monkeypatch):
    def faulty(*_, **__):
        raise ar.KernelFault("error[leak]", "leak", "a.h", 1)

    verify("--cases cases.jsonl")
    monkeypatch.setitem(FUNCTIONS, "topk", faulty)
    saved = json.loads(verify("--cases cases.jsonl --json", 1).out)
    assert [entry["problem"] for entry in saved["cases"]] == ["error[leak]", None]


def test_baseline(verify, monkeypatch):
    verify("--cases cases.jsonl --save before.json")
    assert "0 changed, 0 new" in verify("--cases cases.jsonl --baseline before.json --max-slowdown 0").out
    saved = json.loads(Path("before.json").read_text())
    assert saved["cases"][0]["plan"]["strategy"] == ar.plan("topk", (4, 300), "fp16", k=5).strategy
    saved["cases"][0]["estimate_us"] /= 1.1
    saved["cases"][1]["plan"]["block_dim"] = 99
    Path("before.json").write_text(json.dumps(saved))

    out = verify("--cases cases.jsonl --baseline before.json --max-slowdown 11%").out
    assert "(+10.0%)" in out
    assert "block_dim 99 -> " in out
    assert "slower than the baseline by more than 2%" in verify("--cases cases.jsonl --baseline before.json", 1).out
    monkeypatch.setattr(builtin, "cases", lambda: [case.parse('{"op": "argmin", "shape": [5]}', "")])
    assert "2 changed, 1 new" in verify("--baseline before.json", 1).out

    assert "saved with cores None" in verify("--baseline before.json --cores 2", 2).err
    assert "none of these cases" in verify("""--baseline before.json --case '{"op":"argmax","shape":3}'""", 2).err
    assert "not a file from verify --save" in verify("--baseline cases.jsonl", 2).err


def test_on_a_device(verify, library):
    out = verify("--device npu --cases cases.jsonl --save card.json").out
    assert "measured us" in out
    saved = json.loads(Path("card.json").read_text())
    assert "simulated ACL runtime" in saved["ran_on"]
    assert all(entry["measured_us"] > 0 and entry["estimate_us"] > 0 for entry in saved["cases"])


def test_no_device_is_status_2(verify, no_cann):
    assert "no NPU" in verify("--device npu", 2).err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(encoding):
    Path("typed.jsonl").write_bytes(f"# shapes\r\n\r\n  {TOP},\r\n{MAX}".encode(encoding))
    Path("array.json").write_bytes(f"[\n{TOP},\n{MAX}\n]".encode(encoding))
    assert case.load(Path("typed.jsonl")) == case.load(Path("array.json")) == case.load(Path("cases.jsonl"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{'op': 'topk'}", "column 2"),
        ("[1, 2]", "one JSON object"),
        ('{"op": "topk"}', "shape must be given"),
        ('{"op": "sum", "shape": [3]}', "reduce_max, reduce_min"),
        ('{"op": "topk", "shape": [3], "k": 4}', "k is 4"),
        ('{"op": "topk", "shape": [3], "k": 1, "k": 2}', "'k' is given twice"),
        ('{"op": "argmax", "shape": [3], "dim": 0}', "it takes axis"),
        ('{"op": "argmax", "shape": [3.5]}', "3.5"),
        ('{"op": "argmax", "shape": [3], "dtype": "complex64"}', "complex64"),
        ('{"op": "argmax", "shape": [3], "data": "zeros"}', "hostile"),
    ],
)
def test_a_bad_line_is_named_before_anything_runs(verify, line, cause):
    Path("bad.jsonl").write_text(f"{TOP}\n\n{line}\n")
    out, err = verify("--cases bad.jsonl", 2)
    assert (out, err.count("\n")) == ("", 1)
    assert "bad.jsonl, line 3" in err
    assert cause in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--save cases.jsonl", "would overwrite"),
        ("--junit missing/report.xml", "no folder"),
        ("--max-slowdown 5", "needs --baseline"),
    ],
)
def test_bad_options(verify, options, cause):
    assert cause in verify(f"--cases cases.jsonl {options}", 2).err
    assert TOP in Path("cases.jsonl").read_text(encoding="utf-8")
