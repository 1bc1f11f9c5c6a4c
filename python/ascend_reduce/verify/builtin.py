"""The cases that ``verify`` runs unless it is given others.

A card cannot be shrunk, and the planners' thresholds differ by type and chip. So the shapes are not listed: for each
operator and type, the planner is asked about a lattice of shapes, and each strategy gets some that reach it.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import dtypes
from ..functions import DESCRIPTORS
from .case import Case, examples
from .inputs import ASSUMPTIONS

Sizes = tuple[tuple[int, ...], ...]
Call = tuple[tuple[int, ...], dict[str, Any]]  # a shape, and the arguments that the plan depends on

# Outer sizes, lengths and inner sizes. Some strategies win only in a narrow range of length and k, and some need whole
# blocks. No ragged size is a multiple of a block, so those cases have tails.
_RAGGED = (
    (1, 3, 53, 1001),
    (3, 21, *(round(131 * 1.5**step) | 1 for step in range(25))),
    (1, 2, 7, 37, 301, 701, 5003),
)
_ROUND = ((1, 64, 4096), (2, 4, 8, 16, 32, 64, 256, 4096), (1, 8, 64, 512))
_K = (1, 2, 9, 70, 300, 700, 1001, 1500, 2201, 6001)
_MOST_ELEMENTS = 1 << 22
_LONG_ROWS = ((1, 6_000_011, 1), (1, 38_000_057, 1))  # beyond that limit, but worth it for a strategy of their own
_LONG_SELECTIONS = [(shape, {"k": 700, "axis": 1}) for shape in ((10, 2_000_003, 1), (1, 2_000_003, 13))]  # likewise
_CHEAP_ELEMENTS = 1 << 17

# These reach the branches within a strategy that the shapes of the search miss.
_BRANCHES: list[tuple[str, tuple[int, ...], str, dict[str, Any]]] = [
    ("reduce_max", (5003, 197), "float16", {"axes": [1]}),  # packed rows of several windows
    ("reduce_max", (5003, 101), "float32", {"axes": [1]}),
    ("reduce_max", (4099, 768), "int32", {"axes": [1]}),  # rows that are halved all at once
    ("reduce_max", (4099, 131), "uint64", {"axes": [1]}),  # 64-bit rows that are shortened before their transposition
    ("arg_min_max", (20_011, 261), "float32", {"axis": 1}),  # several tasks of short windowed rows on each core
    ("topk", (131, 1003), "float32", {"k": 9, "axis": 0}),  # a last tile with fewer columns
]

# The path of top_k_top_p depends on each row's k and p. These shapes give whole rows, and several teams.
_FILTER_LIMITS = {"k": [50, 0, 1024, 0, 5000, 5000], "p": [1, 0.875, 0.75, 0.25, 1, 0.875]}
_FILTERS = [
    *(
        ((6, 9001), dtype, data)
        for dtype in ("float16", "bfloat16", "float32")
        for data in ("subnormals", "payloads", "overflows")
    ),
    ((6, 150_001), "bfloat16", "hostile"),
    ((6, 150_001), "float32", "hostile"),
]

_NARROW = {"index_dtype": "int32"}
_LAST = {"select_last_index": True}
_VARIANTS: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "reduce_max": [("reduce_max", {}), ("reduce_min", {})],
    "arg_min_max": [
        ("arg_min_max", {}),
        ("arg_min_max", {"get_max": False, **_NARROW}),
        ("argmax", _LAST | _NARROW),
        ("argmin", _LAST),
    ],
    "topk": [("topk", {}), ("topk", {"largest": False, **_NARROW})],
}


def _by_size(calls: Iterator[Call]) -> list[Call]:
    return sorted((call for call in calls if math.prod(call[0]) <= _MOST_ELEMENTS), key=lambda call: math.prod(call[0]))


@functools.cache
def _lattices(sizes: Sizes) -> dict[str, list[Call]]:
    shapes = list(itertools.product(*sizes))
    reductions: list[tuple[tuple[int, ...], list[int]]] = [(shape, axes) for shape in shapes for axes in ([1], [0, 2])]
    reductions += [((5, *shape), [0, 2]) for shape in shapes if min(shape) > 1]
    reductions += [((3, 0, 37), [1]), ((3, 1031), [])]
    selections = ((shape, {"k": k, "axis": 1}) for shape in shapes for k in _K if k <= shape[1])
    return {
        "reduce_max": _by_size((shape, {"axes": axes}) for shape, axes in reductions),
        "arg_min_max": _by_size((shape, {"axis": 1}) for shape in shapes) + [(row, {"axis": 1}) for row in _LONG_ROWS],
        "topk": _by_size(selections) + _LONG_SELECTIONS,
    }


def _search(op: str, dtype: np.dtype[Any], sizes: Sizes) -> dict[str, list[Case]]:
    found: dict[str, list[Case]] = {}
    for shape, arguments in _lattices(sizes)[op]:
        case = Case(op, shape, dtype, arguments)
        ends = found.setdefault(case.plan().strategy, [])
        if not ends or _is_cheap(case):
            ends[1:] = [case]
    return found


def reaching(op: str, dtype: np.dtype[Any]) -> dict[str, list[Case]]:
    """By strategy, on the configured chip: its smallest case, then its largest cheap one if that is another.

    ``op`` is reduce_max, arg_min_max or topk.
    """
    return _search(op, dtype, _ROUND) | _search(op, dtype, _RAGGED)


def _is_cheap(case: Case) -> bool:
    return math.prod(case.shape) <= _CHEAP_ELEMENTS


def _variants(case: Case) -> list[Case]:
    """Both directions, both index types and both rules for ties. Sorting is slow, so large cases take turns."""
    if case.shape in (*_LONG_ROWS, _LONG_SELECTIONS[0][0]):
        return [dataclasses.replace(case, data="random")]
    if case.op == "topk" and not _is_cheap(case):
        return [
            dataclasses.replace(case, arguments=case.arguments | {"largest": dtypes.DTYPES.index(case.dtype) % 2 == 0})
        ]
    return [
        dataclasses.replace(case, op=op, arguments=case.arguments | arguments) for op, arguments in _VARIANTS[case.op]
    ]


def _relies_on(data: str, case: Case) -> bool:
    """Whether the case is a good test of the assumption that this kind of input is for."""
    if data in ("ties", "clusters"):  # the instructions in question only ever see float32 keys
        uses = ("streaming-select", "sample-select", *(["sort"] if data == "ties" else []))
        return case.op == "topk" and case.dtype == np.float32 and any(part in case.plan().strategy for part in uses)
    if not _is_cheap(case):
        return False
    if data == "overflows":
        return dtypes.is_float(case.dtype) or case.dtype.name in ("uint16", "uint32", "int64")
    return dtypes.is_float(case.dtype) or (data == "payloads" and case.dtype != np.bool_)


def _for_strategy(ends: list[Case]) -> Iterator[Case]:
    for case in ends:
        yield from _variants(case)
    for data, case in zip(ASSUMPTIONS, itertools.cycle(_variants(ends[-1]))):
        if _relies_on(data, case):
            yield dataclasses.replace(case, data=data)


def _filters() -> Iterator[Case]:
    for shape, dtype, data in _FILTERS:
        yield Case("top_k_top_p", shape, dtypes.to_dtype(dtype), _FILTER_LIMITS, data)


def cases() -> list[Case]:
    """For the configured chip."""
    searches = (reaching(op, dtype) for op in _VARIANTS for dtype in dtypes.DTYPES)
    searched = [case for found in searches for ends in found.values() for case in _for_strategy(ends)]
    listed = (Case(op, shape, np.dtype(dtype), arguments) for op, shape, dtype, arguments in _BRANCHES)
    searched += [variant for case in listed for variant in _variants(case)]
    covered = {case.op for case in searched}
    return searched + [case for op in DESCRIPTORS if op not in covered for case in examples(op)] + [*_filters()]
