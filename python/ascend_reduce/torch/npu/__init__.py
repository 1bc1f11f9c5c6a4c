"""Runs an operator on NPU tensors, through the task queue of torch_npu.

The first call of an operator comes here, and makes the native code of ``queue.cpp`` its kernel. That code asks Python
for a plan whenever it meets new shapes or arguments, and repeats a known call by itself.
"""

import ctypes
import functools
import threading
from typing import Any

import torch
from torch import Tensor

from ...npu.library import installed
from ..rules import Rules
from ..types import Result
from .build import build
from .plans import make_plan

# The functions of CANN that the native code calls, in the order of its struct Runtime.
_RUNTIME = (
    "aclCreateTensor",
    "aclCreateIntArray",
    "aclDestroyTensor",
    "aclDestroyIntArray",
    "aclGetRecentErrMsg",
    "aclrtUseStreamResInCurrentThread",
    "aclrtGetResInCurrentThread",
)

_lock = threading.Lock()
_planners: Any = torch.library.Library("ascend_reduce_plan", "DEF")  # type: ignore[no-untyped-call]
_served: dict[Rules, Any] = {}  # For each function that has its native kernel, a way to call that kernel.


@functools.cache
def _native() -> ctypes.CDLL:
    library = installed()
    functions = (ctypes.c_void_p * len(_RUNTIME))(*map(library.address, _RUNTIME))
    native = ctypes.CDLL(str(build()))
    native.AscendReduceStart(functions)
    return native


def _serve(rules: Rules) -> Any:
    name = rules.descriptor.name
    op = getattr(torch.ops.ascend_reduce, name).default
    with _lock:
        if rules not in _served:
            native = _native()
            parameters = str(op._schema).partition("(")[2].partition(" -> ")[0]
            _planners.define(f"{name}({parameters} -> Any")
            _planners.impl(name, functools.partial(make_plan, rules), "PrivateUse1")
            dispatcher: Any = torch._C
            has_derivative = not dispatcher._dispatch_kernel_for_dispatch_key_is_fallthrough(op.name(), "Autograd")
            native.AscendReduceServe(name.encode(), ctypes.c_bool(has_derivative))
            _served[rules] = functools.partial(op._op_dk, torch.DispatchKey.PrivateUse1)
    return _served[rules]


def on_npu(rules: Rules, x: Tensor, *arguments: Any) -> Result:
    result: Result = (_served.get(rules) or _serve(rules))(x, *arguments)
    return result
