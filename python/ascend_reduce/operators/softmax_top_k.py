"""``softmax_topk``, which calls the operator SoftmaxTopK."""

from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._core import run as _run
from ..settings import current
from . import options
from .arg_top_k import TOPK
from .descriptor import Descriptor
from .results import Array, ValuesAndIndices

_RELATIVE_TOLERANCE = 1e-5  # This is for float32. A 16-bit value may be off by one unit in the last place.
_ABSOLUTE_TOLERANCE = 1e-7


def softmax_topk(
    x: ArrayLike, k: SupportsIndex, *, renormalize: bool = False, index_dtype: DTypeLike = np.int64
) -> ValuesAndIndices:
    """The indices of ``topk(x, k)``, and the softmax of each row at those indices. It works on the last axis.

    The softmax is computed in float32, and the values have the type of ``x``. A row with NaN or +inf, or with only
    -inf, gives NaN values.

    Args:
        x: The logits, in float16, bfloat16 or float32.
        k: From 0 to the length of a row.
        renormalize: Whether the softmax is over the chosen ``k`` alone, so that their values add up to 1.
        index_dtype: int32 or int64.
    """
    return tuple.__new__(ValuesAndIndices, _run(current().core, "SoftmaxTopK", x, (k, renormalize, index_dtype)))


def _in_float64(x: Array, k: int, renormalize: bool, index_dtype: DTypeLike) -> ValuesAndIndices:
    chosen, indices = TOPK.reference(x, k, -1, True, index_dtype)
    chosen = chosen.astype(np.float64)
    if k == 0:
        return ValuesAndIndices(chosen, indices)
    terms = chosen if renormalize else x.astype(np.float64)
    greatest = terms.max(-1, keepdims=True)
    return ValuesAndIndices(np.exp(chosen - greatest) / np.exp(terms - greatest).sum(-1, keepdims=True), indices)


def _reference(x: Array, k: int, renormalize: bool, index_dtype: DTypeLike) -> ValuesAndIndices:
    values, indices = _in_float64(x, k, renormalize, index_dtype)
    return ValuesAndIndices(values.astype(x.dtype), indices)


def _compare(result: ValuesAndIndices, x: Array, k: int, renormalize: bool, index_dtype: DTypeLike) -> str | None:
    exact, indices = _in_float64(x, k, renormalize, index_dtype)
    rounded = exact.astype(x.dtype)
    for name, actual, wanted in (("indices", result[1], indices), ("values", result[0], rounded)):
        if (actual.shape, actual.dtype) != (wanted.shape, wanted.dtype):
            return (
                f"{name}: {actual.dtype} of shape {actual.shape}, but expected {wanted.dtype} of shape {wanted.shape}"
            )
    values = result[0].astype(np.float64)
    tolerance = _RELATIVE_TOLERANCE * exact if x.itemsize == 4 else np.spacing(rounded).astype(np.float64)
    close = (abs(values - exact) <= np.maximum(tolerance, _ABSOLUTE_TOLERANCE)) | (np.isnan(values) & np.isnan(exact))
    for name, actual, wanted, wrong in (
        ("indices", result[1], indices, result[1] != indices),
        ("values", values, exact, ~close),
    ):
        if wrong.any():
            first = np.argwhere(wrong)[0].tolist()
            found = f"at {first} it is {actual[tuple(first)]}, but expected {wanted[tuple(first)]}"
            return f"{name}: {np.count_nonzero(wrong)} of {wrong.size} differ; {found}"
    return None


SOFTMAX_TOPK = Descriptor(
    softmax_topk,
    "SoftmaxTopK",
    outputs=("values", "indices"),
    reference=_reference,
    options={
        "k": options.K,
        "renormalize": options.Option(("--renormalize",), "take the softmax over the chosen elements alone"),
        "index_dtype": options.INDEX_DTYPE,
    },
    examples=[
        ((5, 37), {"k": 3}),
        ((3, 70, 64), {"k": 8, "renormalize": True, "index_dtype": "int32"}),
        ((1001, 4), {"k": 2}),
        ((53, 1003), {"k": 9}),
        ((53, 20_011), {"k": 50}),
        ((1, 700_001), {"k": 70}),
    ],
    compare=_compare,
)
