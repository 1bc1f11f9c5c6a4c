"""The errors for source that cannot be built, and the message for source that does not compile."""

import re
from pathlib import Path

_MESSAGE_LINES = 60
_PLACED = re.compile(r"(?P<place>(?P<file>\S.*?):\d+):(?:\d+:)? +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (?:static.assert\w* failed(?: due to requirement '.*?')?(?:: | (?=\")))?(.*)")
_NOTES = {
    r"fatal error: '?(adv_api|lib)/": "this part of CANN's high-level API is not simulated",
    r"error: [^\n]*AscendSimTiling": "GET_TILING_DATA needs REGISTER_TILING_DEFAULT, or a struct from op_host/, which "
    "ar.sim.load_op supplies",
}


class CompileError(ValueError):
    """The source does not build. The text has the start of the compiler's message, and `output` all of it."""

    output = ""


class SeveralOperators(ValueError):
    """A folder registers several operators, and none was chosen. ``types`` has their names."""

    def __init__(self, message: str, types: list[str] | None = None) -> None:
        super().__init__(message)
        self.types = types or []


def explain(message: str, own_headers: Path) -> str:
    """Adds a first line to a compiler's message. It has the first error, and the user's line that caused it."""
    lines = message.splitlines()
    rest = [f"... and {len(lines) - _MESSAGE_LINES} more lines"] if len(lines) > _MESSAGE_LINES else []
    rest += [f"note: {note}" for pattern, note in _NOTES.items() if re.search(pattern, message)]
    summary = f"the source does not compile:{_first_error(lines, own_headers)}"
    return "\n".join([summary, *lines[:_MESSAGE_LINES], *rest])


def _first_error(lines: list[str], own_headers: Path) -> str:
    """g++ lists the uses of a template before the error, and clang after it. Both list the innermost first."""
    placed = [found for line in lines if (found := _PLACED.fullmatch(line))]
    for at, found in enumerate(placed):
        if error := _ERROR.fullmatch(found["text"]):
            uses = [use for use in placed[:at] if use["text"].startswith("required from")] or placed[at + 1 :]
            users = (use for use in (found, *uses) if not Path(use["file"]).is_relative_to(own_headers))
            return f" {next(users, found)['place']}: {error[1]}"
    return ""
