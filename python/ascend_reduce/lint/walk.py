"""Finds a file's device code, and applies the rules to every node of it.

Device code is each function marked ``__aicore__`` or ``__global__``, and whatever those call. A call leads to the
instance of a template, with its real types, so a template is checked as written and once more for each use.
"""

from collections.abc import Iterable, Iterator

from clang.cindex import Cursor, CursorKind, TypeKind

from .c_api import file_name, spelling, symbol_id
from .finding import Finding
from .flow import Flow
from .nodes import as_written, kind_of, points_to_global_memory, qualifiers, type_kind
from .offsets import wrapping_offsets
from .parse import Unit, is_users, origin
from .rules import RULES, Violations, is_mutable, variable

_FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
_CLASSES = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
_UNEVALUATED = {CursorKind.STATIC_ASSERT, CursorKind.CXX_UNARY_EXPR, CursorKind.TYPE_ALIAS_DECL}
# The device has these too, under the same names. The last two are what assert expands to.
_DEVICE_LIBRARY = {"printf", "__assert_fail", "__assert_rtn"}


def check_unit(unit: Unit) -> list[Finding]:
    walk = _Walk()
    declarations = list(unit.declarations())
    for cursor in declarations:
        if kind_of(cursor) == CursorKind.VAR_DECL and not unit.has_host_code:
            walk.report(cursor, _global(cursor))
        walk.declaration(cursor)
    entries = [cursor for cursor in declarations if kind_of(cursor) in _FUNCTIONS and "global" in qualifiers(cursor)]
    for entry in entries:
        for parameter in entry.get_children():
            if kind_of(parameter) == CursorKind.PARM_DECL:
                walk.report(parameter, _kernel_argument(parameter))
    defined = [entry for entry in entries if entry.is_definition()]
    if len(defined) > 1 and "KERNEL_TASK_TYPE" not in unit.text:
        message = "in a file with several kernels each needs a type: __vector__, or KERNEL_TASK_TYPE_DEFAULT"
        for entry in [entry for entry in defined if "typed" not in qualifiers(entry)][-1:]:
            walk.report(entry, [("kernel-type", message)])
    return [*unit.errors, *walk.findings, *wrapping_offsets(walk.flow)]


def _global(cursor: Cursor) -> Violations:
    if any(kind_of(node) == CursorKind.STRING_LITERAL for node in cursor.walk_preorder()):
        yield (
            "global",
            f"the string {spelling(cursor)} at namespace scope is host data; write the literal where it is used",
        )
    elif is_mutable(cursor):
        yield "global", f"the global {spelling(cursor)} is host data; make it constexpr, or pass it in"


def _kernel_argument(parameter: Cursor) -> Violations:
    declared = parameter.type.get_canonical()
    kind = type_kind(declared)
    if kind == TypeKind.POINTER and not points_to_global_memory(declared):
        yield "address-space", f"{spelling(parameter)} points to global memory, so it needs __gm__ or GM_ADDR"
    elif kind in (TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE) or (
        kind == TypeKind.RECORD and not _is_plain(declared.get_declaration())
    ):
        yield "kernel-argument", f"{spelling(parameter)} must be a scalar, a pointer or a plain struct"


def _is_plain(record: Cursor) -> bool:
    """Default member initialisers stop a struct from being a POD, but tiling structs have them."""
    special = (CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR)
    return bool(record.type.is_pod()) or (
        is_users(record.location)
        and not any(
            member.is_virtual_method() or (kind_of(member) in special and not member.is_default_method())
            for member in record.get_children()
        )
    )


def _is_device_call(function: Cursor) -> bool:
    """Whether it is an Ascend C call. In the simulator, each of those has its source line as the last parameter."""
    parameters = list(function.get_arguments())
    return symbol_id(function).startswith("c:@N@AscendC@") and bool(parameters) and spelling(parameters[-1]) == "site"


