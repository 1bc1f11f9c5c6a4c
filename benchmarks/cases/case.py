"""One call to measure, as plain data."""

import dataclasses
import math
from typing import Any

import numpy as np

from ascend_reduce.dtypes import to_dtype
from ascend_reduce.functions import Array
from ascend_reduce.samples import random_array


@dataclasses.dataclass(frozen=True)
class Case:
    """``op`` is one of the six functions, and ``arguments`` are its keywords."""

    name: str
    op: str
    shape: tuple[int, ...]
    dtype: str
    arguments: dict[str, Any]
    data: str = "random"  # or sorted, reversed, constant, nan
    layout: str = "contiguous"  # or transposed: the axes lie in reverse order; or strided: every other element

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * to_dtype(self.dtype).itemsize

    def values(self) -> Array:
        """The input's elements, C-contiguous."""
        if self.data in ("constant", "nan"):
            return np.full(self.shape, 1 if self.data == "constant" else np.nan, to_dtype(self.dtype))
        x = random_array(self.shape, self.dtype)
        if self.data == "random":
            return x
        # Sorted as a whole, it is sorted along every axis. NumPy is slow to sort 16-bit floats.
        wide = x.astype(np.float32) if self.dtype in ("float16", "bfloat16") else x
        ordered = np.sort(wide, axis=None)[:: 1 if self.data == "sorted" else -1]
        return np.ascontiguousarray(ordered, x.dtype).reshape(self.shape)

    def lay_out(self, values: Array) -> Array:
        """The same elements in the case's layout."""
        if self.layout == "transposed":
            return np.asfortranarray(values)
        return np.repeat(values, 2, axis=-1)[..., ::2] if self.layout == "strided" else values


def plain_case(family: str, shape: tuple[int, ...], axis: int, dtype: str, k: int = 5) -> Case:
    """A call of the family's first function along one axis, named after its arguments."""
    op, arguments = {
        "reduce": ("reduce_max", {"axes": axis}),
        "arg": ("argmax", {"axis": axis}),
        "top_k": ("topk", {"k": k, "axis": axis}),
    }[family]
    name = f"{'x'.join(map(str, shape))}-axis{axis}{f'-k{k}' if op == 'topk' else ''}-{dtype}"
    return Case(name, op, shape, dtype, arguments)
