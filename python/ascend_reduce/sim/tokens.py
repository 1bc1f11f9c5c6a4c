"""A small lexer for C++, which finds the brackets and names that are outside literals."""

import os
import re
from typing import NamedTuple

# `>` is always a token by itself, since `>>` may close two templates.
_TOKEN = re.compile(
    r"""
      (?P<skipped> ^\#[ ]*(?:\d|pragma)[^\n]* | //[^\n]* | /\*.*?\*/ )
    | (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]*)\( .*? \)(?P=delimiter)"
    | (?:u8|[uUL])? (?: "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
    | \d(?:'?\w|\.)*
    | \w+
    | << | <= | >= | :: | -> | \S
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_LINE_MARKER = re.compile(r'^# (\d+) "(.*)"[ \d]*\n', re.MULTILINE)
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Gives the tokens of `text`, without its comments, line markers and pragmas."""
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text) if not match["skipped"]]


def closing(tokens: list[Token], at: int) -> int:
    """Gives the index of the bracket that closes the one at `at`. Raises IndexError if none does."""
    depth = _DEPTH[tokens[at].text]
    while depth > 0:
        at += 1
        depth += _DEPTH.get(tokens[at].text, 0)
    return at


def split_arguments(tokens: list[Token]) -> list[list[Token]]:
    """Splits a list at the commas that are outside brackets. A `<` that is never closed counts as less-than."""
    parts: list[list[Token]] = [[]]
    at = 0
    while at < len(tokens):
        end = closing(tokens, at) if _DEPTH.get(tokens[at].text) == 1 else _template_end(tokens, at)
        if tokens[at].text == ",":
            parts.append([])
        else:
            parts[-1] += tokens[at : end + 1]
        at = end + 1
    return parts if tokens else []


def _template_end(tokens: list[Token], at: int) -> int:
    if tokens[at].text == "<":
        depth = 0
        for end in range(at, len(tokens)):
            depth += {"<": 1, ">": -1}.get(tokens[end].text, 0)
            if depth == 0:
                return end
    return at


def location(text: str, offset: int) -> str:
    """Gives the `file:line` that an offset in preprocessed text came from."""
    file, line, start = "<source>", 1, 0
    for marker in _LINE_MARKER.finditer(text, 0, offset):
        file, line, start = re.sub(r'\\(["\\])', r"\1", marker[2]), int(marker[1]), marker.end()
    line += text.count("\n", start, offset)
    return f"{file}:{line}"


def string_literal(text: str) -> str:
    """Gives a C++ literal that holds exactly `text`."""
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in os.fsencode(text))
    return '"' + "".join(plain) + '"'
