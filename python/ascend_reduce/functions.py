"""The list of all functions. They are defined in ``operators/``."""

from collections.abc import Callable
from typing import Any

from .operators.arg_min_max import ARG_MIN_MAX, ARGMAX, ARGMIN, arg_min_max, argmax, argmin
from .operators.arg_top_k import TOPK, topk
from .operators.reduce import REDUCE_MAX, REDUCE_MIN, reduce_max, reduce_min
from .operators.results import Array, ValuesAndIndices
from .operators.softmax_top_k import SOFTMAX_TOPK, softmax_topk
from .operators.top_k_top_p import TOP_K_TOP_P, top_k_top_p
from .profiling import calls

__all__ = [
    "DESCRIPTORS",
    "FUNCTIONS",
    "Array",
    "ValuesAndIndices",
    "arg_min_max",
    "argmax",
    "argmin",
    "reduce_max",
    "reduce_min",
    "softmax_topk",
    "top_k_top_p",
    "topk",
]

DESCRIPTORS = {
    each.name: each for each in (REDUCE_MAX, REDUCE_MIN, ARGMAX, ARGMIN, TOPK, ARG_MIN_MAX, TOP_K_TOP_P, SOFTMAX_TOPK)
}
FUNCTIONS: dict[str, Callable[..., Any]] = {name: descriptor.function for name, descriptor in DESCRIPTORS.items()}
calls.FUNCTIONS.update({each.core_name: (each.name, each.describe_operands) for each in DESCRIPTORS.values()})
