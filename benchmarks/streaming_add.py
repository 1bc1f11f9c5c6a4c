"""Times a user's plain kernel, examples/add, against NumPy: python -m benchmarks.streaming_add

The kernel adds two arrays of halves with all checks on. NumPy adds the same bytes as float32, into an existing array.
The status is 1 if the kernel takes more than TARGET times as long.
"""

import statistics
import sys
import timeit
from pathlib import Path

import numpy as np

import ascend_reduce as ar

from .tables import Table

MIB = 128  # in each operand
TARGET = 3.0
ROUNDS = 9


def measure() -> tuple[Table, float]:
    """The times, and the kernel's time over NumPy's."""
    kernel = ar.sim.build(Path(__file__).parent.parent / "examples/add/add.cpp")
    pattern = np.random.default_rng(0).standard_normal((2, 1 << 19), np.float32).astype(np.float16)
    x, y = np.tile(pattern, MIB)
    z = np.ones_like(x)
    wide = [array.view(np.float32) for array in (x, y, z)]
    rounds = [
        (
            timeit.timeit(lambda: np.add(wide[0], wide[1], out=wide[2]), number=1),
            timeit.timeit(lambda: kernel.launch(48, x, y, z, x.size), number=1),
        )
        for _ in range(ROUNDS)
    ]
    np.testing.assert_array_equal(z[-pattern.shape[1] :], pattern[0] + pattern[1])
    numpy_ms, kernel_ms = (1e3 * statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(ours / theirs for theirs, ours in rounds)
    header = ["Operand", "The kernel on float16, checked", "NumPy on the same bytes as float32", "Ratio"]
    return Table(header, [[f"{MIB} MiB", f"{kernel_ms:.1f} ms", f"{numpy_ms:.1f} ms", f"{ratio:.2f}x"]]), ratio


def main() -> int:
    table, ratio = measure()
    print(table, f"The target is at most {TARGET:g}x.", sep="\n\n")
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
