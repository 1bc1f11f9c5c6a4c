"""Builds a user's kernel from its file, and launches it on arrays."""

import numbers
from collections.abc import Iterable, Mapping

from .. import _core, settings
from .arguments import Output, Parameter
from .compiler import StrPath, search_flags
from .entries import build_entry
from .static_shape import STATIC_SHAPE_FLAG


class Kernel:
    """What `build` returns. Any number of threads may launch it at once."""

    def __init__(self, name: str, loaded: _core.Kernel, names: list[str]) -> None:
        self.name = name
        self._loaded = loaded
        described = loaded.parameters()
        names = names if len(names) == len(described) else [""] * len(described)
        self._names = [name or f"argument {number}" for number, name in enumerate(names, 1)]
        self._parameters = [Parameter.described(name, *rest) for name, rest in zip(self._names, described, strict=True)]

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(str, self._parameters))})"

    def launch(self, block_dim: int, /, *arguments: object) -> None:
        """Runs the kernel on `block_dim` blocks, with the settings of ``ar.config`` and ``ar.profile``.

        Args:
            arguments: In the entry's order. A pointer takes a contiguous array, bytes, or None; the kernel works in
                the array's own memory, and may write to it unless it is read-only. ``ar.sim.output(array)`` marks one
                that it must write whole. A scalar takes a number, and a struct its bytes.

        Raises:
            KernelFault: The kernel did something that is wrong on a device.
            TypeError: A wrong number or kind of arguments.
        """
        blocks = _integer_in_range("block_dim", block_dim, 1, _core.MAX_BLOCK_DIM)
        if len(arguments) != len(self._parameters):
            raise TypeError(f"{self!r} takes {len(self._parameters)} arguments after block_dim; got {len(arguments)}")
        converted = [parameter.convert(value) for parameter, value in zip(self._parameters, arguments, strict=True)]
        outputs = [position for position, value in enumerate(arguments) if type(value) is Output]
        self._loaded.launch(settings.current().core, blocks, self._names, converted, outputs)


def build(
    path: StrPath,
    entry: str | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = True,
    tiling_key: int = 0,
    static_shape: bool = False,
    debug: bool = False,
) -> Kernel:
    """Compiles a kernel file with the local C++ compiler ($CXX, or c++). Builds are cached by content.

    Args:
        entry: The kernel's function, such as "add" or "add<half, 2>"; by default the file's only one, or the one
            that is named after it.
        defines: Macros, such as ``{"DTYPE_X": "half"}``.
        auto_sync: Assume the ordering that the vendor's compiler adds by default: vector after vector, and the scalar
            pipe with the others.
        tiling_key: What ``TILING_KEY_IS`` sees. It also gives the template arguments of an entry that has an
            ``ASCENDC_TPL_ARGS_DECL``.
        static_shape: Build as CANN does for a graph with static shapes. The tiling data is then constant, and
            ``GET_TILING_DATA`` reads the struct that is registered for the tiling key.
        debug: Build without optimisation and with full debug information, so that gdb shows the kernel's variables.

    Raises:
        CompileError: With the compiler's message.
    """
    key = _integer_in_range("tiling_key", tiling_key, 0, 2**64 - 1)
    flags = search_flags(defines, include_dirs) + ([STATIC_SHAPE_FLAG] if static_shape else [])
    built = build_entry(path, entry, flags, key, debug=bool(debug))
    return Kernel(built.entry, _core.Kernel(built.library, built.entry, key, bool(auto_sync)), built.parameters)


def _integer_in_range(name: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be an integer; got {type(value).__name__}")
    if not lowest <= int(value) <= highest:
        raise ValueError(f"{name} is {value}, but must be from {lowest} to {highest}")
    return int(value)
