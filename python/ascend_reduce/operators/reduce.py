"""``reduce_max`` and ``reduce_min``, which call the operators ReduceMax and ReduceMin."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import run as _run
from ..dtypes import comparable, limits
from ..settings import current
from . import options
from .descriptor import CANN_NUMBERS, CannCall, Descriptor, Shape
from .results import Array

Axes = SupportsIndex | Sequence[SupportsIndex] | NDArray[np.integer[Any]] | None

_NOOP = options.Option(("--noop-with-empty-axes",), "whether --axes [] copies")


def reduce_max(x: ArrayLike, axes: Axes = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True) -> Array:
    """The largest elements over some axes. NaN wins, and the largest of nothing is -inf or the lowest integer.

    Args:
        x: The input.
        axes: One axis or several, in any order, or None for all.
        keep_dims: Whether the reduced axes stay, with size 1.
        noop_with_empty_axes: Whether ``axes=[]`` gives a copy of ``x``. If not, it reduces all axes.
    """
    result: Array = _run(current().core, "reduce_max", x, (axes, keep_dims, noop_with_empty_axes))
    return result


def reduce_min(x: ArrayLike, axes: Axes = None, *, keep_dims: bool = False, noop_with_empty_axes: bool = True) -> Array:
    """The smallest elements over some axes. NaN wins. The arguments are those of ``reduce_max``."""
    result: Array = _run(current().core, "reduce_min", x, (axes, keep_dims, noop_with_empty_axes))
    return result


def _reference(get_max: bool, x: Array, axes: Any, keep_dims: bool, noop_with_empty_axes: bool) -> Array:
    if axes is not None:
        axes = tuple(int(axis) for axis in np.ravel(axes)) or (() if noop_with_empty_axes else None)
    lowest, highest = limits(x.dtype)
    reduce: Any = np.maximum.reduce if get_max else np.minimum.reduce
    result = reduce(comparable(x), axis=axes, keepdims=keep_dims, initial=lowest if get_max else highest)
    return np.array(result, dtype=x.dtype, order="C")


def _cann_call(
    name: str, op: str, shape: Shape, axes: list[int] | None, keep_dims: bool, noop_with_empty_axes: bool
) -> CannCall | None:
    if axes == [] and noop_with_empty_axes:
        return None
    axes = axes or list(range(len(shape)))
    return CannCall(name, shape, [axes, True], op, {"axes": axes, "keep_dims": True})


def _describe(function: Callable[..., Array], operator: str, cann_name: str, *, get_max: bool) -> Descriptor:
    return Descriptor(
        function,
        operator,
        outputs=("values",),
        reference=partial(_reference, get_max),
        options={"axes": options.AXES, "keep_dims": options.KEEP_DIMS, "noop_with_empty_axes": _NOOP},
        examples=[((5, 37), {}), ((3, 70, 9), {"axes": [0, -1], "keep_dims": True})],
        cann_types={cann_name: CANN_NUMBERS | {"bool"}},
        cann_call=partial(_cann_call, cann_name, function.__name__),
    )


REDUCE_MAX = _describe(reduce_max, "ReduceMax", "Amax", get_max=True)
REDUCE_MIN = _describe(reduce_min, "ReduceMin", "Amin", get_max=False)
