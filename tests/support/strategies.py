"""The names of all strategies, and a way to run one that the planner would not choose."""

import contextlib

import ascend_reduce as ar
from ascend_reduce import _core

_REDUCE = ["rows", "prefiltered-rows", "packed-rows", "columns", "kept-strips", "reduced-strips"]
_SPLIT_SEARCHES = ["stacked-columns", "narrow-columns", "long-rows"]
_SELECTIONS = [
    "iterative-argmax",
    "network",
    "sample-select",
    *(first + second for first in ("sort", "group-sort", "streaming-select") for second in ("", "+select", "+merge")),
]

STRATEGIES = {
    "reduce": ["copy", *_REDUCE, *(f"{name}+merge" for name in _REDUCE)],
    "arg": [
        *("wide-columns", "gathered-columns", "rows", "block-rows", "transposed-rows", "window-rows"),
        *("approximate-rows", "approximate-window-rows", "approximate-long-rows", "list-chunks+search-chunks"),
        *(
            "approximate-long-rows+merge",
            "row-heads",
            "row-heads+list-chunks+search-chunks",
            "row-heads+long-rows+merge",
        ),
        *_SPLIT_SEARCHES,
        *(f"{name}+merge" for name in _SPLIT_SEARCHES),
    ],
    "top_k": ["argmax", "argmax+merge", *_SELECTIONS, *(f"transpose+{name}" for name in _SELECTIONS)],
    "top_k_top_p": ["whole-rows", "shared-rows", "whole-rows+shared-rows"],
}


@contextlib.contextmanager
def forced(strategy):
    """A block in which every call takes this strategy, or raises a ValueError if the strategy cannot serve it."""
    _core.force_strategy(strategy)
    try:
        yield
    finally:
        _core.force_strategy("")


def can_serve(strategy, op, shape, dtype, **arguments):
    with forced(strategy):
        try:
            return ar.plan(op, shape, dtype, **arguments).strategy == strategy
        except ValueError:
            return False
