"""Lets ``enable`` work under Inductor, the default backend of ``torch.compile``.

Inductor writes its own code for a reduction, which never reaches the dispatcher. So a pass over the graph replaces each
such call with an operator that Inductor does not know. That operator only calls the original through the dispatcher.
"""

from typing import Any

import torch
from torch._inductor import config
from torch._inductor.custom_graph_pass import CustomGraphPass, get_hash_for_files

from . import aten

_library: Any = torch.library.Library("ascend_reduce", "FRAGMENT")  # type: ignore[no-untyped-call]


def _define_opaque(name: str) -> Any:
    original, opaque = aten.overload(name), f"aten_{name.replace('.', '_')}"
    _library.define(f"{opaque}({str(original._schema).partition('(')[2]}")
    _library.impl(opaque, original, "CompositeExplicitAutograd")
    torch.library.register_fake(f"ascend_reduce::{opaque}", lambda *arguments: original(*arguments), lib=_library)
    return getattr(torch.ops.ascend_reduce, opaque).default


_OPAQUE = {aten.overload(each.operator): _define_opaque(each.operator) for each in aten.REPLACEMENTS}
_NAMES = set(map(str, _OPAQUE))  # A node's metadata has copies of the operators, which do not compare equal.

_enabled: set[str] = set()
# The devices whose calls all compiled code has kept. It is None if nothing has been compiled since the last reset.
_kept: set[str] | None = set()


def _devices_of_new_code() -> list[str]:
    global _kept
    _kept = _enabled if _kept is None else _kept & _enabled
    return sorted(_enabled)


class _KeepCalls(CustomGraphPass):
    """``others`` are the passes that the user had set."""

    def __init__(self, others: tuple[Any, ...] = ()) -> None:
        self._others = others

    def __call__(self, graph: torch.fx.Graph) -> None:
        from torch._inductor.virtualized import V

        for other in self._others:
            other(graph)
        if V.aot_compilation:  # AOTInductor's code must run without Python.
            return
        devices = _devices_of_new_code()
        for node in graph.nodes:
            # A reduction that comes from the decomposition of another operator, such as softmax, stays fused.
            if node.target in _OPAQUE and str(node.meta.get("original_aten", node.target)) in _NAMES:
                x = node.args[0].meta["val"]
                node.target = _OPAQUE[node.target] if x.device.type in devices else node.target

    def uuid(self) -> Any:
        """This is a part of the key of Inductor's caches. None turns them off."""
        others = [other.uuid() if isinstance(other, CustomGraphPass) else None for other in self._others]
        return None if None in others else (get_hash_for_files((__file__,)), *_devices_of_new_code(), *others)


def keep_calls_on(devices: set[str]) -> None:
    """From now on, compiled code calls the dispatcher for tensors on these devices. Older code is discarded."""
    global _enabled, _kept
    _enabled = devices
    if _kept is not None and not devices <= _kept:
        torch.compiler.reset()
        _kept = None
    # A setting holds only for one thread, so its default is changed too. With no devices the pass does nothing.
    config._config["joint_custom_pre_pass"].default = _KeepCalls()  # type: ignore[attr-defined]
    others: Any = config.joint_custom_pre_pass
    if not isinstance(others, _KeepCalls):
        others = others if isinstance(others, (list, tuple)) else [others]
        config.joint_custom_pre_pass = _KeepCalls(tuple(other for other in others if other is not None))
