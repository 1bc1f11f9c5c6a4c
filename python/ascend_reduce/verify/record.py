"""The results of a run so far, and the files to which they are saved during the run."""

import dataclasses
import itertools
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..support import signals
from ..support.output_files import is_same_file, replacing
from . import report
from .baseline import Change
from .case import Case
from .runner import Outcome

_SAVE_SECONDS = 1


@dataclasses.dataclass
class Record:
    """``header`` has the keys of the JSON document that describe the run as a whole."""

    header: dict[str, Any]
    cases: Sequence[Case]
    outcomes: list[Outcome] = dataclasses.field(default_factory=list)
    changes: list[Change] = dataclasses.field(default_factory=list)

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.problem]

    @property
    def not_run(self) -> int:
        return len(self.cases) - len(self.outcomes)

    def to_json(self) -> dict[str, Any]:
        return self.header | {
            "failed": len(self.failed),
            "not_run": self.not_run,
            "cases": [outcome.to_json() for outcome in self.outcomes],
            "changes": [change.to_json() for change in self.changes],
        }


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _unused_name(path: Path, reserved: Path | None) -> Path:
    names = (path.with_name(f"{path.stem}.new-{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not name.exists() and not is_same_file(name, reserved))


class Files:
    """Writes the files of --save and --junit. Each save writes them completely.

    Only a complete run replaces an existing file at ``save``. If that file is the baseline, the run must also pass.
    Until then, the results go to a new file in the same folder. ``saved_as`` is the file that has the results.
    """

    def __init__(
        self,
        record: Record,
        save: Path | None,
        junit: Path | None,
        baseline: Path | None,
        repeat: Callable[[Outcome], str],
    ) -> None:
        self._record, self._save, self._junit, self._repeat = record, save, junit, repeat
        self._saves_over_baseline = save is not None and is_same_file(save, baseline)
        self.saved_as = _unused_name(save, junit) if save is not None and save.exists() else save
        self._saved_count: int | None = None
        self._next_time = 0.0

    def update(self) -> None:
        """Saves any new outcomes, but at most once a second."""
        if self._saved_count != len(self._record.outcomes) and time.monotonic() >= self._next_time:
            self._write_all(self.saved_as, indent=None)  # Indented JSON is much slower to make.
            self._saved_count, self._next_time = len(self._record.outcomes), time.monotonic() + _SAVE_SECONDS

    def finish(self) -> None:
        """Makes the last save. A second Ctrl-C cannot interrupt it."""
        may_replace = not self._record.not_run and not (self._saves_over_baseline and self._record.failed)
        with signals.deferred():
            self._write_all(self._save if may_replace else self.saved_as, indent=1)

    def _write_all(self, path: Path | None, indent: int | None) -> None:
        record = self._record
        if path is not None and self.saved_as is not None:
            _write(path, f"{json.dumps(record.to_json(), indent=indent)}\n".encode())
            if path != self.saved_as:
                self.saved_as.unlink(missing_ok=True)
                self.saved_as = path
        if self._junit is not None:
            _write(self._junit, report.junit(record.outcomes, record.not_run, record.header["ran_on"], self._repeat))
