"""The simulator as a guest in a process. Each test gets a fresh interpreter, whose use of resources is its own."""

import os
import subprocess
import sys
import textwrap

import pytest

from helpers import SANITIZERS

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.skipif(bool(SANITIZERS), reason="sanitizers keep memory and threads"),
]

PRELUDE = """
import os, resource, time
from pathlib import Path
import numpy as np, pytest
import ascend_reduce as ar

def status(name):
    return int(Path("/proc/self/status").read_text().split(name + ":")[1].split()[0])
"""


def run(script):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stderr


def test_idle_workers_sleep():
    run("""
        with ar.config(threads=3):
            ar.reduce_max(np.zeros((512, 4096), np.float32), 1)
        workers = [task for task in Path("/proc/self/task").iterdir() if task.name != str(os.getpid())]
        assert len(workers) == 2

        def activity():
            time.sleep(0.05)
            return [(task / "schedstat").read_text() for task in workers]

        assert any(activity() == activity() for _ in range(100))
    """)


def test_ten_thousand_calls_leak_nothing():
    run("""
        small, large = np.ones((6, 50), np.int32), np.ones(300_000, np.float16)

        def calls(rounds):
            for _ in range(rounds):
                ar.reduce_max(small.T, 0), ar.argmin(small[::2]), ar.topk(small, 3, 0)
                with ar.config(threads=1), ar.profile():
                    ar.argmax(large)
                with pytest.raises(ValueError):
                    ar.topk(small, 99)

        calls(2500)  # The heap still grows a little during the first 2,000 rounds or so.
        before = status("VmRSS")
        calls(2000)
        assert status("VmRSS") - before < 128  # KiB; one small allocation a call would be more
    """)


def test_an_allocation_that_cannot_be_met_is_an_error_and_the_next_call_works():
    run("""
        x = np.zeros(2**26, np.int8)
        resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") * 1024 + 2**27, resource.RLIM_INFINITY))
        with pytest.raises(MemoryError):
            ar.topk(x, x.size)
        with pytest.raises(MemoryError):
            ar.reduce_max(np.empty((2**40, 0), np.float32), 1)
        assert ar.argmax([1, 5, 2]) == 1
    """)


@pytest.mark.slow
def test_subnormals_keep_their_order_when_the_host_flushes_them():
    pytest.importorskip("torch")
    run("""
        import torch
        x = np.array([1, 3, 2], np.uint32).view(np.float32)
        assert torch.set_flush_denormal(True)
        assert ar.argmax(x) == 1 and ar.reduce_max(x).view(np.uint32) == 3
        assert (x * 2 == 0).all()  # the caller's mode is back
    """)
