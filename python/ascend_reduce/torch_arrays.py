"""Converts between PyTorch's tensors and types and NumPy's, without a copy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .dtypes import DTYPES

TO_TORCH: dict[np.dtype[Any], torch.dtype] = {dtype: getattr(torch, dtype.name) for dtype in DTYPES}
_TO_NUMPY = {torch_dtype: dtype for dtype, torch_dtype in TO_TORCH.items()}
_BFLOAT16 = _TO_NUMPY[torch.bfloat16]


def to_numpy(dtype: torch.dtype) -> np.dtype[Any]:
    try:
        return _TO_NUMPY[dtype]
    except KeyError:
        raise TypeError(f"the type {dtype} is not one of {', '.join(map(str, DTYPES))}") from None


def to_array(tensor: Tensor) -> NDArray[Any]:
    """Gives an array that uses the memory of a CPU tensor."""
    if tensor.requires_grad:
        tensor = tensor.detach()
    return tensor.view(torch.int16).numpy().view(_BFLOAT16) if to_numpy(tensor.dtype) is _BFLOAT16 else tensor.numpy()


def to_tensor(array: NDArray[Any]) -> Tensor:
    """Gives a tensor that uses the memory of an array."""
    if array.dtype is _BFLOAT16:
        return torch.from_numpy(array.view("i2")).view(torch.bfloat16)
    return torch.from_numpy(array)
