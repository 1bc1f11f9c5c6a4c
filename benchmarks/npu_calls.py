"""Times the host's part of a call on an NPU tensor, through the real torch_npu. It prints microseconds.

ascend-reduce simulate -- python -m benchmarks.npu_calls

It counts the processor time of the calling thread. The thread of torch_npu's task queue runs the tiling and the launch.
"""

import contextlib
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch_npu

import ascend_reduce.torch as art

TARGET_US = 31 / 3  # A call from Python that launched the kernel itself took 31 us.
CALLS = 25
ROUNDS = 8
PASSES = 5


def shortest_us(call: Callable[[], Any]) -> float:
    """Takes the best of many short samples, which leaves out the effects of other programs."""
    samples = []
    for _ in range(ROUNDS):
        call()
        start = time.thread_time()
        for _ in range(CALLS):
            call()
        samples.append(time.thread_time() - start)
        torch_npu.npu.synchronize()
    return min(samples) / CALLS * 1e6


def main() -> None:
    torch.manual_seed(0)
    logits, scores = torch.randn(1, 49_152).to("npu"), torch.randn(16, 64).to("npu")
    images = torch.randn(2, 7, 7, 64).to("npu").permute(0, 3, 1, 2)
    k = torch.tensor([50]).to("npu")
    ours: dict[str, Callable[[], Any]] = {
        "`art.argmax(logits, -1)`": partial(art.argmax, logits, -1),
        "`art.topk(logits, 50)`": partial(art.topk, logits, 50),
        "`art.reduce_max(channels_last, (2, 3))`": partial(art.reduce_max, images, (2, 3)),
        "`art.top_k_top_p(logits, k)`, with a tensor `k`": partial(art.top_k_top_p, logits, k),
        "`art.softmax_topk(scores, 8)`": partial(art.softmax_topk, scores, 8),
    }
    enabled: dict[str, Callable[[], Any]] = {
        "`logits.argmax(-1)`, under `enable`": partial(logits.argmax, -1),
        "`logits.topk(50)`, under `enable`": partial(logits.topk, 50),
    }
    plain = contextlib.nullcontext
    groups: list[tuple[Any, dict[str, Callable[[], Any]]]] = [
        (plain, ours),
        (art.enable, enabled),
        (plain, {"`scores.clone()`, which is torch_npu's own": scores.clone}),
    ]
    times: dict[str, float] = {}
    for block, calls in groups * PASSES:
        with block():
            for name, call in calls.items():
                times[name] = min(times.get(name, math.inf), shortest_us(call))
    print("| Call | Host time, us |\n|---|--:|")
    for name, microseconds in times.items():
        print(f"| {name} | {microseconds:.1f} |")
    slowest = max(times[name] for name in (*ours, *enabled))
    print(f"\nThe target of {TARGET_US:.1f} us is {'met' if slowest <= TARGET_US else 'missed'}.")


if __name__ == "__main__":
    main()
