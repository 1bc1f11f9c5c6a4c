"""Collects where the integers of a file's device code come from, and which of them become offsets.

It does not follow the order of statements. So a variable, a parameter or a member may have any of the values that the
file gives it.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from clang.cindex import Cursor, CursorKind, TypeKind

from .c_api import spelling
from .nodes import as_written, binary_symbol, kind_of, operands, operator_of, points_to_global_memory, type_kind
from .parse import is_users

Key = tuple[int, int]

VARIABLES = {CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.FIELD_DECL}
_LOOPS = {CursorKind.FOR_STMT, CursorKind.WHILE_STMT, CursorKind.DO_STMT}
_TEMPLATES = {CursorKind.FUNCTION_TEMPLATE, CursorKind.CLASS_TEMPLATE, CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION}
# The parameters of Ascend C's calls and structs that hold a size in the unified buffer, by the simulator's names.
_LOCAL_SIZES = {"bytes", "count", "length", "size"}
_GLOBAL_SIZES = {"SetGlobalBuffer", "InitOutput", "InitGlobalMemory", "Fill"}  # calls in which they do not
_INDEXING = {"operator[]", "operator()", "GetValue", "SetValue", "GetPhyAddr"}
_BLOCK_CALLS = {"GetBlockIdx", "GetBlockNum", "get_block_idx", "get_block_num"}
_INCREMENTS = (1, 3)  # ++ in CXUnaryOperatorKind


def key_of(cursor: Cursor) -> Key:
    """Identifies a node. Each instance of a template has its own nodes."""
    return cursor.hash, cursor.location.offset


def variable_in(expression: Cursor) -> Cursor | None:
    """Gives the declaration of the variable or the member that an expression names. An array counts as one variable."""
    expression = as_written(expression)
    if kind_of(expression) == CursorKind.ARRAY_SUBSCRIPT_EXPR:
        return variable_in(operands(expression)[0])
    named = kind_of(expression) in (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)
    target = expression.referenced if named else None
    return target if target is not None and kind_of(target) in VARIABLES else None


def is_block_call(call: Cursor) -> bool:
    """Whether it gives the block's index or the number of blocks. PerCore is the type of block_idx and block_num."""
    callee = call.referenced
    return callee is not None and (spelling(call) in _BLOCK_CALLS or spelling(callee.semantic_parent) == "PerCore")


def bound_arguments(call: Cursor) -> list[tuple[Cursor, Cursor]]:
    """Gives each parameter of the called function's definition, with its argument."""
    callee = call.referenced
    parameters = [] if callee is None else list((callee.get_definition() or callee).get_arguments())
    # The object comes first among the arguments of an operator that is a member.
    return list(zip(reversed(parameters), reversed(list(call.get_arguments())), strict=False))[::-1]


def _is_template(cursor: Cursor | None) -> bool:
    return cursor is not None and (kind_of(cursor) in _TEMPLATES or _is_template(cursor.semantic_parent))


@dataclass
class Sources:
    """What the file does to one variable."""

    values: list[Cursor] = field(default_factory=list)  # expressions, and the references that may change it
    updates: list[Cursor] = field(default_factory=list)  # compound assignments
    repeated: list[tuple[Cursor, Cursor]] = field(default_factory=list)  # each += in a loop, with that loop
    limits: list[Cursor] = field(default_factory=list)  # the expressions below which a loop keeps it
    incremented: bool = False


class Flow:
    def __init__(self) -> None:
        self.sources: defaultdict[Key, Sources] = defaultdict(Sources)
        self.global_offsets: list[Cursor] = []
        self.local_sizes: list[Cursor] = []  # offsets and sizes in the unified buffer
        self.shares_work = False  # among cores

    def add_function(self, function: Cursor) -> None:
        """A template counts only through its instances, because its own types are not known."""
        if _is_template(function):
            return
        for member, value in itertools.pairwise(function.get_children()):
            if kind_of(member) == CursorKind.MEMBER_REF:  # a constructor's initialiser
                self._of(member.referenced).values.append(value)
        self._visit(function, None)

    def _of(self, variable: Cursor) -> Sources:
        return self.sources[key_of(variable)]

    def _visit(self, cursor: Cursor, loop: Cursor | None) -> None:
        kind = kind_of(cursor)
        if kind == CursorKind.VAR_DECL:
            self._of(cursor).values += operands(cursor)[-1:]
        elif kind == CursorKind.CALL_EXPR:
            self._call(cursor)
        elif kind == CursorKind.INIT_LIST_EXPR and type_kind(cursor.type) == TypeKind.RECORD:
            for member, value in zip(cursor.type.get_canonical().get_fields(), operands(cursor), strict=False):
                self._of(member).values.append(value)
        elif kind == CursorKind.UNARY_OPERATOR and operator_of(cursor) in _INCREMENTS:
            if (target := variable_in(operands(cursor)[0])) is not None:
                self._of(target).incremented = True
        elif kind == CursorKind.ARRAY_SUBSCRIPT_EXPR or binary_symbol(cursor):
            self._operator(cursor, loop)
        elif kind in _LOOPS:
            loop = cursor
            for condition in operands(cursor):
                self._condition(condition)
        for child in cursor.get_children():
            self._visit(child, loop)

    def _operator(self, cursor: Cursor, loop: Cursor | None) -> None:
        if len(sides := operands(cursor)) != 2:
            return
        symbol = binary_symbol(cursor) or "[]"
        if symbol in ("[]", "+", "-", "+=", "-="):
            for pointer, offset in (sides, sides[::-1]):
                if type_kind(pointer.type) == TypeKind.POINTER and points_to_global_memory(pointer.type):
                    self.global_offsets.append(offset)
        is_update = kind_of(cursor) == CursorKind.COMPOUND_ASSIGNMENT_OPERATOR
        if not (is_update or symbol == "=") or (target := variable_in(sides[0])) is None:
            return
        if is_update:
            self._of(target).updates.append(cursor)
        else:
            self._of(target).values.append(sides[1])
        if symbol == "+=" and loop is not None:
            self._of(target).repeated.append((cursor, loop))

    def _condition(self, condition: Cursor) -> None:
        condition = as_written(condition)
        symbol = binary_symbol(condition)
        if symbol == "&&":
            for part in operands(condition):
                self._condition(part)
        elif symbol in ("<", "<=", "!=", ">", ">="):
            low, high = operands(condition)[:: -1 if ">" in symbol else 1]
            for term in operands(as_written(low)) if binary_symbol(as_written(low)) == "+" else [low]:
                if (counter := variable_in(term)) is not None:
                    self._of(counter).limits.append(high)

    def _call(self, call: Cursor) -> None:
        self.shares_work |= is_block_call(call)
        arguments = bound_arguments(call)
        for parameter, argument in arguments:
            self._of(parameter).values.append(argument)
            declared = parameter.type.get_canonical()
            changes = (
                type_kind(declared) == TypeKind.LVALUEREFERENCE and not declared.get_pointee().is_const_qualified()
            )
            if changes and (target := variable_in(argument)) is not None:
                self._of(target).values.append(parameter)
        if not arguments:
            return
        owner, name = spelling(call.referenced.semantic_parent), spelling(call)
        if name in _INDEXING and owner in ("GlobalTensor", "LocalTensor"):
            (self.global_offsets if owner == "GlobalTensor" else self.local_sizes).append(arguments[0][1])
        elif not is_users(call.referenced.location) and name not in _GLOBAL_SIZES:
            self.local_sizes += [argument for parameter, argument in arguments if spelling(parameter) in _LOCAL_SIZES]
