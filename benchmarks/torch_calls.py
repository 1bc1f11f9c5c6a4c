"""Times calls on CPU tensors: PyTorch's own kernels, and each way to reach ours. It prints microseconds.

python -m benchmarks.torch_calls
"""

import contextlib
import math
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

import ascend_reduce as ar
import ascend_reduce.torch as art
from ascend_reduce.torch_arrays import to_array

# PyTorch's function, ours, the argument after the input, and the input's shape and type.
CASES = [
    ("argmax", "argmax", -1, (4, 64), torch.float32),
    ("amax", "reduce_max", -1, (4, 64), torch.float32),
    ("topk", "topk", 8, (4, 64), torch.float32),
    ("argmax", "argmax", -1, (1, 49_152), torch.float32),
    ("topk", "topk", 50, (1, 49_152), torch.float32),
    ("argmax", "argmax", -1, (16, 151_936), torch.bfloat16),
    ("amax", "reduce_max", -1, (2048, 2048), torch.float32),
    ("topk", "topk", 50, (32, 128_256), torch.float32),
]
ROUNDS = 12
ROUND_SECONDS = 0.005


def shortest_us(call: Callable[[], Any]) -> float:
    """Takes the best of many short samples, which leaves out the time that other programs take."""
    once = min(timeit.repeat(call, number=1, repeat=2))
    number = math.ceil(1e-4 / once)
    repeat = math.ceil(ROUND_SECONDS / (number * once))
    return min(timeit.repeat(call, number=number, repeat=repeat)) / number * 1e6


def measure(theirs: str, ours: str, argument: int, x: torch.Tensor) -> list[float]:
    plain = contextlib.nullcontext
    ways: list[tuple[Callable[[], Any], Any, Any]] = [
        (plain, getattr(torch, theirs), x),
        (plain, getattr(ar, ours), to_array(x)),
        (plain, getattr(art, ours), x),
        (plain, getattr(art, ours), x.detach().requires_grad_()),
        (partial(art.enable, "cpu"), getattr(torch, theirs), x),
    ]
    best = [math.inf] * len(ways)
    for _ in range(ROUNDS):
        for at, (block, function, data) in enumerate(ways):
            with block():
                best[at] = min(best[at], shortest_us(partial(function, data, argument)))
    return best


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    print('| Call | PyTorch | `ar.*` on an array | `art.*` | `art.*` with a gradient | Under `enable("cpu")` |')
    print("|---|--:|--:|--:|--:|--:|")
    with ar.config(threads=1):
        for theirs, ours, argument, shape, dtype in CASES:
            times = measure(theirs, ours, argument, torch.randn(shape).to(dtype))
            call = f"`{theirs}({str(dtype).removeprefix('torch.')}{list(shape)}, {argument})`"
            print(f"| {' | '.join([call, *(f'{time:,.{int(time < 100)}f}' for time in times)])} |")


if __name__ == "__main__":
    main()
