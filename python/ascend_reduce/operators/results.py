"""The types that the functions return."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


class ValuesAndIndices(NamedTuple):
    values: Array
    indices: Array


Result = Array | ValuesAndIndices
