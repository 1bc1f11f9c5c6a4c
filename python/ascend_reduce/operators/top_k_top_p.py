"""``top_k_top_p``, which calls the operator TopKTopP."""

import numbers
import reprlib

import numpy as np
from numpy.typing import ArrayLike

from .._core import run as _run
from ..settings import current
from . import options
from .descriptor import Descriptor
from .results import Array

# Where the mass above an element is this close to p, the element may stay or go.
_TOLERANCE = 1e-4


def k_as_array(k: ArrayLike | None) -> Array | None:
    """A number becomes an int64. An array keeps its type, which the operator checks."""
    if k is None or isinstance(k, np.ndarray):
        return k
    if isinstance(k, numbers.Integral) and not isinstance(k, bool):
        return np.array(min(max(int(k), 0), 2**63 - 1), np.int64)  # No row is that long, so it still keeps all.
    array = np.asarray(k)
    if array.dtype.kind != "i" and array.size > 0:
        raise TypeError(f"k is {reprlib.repr(k)}, but must be an integer, an array of integers, or None")
    return array.astype(np.int64)


def p_as_array(p: ArrayLike | None) -> Array | None:
    """A number or a list becomes float32. An array keeps its type, which the operator checks."""
    if p is None or isinstance(p, np.ndarray):
        return p
    array = np.asarray(p)
    if array.dtype.kind not in "iuf" and array.dtype.name != "bfloat16":
        raise TypeError(f"p is {reprlib.repr(p)}, but must be a number, an array of numbers, or None")
    with np.errstate(over="ignore"):
        return array.astype(np.float32)


def _to_operands(k: ArrayLike | None, p: ArrayLike | None) -> tuple[Array | None, Array | None]:
    return k_as_array(k), p_as_array(p)


def top_k_top_p(logits: ArrayLike, k: ArrayLike | None = None, p: ArrayLike | None = None) -> Array:
    """The logits, with -inf in place of those that top-k and then top-p sampling would never choose.

    It works along the last axis. Equal elements stay or go together, and the largest always stays.

    Args:
        logits: float16, bfloat16 or float32. Only ``k`` applies to a row that has NaN or +inf.
        k: Keeps the elements that are at least the k-th largest. It is a number, or an int32 or int64 array with one
            element for each row. None, a number below 1 and a number above the length keep all.
        p: Then keeps an element if the larger ones hold less than this share of the softmax over what ``k`` kept. It
            is a number, or an array with one element for each row, of float32 or of the logits' type. None, NaN and a
            number of 1 or more keep all.
    """
    result: Array = _run(current().core, "TopKTopP", logits, _to_operands(k, p))
    return result


def _kept(x: Array, k: ArrayLike | None, p: ArrayLike | None, slacks: tuple[float, ...]) -> list[Array]:
    """For each slack, marks the elements that stay if it is added to p. This sorts every row, and sums in float64."""
    if x.size == 0:
        return [np.ones(x.shape, bool) for _ in slacks]
    counts, shares = _to_operands(0 if k is None else k, 1 if p is None else p)
    counts = np.broadcast_to(np.asarray(counts, np.int64), x.shape[:-1])[..., None]
    shares = np.broadcast_to(np.asarray(shares, np.float64), x.shape[:-1])[..., None]
    wide = x.astype(np.float64)
    falling = np.sort(wide)[..., ::-1]  # NaN comes first.
    kth = np.take_along_axis(falling, np.where((counts < 1) | (counts > x.shape[-1]), 0, counts) - 1, -1)
    by_k = (wide >= kth) | np.isnan(wide)

    masses = np.cumsum(np.where(falling >= kth, np.exp(falling - falling[..., :1]), 0), -1)
    keeps_all = ~(shares < 1) | ~np.isfinite(falling[..., :1])
    kept = []
    for slack in slacks:
        last = np.count_nonzero(masses[..., :-1] < (shares + slack) * masses[..., -1:], -1, keepdims=True)
        kept.append(by_k & (keeps_all | (wide >= np.take_along_axis(falling, last, -1))))
    return kept


def _filtered(x: Array, kept: Array) -> Array:
    return np.array(np.where(kept, x, np.array(-np.inf, x.dtype)), order="C")


def _reference(x: Array, k: ArrayLike | None, p: ArrayLike | None) -> Array:
    return _filtered(x, *_kept(x, k, p, (0,)))


def _compare(result: Array, x: Array, k: ArrayLike | None, p: ArrayLike | None) -> str | None:
    if (result.shape, result.dtype) != (x.shape, x.dtype):
        return f"result: {result.dtype} of shape {result.shape}, but expected {x.dtype} of shape {x.shape}"
    must, may = _kept(x, k, p, (-_TOLERANCE, _TOLERANCE))
    # The result decides where the threshold lies within the tolerance. Everything else follows from that.
    wide = x.astype(np.float64)
    chosen = may & (result.astype(np.float64) > -np.inf)
    lowest = np.min(wide, -1, keepdims=True, initial=np.inf, where=chosen)
    wanted = _filtered(x, must | (may & (wide >= lowest)))
    wrong = result.view(f"u{x.itemsize}") != wanted.view(f"u{x.itemsize}")
    if not wrong.any():
        return None
    first = tuple(int(index) for index in np.argwhere(wrong)[0])
    return (
        f"result: {np.count_nonzero(wrong)} of {x.size} differ; "
        f"at {list(first)} it is {result[first]}, but expected {wanted[first]}"
    )


TOP_K_TOP_P = Descriptor(
    top_k_top_p,
    "TopKTopP",
    outputs=("values",),
    reference=_reference,
    options={"k": options.K, "p": options.Option(("-p", "--p", "--topp"), "the share of the softmax to keep", float)},
    examples=[
        ((5, 37), {"k": 3}),
        ((2, 3, 1001), {"p": 0.75}),
        ((5, 9001), {"k": [50, 0, 3000, 1, 700], "p": [0.875, 0.5, 0.75, 1.0, 1.0]}),
        ((1, 150_001), {"k": 50, "p": 0.875}),
    ],
    to_operands=_to_operands,
    compare=_compare,
)
