"""Loads the package's ``libcust_opapi.so`` and calls into it.

The library is opened by its full path, with RTLD_LOCAL, and the ACL runtime is reached only through it. So it cannot be
confused with the library of another package, and the simulated runtime cannot be mixed with CANN's.
"""

import contextlib
import ctypes
import functools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_bool, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .errors import DeviceError
from .search import find_library

SIMULATED_HOME = Path(_core.__file__).parent
"""It can replace CANN's folder. With ``ASCEND_HOME_PATH`` set to it, ``device="npu"`` runs on the simulated runtime."""

FORMAT_ND = 2
TYPE_CODES = {name: code for name, (_, _, code) in _core.type_names().items()}


class Tensor(NamedTuple):
    """Row-major data on the device."""

    address: int
    shape: Sequence[int]
    dtype: np.dtype[Any]


Argument = Tensor | list[int] | bool | int | None  # None is an optional input that is absent.


class Prepared(NamedTuple):
    """A call after its first phase. ``launch(workspace, stream)`` queues it, once."""

    workspace_bytes: int
    launch: Callable[[int, int], None]


def _int64s(values: Sequence[int]) -> Any:
    return (c_int64 * max(len(values), 1))(*values)


def is_simulated(native: ctypes.CDLL) -> bool:
    """Whether a loaded library is linked to the simulated runtime."""
    return hasattr(native, "AscendSimConfigure")


class Library:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.native = ctypes.CDLL(str(path), mode=os.RTLD_LOCAL)
        except OSError as error:
            raise DeviceError(f"cannot load {path}: {error}; is the driver there, and set_env.sh sourced?") from None
        for name in ("aclCreateTensor", "aclCreateIntArray"):
            getattr(self.native, name).restype = c_void_p
        for name in ("aclGetRecentErrMsg", "aclrtGetSocName"):
            getattr(self.native, name).restype = ctypes.c_char_p
        self.simulated = is_simulated(self.native)
        self.suffix = "Custom" if hasattr(self.native, "aclnnArgTopKCustom") else ""

    def call(self, name: str, *arguments: Any) -> None:
        """Calls a function that returns a status. A Python int is passed as a C int."""
        self._call_in(self.native, name, *arguments)

    def address(self, name: str) -> int:
        """Gives the address of a function, for native code."""
        try:
            return ctypes.cast(getattr(self.native, name), c_void_p).value or 0
        except AttributeError:
            raise DeviceError(
                f"{self.path} has no {name}; install this version's package, on CANN 8.5 or later"
            ) from None

    def _call_in(self, native: ctypes.CDLL, name: str, *arguments: Any) -> None:
        if status := getattr(native, name)(*arguments):
            cause = (self.native.aclGetRecentErrMsg() or b"").decode(errors="replace").strip()
            raise DeviceError(f"{name} failed with status {status}" + (f": {cause}" if cause else ""), status)

    @contextlib.contextmanager
    def prepare(
        self, operator: str, arguments: Sequence[Argument], provider: ctypes.CDLL | None = None
    ) -> Iterator[Prepared]:
        """Runs an operator's first phase. Launch inside the block: CANN reads the descriptions until then.

        The operator is one of this package, unless ``provider`` is another library that has it.
        """
        name = f"aclnn{operator}{self.suffix if provider is None else ''}"
        native = provider or self.native
        size, executor = c_uint64(), c_void_p()

        def launch(workspace: int, stream: int) -> None:
            self._call_in(native, name, c_void_p(workspace), size, executor, c_void_p(stream))

        with contextlib.ExitStack() as cleanup:
            converted = [self._convert(argument, cleanup) for argument in arguments]
            self._call_in(native, f"{name}GetWorkspaceSize", *converted, byref(size), byref(executor))
            yield Prepared(size.value, launch)

    def _convert(self, argument: Argument, cleanup: contextlib.ExitStack) -> Any:
        if argument is None:
            return c_void_p()
        if isinstance(argument, int):
            return c_bool(argument) if isinstance(argument, bool) else c_int64(argument)
        if isinstance(argument, list):
            handle = c_void_p(self.native.aclCreateIntArray(_int64s(argument), c_uint64(len(argument))))
            cleanup.callback(self.native.aclDestroyIntArray, handle)
            return handle
        address, shape, dtype = argument
        sizes = (_int64s(shape), c_uint64(len(shape)))
        strides = _int64s([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])
        view = (*sizes, TYPE_CODES[dtype.name], strides, c_int64(0), FORMAT_ND)
        handle = c_void_p(self.native.aclCreateTensor(*view, *sizes, c_void_p(address)))
        cleanup.callback(self.native.aclDestroyTensor, handle)
        return handle


_open = functools.cache(Library)
_find = functools.cache(find_library)
_on_a_card: Library | None = None


def installed() -> Library:
    """Gives the package that CANN finds first. CANN searches once in a process, so on a card this never changes."""
    global _on_a_card
    if _on_a_card is not None:
        return _on_a_card
    library = _open(_find(*(os.getenv(f"ASCEND_{name}_PATH", "") for name in ("CUSTOM_OPP", "OPP", "HOME"))))
    if not library.simulated:
        _on_a_card = library
    return library
