"""Max, min, arg and top-k operators for Ascend NPUs, and a simulator that runs their kernels on any CPU."""

import importlib
from typing import TYPE_CHECKING

from ._core import __version__ as __version__
from .errors import KernelFault, KernelWarning
from .functions import (
    ValuesAndIndices,
    arg_min_max,
    argmax,
    argmin,
    reduce_max,
    reduce_min,
    softmax_topk,
    top_k_top_p,
    topk,
)
from .planning import Plan, infer_shape, op_def, plan
from .profiling import Profile, profile
from .settings import config

if TYPE_CHECKING:
    from . import sim

__all__ = [
    "KernelFault",
    "KernelWarning",
    "Plan",
    "Profile",
    "ValuesAndIndices",
    "arg_min_max",
    "argmax",
    "argmin",
    "config",
    "infer_shape",
    "op_def",
    "plan",
    "profile",
    "reduce_max",
    "reduce_min",
    "sim",
    "softmax_topk",
    "top_k_top_p",
    "topk",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports ``sim`` when it is first used, because it is slow to import and most callers do not need it."""
        if name != "sim":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return importlib.import_module(".sim", __name__)
