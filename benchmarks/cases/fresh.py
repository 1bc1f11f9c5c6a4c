"""Cases with shapes that are drawn anew on each run, so that nothing can be tuned to them."""

import math
import random
from collections.abc import Callable

from ascend_reduce.dtypes import to_dtype

from .case import Case, plain_case

MIB = 2**20
# The types come up about as often as models use them.
TYPES = 5 * ["float32"] + 3 * ["float16"] + 2 * ["bfloat16"] + ["int32", "int64", "float64", "int8", "uint8", "int16"]

Drawn = tuple[tuple[int, ...], int]  # a shape, and the axis to work along


def _size(rng: random.Random, low: int, high: int) -> int:
    """Every doubling is as likely as the next. Half of the sizes are round, as models' sizes are."""
    size = round(math.exp(rng.uniform(math.log(low), math.log(high))))
    step = 2 ** max(size.bit_length() - 3, 0) if rng.random() < 0.5 else 1
    return max(size // step * step, low)


def _rows(low: int, high: int) -> Callable[[random.Random, int], Drawn]:
    def draw(rng: random.Random, elements: int) -> Drawn:
        length = _size(rng, low, min(high, elements))
        return (max(elements // length, 1), length), 1

    return draw


def _columns(low: int, high: int) -> Callable[[random.Random, int], Drawn]:
    def draw(rng: random.Random, elements: int) -> Drawn:
        inner = _size(rng, low, min(high, elements // 8))
        length = _size(rng, 4, min(8192, elements // inner))
        return (max(elements // (length * inner), 1), length, inner), 1

    return draw


KINDS = {
    "short-rows": _rows(4, 128),
    "rows": _rows(128, 8192),
    "long-rows": _rows(8192, 2**21),
    "narrow-columns": _columns(2, 128),
    "columns": _columns(128, 2**18),
}


def large(family: str, seed: int) -> list[Case]:
    """Inputs of 1 to 64 MiB. Each entry of ``TYPES`` comes up twice, and the kinds of shape take turns."""
    rng = random.Random(f"{family} {seed}")
    kinds = list(KINDS)
    first = rng.randrange(len(kinds))
    cases = []
    for number, dtype in enumerate(sorted(2 * TYPES), first):
        elements = _size(rng, MIB, 64 * MIB) // to_dtype(dtype).itemsize
        shape, axis = KINDS[kinds[number % len(kinds)]](rng, elements)
        cases.append(plain_case(family, shape, axis, dtype, k=_size(rng, 2, min(shape[axis] // 2, 1024))))
    return cases


def small(family: str, seed: int) -> list[Case]:
    """Calls on 64 to 10,000 elements, where the cost of the call itself counts. Every third is along columns."""
    rng = random.Random(f"small {family} {seed}")
    cases = []
    for number, dtype in enumerate(sorted(6 * ["float32", "float32", "float16", "int32"])):
        draw = _columns(2, 128) if number % 3 == 2 else _rows(8, 10_000)
        shape, axis = draw(rng, _size(rng, 64, 10_000))
        cases.append(plain_case(family, shape, axis, dtype, k=_size(rng, 2, min(shape[axis] // 2, 32))))
    return cases
