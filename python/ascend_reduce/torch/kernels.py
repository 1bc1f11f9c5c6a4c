"""What an operator does with a CPU tensor, an NPU tensor, and a fake tensor, which has no data."""

from typing import Any

import torch
from torch import Tensor

from .. import _core
from ..npu import library
from ..settings import current
from ..torch_arrays import TO_TORCH, to_array, to_numpy, to_tensor
from .rules import Rules
from .types import Result

_ROW_MAJOR_FORMATS = (0, 1, library.FORMAT_ND, 30)  # These are NCHW, NHWC, ND and NCDHW. The others are tiled.


def on_cpu(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    result = _core.run(current().core, rules.core_name, to_array(x), rules.for_binding(arguments, to_array))
    return tuple(map(to_tensor, result)) if type(result) is tuple else to_tensor(result)


def _row_major(tensor: Tensor) -> Tensor:
    import torch_npu

    if torch_npu.get_npu_format(tensor) not in _ROW_MAJOR_FORMATS:
        tensor = torch_npu.npu_format_cast(tensor, library.FORMAT_ND)
    return tensor.contiguous()


def _queue(name: str, tensors: list[Tensor], arguments: tuple[Any, ...]) -> list[Tensor]:
    """Queues the kernel, and returns all of the operator's outputs. ``tensors`` are its inputs on the card.

    All memory comes from PyTorch's allocator, which reuses it in the order of the stream.
    """
    import torch_npu

    x = tensors[0]
    shape = _core.infer_shape(name, x.shape, arguments, None)
    operator, inputs, attributes, layouts = _core.lower(name, x.shape, to_numpy(x.dtype), arguments)
    with torch_npu.npu.device(x.device):
        tensors = list(map(_row_major, tensors))
        outputs = [x.new_empty(shape, dtype=TO_TORCH[dtype]) for _, dtype in layouts]
        if outputs[0].numel() > 0:
            addresses = (tensor.data_ptr() for tensor in (*tensors, *outputs))
            described = (*inputs, *attributes, *layouts)
            call = [library.Tensor(next(addresses), *each) if isinstance(each, tuple) else each for each in described]
            with library.installed().prepare(operator, call) as prepared:
                workspace = x.new_empty(prepared.workspace_bytes, dtype=torch.uint8)
                # torch_npu launches its kernels from a queue, on another thread. Reading npu_stream waits until that
                # queue is empty, but not for the card. So it is read last, after all work that must come first.
                prepared.launch(workspace.data_ptr(), torch_npu.npu.current_stream(x.device).npu_stream)
    return outputs


def on_npu(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    """Only the start of an expanded axis is read. python/binding/ops/broadcast.h explains how indices are corrected."""
    name, others = rules.core_name, [arguments[at] for at in rules.tensor_positions if arguments[at] is not None]
    if any(tensor.device != x.device for tensor in others):
        raise ValueError(f"all tensors of {rules.descriptor.name} must be on one device")
    arguments = rules.for_binding(arguments)
    if 0 not in x.stride():
        outputs = _queue(name, [x, *others], arguments)
    else:
        sizes, gaps, offset = _core.narrow_broadcast_axes(name, x.shape, x.stride(), arguments)
        outputs = _queue(name, [x.as_strided(sizes, x.stride()), *others], arguments)
        if gaps or offset:
            indices = outputs[-1]
            outputs[-1] = sum((indices // period * length for period, length in gaps), indices + offset)
        shape = _core.infer_shape(name, x.shape, arguments, None)
        outputs = [y if y.shape == shape else y.new_empty(shape, dtype=y.dtype).copy_(y) for y in outputs]
    return tuple(outputs) if len(rules.descriptor.outputs) > 1 else outputs[-1]


def on_fake(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    given = rules.by_name(arguments)
    shape = rules.output_shape(x.shape, given, x.dtype)
    dtypes = [given["index_dtype"] if output == "indices" else x.dtype for output in rules.descriptor.outputs]
    outputs = tuple(x.new_empty(shape, dtype=dtype) for dtype in dtypes)
    return outputs if len(outputs) > 1 else outputs[0]
