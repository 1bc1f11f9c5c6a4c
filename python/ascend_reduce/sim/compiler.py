"""Builds users' source against the installed simulator, and caches the result by content.

Source is always preprocessed first. That text is what gets compiled and what the cache key is made of, so the key
covers every header and macro, and a file that is saved during a build cannot leave a stale entry.
"""

import codecs
import functools
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import _core
from . import cache, instrumentation
from .errors import CompileError, explain
from .macros import define_flags

StrPath = str | os.PathLike[str]

PACKAGE_DIR = Path(_core.__file__).parent
INCLUDE_DIR = PACKAGE_DIR / "include"
LIBRARY_DIR = PACKAGE_DIR / "lib"
CMAKE_DIR = PACKAGE_DIR / "cmake"

# The vendor's compiler finds a template such as Duplicate<float> by its arguments' namespace, as only C++20 does here.
# Kernels often read memory through another type, and a fused multiply-add would make results depend on the host.
_FLAGS = ("-std=c++20", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing", "-ffp-contract=off", "-w")
# An operator's host code runs once for each call, so it is not optimised. CANN builds it as C++17.
_HOST_FLAGS = (*_FLAGS, "-std=c++17", "-O0")
_HOST_PRELUDE = '#include "ascend_sim/user_operator.h"\n'
# A missing function is an error at once. A kernel that is named like a function of the C library is not replaced by it.
_LINK_FLAGS = ("-Wl,-undefined,error",) if sys.platform == "darwin" else ("-Wl,-z,defs", "-Wl,-Bsymbolic-functions")
# A few valid expressions need the members of the parameter structs to be plain integers; see ascend_sim/fields.h.
_PLAIN_FIELDS = "namespace ascend_sim { struct PlainFields {}; }\n"


def search_flags(defines: Mapping[str, object] | None, include_dirs: Iterable[StrPath]) -> list[str]:
    """Gives the compiler's options for a user's macros and header folders, and for the simulator's headers."""
    if isinstance(include_dirs, str | os.PathLike):
        raise TypeError(f"include_dirs is a list of folders, not one: write [{os.fspath(include_dirs)!r}]")
    if not isinstance(defines, Mapping | None):
        raise TypeError(f"defines maps each macro's name to its value; got {defines!r}")
    flags = define_flags(defines or {})
    for folder in map(Path, include_dirs):
        if not folder.is_dir():
            raise NotADirectoryError(f"the include folder {folder} does not exist")
        flags.append(f"-I{folder.absolute()}")
    return [*flags, f"-I{INCLUDE_DIR}"]


def source_file(path: StrPath) -> Path:
    """Gives the absolute path of a file, and raises if a compiler could not read it."""
    file = Path(path).absolute()
    with file.open("rb") as stream:
        if stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise CompileError(f"{file} is UTF-16, which compilers do not read; save it as UTF-8")
    return file


def include_line(path: StrPath) -> str:
    """Gives the directive that includes a user's file. C++ has no escapes in it, but two kinds of quotes."""
    name = str(source_file(path))
    if re.search(r'[\r\n]|".*>|>.*"', name):
        raise ValueError(f'C++ cannot include a path with a line break, or with both " and >: {name!r}')
    return f"#include <{name}>\n" if '"' in name else f'#include "{name}"\n'


def preprocess(text: str, flags: Sequence[str]) -> str:
    return _preprocess(text, [*_FLAGS, *instrumentation.MACROS, *flags])


def _preprocess(text: str, flags: Sequence[str]) -> str:
    # Quoted includes of standard input are looked up in the working directory first, so that must hold no headers.
    return os.fsdecode(run_compiler([*flags, "-E", "-x", "c++", "-"], text, cwd=LIBRARY_DIR).stdout)


def build_library(
    units: Sequence[str], *, host_units: Sequence[str] = (), debug: bool = False, jobs: int | None = None
) -> Path:
    """Compiles preprocessed text into a shared library, unless the cache has it.

    Args:
        units: Code that may hold kernels. Its plain pointers and its stack are checked.
        host_units: Other code, which is neither checked nor optimised.
        debug: Whether to build so that a debugger shows variables.
        jobs: The most compilers that run at once; by default one for each processor.
    """
    flags = [*_FLAGS, *_debug_flags(debug), "-O0" if debug else "-O1", *instrumentation.compile_flags(_is_clang())]
    link_flags = _link_flags(instrumentation.libraries() if units else ())

    def compile_unit(text: str, output: Path) -> None:
        try:
            _compile(flags, text, output)
        except CompileError as error:
            if "CheckedField" not in error.output:
                raise
            _compile(flags, _PLAIN_FIELDS + text, output)

    def make(library: Path) -> None:
        objects = [library.with_name(f"{number}.o") for number in range(len(units))]
        with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
            list(pool.map(compile_unit, units, objects))
        for number, text in enumerate(host_units):
            objects.append(library.with_name(f"host{number}.o"))
            _compile([*_FLAGS, *_debug_flags(debug), "-O0"], text, objects[-1])
        run_compiler([*map(str, objects), *link_flags, "-o", str(library)])

    return cache.cached(_key(flags, link_flags, units, host_units), ".so", make)


def check_syntax(text: str) -> None:
    """Raises CompileError for a kernel's preprocessed text, with all the errors that the compiler finds in it."""
    limit = ["-ferror-limit=0"] if _is_clang() else []
    run_compiler([*_FLAGS, *limit, "-fsyntax-only", "-x", "c++-cpp-output", "-"], _PLAIN_FIELDS + text)


def host_prelude(debug: bool) -> str:
    """Gives the first line for a file of host code. With g++ it includes a precompiled header, which is made once."""
    if _is_clang():
        return _HOST_PRELUDE
    flags = [*_HOST_FLAGS, *_debug_flags(debug), f"-I{INCLUDE_DIR}"]
    header = cache.cache_dir() / f"{cache.digest(_key(flags, _own_headers()))}.h"
    compiled = header.with_suffix(".h.gch")

    def text() -> str:  # The compiled header is too large to hash each time, so only its size shows that it is whole.
        return f"{_HOST_PRELUDE}// {compiled.stat().st_size}\n"

    if not (header.is_file() and compiled.is_file() and header.read_bytes() == text().encode()):
        with cache.scratch_folder() as folder:
            (folder / header.name).write_text(_HOST_PRELUDE)
            run_compiler([*flags, "-x", "c++-header", str(folder / header.name), "-o", str(folder / compiled.name)])
            (folder / compiled.name).replace(compiled)
            (folder / header.name).write_text(text())
            (folder / header.name).replace(header)
    return include_line(header)


def preprocess_host(text: str, flags: Sequence[str], debug: bool) -> str:
    return _preprocess(text, [*_HOST_FLAGS, *_debug_flags(debug), "-fpch-preprocess", *flags])


def compile_host(text: str, debug: bool) -> Path:
    """Compiles preprocessed host code into an object file, unless the cache has it."""
    flags = [*_HOST_FLAGS, *_debug_flags(debug)]
    return cache.cached(_key(flags, text), ".o", functools.partial(_compile, flags, text))


def link(objects: Sequence[Path], demangle: bool = True) -> Path:
    """Links the cache's object files into a shared library, unless the cache has it."""
    arguments = [*map(str, objects), *_link_flags(())]
    spelling = [] if demangle or sys.platform == "darwin" else ["-Wl,--no-demangle"]
    return cache.cached(_key(arguments), ".so", lambda file: run_compiler([*arguments, *spelling, "-o", str(file)]))


def _compile(flags: Sequence[str], text: str, output: Path) -> None:
    source = output.with_suffix(".ii")
    source.write_bytes(os.fsencode(text))
    run_compiler([*flags, "-c", str(source), "-o", str(output)])


def _debug_flags(debug: bool) -> list[str]:
    return ["-gdwarf-4", "-g2" if debug else "-g1"]  # Reports take lines from the line tables.


def _link_flags(libraries: Sequence[str]) -> list[str]:
    folders = [f"-L{LIBRARY_DIR}", "-Xlinker", "-rpath", "-Xlinker", str(LIBRARY_DIR)]
    return ["-shared", *folders, *libraries, "-lascend_sim_acl", "-lascend_sim", *_LINK_FLAGS]


def _key(*inputs: object) -> object:
    return _compiler(), _version(_compiler()), _core.__version__, inputs


@functools.cache
def _own_headers() -> str:
    """Gives a digest of the headers that the host's prelude may include."""
    folders = ("ascend_sim", "exe_graph", "graph", "log", "platform", "register", "tiling/platform")
    files = [INCLUDE_DIR / "securec.h", *(file for folder in folders for file in (INCLUDE_DIR / folder).rglob("*.h"))]
    return cache.digest(b"".join(file.read_bytes() for file in sorted(files)))


def _is_clang() -> bool:
    return b"clang" in _version(_compiler())


def run_compiler(
    arguments: Sequence[str], text: str = "", cwd: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Runs $CXX, or c++, with `text` as its input. Raises CompileError with its message if it fails."""
    command = [*_compiler(), *arguments]
    try:
        result = subprocess.run(command, input=os.fsencode(text), capture_output=True, cwd=cwd, check=False)
    except FileNotFoundError:
        raise FileNotFoundError(f"no C++ compiler: {command[0]} was not found; install one, or set CXX") from None
    if result.returncode != 0:
        output = result.stderr.decode(errors="replace")
        error = CompileError(explain(output, INCLUDE_DIR))
        error.output = output
        raise error
    return result


def _compiler() -> tuple[str, ...]:
    return tuple(shlex.split(os.environ.get("CXX") or "c++"))


@functools.cache
def _version(compiler: tuple[str, ...]) -> bytes:
    """The argument only serves as the cache's key."""
    return run_compiler(["--version"]).stdout
