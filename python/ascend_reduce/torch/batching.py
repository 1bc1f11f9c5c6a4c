"""The rule for ``torch.vmap``. The batch becomes one more kept axis, so that one launch serves the whole batch."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from .rules import Rules
from .types import Result


def _batch_first(tensor: Tensor, axis: int | None, batch: int) -> Tensor:
    """``axis`` is None if all samples share the tensor."""
    return tensor.expand(batch, *tensor.shape) if axis is None else tensor.movedim(axis, 0)


def on_batch(
    rules: Rules, op: Callable[..., Any], info: Any, in_dims: tuple[Any, ...], x: Tensor, *arguments: Any
) -> tuple[Result, Any]:
    """Returns the results, and the position of the batch axis in each.

    A tensor after x must have one element for each row of x, or be a scalar for all rows.
    """
    x = _batch_first(x, in_dims[0], info.batch_size)
    batched, sample = list(arguments), list(arguments)
    for at in rules.tensor_positions:
        if arguments[at] is None:
            continue
        tensor = _batch_first(arguments[at], in_dims[at + 1], info.batch_size)
        sample[at] = tensor.new_empty(tensor.shape[1:])
        batched[at] = tensor if tensor.ndim > 1 else tensor[(..., *[None] * (x.ndim - 2))].expand(x.shape[:-1])
    # This checks the call on one sample, so it refuses an axis that only the batch has.
    shape = (x.shape[0], *rules.output_shape(x.shape[1:], rules.by_name(sample), x.dtype))
    given = rules.by_name(batched)
    x = rules.add_batch_axis(x, given)
    result = op(x, *given.values())
    if isinstance(result, Tensor):
        return result.reshape(shape), 0
    return tuple(part.reshape(shape) for part in result), (0, 0)
