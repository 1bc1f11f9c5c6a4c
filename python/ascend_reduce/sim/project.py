"""Finds the files of an operator in the project that holds it, without running the project's CMake."""

import functools
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from .compiler import StrPath, source_file

SIDES = ("op_host", "op_kernel")

_HOST_SOURCES = ("op_host/**/*.cpp", "op_host/**/*.cc", "op_proto/**/*.cpp", "op_graph/*_infer.cpp")
_UNRELATED_FOLDERS = re.compile(r"\..*|build(_out)?|docs?|examples?|tests?|stub|third_party|op_api|config")
# The Atlas A2 and A3 are arch22, which older projects call arch32. The other words name features of later chips.
_OTHER_CHIP = re.compile(r"arch(?![23]2)\d\d|(ascend)?(310[pb]?|910a|950|91095)|kirin\w*|v35|regbase|simt|apt")
# Such a file is part of the aclnn functions, which call the operator.
_CALLER = re.compile(r'#\s*include\s*["<][\w/]*(opdev/(make_)?op_executor|opdev/op_dfx|aclnn_base|fallback\w*)\.h')
_LEVELS_WITHOUT_MARK = 3


class Project:
    """An operator's folder, and the folders above it.

    Args:
        sources: More files of host code, or folders of them.
        exclude: Files, folders or glob patterns that are never built.
    """

    def __init__(self, folder: StrPath, sources: Iterable[StrPath] = (), exclude: Iterable[StrPath] = ()) -> None:
        for name, value in {"sources": sources, "exclude": exclude}.items():
            if isinstance(value, str | os.PathLike):
                raise TypeError(f"{name} is a list of paths, not one: write [{os.fspath(value)!r}]")
        self.folder = normal(folder)
        self.top = _top(self.folder)
        self._exclude = [os.fspath(each) for each in exclude]
        self._texts: dict[Path, str] = {}
        own = sorted(file for pattern in _HOST_SOURCES for file in self.folder.glob(pattern))
        given = [file for path in sources for file in self._expand(path)]
        usable = [file for file in own if self.is_host_code(file) and not self.is_for_other_chips(file)]
        self.sources = list(dict.fromkeys([*usable, *given]))
        if not self.sources or not (self.folder / "op_kernel").is_dir():
            raise FileNotFoundError(f"{self.folder} must have the folders op_host, with its .cpp files, and op_kernel")
        everything = list(self.folder.rglob("*")) if self._exclude else []
        for pattern in self._exclude:
            if not self._locate(pattern).exists() and not any(self._matches(file, pattern) for file in everything):
                raise FileNotFoundError(f"exclude has {pattern!r}, which matches nothing in {self.folder}")

    def text(self, file: Path) -> str:
        """Gives a file's text. Only its ASCII characters are meant to be read."""
        if file not in self._texts:
            self._texts[file] = file.read_bytes().decode("latin-1")
        return self._texts[file]

    def kernel_files(self) -> list[Path]:
        files = sorted((self.folder / "op_kernel").rglob("*.cpp"))
        return [file for file in files if file.name[0] != "." and not self.is_excluded(file)]

    def is_for_other_chips(self, file: Path) -> bool:
        """Goes by the words in the file's path, apart from those that are in the operator's own name."""
        inside = os.path.relpath(file, self.folder).lower().replace("910_95", "91095")
        words = set(re.split(r"[\W_]", inside)) - set(self.folder.name.lower().split("_"))
        return any(map(_OTHER_CHIP.fullmatch, words))

    def is_host_code(self, file: Path) -> bool:
        folders = Path(os.path.relpath(file.parent, self.folder)).parts
        unrelated = any(_UNRELATED_FOLDERS.fullmatch(folder) for folder in folders if folder.strip("."))
        return not (unrelated or self.is_excluded(file) or file.name[0] == "." or _CALLER.search(self.text(file)))

    def is_excluded(self, file: Path) -> bool:
        return any(self._matches(file, pattern) for pattern in self._exclude)

    def ancestors(self, file: Path) -> list[Path]:
        """Gives the project's folders that hold a file, the nearest first."""
        return [folder for folder in file.parents if folder.is_relative_to(self.top)]

    @functools.cached_property
    def dependencies(self) -> list[Path]:
        """The folders beside the operator's whose names are in its CMake files."""
        lists = [*self.folder.glob("CMakeLists.txt"), *self.folder.glob("op_*/CMakeLists.txt")]
        words = {word for file in lists for word in re.findall(r"\w+", re.sub("#.*", "", self.text(file)))}
        return [sibling for sibling in subfolders(self.folder.parent) if sibling.name in words - {self.folder.name}]

    @functools.cached_property
    def text_macros(self) -> dict[str, str]:
        """The macros that the project's CMake files define as strings, such as the name that its logging shows."""
        patterns = ("CMakeLists.txt", "cmake/*.cmake", "common/CMakeLists.txt", "utils/CMakeLists.txt")
        files = [
            file
            for folder in self.ancestors(self.folder / "op_host")
            for each in patterns
            for file in folder.glob(each)
        ]
        calls = [
            call for file in sorted(files) for call in re.findall(r"compile_definitions\s*\([^)]*", self.text(file))
        ]
        return dict(re.findall(r'\b([A-Z]\w*)=(?:\$<[^"\s]*)?("[\w .\[\]-]*")', "\n".join(calls)))

    def nearby_sources(self, headers: Iterable[Path]) -> Iterator[Path]:
        """Gives the host code that goes with these headers, and that of the dependencies."""
        folders = [self.folder / "op_host"]
        for header in headers:
            for folder in self.ancestors(header):
                if folder.name in SIDES:
                    folders.append(folder.parent / "op_host")
                elif folder.name in ("inc", "include"):
                    folders += [folder, folder.parent / "src"]
            folders += [] if header.parent in self.ancestors(self.folder) else [header.parent]
        folders += [other / "op_host" for other in self.dependencies]
        return self._sources_in(folders)

    def all_sources(self) -> Iterator[Path]:
        """Gives all the project's host code, the nearest first."""
        return self._sources_in(self.ancestors(self.folder))

    def _sources_in(self, folders: Iterable[Path]) -> Iterator[Path]:
        for folder in walk(folders):
            if "op_kernel" not in Path(os.path.relpath(folder, self.top)).parts:
                yield from filter(self.is_host_code, sorted([*folder.glob("*.cpp"), *folder.glob("*.cc")]))

    def _locate(self, path: StrPath) -> Path:
        """A relative path starts at the operator's folder, or else at the current one."""
        inside = self.folder / path
        return normal(inside if inside.exists() else path)

    def _expand(self, path: StrPath) -> list[Path]:
        found = self._locate(path)
        if not found.is_dir():
            return [source_file(found)]
        return [file for file in self._sources_in([found]) if not self.is_for_other_chips(file)]

    def _matches(self, file: Path, pattern: str) -> bool:
        paths = [PurePath(file), *(folder for folder in file.parents if self.folder in folder.parents)]
        return file.is_relative_to(self._locate(pattern)) or any(path.match(pattern) for path in paths)


