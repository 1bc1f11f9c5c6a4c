"""What an operator does with each kind of tensor. ``name`` is the function's; ``arguments`` are those after ``x``."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import _core
from ..functions import Array
from ..npu import library
from ..planning import signature
from ..settings import current
from .types import TO_TORCH, numpy_arguments, to_numpy

Result = Tensor | tuple[Tensor, ...]

_BFLOAT16 = to_numpy(torch.bfloat16)
_ROW_MAJOR_FORMATS = (0, 1, library.FORMAT_ND, 30)  # NCHW, NHWC, ND and NCDHW; the others are tiled


def _to_tensor(array: Array) -> Tensor:
    if array.dtype is _BFLOAT16:
        return torch.from_numpy(array.view("i2")).view(torch.bfloat16)
    return torch.from_numpy(array)


def on_cpu(name: str, x: Tensor, *arguments: Any) -> Result:
    if x.requires_grad:
        x = x.detach()
    array = x.view(torch.int16).numpy().view(_BFLOAT16) if to_numpy(x.dtype) is _BFLOAT16 else x.numpy()
    result = _core.run(current().core, name, array, numpy_arguments(arguments))
    return tuple(map(_to_tensor, result)) if type(result) is tuple else _to_tensor(result)


def _queue(name: str, x: Tensor, arguments: tuple[Any, ...]) -> list[Tensor]:
    """Queues the kernel and returns its outputs.

    All memory is from PyTorch's cache, which reuses it in the stream's order.
    """
    import torch_npu

    dtype = to_numpy(x.dtype)
    shape = _core.infer_shape(name, x.shape, arguments)
    operator, x_shape, attributes, layouts = _core.lower(name, x.shape, dtype, arguments)
    with torch_npu.npu.device(x.device):
        if torch_npu.get_npu_format(x) not in _ROW_MAJOR_FORMATS:
            x = torch_npu.npu_format_cast(x, library.FORMAT_ND)
        x = x.contiguous()
        outputs = [x.new_empty(shape, dtype=TO_TORCH[output_dtype]) for _, output_dtype in layouts]
        if outputs[0].numel() > 0:
            results = [library.Tensor(y.data_ptr(), *layout) for y, layout in zip(outputs, layouts, strict=True)]
            call = [library.Tensor(x.data_ptr(), x_shape, dtype), *attributes, *results]
            with library.installed().prepare(operator, call) as prepared:
                workspace = x.new_empty(prepared.workspace_bytes, dtype=torch.uint8)
                # torch_npu launches from a queue on another thread. Reading npu_stream waits until that queue is
                # empty, though not for the card. So it comes last, after all that this kernel must follow.
                prepared.launch(workspace.data_ptr(), torch_npu.npu.current_stream(x.device).npu_stream)
    return outputs


def on_npu(name: str, x: Tensor, *arguments: Any) -> Result:
    """Of an expanded axis, only the start is read. python/binding/broadcast.h explains how indices are corrected."""
    arguments = numpy_arguments(arguments)
    if 0 not in x.stride():
        outputs = _queue(name, x, arguments)
    else:
        sizes, gaps, offset = _core.narrow_broadcast_axes(name, x.shape, x.stride(), arguments)
        outputs = _queue(name, x.as_strided(sizes, x.stride()), arguments)
        if gaps or offset:
            indices = outputs[-1]
            outputs[-1] = sum((indices // period * length for period, length in gaps), indices + offset)
        shape = _core.infer_shape(name, x.shape, arguments)
        outputs = [y if y.shape == shape else y.new_empty(shape, dtype=y.dtype).copy_(y) for y in outputs]
    return tuple(outputs) if name in ("topk", "arg_min_max") else outputs[-1]


def by_name(name: str, arguments: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(signature(name).parameters, arguments, strict=True))


def _infer(name: str, shape: list[int], given: dict[str, Any]) -> tuple[int, ...]:
    return _core.infer_shape(name, shape, numpy_arguments(tuple(given.values())))


def reduced_axes(name: str, rank: int, given: dict[str, Any]) -> list[int]:
    """Those that a reduction, or a search for one winner, removes. The registered inference says which."""
    kept = _infer(name, [-1] * rank, {**given, "keep_dims": True})
    return [axis for axis, size in enumerate(kept) if size == 1]


def output_shape(name: str, shape: Sequence[Any], given: dict[str, Any]) -> list[Any]:
    """Sizes and ``k`` may be symbolic. Inference gets those as unknown, and they are put back in its answer."""
    count = "k" if name == "topk" else "topk"
    k = given.get(count, 1)
    ranks = name == "topk" or bool(k != 1)
    if isinstance(k, torch.SymInt):
        given = {**given, count: 0 if ranks else 1}
    _infer(name, [-1 if isinstance(size, torch.SymInt) else size for size in shape], given)  # refuses a bad call
    if not ranks:
        axes = reduced_axes(name, len(shape), given)
        sizes = enumerate(shape)
        return [1 if axis in axes else size for axis, size in sizes if given["keep_dims"] or axis not in axes]
    inferred = _infer(name, [-1] * len(shape), given)
    return [shape[axis] if size == -1 else k for axis, size in enumerate(inferred)]


def on_fake(name: str, x: Tensor, *arguments: Any) -> Result:
    to_numpy(x.dtype)
    given = by_name(name, arguments)
    shape = output_shape(name, x.shape, given)
    if name in ("topk", "arg_min_max"):
        return x.new_empty(shape), x.new_empty(shape, dtype=given["index_dtype"])
    return x.new_empty(shape, dtype=given.get("index_dtype", x.dtype))
