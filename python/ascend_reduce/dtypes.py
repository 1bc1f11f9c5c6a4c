"""The element types, and the names that people give them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

_KINDS = _core.element_types()
_FLOATS = tuple(name for name, kind in _KINDS.items() if kind == "float")
_INTEGERS = tuple(name for name, kind in _KINDS.items() if kind == "integer")
_GROUPS = {"FLOATS": _FLOATS, "INTEGERS": _INTEGERS, "DTYPES": tuple(_KINDS)}

# These three are made when they are first used, because importing ml_dtypes can take longer than a whole command.
FLOATS: tuple[np.dtype[Any], ...]
INTEGERS: tuple[np.dtype[Any], ...]
DTYPES: tuple[np.dtype[Any], ...]

# These take priority over NumPy's own names. In NumPy, "float" is float64, and the numbers in "i8" and "f16" are bytes.
_ALIASES = {
    **{ascend_c: name for name, (ascend_c, _, _) in _core.type_names().items()},
    **{cann.lower().removeprefix("dt_"): name for name, (_, cann, _) in _core.type_names().items()},
    "int": "int32",
    **{f"{short}{bits}": f"float{bits}" for short in ("f", "fp") for bits in (16, 32, 64)},
    **{f"{long[0]}{bits}": f"{long}{bits}" for long in ("int", "uint") for bits in (8, 16, 32, 64)},
}


def to_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """Reads a type of NumPy or PyTorch, or its name as they, C or CANN spell it: float16, fp16, half, DT_FLOAT16."""
    if not isinstance(dtype, str) and type(dtype).__module__ != "torch":
        return np.dtype(dtype)
    name = str(dtype).strip()
    if len(name.lstrip("<>=|")) > 1:  # In NumPy's one-letter codes, a capital letter means unsigned.
        name = name.lower().rpartition(".")[2].removeprefix("dt_").removesuffix("_t")
    name = _ALIASES.get(name, name)
    if name == "bfloat16":
        import ml_dtypes

        return to_dtype(ml_dtypes.bfloat16)
    try:
        return np.dtype(name)
    except (TypeError, ValueError, SyntaxError):
        raise TypeError(f"dtype is {dtype!r}, but must be one of {', '.join(_GROUPS['DTYPES'])}") from None


def is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.name in _FLOATS


def limits(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """Gives the lowest and the highest value of a type."""
    if is_float(dtype):
        return -np.inf, np.inf
    return (0, 1) if dtype == np.bool_ else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def comparable(x: NDArray[Any]) -> NDArray[Any]:
    """Gives the same numbers in a type that NumPy compares and sorts correctly."""
    if x.dtype == np.bool_:
        return np.asarray(x.view(np.uint8) != 0, np.uint8)
    return x.astype(np.float32) if is_float(x.dtype) and x.itemsize == 2 else x


def __getattr__(name: str) -> tuple[np.dtype[Any], ...]:
    if name not in _GROUPS:
        raise AttributeError(name)
    return tuple(map(to_dtype, _GROUPS[name]))
