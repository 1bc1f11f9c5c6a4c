"""Max, min, arg and top-k operators for Ascend NPUs, and a simulator that runs their kernels on any CPU."""

import importlib.metadata

from . import sim
from .errors import KernelFault
from .functions import ValuesAndIndices, arg_min_max, argmax, argmin, reduce_max, reduce_min, topk
from .planning import Plan, infer_shape, op_def, plan
from .profiling import Profile, profile
from .settings import config

__version__ = importlib.metadata.version("ascend-reduce")

__all__ = [
    "KernelFault",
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
    "topk",
]
