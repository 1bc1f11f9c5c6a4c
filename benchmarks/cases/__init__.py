"""The calls that are measured, by family of operator."""

from . import arg, reduce, top_k
from .case import Case, plain_case

FAMILIES = {"reduce": reduce.CASES, "arg": arg.CASES, "top_k": top_k.CASES}

__all__ = ["FAMILIES", "Case", "plain_case"]
