"""verify --device npu, on the simulated runtime, with a stand-in for CANN's own operators."""

import json
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import npu
from ascend_reduce.cli import main
from ascend_reduce.functions import FUNCTIONS
from ascend_reduce.npu import device
from ascend_reduce.planning import signature
from ascend_reduce.sim.compiler import build_library, include_line, preprocess, search_flags
from ascend_reduce.verify import cann_operators, case

AMAX = {"op": "reduce_max", "shape": [4, 5, 6], "axes": [0, -1]}
AMIN = {"op": "reduce_min", "shape": [7, 9], "dtype": "bfloat16"}
# int8 has ties in rows of this length.
EQUIVALENTS = [
    ("aclnnAmax", AMAX),
    ("aclnnAmin", AMIN),
    ("aclnnArgMax", {"op": "argmax", "shape": [3, 2000], "dtype": "int8", "axis": 1, "index_dtype": "int32"}),
    ("aclnnArgMin", {"op": "argmin", "shape": [3, 50], "dtype": "float16"}),
    ("aclnnMaxDim", {"op": "arg_min_max", "shape": [50, 3], "axis": 0}),
    ("aclnnMinDim", {"op": "arg_min_max", "shape": [3, 50], "dtype": "bool", "axis": -1, "get_max": False}),
    ("aclnnTopk", {"op": "topk", "shape": [40, 3], "k": 4, "axis": 0, "largest": False, "index_dtype": "int32"}),
    ("aclnnTopk", {"op": "arg_min_max", "shape": [3, 40], "dtype": "int64", "axis": None, "topk": 3}),
]


@pytest.fixture(scope="module")
def stand_in():
    source = include_line(Path(__file__).with_name("cann_stand_in.cpp"))
    return build_library([], host_units=[preprocess(source, search_flags(None, []))])


@pytest.fixture
def lib64(library, stand_in, tmp_path, monkeypatch):
    """The library folder of a CANN that has its own operators, and this package beside them."""
    (tmp_path / "lib64").mkdir()
    shutil.copy(stand_in, tmp_path / "lib64/libopapi_math.so")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(library.path.parents[2]))
    return tmp_path / "lib64"


@pytest.fixture
def verify(library, capfd):
    """Gives the JSON document, or with `text` all that was printed."""

    def run(cases, *options, status=0, text=False):
        words = [word for each in cases for word in ("--case", json.dumps(each))]
        assert main(["verify", "--device", "npu", *words, *options, *([] if text else ["--json"])]) == status
        printed = capfd.readouterr()
        assert "warning" not in printed.err  # the simulated runtime prints one if memory is used without a wait
        return "".join(printed) if text else json.loads(printed.out)

    return run


def test_the_chip_is_the_cards(verify, monkeypatch):
    monkeypatch.setattr(npu, "card", lambda: ("Ascend910B4", False))
    large = {"op": "reduce_max", "shape": [960, 1024], "axes": 1, "data": "random"}
    saved = verify([large])
    assert (saved["soc"], saved["ran_on"]) == ("Ascend910B4", "a card (Ascend910B4)")
    with ar.config(soc="Ascend910B4"):
        assert saved["cases"][0]["plan"]["block_dim"] == case.from_json(large).plan().block_dim <= 40
    assert verify([AMAX], "--soc", "910b4")["soc"] == "Ascend910B4"
    assert "but the card's chip is Ascend910B4" in verify([AMAX], "--soc", "Ascend910B2", status=2, text=True)
    assert "cores" in verify([AMAX], "--cores", "2", status=2, text=True)


@pytest.mark.parametrize("options", [[], ["--soc", "Ascend910B2"]])
@pytest.mark.parametrize("chip", ["Ascend310P3", "Ascend910B9"])
def test_an_unknown_chip_stops_the_run(verify, monkeypatch, chip, options):
    monkeypatch.setattr(npu, "card", lambda: (chip, False))
    [line] = verify([AMAX], *options, status=2, text=True).splitlines()
    assert "the card's chip cannot be verified" in line
    assert chip in line


def test_a_device_error_gets_the_next_case_a_new_process(verify, monkeypatch):
    def break_the_context(x, **_):
        FUNCTIONS["reduce_min"] = None  # only in the worker process
        raise npu.DeviceError("vector core exception", 507035)

    signature("reduce_max")
    monkeypatch.setitem(FUNCTIONS, "reduce_max", break_the_context)
    assert [entry["problem"] for entry in verify([AMAX, AMIN], status=1)["cases"]] == ["vector core exception", None]


def test_a_runtime_that_ignores_its_timeouts_is_ended(verify, monkeypatch):
    monkeypatch.setattr(device, "WAIT_MARGIN_SECONDS", 0)
    signature("reduce_max")
    monkeypatch.setitem(FUNCTIONS, "reduce_max", lambda x, **_: time.sleep(600))
    stuck, after = verify([AMAX, AMIN], "--timeout", "1", status=1)["cases"]
    assert "timed out" in stuck["problem"]
    assert after["problem"] is None


def test_every_wait_has_the_timeout_and_acl_is_finalised(verify, library, monkeypatch, tmp_path):
    def logged(name):
        function = getattr(library.native, name)

        def call(*arguments):
            with (tmp_path / "log").open("a") as log:
                print(name, getattr(arguments[-1], "value", arguments[-1]), file=log)
            return function(*arguments)

        return call

    for name in ("SetOpExecuteTimeOut", "SynchronizeStream", "SynchronizeStreamWithTimeout"):
        monkeypatch.setattr(library.native, f"aclrt{name}", logged(f"aclrt{name}"))
    monkeypatch.setattr(library.native, "aclFinalizeReference", logged("aclFinalizeReference"))
    device.disconnect()  # as in the command's own process, which never uses the card
    (tmp_path / "log").unlink()
    verify([AMAX], "--timeout", "6.5")
    *calls, last = (tmp_path / "log").read_text().splitlines()
    assert set(calls) == {"aclrtSetOpExecuteTimeOut 7", "aclrtSynchronizeStreamWithTimeout 17000"}
    assert last == "aclFinalizeReference None"


