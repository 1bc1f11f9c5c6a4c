"""Reads and writes calls as people type them, on the command line and in case files."""

import re
from typing import Any

DEFAULT_DTYPE = "float32"

_SEPARATOR = r"\s*[,xX×*，]\s*|\s+"


def integers(option: str, text: str) -> tuple[int, ...]:
    """Reads 8x16, 8,16, 8 16, [8, 16], (8,) and []."""
    inner = re.sub(r"^[\[(](.*)[\])]$", r"\1", text.strip()).strip().removesuffix(",").replace("−", "-")
    words = re.split(_SEPARATOR, inner) if inner else []
    if not all(re.fullmatch(r"[-+]?\d+(_\d+)*", word) for word in words):
        raise ValueError(f"{option} is {text!r}, but must be integers, such as 8x16, 8,16 or [8, 16]")
    if any(re.match(r"0\d\d", word) for word in words) or ("," in inner and re.search("[xX×*]", inner)):
        raise ValueError(f"{option} is {text!r}, but a comma separates sizes: write numbers without thousands marks")
    return tuple(map(int, words))


def is_part_of_a_list(word: str) -> bool:
    """Whether ``integers`` could read this word, alone or joined with the words around it."""
    return re.fullmatch(r"[-+−\d_\s,xX×*，\[\]()]*", word) is not None


def describe(op: str, sizes: tuple[int, ...], dtype: object, keywords: dict[str, Any]) -> str:
    """Writes a call as one line of text."""
    return f"{op}({', '.join([f'{dtype}{list(sizes)}', *(f'{name}={value}' for name, value in keywords.items())])})"
