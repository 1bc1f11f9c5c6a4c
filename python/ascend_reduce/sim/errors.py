"""The error that source which does not build raises."""


class CompileError(ValueError):
    """The source does not build. The text is the compiler's message."""