def test_without_canns_operators_the_report_says_so(verify):
    assert "CANN's own operators could not be timed or checked: not installed" in verify([AMAX], text=True)
    saved = verify([AMAX])
    assert "not installed" in saved["notes"][0]
    assert "cann_measured_us" not in saved["cases"][0]


def test_a_library_that_cannot_be_used_is_named(verify, lib64):
    (lib64 / "libopapi_math.so").write_text("no library")
    (lib64 / "libopapi_nn.so").symlink_to(np.random.bit_generator.__file__)
    [note] = verify([AMAX])["notes"]
    assert "libopapi_math.so cannot be loaded" in note
    assert "libopapi_nn.so is for another runtime" in note


@pytest.mark.parametrize("name", ["libopapi_math.so", "libopapi.so"])
def test_canns_operators_are_timed_beside_ours(verify, lib64, name):
    (lib64 / "libopapi_math.so").rename(lib64 / name)
    saved = verify([each for _, each in EQUIVALENTS])
    assert saved["notes"] == []
    assert [entry["cann_function"] for entry in saved["cases"]] == [function for function, _ in EQUIVALENTS]
    assert all(entry["cann_measured_us"] > 0 and entry["measured_us"] > 0 for entry in saved["cases"])
    assert "measured us  CANN us  CANN / ours" in verify([AMAX], text=True)


@pytest.mark.parametrize(
    "fields",
    [
        AMAX | {"dtype": "uint16"},
        AMAX | {"axes": []},
        AMAX | {"shape": [4, 0, 6]},
        AMAX | {"shape": [2] * 9},
        AMAX | {"data": "payloads"},
        {"op": "argmax", "shape": [9], "select_last_index": True},
        {"op": "argmax", "shape": [9], "dtype": "bool"},
        {"op": "arg_min_max", "shape": [9], "axis": 0, "dtype": "int32"},
        {"op": "topk", "shape": [9], "k": 0},
    ],
)
def test_what_cann_does_not_offer_is_not_asked_of_it(fields):
    assert cann_operators.equivalent(case.from_json(fields)) is None


@pytest.mark.parametrize(("fault", "passing"), [("wrong", ["aclnnAmin"]), ("no output", [])])
def test_a_wrong_result_of_cann_fails_the_case(verify, lib64, monkeypatch, fault, passing):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    entries = verify([each for _, each in EQUIVALENTS], status=1)["cases"]
    assert [entry["cann_function"] for entry in entries if not entry["problem"]] == passing
    failed = [entry for entry in entries if entry["problem"]]
    assert all(entry["problem"].startswith(f"CANN's own {entry['cann_function']} fails") for entry in failed)


@pytest.mark.parametrize(("indices", "cause"), [([2, 0], None), ([0, 0], "chosen twice"), ([0, 1], "at the indices")])
def test_top_k_may_order_ties_freely_but_not_repeat_them(monkeypatch, indices, cause):
    def run(name, inputs, attributes, outputs, provider):
        outputs[0][:], outputs[1][:] = 7, indices
        npu.arrays._timing.times.append(1)

    monkeypatch.setattr(npu, "run", run)
    monkeypatch.setattr(cann_operators, "_providers", lambda: ({"Topk": None}, ""))
    call = cann_operators.equivalent(case.from_json({"op": "topk", "shape": [3], "k": 2}))
    comparison = cann_operators.Comparison(call, np.array([7, 1, 7], np.float32))
    comparison.run()
    assert cause in comparison.problem() if cause else comparison.problem() is None


@pytest.mark.parametrize(
    ("fault", "cause"), [("hang", "status 507034"), ("crash", "was killed"), ("refusal", "status 561003")]
)
def test_a_failure_of_cann_keeps_our_own_times(verify, lib64, monkeypatch, fault, cause):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    failed, after = verify([AMAX, AMIN | {"dtype": "uint32"}], "--timeout", "1", status=1)["cases"]
    assert "CANN's own aclnnAmax fails" in failed["problem"]
    assert cause in failed["problem"]
    assert (failed["measured_us"] > 0, after["problem"]) == (True, None)


def test_all_timed_launches_are_queued_before_the_first_starts(library, monkeypatch):
    order = []
    for name in ("aclrtWaitAndResetNotify", "aclrtRecordEvent", "aclnnReduceMaxCustom", "aclrtRecordNotify"):
        function = getattr(library.native, name)
        monkeypatch.setattr(library.native, name, lambda *words, f=function, n=name: order.append(n) or f(*words))
    monkeypatch.setattr(npu.arrays, "_TIMED_MICROSECONDS", 10**9)
    with ar.config(device="npu"), npu.measure():
        ar.reduce_max(np.ones(4, np.float32))
    launches = ["aclnnReduceMaxCustom"] * 32
    assert order[-36:] == [
        "aclrtWaitAndResetNotify",
        "aclrtRecordEvent",
        *launches,
        "aclrtRecordEvent",
        "aclrtRecordNotify",
    ]


@pytest.mark.slow
def test_a_slow_host_does_not_show_in_the_measured_time(verify, lib64, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "slow host")  # 50 ms for each launch
    assert min(entry["cann_measured_us"] for entry in verify([AMAX, AMIN])["cases"]) < 50_000
