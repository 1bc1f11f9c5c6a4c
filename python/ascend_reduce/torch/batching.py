"""The rule for ``torch.vmap``: the batch becomes one more kept axis, so that one launch serves all of it."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from . import kernels


def on_batch(
    name: str, op: Callable[..., Any], _info: Any, in_dims: tuple[Any, ...], x: Tensor, *arguments: Any
) -> tuple[kernels.Result, Any]:
    """Returns the results, and the position of the batch axis in each."""
    x = x.movedim(in_dims[0], 0)
    batch, *sizes = x.shape
    given = kernels.by_name(name, arguments)
    shape = (batch, *kernels.output_shape(name, sizes, given))  # this also refuses an axis that a sample lacks
    if "axes" in given:
        x = x if sizes else x.unsqueeze(1)  # a scalar counts as having one axis, as it does for its derivative
        given["axes"] = [axis + 1 for axis in kernels.reduced_axes(name, x.ndim - 1, given)]
        given["noop_with_empty_axes"] = True
    elif given["axis"] is None:
        x, given["axis"] = x.unsqueeze(1).flatten(1), 1
    elif given["axis"] >= 0:
        given["axis"] += 1
    result = op(x, *given.values())
    if isinstance(result, Tensor):
        return result.reshape(shape), 0
    return tuple(part.reshape(shape) for part in result), (0, 0)
