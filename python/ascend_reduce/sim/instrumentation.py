"""The compiler's options that let the simulator see a kernel's plain pointers, its stack and its callers."""

MACROS: tuple[str, ...] = ()
LIBRARIES: tuple[str, ...] = ()


def compile_flags(clang: bool) -> list[str]:
    return ["-fno-omit-frame-pointer"]
