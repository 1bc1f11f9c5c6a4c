"""Tells the command's processes about the user's operators, and builds kernels for them.

simulator/cann/aclnn/served_operators.cpp is the other side, and describes the messages.
"""

import contextlib
import os
import socketserver
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import KernelFault
from ..sim import Operator


class _Request(socketserver.StreamRequestHandler):
    server: "Server"

    def handle(self) -> None:
        fields = self.server.answer(self.rfile.readline().decode())
        with contextlib.suppress(ConnectionError):  # The process may have ended while its kernel was built.
            self.wfile.write(b"".join(os.fsencode(field) + b"\0" for field in fields))


class Server(socketserver.ThreadingUnixStreamServer):
    """The socket must be in a folder that only this user can enter."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, socket: Path, operators: Sequence[Operator]) -> None:
        self._operators = {operator.definition["name"]: (operator, operator.parts()) for operator in operators}
        self._answers: dict[str, list[str]] = {}
        super().__init__(str(socket), _Request, bind_and_activate=bool(operators))

    def answer(self, request: str) -> list[str]:
        """An error is kept too, so that a kernel that does not build is not compiled again for each call."""
        if request not in self._answers:
            try:
                self._answers[request] = ["", *self._find(*request.split())]
            except (KernelFault, OSError, ValueError) as error:
                self._answers[request] = [str(error)]
        return self._answers[request]

    def _find(self, name: str, *kernel: str) -> list[str]:
        """Describes an operator, or gives its kernel for a combination of types and a tiling key."""
        if name not in self._operators:
            raise ValueError(f"{name} is not among the operators that --op has named")
        operator, (registration, kernels) = self._operators[name]
        if kernel:
            return [str(kernels.library(*map(int, kernel)))]
        formats = ",".join(map("=".join, operator.options.formats.items()))
        roles = ",".join(operator.roles(registration))
        return [str(operator.host_library), formats, str(int(operator.options.auto_sync)), roles]

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """Answers requests until the block ends."""
        if not self._operators:
            yield
            return
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
