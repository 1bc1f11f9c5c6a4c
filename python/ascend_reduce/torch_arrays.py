"""Converts between PyTorch's tensors and types and NumPy's, without a copy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import _core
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
    """Gives an array that uses the memory of a CPU tensor. ``Tensor.numpy`` would forbid resizing it for ever."""
    dtype, address = to_numpy(tensor.dtype), tensor.data_ptr()
    if not tensor.is_cpu or tensor.is_neg() or (address == 0 and tensor.numel() > 0):
        raise TypeError("the tensor's values are not in the CPU's memory; resolve_neg() and cpu() put them there")
    return _core.array_at(address, tensor.shape, tensor.stride(), dtype, tensor)


def to_tensor(array: NDArray[Any]) -> Tensor:
    """Gives a tensor that uses the memory of an array."""
    if array.dtype is _BFLOAT16:
        return torch.from_numpy(array.view("i2")).view(torch.bfloat16)
    return torch.from_numpy(array)
