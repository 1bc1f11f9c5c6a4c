"""Rewrites ``kernel<<<blocks, 0, stream>>>(arguments)`` as C++.

The input is preprocessed source, so launches in headers and macros are found too. Text is only inserted, and only the
chevrons are removed, so every token stays on its line.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass

from .errors import CompileError
from .tokens import Token, closing, location, string_literal, tokenize

_OPENING = re.compile(r"<<\s*<")
_BRACKETS = {")": "(", "]": "[", "}": "{"}
# These words may come before a leading `::` or a `(`, and are not part of the kernel's name.
_KEYWORDS = {"return", "else", "do"}


@dataclass(frozen=True)
class _Launch:
    """The positions of a launch's parts in the list of tokens."""

    name: int
    opening: int  # the `<<` of `<<<`
    closing: int  # the first `>` of `>>>`
    end: int  # the `)` after the arguments


def rewrite_launches(text: str) -> str:
    """Returns `text` with each launch turned into a call of ``ascend_sim::Chevrons``."""
    if not _OPENING.search(text):
        return text
    tokens = tokenize(text)
    starts = [token.start for token in tokens]
    pieces, done = [], 0
    for match in _OPENING.finditer(text):
        at = bisect_left(starts, match.start())
        if starts[at : at + 1] != [match.start()] or (at > 0 and tokens[at - 1].text == "operator"):
            continue  # The match is inside a literal, or it is the name of a template's operator<<.
        launch = _parse(text, tokens, at)
        if tokens[launch.name].start < done:
            raise CompileError(f"{location(text, match.start())}: error: a launch cannot be part of another")
        pieces += [text[done : tokens[launch.name].start], _call(text, tokens, launch)]
        done = tokens[launch.closing + 2].end
    return "".join(pieces) + text[done:]


def _call(text: str, tokens: list[Token], launch: _Launch) -> str:
    """Gives the text that replaces everything from the name to `>>>`. The lambda keeps template deduction working."""

    def spelled(part: list[Token]) -> str:
        return string_literal("".join(token.text for token in part))

    def gaps(first: int, count: int) -> str:
        return "".join(text[tokens[i].end : tokens[i + 1].start] for i in range(first, first + count))

    name, arguments = tokens[launch.name : launch.opening], tokens[launch.closing + 4 : launch.end]
    kernel = text[tokens[launch.name].start : tokens[launch.opening].start]
    configuration = text[tokens[launch.opening + 1].end : tokens[launch.closing].start]
    return (
        f" ::ascend_sim::Chevrons({spelled(name)}, {spelled(arguments)}, [&](auto&... ascendSimArguments) {{ "
        f"{kernel}(ascendSimArguments...); }}, {gaps(launch.opening, 1)}{configuration}{gaps(launch.closing, 2)})"
    )


def _parse(text: str, tokens: list[Token], opening: int) -> _Launch:
    try:
        close = _configuration_end(tokens, opening + 2)
        return _Launch(_name_start(tokens, opening), opening, close, closing(tokens, close + 3))
    except IndexError:
        where = location(text, tokens[opening].start)
        raise CompileError(f"{where}: error: expected kernel<<<blocks, 0, stream>>>(arguments)") from None


def _configuration_end(tokens: list[Token], at: int) -> int:
    while [token.text for token in tokens[at : at + 4]] != [">", ">", ">", "("]:
        if tokens[at].text == ";" or tokens[at].text in _BRACKETS:
            raise IndexError(at)
        at = closing(tokens, at) + 1 if tokens[at].text in _BRACKETS.values() else at + 1
    return at


def _name_start(tokens: list[Token], at: int) -> int:
    """Walks back from `<<<` over a name such as ``ns::table[i].kernel<T, (N > 1)>`` or ``(*pointer)``."""
    while True:
        at -= 1
        if _text(tokens, at) == ")":
            return _group_start(tokens, at)
        while _text(tokens, at) in ("]", ">"):
            at = _group_start(tokens, at) - 1
        if not _is_name(_text(tokens, at)):
            raise IndexError(at)
        if at > 0 and tokens[at - 1].text == "template":
            at -= 1
        if at == 0 or tokens[at - 1].text not in ("::", ".", "->"):
            return at
        at -= 1
        if tokens[at].text == "::" and not (at > 0 and (tokens[at - 1].text == ">" or _is_name(tokens[at - 1].text))):
            return at


def _group_start(tokens: list[Token], at: int) -> int:
    """Finds the opening bracket that belongs to the one at `at`. Angle brackets count only outside others."""
    last = tokens[at].text
    first = _BRACKETS.get(last, "<")
    at -= 1
    while (text := _text(tokens, at)) != first:
        if text == ";" and last != "}":
            raise IndexError(at)
        nested = text in _BRACKETS or text == last
        at = (_group_start(tokens, at) if nested else at) - 1
    return at


def _text(tokens: list[Token], at: int) -> str:
    if at < 0:
        raise IndexError(at)
    return tokens[at].text


def _is_name(text: str) -> bool:
    return text.isidentifier() and text not in _KEYWORDS
