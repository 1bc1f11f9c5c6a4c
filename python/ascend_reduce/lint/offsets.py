"""Finds 32-bit arithmetic that may wrap, and whose result becomes an offset into global memory.

It computes an upper bound for each offset, from constants, types, loop conditions, quotients and remainders. A value
that comes from the host may be as large as its type allows.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from clang.cindex import Cursor, CursorKind, Type

from .finding import Finding
from .flow import VARIABLES, Flow, Key, bound_arguments, is_block_call, key_of, variable_in
from .nodes import as_written, binary_symbol, integer_value, kind_of, number_class, operands
from .parse import is_users

# A constant below this usually converts between units, such as blocks and elements, so its product is not reported. The
# number of blocks is assumed to be at most this.
_SMALL = 4096
_UB_BYTES = 192 * 1024
_MAX_CALL_DEPTH = 6
_MAX_NESTING = 120  # Python's stack has room for this many evaluations inside each other.
_BLOCKS = (0, 0)  # stands for the index or the number of the blocks among a value's inputs
_CASTS = {CursorKind.CSTYLE_CAST_EXPR, CursorKind.CXX_STATIC_CAST_EXPR, CursorKind.CXX_FUNCTIONAL_CAST_EXPR}
_ADVICE = {
    "product": "this product has 32 bits and may wrap{}; cast one factor to uint64_t",
    "sum": "this sum grows in 32 bits and may wrap{}; give the variable 64 bits",
    "narrowed": "this product is cut to 32 bits{}; keep it in a 64-bit variable",
}


@dataclass(frozen=True)
class _Value:
    bound: int
    wraps: frozenset[Finding] = frozenset()  # the steps on its way that may have lost bits
    inputs: frozenset[Key] = frozenset()  # the variables that it, or its limit, is made from
    divisors: frozenset[Key] = frozenset()  # the inputs of what it was divided by
    floors: frozenset[Key] = frozenset()  # the variables that it is at least as large as, apart from a constant factor
    is_constant: bool = False
    is_tile: bool = False  # It is a size in the unified buffer.
    is_counter: bool = False  # It counts up from a constant in steps of 1.
    is_product: bool = False


def _either(values: Iterable[_Value]) -> _Value:
    values = list(values)
    if len(values) == 1:
        return values[0]
    varying = [value for value in values if not value.is_constant]
    return _Value(
        bound=max(value.bound for value in values),
        wraps=frozenset().union(*(value.wraps for value in values)),
        inputs=frozenset().union(*(value.inputs for value in values)),
        divisors=frozenset().union(*(value.divisors for value in values)),
        floors=frozenset().union(*(value.floors for value in values)),
        is_constant=not varying,
        is_tile=bool(varying) and all(value.is_tile for value in varying),
        is_counter=any(value.is_counter for value in values),
        is_product=any(value.is_product for value in values),
    )


def _largest(of: Type) -> int:
    """A type that is not a known integer counts as 64 bits."""
    kind = number_class(of)
    return (1 << (8 * of.get_size() - (kind == "signed"))) - 1 if kind in ("signed", "unsigned") else (1 << 64) - 1


def _has_32_bits(of: Type) -> bool:
    return _largest(of).bit_length() in (31, 32)


def _wrap(cursor: Cursor, what: str) -> frozenset[Finding]:
    return frozenset([Finding.at(cursor.location, "offset-32", what)] if is_users(cursor.location) else [])


def _returned(cursor: Cursor) -> Iterator[Cursor]:
    for child in cursor.get_children():
        if kind_of(child) == CursorKind.RETURN_STMT:
            yield from operands(child)
        elif (kind := kind_of(child)) is not None and kind.is_statement():
            yield from _returned(child)


def wrapping_offsets(flow: Flow) -> Iterator[Finding]:
    if not flow.global_offsets:
        return
    # What also sizes a buffer, or points into one, fits the unified buffer.
    local = _either([_Value(0), *map(_Bounds(flow).of, flow.local_sizes)])
    bounds = _Bounds(flow, local.floors)
    offsets = [(offset, bounds.of(offset)) for offset in flow.global_offsets if is_users(offset.location)]
    for offset, value in offsets:
        use = Finding.at(offset.location, "", "")
        for wrap in value.wraps - local.wraps - bounds.row_counts:
            place = f"line {use.line}" if use.file == wrap.file else f"{use.file}:{use.line}"
            yield replace(wrap, message=_ADVICE[wrap.message].format(f", and {place} uses it as a global offset"))


class _Bounds:
    """Evaluates expressions. Inside a call that it follows, `arguments` has the values of the parameters."""

    def __init__(
        self,
        flow: Flow,
        tiles: frozenset[Key] = frozenset(),
        arguments: Mapping[Key, _Value] | None = None,
        outer: "_Bounds | None" = None,
    ) -> None:
        self._flow = flow
        self._tiles = tiles
        self.row_counts: set[Finding] = set()  # steps whose results turned out to count rows
        self._nesting = 0
        self._results: dict[object, _Value] = {}  # of calls, by the function and its arguments
        self._known = dict(arguments or {})
        self._root: _Bounds = self if outer is None else outer._root
        self._depth: int = 0 if outer is None else outer._depth + 1

    def of(self, cursor: Cursor) -> _Value:
        """Evaluates an expression or a variable, once."""
        key = key_of(cursor)
        if key not in self._known:
            if self._root._nesting == _MAX_NESTING:
                return _Value(_largest(cursor.type))
            self._root._nesting += 1
            self._known[key] = self._variable(cursor) if kind_of(cursor) in VARIABLES else self._expression(cursor)
            self._root._nesting -= 1
        return self._known[key]

    def _expression(self, cursor: Cursor) -> _Value:
        kind = kind_of(cursor)
        if (constant := integer_value(cursor)) is not None:
            return _Value(abs(constant), is_constant=True)
        value = self._unclamped(cursor)
        largest = _largest(cursor.type)
        if value.bound <= largest:
            return value
        narrows = (
            kind == CursorKind.UNEXPOSED_EXPR and value.is_product and value.bound >> 32 and _has_32_bits(cursor.type)
        )
        return replace(value, bound=largest, wraps=value.wraps | _wrap(cursor, "narrowed") if narrows else value.wraps)

    def _unclamped(self, cursor: Cursor) -> _Value:
        kind, inner = kind_of(cursor), operands(cursor)
        if kind in (CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR, CursorKind.INIT_LIST_EXPR) and inner:
            return _either(map(self.of, inner))
        if kind in _CASTS and inner:
            value = self.of(inner[-1])
            # With a cast to 32 bits, the author says that the value fits.
            return replace(value, wraps=frozenset(), is_product=False) if _has_32_bits(cursor.type) else value
        if kind == CursorKind.CALL_EXPR:
            return self._call(cursor)
        if (variable := variable_in(cursor)) is not None:
            return self.of(variable)
        if kind == CursorKind.CONDITIONAL_OPERATOR and len(inner) == 3:
            return self._choice(*inner)
        if (symbol := binary_symbol(cursor)) and len(inner) == 2:
            return self._arithmetic(cursor, symbol, self.of(inner[0]), self.of(inner[1]))
        return _Value(_largest(cursor.type))

    def _arithmetic(self, cursor: Cursor, symbol: str, left: _Value, right: _Value) -> _Value:
        both = replace(_either([left, right]), is_constant=False)
        if symbol in ("<<", ">>"):
            right = replace(right, bound=1 << min(right.bound, 64))
        if symbol in ("*", "<<"):
            return self._product(cursor, left, right)
        if symbol in ("+", "|", "^"):
            return replace(both, bound=left.bound + right.bound)
        if symbol == "-":
            return replace(both, bound=left.bound, floors=left.floors if right.is_constant else frozenset())
        if symbol in ("/", ">>") and right.is_constant:
            return replace(left, bound=left.bound // max(right.bound, 1), is_constant=False)
        if symbol in ("/", ">>"):
            return _Value(left.bound, left.wraps, left.inputs, left.divisors | right.inputs)
        if symbol in ("%", "&"):
            return _Value(min(left.bound, right.bound), inputs=right.inputs)
        return right if symbol in ("=", ",") else _Value(_largest(cursor.type))

    def _product(self, cursor: Cursor, left: _Value, right: _Value) -> _Value:
        value = replace(_either([left, right]), bound=left.bound * right.bound, is_constant=False)
        if any(factor.is_constant and factor.bound < _SMALL for factor in (left, right)):
            return value
        pairs = ((left, right), (right, left))
        for one, other in pairs:
            if one.divisors & other.inputs:  # as in n / size * size
                return replace(value, bound=one.bound)
        # A value that is multiplied again counts rows, and no device has room for 2^32 of them.
        self._root.row_counts |= value.wraps
        value = replace(value, wraps=frozenset(), is_counter=False, is_product=False)
        for one, other in pairs:
            # This steps through one core's share, tile by tile. All shares together must fit the device's memory.
            own_tiles = one.is_tile and (other.is_tile or (self._flow.shares_work and _BLOCKS not in other.inputs))
            if own_tiles or (one.is_constant and one.bound <= _UB_BYTES and other.is_counter):
                return value
        wraps = _has_32_bits(cursor.type) and value.bound > _largest(cursor.type)
        return replace(value, wraps=_wrap(cursor, "product") if wraps else frozenset(), is_product=True)

    def _choice(self, condition: Cursor, chosen: Cursor, otherwise: Cursor) -> _Value:
        values = [self.of(chosen), self.of(otherwise)]
        symbol = binary_symbol(as_written(condition))
        if symbol in ("<", "<=", ">", ">="):
            compared = [self.of(as_written(side)) for side in operands(as_written(condition))][
                :: -1 if ">" in symbol else 1
            ]
            if compared == [self.of(as_written(chosen)), self.of(as_written(otherwise))]:  # the smaller of the two
                smaller = min(values, key=lambda value: value.bound)
                return replace(
                    _either(values),
                    bound=smaller.bound,
                    floors=frozenset(),
                    is_constant=False,
                    is_tile=any(value.is_tile for value in values),
                    is_product=smaller.is_product,
                )
        return _either(values)

    def _call(self, call: Cursor) -> _Value:
        if is_block_call(call):
            return _Value(_SMALL, inputs=frozenset({_BLOCKS}))
        definition = None if call.referenced is None else call.referenced.get_definition()
        if definition is None or self._depth == _MAX_CALL_DEPTH or number_class(call.type) is None:
            return _Value(_largest(call.type))
        arguments = {key_of(parameter): self.of(argument) for parameter, argument in bound_arguments(call)}
        key = (key_of(definition), *arguments.values())
        if key not in self._root._results:
            results = list(map(_Bounds(self._flow, self._tiles, arguments, self).of, _returned(definition)))
            self._root._results[key] = _either(results or [_Value(_largest(call.type))])
        return self._root._results[key]

    def _variable(self, variable: Cursor) -> _Value:
        key = key_of(variable)
        if kind_of(variable) != CursorKind.VAR_DECL and self is not self._root:
            return self._root.of(variable)
        declared = variable.type.get_canonical()
        unknown = _Value(
            _largest(declared.get_pointee() if declared.get_pointee().kind.value else declared), inputs=frozenset({key})
        )
        self._known[key] = unknown  # for a variable that is computed from itself
        sources = self._flow.sources[key]
        value = _either(map(self.of, sources.values)) if sources.values else unknown
        steps = [(update, self.of(operands(update)[1])) for update in sources.updates]
        for update, step in steps:
            value = _either([value, self._arithmetic(update, binary_symbol(update)[:-1], value, step)])
        grows = sources.incremented or any(binary_symbol(update) == "+=" for update, _ in steps)
        if grows:
            limit = _either(map(self.of, sources.limits)) if sources.limits else unknown
            wraps = value.wraps
            for update, loop in sources.repeated if _has_32_bits(declared) else []:
                if self._outgrows(update, loop, limit.bound if sources.limits else None):
                    wraps |= _wrap(update, "sum")
            is_counter = value.is_constant and not steps
            inputs = limit.inputs - {_BLOCKS} | value.inputs & {_BLOCKS}
            value = _Value(limit.bound, wraps, inputs, limit.divisors, is_tile=limit.is_tile, is_counter=is_counter)
        is_tile = key in self._tiles and not value.is_constant
        return replace(
            value,
            bound=min(value.bound, _UB_BYTES if is_tile else unknown.bound),
            inputs=value.inputs or unknown.inputs,
            floors=value.floors | {key},
            is_tile=is_tile or value.is_tile,
        )

    def _outgrows(self, update: Cursor, loop: Cursor, limit: int | None) -> bool:
        """Whether a loop may add to a 32-bit variable until it wraps.

        A step that the loop itself computes is taken to be a part of a total that fits.
        """
        expression = operands(update)[1]
        step = self.of(expression)
        if limit is not None:
            return limit >> 32 != 0 and step.bound > 1
        source = variable_in(expression)
        in_loop = source is not None and loop.extent.start.offset < source.location.offset < loop.extent.end.offset
        return step.bound >> 30 != 0 and not in_loop
