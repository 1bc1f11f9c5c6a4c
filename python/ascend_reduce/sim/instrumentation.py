"""The compiler's options that let the simulator see a kernel's plain pointers, its stack and its callers."""

import os
from pathlib import Path

from .. import _core

_LINES = (Path(_core.__file__).parent / "lib" / "hook_options.txt").read_text().splitlines()

MACROS = tuple(line for line in _LINES if line.startswith(("-D", "-U")))


def _has_sanitizer() -> bool:
    """The hooks take the place of a sanitizer's runtime, so they are left out if $CXX asks for a real one."""
    return "-fsanitize" in os.environ.get("CXX", "")


def libraries() -> list[str]:
    return [] if _has_sanitizer() else ["-lascend_sim_hooks"]


def compile_flags(clang: bool) -> list[str]:
    if _has_sanitizer():
        return ["-fno-omit-frame-pointer"]
    flags = [line for line in _LINES if line.startswith("-f")]
    return flags + [flag for line in _LINES if clang and line.startswith("clang ") for flag in line.split()[1:]]
