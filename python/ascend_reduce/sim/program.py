"""A whole program, with its main, its ACL calls and its launches."""

import contextlib
import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .. import _core, settings
from ..profiling import profile
from .chevrons import rewrite_launches
from .compiler import StrPath, build_library, include_line, preprocess, search_flags
from .errors import CompileError

# C++ may not call main, so this reaches it by its symbol. As a library, the program can be profiled. With noexcept,
# an exception that leaves main ends the process in the C++ runtime's way, with its message.
_START = """
#define SPELLED(prefix) #prefix
#define SYMBOL(prefix) SPELLED(prefix) "main"
extern "C" int UsersMain(int, char**) __asm__(SYMBOL(__USER_LABEL_PREFIX__));
extern "C" __attribute__((visibility("default"))) int AscendSimMain(int count, char** arguments) noexcept {
  return UsersMain(count, arguments);
}
"""
# Python puts the working directory first on its path, where the user's own files could hide modules.
_CHILD = f"import sys; sys.path[:] = filter(None, sys.path); from {__name__} import serve; serve(sys.argv[1])"


@dataclasses.dataclass(frozen=True)
class Request:
    library: str
    arguments: list[str]
    soc: str
    check: bool
    auto_sync: bool
    report: str | None  # "text" or "json"
    trace: str | None


def build_program(paths: Sequence[StrPath], defines: Mapping[str, object], include_dirs: Iterable[StrPath]) -> Path:
    """Returns the library for a `Request`."""
    flags = search_flags(defines, include_dirs)
    units = [preprocess('#include "ascend_sim/program.h"\n' + include_line(path), flags) for path in paths]
    if not any(re.search(r"\bmain\s*\(", unit) for unit in units):
        raise CompileError(f"{paths[0]} has no main function; launch a bare kernel with ar.sim.build")
    return build_library([*map(rewrite_launches, units), preprocess(_START, [])])


def run_program(request: Request) -> int:
    """Runs it in a process of its own, which it may end as it likes. Returns the status, or minus a signal's number."""
    command = [sys.executable, "-c", _CHILD, json.dumps(dataclasses.asdict(request))]
    return subprocess.run(command, check=False).returncode


def serve(encoded: str) -> None:
    """That process. It never returns."""
    request = Request(**json.loads(encoded))
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    profiling = profile() if request.report or request.trace else contextlib.nullcontext()
    with settings.config(soc=request.soc, check=request.check), profiling as launches:

        def finish() -> None:
            if launches is not None and request.report is not None:
                print(json.dumps(launches.to_dict()) if request.report == "json" else f"\n{launches}", flush=True)
            if launches is not None and request.trace is not None:
                try:
                    launches.save_trace(request.trace)
                except OSError as error:
                    print(f"ascend-reduce: error: {error}", file=sys.stderr, flush=True)
                    os._exit(1)

        arguments = list(map(os.fsencode, request.arguments))
        _core.run_program(Path(request.library), settings.current().core, request.auto_sync, arguments, finish)
