"""Calls of top_k_top_p on a language model's logits, with shapes and data that are drawn from a seed."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ascend_reduce.dtypes import to_dtype
from ascend_reduce.functions import Array

Shape = tuple[int, int]

ROWS = (16, 256)
VOCABULARIES = (32_000, 260_000)
TYPES = ("float32", "bfloat16", "float16")

SMALL_K = "k up to 1,024"
SMALL_NUCLEUS = "p alone, a nucleus of up to 1,024"
OTHER = "Anything else"


def _normal(rng: Generator, shape: Shape, spread: float) -> Array:
    return rng.standard_normal(shape, np.float32) * np.float32(spread)


def _zipf(rng: Generator, shape: Shape) -> Array:
    """The probabilities fall with a power of their rank. About 500 of them hold 90%."""
    falling = -1.3 * np.log(np.arange(1, shape[1] + 1, dtype=np.float32))
    return np.stack([rng.permutation(falling) for _ in range(shape[0])])


def _peaked(rng: Generator, shape: Shape) -> Array:
    x = _normal(rng, shape, 1)
    x[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] = 20
    return x


def _masked(rng: Generator, shape: Shape) -> Array:
    """A grammar allows one token in a hundred."""
    return np.where(rng.random(shape, np.float32) < 0.01, _normal(rng, shape, 3), np.float32(-np.inf))


DATA: dict[str, Callable[[Generator, Shape], Array]] = {
    "normal": lambda rng, shape: _normal(rng, shape, 3),
    "flat": lambda rng, shape: _normal(rng, shape, 1),
    "Zipf": _zipf,
    "one peak": _peaked,
    "masked": _masked,
}


class Call(NamedTuple):
    """Each row takes a random one of the values of ``k``, and of ``p``. Without any, that input is absent."""

    group: str
    data: str
    k: tuple[int, ...] = ()
    p: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        limits = [(name, values) for name, values in (("k", self.k), ("p", self.p)) if values]
        return ", ".join(
            [self.data, *(f"mixed {name}" if len(values) > 1 else f"{name} = {values[0]:,}" for name, values in limits)]
        )

    def arguments(self, rng: Generator, rows: int) -> dict[str, Any]:
        limits = {"k": (self.k, np.int32), "p": (self.p, np.float32)}
        return {name: rng.choice(values, rows).astype(dtype) for name, (values, dtype) in limits.items() if values}


CALLS = [
    Call(SMALL_K, "normal", k=(20,)),
    Call(SMALL_K, "normal", k=(50,), p=(0.9,)),
    Call(SMALL_K, "normal", k=(1024,), p=(0.95,)),
    Call(SMALL_K, "Zipf", k=(1, 20, 50, 200, 1024), p=(0.8, 0.95, 1)),
    Call(SMALL_K, "masked", k=(50,), p=(0.9,)),
    Call(SMALL_NUCLEUS, "Zipf", p=(0.9,)),
    Call(SMALL_NUCLEUS, "one peak", p=(0.9,)),
    Call(SMALL_NUCLEUS, "masked", p=(0.9,)),
    Call(OTHER, "flat", p=(0.9,)),
    Call(OTHER, "normal", p=(0.95,)),
    Call(OTHER, "normal", k=(10_000,)),
    Call(OTHER, "flat", k=(10_000,), p=(0.9,)),
    Call(OTHER, "normal", k=(0, 1, 50, 1024, 5000, 20_000), p=(0.5, 0.9, 0.99, 1)),
]


def _sizes(rng: Generator, count: int, limits: tuple[int, int]) -> list[int]:
    """One size from each of ``count`` equal steps on a log scale, in random order."""
    shares = (rng.permutation(count) + rng.random(count)) / count
    return [round(limits[0] * math.pow(limits[1] / limits[0], share)) for share in shares]


def draw(seed: int, count: int, rows: tuple[int, int] = ROWS) -> Iterator[tuple[Call, Array, dict[str, Any]]]:
    """Every call on ``count`` shapes, with its logits and its arguments. The types take turns."""
    rng = np.random.default_rng(seed)
    for number, shape in enumerate(zip(_sizes(rng, count, rows), _sizes(rng, count, VOCABULARIES), strict=True)):
        for data, make in DATA.items():
            x = make(rng, shape).astype(to_dtype(TYPES[number % len(TYPES)]))
            yield from ((call, x, call.arguments(rng, shape[0])) for call in CALLS if call.data == data)
