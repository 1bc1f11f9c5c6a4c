"""`ascend-reduce simulate` with commands that need no PyTorch. tests/with_torch_npu has the others."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ascend_reduce.cli import main
from ascend_reduce.support import signals
from helpers import ODD_NAME, SANITIZERS
from processes import started

pytestmark = pytest.mark.skipif(sys.platform != "linux" or bool(SANITIZERS), reason="it runs plain Linux programs")

HERE = Path(__file__).parent
RELU = HERE.parents[2] / "examples/relu"

# It calls aclnnReluCustom on 5 elements, and then runs the code of its argument.
CALL_RELU = """
import sys
from ctypes import *
acl = CDLL("libcust_opapi.so")
acl.aclCreateTensor.restype, acl.aclGetRecentErrMsg.restype = c_void_p, c_char_p
acl.aclrtSetDevice(0)
def tensor():
    data, five, one = c_void_p(), byref(c_int64(5)), c_uint64(1)
    acl.aclrtMalloc(byref(data), c_size_t(512), 0)
    return c_void_p(acl.aclCreateTensor(five, one, 0, None, c_int64(0), 2, five, one, data)), data
(x, _), (y, y_data), size, executor = tensor(), tensor(), c_uint64(), c_void_p()
status = acl.aclnnReluCustomGetWorkspaceSize(x, y, byref(size), byref(executor))
status = status or acl.aclnnReluCustom(None, size, executor, None)
exec(sys.argv[1])
"""


@pytest.fixture
def simulate(capfd):
    """Gives the exit status and both outputs."""
    return lambda *words: (main(["simulate", *map(str, words)]), *capfd.readouterr())


def test_the_command_gets_its_words_and_gives_its_status(simulate):
    words = ["--help", "--", "--op", "$HOME; *", ""]
    assert simulate("--", "sh", "-c", 'printf "%s|" "$@"; exit 7', "sh", *words) == (7, "|".join(words) + "|", "")
    status, _, errors = simulate("--", "sh", "-c", "kill -KILL $$")
    assert (status, "Killed" in errors) == (128 + signal.SIGKILL, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--"], "there is no command"),
        (["--", "no-such-program"], "no-such-program: No such file"),
        (["--soc", "950", "--", "true"], "Ascend910B2"),
        (["--ignore", "out-of-bounds", "--", "true"], "out-of-bounds"),
        (["--op", "no-such-folder", "--", "true"], "no-such-folder"),
    ],
    ids=str,
)
def test_bad_input(simulate, words, message):
    status, _, errors = simulate(*words)
    assert status == 2
    assert message in errors


def test_a_real_cann_is_hidden_and_the_users_own_paths_are_kept(simulate, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os; os.environ['OWN'] = 'ran'")
    monkeypatch.setenv("ASCEND_HOME_PATH", f"{tmp_path}/cann")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}/cann/lib64:{tmp_path}/mine")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    code = "import os, json; from ascend_reduce import npu; print(json.dumps([dict(os.environ), npu.card()]))"
    variables, card = json.loads(simulate("--soc", "910B4", "--", sys.executable, "-c", code)[1])
    assert card == ["Ascend910B4", True]
    assert variables["OWN"] == "ran"
    assert variables["LD_LIBRARY_PATH"].endswith(f":{tmp_path}/mine")
    assert f"{tmp_path}/cann" not in variables["LD_LIBRARY_PATH"]


def test_a_function_that_is_not_simulated_fails_with_its_name(simulate):
    code = """
