"""What a faulty or doubtful kernel raises."""

import warnings
from collections.abc import Sequence


class _Reported(Exception):
    """What a fault and a warning have in common."""

    def __init__(self, report: str, kind: str, file: str, line: int, count: int = 1) -> None:
        super().__init__(report, kind, file, line)
        self.kind = kind
        self.file = file
        self.line = line
        self.count = count

    def __str__(self) -> str:
        return str(self.args[0])


class KernelFault(_Reported, RuntimeError):
    """A kernel did something that is wrong on a device. Its text has the report of each of its `faults`.

    Attributes:
        kind: ``out-of-bounds``, ``misaligned``, ``bad-parameter``, ``uninitialized``, ``pipe-race``, ``core-race``,
            ``deadlock`` or ``leak``.
        file: The kernel's source file.
        line: The line in it; for a race, that of the later access.
        count: How often the fault occurred, over all cores.
    """

    def __init__(
        self, report: str, kind: str, file: str, line: int, count: int = 1, others: Sequence["KernelFault"] = ()
    ) -> None:
        super().__init__(report, kind, file, line, count)
        self._others = list(others)

    @property
    def faults(self) -> list["KernelFault"]:
        """Every distinct fault of the launch, in order. This one is the first."""
        return [self, *self._others]


class KernelWarning(_Reported, UserWarning):
    """A kernel breaks a rule of the vendor's documents that the vendor's own kernels break too.

    It has the ``kind``, ``file``, ``line`` and ``count`` of a `KernelFault`.
    """


def warn(report: str, kind: str, file: str, line: int, count: int) -> None:
    """Gives a `KernelWarning` at the kernel's line. The binding calls this."""
    warning = KernelWarning(report, kind, file, line, count)
    warnings.warn_explicit(warning, KernelWarning, file, line, registry=globals().setdefault("__warningregistry__", {}))
