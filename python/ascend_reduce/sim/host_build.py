"""Builds an operator's host code into a library.

It starts with the operator's own files. If they use a function that they do not define, or lack the tiling or the
inference, the project's file that has it is added. Each file is compiled and cached by itself, so operators share what
they have in common.
"""

import itertools
import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import _core, settings
from ..support import signals
from . import cache, compiler
from .errors import CompileError, SeveralOperators
from .headers import Headers
from .project import Project
from .symbols import Symbol, undefined_symbols

_DEFINED_TYPE = re.compile(r'\.Define\((?:\s|^#.*$)*"(\w+)"', re.MULTILINE)  # what OP_ADD leaves in preprocessed text


class HostBuild:
    def __init__(self, project: Project, headers: Headers, debug: bool, jobs: int | None) -> None:
        self._project = project
        self._headers = headers
        self._debug = debug
        self._jobs = jobs or os.cpu_count()
        self._objects: dict[Path, Path] = {}
        self._types: dict[Path, list[str]] = {}
        self._stubs: dict[Symbol, Path] = {}  # each with the file that has the real one

    @property
    def sources(self) -> list[Path]:
        return list(self._objects)

    def run(self, name: str | None) -> tuple[Path, str]:
        """Gives the library, and the type of the operator that `name` chooses."""
        self._add(self._project.sources)
        chosen = self._choose(name)
        library = self._link()
        details = _core.UserOperator(library, chosen, settings.current().core, {}).details()
        # Many operators have no inference at all, so only the search for the tiling goes through the whole project.
        tiling = None if details["tiles"] else self._find(self._registers(chosen, "Tiling"), everywhere=True)
        inference = None if details["infers"] else self._find(self._registers(chosen, "InferShape"), everywhere=False)
        if added := [file for file in (tiling, inference) if file is not None]:
            self._add(added)
            library = self._link()
        return library, chosen

    def _choose(self, name: str | None) -> str:
        types = sorted(set(itertools.chain(*self._types.values())))
        namesakes = [each for each in types if each.lower() == self._project.folder.name.lower().replace("_", "")]
        fitting = [name] if name in types else [] if name is not None else namesakes or types
        if len(fitting) != 1:
            folder = self._project.folder
            message = f"name must be one of the operators that OP_ADD registers in {folder}: {types}; got {name!r}"
            raise SeveralOperators(message, fitting) if fitting else ValueError(message)
        return fitting[0]

    def _add(self, files: Iterable[Path]) -> None:
        prelude = compiler.host_prelude(self._debug)

        def compile_file(file: Path, flags: list[str]) -> None:
            text = compiler.preprocess_host(prelude + compiler.include_line(file), flags, self._debug)
            self._types[file] = _DEFINED_TYPE.findall(text)
            objects[file] = compiler.compile_host(text, self._debug)

        flags = {file: self._headers.flags_for(file) for file in files}
        objects: dict[Path, Path] = {}
        with signals.cleanup_first(), ThreadPoolExecutor(self._jobs) as pool:
            list(pool.map(compile_file, flags, flags.values()))
        self._objects |= {file: objects[file] for file in flags}

    def _link(self) -> Path:
        while True:
            objects = list(self._objects.values())
            if stubs := [symbol.stub() for symbol, file in self._stubs.items() if file not in self._objects]:
                objects.append(compiler.compile_host("".join(stubs), self._debug))
            linked = _try_to_link(objects)
            if isinstance(linked, Path):
                return linked
            homes = {symbol: file for symbol in linked if (file := self._find(symbol.is_defined_in, everywhere=True))}
            if not homes:
                return compiler.link(objects)  # This raises, with the linker's own message.
            # Code for all chips calls that of the others, but never on this one.
            unused = {symbol for symbol, file in homes.items() if self._project.is_for_other_chips(file)}
            self._stubs |= {
                symbol: file for symbol, file in homes.items() if symbol in unused and not symbol.is_variable
            }
            self._add(file for symbol, file in homes.items() if symbol not in self._stubs)

    def _find(self, has_it: Callable[[str], bool], everywhere: bool) -> Path | None:
        """Gives the nearest file that is not built yet, and whose text passes the test. This chip's come first."""
        nearby = self._project.nearby_sources(self._headers.used_by([*self._objects, *self._project.kernel_files()]))
        for files in [nearby, self._project.all_sources()] if everywhere else [nearby]:
            found = [file for file in files if file not in self._objects and has_it(self._project.text(file))]
            if found:
                return min(found, key=self._project.is_for_other_chips)
        return None

    @staticmethod
    def _registers(operator: str, callback: str) -> Callable[[str], bool]:
        pattern = re.compile(rf"IMPL_OP\w*\(\s*{operator}\s*\)[^;]*\.\s*{callback}\s*\(")
        return lambda text: operator in text and pattern.search(text) is not None


def _try_to_link(objects: list[Path]) -> Path | list[Symbol]:
    """Gives the library, or the symbols that it lacks. The cache keeps that failure too, so a later build is quick."""
    key = [file.name for file in objects]
    if not (failure := cache.find(key, ".undefined")):
        try:
            return compiler.link(objects, demangle=False)
        except CompileError as error:
            names = "\n".join(undefined_symbols(error.output))
        if not names:
            return []
        failure = cache.cached(key, ".undefined", lambda file: file.write_text(names, "ascii"))
    return list(map(Symbol, failure.read_text("ascii").split()))
