"""Builds users' source against the installed simulator, and caches the result by content.

Source is always preprocessed first. That text is what gets compiled and what the cache key is made of, so the key
covers every header and macro, and a file that is saved during a build cannot leave a stale entry. An entry's name
also has the digest of the library itself, because loading a truncated library would crash the process.
"""

import codecs
import contextlib
import functools
import hashlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import _core
from ..support import signals
from . import instrumentation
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
# A missing function is an error at once. A kernel that is named like a function of the C library is not replaced by it.
_LINK_FLAGS = ("-Wl,-undefined,error",) if sys.platform == "darwin" else ("-Wl,-z,defs", "-Wl,-Bsymbolic-functions")
# A few valid expressions need the members of the parameter structs to be plain integers; see ascend_sim/fields.h.
_PLAIN_FIELDS = "namespace ascend_sim { struct PlainFields {}; }\n"


def cache_dir() -> Path:
    """Gives the folder in which builds are kept. It is safe to delete."""
    if chosen := os.environ.get("ASCEND_REDUCE_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascend-reduce"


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
    # Quoted includes of standard input are looked up in the working directory first, so that must hold no headers.
    return os.fsdecode(
        run_compiler([*_FLAGS, *instrumentation.MACROS, *flags, "-E", "-x", "c++", "-"], text, cwd=LIBRARY_DIR).stdout
    )


def build_library(
    units: Sequence[str], *, host_units: Sequence[str] = (), debug: bool = False, jobs: int | None = None
) -> Path:
    """Compiles preprocessed text into a shared library, unless the cache has it. Processes may share the cache.

    Args:
        units: Code that may hold kernels. Its plain pointers and its stack are checked.
        host_units: Other code. It runs once for each call, so it is not optimised.
        debug: Whether to build so that a debugger shows variables.
        jobs: The most compilers that run at once; by default one for each processor.
    """
    version = _version(_compiler())
    common = [*_FLAGS, "-gdwarf-4", "-g2" if debug else "-g1"]  # Reports take lines from the line tables.
    kernel_flags = [*common, "-O0" if debug else "-O1", *instrumentation.compile_flags(b"clang" in version)]
    work = [(unit, kernel_flags) for unit in units] + [(unit, [*common, "-O0"]) for unit in host_units]
    link = ["-shared", f"-L{LIBRARY_DIR}", "-Xlinker", "-rpath", "-Xlinker", str(LIBRARY_DIR)]
    link += [*(instrumentation.LIBRARIES if units else ()), "-lascend_sim_acl", "-lascend_sim", *_LINK_FLAGS]
    key = repr((_compiler(), version, _core.__version__, link, work))
    folder, prefix = cache_dir(), _digest(key.encode())

    def entry_for(file: Path) -> Path:
        return folder / f"{prefix}-{_digest(file.read_bytes())}.so"

    for entry in folder.glob(f"{prefix}-*.so"):
        with contextlib.suppress(FileNotFoundError):  # Another process may have just removed it.
            if entry == entry_for(entry):
                return entry
            entry.unlink()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with signals.cleanup_first(), tempfile.TemporaryDirectory(dir=folder) as scratch:

        def compile_unit(number: int, first_line: str) -> str:
            source = Path(scratch, f"{number}.ii")
            source.write_bytes(os.fsencode(first_line + work[number][0]))
            run_compiler([*work[number][1], "-c", str(source), "-o", f"{source}.o"])
            return f"{source}.o"

        def compile_units(first_line: str) -> list[str]:
            with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
                return list(pool.map(lambda number: compile_unit(number, first_line), range(len(work))))

        try:
            objects = compile_units("")
        except CompileError as error:
            if "CheckedField" not in str(error):
                raise
            objects = compile_units(_PLAIN_FIELDS)
        built = Path(scratch, f"{prefix}.so")
        run_compiler([*objects, *link, "-o", str(built)])
        return built.replace(entry_for(built))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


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
        raise CompileError(explain(result.stderr.decode(errors="replace"), INCLUDE_DIR))
    return result


def _compiler() -> tuple[str, ...]:
    return tuple(shlex.split(os.environ.get("CXX") or "c++"))


@functools.cache
def _version(compiler: tuple[str, ...]) -> bytes:
    """The argument only serves as the cache's key."""
    return run_compiler(["--version"]).stdout
