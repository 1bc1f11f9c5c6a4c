"""Reads files of test cases: JSON Lines, where blank lines and comment lines are skipped, or one JSON array."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

Case = TypeVar("Case")


def read_text(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} must be saved as UTF-8: {error}") from None


class CaseReader(Generic[Case]):
    """`convert` makes a case from a JSON value, and messages show `example`. Any error becomes a ValueError."""

    def __init__(self, convert: Callable[[Any], Case], example: str) -> None:
        self._convert = convert
        self._example = example

    def parse(self, text: str, where: str) -> Case:
        """Reads one case. An error's message starts with ``where``."""
        with self._located(where):
            return self._convert(json.loads(text, object_pairs_hook=_unique))

    def load(self, path: Path) -> list[Case]:
        text = read_text(path)
        cases = list((self._array_cases if text.lstrip().startswith("[") else self._line_cases)(text, path))
        if not cases:
            raise ValueError(f"{path} has no cases; each line must be one, such as {self._example}")
        return cases

    def _array_cases(self, text: str, path: Path) -> Iterator[Case]:
        with self._located(str(path)):
            values = json.loads(text, object_pairs_hook=_unique)
        for number, value in enumerate(values, 1):
            with self._located(f"{path}, case {number}"):
                yield self._convert(value)

    def _line_cases(self, text: str, path: Path) -> Iterator[Case]:
        for number, line in enumerate(map(str.strip, re.split("\r\n?|\n", text)), 1):
            if line and not line.startswith(("#", "//")):
                yield self.parse(line.removesuffix(","), f"{path}, line {number}")

    @contextlib.contextmanager
    def _located(self, where: str) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}" if "\n" in error.doc else f"column {error.colno}"
            advice = f"a case is JSON on one line, such as {self._example}"
            raise ValueError(f"{where}: {error.msg} at {place}; {advice}") from None
        except (ValueError, TypeError, RecursionError) as error:
            raise ValueError(f"{where}: {error}") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice")
    return dict(pairs)
