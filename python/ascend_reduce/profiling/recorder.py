"""Collects the launches of a profile, and keeps its memory within bounds."""

import threading
from typing import Any

from .. import _core
from .calls import Call, CallKind, identify
from .launch import Launch


class Recorder:
    """The launches and the kinds of call of one profile. ``room`` is how many more bytes of logs it may keep."""

    def __init__(self, room: int) -> None:
        self.launches: list[Launch] = []
        self.kinds: dict[Call, CallKind] = {}
        self.room = room
        self._thread = threading.local()  # Its attribute `launches` has those of the thread's latest call.

    def add(self, launch: Launch, call: Call, starts_call: bool) -> None:
        self._thread.launches = [launch] if starts_call else [*self._thread.launches, launch]
        self.launches.append(launch)
        self.kinds.setdefault(call, CallKind(call)).add(self._thread.launches)


_lock = threading.RLock()


def record(recorders: tuple[Recorder, ...], native: _core.LaunchProfile, call: tuple[Any, ...] | None) -> None:
    """Adds a launch to all the profiles that are open around it.

    The binding calls this. ``CurrentCall::NextLaunch`` in python/binding/sim/profiler.h explains ``call``.
    """
    launch = Launch(native)
    identity = identify(launch, call)
    with _lock:
        keeps_log = all(native.log_bytes <= recorder.room for recorder in recorders)
        if not keeps_log:
            native.drop_log()
        for recorder in recorders:
            recorder.add(launch, identity, starts_call=call is None or call[3])
            recorder.room -= native.log_bytes if keeps_log else 0
