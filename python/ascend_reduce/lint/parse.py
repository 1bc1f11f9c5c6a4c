"""Parses a kernel with libclang, the way the device's compiler would see it."""

import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, SourceLocation, TranslationUnit

from ..sim.chevrons import rewrite_launches
from ..sim.compiler import INCLUDE_DIR, include_line, preprocess, run_compiler
from ..sim.tokens import string_literal
from .c_api import file_name, spelling
from .finding import Finding
from .nodes import qualifiers
from .tiling import tiling_declarations

_INDEX_NAME = re.compile(r"INDEX|INDICE|AXES|AXIS|_K$")
_SCOPES = {CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL}
_TILING_HEADER = str(INCLUDE_DIR / "generated_tiling.h")  # This file exists only in memory.
_GM_ATTRIBUTE = "__attribute__((address_space(1)))"


def type_choices(file: Path, flags: Sequence[str], types: Sequence[str]) -> list[dict[str, str]]:
    """Gives the ``DTYPE_*`` macros that CANN's build would define, one set for each type. Indices are int32."""
    text = preprocess(include_line(file), flags)
    declared = set(re.findall(r"\b(?:typename|class|using)\s+(DTYPE_\w+)", text))
    names = sorted(set(re.findall(r"\b(?:ORIG_)?(DTYPE_[A-Z0-9_]+)\b", text)) - declared)
    if not names:
        return [{}]
    return [{name: "int32_t" if _INDEX_NAME.search(name) else element for name in names} for element in types]


@functools.cache
def _system_dirs() -> list[str]:
    """libclang comes without a standard library, so it uses that of the local compiler."""
    log = os.fsdecode(run_compiler(["-E", "-v", "-x", "c++", "-"]).stderr)
    return [
        os.path.normpath(line[1:]) for line in log.splitlines() if line.startswith(" /") and Path(line[1:]).is_dir()
    ]


@functools.cache
def origin(file: str) -> str:
    """Says where a file comes from: "system", "simulator" or "user"."""
    path = Path(os.path.normpath(file))
    if path.is_relative_to(INCLUDE_DIR):
        return "simulator"
    return "system" if any(map(path.is_relative_to, _system_dirs())) else "user"


def is_users(location: SourceLocation) -> bool:
    return location.file is not None and origin(file_name(location.file)) == "user"


class Unit:
    """One parsed file. `has_host_code` says whether it launches kernels or has a main."""

    def __init__(self, file: Path, flags: Sequence[str]) -> None:
        self._file = file
        self._arguments = ["-x", "c++", "-std=c++17", "-ferror-limit=0", "-nostdinc", "-w", *flags]
        self._arguments += [f"-isystem{folder}" for folder in _system_dirs()]
        self._arguments += ["-include", "ascend_sim/lint.h", "-include", _TILING_HEADER]
        if any(flag.startswith("-DORIG_DTYPE_") for flag in flags):  # Their values could clash with host code.
            self._arguments += ["-include", "ascend_sim/entry.h"]
        self._tiling = tiling_declarations(file)
        # libclang takes only UTF-8. Other encodings differ from it in comments and literals, which do not matter here.
        original = f"# 1 {string_literal(str(file))}\n" + file.read_text(encoding="utf-8-sig", errors="replace")
        self.text = rewrite_launches(original).partition("\n")[2]
        self._parsed = self._parse(self.text)
        launches = not original.endswith(self.text) or "ICPU_RUN_KF" in self.text
        self.has_host_code = launches or any(spelling(cursor) == "main" for cursor in self.declarations())
        self.errors = list(self._errors())
        if instances := "".join(self._instances()):
            self._parsed = self._parse(self.text + instances)

    def _parse(self, text: str) -> TranslationUnit:
        file = os.fsencode(self._file)
        unsaved = [(file, text.encode()), (os.fsencode(_TILING_HEADER), self._tiling.encode())]
        return Index.create().parse(file, list(map(os.fsencode, self._arguments)), unsaved)

    def files(self) -> set[Path]:
        names = [file_name(include.include) for include in self._parsed.get_includes()]
        return {Path(name).resolve() for name in [str(self._file), *names] if origin(name) == "user"}

    def declarations(self, scope: Cursor | None = None) -> Iterator[Cursor]:
        """Gives what the user's files declare at namespace scope."""
        for cursor in (self._parsed.cursor if scope is None else scope).get_children():
            if not is_users(cursor.location):
                continue
            if cursor.kind in _SCOPES:
                yield from self.declarations(cursor)
            else:
                yield cursor

    def _instances(self) -> Iterator[str]:
        """Only CANN's build instantiates a template entry. This gives code that does so, with the values 0 and 1."""
        for cursor in [] if self.has_host_code else self.declarations():
            if cursor.kind != CursorKind.FUNCTION_TEMPLATE or "global" not in qualifiers(cursor):
                continue
            kinds = [child.kind for child in cursor.get_children()]
            for number in "01":
                spelled = {CursorKind.TEMPLATE_TYPE_PARAMETER: "float", CursorKind.TEMPLATE_NON_TYPE_PARAMETER: number}
                arguments = ", ".join(spelled[kind] for kind in kinds if kind in spelled)
                name = f"ascendSimInstance{cursor.location.line}_{number}"
                yield f"\nconstexpr auto {name} = &{spelling(cursor)}<{arguments}>;"

    def _errors(self) -> Iterator[Finding]:
        """Gives the parser's own errors. In the simulator's headers, only a failed assertion is about the kernel."""
        for diagnostic in self._parsed.diagnostics:
            if diagnostic.severity < Diagnostic.Error:
                continue
            notes = list(diagnostic.children)
            message = spelling(diagnostic).replace(_GM_ATTRIBUTE, "__gm__")
            asserted = message.startswith("static assertion failed")
            if not (is_users(diagnostic.location) or asserted or diagnostic.severity == Diagnostic.Fatal):
                continue
            places = [part.location for part in (diagnostic, *notes) if is_users(part.location)]
            if not places:
                raise ValueError(f"cannot parse {self._file}: {message}")
            if asserted:
                message = re.sub(r"^static assertion failed(?: due to requirement '.*?')?: ", "", message)
            yield Finding.at(places[0], _rule(message, " ".join(spelling(note) for note in notes)), message)


def _rule(message: str, notes: str) -> str:
    if "cannot be narrowed" in message:
        return "narrowing"
    return "address-space" if re.search(r"address.space|__gm__", message + notes) else "compile"
