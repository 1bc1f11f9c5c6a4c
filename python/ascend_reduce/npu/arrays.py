"""Calls operators on NumPy arrays, which are copied to the card and back."""

import contextlib
import ctypes
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from numpy.typing import NDArray

from .device import connect, wait_for
from .errors import DeviceError
from .library import Prepared, Tensor

Arrays = list[NDArray[Any]]
Prepare = Callable[[], contextlib.AbstractContextManager[Prepared]]

_TO_DEVICE, _TO_HOST = 1, 2
_HUGE_PAGES_FIRST = 0
# A short kernel is timed over enough launches to take this long, so that the cost of the two events matters little.
_TIMED_MICROSECONDS = 1000
_MAX_TIMED_LAUNCHES = 32
# Each output is first filled with this byte. Otherwise an earlier call's result could hide a part that a kernel skips.
_UNWRITTEN = 0xA5


class _Call(contextlib.ExitStack):
    """One call's stream and tensors on the device. Leaving the block frees them."""

    def __init__(self) -> None:
        super().__init__()
        self.library = connect()
        self.stream = self.create_stream()

    def create_stream(self) -> c_void_p:
        def destroy(error_type: object, *_: object) -> None:  # The usual call would wait for a hung kernel.
            native = self.library.native
            (native.aclrtDestroyStream if error_type is None else native.aclrtDestroyStreamForce)(stream)

        stream = c_void_p()
        self.library.call("aclrtCreateStream", byref(stream))
        self.push(destroy)
        return stream

    def create(self, kind: str, *flags: Any) -> c_void_p:
        handle = c_void_p()
        self.library.call(f"aclrtCreate{kind}", byref(handle), *flags)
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

    def allocate_output(self, array: NDArray[Any]) -> Tensor:
        address, count = self.allocate(array.nbytes), c_size_t(array.nbytes)
        self.library.call("aclrtMemset", c_void_p(address), count, _UNWRITTEN, count)
        return Tensor(address, array.shape, array.dtype)

    @contextlib.contextmanager
    def waiting(self, stream: c_void_p) -> Iterator[None]:
        """Waits for the work that the block puts on the stream. It waits after an error too, to free memory safely."""
        try:
            yield
        except BaseException:
            with contextlib.suppress(DeviceError):
                wait_for(self.library, stream)
            raise
        wait_for(self.library, stream)

    @contextlib.contextmanager
    def blocked(self) -> Iterator[None]:
        """The card starts none of the work that the block puts on the stream until the block ends."""
        notify, other = self.create("Notify", c_uint64(0)), self.create_stream()
        # 0 means no timeout. CANN's header and its manual disagree on the unit of any other value.
        self.library.call("aclrtWaitAndResetNotify", notify, self.stream, c_uint32(0))
        try:
            yield
        finally:
            with self.waiting(other):
                self.library.call("aclrtRecordNotify", notify, other)

    def time(self, prepare: Prepare, workspace: int, count: int) -> float:
        """Gives the mean time of ``count`` launches, in microseconds.

        All launches are queued before the first one starts, so the card never waits for the host.
        """
        calls = [self.enter_context(prepare()) for _ in range(count)]
        start, end = self.create("Event"), self.create("Event")
        with self.waiting(self.stream), self.blocked():
            self.library.call("aclrtRecordEvent", start, self.stream)
            for call in calls:
                call.launch(workspace, self.stream.value or 0)
            self.library.call("aclrtRecordEvent", end, self.stream)
        milliseconds = ctypes.c_float()
        self.library.call("aclrtEventElapsedTime", byref(milliseconds), start, end)
        return 1000 * milliseconds.value / count

    def measure(self, prepare: Prepare, workspace: int) -> float:
        once = self.time(prepare, workspace, 1)
        count = min(int(_TIMED_MICROSECONDS / max(once, 1)), _MAX_TIMED_LAUNCHES)
        return self.time(prepare, workspace, count) if count > 1 else once


class _Timing(threading.local):
    times: list[float] | None = None


_timing = _Timing()


def run(
    operator: str,
    inputs: Sequence[NDArray[Any] | list[int] | None],
    attributes: list[Any],
    outputs: Arrays,
    provider: ctypes.CDLL | None = None,
) -> None:
    """Runs an operator, and fills ``outputs``. An input is a C-contiguous array, a list such as ``axes``, or None.

    ``Library.prepare`` explains ``provider``.
    """
    with _Call() as call:
        results = [call.allocate_output(output) for output in outputs]
        uploaded = (each if each is None or isinstance(each, list) else call.upload(each) for each in inputs)
        arguments = [*uploaded, *attributes, *results]
        prepare = functools.partial(call.library.prepare, operator, arguments, provider)
        with prepare() as prepared, call.waiting(call.stream):
            workspace = call.allocate(prepared.workspace_bytes)
            prepared.launch(workspace, call.stream.value or 0)
        for output, result in zip(outputs, results, strict=True):
            call.copy(output.ctypes.data, result.address, output.nbytes, _TO_HOST)
        if _timing.times is not None:
            _timing.times.append(call.measure(prepare, workspace))


@contextlib.contextmanager
def measure() -> Iterator[list[float]]:
    """Times each call that this thread makes with ``device="npu"``, by repeating it. The list gets microseconds.

    That is the card's time for one launch with a warm cache. The host's time to launch it is not included.
    """
    outer = _timing.times
    _timing.times = []
    try:
        yield _timing.times
    finally:
        _timing.times = outer
