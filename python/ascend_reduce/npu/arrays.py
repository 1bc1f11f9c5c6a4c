"""Operator calls on NumPy arrays, which are copied to the card and back."""

import contextlib
import ctypes
import functools
import threading
from collections.abc import Iterator
from ctypes import byref, c_size_t, c_void_p
from typing import Any

from numpy.typing import NDArray

from .library import Argument, DeviceError, Library, Tensor, installed

Arrays = list[NDArray[Any]]

_ALREADY_INITIALISED = 100002
_TO_DEVICE, _TO_HOST = 1, 2
_HUGE_PAGES_FIRST = 0
_TIMED_LAUNCHES = 10
# An output starts as this, so that a kernel that skips a part cannot pass on what an earlier call left there.
_UNWRITTEN = 0xA5

_starting = threading.Lock()


@functools.cache
def _initialise(library: Library) -> None:
    try:
        library.call("aclInit", None)
    except DeviceError as error:
        if error.status != _ALREADY_INITIALISED:  # by torch_npu, say
            raise


def _connect() -> Library:
    """The library, with a card current on this thread: the one that it has chosen, or else the first."""
    library = installed()
    try:
        with _starting:
            _initialise(library)
        if library.native.aclrtGetDevice(byref(ctypes.c_int32())) != 0:
            library.native.aclGetRecentErrMsg()  # reading it clears it
            library.call("aclrtSetDevice", 0)
    except DeviceError as error:
        raise DeviceError(f"no NPU can be used: {error}", error.status) from None
    return library


def card() -> tuple[str, bool]:
    """The chip's name, and whether the runtime is the simulated one. Raises DeviceError if there is none."""
    library = _connect()
    return library.native.aclrtGetSocName().decode(), library.simulated


class _Call(contextlib.ExitStack):
    """One call's stream and tensors on the device. Leaving the block frees them."""

    def __init__(self) -> None:
        super().__init__()
        self.library = _connect()
        self.stream = self.create("Stream").value or 0

    def create(self, kind: str) -> c_void_p:
        handle = c_void_p()
        self.library.call(f"aclrtCreate{kind}", byref(handle))
        self.callback(getattr(self.library.native, f"aclrtDestroy{kind}"), handle)
        return handle

    def allocate(self, size: int) -> int:
        address = c_void_p()
        self.library.call("aclrtMalloc", byref(address), c_size_t(max(size, 1)), _HUGE_PAGES_FIRST)
        self.callback(self.library.native.aclrtFree, address)
        return address.value or 0

    def copy(self, target: int, source: int, size: int, direction: int) -> None:
        if size:
            count = c_size_t(size)
            self.library.call("aclrtMemcpy", c_void_p(target), count, c_void_p(source), count, direction)

    def upload(self, array: NDArray[Any]) -> Tensor:
        address = self.allocate(array.nbytes)
        self.copy(address, array.ctypes.data, array.nbytes, _TO_DEVICE)
        return Tensor(address, array.shape, array.dtype)

    def reserve(self, array: NDArray[Any]) -> Tensor:
        address, count = self.allocate(array.nbytes), c_size_t(array.nbytes)
        self.library.call("aclrtMemset", c_void_p(address), count, _UNWRITTEN, count)
        return Tensor(address, array.shape, array.dtype)

    def record(self) -> c_void_p:
        event = self.create("Event")
        self.library.call("aclrtRecordEvent", event, c_void_p(self.stream))
        return event

    def finish(self) -> None:
        self.library.call("aclrtSynchronizeStream", c_void_p(self.stream))

    def time(self, operator: str, arguments: list[Argument], workspace: int) -> float:
        """Microseconds a launch, between two events around launches that were all prepared beforehand."""
        count = 1 if self.library.simulated else _TIMED_LAUNCHES  # the host's time is not worth averaging
        calls = [self.enter_context(self.library.prepare(operator, arguments)) for _ in range(count)]
        start = self.record()
        for call in calls:
            call.launch(workspace, self.stream)
        end = self.record()
        self.finish()
        milliseconds = ctypes.c_float()
        self.library.call("aclrtEventElapsedTime", byref(milliseconds), start, end)
        return 1000 * milliseconds.value / len(calls)


class _Timing(threading.local):
    times: list[float] | None = None


_timing = _Timing()


def run(operator: str, inputs: Arrays, attributes: list[Any], outputs: Arrays) -> None:
    """Fills ``outputs``. All arrays are C-contiguous, and an input after the first is ``axes`` or ``k``."""
    with _Call() as call:
        results = [call.reserve(output) for output in outputs]
        arguments = [call.upload(inputs[0]), *(integers.tolist() for integers in inputs[1:]), *attributes, *results]
        with call.library.prepare(operator, arguments) as prepared:
            workspace = call.allocate(prepared.workspace_bytes)
            prepared.launch(workspace, call.stream)
        call.finish()
        for output, result in zip(outputs, results, strict=True):
            call.copy(output.ctypes.data, result.address, output.nbytes, _TO_HOST)
        if _timing.times is not None:
            _timing.times.append(call.time(operator, arguments, workspace))


@contextlib.contextmanager
def measure() -> Iterator[list[float]]:
    """Times each call that this thread makes with ``device="npu"``, by repeating it. The list gets microseconds.

    The cache is warm, and a kernel that is shorter than the host's time to launch it shows that time instead.
    """
    outer = _timing.times
    _timing.times = []
    try:
        yield _timing.times
    finally:
        _timing.times = outer
