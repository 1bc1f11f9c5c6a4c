"""device="npu" and the aclnn entry points, on the simulated ACL runtime."""

import concurrent.futures
import ctypes
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import npu
from ascend_reduce.functions import DESCRIPTORS
from ascend_reduce.npu.library import Tensor, installed
from helpers import check, every_dtype, hostile_array

ROOT = Path(__file__).parents[2]
F32, I64 = np.dtype(np.float32), np.dtype(np.int64)
NULL_ARGUMENT, INVALID_ARGUMENT, TILING_FAILED, CORE_EXCEPTION = 161001, 161002, 561002, 507035
REPEAT_INITIALIZE, NOT_SUPPORTED, SYNC_TIMEOUT = 100002, 207000, 507046


@every_dtype
def test_every_function(library, dtype):
    x = hostile_array((5, 70, 9), dtype)
    with ar.config(device="npu"), npu.measure() as launches:
        check("reduce_max", x, axes=(0, -1), keep_dims=True)
        check("reduce_min", x.T)
        check("argmax", x)
        check("argmin", x, axis=1, select_last_index=True, index_dtype=np.int32)
        check("topk", x[:, ::2], k=4, axis=1, largest=False)
        check("arg_min_max", x, axis=0, get_max=False)
    assert len(launches) >= 6


def test_empty_tensors_and_a_workspace(library):
    x = hostile_array((400_000,), F32)
    assert ar.plan("topk", x.shape, F32, k=3).workspace_bytes > 0
    with ar.config(device="npu"):
        check("topk", x, k=3)
        check("topk", x, k=0)
        check("reduce_max", np.zeros((3, 0), F32), axes=1)
        check("reduce_max", x[:5], axes=[])
        check("reduce_min", np.float32(2))


def test_each_thread_gets_the_card(library):
    def work(seed):
        with ar.config(device="npu"):
            check("argmax", hostile_array((9, 300), F32, seed), axis=1)

    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(9)))


def test_no_device_is_an_error(no_cann, monkeypatch, tmp_path):
    with pytest.raises(npu.DeviceError, match=r"set_env\.sh"):
        ar.config(device="npu")
    monkeypatch.setenv("ASCEND_OPP_PATH", str(tmp_path))
    with pytest.raises(npu.DeviceError, match=re.escape(f"not installed in {tmp_path}/vendors/ascend_reduce")):
        ar.config(device="npu")


def test_the_library_is_ours_whatever_comes_first(library, monkeypatch, tmp_path):
    for vendor in ("other", "ascend_reduce"):
        (tmp_path / vendor / "op_api/lib").mkdir(parents=True)
        (tmp_path / vendor / "op_api/lib/libcust_opapi.so").write_text("no library")
    monkeypatch.delenv("ASCEND_HOME_PATH")
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", f"{tmp_path}/other:{library.path.parents[2]}/:")
    assert installed() is library
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", f"{tmp_path}/ascend_reduce:{library.path.parents[2]}")
    with pytest.raises(npu.DeviceError, match="cannot load"):
        installed()


@pytest.fixture
def opp(library, monkeypatch, tmp_path):
    """CANN's folder of operators, with this package in vendors/ but no config.ini yet."""
    (tmp_path / "opp/vendors").mkdir(parents=True)
    (tmp_path / "opp/vendors/ascend_reduce").symlink_to(library.path.parents[2])
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    monkeypatch.setenv("ASCEND_OPP_PATH", str(tmp_path / "opp"))
    return tmp_path / "opp"


@pytest.mark.parametrize(
    "config", [None, "load_priority=other\n", "#load_priority=ascend_reduce\n", "load_priority=a, ascend_reduce\n"]
)
def test_a_package_that_config_ini_does_not_list_is_not_used(library, opp, config):
    if config is not None:
        (opp / "vendors/config.ini").write_text(config)
    with pytest.raises(npu.DeviceError, match=r"load_priority in .*config\.ini does not list it"):
        installed()
    (opp / "vendors/config.ini").write_bytes(b"# by hand\r\n\r\nload_priority=other,ascend_reduce\r\n")
    assert installed() is library


