"""The functions for PyTorch tensors, and ``enable``, which sends an unchanged model's own calls to them.

Arguments and results are those of the functions in ``ascend_reduce``. PyTorch's names ``dim`` and ``keepdim`` work too.

A CPU tensor goes to the simulator without a copy, under the current ``ar.config``. An NPU tensor goes to the
installed package, on its card's current stream.
"""

from .enabling import disable, enable
from .operators.arg_min_max import arg_min_max, argmax, argmin
from .operators.arg_top_k import topk
from .operators.reduce import reduce_max, reduce_min
from .operators.softmax_top_k import softmax_topk
from .operators.top_k_top_p import top_k_top_p
from .types import ValuesAndIndices

__all__ = [
    "ValuesAndIndices",
    "arg_min_max",
    "argmax",
    "argmin",
    "disable",
    "enable",
    "reduce_max",
    "reduce_min",
    "softmax_topk",
    "top_k_top_p",
    "topk",
]
