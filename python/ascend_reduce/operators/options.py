"""The command-line options that stand for the arguments of several functions."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Option(NamedTuple):
    """An option of the commands ``run``, ``plan`` and ``profile``.

    Attributes:
        flags: Its spellings. Messages use the first one.
        help: Its text in ``--help``.
        convert: Reads its value, if the argument is a number or a tensor.
        negates: The option is a flag that sets the argument to False.
    """

    flags: tuple[str, ...]
    help: str
    convert: Callable[[str], Any] = int
    negates: bool = False


AXES = Option(("--axes", "--axis"), "1, or 0,-1, or all; default: all, but the last for topk")
K = Option(("-k", "--k", "--topk"), "how many elements to take")
SMALLEST = Option(("--smallest", "--min"), "take the smallest elements, not the largest", negates=True)
KEEP_DIMS = Option(("--keep-dims", "--keepdims"), "keep the reduced axes, with size 1")
SELECT_LAST_INDEX = Option(("--select-last-index",), "among equal elements, take the last")
INDEX_DTYPE = Option(("--index-dtype",), "int32 or int64; default: int64")

# The commands list these first, in this order. An option of only one operator is defined in that operator's module.
SHARED = (AXES, K, SMALLEST, KEEP_DIMS, SELECT_LAST_INDEX, INDEX_DTYPE)
