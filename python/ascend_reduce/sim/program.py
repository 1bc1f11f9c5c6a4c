"""Builds and runs a whole program, with its main, its ACL calls and its launches."""

import contextlib
import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .. import _core, settings
from ..profiling import Profile, profile
from ..support import signals
from .chevrons import rewrite_launches
from .compiler import StrPath, build_library, include_line, preprocess, search_flags
from .errors import CompileError

# C++ may not call main, so this calls it by its symbol. The program is built as a library, so that it can be profiled.
# With noexcept, an exception that leaves main makes the C++ runtime print its message and end the process.
_START = """
#include "ascend_sim/program_files.h"
extern "C" int UsersMain(int, char**) __asm__(ASCEND_SIM_SYMBOL(__USER_LABEL_PREFIX__, "main"));
extern "C" __attribute__((visibility("default"))) int AscendSimMain(int count, char** arguments) noexcept {
  return UsersMain(count, arguments);
}
"""
# Python puts the working directory first on its path, where the user's own files could hide modules.
_CHILD = f"import sys; sys.path[:] = filter(None, sys.path); from {__name__} import serve; serve(*sys.argv[1:])"


@dataclasses.dataclass(frozen=True)
class Request:
    library: str
    arguments: list[str]
    soc: str
    check: bool
    ignore: list[str]
    auto_sync: bool
    report: str | None  # "text" or "json"
    trace: str | None


def build_program(paths: Sequence[StrPath], defines: Mapping[str, object], include_dirs: Iterable[StrPath]) -> Path:
    """Returns the library for a `Request`."""
    flags = search_flags(defines, include_dirs)
    units = [preprocess('#include "ascend_sim/program.h"\n' + include_line(path), flags) for path in paths]
    if not any(re.search(r"\bmain\s*\(", unit) for unit in units):
        raise CompileError(f"{paths[0]} has no main function; launch a bare kernel with ar.sim.build")
    return build_library([*map(rewrite_launches, units)], host_units=[preprocess(_START, search_flags(None, ()))])


def run_program(request: Request) -> int:
    """Runs the program in a child process. Returns its exit status, or the negative number of the signal that ended it.

    The status is 1 if the program returns 0 after a fault. The child always ends when this call ends, even if this
    process is killed.
    """
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"), os.fdopen(writer, "wb") as keeps_alive, tempfile.TemporaryFile() as faults:
        descriptors = [reader, faults.fileno()]
        command = [sys.executable, "-c", _CHILD, json.dumps(dataclasses.asdict(request)), *map(str, descriptors)]
        child = subprocess.Popen(command, pass_fds=descriptors)
        try:
            return child.wait() or min(os.fstat(faults.fileno()).st_size, 1)
        finally:
            keeps_alive.close()
            child.wait()


def _report(request: Request, launches: Profile) -> None:
    """The trace is saved first, because printing ends the process if the reader has exited."""
    failed = False
    if request.trace is not None:
        try:
            launches.save_trace(request.trace)
        except OSError as error:
            print(f"ascend-reduce: error: {error}", file=sys.stderr, flush=True)
            failed = True
    if request.report is not None:
        print(json.dumps(launches.to_dict()) if request.report == "json" else f"\n{launches.report()}", flush=True)
    if failed:
        os._exit(1)


def serve(encoded: str, pipe_from_parent: str, faults: str) -> None:
    """The main function of the child process. It never returns. The runtime writes to `faults` for each fault."""
    request = Request(**json.loads(encoded))
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    signals.end_with_parent(int(pipe_from_parent))
    profiling = profile() if request.report or request.trace else contextlib.nullcontext()
    with settings.config(soc=request.soc, check=request.check, ignore=request.ignore), profiling as launches:

        def finish() -> None:
            if launches is not None:
                _report(request, launches)

        arguments = list(map(os.fsencode, request.arguments))
        core = settings.current().core
        _core.run_program(Path(request.library), core, request.auto_sync, int(faults), arguments, finish)