def normal(path: StrPath) -> Path:
    """Gives an absolute path without "..". Symbolic links stay, so that reports show the names that the user knows."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def subfolders(folder: Path) -> list[Path]:
    """Gives the folders in a folder that may hold an operator's code."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.is_dir()]
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not _UNRELATED_FOLDERS.fullmatch(name)]


def walk(folders: Iterable[Path]) -> Iterator[Path]:
    """Gives each of these folders, and then such folders below it. None comes twice, even through a symbolic link."""
    seen = set()
    waiting = list(folders)[::-1]
    while waiting:
        folder = waiting.pop()
        if (real := folder.resolve()) not in seen:
            seen.add(real)
            yield folder
            waiting += subfolders(folder)[::-1]


def _top(folder: Path) -> Path:
    """The top is a Git work tree, or else the outermost CMake project. It is never a folder that all may write to."""
    chain = [folder]
    while not (chain[-1] / ".git").exists():
        parent = chain[-1].parent
        if parent == parent.parent or parent == Path.home() or parent.stat().st_mode & stat.S_IWOTH:
            projects = [each for each in chain[1:] if (each / "CMakeLists.txt").exists()]
            return (projects or chain[: _LEVELS_WITHOUT_MARK + 1])[-1]
        chain.append(parent)
    return chain[-1]
