"""``reduce_max`` and ``reduce_min`` for tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ...operators.reduce import REDUCE_MAX, REDUCE_MIN
from .. import standard
from ..aten import NUMBERS_AND_BOOL, REPLACEMENTS, Replacement
from ..calls import call, either
from ..derivatives import Derivative
from ..registration import register
from ..rules import Rules


def reduce_max(
    x: Tensor,
    axes: int | Sequence[int] | None = None,
    *,
    keep_dims: bool = False,
    noop_with_empty_axes: bool = True,
    dim: int | Sequence[int] | None = None,
    keepdim: bool | None = None,
) -> Tensor:
    """The largest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amax``."""
    return _reduce("reduce_max", x, axes, keep_dims, noop_with_empty_axes, dim, keepdim)


def reduce_min(
    x: Tensor,
    axes: int | Sequence[int] | None = None,
    *,
    keep_dims: bool = False,
    noop_with_empty_axes: bool = True,
    dim: int | Sequence[int] | None = None,
    keepdim: bool | None = None,
) -> Tensor:
    """The smallest elements over some axes. Equal elements share the gradient evenly, as in ``torch.amin``."""
    return _reduce("reduce_min", x, axes, keep_dims, noop_with_empty_axes, dim, keepdim)


def _reduce(name: str, x: Tensor, axes: Any, keep_dims: bool, noop: bool, dim: Any, keepdim: bool | None) -> Tensor:
    """As in PyTorch, an empty ``dim`` stands for all axes."""
    axes, keep_dims = either(axes, None, dim, "dim"), either(keep_dims, False, keepdim, "keepdim")
    result: Tensor = call(name, x, axes, keep_dims, noop if dim is None else False)
    return result


class _ReduceRules(Rules):
    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        return self.reduced_shape(shape, given, dtype)

    def add_batch_axis(self, x: Tensor, given: dict[str, Any]) -> Tensor:
        if x.ndim == 1:  # A scalar counts as having one axis, as it does for the derivative.
            x = x.unsqueeze(1)
        given["axes"] = [axis + 1 for axis in self.reduced_axes(x.ndim - 1, given)]
        given["noop_with_empty_axes"] = True
        return x

    def standard(self, x: Tensor, given: dict[str, Any]) -> Tensor:
        axes = self.reduced_axes(x.ndim, given)
        if not axes:
            return x.clone()
        best = standard.extreme(standard.widen(x), axes, self.descriptor is REDUCE_MAX, given["keep_dims"])
        return standard.narrow(best, x.dtype)


class _SharedByWinners(Derivative):
    """The elements that equal the result share the derivative evenly.

    No element equals a NaN, so the derivative there is NaN, as in ``torch.amax``.
    """

    def __init__(self, rules: Rules, x: Tensor, arguments: tuple[Any, ...]) -> None:
        # A scalar counts as having one axis, as it does in PyTorch. So there are no axes only if the call is a copy.
        self._axes = rules.reduced_axes(max(x.ndim, 1), rules.by_name(arguments))
        self._kept_shape = [1 if axis in self._axes else size for axis, size in enumerate(x.shape)]

    def saved_tensors(self, x: Tensor, result: Any) -> tuple[Tensor, ...]:
        return x, result

    def _winners(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        """Gives a mask of the winners, and their number. An empty axis counts as 1, to avoid a division by 0."""
        winners = x == y.reshape(self._kept_shape)
        count = winners.sum(self._axes, keepdim=True)
        return winners, count + 1 if x.numel() == 0 else count

    def gradient(self, gradient: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if not self._axes:
            return gradient
        winners, count = self._winners(x, y)
        return gradient.reshape(self._kept_shape) / count * winners

    def tangent(self, tangent: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if not self._axes:
            return tangent.clone()
        winners, count = self._winners(x, y)
        return (torch.where(winners, tangent, 0).sum(self._axes, keepdim=True) / count).reshape(y.shape)

    def with_same_gradient(self, source: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if not self._axes:
            return source.clone()
        winners, count = self._winners(x, y)
        return (source * winners).sum(self._axes, keepdim=True).reshape(y.shape) / count.reshape(y.shape)


def _from_aten(dim: list[int] | None = None, keepdim: bool = False) -> tuple[Any, ...]:
    return dim or None, keepdim, True


_MAX = register(_ReduceRules(REDUCE_MAX), _SharedByWinners)
_MIN = register(_ReduceRules(REDUCE_MIN), _SharedByWinners)
REPLACEMENTS += [
    Replacement("amax", "amax.out", NUMBERS_AND_BOOL, _MAX, _from_aten),
    Replacement("amin", "amin.out", NUMBERS_AND_BOOL, _MIN, _from_aten),
    Replacement("max", "max.unary_out", NUMBERS_AND_BOOL, _MAX, _from_aten),
    Replacement("min", "min.unary_out", NUMBERS_AND_BOOL, _MIN, _from_aten),
]
