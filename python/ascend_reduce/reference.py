"""Checks results against the functions' references, which are plain NumPy. A reference never produces a result."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .dtypes import comparable
from .functions import DESCRIPTORS
from .operators.results import Array, Result
from .planning import with_defaults


def _native(x: ArrayLike) -> Array:
    x = np.asarray(x)
    return x if x.dtype.isnative else x.astype(x.dtype.newbyteorder("="))


def expected(op: str, x: ArrayLike, **arguments: Any) -> Result:
    """Gives what function ``op`` must return for valid arguments."""
    given = with_defaults(op, arguments)
    with np.errstate(invalid="ignore"):  # NumPy warns about signalling NaNs.
        return DESCRIPTORS[op].reference(_native(x), **given)


def problem(result: Result, op: str, x: ArrayLike, **arguments: Any) -> str | None:
    """Says what is wrong with the result of a call of function ``op``, or gives None."""
    compare = DESCRIPTORS[op].compare
    if compare is None:
        return difference(result, expected(op, x, **arguments))
    with np.errstate(invalid="ignore"):
        return compare(result, _native(x), **with_defaults(op, arguments))


def _array_difference(name: str, actual: Array, wanted: Array, bit_for_bit: bool) -> str | None:
    if (actual.shape, actual.dtype) != (wanted.shape, wanted.dtype):
        return f"{name}: {actual.dtype} of shape {actual.shape}, but expected {wanted.dtype} of shape {wanted.shape}"
    if bit_for_bit:
        actual_bits, wanted_bits = (array.view(f"u{array.itemsize}") for array in (actual, wanted))
        wrong = actual_bits != wanted_bits
    else:
        with np.errstate(invalid="ignore"):
            a, b = comparable(actual), comparable(wanted)
            wrong = (a != b) & ((a == a) | (b == b))
    if not wrong.any():
        return None
    first = tuple(int(index) for index in np.unravel_index(np.argmax(wrong), np.shape(wrong)))
    return (
        f"{name}: {np.count_nonzero(wrong)} of {actual.size} differ; "
        f"at {list(first)} it is {actual[first]}, but expected {wanted[first]}"
    )


def difference(actual: Result, wanted: Result) -> str | None:
    """Says where two results differ, or gives None.

    Values that come with indices must have the same bits. A reduction may give any NaN, either zero and any true byte.
    """
    if isinstance(wanted, np.ndarray):
        return _array_difference("result", np.asarray(actual), wanted, bit_for_bit=False)
    values, indices = actual
    return _array_difference("indices", indices, wanted.indices, bit_for_bit=True) or _array_difference(
        "values", values, wanted.values, bit_for_bit=True
    )
