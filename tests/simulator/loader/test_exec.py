"""`ascend-reduce exec`, the ACL runtime under it, and the CMake package."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ascend_reduce as ar
from ascend_reduce.cli import main
from processes import ENDLESS_KERNEL, closed_pipe, started

EXAMPLE = Path(__file__).parents[3] / "examples/add"

PROGRAM = """#include "acl/acl.h"
#define LAUNCH(blocks, ...) Move<<<blocks, 0, stream>>>(__VA_ARGS__)
template <class T> __global__ __vector__ void Move(__gm__ T* to, __gm__ T* from, int at) {
  AscendC::WriteGmByPassDCache(to + at, AscendC::ReadGmByPassDCache(from));
}
int main(int, char** argv) {
  const std::string how = argv[1];
  int host[2] = {7, 0}, *a = nullptr, *b = nullptr;
  assert(aclrtMalloc((void**)&a, 4, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_RT_CONTEXT_NULL);
  assert(aclrtSetDevice(1) == ACL_ERROR_RT_INVALID_DEVICEID && aclrtSetDevice(0) == ACL_SUCCESS);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  aclrtMalloc((void**)&a, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&b, 8, ACL_MEM_MALLOC_HUGE_FIRST);
  assert(aclrtMemcpy(a, 8, host, 8, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
  assert(aclrtMemcpy(a, 4, host, 4, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_ERROR_INVALID_PARAM);
  assert(aclrtFree(host) != ACL_SUCCESS && std::strstr(aclGetRecentErrMsg(), "not from aclrtMalloc"));
  if (how != "unwritten") aclrtMemcpy(a, 4, host, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  if (how == "freed") aclrtFree(a);
  if (how == "stream") aclrtDestroyStream(stream);
  if (how == "crash") *(volatile int*)nullptr = 0; else if (how == "throw") how.at(99);
  LAUNCH(1, b, how == "host" ? host : a, how == "overrun" ? 2 : 0);
  aclrtSynchronizeStream(stream);
  aclrtMemcpy(host, 8, b, 8, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %d\\n", host[0], host[1]);
  if (how == "exit") exit(3);
}
"""

ENDLESS_MAIN = """#include <csignal>
#include "acl/acl.h"
int main(int, char** argv) {
  const std::string how = argv[1];
  aclrtSetDevice(0);
  if (how == "ignore SIGTERM") std::signal(SIGTERM, SIG_IGN);
  if (how == "timeout") aclrtSetOpExecuteTimeOut(1);
  if (how != "finite") puts("started"), fflush(stdout);
  endless<<<1, 0, nullptr>>>(how == "finite" ? 1024 : 1000);
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("程序 it's") / "move.asc"
    path.write_text(PROGRAM)
    return str(path)


def test_a_program_runs_and_is_profiled_however_it_ends(program, capfd):
    assert main(["exec", program, "--json", "--args", "exit"]) == 1
    out, err = capfd.readouterr()
    assert out.splitlines()[0] == "7 0"
    assert json.loads(out.splitlines()[1])["time_us"] > 1
    assert "warning: aclrtMemcpy: the destination has 4 bytes, but the count is 8" in err
    assert "ended with status 3" in err
    assert "does not wait" not in err


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("overrun", ["error[out-of-bounds]", '"b"', "move.asc:4", "launched at", "move.asc:22"]),
        pytest.param("unwritten", ["error[uninitialized]", "move.asc:4"], marks=pytest.mark.slow),
        pytest.param("freed", ["error[out-of-bounds]", "move.asc:4"], marks=pytest.mark.slow),
        pytest.param("host", ["error[out-of-bounds]", "move.asc:4"], marks=pytest.mark.slow),
        pytest.param("stream", ["move.asc:22: error: the stream"], marks=pytest.mark.slow),
        pytest.param("crash", ["host code was ended by: Segmentation fault"], marks=pytest.mark.slow),
        pytest.param("throw", ["out_of_range", "host code was ended by: Abort"], marks=pytest.mark.slow),
    ],
)
def test_what_goes_wrong_ends_in_a_report(program, capfd, how, words):
    assert main(["exec", program, "--args", how]) == 1
    out, err = capfd.readouterr()
    assert out == ""
    assert [word for word in words if word not in err] == [], err


@pytest.mark.slow
def test_a_reader_that_has_gone_costs_no_trace(endless, tmp_path):
    command = [sys.executable, "-m", "ascend_reduce", "exec", endless, "--profile", "--trace", tmp_path / "t.json"]
    with closed_pipe() as pipe:
        subprocess.run([*command, "--args", "finite"], stdout=pipe, check=False)
    assert json.loads((tmp_path / "t.json").read_text())["traceEvents"]


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    path = tmp_path_factory.mktemp("endless") / "endless.asc"
    path.write_text(ENDLESS_KERNEL + ENDLESS_MAIN)
    return str(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number", "how", "status"),
    [
        (os.killpg, signal.SIGINT, "plain", 130),  # as Ctrl-C does
        (os.kill, signal.SIGINT, "plain", 130),
        (os.kill, signal.SIGTERM, "plain", -signal.SIGTERM),
        (os.kill, signal.SIGKILL, "plain", -signal.SIGKILL),
        pytest.param(os.kill, signal.SIGKILL, "ignore SIGTERM", -signal.SIGKILL, marks=pytest.mark.slow),
    ],
)
def test_an_endless_kernel_ends_with_the_command(endless, send, number, how, status):
    with started("-m", "ascend_reduce", "exec", endless, "--args", how) as command:
        assert command.stdout.readline() == "started\n"
        send(command.pid, number)
        assert command.communicate(timeout=60) == ("", "")  # the pipes stay open as long as the program lives
        assert command.returncode == status


@pytest.mark.slow
def test_the_programs_own_timeout_ends_an_endless_kernel(endless, capfd):
    assert main(["exec", endless, "--args", "timeout"]) == 1
    assert "error: the kernel timed out after 1 s" in capfd.readouterr().err


@pytest.mark.parametrize("blocks", [1, 8])
def test_ctrl_c_stops_an_endless_kernel_in_python(tmp_path, blocks):
    (tmp_path / "endless.cpp").write_text(ENDLESS_KERNEL)
    kernel = ar.sim.build(tmp_path / "endless.cpp")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            kernel.launch(blocks, 1000)
    finally:
        signal.signal(signal.SIGALRM, previous)
    kernel.launch(blocks, 1024)


def test_source_that_does_not_build_is_bad_input(tmp_path, capsys):
    (tmp_path / "a.asc").write_text("__global__ void k() {}\nint main() {\n  k\n  <<<1>>>();\n  MISSING;\n}")
    assert main(["exec", str(tmp_path / "a.asc")]) == 2
    assert "a.asc:5: " in capsys.readouterr().err.splitlines()[0]
    assert main(["exec", str(EXAMPLE / "add.cpp")]) == 2
    assert "has no main function" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("cmake") is None, reason="needs CMake")
def test_find_package_and_icpu_run_kf(tmp_path):
    subprocess.run(["cmake", "-S", EXAMPLE, "-B", tmp_path, f"-DAscendReduce_DIR={ar.sim.CMAKE_DIR}"], check=True)
    subprocess.run(["cmake", "--build", tmp_path], check=True)
    assert '"x"' in subprocess.run([tmp_path / "add_test"], check=True, capture_output=True, text=True).stdout
