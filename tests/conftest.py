"""Fixtures that put the simulated ACL runtime in the place of a card."""

import contextlib
import ctypes

import pytest

from ascend_reduce import npu
from ascend_reduce.npu.library import installed
from ascend_reduce.verify.worker import Worker
from helpers import SANITIZERS


@pytest.fixture(autouse="tsan" in SANITIZERS)
def _skip_verify(monkeypatch):
    """Under the thread sanitizer, skips every test that starts the worker process of verify."""
    monkeypatch.setattr(Worker, "call", lambda *_: pytest.skip("it sees no synchronisation after a fork"))


@pytest.fixture
def no_cann(monkeypatch):
    for name in ("ASCEND_HOME_PATH", "ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def library(no_cann, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(npu.SIMULATED_HOME))
    npu.card()
    return installed()


@pytest.fixture
def allocate(library):
    """A function that allocates a buffer of device memory, which the host can reach since the device is simulated."""

    def allocate(size):
        address = ctypes.c_void_p()
        library.call("aclrtMalloc", ctypes.byref(address), ctypes.c_size_t(size), 0)
        cleanup.callback(library.call, "aclrtFree", address)
        return (ctypes.c_char * size).from_address(address.value)

    with contextlib.ExitStack() as cleanup:
        yield allocate
        library.call("aclrtSynchronizeDevice")
