"""Kinds of data that real programs have and that are unlike random numbers: ordered, clustered, padded or tied."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from ascend_reduce.dtypes import is_float, limits, to_dtype
from ascend_reduce.functions import Array
from ascend_reduce.samples import random_array

EPOCH_SECONDS = 1.7e9


class Rows:
    """Each method gives ``rows`` rows of ``length`` elements. Padding and masks lose in the given direction."""

    def __init__(self, rows: int, length: int, dtype: DTypeLike, *, largest: bool = True, seed: int = 0) -> None:
        self._dtype = to_dtype(dtype)
        self._noise = random_array((rows, length), np.float64, seed)
        self._random = random_array((rows, length), dtype, seed + 1)
        self._place = np.arange(length) / length
        self._loser = limits(self._dtype)[0 if largest else 1]

    def _fitted(self, x: Array) -> Array:
        """For an integer type, the numbers are scaled to half of its range."""
        if is_float(self._dtype):
            return x.astype(self._dtype)
        lowest, highest = map(float, limits(self._dtype))
        scale = (highest - lowest) / 4 / max(np.abs(x).max(), 1)
        return np.asarray(x * scale + (lowest + highest) / 2).astype(self._dtype)

    def _only(self, kept: Array, other: object) -> Array:
        return np.where(kept, self._random, np.array(other, self._dtype))

    def random(self) -> Array:
        return self._random

    def rising(self) -> Array:
        exact = self._random.astype(np.float32) if self._dtype.itemsize <= 2 else self._random
        return np.sort(exact).astype(self._dtype)

    def falling(self) -> Array:
        return np.ascontiguousarray(self.rising()[:, ::-1])

    def random_walk(self) -> Array:
        return self._fitted(np.cumsum(self._noise, axis=1))

    def noisy_trend(self) -> Array:
        return self._fitted(self._noise + 20 * self._place)

    def wave(self) -> Array:
        return self._fitted(np.sin(np.arange(self._place.size) * (2 * np.pi / 1024)) + self._noise / 100)

    def timestamps(self) -> Array:
        """About a minute: in nanoseconds for 64-bit integers, and otherwise in seconds. Narrow types count from 60."""
        seconds = 60 + 10 * self._noise.clip(-5, 5)
        if self._dtype.itemsize == 8 and not is_float(self._dtype):
            return np.asarray((seconds * 1e9).astype(self._dtype) + self._dtype.type(EPOCH_SECONDS * 1e9))
        return np.asarray(seconds + (EPOCH_SECONDS if self._dtype.itemsize >= 4 else 0)).astype(self._dtype)

    def sorted_timestamps(self) -> Array:
        x = self.timestamps()
        return np.take_along_axis(x, np.argsort(self._noise), axis=1)

    def padded_at_the_end(self) -> Array:
        return self._only(self._place < 0.25, self._loser)

    def padded_at_the_start(self) -> Array:
        return self._only(self._place >= 0.5, self._loser)

    def padded_timestamps(self) -> Array:
        return np.where(self._place < 0.5, self.timestamps(), np.array(self._loser, self._dtype))

    def masked(self) -> Array:
        """As logits that a grammar has masked: one in a hundred is left."""
        return self._only(self._noise > 2.33, self._loser)

    def one_row_of_zeros(self) -> Array:
        return self._only(np.arange(len(self._noise))[:, None] > 0, 0)

    def constant(self) -> Array:
        return np.full_like(self._random, self._random[0, 0])

    def few_values(self) -> Array:
        return np.asarray(self._random[0, :5][(np.abs(self._noise) * 1000).astype(int) % min(5, self._place.size)])

    def relu(self) -> Array:
        return self._only((self._noise > 0) & (self._random > 0), 0)

    def with_nans(self) -> Array:
        """One in a hundred is missing. An integer type marks those with zero."""
        return self._only(self._noise < 2.33, np.nan if is_float(self._dtype) else 0)


KINDS: dict[str, Callable[[Rows], Array]] = {
    name.replace("_", " "): method for name, method in vars(Rows).items() if not name.startswith("_")
}
