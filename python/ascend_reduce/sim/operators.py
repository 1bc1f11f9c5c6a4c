"""Builds and runs a user's whole operator, with its registration, inference, tiling and kernel."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core, settings
from .compiler import StrPath, build_library, include_line, preprocess, search_flags
from .entries import build_entry
from .macros import define_flags
from .static_shape import STATIC_SHAPE_FLAG

Array = NDArray[Any]

_HOST_SOURCES = ("op_host/**/*.cpp", "op_proto/**/*.cpp", "op_graph/*_infer.cpp")


def _writable(array: Any) -> Array:
    if not (isinstance(array, np.ndarray) and array.flags.carray and array.dtype.isnative):
        raise ValueError("out must be writable, C-contiguous arrays in the host's byte order")
    return array


def _tensor(declared: dict[str, Any], value: Any, convert: Callable[[Any], Array]) -> Array | list[Array] | None:
    if declared["presence"] == "dynamic":
        if not isinstance(value, list | tuple):
            raise TypeError(f"{declared['name']} is dynamic, so it takes a list of arrays; got {type(value).__name__}")
        return list(map(convert, value))
    if value is None and declared["presence"] != "optional":
        raise TypeError(f"{declared['name']} is None, but is not optional")
    return None if value is None else convert(value)


class Operator:
    """What `load_op` returns. `definition` is its registration, in the form of ``ar.op_def``."""

    def __init__(self, loaded: _core.UserOperator, kernel_dir: Path, flags: list[str], auto_sync: bool) -> None:
        self.definition = loaded.definition()
        self._loaded = loaded
        self._kernel_file = self._find_kernel(kernel_dir)
        self._flags = flags
        self._auto_sync = auto_sync
        self._kernels: dict[tuple[object, ...], Path] = {}

    def __repr__(self) -> str:
        names = (each["name"] for each in self.definition["inputs"] + self.definition["attributes"])
        return f"{self.definition['name']}({', '.join(names)})"

    def __call__(self, *inputs: Any, out: Any = None, **attributes: Any) -> Any:
        """Runs the inference, the tiling and the kernel, and returns the output, or a tuple if there are several.

        An optional tensor may be None, or left out at the end; a dynamic one is a list of arrays. The kernel is built
        when a call first needs it for its types and tiling key. With `out` the inference is skipped, as in an aclnn
        call. A dynamic output needs it.
        """
        arrays = self._tensors("inputs", inputs, np.asanyarray)
        declared = self.definition["outputs"]
        if out is None and any(tensor["presence"] == "dynamic" for tensor in declared):
            raise TypeError(f"{self.definition['name']} has a dynamic output, so it needs out")
        if isinstance(out, np.ndarray) or (out is not None and [each["presence"] for each in declared] == ["dynamic"]):
            out = [out]
        given = None if out is None else self._tensors("outputs", out, _writable)
        outputs = self._loaded.call(settings.current().core, self._auto_sync, arrays, attributes, given, self._kernel)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _tensors(self, side: str, values: Sequence[Any], convert: Callable[[Any], Array]) -> list[Any]:
        declared = self.definition[side]
        if len(values) > len(declared) or any(tensor["presence"] != "optional" for tensor in declared[len(values) :]):
            names = ", ".join(tensor["name"] for tensor in declared)
            raise TypeError(f"{self.definition['name']} takes the {side} {names}; got {len(values)}")
        return [_tensor(tensor, value, convert) for tensor, value in itertools.zip_longest(declared, values)]

    def _find_kernel(self, folder: Path) -> Path:
        """CANN names the file after the entry, unless the project's CMake says otherwise."""
        entry = self._loaded.entry()
        stems = {entry, *(config.get("opFile.value") for config in self.definition["configs"].values())}
        pattern = re.compile(rb"\bvoid\s+%b\s*\(" % re.escape(entry.encode()))
        files = sorted(folder.rglob("*.cpp"), key=lambda file: (file.stem != entry, len(file.parts), file))
        for file in files:
            if file.stem in stems or (file.name[0] != "." and pattern.search(file.read_bytes())):
                return file
        raise FileNotFoundError(f"no .cpp file in {folder} has {entry}, the kernel of {self.definition['name']}")

    def _kernel(self, types: tuple[str, ...], tiling_key: int) -> Path:
        if (types, tiling_key) not in self._kernels:
            tensors = zip(self.definition["inputs"] + self.definition["outputs"], types, strict=True)
            macros = {f"DTYPE_{tensor['name'].upper()}": name for tensor, name in tensors}
            flags = self._flags + define_flags(macros)
            built = build_entry(
                self._kernel_file, self._loaded.entry(), flags, tiling_key, self._loaded.tiling_source()
            )
            self._kernels[types, tiling_key] = built.library
        return self._kernels[types, tiling_key]


def load_op(
    path: StrPath,
    name: str | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = True,
    static_shape: bool = False,
) -> Operator:
    """Builds the operator in a folder that has ``op_host/`` and ``op_kernel/``.

    Args:
        name: The operator's registered type; needed only if the folder has several.
        defines, include_dirs, auto_sync, static_shape: As for `build`.
    """
    root = Path(path).absolute()
    sources = sorted(file for pattern in _HOST_SOURCES for file in root.glob(pattern))
    sources = [file for file in sources if "op_api" not in file.relative_to(root).parts and file.name[0] != "."]
    if not sources or not (root / "op_kernel").is_dir():
        raise FileNotFoundError(f"{root} must have the folders op_host, with its .cpp files, and op_kernel")
    flags = search_flags(defines, include_dirs) + [f"-I{root / folder}" for folder in ("op_kernel", "op_host", "")]
    units = [preprocess('#include "ascend_sim/user_operator.h"\n' + include_line(file), flags) for file in sources]
    library = build_library([], host_units=units)
    types = _core.operators_in(library)
    if name not in types and (name is not None or len(types) != 1):
        raise ValueError(f"name must be one of the operators that OP_ADD registers in {root}: {types}; got {name!r}")
    flags += [STATIC_SHAPE_FLAG] if static_shape else []
    return Operator(_core.UserOperator(library, types.index(name or types[0])), root / "op_kernel", flags, auto_sync)
