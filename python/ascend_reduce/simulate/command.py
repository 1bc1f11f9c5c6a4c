"""Starts the command, and waits for it."""

import ctypes
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..sim import Operator
from ..support import signals
from .environment import environment
from .home import make_home
from .server import Server

_SET_PARENT_DEATH_SIGNAL = 1  # for prctl


class Outcome(NamedTuple):
    status: int  # the exit status, or the negative number of the signal that ended the command
    unread_faults: int  # the faults whose reports no process of the command has read


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGTERM)


def run_command(command: Sequence[str], operators: Sequence[Operator], verbose: bool) -> Outcome:
    """Runs the command under the current settings. ``operators`` get aclnn functions."""
    home = make_home(operators)
    with tempfile.TemporaryDirectory(prefix="ascend-") as folder:
        faults, socket = Path(folder, "faults"), Path(folder, "socket")
        faults.touch()
        variables = environment(home, faults, socket, verbose)

        def start() -> subprocess.Popen[bytes]:
            return subprocess.Popen(command, env=variables, preexec_fn=_end_with_parent, close_fds=False)

        with Server(socket, operators) as server, signals.passed_on(start) as child, server.serving():
            status = child.wait()
        marks = faults.read_text()  # The runtime adds "!" for each fault, and "." when its report is read.
    return Outcome(status, marks.count("!") - marks.count("."))