def test_only_the_simulated_runtime_is_found_through_its_home(opp, monkeypatch):
    (opp / "vendors/config.ini").write_text("load_priority=ascend_reduce\n")
    monkeypatch.delenv("ASCEND_OPP_PATH")
    with pytest.raises(npu.DeviceError, match="ASCEND_OPP_PATH is not set"):
        installed()


def test_the_packages_folder_may_have_any_name(library, opp, monkeypatch):
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str((opp / "vendors/ascend_reduce").rename(opp / "renamed")))
    assert installed() is library


def test_on_a_card_the_search_happens_once(library, monkeypatch):
    monkeypatch.setattr(library, "simulated", False)
    monkeypatch.setattr("ascend_reduce.npu.library._on_a_card", None)
    assert installed() is library
    monkeypatch.delenv("ASCEND_HOME_PATH")
    assert installed() is library


@pytest.mark.parametrize("variable", ["ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH"])
def test_a_package_that_only_its_installer_may_read(opp, monkeypatch, variable):
    if variable == "ASCEND_CUSTOM_OPP_PATH":
        monkeypatch.delenv("ASCEND_OPP_PATH")
        monkeypatch.delenv("ASCEND_HOME_PATH")
        monkeypatch.setenv(variable, str(opp / "vendors/ascend_reduce"))
    user = os.geteuid()
    (opp / "vendors").chmod(0)
    os.seteuid(user or 65534)  # root may read anything
    try:
        with pytest.raises(npu.DeviceError, match=r"may not read .*vendors.* --install-for-all"):
            npu.card()
    finally:
        os.seteuid(user)
        (opp / "vendors").chmod(0o700)


