"""The element types, and the names that people give them."""

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike

FLOATS: tuple[np.dtype[Any], ...] = tuple(map(np.dtype, (np.float16, ml_dtypes.bfloat16, np.float32, np.float64)))
INTEGERS: tuple[np.dtype[Any], ...] = tuple(np.dtype(f"{u}int{bits}") for bits in (8, 16, 32, 64) for u in ("", "u"))
DTYPES = (*FLOATS, *INTEGERS, np.dtype(np.bool_))

# These come before NumPy's own reading: to it "float" is float64, and "i8" and "f16" count bytes.
_ALIASES = {
    "half": "float16",
    "bf16": "bfloat16",
    "float": "float32",
    "int": "int32",
    **{f"{short}{bits}": f"float{bits}" for short in ("f", "fp") for bits in (16, 32, 64)},
    **{f"{long[0]}{bits}": f"{long}{bits}" for long in ("int", "uint") for bits in (8, 16, 32, 64)},
}


def to_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """Reads a type, or its name as NumPy, PyTorch, C or CANN spell it: float16, fp16, half, DT_FLOAT16."""
    if not isinstance(dtype, str):
        return np.dtype(dtype)
    name = dtype.strip().lower().rpartition(".")[2].removeprefix("dt_").removesuffix("_t")
    try:
        return np.dtype(_ALIASES.get(name, name))
    except (TypeError, ValueError, SyntaxError):
        raise TypeError(f"dtype is {dtype!r}, but must be one of {', '.join(map(str, DTYPES))}") from None