class _Walk:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.flow = Flow()
        self._seen: set[str] = set()
        self._seen_on_host: set[int] = set()
        self._callers: list[str] = []
        self._generated: set[str] = set()  # the functions that the compiler has written

    def report(self, cursor: Cursor, violations: Iterable[tuple[str, str]]) -> None:
        self.findings += [Finding.at(cursor.location, *each) for each in violations if is_users(cursor.location)]

    def declaration(self, cursor: Cursor) -> bool:
        """Checks the device code in a function or a class, and says whether there was any."""
        if kind_of(cursor) in _FUNCTIONS and qualifiers(cursor):
            self._function(cursor)
            return True
        if kind_of(cursor) not in _CLASSES:
            if kind_of(cursor) in _FUNCTIONS:
                self._find_launches(cursor)
            return False
        members = list(cursor.get_children())
        on_device = sum(map(self.declaration, members)) > 0
        for member in members if on_device else []:
            if kind_of(member) == CursorKind.FIELD_DECL:
                self.report(member, variable(member))
                self._node(member)
            elif member.is_virtual_method():
                self.report(member, [("virtual", "the device has no virtual functions; use a template")])
            elif kind_of(member) == CursorKind.DESTRUCTOR:  # The syntax tree does not show calls of a destructor.
                self._require_qualifier(member)
        return on_device

    def _find_launches(self, host_function: Cursor) -> None:
        """Follows the calls of host code, since only its launches say how a template kernel is instantiated.

        A function that turns out to use the kernels' API is device code that lacks its qualifier.
        """
        for node in host_function.walk_preorder():
            callee = node.referenced if kind_of(node) == CursorKind.CALL_EXPR else None
            if callee is None or callee.location.file is None or origin(file_name(callee.location.file)) == "system":
                continue
            if _is_device_call(callee):
                self._require_qualifier(host_function)
            elif "global" in qualifiers(callee):
                self._function(callee)
            elif callee.hash not in self._seen_on_host:
                self._seen_on_host.add(callee.hash)
                self._find_launches(callee)

    def _function(self, function: Cursor) -> None:
        definition = function.get_definition()
        if definition is None or (name := symbol_id(definition)) in self._seen:
            return
        self._seen.add(name)
        if definition.is_default_method():
            self._generated.add(name)
        self._callers.append(name)
        self._node(definition)
        self.flow.add_function(definition)
        self._callers.pop()

    def _node(self, cursor: Cursor) -> None:
        kind = kind_of(cursor)
        if kind in _UNEVALUATED:
            return
        if kind in RULES:
            self.report(cursor, RULES[kind](cursor))
        children: Iterable[Cursor] = cursor.get_children()
        if kind == CursorKind.CALL_EXPR:
            self.report(cursor, self._call(cursor))
            if spelling(cursor) in _DEVICE_LIBRARY:  # A variadic call widens float to double only on the host.
                children = map(as_written, children)
        elif kind == CursorKind.DECL_REF_EXPR:
            self._reference(cursor.referenced)
        for child in children:
            self._node(child)

    def _reference(self, target: Cursor | None) -> None:
        if target is None or kind_of(target) != CursorKind.VAR_DECL or not is_users(target.location):
            return
        if kind_of(target.semantic_parent) not in _FUNCTIONS:
            self.report(target, _global(target))

    def _call(self, call: Cursor) -> Iterator[tuple[str, str]]:
        callee = call.referenced
        if callee is None or kind_of(callee) not in _FUNCTIONS or spelling(callee) in _DEVICE_LIBRARY:
            return
        # The compiler copies an array member with __builtin_memcpy in an assignment that it writes itself.
        in_generated_code = self._callers and self._callers[-1] in self._generated
        is_memory_function = spelling(callee).startswith("__builtin_mem")
        if spelling(callee).startswith("__builtin_") and (in_generated_code or not is_memory_function):
            return
        home = "system" if callee.location.file is None else origin(file_name(callee.location.file))
        if home == "system" or spelling(callee).startswith("__builtin_"):
            yield "library", f"{spelling(callee)} is from the host's library, which the device lacks"
        elif home == "user":
            if symbol_id(callee) in self._callers:
                yield "recursion", f"{spelling(callee)} calls itself, and the device inlines every call; write a loop"
            if not self._require_qualifier(callee):
                yield "host-function", f"device code calls {spelling(callee)}, which is not __aicore__"
            self._function(callee)

    def _require_qualifier(self, function: Cursor) -> bool:
        """A lambda has its own rule. A function that the compiler generates needs no qualifier."""
        in_lambda = spelling(function.semantic_parent).startswith("(lambda")
        if qualifiers(function) or function.is_default_method() or in_lambda:
            return True
        self.report(function, [("host-function", f"{spelling(function)} runs on the device, so it needs __aicore__")])
        return False
