"""Finds code that the device's compiler refuses, and offsets that may wrap. Needs the ``lint`` extra."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..sim.compiler import StrPath, search_flags, source_file
from ..sim.macros import define_flags
from .finding import Finding
from .parse import Unit, type_choices
from .walk import check_unit

__all__ = ["Finding", "lint"]

_SOURCES = {".cpp", ".cc", ".cxx", ".asc", ".cce"}
_HEADERS = {".h", ".hpp"}
_HOST_FOLDERS = {"op_host", "op_proto", "op_graph", "op_api", "framework"}


def lint(
    paths: Iterable[StrPath],
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    types: Sequence[str] = ("half", "float"),
) -> list[Finding]:
    """Gives the findings in `paths` and in the headers that they include, sorted by file and line.

    A file that leaves ``DTYPE_*`` macros undefined is checked once for each of `types`.
    """
    flags = search_flags(defines, include_dirs)
    files = [file for path in paths for file in _files(Path(path))]
    found: dict[tuple[str, int, str], Finding] = {}
    included: set[Path] = set()
    for file in sorted(files, key=lambda file: file.suffix in _HEADERS):
        if file.resolve() in included:
            continue
        for choice in type_choices(file, flags, types):
            unit = Unit(file, define_flags(choice) + flags)
            included |= unit.files()
            chosen = ", ".join(f"{name}={element}" for name, element in choice.items())
            for finding in check_unit(unit):
                message = finding.message + (f" (with {chosen})" if chosen else "")
                found.setdefault((finding.file, finding.line, finding.rule), replace(finding, message=message))
    return sorted(found.values())


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield source_file(path)
        return
    files = [file for file in sorted(path.rglob("*")) if file.suffix in _SOURCES | _HEADERS]
    files = [file for file in files if file.is_file() and not file.name.startswith(".")]
    files = [file for file in files if _HOST_FOLDERS.isdisjoint(file.relative_to(path).parts)]
    if not files:
        raise ValueError(f"{path} holds no kernel source ({', '.join(sorted(_SOURCES | _HEADERS))})")
    yield from map(source_file, files)
