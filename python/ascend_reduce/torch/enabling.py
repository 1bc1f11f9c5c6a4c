"""``enable`` and ``disable``, which put our kernels in place of PyTorch's, and take them away again."""

import collections
import importlib.util
import threading
import warnings
from functools import partial
from typing import Any

import torch

from . import aten, kernels

# For each device, its dispatch key and how our functions run there.
_DEVICES: dict[str, tuple[str, aten.Kernel]] = {"npu": ("PrivateUse1", kernels.on_npu), "cpu": ("CPU", aten.on_cpu)}

_lock = threading.RLock()
_calls: set["Enabled"] = set()  # The calls of enable that are in force.
_libraries: dict[str, Any] = {}  # For each enabled device, the library that holds our registrations.
# When a kernel is removed, another thread may just have started to call it. These references keep it valid.
_recent_kernels: collections.deque[Any] = collections.deque(maxlen=1000)


def _hide_from_the_compiler(kernel: aten.Kernel) -> None:
    """A compiled function runs some calls eagerly, and would then try to compile the kernel that they reach.

    Unlike ``torch.compiler.disable``, this adds no time to a call, and does not import the compiler.
    """
    frames: Any = torch._C._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(kernel.__code__, frames._FrameExecStrategy(skip, skip))


def _register(device: str) -> Any:
    key, ours = _DEVICES[device]
    keys = torch.DispatchKeySet(getattr(torch.DispatchKey, key))
    library: Any = torch.library.Library("aten", "IMPL")  # type: ignore[no-untyped-call]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for replacement in aten.REPLACEMENTS:
            operators = [aten.overload(name) for name in (replacement.operator, replacement.with_out)]
            theirs = (partial(torch.library.get_kernel(op, key).call_boxed, keys) for op in operators)
            for op, kernel in zip(operators, aten.make_kernels(replacement, ours, *theirs), strict=True):
                _hide_from_the_compiler(kernel)
                library.impl(op, kernel, key, allow_override=True)
                _recent_kernels.append(torch.library.get_kernel(op, key))
    return library


def _update() -> None:
    """Makes the registrations agree with the calls that are in force."""
    from . import inductor  # This imports PyTorch's compiler, which only a user of enable should wait for.

    devices = {call.device for call in _calls}
    for device in _libraries.keys() - devices:
        _libraries.pop(device)._destroy()
    for device in devices - _libraries.keys():
        _libraries[device] = _register(device)
    inductor.keep_calls_on(devices)


class Enabled:
    """One call of ``enable``. The end of a ``with`` block undoes that call, and leaves any others in force."""

    def __init__(self, device: str, is_present: bool) -> None:
        self.device = device
        self._is_present = is_present

    def __enter__(self) -> "Enabled":
        with _lock:
            if self._is_present:
                _calls.add(self)
                _update()
        return self

    def __exit__(self, *_: object) -> None:
        with _lock:
            _calls.discard(self)
            _update()

    def __repr__(self) -> str:
        return f"<ascend_reduce.torch.enable({self.device!r}): {'in force' if self in _calls else 'not in force'}>"


def enable(device: str | torch.device = "npu") -> Enabled:
    """Runs PyTorch's ``amax``, ``amin``, ``max``, ``min``, ``argmax``, ``argmin`` and ``topk`` on our kernels.

    This holds for all threads, until ``disable`` is called or a ``with`` block around the result ends. Signatures,
    errors and gradients stay PyTorch's, and so does every call that our kernels do not support.

    Args:
        device: "npu" for the tensors on all cards, or "cpu" to send CPU tensors to the simulator.
    """
    name = str(device)
    if name not in _DEVICES:
        raise ValueError(f"device is {device!r}, but must be 'npu', which stands for all cards, or 'cpu'")
    if torch.__version__ < "2.9":
        raise RuntimeError(f"enable needs PyTorch 2.9 or later, but this is {torch.__version__}")
    is_present = name == "cpu" or importlib.util.find_spec("torch_npu") is not None
    if not is_present:
        message = "torch_npu is not installed, so there are no NPU tensors; enable('cpu') uses the simulator"
        warnings.warn(message, stacklevel=2)
    elif name == "npu":
        importlib.import_module("torch_npu")  # Its kernels must be registered before ours.
    return Enabled(name, is_present).__enter__()


def disable() -> None:
    """Undoes all calls of ``enable``."""
    with _lock:
        if _calls:
            _calls.clear()
            _update()
