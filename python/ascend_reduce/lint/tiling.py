"""The tiling structs that CANN's build generates for a kernel from its operator's op_host/."""

import re
from pathlib import Path

# The host's macros, as the kernel sees what they declare. No rule depends on an array's length.
_MACROS = """\
#define BEGIN_TILING_DATA_DEF(Class) struct Class {
#define TILING_DATA_FIELD_DEF(Type, name) Type name;
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) Type name[1];
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;
#define END_TILING_DATA_DEF };
"""
_DECLARATION = re.compile(r"\bBEGIN_TILING_DATA_DEF\b.*?\bEND_TILING_DATA_DEF\b", re.DOTALL)
_REGISTRATION = re.compile(r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+)\s*,\s*(\w+)")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def tiling_declarations(kernel: Path) -> str:
    """Gives C++ source. It is taken from the text of the host code, because a lint must not run what it checks."""
    hosts = [folder.with_name("op_host") for folder in kernel.parents if folder.name == "op_kernel"][:1]
    files = sorted(file for host in hosts for suffix in ("h", "cpp") for file in host.rglob(f"[!.]*.{suffix}"))
    text = _COMMENT.sub("", "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files))
    structs = {op.lower(): struct for op, struct in _REGISTRATION.findall(text)}
    own = structs.get(kernel.stem.replace("_", ""), next(iter(structs.values()), None))
    return "\n".join([_MACROS, *_DECLARATION.findall(text), f"using AscendSimTiling = {own};" if own else ""])
