"""The six functions for PyTorch tensors, as the custom operators ``torch.ops.ascend_reduce.*``.

Arguments and results are those of the functions in ``ascend_reduce``. A CPU tensor goes to the simulator without a
copy, under the current ``ar.config``. An NPU tensor goes to the installed package, on its card's current stream.
"""

from .operators.arg_min_max import arg_min_max, argmax, argmin
from .operators.arg_top_k import topk
from .operators.reduce import reduce_max, reduce_min
from .types import ValuesAndIndices

__all__ = ["ValuesAndIndices", "arg_min_max", "argmax", "argmin", "reduce_max", "reduce_min", "topk"]
