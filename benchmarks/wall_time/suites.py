"""Which cases are timed, and the targets that they are held to."""

import dataclasses
import os
import random
from collections.abc import Callable, Sequence

from ascend_reduce.dtypes import DTYPES, to_dtype

from ..cases import FAMILIES, Case, fresh, plain_case
from .libraries import PEERS

# The geometric mean of how many times faster than the fastest peer, by suite: without checks, and with them.
SPEEDUP_TARGETS: dict[str, dict[str, tuple[float | None, float | None]]] = {
    "models": {"reduce": (1.3, None), "arg": (3.0, 2.0), "top_k": (2.0, 1.3)},
    "fresh": {"reduce": (None, 1.4), "arg": (None, 2.6), "top_k": (None, 2.1)},
    "small": dict.fromkeys(FAMILIES, (None, 0.77)),  # A small call may take 1.3 times PyTorch's time.
}
# How many times longer a call may take with checks: in geometric mean, and at worst.
CHECK_COST_TARGETS = (1.5, 5)
EXTRA_MEMORY_TARGET = 64 * 2**20

# The suites "fresh" and "small" draw their shapes from this number. Set BENCHMARK_SEED to repeat a run.
SEED = int(os.environ.get("BENCHMARK_SEED") or random.randrange(10**6))


def slowdown_limit(case: Case) -> int:
    """How many times slower than the fastest peer one case may be, with checks. The device emulates 64-bit types."""
    return 8 if to_dtype(case.dtype).itemsize == 8 else 4


def variants(family: str) -> list[Case]:
    """Every sixth case in other layouts, and on data that defeats a shortcut."""
    changes = [("layout", "transposed"), ("layout", "strided")]
    changes += [("data", data) for data in ("sorted", "reversed", "constant")]
    return [
        Case(**{**dataclasses.asdict(case), "name": f"{case.name}/{value}", field: value})
        for case in FAMILIES[family][::6]
        for field, value in changes
    ]


def types(family: str) -> list[Case]:
    """Every type, on long rows, short rows and columns of odd sizes that no tuning has seen."""
    shapes = [((61, 30011), 1), ((20011, 91), 1), ((7, 331, 793), 1)]
    return [plain_case(family, *shape, dtype.name) for dtype in DTYPES for shape in shapes]


def peers(suite: str) -> Sequence[str]:
    """The libraries that a suite is compared with."""
    return ("torch",) if suite == "small" else PEERS


SUITES: dict[str, Callable[[str], list[Case]]] = {
    "fresh": lambda family: fresh.large(family, SEED),
    "small": lambda family: fresh.small(family, SEED),
    "models": FAMILIES.__getitem__,
    "variants": variants,
    "types": types,
}
