"""Questions about libclang's cursors and types that its Python binding does not answer."""

import ctypes
import re

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from . import c_api
from .c_api import spelling

_WRAPPERS = {CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR}
_UNSIGNED = {
    TypeKind.BOOL,
    TypeKind.CHAR_U,
    TypeKind.UCHAR,
    TypeKind.USHORT,
    TypeKind.UINT,
    TypeKind.ULONG,
    TypeKind.ULONGLONG,
}
_SIGNED = {TypeKind.CHAR_S, TypeKind.SCHAR, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG, TypeKind.LONGLONG}
_CLASSES = {
    **dict.fromkeys(_UNSIGNED, "unsigned"),
    **dict.fromkeys(_SIGNED, "signed"),
    TypeKind.FLOAT: "float",
    TypeKind.DOUBLE: "double",
    TypeKind.LONGDOUBLE: "double",
    TypeKind.INT128: "int128",
    TypeKind.UINT128: "int128",
}
_SHORT_FLOAT = re.compile(r"ascend_sim::SmallFloat<[\w:]*k(Half|Bfloat16)>")


def kind_of(cursor: Cursor) -> CursorKind | None:
    """Gives None for the few kinds that the library has and its binding lacks."""
    try:
        return cursor.kind
    except ValueError:
        return None


def type_kind(of: Type) -> TypeKind | None:
    try:
        return of.get_canonical().kind
    except ValueError:
        return None


def number_class(of: Type) -> str | None:
    """Gives signed, unsigned (also for bool), int128, half, bfloat16_t, float or double. Other types give None."""
    kind = type_kind(of)
    if kind == TypeKind.RECORD:
        match = _SHORT_FLOAT.fullmatch(spelling(of.get_canonical().get_declaration().type.get_canonical()))
        return None if match is None else {"Half": "half", "Bfloat16": "bfloat16_t"}[match[1]]
    return _CLASSES.get(kind)


def qualifiers(function: Cursor) -> set[str]:
    """Gives the qualifiers of a function, such as "aicore" and "global". See ascend_sim/lint.h."""
    return {spelling(child) for child in function.get_children() if kind_of(child) == CursorKind.ANNOTATE_ATTR}


def operands(cursor: Cursor) -> list[Cursor]:
    return [child for child in cursor.get_children() if (kind := kind_of(child)) is not None and kind.is_expression()]


def as_written(cursor: Cursor) -> Cursor:
    """Gives an expression without its parentheses and the conversions that the compiler added."""
    while len(inner := operands(cursor)) == 1:
        callee = cursor.referenced if kind_of(cursor) in (CursorKind.CALL_EXPR, CursorKind.MEMBER_REF_EXPR) else None
        converts = callee is not None and kind_of(callee) == CursorKind.CONVERSION_FUNCTION
        if not converts and kind_of(cursor) not in _WRAPPERS:
            break
        cursor = inner[0]
    return cursor


def is_constant(cursor: Cursor) -> bool:
    """Whether the compiler can evaluate an expression, so that no instruction is needed for it."""
    result = c_api.function("clang_Cursor_Evaluate", ctypes.c_void_p, Cursor)(cursor)
    if result is not None:
        c_api.function("clang_EvalResult_dispose", None, ctypes.c_void_p)(result)
    return result is not None


def integer_value(cursor: Cursor) -> int | None:
    """Gives the value of an integer expression, if the compiler can evaluate it."""
    if number_class(cursor.type) not in ("signed", "unsigned"):
        return None
    result = c_api.function("clang_Cursor_Evaluate", ctypes.c_void_p, Cursor)(cursor)
    if result is None:
        return None
    value = int(c_api.function("clang_EvalResult_getAsLongLong", ctypes.c_longlong, ctypes.c_void_p)(result))
    c_api.function("clang_EvalResult_dispose", None, ctypes.c_void_p)(result)
    return value


def operator_of(cursor: Cursor) -> int:
    """Gives libclang's number for a unary or binary operator."""
    arity = "Unary" if kind_of(cursor) == CursorKind.UNARY_OPERATOR else "Binary"
    return int(str(c_api.function(f"clang_getCursor{arity}OperatorKind", ctypes.c_int, Cursor)(cursor)))


def points_to_global_memory(pointer: Type) -> bool:
    return "address_space(1)" in spelling(pointer.get_canonical().get_pointee()).rpartition("*")[2]


def binary_symbol(cursor: Cursor) -> str:
    """Gives the symbol of a binary operator or an assignment, such as "+=". Other nodes give an empty string."""
    is_binary = kind_of(cursor) in (CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR)
    return c_api.binary_operator_spelling(operator_of(cursor)) if is_binary else ""
