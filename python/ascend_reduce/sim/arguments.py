"""Turns Python values into a kernel's arguments."""

import numbers
import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dtypes import to_dtype
from . import tensors


@dataclass(frozen=True)
class Output:
    """What `output` returns."""

    array: object


def output(array: object) -> Output:
    """Marks an argument of ``launch`` as an output. It starts uninitialised, and the kernel must write all of it."""
    return array if isinstance(array, Output) else Output(array)


@dataclass(frozen=True)
class Parameter:
    """One parameter of an entry. For a pointer, `dtype` is the element's type. For a struct, it is a void type."""

    name: str
    is_pointer: bool
    dtype: np.dtype[Any]

    @classmethod
    def described(cls, name: str, is_pointer: bool, kind: str, size: int) -> "Parameter":
        return cls(name, is_pointer, to_dtype("bfloat16") if kind == "E" else np.dtype(f"{kind}{size}"))

    @property
    def is_struct(self) -> bool:
        return self.dtype.type is np.void

    def __str__(self) -> str:
        element = f"struct of {self.dtype.itemsize} bytes" if self.is_struct else self.dtype.name
        return f"{self.name}: {element}{'*' if self.is_pointer else ''}"

    def convert(self, value: object) -> NDArray[Any] | None:
        """Gives an array with the memory behind a pointer, or with a value's bytes. None stands for a null pointer."""
        if isinstance(value, Output):
            return self._output(value.array)
        if self.is_pointer:
            return None if value is None else self._memory(value)
        if self.is_struct:
            return self._struct(value)
        if self.dtype.kind == "b":
            if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
                raise self._wrong_kind(value, "True or False")
            return np.array(bool(value))
        return self._integer(value) if self.dtype.kind in "iu" else self._real(value)

    def _output(self, value: object) -> NDArray[Any]:
        if not self.is_pointer:
            raise TypeError(f"{self.name} is not a pointer, so it cannot be an output")
        memory = self._memory(value)
        if not memory.flags.writeable:
            raise ValueError(f"{self.name} is marked as an output, but is read-only")
        return memory

    def _memory(self, value: object) -> NDArray[Any]:
        value = tensors.unwrap(self.name, value)
        if isinstance(value, bytes | bytearray):
            return np.frombuffer(value, np.uint8)
        if not isinstance(value, np.ndarray) or value.dtype.hasobject or np.ma.isMaskedArray(value):
            raise self._wrong_kind(value, "a NumPy array of numbers, a PyTorch tensor, bytes, or None")
        raw_bits = value.dtype.kind in "iu" and value.itemsize in (1, self.dtype.itemsize)
        if not (self.dtype == np.uint8 or self.is_struct or raw_bits or value.dtype.type is self.dtype.type):
            raise self._wrong_kind(value, f"an array of {self.dtype.name}")
        if not value.flags.c_contiguous:
            raise ValueError(f"{self.name} must be C-contiguous; pass np.ascontiguousarray({self.name})")
        if not value.dtype.isnative or not value.flags.aligned:
            raise ValueError(f"{self.name} must be aligned and in the host's byte order; got {value.dtype.str}")
        return value

    def _struct(self, value: object) -> NDArray[Any]:
        wanted = f"a struct's {self.dtype.itemsize} bytes"
        try:
            data = memoryview(value).tobytes()  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise self._wrong_kind(value, wanted) from None
        if len(data) != self.dtype.itemsize:
            raise TypeError(f"{self.name} takes {wanted}, padding included; got {len(data)}")
        return np.frombuffer(data, np.uint8).copy()

    def _integer(self, value: object) -> NDArray[Any]:
        if not isinstance(value, numbers.Integral) or isinstance(value, bool):
            raise self._wrong_kind(value, "an integer")
        limits = np.iinfo(self.dtype)
        if not limits.min <= operator.index(value) <= limits.max:
            raise ValueError(f"{self.name} is {self.dtype.name}, from {limits.min} to {limits.max}; got {value}")
        return np.array(operator.index(value), self.dtype)

    def _real(self, value: object) -> NDArray[Any]:
        if not isinstance(value, numbers.Real | self.dtype.type) or isinstance(value, bool):
            raise self._wrong_kind(value, "a number")
        return np.array(value, self.dtype)

    def _wrong_kind(self, value: object, wanted: str) -> TypeError:
        got = f"an array of {value.dtype}" if type(value) is np.ndarray else type(value).__name__
        return TypeError(f"{self.name} takes {wanted}; got {got}")
