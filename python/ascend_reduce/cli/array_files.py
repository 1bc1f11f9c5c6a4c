"""Reads and writes the arrays that commands take and give: .npy, .npz and raw bytes."""

import math
import os
import tokenize
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy

from ..dtypes import to_dtype
from ..functions import Array
from ..support.output_files import replacing

Shape = tuple[int, ...]

_TEXT = (".csv", ".tsv", ".txt", ".json")  # A file with such a name is not meant to be raw bytes.


def _read_elements(path: Path, file: BinaryIO, shape: Shape, dtype: np.dtype[Any], *, has_header: bool) -> Array:
    """Reads the rest of the file as a flat array. Its size must be exactly that of the shape."""
    needed, present = math.prod(shape) * dtype.itemsize, os.fstat(file.fileno()).st_size - file.tell()
    if needed != present:
        cause = "is truncated" if has_header and present < needed else "does not fit the shape"
        raise ValueError(f"{path} {cause}: {dtype}{list(shape)} needs {needed:,} bytes, but it has {present:,}")
    return np.fromfile(file, dtype)


def _read_npy(path: Path, file: BinaryIO) -> Array:
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(file)
    except (ValueError, SyntaxError, tokenize.TokenError):
        raise ValueError(f"{path} has no whole .npy header: it is truncated, or not from np.save") from None
    if dtype.hasobject:
        raise ValueError(f"{path} holds pickled objects, which are not safe to load; save an array of numbers")
    if dtype == np.dtype("V2"):  # This is how np.save records bfloat16.
        dtype = to_dtype("bfloat16")
    flat = _read_elements(path, file, shape, dtype, has_header=True)
    return np.asarray(flat.reshape(shape, order="F" if fortran_order else "C"), dtype.newbyteorder("="), order="C")


def load(path: Path, shape: Shape | None, dtype: np.dtype[Any] | None) -> Array:
    """Reads a .npy file, which must agree with any given shape and type, or raw row-major bytes, which need both."""
    if path.suffix.lower() == ".npz":
        raise ValueError(f"{path} is an archive of arrays; save the one that you mean with np.save")
    with path.open("rb") as file:
        if not file.seekable():
            raise ValueError(f"{path} is a pipe, whose size cannot be checked; save it to a file first")
        if file.peek().startswith(npy.MAGIC_PREFIX) or path.suffix.lower() == ".npy":
            x = _read_npy(path, file)
            if shape not in (None, x.shape) or (dtype is not None and dtype != x.dtype):
                raise ValueError(f"{path} holds {x.dtype}{list(x.shape)}, which --shape or --dtype contradicts")
            return x
        if path.suffix.lower() in _TEXT:
            raise ValueError(f"{path} is named as text, but arrays are read from .npy or raw bytes; use np.save")
        if shape is None or dtype is None:
            raise ValueError(f"{path} is not a .npy file; to read it as raw bytes, give both --shape and --dtype")
        return _read_elements(path, file, shape, dtype, has_header=False).reshape(shape)


def check_format(path: Path, count: int) -> None:
    """Raises unless the name's ending is a format that can hold ``count`` arrays."""
    if count > 1 and path.suffix.lower() != ".npz":
        raise ValueError(f"{path} cannot hold both values and indices; name a .npz file")
    if path.suffix.lower() not in ("", ".npy", ".npz", ".bin"):
        named = "text" if path.suffix.lower() in _TEXT else f"a {path.suffix} file"
        raise ValueError(f"{path} is named as {named}, but an array is saved as .npy, .npz or raw .bin")


def save(path: Path, arrays: Mapping[str, Array]) -> None:
    """Writes .npy, .npz or raw .bin, by the name's ending. A name without an ending gets the .npy format."""
    check_format(path, len(arrays))
    with replacing(path) as file:
        if path.suffix.lower() == ".npz":
            np.savez(file, **arrays)  # type: ignore[arg-type]
        elif path.suffix.lower() == ".bin":
            file.write(next(iter(arrays.values())).tobytes())
        else:
            np.save(file, *arrays.values())  # type: ignore[arg-type]
