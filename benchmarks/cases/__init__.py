"""The calls that are measured, by family of operator."""

from . import arg, reduce, top_k
from .case import Case

FAMILIES = {"reduce": reduce.CASES, "arg": arg.CASES, "top_k": top_k.CASES}

__all__ = ["FAMILIES", "Case"]
