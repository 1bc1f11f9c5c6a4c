"""What an operator does with a CPU tensor, an NPU tensor, and a fake tensor, which has no data."""

from typing import Any

from torch import Tensor

from .. import _core
from ..settings import current
from ..torch_arrays import to_array, to_tensor
from .npu import on_npu
from .rules import Rules
from .types import Result

__all__ = ["on_cpu", "on_fake", "on_npu"]


def on_cpu(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    result = _core.run(current().core, rules.core_name, to_array(x), rules.for_binding(arguments, to_array))
    return tuple(map(to_tensor, result)) if type(result) is tuple else to_tensor(result)


def on_fake(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    given = rules.by_name(arguments)
    shape = rules.output_shape(x.shape, given, x.dtype)
    dtypes = [given["index_dtype"] if output == "indices" else x.dtype for output in rules.descriptor.outputs]
    outputs = tuple(x.new_empty(shape, dtype=dtype) for dtype in dtypes)
    return outputs if len(outputs) > 1 else outputs[0]
