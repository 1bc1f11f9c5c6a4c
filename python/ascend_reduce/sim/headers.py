"""Finds the headers that an operator includes from elsewhere in its project.

A project's CMake adds shared include folders, and copies each operator's op_kernel/ beside the others before it builds
a kernel. Here a header that the compiler would not find is looked up in those places, the nearest first. A folder in
the cache then gets a header of that name, which includes the real one. The compiler searches that folder last.
"""

import functools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from .cache import cached_folder
from .compiler import INCLUDE_DIR, include_line
from .project import SIDES, Project, normal, subfolders

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+\.\w+)[">]', re.MULTILINE)
# The cache's folder is this deep, so that names which start with ../ have room above it.
_NESTED = Path(*"12345678")


class Headers:
    """`flags` are the compiler's options for macros and folders."""

    def __init__(self, project: Project, flags: Sequence[str]) -> None:
        self._project = project
        self._flags = list(flags)
        self._searched = [flag[2:] for flag in flags if flag.startswith("-I")]
        self._subfolders = functools.cache(subfolders)
        self._shared = functools.cache(self._shared_folders)
        self._included = functools.cache(self._included_by)

    def used_by(self, files: Iterable[Path]) -> list[Path]:
        """Gives these files and the project's headers that they may include, whatever their #if lines say."""
        found = list(files)
        for file in found:  # The list grows meanwhile.
            found += [header for header, _ in self._included(file).values() if header not in found]
        return list(dict.fromkeys(found))

    def flags_for(self, file: Path, empty: Iterable[str] = ()) -> list[str]:
        """Gives all the options for a file. The headers that `empty` names are made, with nothing in them."""
        texts = dict.fromkeys(empty, "")
        for each in reversed(self.used_by([file])):
            texts |= {name: include_line(header) for name, (header, moved) in self._included(each).items() if moved}
        return [*self._flags, "-idirafter", str(_forwarding_folder(texts))] if texts else self._flags

    def _included_by(self, file: Path) -> dict[str, tuple[Path, bool]]:
        """Gives the header for each name that a file includes, and whether the compiler needs help to find it."""
        headers = {}
        for name in _INCLUDE.findall(self._project.text(file)):
            name = os.fsdecode(name.encode("latin-1"))
            if header := _first_file(os.path.join(folder, name) for folder in (str(file.parent), *self._searched)):  # noqa: PTH118
                if not header.is_relative_to(INCLUDE_DIR):
                    headers[name] = header, False
            elif header := _first_file(self._candidates(file, name)):
                headers[name] = header, True
        return headers

    def _candidates(self, file: Path, name: str) -> Iterator[str]:
        tail = re.sub(r"^(\.\.?/)+", "", name)
        first, _, rest = tail.partition("/")
        ancestors = self._project.ancestors(file) or self._project.ancestors(self._project.folder / name)
        shared = [base for folder in ancestors for base in (folder, *self._shared(folder))]
        inside = [folder for folder in ancestors if folder.name in SIDES or (folder / "op_host").is_dir()]
        yield from (f"{base}/{tail}" for base in shared)
        yield from (f"{base}/{tail}" for folder in inside for base in self._subfolders(folder))
        if rest:
            bases = shared + [base for folder in ancestors for base in self._subfolders(folder)]
            yield from (f"{base}/{first}/op_kernel/{rest}" for base in bases)
            yield from (f"{base}/{tail}" for base in bases)
        if rest and tail != name:  # The build gives shared kernel headers a folder such as ../inc or ../common.
            yield from (f"{base}/{rest}" for base in sorted(shared, key=lambda base: "kernel" not in base.name))
        # Any operator may have a file such as common.h, so only those that this one depends on are searched.
        yield from (f"{other}/{side}/{tail}" for other in self._project.dependencies for side in SIDES)

    def _shared_folders(self, folder: Path) -> list[Path]:
        """Gives include/ and common/inc/, for example, and the folders in them."""
        owners = [folder, *(each for each in self._subfolders(folder) if not (each / "op_kernel").exists())]
        roots = [owner / name for owner in owners for name in ("inc", "include") if (owner / name).is_dir()]
        roots += [folder / "common"] if (folder / "common").is_dir() else []
        return [*roots, *(each for root in roots for each in self._subfolders(root))]


def _first_file(paths: Iterable[str]) -> Path | None:
    return next((normal(path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 - it is much faster


def _forwarding_folder(texts: Mapping[str, str]) -> Path:
    files = {os.path.normpath(_NESTED / name): text for name, text in texts.items()}
    files = {name: text for name, text in files.items() if not name.startswith(("..", "/"))}
    return cached_folder(files | {str(_NESTED / ".keep"): ""}) / _NESTED
