"""What can be known of a call without its data: the output's shape, the plan, and the operator's registration."""

import dataclasses
import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import DTypeLike

from . import _core
from .dtypes import to_dtype
from .functions import DESCRIPTORS
from .operators.descriptor import parameters_after_x
from .settings import current


@dataclasses.dataclass(frozen=True)
class Plan:
    """How a call would run. The defaults are those of an empty output, for which nothing is launched.

    Attributes:
        operator: The registered operator.
        output_shape: The shape of each output.
        strategy: The kernel's method.
        block_dim: The vector cores that are started.
        ub_bytes: What the kernel allocates in each core's unified buffer.
        workspace_bytes: The kernel's own workspace. On a device, CANN adds 16 MiB to any that is needed.
        tiling_key: Which variant of the kernel runs.
        tiling: The members of the tiling struct.
        tiling_data: The same as the kernel receives it.
        steps: What the kernel does, in sentences.
        meanings: What each member of the tiling struct is.
    """

    operator: str
    output_shape: tuple[int, ...]
    strategy: str = "none"
    block_dim: int = 0
    ub_bytes: int = 0
    workspace_bytes: int = 0
    tiling_key: int = 0
    tiling: dict[str, int | list[int]] = dataclasses.field(default_factory=dict)
    tiling_data: bytes = dataclasses.field(default=b"", repr=False)
    steps: tuple[str, ...] = dataclasses.field(default=("The output is empty, so nothing is launched.",), repr=False)
    meanings: dict[str, str] = dataclasses.field(default_factory=dict, repr=False)

    def to_json(self) -> dict[str, Any]:
        """The fields as ``json.dumps`` takes them, with the tiling data in hexadecimal."""
        return dataclasses.asdict(self) | {"tiling_data": self.tiling_data.hex()}

    def __str__(self) -> str:
        lines = [
            f"{self.operator}, strategy {self.strategy} (tiling key {self.tiling_key})",
            f"  cores           {self.block_dim}",
            f"  unified buffer  {self.ub_bytes:,} bytes a core",
            f"  workspace       {self.workspace_bytes:,} bytes",
            "",
            *(f"  {number}. {step}" for number, step in enumerate(self.steps, 1)),
        ]
        return "\n".join(lines)


@functools.cache
def signature(op: str) -> inspect.Signature:
    """The signature of function ``op``, without ``x``."""
    if op not in DESCRIPTORS:
        raise ValueError(f"op is {op!r}, but must be one of {', '.join(DESCRIPTORS)}")
    return inspect.Signature(parameters_after_x(DESCRIPTORS[op].function))


def with_defaults(op: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Gives all arguments of function ``op`` after ``x``, in order, with the defaults filled in."""
    expected = signature(op)
    try:
        bound = expected.bind(**arguments)
    except TypeError as error:
        raise TypeError(f"{op}: {error}; it takes {', '.join(expected.parameters)}") from None
    bound.apply_defaults()
    return dict(bound.arguments)


def for_binding(op: str, arguments: Mapping[str, Any]) -> tuple[str, tuple[Any, ...]]:
    """The name and the arguments after ``x`` with which ``_core`` takes a call of function ``op``."""
    given = with_defaults(op, arguments)
    if type(given.get("index_dtype")).__module__ == "torch":
        given["index_dtype"] = to_dtype(given["index_dtype"])
    return DESCRIPTORS[op].core_name, DESCRIPTORS[op].to_operands(*given.values())


def infer_shape(op: str, shape: Sequence[int], **arguments: Any) -> tuple[int, ...]:
    """The shape that function ``op`` returns. A size of -1 is unknown, and so is the rank of ``(-2,)``."""
    name, values = for_binding(op, arguments)
    return _core.infer_shape(name, shape, values, None)


def plan(op: str, shape: Sequence[int], dtype: DTypeLike, **arguments: Any) -> Plan:
    """How function ``op`` would run on a C-contiguous input, on the configured chip."""
    name, values = for_binding(op, arguments)
    return Plan(**_core.plan(current().core, name, shape, to_dtype(dtype), values))


def op_def(name: str) -> dict[str, Any]:
    """The registration of ReduceMax, ReduceMin, ArgMinMax or ArgTopK, as plain data.

    ``inputs`` and ``outputs`` list each tensor's ``name``, ``presence`` and ``types``; position i of all ``types`` is
    one supported combination, and ``binary_types`` is the combination whose compiled kernel serves it. ``attributes``
    lists each ``name``, ``type``, ``required`` and ``default``. ``configs`` has the flags for each family of chips.
    """
    return _core.find_operator(str(name)).definition()
