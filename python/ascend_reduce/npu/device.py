"""This process's connection to the card: starting ACL, choosing the device, the timeout, and the end at exit."""

import atexit
import ctypes
import math
import os
import threading
from ctypes import byref, c_uint32

from .errors import DeviceError
from .library import Library, installed

_ALREADY_INITIALISED = 100002
_NO_TIMEOUT = -1
_LONGEST_TIMEOUT = 1000  # This is in seconds. CANN's own default on A2 and A3 is only a little longer.

# The host waits this much longer than the card lets a kernel run, so that the card can report the timeout itself.
WAIT_MARGIN_SECONDS = 10


class _Connection:
    """What this process has set up in one runtime, and must undo."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.process = os.getpid()
        self.chosen_devices = 0  # CANN counts the calls of aclrtSetDevice, and each needs a reset.
        self.wait_ms = _NO_TIMEOUT
        self.started_acl = True
        try:
            library.call("aclInit", None)
        except DeviceError as error:
            if error.status != _ALREADY_INITIALISED:
                raise
            self.started_acl = False  # Another library, such as torch_npu, has started ACL and will finalise it.

    def close(self) -> None:
        if self.process != os.getpid():  # A forked child must not close its parent's device.
            return
        for _ in range(self.chosen_devices):
            self.library.native.aclrtResetDevice(0)
        if self.started_acl:  # Unlike aclFinalize, this keeps ACL running for a library that called aclInit later.
            self.library.native.aclFinalizeReference(None)


_connections: dict[Library, _Connection] = {}
_lock = threading.Lock()


def connect() -> Library:
    """Gives the library, and makes sure that this thread has a card. If it has chosen none, it gets the first."""
    library = installed()
    try:
        with _lock:
            if library not in _connections:
                _connections[library] = _Connection(library)
            if library.native.aclrtGetDevice(byref(ctypes.c_int32())) != 0:
                library.native.aclGetRecentErrMsg()  # Reading the message clears it.
                library.call("aclrtSetDevice", 0)
                _connections[library].chosen_devices += 1
    except DeviceError as error:
        raise DeviceError(f"no NPU can be used: {error}", error.status) from None
    return library


@atexit.register
def disconnect() -> None:
    """Releases the card and finalises ACL, which CANN requires before a process ends."""
    while _connections:
        _connections.popitem()[1].close()


def card() -> tuple[str, bool]:
    """Gives the chip's name, and whether the runtime is the simulated one. Raises DeviceError if there is no card."""
    library = connect()
    if not (name := library.native.aclrtGetSocName()):
        raise DeviceError("no NPU can be used: aclrtGetSocName does not name the card's chip")
    return name.decode(), library.simulated


def set_timeout(seconds: float) -> None:
    """Makes the card end any later kernel of this process that runs for longer, and limits each wait for a stream."""
    library, whole_seconds = connect(), min(math.ceil(seconds), _LONGEST_TIMEOUT)
    library.call("aclrtSetOpExecuteTimeOut", c_uint32(whole_seconds))
    _connections[library].wait_ms = 1000 * (whole_seconds + WAIT_MARGIN_SECONDS)


def wait_for(library: Library, stream: ctypes.c_void_p) -> None:
    """Returns when the stream's work has ended. Raises DeviceError if it has failed or timed out."""
    library.call("aclrtSynchronizeStreamWithTimeout", stream, _connections[library].wait_ms)
