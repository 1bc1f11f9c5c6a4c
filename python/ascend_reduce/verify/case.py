"""One call to verify, and its form as a line of JSON."""

import dataclasses
from typing import Any

import numpy as np

from .. import planning
from ..dtypes import to_dtype
from ..functions import DESCRIPTORS
from ..support import notation
from ..support.case_files import CaseReader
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
        """Two cases have the same key if they differ only in their names, or in which defaults they write out."""
        arguments = planning.with_defaults(self.op, self.arguments)
        if "index_dtype" in arguments:
            arguments["index_dtype"] = to_dtype(arguments["index_dtype"]).name
        return repr((self.op, self.shape, self.dtype.name, arguments, self.data))

    def __str__(self) -> str:
        call = notation.describe(self.op, self.shape, self.dtype, self.arguments)
        return (f"{self.name}: " if self.name else "") + call + (f" on {self.data}" if self.data != KINDS[0] else "")


def examples(op: str) -> list[Case]:
    """Gives the examples in the descriptor of function ``op``, for every type that it accepts."""
    descriptor = DESCRIPTORS[op]
    dtypes = map(to_dtype, descriptor.dtype_names)
    return [Case(op, shape, dtype, arguments) for dtype in dtypes for shape, arguments in descriptor.examples]


def from_json(value: Any) -> Case:
    """For a call that the function refuses, this raises the function's own error."""
    if not isinstance(value, dict):
        raise ValueError(f"a case must be one JSON object, such as {_EXAMPLE}")
    fields = dict(value)
    if missing := [key for key in ("op", "shape") if key not in fields]:
        raise ValueError(f"{' and '.join(missing)} must be given, as in {_EXAMPLE}; the keys are {list(fields)}")
    op, shape = str(fields.pop("op")).strip(), fields.pop("shape")
    dtype = to_dtype(str(fields.pop("dtype", notation.DEFAULT_DTYPE)))
    data, name = fields.pop("data", KINDS[0]), fields.pop("name", None)
    if data not in KINDS:
        raise ValueError(f"data is {data!r}, but must be one of {', '.join(KINDS)}")
    if "index_dtype" in fields:
        fields["index_dtype"] = to_dtype(str(fields["index_dtype"])).name
    if isinstance(shape, str):
        shape = notation.integers("shape", shape)
    sizes = tuple(shape) if isinstance(shape, (list, tuple)) else (shape,)
    planning.plan(op, sizes, dtype, **fields)
    arguments = {key: fields[key] for key in planning.signature(op).parameters if key in fields}
    return Case(op, sizes, dtype, arguments, data, "" if name is None else str(name))


_READER = CaseReader(from_json, _EXAMPLE)
parse = _READER.parse
load = _READER.load
