"""Which cases are timed, and the targets that they are held to."""

import dataclasses
from collections.abc import Sequence

from ascend_reduce.dtypes import DTYPES

from ..cases import FAMILIES, Case
from .libraries import PEERS

# The geometric mean of how many times faster than the fastest peer: without checks, and with them.
SPEEDUP_TARGETS = {"reduce": (1.3, None), "arg": (3.0, 2.0), "top_k": (2.0, 1.3)}
# How many times longer a call may take with checks: in geometric mean, and at worst.
CHECK_COST_TARGETS = (1.5, 5)
# Small calls, with checks, may take twice PyTorch's time.
SMALL_SPEEDUP_TARGET = 0.5
EXTRA_MEMORY_TARGET = 64 * 2**20

_EMULATED = ("int8", "uint8", "bool", "int64", "uint64", "float64")


def slowdown_limit(case: Case) -> int:
    """How many times slower than the fastest peer one case may be. The device emulates the 8-bit and 64-bit types."""
    return 10 if case.dtype in _EMULATED else 4


def variants(family: str) -> list[Case]:
    """Every sixth case in other layouts, and on data that defeats a shortcut."""
    changes = [("layout", "transposed"), ("layout", "strided")]
    changes += [("data", data) for data in ("sorted", "reversed", "constant")]
    return [
        Case(**{**dataclasses.asdict(case), "name": f"{case.name}/{value}", field: value})
        for case in FAMILIES[family][::6]
        for field, value in changes
    ]


def plain_case(family: str, shape: tuple[int, ...], axis: int, dtype: str) -> Case:
    op, arguments = {
        "reduce": ("reduce_max", {"axes": axis}),
        "arg": ("argmax", {"axis": axis}),
        "top_k": ("topk", {"k": 5, "axis": axis}),
    }[family]
    return Case(f"{'x'.join(map(str, shape))}-axis{axis}-{dtype}", op, shape, dtype, arguments)


def small(family: str) -> list[Case]:
    """Calls on 64 to 10,000 elements, where the cost of the call itself counts."""
    shapes = [((64,), 0), ((8, 16), 1), ((1, 1000), 1), ((32, 32), 0), ((64, 64), 1), ((4, 21, 64), 1), ((100, 100), 1)]
    return [plain_case(family, *shape, dtype) for shape in shapes for dtype in ("float32", "float16", "int32")]


def types(family: str) -> list[Case]:
    """Every type, on long rows, short rows and columns of odd sizes that no tuning has seen."""
    shapes = [((61, 30011), 1), ((20011, 91), 1), ((7, 331, 793), 1)]
    return [plain_case(family, *shape, dtype.name) for dtype in DTYPES for shape in shapes]


def peers(suite: str) -> Sequence[str]:
    """The libraries that a suite is compared with."""
    return ("torch",) if suite == "small" else PEERS


SUITES = {"models": FAMILIES.__getitem__, "variants": variants, "small": small, "types": types}
