"""One problem that the lint has found."""

import os
from dataclasses import dataclass

from clang.cindex import SourceLocation

from .c_api import file_name


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    column: int
    rule: str
    message: str

    @classmethod
    def at(cls, location: SourceLocation, rule: str, message: str) -> "Finding":
        return cls(os.path.normpath(file_name(location.file)), location.line, location.column, rule, message)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: error[{self.rule}]: {self.message}"
