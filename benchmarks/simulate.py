"""Times work under `simulate` against the same work without it. It prints milliseconds of processor time.

ascend-reduce simulate -- python -m benchmarks.simulate
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch_npu

import ascend_reduce.torch as art

SHAPES = [(4, 64), (32, 128_256)]
WORK: dict[str, Callable[[torch.Tensor], Any]] = {
    "`art.topk(x, 8)`": lambda x: art.topk(x, 8),
    "`art.reduce_max(x, -1)`": lambda x: art.reduce_max(x, -1),
    "A copy to the CPU": lambda x: x.to("cpu", copy=True),
    "`x.T.contiguous()`": lambda x: x.T.contiguous(),
    "`x.half()`": lambda x: x.half(),
    "`x + x`": lambda x: x + x,
}


def shortest_ms(call: Callable[[], Any], wait: Callable[[], Any]) -> float:
    """It counts all threads, because torch_npu's own thread runs the simulator."""
    samples = []
    for _ in range(15):
        start = time.process_time()
        call()
        wait()
        samples.append(time.process_time() - start)
    return min(samples) * 1e3


def main() -> None:
    torch.set_num_threads(1)
    print(f"| Work | {' | '.join(f'{list(shape)}, {side}' for shape in SHAPES for side in ('CPU', 'NPU'))} |")
    print("|---|--:|--:|--:|--:|")
    for name, work in WORK.items():
        times = []
        for x in map(torch.randn, SHAPES):
            times.append(shortest_ms(partial(work, x), lambda: None))
            times.append(shortest_ms(partial(work, x.to("npu")), torch_npu.npu.synchronize))
        print(f"| {name} | {' | '.join(f'{each:.3f}' if each < 1 else f'{each:.1f}' for each in times)} |")


if __name__ == "__main__":
    main()
