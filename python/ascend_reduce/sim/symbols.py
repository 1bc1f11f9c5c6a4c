"""Reads the names of C++ symbols as a linker gives them, and finds their definitions in source text."""

import re
from dataclasses import dataclass

from .tokens import string_literal

# as GNU ld and gold, lld, and Apple's linker write it
_UNDEFINED = re.compile(
    r"""undefined (?:reference to [`']|(?:hidden )?symbol: )(\w+)|"_(\w+)", referenced from""", re.A
)
_PARAMETERS = r"\s*\((?:[^;{}()]|\([^()]*\))*\)"


def undefined_symbols(message: str) -> list[str]:
    return sorted({elf or apple for elf, apple in _UNDEFINED.findall(message)})


@dataclass(frozen=True)
class Symbol:
    """`mangled` follows the Itanium ABI, in which a::bc(int) is _ZN1a2bcEi. A C function has its plain name."""

    mangled: str

    @property
    def is_variable(self) -> bool:
        return not self._is_class_data and self._parse()[1] in ("", "E")

    def is_defined_in(self, text: str) -> bool:
        scopes, rest = self._parse()
        if not scopes or not all(scope in text for scope in scopes):
            return False
        name = scopes[-1]
        if self._is_class_data or re.match(r"[CD]\d|[a-z][a-zA-Z]E", rest):  # also a constructor, or an operator
            pattern = rf"\b{name}::[~\w]+[^\w\s(]*{_PARAMETERS}[\s\w]*[{{:]"
        elif not self.is_variable:
            pattern = rf"\b{name}{_PARAMETERS}[\s\w]*\{{"
        else:
            pattern = rf"(?m)^(?!\s|extern\b[^=]*;)[^\n(]*\b{name}\b[^\n(]*[=;{{]"
        return re.search(pattern, text) is not None

    def stub(self) -> str:
        """Gives C++ for a function of this name. Calling it raises an error, which names the line of the call."""
        if self._is_class_data:  # Only an object of the class uses it, and a call through it would crash at once.
            return f'extern "C" {{ void* {self.mangled}[256]; }}\n'
        message = f"{'::'.join(self._parse()[0])} is in a file for other chips, which was not built; name it in sources"
        return f'# 1 "/ascend_sim/stubs"\nextern "C" void {self.mangled}() {{ throw {string_literal(message)}; }}\n'

    @property
    def _is_class_data(self) -> bool:
        return self.mangled.startswith("_ZT")  # such as a table of virtual functions

    def _parse(self) -> tuple[list[str], str]:
        """Gives the names of the scopes and of the symbol itself, and the text that follows them."""
        start = re.match(r"_Z(?:T[A-Z])?(N[KVRO]*)?", self.mangled)
        if start is None:
            return [self.mangled], "()"
        names: list[str] = []
        rest = self.mangled[start.end() :]
        while (length := re.match(r"\d+", rest)) and (start[1] or not names):
            end = length.end() + int(length[0])
            names.append(rest[length.end() : end])
            rest = rest[end:].removeprefix("B5cxx11")
        return names, rest
