"""What the device's compiler refuses inside a function. Each rule checks one node of the syntax tree."""

from collections.abc import Callable, Iterator

from clang.cindex import Cursor, CursorKind, StorageClass, TypeKind

from .c_api import file_name, spelling
from .nodes import (
    as_written,
    is_constant,
    kind_of,
    number_class,
    operands,
    operator_of,
    points_to_global_memory,
    type_kind,
)
from .parse import origin

Violations = Iterator[tuple[str, str]]  # Each is the rule's name and a message.

_SHORT_FLOATS = ("half", "bfloat16_t")
_DOUBLE = "the device has no double arithmetic; use float, and write literals as 1.0f"
# These operators move a value and compute nothing: & and * in CXUnaryOperatorKind, = and , in CXBinaryOperatorKind.
_MOVES = {CursorKind.UNARY_OPERATOR: (5, 6), CursorKind.BINARY_OPERATOR: (22, 33)}

_FORBIDDEN = {
    CursorKind.CXX_NEW_EXPR: ("heap", "the device has no heap, so no new"),
    CursorKind.CXX_DELETE_EXPR: ("heap", "the device has no heap, so no delete"),
    CursorKind.CXX_THROW_EXPR: ("exception", "the device has no exceptions"),
    CursorKind.CXX_TRY_STMT: ("exception", "the device has no exceptions"),
    CursorKind.CXX_TYPEID_EXPR: ("rtti", "the device has no run-time type information, so no typeid"),
    CursorKind.CXX_DYNAMIC_CAST_EXPR: ("rtti", "the device has no run-time type information, so no dynamic_cast"),
    CursorKind.LAMBDA_EXPR: ("lambda", "a lambda is host code; write an __aicore__ function or functor"),
}


def _forbidden(cursor: Cursor) -> Violations:
    yield _FORBIDDEN[cursor.kind]


def _conversion(cursor: Cursor, source: str | None, target: str | None) -> Violations:
    pair = {source, target}
    if None in pair or len(pair) == 1:
        return
    if "int128" in pair:
        yield "int128", "the device has no 128-bit integers"
    elif "double" in pair and not is_constant(cursor):
        yield "double", _DOUBLE
    elif pair == {"float", "unsigned"} and not is_constant(cursor):
        yield (
            "float-unsigned",
            "the device cannot convert between float and an unsigned type or bool; go through int32_t",
        )


def _cast(cursor: Cursor) -> Violations:
    inner = operands(cursor)
    if len(inner) != 1:
        return
    source, target = inner[0].type, cursor.type
    if type_kind(target) != TypeKind.POINTER:
        yield from _conversion(cursor, number_class(source), number_class(target))
    elif type_kind(source) == TypeKind.POINTER and points_to_global_memory(source) != points_to_global_memory(target):
        yield "address-space", "a cast cannot add or drop __gm__; write __gm__ in both pointer types"


def _short_float_arithmetic(arguments: list[Cursor]) -> Violations:
    for name in {number_class(as_written(argument).type) for argument in arguments}.intersection(_SHORT_FLOATS):
        yield "half-arithmetic", f"the scalar unit cannot compute with or compare {name}; convert it to float first"


def _operator(cursor: Cursor) -> Violations:
    if cursor.kind in _MOVES and operator_of(cursor) in _MOVES[cursor.kind]:
        return
    inner = operands(cursor)
    classes = [number_class(operand.type) for operand in inner]
    if "double" in classes and not is_constant(cursor):
        yield "double", _DOUBLE
    elif cursor.kind == CursorKind.COMPOUND_ASSIGNMENT_OPERATOR and len(classes) == 2:
        yield from _conversion(cursor, classes[1], classes[0])
    yield from _short_float_arithmetic(inner)


def _call(cursor: Cursor) -> Violations:
    """half and bfloat16_t are classes here, so their operators and conversions are calls."""
    callee = cursor.referenced
    if callee is None or callee.location.file is None or origin(file_name(callee.location.file)) != "simulator":
        return
    arguments = list(cursor.get_arguments())
    if kind_of(callee) == CursorKind.CONSTRUCTOR and len(arguments) == 1:
        source, target = number_class(as_written(arguments[0]).type), number_class(cursor.type)
        if target == "bfloat16_t" and source not in (None, target):
            yield "bfloat16", "the scalar unit cannot make a bfloat16_t from a number; use its bits, or ToBfloat16"
        elif target == "half" and source in ("double", "unsigned"):
            yield from _conversion(arguments[0], source, "float")
    elif spelling(callee).removeprefix("operator").strip("+-*/<>=!") == "" and spelling(callee) != "operator=":
        yield from _short_float_arithmetic(arguments)


def variable(cursor: Cursor) -> Violations:
    """Checks a local variable, a parameter or a field."""
    declared = cursor.type.get_canonical()
    if type_kind(declared) == TypeKind.VARIABLEARRAY:
        yield "variable-array", "the size of an array must be a constant"
    while type_kind(declared) in (TypeKind.POINTER, TypeKind.LVALUEREFERENCE, TypeKind.CONSTANTARRAY):
        is_array = type_kind(declared) == TypeKind.CONSTANTARRAY
        declared = declared.element_type if is_array else declared.get_pointee()
    if number_class(declared) == "int128":
        yield "int128", "the device has no 128-bit integers"
    home = declared.get_declaration().location.file if type_kind(declared) == TypeKind.RECORD else None
    if home is not None and origin(file_name(home)) == "system":
        yield "library", f"{spelling(cursor.type)} is from the host's library, which the device lacks"


def _local(cursor: Cursor) -> Violations:
    yield from variable(cursor)
    if cursor.storage_class == StorageClass.STATIC and is_mutable(cursor):
        yield "static", f"the static local {spelling(cursor)} has nowhere to live on the device; pass it in"


def is_mutable(cursor: Cursor) -> bool:
    """Whether a variable is not const. libclang puts an array's const on the array or on its element, as written."""
    declared = cursor.type.get_canonical()
    while type_kind(declared) == TypeKind.CONSTANTARRAY and not declared.is_const_qualified():
        declared = declared.element_type
    return not declared.is_const_qualified()


RULES: dict[CursorKind, Callable[[Cursor], Violations]] = {
    **dict.fromkeys(_FORBIDDEN, _forbidden),
    CursorKind.UNEXPOSED_EXPR: _cast,  # This is how libclang shows an implicit conversion.
    CursorKind.CSTYLE_CAST_EXPR: _cast,
    CursorKind.CXX_STATIC_CAST_EXPR: _cast,
    CursorKind.CXX_REINTERPRET_CAST_EXPR: _cast,
    CursorKind.CXX_FUNCTIONAL_CAST_EXPR: _cast,
    CursorKind.UNARY_OPERATOR: _operator,
    CursorKind.BINARY_OPERATOR: _operator,
    CursorKind.COMPOUND_ASSIGNMENT_OPERATOR: _operator,
    CursorKind.CALL_EXPR: _call,
    CursorKind.VAR_DECL: _local,
    CursorKind.PARM_DECL: variable,
}
