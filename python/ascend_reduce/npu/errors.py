"""The error that any use of a card may raise."""


class DeviceError(OSError):
    """There is no package or no device, or a call into CANN failed. ``status`` is CANN's code, or None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
