"""The error that a faulty kernel raises."""


class KernelFault(RuntimeError):
    """A kernel did something that is wrong on a device. Its text is the whole report.

    Attributes:
        kind: ``out-of-bounds``, ``misaligned``, ``bad-parameter``, ``uninitialized``, ``pipe-race``, ``core-race``,
            ``deadlock`` or ``leak``.
        file: The kernel's source file.
        line: The line in it; for a race, that of the later access.
    """

    def __init__(self, report: str, kind: str, file: str, line: int) -> None:
        super().__init__(report, kind, file, line)
        self.kind = kind
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return str(self.args[0])
