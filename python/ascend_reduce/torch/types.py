"""PyTorch's element types as NumPy's, and back."""

from typing import Any

import numpy as np
import torch

from ..dtypes import DTYPES

TO_TORCH: dict[np.dtype[Any], torch.dtype] = {dtype: getattr(torch, dtype.name) for dtype in DTYPES}
_TO_NUMPY = {torch_dtype: dtype for dtype, torch_dtype in TO_TORCH.items()}


def to_numpy(dtype: torch.dtype) -> np.dtype[Any]:
    try:
        return _TO_NUMPY[dtype]
    except KeyError:
        raise TypeError(f"the type {dtype} is not one of {', '.join(map(str, DTYPES))}") from None


def numpy_arguments(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """A function's arguments after ``x``, as the binding takes them. ``index_dtype`` is always the last."""
    last = arguments[-1]
    return (*arguments[:-1], to_numpy(last)) if type(last) is torch.dtype else arguments
