"""Times one case on all libraries, in alternating rounds."""

import dataclasses
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..cases import Case
from .worker import Worker

OURS = ("unchecked", "checked")
HOPELESS = 3  # a peer this many times slower than another is timed only once

_PROCESS = {"stream": "torch", "checked": "unchecked"}  # libraries that share their threads with another


@dataclasses.dataclass
class Measurement:
    case: Case
    peers: Sequence[str]
    rounds: dict[str, list[float]]  # seconds by library; one that lacks the case is left out
    extra_bytes: int = 0

    def seconds(self, library: str) -> float:
        return statistics.median(self.rounds[library])

    @property
    def fastest_peer(self) -> str:
        return min((peer for peer in self.peers if peer in self.rounds), key=self.seconds)

    def speedup(self, library: str) -> float:
        """The median over the rounds of the fastest peer's time divided by the library's."""
        pairs = zip(self.rounds[self.fastest_peer], self.rounds[library], strict=False)
        return statistics.median(peer / ours for peer, ours in pairs)


class Bench:
    def __init__(self, instruction_set: str, rounds: int) -> None:
        self._instruction_set = instruction_set
        self._rounds = rounds
        self._workers: dict[str, Worker] = {}

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()

    def _worker(self, library: str) -> Worker:
        process = _PROCESS.get(library, library)
        if process not in self._workers:
            self._workers[process] = Worker(self._instruction_set)
        return self._workers[process]

    def measure(self, case: Case, peers: Sequence[str], known: dict[str, list[float]] | None) -> Measurement:
        """``known`` has earlier rounds of everything but ours, which is then all that is timed."""
        result = Measurement(case, peers, dict(known or {}))
        libraries = []
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "x.bin")
            case.values().tofile(path)
            for library in OURS if known else (*peers, "stream", *OURS):
                extra = self._worker(library).prepare(library, case, path)
                if extra is not None:
                    libraries.append(library)
                    result.extra_bytes = max(result.extra_bytes, extra)
        for _ in range(self._rounds):
            for library in libraries:
                result.rounds.setdefault(library, []).append(self._worker(library).time(library))
            limit = HOPELESS * result.seconds(result.fastest_peer)
            libraries = [library for library in libraries if library not in peers or result.seconds(library) < limit]
        return result
