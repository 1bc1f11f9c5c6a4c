"""Launches as a Chrome trace, which Perfetto opens."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from .launch import PIPES, Launch, Slice


def timeline(launches: Sequence[Launch]) -> Iterator[tuple[Launch, Slice]]:
    """The slices of all the launches, each launch starting where the one before it ended."""
    offset = 0.0
    for launch in launches:
        for core, pipe, line, start, end in launch.slices():
            yield launch, Slice(core, pipe, line, offset + start, offset + end)
        offset += launch.time_us


def trace_text(launches: Sequence[Launch]) -> Iterator[str]:
    """The file's text, piece by piece."""
    yield '{"displayTimeUnit":"ns","otherData":{"times":"estimated by a model, not measured"},"traceEvents":['
    for index, event in enumerate(_events(launches)):
        yield ("," if index else "") + "\n" + json.dumps(event, separators=(",", ":"))
    yield "\n]}\n"


def _events(launches: Sequence[Launch]) -> Iterator[dict[str, Any]]:
    """A core is a process and a pipe is a thread. Both count from 1, since viewers treat 0 as the idle task."""
    seen = set()
    for launch, (core, pipe, line, start, end) in timeline(launches):
        if core not in seen:
            seen.add(core)
            yield from _tracks(core)
        # Whole nanoseconds, as viewers keep them, so that rounding cannot make neighbours overlap.
        start_ns, end_ns = round(start * 1000), round(end * 1000)
        yield {
            "name": line.label,
            "cat": pipe,
            "ph": "X",
            "ts": start_ns / 1000,
            "dur": (end_ns - start_ns) / 1000,
            "pid": core + 1,
            "tid": _thread(core, pipe),
            "args": {"kernel": launch.name, "source": line.place, "called from": line.called_from},
        }


def _thread(core: int, pipe: str) -> int:
    return core * len(PIPES) + PIPES.index(pipe) + 1


def _tracks(core: int) -> Iterator[dict[str, Any]]:
    process = {"ph": "M", "ts": 0, "pid": core + 1}
    yield {**process, "name": "process_name", "args": {"name": f"core {core}"}}
    yield {**process, "name": "process_sort_index", "args": {"sort_index": core}}
    for pipe in PIPES:
        yield {**process, "tid": _thread(core, pipe), "name": "thread_name", "args": {"name": pipe}}
