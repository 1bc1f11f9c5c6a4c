"""Lists every header and name that an operator's source lacks here, and says whose each one is."""

import dataclasses
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..sim import compiler
from ..sim.entries import declare_structs
from ..sim.errors import CompileError
from ..sim.headers import Headers
from ..sim.project import Project, walk

_MAX_HEADERS = 40
_PLACE = r"(?m)^(?P<place>\S.*?:\d+):\d+: (?:fatal )?error: "
_HEADER = re.compile(_PLACE + r"(?:(?P<name>\S+): No such file|'(?P<clang>[^']+)' file not found)")
# These are the words of g++ and of clang. N stands for the name, and S for its namespace or class.
_NAMES = [
    re.compile(
        _PLACE + text.replace("N", r"'(?P<name>[^']+)'").replace("S", r"'(?P<scope>[^']+)'(?: \{aka '[^']+'\})?")
    )
    for text in (
        r"N (?:was not declared|has not been declared|does not name a|is not a namespace)",
        r"N (?:is not a member of|in (?:namespace|class|struct)) S",
        r"S has no member named N",
        r"there are no arguments to N",
        r"N is unavailable: (?P<reason>.*)",
        r"(?:use of undeclared identifier|unknown type name) N",
        r"no (?:member|type|template) named N(?: in (?:namespace )?S)?",
    )
]
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]+)")
_CANN_SCOPES = re.compile(
    r"\b(AscendC|ge|gert|fe|ops::Op\w+|Ops::Base|platform_ascendc|matmul\w*|optiling::TilingDef)\b"
)
_CANN_HEADERS = re.compile(
    r"(acl\w*|adv_api|ascendc|atvoss|basic_api|c_api|exe_graph|ge|graph|hccl|micro_api|op_common|opdev|simt_api)/.*"
)
# Projects have such names too.
_SHARED_HEADERS = re.compile(
    r"(base|external|impl|lib|platform|register|runtime|tiling|toolchain|utils?)/.*|kernel_\w+\.h"
)


@dataclasses.dataclass(frozen=True)
class Missing:
    """`origin` is "CANN", "project" or "unknown"."""

    name: str
    origin: str
    place: str
    advice: str


class Finder:
    def __init__(self, project: Project, headers: Headers) -> None:
        self._project = project
        self._headers = headers
        self._found: dict[str, Missing] = {}

    @property
    def found(self) -> list[Missing]:
        return sorted(self._found.values(), key=lambda each: (each.origin, each.name))

    def read_error(self, error: CompileError, files: Iterable[Path]) -> None:
        for name in _UNDEFINED.findall(error.output):
            advice = "no file that was built defines it; name that file with --source"
            self._found.setdefault(name, Missing(name, "project", "", advice))
        self._read_names(error.output, files)

    def search_host(self, file: Path) -> None:
        self._search(file, compiler.host_prelude(debug=False), [], None)

    def search_kernel(self, file: Path, flags: Sequence[str], structs: dict[str, str]) -> None:
        self._search(file, '#include "ascend_sim/entry.h"\nascendSimTilingStructs\n', flags, structs)

    def _search(self, file: Path, prelude: str, more: Sequence[str], structs: dict[str, str] | None) -> None:
        """A compiler stops at a missing header. So each one is replaced with an empty file, until none is missing."""
        empty: list[str] = []
        source = prelude + compiler.include_line(file)
        while len(empty) < _MAX_HEADERS:
            flags = [*self._headers.flags_for(file, empty), *more]
            try:
                if structs is None:
                    compiler.compile_host(compiler.preprocess_host(source, flags, debug=False), debug=False)
                else:
                    compiler.check_syntax(declare_structs(compiler.preprocess(source, flags), structs))
                return
            except CompileError as error:
                header = _HEADER.search(error.output)
                if header is None or (name := header["name"] or header["clang"]) in empty:
                    return self._read_names(error.output, [file])
                empty.append(name)
                if name not in self._found:
                    self._found[name] = self._header(name, header["place"])

    def _header(self, name: str, place: str) -> Missing:
        tail = re.sub(r"^(\.\.?/)+", "", name)
        for folder in walk([] if _CANN_HEADERS.fullmatch(name) else [self._project.top]):
            if (folder / tail).is_file():
                return Missing(name, "project", place, f"add -I {folder}")
        if _CANN_HEADERS.fullmatch(name) or _SHARED_HEADERS.fullmatch(name):
            return Missing(name, "CANN", place, "the simulator lacks this header")
        return Missing(name, "unknown", place, "it is not in your project; if you have it, add its folder with -I")

    def _read_names(self, output: str, files: Iterable[Path]) -> None:
        output = re.sub("[\u2018\u2019]", "'", output)
        own = "\n".join(map(self._project.text, self._headers.used_by([*files, *self._project.sources])))
        for match in (match for pattern in _NAMES for match in pattern.finditer(output)):
            fields = match.groupdict()
            if fields.get("reason"):  # g++ gives the whole signature.
                name = re.findall(r"[\w:]+", re.split(r"[(<\[]", match["name"].removeprefix("template"))[0] or "?")[-1]
                name = f"AscendC::{name.removeprefix('AscendC::')}"
                self._found.setdefault(name, Missing(name, "CANN", match["place"], fields["reason"]))
                continue
            scope = re.sub(r"^(const )?(class |struct )?|<.*", "", fields.get("scope") or "")
            name = f"{scope}::{match['name']}" if scope else match["name"]
            if _CANN_SCOPES.search(name) or (not scope and _is_high_level(name)):
                self._found.setdefault(name, Missing(name, "CANN", match["place"], "the simulator lacks this name"))
            elif "AscendSimTiling" not in name and not _is_declared(match["name"], own):
                advice = "your source does not declare it: it is a mistake, a macro that needs -D, or a name of CANN's"
                self._found.setdefault(name, Missing(name, "unknown", match["place"], advice))


def _is_declared(name: str, text: str) -> bool:
    """If the source declares the name, the error only follows from another one."""
    word = re.escape(name)
    pattern = rf"(?:\b(?!return|else|new)\w+[ *&>]+|FIELD_DEF\w*\([^()]*,\s*){word}\s*(?:[=;{{\[)]|\([^;]*\)\s*\{{)"
    return re.search(rf"{pattern}|\b(?:class |struct |BEGIN_TILING_DATA_DEF\(){word}\b", text) is not None


def _is_high_level(name: str) -> bool:
    """CANN names the header of a high-level call after the call."""
    return any(f"{name.lower()}.h" in files for _, _, files in os.walk(compiler.INCLUDE_DIR / "adv_api"))
