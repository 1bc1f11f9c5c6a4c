"""Builds an operator's kernel for one combination of types and one tiling key, as CANN's build does."""

import re
from pathlib import Path

from ..errors import KernelFault
from .entries import build_entry
from .errors import CompileError
from .headers import Headers
from .macros import define_flags
from .operator_call import Registration
from .project import Project
from .static_shape import STATIC_SHAPE_FLAG

# See template_argument.h.
_SELECTING = "-DASCEND_SIM_SELECTED_KEY=TILING_KEY_VAR"
_NOT_SELECTED = re.compile(r"^(.*?):(\d+):\d+: error: .*ASCENDC_TPL_SEL does not select the tiling key", re.MULTILINE)
_INVALID_KEY = 2**64 - 1


class KernelBuilder:
    def __init__(
        self, project: Project, headers: Headers, registration: Registration, static_shape: bool, debug: bool
    ) -> None:
        self._registration = registration
        self._headers = headers
        self._static_shape = static_shape
        self._debug = debug
        self._built: dict[tuple[int, int], Path] = {}
        self.file = _find_kernel(project, registration)
        self.is_template = any(
            "ASCENDC_TPL_ARGS_DECL" in project.text(file)
            for file in headers.used_by([self.file])
            if not project.is_for_other_chips(file)
        )

    def library(self, position: int, tiling_key: int) -> Path:
        """`position` is that of a registered combination of types."""
        if (position, tiling_key) not in self._built:
            self._built[position, tiling_key] = self._build(position, tiling_key)
        return self._built[position, tiling_key]

    def _build(self, position: int, tiling_key: int) -> Path:
        flags = self._headers.flags_for(self.file) + self.flags(position, tiling_key)
        entry, structs = self._registration.details["entry"], self.tiling_structs(tiling_key)
        try:
            return build_entry(self.file, entry, [*flags, _SELECTING], tiling_key, structs, self._debug).library
        except CompileError as error:
            if found := _NOT_SELECTED.search(error.output):
                raise self._not_selected(tiling_key, found[1], int(found[2])) from None
            if not self.is_template:
                raise
        # CANN never compiles ASCENDC_TPL_SEL, so that need not be valid C++.
        return build_entry(self.file, entry, flags, tiling_key, structs, self._debug).library

    def flags(self, position: int, tiling_key: int) -> list[str]:
        macros: dict[str, object] = {"TILING_KEY_VAR": f"{tiling_key}ULL"}
        for tensor in self._registration.tensors:
            macros[f"DTYPE_{tensor.name.upper()}"] = tensor.types[position]
            macros[f"FORMAT_{tensor.name.upper()}"] = f"FORMAT_{tensor.formats[position]}"
        return define_flags(macros) + ([STATIC_SHAPE_FLAG] if self._static_shape else [])

    def tiling_structs(self, tiling_key: int) -> dict[str, str]:
        """Gives the text of each struct that the host declares. Only a build for a static shape takes the key's own."""
        details, name = self._registration.details, self._registration.name
        structs = dict(details["tiling_structs"])
        keys_own = details["tiling_types"].get(f"{name}_{tiling_key}") if self._static_shape else None
        if chosen := keys_own or details["tiling_types"].get(name):
            structs["AscendSimTiling"] = chosen.rpartition(":")[2]
        return structs

    def _not_selected(self, tiling_key: int, file: str, line: int) -> KernelFault:
        if tiling_key == _INVALID_KEY:
            what = "the tiling passed GET_TPL_TILING_KEY a value that ASCENDC_TPL_ARGS_DECL does not declare"
        else:
            what = f"the tiling chose the key {tiling_key}, which ASCENDC_TPL_SEL does not select"
        report = (
            f"error[bad-parameter]: {what}\n  kernel {self._registration.details['entry']}, {file}:{line}\n\n"
            "  CANN builds only the selected instances of the kernel, so on a device this call finds none.\n\n"
            "  help: add the instance to ASCENDC_TPL_SEL, or make the tiling choose one that is there."
        )
        return KernelFault(report, "bad-parameter", file, line)


def _find_kernel(project: Project, registration: Registration) -> Path:
    """CANN names the file after the entry, unless the operator's config or the project's CMake says otherwise."""
    entry, folder = registration.details["entry"], project.folder / "op_kernel"
    stem = registration.definition["configs"].get(registration.details["family"], {}).get("opFile.value", entry)
    pattern = re.compile(rf"\bvoid\s+{re.escape(entry)}\s*\(")
    files = sorted(
        project.kernel_files(), key=lambda file: (project.is_for_other_chips(file), file.stem != stem, len(file.parts))
    )
    for file in files:
        if file.stem in (stem, entry) or pattern.search(project.text(file)):
            return file
    raise FileNotFoundError(f"no .cpp file in {folder} has {entry}, the kernel of {registration.name}")
