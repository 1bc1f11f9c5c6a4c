"""Times top_k_top_p, with all checks on, against the same job in PyTorch on the CPU: python -m benchmarks.top_k_top_p

The status is 1 if PyTorch is faster for any call, in the geometric mean over the shapes.
"""

import functools
import math
import statistics
import sys
import timeit
from collections import defaultdict

import torch
from torch import Tensor

import ascend_reduce as ar
from ascend_reduce.torch_arrays import to_tensor

from .cases import logits
from .tables import Table
from .wall_time.suites import SEED

SHAPES = 3
ROWS = (1, 32)
ROUNDS = 3


def in_pytorch(x: Tensor, k: Tensor | None = None, p: Tensor | None = None) -> Tensor:
    """It sorts no more of a row than the largest k needs, which is much faster than a server's usual full sort."""
    length = x.shape[-1]
    counts = torch.full((len(x), 1), length) if k is None else k.long().masked_fill(k < 1, length)[:, None]
    most = int(counts.max())
    falling = x.sort(descending=True)[0] if most == length else x.topk(most)[0]
    threshold = falling.gather(-1, counts - 1)
    if p is not None:
        masses = falling.float().masked_fill(falling < threshold, -math.inf).softmax(-1).cumsum(-1)
        last = (masses < p[:, None]).sum(-1, keepdim=True)
        threshold = falling.gather(-1, torch.minimum(last, counts - 1))
    return x.masked_fill(x < threshold, -math.inf)


def measure() -> tuple[Table, float]:
    """The speedups, and the lowest mean among them."""
    speedups = defaultdict(list)
    for call, x, arguments in logits.draw(SEED, SHAPES, ROWS):
        ours = functools.partial(ar.top_k_top_p, x, **arguments)
        theirs = functools.partial(in_pytorch, to_tensor(x), **{name: to_tensor(v) for name, v in arguments.items()})
        rounds = [timeit.timeit(theirs, number=1) / timeit.timeit(ours, number=1) for _ in range(ROUNDS)]
        speedups[call].append(statistics.median(rounds))
    means = {call: statistics.geometric_mean(speedups[call]) for call in logits.CALLS}
    rows = [[call.name, f"{mean:.1f}x", f"{min(speedups[call]):.1f}x"] for call, mean in means.items()]
    return Table(["PyTorch's time over ours", "Geometric mean", "Worst"], rows), min(means.values())


def main() -> int:
    table, lowest = measure()
    print(f"BENCHMARK_SEED {SEED}", table, "The target is more than 1x.", sep="\n\n")
    return 0 if lowest > 1 else 1


if __name__ == "__main__":
    sys.exit(main())
