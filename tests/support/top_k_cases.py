"""Calls that reach each of ArgTopK's strategies, and input that makes order and ties matter."""

import functools
from typing import NamedTuple

import numpy as np

import ascend_reduce as ar
from arg_cases import CHIPS, random_shape
from helpers import SMALLEST_UB, check, hostile_array, random_array

STRATEGIES = [
    "argmax",
    "argmax+merge",
    "iterative-argmax",
    "sort",
    "group-sort",
    "streaming-select",
    "group-sort+select",
    "streaming-select+select",
    "sort+merge",
    "sample-select",
    "transpose+sort",
    "transpose+streaming-select",
    "transpose+sort+merge",
    "transpose+sample-select",
]


class Call(NamedTuple):
    """The best k along the middle axis."""

    shape: tuple
    k: int
    chip: dict

    def plan(self, dtype):
        with ar.config(**self.chip):
            return ar.plan("topk", self.shape, dtype, k=self.k, axis=1)

    def check(self, x, **arguments):
        with ar.config(**self.chip):
            return check("topk", x, k=self.k, axis=1, **arguments)


def random_call(rng, most):
    shape = random_shape(rng, most)
    chip = [*CHIPS, {"ub_bytes": SMALLEST_UB}][rng.integers(len(CHIPS) + 1)]
    return Call(shape, shape[1] if rng.random() < 0.1 else round(shape[1] ** rng.random()), chip)


@functools.cache
def calls_by_strategy(dtype, each=2):
    """For each strategy, the first few calls of a seeded search. So the cases follow the planner's choices."""
    rng = np.random.default_rng(0)
    found = {strategy: [] for strategy in STRATEGIES}
    for attempt in range(20_000):
        call = random_call(rng, 30_000 + 100 * attempt)
        strategy = call.plan(dtype).strategy
        calls = found.get(strategy)
        if calls is not None and len(calls) < each and (call.k > 1 or strategy.startswith("argmax")):
            calls.append(call)
        if all(len(calls) == each for calls in found.values()):
            return found
    raise AssertionError(f"too few calls for {[name for name, calls in found.items() if len(calls) < each]}")


def few_values(shape, dtype, rng):
    """Small whole numbers: heavy ties, and for wide integers a single digit."""
    return rng.integers(-3, rng.choice([3, 40, 1000]), shape).astype(dtype)


def close_values(shape, dtype, rng):
    """One value with its low bits changed, so that only the last digits differ."""
    bits = random_array(shape, np.dtype(f"u{dtype.itemsize}"), rng)
    return (bits.flat[0] ^ (bits >> bits.dtype.type(rng.integers(8 * dtype.itemsize)))).view(dtype)


def ordered(shape, dtype, rng):
    x = np.sort(random_array(shape, dtype, rng).astype(np.float32 if dtype.name == "bfloat16" else dtype), axis=1)
    return np.ascontiguousarray(x[:, :: rng.choice([1, -1])], dtype)


def tricky(shape, dtype, rng):
    makers = [hostile_array, hostile_array, random_array, few_values, close_values, ordered]
    return makers[rng.integers(len(makers))](shape, dtype, rng)


def beyond_32_bits(length=2**32 + 1000):
    """A row of zeros, whose untouched pages take no memory, and the positions of its few other elements, best first."""
    x = np.zeros(length, np.uint8)
    places = [length - 7, 2**31 + 5, 3, length - 1001, length - 999]
    x[places] = [9, 8, 7, 7, 7]
    return x, places
