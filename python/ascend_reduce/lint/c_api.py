"""The functions of libclang's C API that its Python binding lacks, or cannot be used for.

The binding decodes every string as UTF-8. A path need not be UTF-8, and names and messages may contain a path.
"""

import ctypes
import functools
import os
from typing import Any

from clang.cindex import Config, Cursor, Diagnostic, File, Type

_LIBRARY = Config().get_cindex_library()


class _String(ctypes.Structure):
    """CXString. It is only passed back to libclang."""

    _fields_ = (("data", ctypes.c_void_p), ("flags", ctypes.c_uint))


@functools.cache
def function(name: str, result: type | None, *arguments: type) -> Any:
    """Gives a C function, from its name and its types."""
    return ctypes.CFUNCTYPE(result, *arguments)((name, _LIBRARY))


def _text(name: str, kind: type, value: object) -> str:
    string = function(name, _String, kind)(value)
    data = function("clang_getCString", ctypes.c_char_p, _String)(string)
    function("clang_disposeString", None, _String)(string)
    return os.fsdecode(data or b"")


def file_name(file: File) -> str:
    return _text("clang_getFileName", File, file)


def spelling(of: Cursor | Type | Diagnostic) -> str:
    """Gives a declaration's name, a type as it is written, or a diagnostic's message."""
    kind = next(kind for kind in (Cursor, Type, Diagnostic) if isinstance(of, kind))
    return _text(f"clang_get{kind.__name__}Spelling", kind, of)


@functools.cache
def binary_operator_spelling(number: int) -> str:
    return _text("clang_getBinaryOperatorKindSpelling", ctypes.c_int, number)


def symbol_id(cursor: Cursor) -> str:
    """Gives a declaration's USR, which is a unique name that includes its namespaces."""
    return _text("clang_getCursorUSR", Cursor, cursor)
