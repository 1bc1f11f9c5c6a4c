"""The types of results, and tensors as the binding needs them described."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..torch_arrays import to_numpy

Result = Tensor | tuple[Tensor, ...]


class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor


def known_sizes(shape: Any) -> list[int]:
    """Replaces each symbolic size with -1, which the inference reads as unknown."""
    return [-1 if isinstance(size, torch.SymInt) else size for size in shape]


def shape_and_dtype(tensor: Tensor) -> tuple[list[int], np.dtype[Any]]:
    """Describes a tensor to the binding, for a call that needs no data."""
    return known_sizes(tensor.shape), to_numpy(tensor.dtype)
