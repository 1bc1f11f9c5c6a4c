"""Each library's usual way to do a case. Each function gives the call to time, or None if the library lacks it."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_reduce.functions import FUNCTIONS, Array

from ..cases import Case

Timed = Callable[[], Any]


def _axes(case: Case) -> tuple[int, ...]:
    axes = case.arguments.get("axes")
    return tuple(range(len(case.shape))) if axes is None else tuple(np.ravel(axes).tolist())


def _numpy_topk(x: Array, k: int, axis: int = -1, largest: bool = True) -> tuple[Array, Array]:
    length = x.shape[axis]
    if k == length:
        indices = np.argsort(x, axis)
    else:
        cut = length - k if largest else k - 1
        chosen = np.take(np.argpartition(x, cut, axis), np.arange(k) + (cut if largest else 0), axis)
        indices = np.take_along_axis(chosen, np.argsort(np.take_along_axis(x, chosen, axis), axis), axis)
    indices = np.flip(indices, axis) if largest else indices
    return np.take_along_axis(x, indices, axis), indices


def numpy(case: Case, x: Array) -> Timed:
    if case.op == "topk":
        return functools.partial(_numpy_topk, x, **case.arguments)
    if case.op.startswith("reduce_"):
        return functools.partial(getattr(x, case.op.removeprefix("reduce_")), _axes(case))
    return functools.partial(getattr(x, case.op), case.arguments.get("axis"))


def pytorch(case: Case, x: Array) -> Timed | None:
    import torch

    tensor = (
        torch.from_numpy(x.view(np.int16)).view(torch.bfloat16) if case.dtype == "bfloat16" else torch.from_numpy(x)
    )
    given = case.arguments
    if case.op == "topk":
        call = functools.partial(torch.topk, tensor, given["k"], given.get("axis", -1), given.get("largest", True))
    elif case.op.startswith("reduce_"):
        call = functools.partial(getattr(torch, case.op.replace("reduce_", "a")), tensor, _axes(case))
    else:
        call = functools.partial(getattr(torch, case.op), tensor, given.get("axis"))
    try:
        call()
    except RuntimeError:  # not implemented for the type
        return None
    return call


def _onnx_model(case: Case, x: Array) -> bytes:
    from onnx import helper, numpy_helper

    given = case.arguments
    constant, outputs = None, ["y"]
    attributes: dict[str, Any] = {"keepdims": 0}
    if case.op == "topk":
        constant, outputs = [given["k"]], ["y", "indices"]
        attributes = {"axis": given.get("axis", -1), "largest": int(given.get("largest", True))}
    elif case.op.startswith("reduce_"):
        constant = list(_axes(case))
    else:
        attributes["axis"] = given.get("axis") or 0
    names = {
        "reduce_max": "ReduceMax",
        "reduce_min": "ReduceMin",
        "argmax": "ArgMax",
        "argmin": "ArgMin",
        "topk": "TopK",
    }
    constants = [] if constant is None else [numpy_helper.from_array(np.array(constant, np.int64), "constant")]
    graph = helper.make_graph(
        [helper.make_node(names[case.op], ["x", *(tensor.name for tensor in constants)], outputs, **attributes)],
        case.name,
        [helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
        constants,
    )
    return bytes(helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)]).SerializeToString())


def onnx_runtime(case: Case, x: Array) -> Timed | None:
    import onnxruntime
    from onnxruntime.capi import onnxruntime_pybind11_state as errors

    if case.dtype == "bfloat16":  # its Python API takes no such array
        return None
    flatten = case.op.startswith("arg") and case.arguments.get("axis") is None
    onnxruntime.set_default_logger_severity(4)
    try:
        session = onnxruntime.InferenceSession(_onnx_model(case, x.reshape(-1) if flatten else x))
    except (errors.NotImplemented, errors.InvalidGraph):  # no kernel for the type
        return None
    return lambda: session.run(None, {"x": x.reshape(-1) if flatten else x})


def streaming_read(case: Case, x: Array) -> Timed:
    """Reads as many bytes on all threads, and does next to nothing with them."""
    import torch

    return torch.ones(max(x.nbytes // 4, 1)).sum


def ours(case: Case, x: Array) -> Timed:
    return functools.partial(FUNCTIONS[case.op], x, **case.arguments)


PEERS = ("numpy", "torch", "onnxruntime")
LIBRARIES: dict[str, Callable[[Case, Array], Timed | None]] = {
    "numpy": numpy,
    "torch": pytorch,
    "onnxruntime": onnx_runtime,
    "stream": streaming_read,
    "unchecked": ours,
    "checked": ours,
}
