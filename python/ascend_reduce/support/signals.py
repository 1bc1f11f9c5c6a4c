"""Lets a process clean up when a signal asks it to end, and ends a child process together with its parent."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_CLEANUP_SECONDS = 1


class Stopped(KeyboardInterrupt):
    """This is handled like Ctrl-C, but the signal ``number`` has caused it."""

    def __init__(self, number: int) -> None:
        self.number = number


def _not_ignored() -> list[int]:
    return [number for number in STOP_SIGNALS if signal.getsignal(number) not in (signal.SIG_IGN, None)]


@contextlib.contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, Any], None]) -> Iterator[None]:
    """Python lets only the main thread handle signals, so on another thread this does nothing."""
    with contextlib.ExitStack() as restore:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextlib.contextmanager
def cleanup_first() -> Iterator[None]:
    """A signal that would end the process at once raises ``Stopped`` in the block, and ends the process after it.

    A signal that the program handles or ignores is left as it is.
    """

    def stop(number: int, _frame: object) -> None:
        raise Stopped(number)

    fatal = [number for number in STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    try:
        with _handled(fatal, stop):
            yield
    except Stopped as stopped:
        if stopped.number in fatal:
            signal.raise_signal(stopped.number)
        raise


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """Ctrl-C and the other stop signals take effect only after the block."""
    received: list[int] = []
    try:
        with _handled(_not_ignored(), lambda number, _frame: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextlib.contextmanager
def passed_on(start: Callable[[], "Popen[bytes]"]) -> Iterator["Popen[bytes]"]:
    """Starts a child process. The stop signals go to that process, from before its start to the end of the block.

    A terminal sends Ctrl-C to a running child itself, so that signal is passed on only if there is no terminal.
    """
    child: Popen[bytes] | None = None
    early: list[int] = []

    def handle(number: int, _frame: object) -> None:
        if child is None:
            early.append(number)
        elif number != signal.SIGINT or not any(map(os.isatty, range(3))):
            child.send_signal(number)

    with _handled(_not_ignored(), handle):
        child = start()
        for number in early:
            child.send_signal(number)
        yield child


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raises TimeoutError in the block once the process has computed for this long. It acts only on the main thread."""

    def stop(_number: int, _frame: object) -> None:
        raise TimeoutError

    with _handled([signal.SIGPROF], stop):
        signal.setitimer(signal.ITIMER_PROF, seconds if signal.getsignal(signal.SIGPROF) is stop else 0)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def end_with_parent(pipe: int) -> None:
    """Ends this process when the parent closes the other end of ``pipe``. The system does that even after SIGKILL."""

    def watch() -> None:
        os.read(pipe, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_CLEANUP_SECONDS)
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
