"""Settings that hold for one thread or task, and the block that changes them."""

import contextlib
import contextvars
import dataclasses
import os
from collections.abc import Iterable
from typing import Any

from . import _core

DEVICES = ("sim", "npu")
_CHIPS = {name.lower().removeprefix("ascend"): name for name in _core.chips()}


@dataclasses.dataclass(frozen=True)
class Settings:
    """One set of settings. ``core`` holds the same values, in the form that the binding takes."""

    soc: str = "Ascend910B2"
    check: bool = True
    threads: int | None = None
    device: str = "sim"
    cores: int | None = None
    ub_bytes: int | None = None
    ignore: tuple[str, ...] = ()
    disabled_fast_paths: tuple[str, ...] = ()  # names from _core.fast_paths(), for tests and benchmarks
    profiler: _core.Profiler | None = None
    mutator: _core.Mutator | None = None  # The mutation run uses it to hide one synchronisation or fill.
    # The settings that were current before this block was entered.
    outer: "Settings | None" = dataclasses.field(default=None, repr=False, compare=False)
    core: _core.Settings = dataclasses.field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise ValueError(f"device is {self.device!r}, but must be one of {', '.join(DEVICES)}")
        # Other tools spell the name differently: npu-smi prints 910B2, and CANN's build uses ascend910b2.
        object.__setattr__(self, "soc", _CHIPS.get(str(self.soc).lower().removeprefix("ascend").strip(), self.soc))
        ignore = [os.fsencode(rule) for rule in self.ignore]
        core = _core.Settings(
            self.soc, self.check, self.threads, self.cores, self.ub_bytes, ignore, self.disabled_fast_paths
        )
        if self.profiler is not None:
            self.profiler.attach(core)
        if self.mutator is not None:
            self.mutator.attach(core)
        if self.device == "npu":
            self._use_npu(core)
        object.__setattr__(self, "core", core)

    def _use_npu(self, core: _core.Settings) -> None:
        from . import npu

        if self.cores is not None or self.ub_bytes is not None:
            raise ValueError("cores and ub_bytes shrink the simulated chip, so they must be None with device='npu'")
        if self.profiler is not None:
            raise ValueError("a profile is the simulator's estimate, so it needs device='sim', not 'npu'")
        npu.card()  # This raises if there is no card.
        core.device = npu.run


_current = contextvars.ContextVar("ascend_reduce.settings", default=Settings())  # noqa: B039 - it is frozen
current = _current.get


class override(contextlib.ContextDecorator):
    """Changes any fields of the current settings inside a block. It keeps no state, so it can be entered many times."""

    def __init__(self, **changes: Any) -> None:
        self._changes = changes

    def __enter__(self) -> None:
        _current.set(dataclasses.replace(current(), outer=current(), **self._changes))

    def __exit__(self, *_: object) -> None:
        _current.set(current().outer or current())


_INHERITED: Any = ...


def config(
    *,
    soc: str = _INHERITED,
    check: bool = _INHERITED,
    threads: int | None = _INHERITED,
    device: str = _INHERITED,
    cores: int | None = _INHERITED,
    ub_bytes: int | None = _INHERITED,
    ignore: Iterable[str] | None = _INHERITED,
) -> override:
    """Changes settings inside a ``with`` block, for this thread or task only. What is not named is inherited.

    The result may be kept and entered again, from any thread, or used as a decorator.

    Args:
        soc: The chip; "Ascend910B2" at first.
        check: Whether to look for races and uses of garbage; True at first. Bounds, alignment and parameters are
            always checked.
        threads: The most host threads that a launch uses; None, as at first, for all.
        device: Where operators run: "sim", as at first, or "npu", through the installed package (docs/deploy.md).
        cores: Fewer vector cores than the chip has, or None.
        ub_bytes: A smaller unified buffer than the chip has, down to 16 KiB (32 KiB for top-k), or None.
        ignore: Faults to leave out, each as a kind or as kind:file:line, such as ``["leak", "pipe-race:add.cpp:51"]``.
            It replaces the inherited list. A kind that ends a launch, such as ``out-of-bounds``, is a ValueError.
    """
    given = {"soc": soc, "check": check, "threads": threads, "device": device, "cores": cores, "ub_bytes": ub_bytes}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not _INHERITED}
    if ignore is not _INHERITED:
        changes["ignore"] = _rules(ignore)
    dataclasses.replace(current(), **changes)  # This raises for a bad value now, before the block is entered.
    return override(**changes)


def _rules(ignore: Iterable[str] | None) -> tuple[str, ...]:
    if isinstance(ignore, str):
        return (ignore,)
    rules = tuple(ignore) if isinstance(ignore, Iterable) else () if ignore is None else (ignore,)
    if not all(isinstance(rule, str) for rule in rules):
        raise TypeError(f'ignore is a list of strings, such as ["leak", "pipe-race:add.cpp:51"]; got {ignore!r}')
    return rules
