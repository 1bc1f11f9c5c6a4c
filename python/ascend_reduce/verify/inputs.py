"""The seeded inputs that a case is run on."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..dtypes import comparable, is_float
from ..functions import Array
from ..samples import hostile_array, random_array

# What the hardware's documents do not promise and the kernels rely on, by the kind of input that tests it.
ASSUMPTIONS = {
    "subnormals": "subnormals keep their order",
    "payloads": "Select moves bits unchanged",
    "overflows": "saturation mode is off, so that infinities and NaN survive and integer addition wraps",
    "ties": "MrgSort takes equal keys from the earlier list first",
    "clusters": "GatherMask has finished when it returns its count",
}
KINDS = ("hostile", "random", *ASSUMPTIONS)

_MOST_ROUNDS = 4
_ELEMENTS_FOR_ROUNDS = 1 << 16


def _odd_floats(shape: Sequence[int], dtype: np.dtype[Any], rng: np.random.Generator, nan_share: float) -> Array:
    """Words that are subnormal or NaN, of any sign and payload. Integers get those of the float that carries them."""
    carrier = dtype if is_float(dtype) else np.dtype(np.float16 if dtype.itemsize <= 2 else np.float32)
    word = np.dtype(f"u{carrier.itemsize}")
    exponent = np.array(np.inf, carrier).view(word)
    size = int(np.prod(shape))
    words: Array = random_array([-(-size * dtype.itemsize // word.itemsize)], word, rng) & ~exponent
    words[rng.random(words.size) < nan_share] |= exponent
    return words.view(dtype)[:size].reshape(shape)


def _overflows(shape: Sequence[int], dtype: np.dtype[Any], rng: np.random.Generator) -> Array:
    """Floats are infinite or the largest finite number, which saturation would confuse, with a rare NaN.

    Integers cover their whole range, so flipping the top bit by an addition overflows for half of them.
    """
    if not is_float(dtype):
        return random_array(shape, dtype, rng)
    infinity = np.array([np.inf], dtype)
    largest = (infinity.view(f"u{dtype.itemsize}") - 1).view(dtype)
    x: Array = rng.choice(np.concatenate([infinity, largest, -largest, -infinity]), tuple(shape))
    x[rng.random(x.shape) < 1 / max(x.size, 1)] = np.nan
    return x


def _ties(shape: Sequence[int], dtype: np.dtype[Any], rng: np.random.Generator) -> Array:
    """Fifty different values, so that the winners are equal to each other and lie in different lists."""
    return rng.choice(random_array([50], dtype, rng), tuple(shape))


def _clusters(shape: Sequence[int], dtype: np.dtype[Any], rng: np.random.Generator) -> Array:
    """Sorted runs of random lengths, so that the number of elements that pass a threshold changes from call to call."""
    x = random_array(shape, dtype, rng).ravel()
    for run in np.split(x, np.sort(rng.integers(x.size + 1, size=x.size // 500))):
        run[...] = run[np.argsort(comparable(run))]
    return x.reshape(shape)


_FOR_ASSUMPTIONS: dict[str, Callable[[Sequence[int], np.dtype[Any], np.random.Generator], Array]] = {
    "subnormals": functools.partial(_odd_floats, nan_share=0),
    "payloads": functools.partial(_odd_floats, nan_share=0.5),
    "overflows": _overflows,
    "ties": _ties,
    "clusters": _clusters,
}


def arrays(kind: str, shape: Sequence[int], dtype: np.dtype[Any], seed: int) -> Iterator[Array]:
    """The first is the one that is timed. So hostile input starts with an ordinary array, as a model would have."""
    rng = np.random.default_rng([seed, dtype.itemsize, ord(dtype.kind), *shape])
    if kind in ASSUMPTIONS:
        yield _FOR_ASSUMPTIONS[kind](shape, dtype, rng)
        return
    ordinary = random_array(shape, dtype, rng)
    yield ordinary
    if kind == "hostile":
        for _ in range(min(1 + _ELEMENTS_FOR_ROUNDS // max(ordinary.size, 1), _MOST_ROUNDS)):
            yield hostile_array(shape, dtype, rng)
