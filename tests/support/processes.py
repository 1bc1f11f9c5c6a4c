"""For tests that start, interrupt and kill processes."""

import contextlib
import os
import signal
import subprocess
import sys

# It never ends unless `left` is a multiple of 256, and it issues instructions all the time.
ENDLESS_KERNEL = """#include "kernel_operator.h"
extern "C" __global__ __aicore__ void endless(uint32_t left) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 1024);
  for (; left > 0; left -= 256) AscendC::Duplicate(buffer.Get<float>(), 0.f, 256);
}
"""


@contextlib.contextmanager
def closed_pipe():
    """An output whose reader has gone, as after `| head`."""
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        yield pipe


def _reset_signals():
    for number in (signal.SIGINT, signal.SIGHUP):  # they are ignored in a background job, and under nohup
        signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def started(*arguments):
    """Python with these arguments, in a process group of its own. What is left of it is killed at the end."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, *arguments], start_new_session=True, preexec_fn=_reset_signals, **pipes
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
