"""Tables that read well in a terminal and are Markdown too."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

_FIGURE = re.compile(r"[-+]?[\d,.]+(%|x)?|")


@dataclasses.dataclass
class Table:
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        columns = []
        for title, *cells in zip(self.header, *self.rows, strict=True):
            width = max(3, len(title), *map(len, cells))
            if all(_FIGURE.fullmatch(cell) for cell in cells):
                columns.append([cell.rjust(width) for cell in (title, "-" * (width - 1) + ":", *cells)])
            else:
                columns.append([cell.ljust(width) for cell in (title, "-" * width, *cells)])
        return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