import ctypes
acl = ctypes.CDLL("libascendcl.so")
acl.aclGetRecentErrMsg.restype = ctypes.c_char_p
print(acl.aclopCompileAndExecute(b"Add") != 0, acl.aclGetRecentErrMsg().decode())
print(acl.rtKernelLaunch() != 0, acl.aclGetRecentErrMsg().decode())
"""
    assert simulate("--", sys.executable, "-c", code)[1].splitlines() == [
        "True aclopCompileAndExecute: CANN's built-in operator Add is not simulated",
        "True rtKernelLaunch: this function of CANN is not simulated",
    ]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_the_command_ends_with_simulate(number, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with started("-m", "ascend_reduce", "simulate", "--", "sh", "-c", "echo ready; exec sleep 60") as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(number)
        process.communicate(timeout=30)  # The pipes close only when sleep has ended too.
    if number != signal.SIGKILL:
        assert (process.returncode, list(tmp_path.iterdir())) == (128 + number, [])


def test_a_signal_that_comes_while_the_command_starts_is_passed_on():
    def start():
        signal.raise_signal(signal.SIGTERM)
        return subprocess.Popen(["sleep", "60"])

    with signals.passed_on(start) as child:
        assert child.wait(30) == -signal.SIGTERM


@pytest.mark.slow
def test_every_kind_of_parameter(simulate, tmp_path):
    folder = shutil.copytree(HERE / "echo", tmp_path / ODD_NAME.replace('"', ""))
    build = """api="$ASCEND_OPP_PATH/vendors/customize/op_api"
    ${CXX:-c++} -std=c++17 "$1" -o "$2" -I"$ASCEND_HOME_PATH/include" -I"$api/include" \
        -L"$ASCEND_HOME_PATH/lib64" -L"$api/lib" -lcust_opapi -lascendcl -lnnopbase"""
    built = simulate("--op", folder, "--", "sh", "-c", build, "sh", HERE / "call_echo.cpp", tmp_path / "program")
    assert built == (0, "", "")
    status, printed, errors = simulate("--op", RELU, "--op", folder, "--", tmp_path / "program")
    assert status == 0, errors
    assert [line.strip() for line in printed.splitlines()] == [
        "561002",
        "Echo: the executor is null, because the first phase has failed: the tiling function of Echo refused the call",
        "0 7 0.5 1 2 0 6 1.5 3 2 4 0 5 48 9 20 0 -1",
        "1 7 0.5 1 2 1 6 1.5 1 7 0.5 1 11 8 9 20 1 -1",
        "2 2 4 4",
        "1",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "code", "status", "message"),
    [
        ([], "assert status == 0", 0, ""),
        (["-v"], "", 0, "ReluCustom of float32[5], on 1 core\n"),
        (["-DPLANT_A_BUG"], "assert status == 507035", 1, "error[out-of-bounds]"),
        (["-DPLANT_A_BUG"], "assert b'relu_custom.cpp' in acl.aclGetRecentErrMsg()", 0, "error[out-of-bounds]"),
        ([], "string_at(y_data, 4)", 1, "host code reads device memory"),
        ([], "acl.aclrtFree(y_data)", 1, "aclrtFree does not wait for ReluCustom"),
        (["--ignore", "core-race"], "acl.aclrtFree(y_data)", 0, ""),
        (["--no-check"], "string_at(y_data, 4)", 0, ""),
    ],
    ids=str,
)
def test_a_fault_fails_the_command_unless_it_has_read_the_report(simulate, options, code, status, message):
    result = simulate("--op", RELU, *options, "--", sys.executable, "-c", CALL_RELU, code)
    assert result[0] == status, result
    assert message in result[2] if message else result[2] == ""


@pytest.mark.slow
def test_all_operators_of_a_folder_are_served(simulate, tmp_path):
    folder = shutil.copytree(RELU, tmp_path / "project")
    shutil.copytree(HERE / "echo", folder, dirs_exist_ok=True)
    code = "assert status == 0 and acl.aclnnEchoV2 and acl.aclnnEchoTensorGetWorkspaceSize"
    assert simulate("--op", folder, "--", sys.executable, "-c", CALL_RELU, code) == (0, "", "")
    status, _, errors = simulate("--op", folder, "--op", RELU, "--", "true")
    assert (status, "two of the operators have the type ReluCustom" in errors) == (2, True)


@pytest.mark.slow
def test_a_kernel_that_does_not_build_fails_its_call_with_the_compilers_message(simulate, tmp_path):
    kernel = shutil.copytree(RELU, tmp_path / "relu") / "op_kernel/relu_custom.cpp"
    kernel.write_text(kernel.read_text().replace("Relu(", "Missing("))
    code = "print(status, acl.aclGetRecentErrMsg().decode())"
    printed = simulate("--op", tmp_path / "relu", "--", sys.executable, "-c", CALL_RELU, code)[1]
    assert printed.startswith("561003")
    assert "Missing" in printed
