"""The macros that a user's source is built with."""

from collections.abc import Mapping

import numpy as np

from .. import _core

# CANN's build defines DTYPE_* as a type's name in Ascend C, such as half, and ORIG_DTYPE_* as its name in CANN.
_ASCEND_C_NAMES = {numpy: ascend_c for numpy, (ascend_c, _, _) in _core.type_names().items()}
_CANN_NAMES = {ascend_c: cann for ascend_c, cann, _ in _core.type_names().values()}


def define_flags(defines: Mapping[str, object]) -> list[str]:
    """Gives the -D options. As in CANN's build, DTYPE_X also sets the defaults of ORIG_DTYPE_X and FORMAT_X."""
    defines = {name: _element(value) if str(name).startswith("DTYPE_") else value for name, value in defines.items()}
    implied: dict[str, object] = {}
    for name, value in defines.items():
        if str(name).startswith("DTYPE_") and str(value) in _CANN_NAMES:
            implied |= {f"ORIG_{name}": _CANN_NAMES[str(value)], name.replace("DTYPE", "FORMAT", 1): "FORMAT_ND"}
    return [_define(name, value) for name, value in {**implied, **defines}.items()]


def _element(value: object) -> object:
    """Turns a NumPy type, or its name, into the name in Ascend C. Any other value is returned unchanged."""
    is_type = isinstance(value, type) and issubclass(value, np.generic)
    return _ASCEND_C_NAMES.get(str(np.dtype(value) if is_type else value), value)  # type: ignore[call-overload]


def _define(name: str, value: object) -> str:
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"{name!r} is not the name of a macro")
    text = "1" if value is None else str(int(value) if isinstance(value, bool) else value)
    if "\n" in text or "\r" in text:
        raise ValueError(f"the value of the macro {name} must fit on one line; got {text!r}")
    return f"-D{name}={text}"
