"""The compiler's options that let the simulator see a kernel's plain pointers, its stack and its callers."""

from pathlib import Path

from .. import _core

_LINES = (Path(_core.__file__).parent / "lib" / "hook_options.txt").read_text().splitlines()

MACROS = tuple(line for line in _LINES if line.startswith(("-D", "-U")))
LIBRARIES = ("-lascend_sim_hooks",)


def compile_flags(clang: bool) -> list[str]:
    flags = [line for line in _LINES if line.startswith("-f")]
    return flags + [flag for line in _LINES if clang and line.startswith("clang ") for flag in line.split()[1:]]