@pytest.mark.parametrize(
    ("steps", "is_running_at_exit"),
    [("npu.card()", False), ("init(None); npu.card()", True), ("npu.card(); init(None)", True)],
    ids=["alone", "after another library", "before another library"],
)
def test_acl_is_finalised_at_exit_unless_another_library_needs_it(library, steps, is_running_at_exit):
    script = f"""
import atexit
atexit.register(lambda: print(init(None)))  # it is registered first, so it runs last
from ascend_reduce import npu
init = npu.library.installed().native.aclInit
{steps}
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert int(printed) == (REPEAT_INITIALIZE if is_running_at_exit else 0)


def test_the_simulated_runtime_shadows_nothing(library):
    assert npu.card() == ("Ascend910B2", True)
    for symbol in ("aclrtMalloc", "aclCreateTensor", "aclnnArgTopKCustom"):
        assert hasattr(library.native, symbol)
        assert not hasattr(ctypes.CDLL(None), symbol)


def test_what_only_the_simulator_can_do_is_refused(library):
    with pytest.raises(ValueError, match="cores"):
        ar.config(device="npu", cores=2)
    with ar.config(device="npu"), pytest.raises(ValueError, match="estimate"), ar.profile():
        pass


def test_the_headers_in_the_repository_are_the_generated_ones(library):
    def declarations(folder):
        return {path.name: re.sub(r"//.*|\s", "", path.read_text()) for path in folder.iterdir()}

    generated = library.path.parents[1] / "include"
    assert declarations(ROOT / "op_api/include") == declarations(generated), f"copy the headers from {generated}"


def tensor(allocate, shape, dtype=F32, short_by=0):
    return Tensor(ctypes.addressof(allocate(int(np.prod(shape)) * dtype.itemsize - short_by)), shape, dtype)


def failure(library, operator, arguments, workspace=0):
    with pytest.raises(npu.DeviceError) as caught, library.prepare(operator, arguments) as call:
        call.launch(workspace, 0)
    return caught.value.status, str(caught.value)


def test_allocations_are_the_bounds(library, allocate):
    def argmax(x, indices):
        return failure(library, "ArgMinMax", [x, 0, True, False, False, 9, tensor(allocate, ()), indices])

    status, message = argmax(tensor(allocate, (8,), short_by=1), tensor(allocate, (), I64))
    assert status == CORE_EXCEPTION
    assert "x needs 32 bytes, but its allocation has 31" in message
    on_host = np.zeros((), I64)
    assert "indices is not in live device" in argmax(tensor(allocate, (8,)), Tensor(on_host.ctypes.data, (), I64))[1]
    assert "the workspace is not in live" in argmax(tensor(allocate, (2_000_000,)), tensor(allocate, (), I64))[1]


def test_tiling_checks_what_inference_never_saw(library, allocate, capfd):
    x, values, indices = tensor(allocate, (4, 8)), tensor(allocate, (4, 3)), tensor(allocate, (4, 3), I64)
    assert failure(library, "ArgTopK", [x, [2], 1, True, 9, values, indices])[0] == TILING_FAILED
    assert "must have [4, 2]" in capfd.readouterr().err
    assert failure(library, "ArgTopK", [x, [3], 1, True, 9, indices, indices])[0] == INVALID_ARGUMENT


def test_an_executor_serves_once_and_needs_its_descriptions(library, allocate):
    arguments = [tensor(allocate, (8,)), [1], 0, True, 9, tensor(allocate, (1,)), tensor(allocate, (1,), I64)]
    with library.prepare("ArgTopK", arguments) as used, library.prepare("ArgTopK", arguments) as late:
        used.launch(0, 0)
        with pytest.raises(npu.DeviceError, match="the executor was never created, or is gone"):
            used.launch(0, 0)
    with pytest.raises(npu.DeviceError, match="x was never created, or is gone"):
        late.launch(0, 0)


@pytest.mark.parametrize("wait", ["stream", "event", "chain", "device", "early event", "other stream"])
def test_a_copy_warns_unless_the_host_has_waited(library, allocate, capfd, wait):
    stream, other, event = (ctypes.c_void_p() for _ in range(3))
    for kind, handle in (("Stream", stream), ("Stream", other), ("Event", event)):
        library.call(f"aclrtCreate{kind}", ctypes.byref(handle))
    operator = "ReduceMin" if wait == "early event" else "ReduceMax"  # each warning is printed only once
    x, y = tensor(allocate, (8,)), tensor(allocate, ())

    def warning(source):
        four = ctypes.c_size_t(4)
        library.call("aclrtMemcpy", ctypes.create_string_buffer(4), four, ctypes.c_void_p(source.address), four, 2)
        return capfd.readouterr().err

    library.call("aclrtRecordEvent", event, stream)
    with library.prepare(operator, [x, [0], False, True, y]) as call:
        call.launch(0, stream.value)
    assert warning(x) == ""
    steps = {
        "stream": [("SynchronizeStream", stream)],
        "event": [("RecordEvent", event, stream), ("SynchronizeEvent", event)],
        "chain": [("RecordEvent", event, stream), ("StreamWaitEvent", other, event), ("SynchronizeStream", other)],
        "device": [("SynchronizeDevice",)],
        "early event": [("SynchronizeEvent", event)],
        "other stream": [("SynchronizeStream", other)],
    }
    for name, *arguments in steps[wait]:
        library.call(f"aclrt{name}", *arguments)
    assert (f"aclrtMemcpy does not wait for {operator}" in warning(y)) == (wait in ("early event", "other stream"))


def test_a_stream_runs_nothing_until_its_notify_is_recorded(library, allocate):
    stream, notify = ctypes.c_void_p(), ctypes.c_void_p()
    library.call("aclrtCreateStream", ctypes.byref(stream))
    library.call("aclrtCreateNotify", ctypes.byref(notify), ctypes.c_uint64(0))
    x, y = allocate(8), allocate(4)
    library.call("aclrtWaitAndResetNotify", notify, stream, 0)
    arguments = [Tensor(ctypes.addressof(x), (2,), F32), [0], False, True, Tensor(ctypes.addressof(y), (), F32)]
    with library.prepare("ReduceMax", arguments) as call:
        call.launch(0, stream.value)
    four = ctypes.c_size_t(4)
    assert library.native.aclrtMemsetAsync(y, four, 0, four, stream) == NOT_SUPPORTED
    assert library.native.aclrtSynchronizeStream(stream) == library.native.aclrtSynchronizeDevice() == SYNC_TIMEOUT
    np.frombuffer(x, F32)[:] = 3, 7
    library.call("aclrtRecordNotify", notify, None)
    library.call("aclrtSynchronizeStream", stream)
    assert np.frombuffer(y, F32)[0] == 7

    library.call("aclrtRecordNotify", notify, None)  # one record lets exactly one wait pass
    for status in (0, SYNC_TIMEOUT):
        library.call("aclrtWaitAndResetNotify", notify, stream, 0)
        assert library.native.aclrtSynchronizeStream(stream) == status
    library.call("aclrtDestroyStreamForce", stream)


def test_a_strided_input_is_made_contiguous(library, allocate):
    def describe(memory, shape, strides, offset):
        sizes, steps = ((ctypes.c_int64 * 2)(*numbers) for numbers in (shape, strides))
        rank, offset = ctypes.c_uint64(2), ctypes.c_int64(offset)
        return ctypes.c_void_p(library.native.aclCreateTensor(sizes, rank, 0, steps, offset, 2, sizes, rank, memory))

    x, y = allocate(4 * 24), allocate(4 * 24)
    np.frombuffer(x, F32)[:] = np.arange(24)
    axes = ctypes.c_void_p(library.native.aclCreateIntArray((ctypes.c_int64 * 1)(1), ctypes.c_uint64(1)))
    size, executor = ctypes.c_uint64(), ctypes.c_void_p()

    def prepare(*tensors):
        results = ctypes.byref(size), ctypes.byref(executor)
        return library.native.aclnnReduceMaxCustomGetWorkspaceSize(tensors[0], axes, True, True, tensors[1], *results)

    view = describe(x, (3, 4), (2, 6), 1)
    assert prepare(None, describe(y, (3, 1), (1, 1), 0)) == NULL_ARGUMENT
    assert prepare(view, describe(y, (3, 1), (2, 1), 0)) == INVALID_ARGUMENT
    assert prepare(view, describe(y, (3, 1), (1, 1), 0)) == 0
    library.call("aclnnReduceMaxCustom", None, size, executor, None)
    assert np.frombuffer(y, F32)[:3].tolist() == [19, 21, 23]


def test_importing_loads_neither_pytorch_nor_a_runtime():
    code = "import sys, ascend_reduce.cli as c; c.build_parser(); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def cmake(*arguments):
    return subprocess.run(["cmake", *map(os.fspath, arguments)], capture_output=True, text=True)


@pytest.mark.slow
def test_the_example_builds_and_runs(library, tmp_path):
    for step in (["-S", ROOT / "examples/aclnn", "-B", tmp_path], ["--build", tmp_path]):
        done = cmake(*step)
        assert done.returncode == 0, done.stdout + done.stderr
    printed = subprocess.run([tmp_path / "aclnn_example"], capture_output=True, text=True, check=True).stdout
    assert printed == "max: 9 8\nmin: -1 0\nargmax: 1 2\ntop values: 9 9 8 7\ntop indices: 1 3 2 0\n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="CANN's build needs make")
@pytest.mark.parametrize("preset", ["cann", "cann-override"])
def test_the_package_asks_for_cann(no_cann, tmp_path, preset):
    done = cmake("-S", ROOT, "-B", tmp_path, "--preset", preset)
    assert done.returncode != 0
    assert done.stderr.count("CMake Error") == 1
    assert "needs CANN 8.5 or later" in done.stderr


@pytest.mark.slow
def test_the_package_gives_the_types_a_suffix():
    command = [os.getenv("CXX", "c++"), "-E", "-std=c++11", "-DASCEND_REDUCE_SUFFIX=Custom", f"-I{ar.sim.INCLUDE_DIR}"]
    text = subprocess.run([*command, "op_host/operators.cpp"], cwd=ROOT, capture_output=True, text=True, check=True)
    operators = {descriptor.operator for descriptor in DESCRIPTORS.values()}
    quoted = set(re.findall(r'"(\w+)"', text.stdout))
    assert {f"{name}Custom" for name in operators} <= quoted
    assert operators.isdisjoint(quoted)
