"""The estimate on ordinary data over that on random data of the same shape."""

import math
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import ascend_reduce as ar
from ascend_reduce.dtypes import to_dtype

from ..cases.ordinary_data import KINDS, Rows
from ..tables import Table, grouped

TARGET = 3
COUNT = 120
ELEMENTS = (100_000, 4_000_000)
TYPES = ("float32", "float64", "bfloat16", "int64", "float16", "int32", "uint8")
OPS = ("topk", "argmax", "topk", "reduce_max", "topk")


class Ratio(NamedTuple):
    op: str
    call: str
    kind: str
    value: float


def _between(rng: np.random.Generator, low: float, high: float) -> int:
    return int(low * math.pow(high / low, rng.random()))


def ratios(op: str, rows: int, length: int, dtype: str, *, columns: bool = False, **arguments: Any) -> Iterator[Ratio]:
    """One for each kind of data. With ``columns``, the rows are transposed in memory."""
    data = Rows(rows, length, to_dtype(dtype))
    arguments["axes" if op == "reduce_max" else "axis"] = 0 if columns else 1
    times = {}
    for kind, make in KINDS.items():
        x = np.ascontiguousarray(make(data).T) if columns else make(data)
        with ar.config(check=False), ar.profile() as prof:
            getattr(ar, op)(x, **arguments)
        times[kind] = prof.time_us
    call = f"{dtype} {x.shape[0]}x{x.shape[1]} " + " ".join(f"{name}={value}" for name, value in arguments.items())
    return (Ratio(op, call, kind, time / times["random"]) for kind, time in times.items() if kind != "random")


def draw(seed: int, count: int) -> Iterator[Ratio]:
    rng = np.random.default_rng(seed)
    for turn in range(count):
        op, elements = OPS[turn % len(OPS)], _between(rng, *ELEMENTS)
        length = min(_between(rng, 16, 4 * elements), elements)
        arguments = {"k": _between(rng, 1, min(length, 10_000))} if op == "topk" else {}
        columns = bool(rng.random() < 0.2)
        yield from ratios(op, elements // length, length, TYPES[turn % len(TYPES)], columns=columns, **arguments)


def measure(seed: int = 0, count: int = COUNT) -> tuple[Table, list[str]]:
    """Gives the table, and a sentence for each input that misses the target."""
    found = list(draw(seed, count))
    table = Table(["Estimate over random data's", "Inputs", "Geometric mean", f"Over {TARGET}x", "Worst", "At"], [])
    for op, group in grouped(found, lambda each: each.op).items():
        worst = max(group, key=lambda each: each.value)
        mean = statistics.geometric_mean(each.value for each in group)
        slow = sum(each.value > TARGET for each in group)
        table.rows.append(
            [op, str(len(group)), f"{mean:.2f}x", str(slow), f"{worst.value:.1f}x", f"{worst.call}, {worst.kind}"]
        )
    return table, [f"MISSED: {op} {call}, {kind}: {value:.1f}x" for op, call, kind, value in found if value > TARGET]
