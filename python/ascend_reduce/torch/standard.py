"""The selections written in PyTorch's own operators, from which ``torch.onnx.export`` makes standard nodes.

These functions only describe a graph. No result of ours is computed with them.

ONNX says that the lowest index wins a tie, as we do. It does not say what NaN does, so no NaN may reach a node that
compares. Runtimes have kernels for few types, so ``widen`` first converts x to one of those.
"""

import math

import torch
from torch import Tensor

_WIDER = {
    **dict.fromkeys((torch.float16, torch.bfloat16), torch.float32),
    **dict.fromkeys((torch.bool, torch.int8, torch.uint8, torch.int16, torch.uint16), torch.int32),
    **dict.fromkeys((torch.uint32, torch.uint64), torch.int64),
}


def _flip_sign_bit(x: Tensor) -> Tensor:
    return torch.where(x < 0, x + (2**63 - 1) + 1, x - (2**63 - 1) - 1)


def widen(x: Tensor) -> Tensor:
    """Gives float32, float64, int32 or int64 elements that have the same order."""
    wide = x.to(_WIDER.get(x.dtype, x.dtype))
    return _flip_sign_bit(wide) if x.dtype == torch.uint64 else wide


def narrow(wide: Tensor, dtype: torch.dtype) -> Tensor:
    """Undoes ``widen``."""
    return (_flip_sign_bit(wide) if dtype == torch.uint64 else wide).to(dtype)


def along_one_axis(x: Tensor, axis: int | None) -> tuple[Tensor, int]:
    """Flattens x if there is no axis, and gives the axis to work along."""
    return (x.reshape(-1), 0) if axis is None else (x, axis % x.ndim)


def extreme(x: Tensor, axes: list[int], largest: bool, keep_dims: bool) -> Tensor:
    """The largest or the smallest elements of a widened x. NaN wins."""
    best = (x.amax if largest else x.amin)(axes, True)
    if x.is_floating_point():
        best = torch.where((x != x).int().amax(axes, True) > 0, torch.full_like(best, math.nan), best)
    # The axes go last, because the TorchScript exporter computes with a float64 of rank 0 in float32.
    for axis in () if keep_dims else reversed(axes):
        best = best.select(axis, 0)
    return best


def first_best(x: Tensor, axis: int, largest: bool) -> Tensor:
    """The position of the first best element of a widened x, with the axis kept. NaN wins."""
    best = (x.argmax if largest else x.argmin)(axis, True)
    if not x.is_floating_point():
        return best
    is_nan = (x != x).int()
    return torch.where(is_nan.amax(axis, True) > 0, is_nan.argmax(axis, True), best)


def best_k(x: Tensor, k: int, axis: int, largest: bool) -> Tensor:
    """The positions of the best k elements of a widened x, sorted and stable. NaN ranks above +inf."""
    if not x.is_floating_point():
        return x.topk(k, axis, largest)[1]
    # The first search reads NaN as +inf. The second puts those two in their order, at the same places of the result.
    is_nan = x != x
    keys = torch.where(is_nan, x.new_full((1,), math.inf), x)
    values, indices = keys.topk(k, axis, largest)
    ranks = (keys == math.inf).int() + is_nan.int()
    return torch.where(values == math.inf, ranks.topk(k, axis, largest)[1], indices)
