"""Runs functions in a child process, so that a crash, a hang or a broken device context fails only one case."""

import contextlib
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

from ..npu import device
from ..support import signals

T = TypeVar("T")

_TICK_SECONDS = 0.25
_EXIT_SECONDS = 10  # aclFinalize alone may take 2 s.


class WorkerDied(OSError):
    """The child process ended during a call. The text says how."""


class WorkerTimedOut(WorkerDied):
    """The child process did not leave a ``time_limit`` block in time."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """The system ends the child process if this block takes too long, even inside a kernel or a driver call."""
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _serve(connection: Connection, parents_end: Connection) -> None:
    parents_end.close()
    for number in signals.STOP_SIGNALS:  # The whole process group gets them, and the parent decides what happens.
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signals.end_with_parent(cast(BaseProcess, multiprocessing.parent_process()).sentinel)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            try:
                result = function(*arguments)
            except Exception as error:
                connection.send((None, error))
            else:
                connection.send((result, None))
    device.disconnect()  # multiprocessing does not run atexit functions.


class Worker:
    """Runs one child process, which starts when a call needs it. ``on_tick`` is called regularly during a long call.

    The child is forked, and CANN does not survive a fork. So the parent must leave all use of the card to the child.
    """

    def __init__(self) -> None:
        self.on_tick: Callable[[], None] = lambda: None
        self._child: tuple[BaseProcess, Connection] | None = None

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.stop(at_once=error_type is not None)

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, ours))
        with theirs, signals.deferred():
            process.start()
            self._child = process, ours
        return process, ours

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Returns what the function returns in the child, or raises what it raises, or ``WorkerDied``."""
        process, connection = self._child or self._start()
        try:
            connection.send((function, arguments))
            while not connection.poll(_TICK_SECONDS):
                self.on_tick()
            result, error = connection.recv()
        except (EOFError, ConnectionError):
            self.stop()
            raise _exit_error(process.exitcode) from None
        if error is not None:
            raise error
        return cast(T, result)

    def stop(self, *, at_once: bool = False) -> None:
        """Unless ``at_once``, the child first gets time to release the card."""
        if self._child is None:
            return
        process, connection = self._child
        self._child = None
        try:
            connection.close()
            process.join(0 if at_once else _EXIT_SECONDS)
        finally:
            process.kill()
            process.join(_EXIT_SECONDS)


def _exit_error(status: int | None) -> WorkerDied:
    if status == -signal.SIGALRM:
        return WorkerTimedOut("the process that ran it timed out")
    if status == -signal.SIGKILL:
        return WorkerDied("the process that ran it was killed, which usually means that the host is out of memory")
    if status is not None and status < 0:
        return WorkerDied(f"the process that ran it crashed: {signal.strsignal(-status)}")
    return WorkerDied(f"the process that ran it ended with status {status}")
