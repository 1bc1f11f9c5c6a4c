"""Builds one entry of a kernel file into a library, which also describes the entry's parameters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .chevrons import rewrite_launches
from .compiler import StrPath, build_library, include_line, preprocess
from .errors import CompileError
from .static_shape import bind_tiling
from .tokens import Token, closing, split_arguments, string_literal, tokenize

# `__global__` is kept through preprocessing, to show where the entries are.
_SOURCE = """\
#define __global__ __global__
#include "ascend_sim/chevrons.h"
#include "ascend_sim/entry.h"
ascendSimTilingStructs
{include}
ascendSimKeyDeclaration
#line 1 {place}
ASCEND_SIM_EXPORT({entry} ascendSimTemplateArguments)
"""
# A pattern that starts with plain text is searched far faster than one that starts with \b, and the source is long.
_GLOBAL = re.compile(r"__global__\b(?<!\w__global__)")
_STRUCTS = [re.compile(rf"{word}(?<!\w{word}) +(?:alignas\(\w+\) *)?(\w+)\s*\{{") for word in ("struct", "class")]
_TILING = re.compile(r"AscendSimTiling\b(?<!\wAscendSimTiling)")
_KEY_DECLARATION = re.compile(r"static constexpr ::ascend_sim::tpl::Parameter kAscendSimTemplate[^;]*")
_ENTRY = re.compile(r"(?:\w*::)*(?P<name>\w+)\s*(?P<arguments><[^;{}\n]*>)?")


@dataclass(frozen=True)
class _Declaration:
    name: str
    is_template: bool
    parameters: list[str]


@dataclass(frozen=True)
class Built:
    entry: str
    library: Path
    parameters: list[str]  # The name of a parameter is empty if the source does not show it.


def build_entry(
    path: StrPath,
    chosen: str | None,
    flags: Sequence[str],
    tiling_key: int,
    structs: Mapping[str, str] = {},
    debug: bool = False,
) -> Built:
    """If `chosen` is None, this builds the entry that is named after the file, or else the file's only entry.

    `structs` has the text of declarations, by name. Those that the source does not make itself are put before it.
    """
    entry = re.sub(r"\W", "_", Path(path).stem) if chosen is None else chosen
    spelled = _ENTRY.fullmatch(entry)
    if spelled is None:
        raise ValueError(f"entry must name a function, as 'add' or 'add<half, 2>' do; got {entry!r}")
    place = string_literal(f"entry={entry}")
    text = preprocess(_SOURCE.format(include=include_line(path), place=place, entry=entry.removeprefix("::")), flags)
    declared = {declaration.name: declaration for declaration in _declarations(text)}
    found = declared.get(spelled["name"])
    if found is None and chosen is None and len(declared) == 1:
        return build_entry(path, next(iter(declared)), flags, tiling_key, structs, debug)
    if found is None and declared:
        raise CompileError(
            f"{path} has no __global__ function {spelled['name']}; its entries are {', '.join(declared)}"
        )
    text = _without_repeated_keys(declare_structs(bind_tiling(text, tiling_key), structs))
    by_key = found is not None and found.is_template and not spelled["arguments"]
    arguments = _template_arguments(text, tiling_key) if by_key else ""
    text = text.replace("ascendSimKeyDeclaration", _global_key_declaration(text))
    text = _GLOBAL.sub(lambda match: " " * len(match[0]), text.replace("ascendSimTemplateArguments", arguments))
    try:
        library = build_library([rewrite_launches(text)], debug=debug)
        return Built(entry, library, found.parameters if found else [])
    except CompileError as error:
        if arguments != "<>":
            raise
        raise CompileError(
            f'{error}\nnote: {entry} is a template: name its arguments, as in entry="{entry}<half>"'
        ) from None


def declare_structs(text: str, structs: Mapping[str, str]) -> str:
    """The entry AscendSimTiling, if `structs` has one, is the name of the struct that GET_TILING_DATA reads."""
    own = {name for pattern in _STRUCTS for name in pattern.findall(text)} if structs else set()
    declarations = [structs[name] for name in structs if name not in own and name != "AscendSimTiling"]
    if "AscendSimTiling" in structs and "using AscendSimTiling" not in text:  # REGISTER_TILING_DEFAULT comes first.
        text = _TILING.sub(structs["AscendSimTiling"], text)
    return text.replace("ascendSimTilingStructs", " ".join(declarations))


def _without_repeated_keys(text: str) -> str:
    """CANN lets a kernel include the header with ASCENDC_TPL_ARGS_DECL twice, even if it has no include guard."""
    first = _KEY_DECLARATION.search(text)
    rest = first.end() if first else len(text)
    return text[:rest] + _KEY_DECLARATION.sub(lambda match: re.sub(r"(?m)^(?!#).*$", "", match[0]), text[rest:])


def _global_key_declaration(text: str) -> str:
    """Gives a copy of ASCENDC_TPL_ARGS_DECL under another name, since the source may have it in a namespace."""
    found = _KEY_DECLARATION.search(text)
    one_line = re.sub(r"(?m)^#.*$|\n", " ", found[0]) if found else ""
    return one_line.replace("kAscendSimTemplate", "kAscendSimKey") + ";"


def _declarations(text: str) -> Iterator[_Declaration]:
    for match in _GLOBAL.finditer(text):
        before = text[max(text.rfind(mark, 0, match.start()) for mark in ";{}") + 1 : match.start()]
        tokens = tokenize(re.split(r"[;{]", text[match.end() : match.end() + 20_000], maxsplit=1)[0])
        for at in range(1, len(tokens)):
            if tokens[at].text == "(" and tokens[at - 1].text not in ("__attribute__", "("):
                try:
                    parameters = split_arguments(tokens[at + 1 : closing(tokens, at)])
                except IndexError:  # The compiler will say what is wrong.
                    break
                is_template = any(token.text == "template" for token in tokenize(before))
                yield _Declaration(tokens[at - 1].text, is_template, list(map(_parameter_name, parameters)))
                break


def _parameter_name(tokens: list[Token]) -> str:
    words = [token.text for token in tokens]
    words = words[: words.index("=")] if "=" in words else words
    return words[-1] if len(words) > 1 and words[-1].isidentifier() else ""


def _template_arguments(text: str, tiling_key: int) -> str:
    """Decodes the key into template arguments, by the file's ASCENDC_TPL_ARGS_DECL. See template_argument.h."""
    arguments = []
    for index, kind in enumerate(re.findall(r"::ascend_sim::tpl::(Type|Value)Parameter\(", text)):
        value = f"::ascend_sim::tpl::Unpack(kAscendSimKey, {index}, {tiling_key}ULL)"
        arguments.append(f"::ascend_sim::TypeCode<{value}>::Type" if kind == "Type" else value)
    return f"<{', '.join(arguments)}>"
