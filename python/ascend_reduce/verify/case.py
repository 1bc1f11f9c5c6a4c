"""One call to verify, and its form as a line of JSON."""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .. import planning
from ..commands import _call
from ..dtypes import to_dtype
from .inputs import KINDS

_EXAMPLE = '{"op": "topk", "shape": [32, 1000], "dtype": "float16", "k": 5}'


@dataclasses.dataclass(frozen=True)
class Case:
    """``arguments`` are the function's keywords, and ``data`` is one of ``inputs.KINDS``."""

    op: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    arguments: dict[str, Any]
    data: str = KINDS[0]
    name: str = ""

    def plan(self) -> planning.Plan:
        return planning.plan(self.op, self.shape, self.dtype, **self.arguments)

    def to_json(self) -> dict[str, Any]:
        extras = {"name": self.name, "data": self.data if self.data != KINDS[0] else ""}
        fields = {"op": self.op, "shape": list(self.shape), "dtype": self.dtype.name, **self.arguments}
        return fields | {key: value for key, value in extras.items() if value}

    def key(self) -> str:
        """Equal for cases that differ only in their names, or in which defaults they spell out."""
        arguments = planning.with_defaults(self.op, self.arguments)
        if "index_dtype" in arguments:
            arguments["index_dtype"] = to_dtype(arguments["index_dtype"]).name
        return repr((self.op, self.shape, self.dtype.name, arguments, self.data))

    def __str__(self) -> str:
        call = _call.describe(self.op, self.shape, self.dtype, self.arguments)
        return (f"{self.name}: " if self.name else "") + call + (f" on {self.data}" if self.data != KINDS[0] else "")


def from_json(value: Any) -> Case:
    """Raises what the function itself would for a call that it refuses."""
    if not isinstance(value, dict):
        raise ValueError(f"a case must be one JSON object, such as {_EXAMPLE}")
    fields = dict(value)
    if missing := [key for key in ("op", "shape") if key not in fields]:
        raise ValueError(f"{' and '.join(missing)} must be given, as in {_EXAMPLE}; the keys are {list(fields)}")
    op, shape = str(fields.pop("op")).strip(), fields.pop("shape")
    dtype = to_dtype(str(fields.pop("dtype", _call.DEFAULT_DTYPE)))
    data, name = fields.pop("data", KINDS[0]), fields.pop("name", None)
    if data not in KINDS:
        raise ValueError(f"data is {data!r}, but must be one of {', '.join(KINDS)}")
    if "index_dtype" in fields:
        fields["index_dtype"] = to_dtype(str(fields["index_dtype"])).name
    if isinstance(shape, str):
        shape = _call.integers("shape", shape)
    sizes = tuple(shape) if isinstance(shape, (list, tuple)) else (shape,)
    case = Case(op, sizes, dtype, fields, data, "" if name is None else str(name))
    case.plan()
    return case


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice")
    return dict(pairs)


def parse(text: str, where: str) -> Case:
    """``where`` starts the message of any error, which is a ValueError."""
    try:
        return from_json(json.loads(text, object_pairs_hook=_unique))
    except json.JSONDecodeError as error:
        problem = f"{error.msg} at column {error.colno}; a case is a JSON object on one line, such as {_EXAMPLE}"
        raise ValueError(f"{where}: {problem}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{where}: {error}") from None


def read_text(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} must be saved as UTF-8: {error}") from None


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("#", "//")):
            yield number, line.strip().removesuffix(",")


def load(path: Path) -> list[Case]:
    """Reads JSON Lines. Blank lines and comment lines are skipped."""
    cases = [parse(line, f"{path}, line {number}") for number, line in _lines(path)]
    if not cases:
        raise ValueError(f"{path} has no cases; each line must be one, such as {_EXAMPLE}")
    return cases
