"""The calls whose device time is estimated."""

import csv
import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ascend_reduce.dtypes import DTYPES, FLOATS, to_dtype
from ascend_reduce.functions import Array
from ascend_reduce.samples import random_array

from ..cases import FAMILIES as CASES

FAMILIES = {"reduce": ("reduce_max", "reduce_min"), "arg": ("argmax", "argmin"), "top_k": ("topk",)}

ARG_MAX = "ArgMax"
GATING = "MoeGatingTopKSoftmax"

BATCHES = (1, 4, 16, 64, 256)
VOCABULARIES = (18_992, 151_936)  # Qwen's, split eight ways and whole
SAMPLING_KS = (1, 8, 50, 1024, None)  # None is the whole row
SAMPLING_TYPES = ("bfloat16", "float32")
ALLOWED_SHARE = 0.01  # of the tokens in a masked row; the rest are -inf
SWEEP_COUNT = 3000
SWEEP_MIB = 16


@dataclasses.dataclass(frozen=True)
class Workload:
    """One call. ``group`` names the workloads that share a mean."""

    group: str
    op: str
    shape: tuple[int, ...]
    dtype: str
    arguments: dict[str, Any]
    make: Callable[[], Array]
    note: str = ""
    measured_us: float | None = None  # of the vendor's operator

    @property
    def family(self) -> str:
        return next((family for family, ops in FAMILIES.items() if self.op in ops), self.group)

    @property
    def name(self) -> str:
        arguments = " ".join(f"{name}={value}".replace(" ", "") for name, value in self.arguments.items())
        return " ".join(filter(None, [self.op, self.dtype, "x".join(map(str, self.shape)), arguments, self.note]))


def cases() -> Iterator[Workload]:
    """The calls from real models that the wall-time benchmark measures too."""
    for family, members in CASES.items():
        for case in members:
            yield Workload(family, case.op, case.shape, case.dtype, case.arguments, case.values, f"({case.name})")


def _in_range(shape: tuple[int, ...], dtype: str, low: float, high: float) -> Array:
    """Uniform values, with the special ranges read as the vendor's harness reads them."""
    rng = np.random.default_rng(0)
    if to_dtype(dtype) not in FLOATS:
        return np.asarray(rng.integers(int(low), int(high), shape, to_dtype(dtype), endpoint=True))
    x = rng.random(math.prod(shape), np.float32)
    start, span = (low, high - low) if math.isfinite(low) else (-1, 2)
    x *= span
    x += start
    if math.isnan(low):
        x[rng.random(x.size, np.float32) < 0.5] = np.nan
    elif math.isinf(low):
        x[: x.size // 20], x[-(x.size // 20) :] = low, high
    return x.astype(to_dtype(dtype), copy=False).reshape(shape)


def _vendors_call(row: dict[str, str]) -> tuple[str, dict[str, Any]]:
    """The group of a row of vendor.csv, and the arguments of its call."""
    if row["op"] == "softmax_topk":
        return GATING, {"k": int(row["k"]), "index_dtype": "int32"}
    if row["op"] == "argmax":
        return ARG_MAX, {"axis": int(row["axis"])}
    arguments = {"axis": int(row["axis"]), "k": int(row["k"])} | (
        {} if row["largest"] == "true" else {"largest": False}
    )
    return "floating-point TopK" if to_dtype(row["dtype"]) in FLOATS else "integer TopK", arguments


def vendor() -> Iterator[Workload]:
    """The cases for which the vendor has published its own operators' times on a 910B2."""
    with (Path(__file__).parent / "data" / "vendor.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        shape = tuple(map(int, row["shape"].split("x")))
        group, arguments = _vendors_call(row)
        make = functools.partial(_in_range, shape, row["dtype"], float(row["low"]), float(row["high"]))
        note = {"nan": "half NaN", "-inf": "with infinities"}.get(row["low"], "zeros" if row["high"] == "0" else "")
        if group == GATING:  # Some of its cases differ only in an input that our operator does not have.
            note = f"(case {row['case']})"
        yield Workload(group, row["op"], shape, row["dtype"], arguments, make, note, float(row["measured_us"]))


@functools.lru_cache(maxsize=1)
def _logits(vocabulary: int, dtype: str, masked: bool) -> Array:
    rng = np.random.default_rng(0)
    x = 3 * random_array((max(BATCHES), vocabulary), np.float32, rng)
    if masked:
        x[rng.random(x.shape, np.float32) >= ALLOWED_SHARE] = -np.inf
    return x.astype(to_dtype(dtype), copy=False)


def _logit_rows(batch: int, vocabulary: int, dtype: str, masked: bool) -> Array:
    return _logits(vocabulary, dtype, masked)[:batch]


def sampling() -> Iterator[Workload]:
    """Top-k over a language model's logits: normal ones, and ones that a grammar has mostly masked."""
    grid = itertools.product((False, True), VOCABULARIES, SAMPLING_TYPES, BATCHES, SAMPLING_KS)
    for masked, vocabulary, dtype, batch, k in grid:
        group = f"k = {k}" if k else "whole row"
        make = functools.partial(_logit_rows, batch, vocabulary, dtype, masked)
        yield Workload(group, "topk", (batch, vocabulary), dtype, {"k": k or vocabulary}, make, "masked" * masked)


@functools.cache
def _pool(dtype: str, nbytes: int) -> Array:
    return random_array([nbytes // to_dtype(dtype).itemsize], dtype)


def _from_pool(shape: tuple[int, ...], dtype: str, nbytes: int) -> Array:
    return _pool(dtype, nbytes)[: math.prod(shape)].reshape(shape)


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> int:
    return int(math.exp(rng.uniform(math.log(low), math.log(high))))


def _random_shape(rng: np.random.Generator, elements: int) -> tuple[int, ...]:
    """At most ``elements``, split unevenly over one to five axes. About a third of the sizes are powers of two."""
    rank = rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 4, 5])
    sizes = [max(1, int(elements**share)) for share in rng.dirichlet(np.ones(rank))]
    return tuple(1 << (size.bit_length() - 1) if rng.random() < 1 / 3 else size for size in sizes)


def sweep(count: int = SWEEP_COUNT, seed: int = 0, max_mib: int = SWEEP_MIB) -> Iterator[Workload]:
    """Random operators, types, shapes and axes, with sizes spread evenly on a log scale from 1 KiB."""
    rng = np.random.default_rng(seed)
    max_bytes = max_mib << 20
    for family in itertools.islice(itertools.cycle(FAMILIES), count):
        op = str(rng.choice(FAMILIES[family]))
        dtype = DTYPES[rng.integers(3 if rng.random() < 0.5 else len(DTYPES))]  # half are of the common floats
        shape = _random_shape(rng, _log_uniform(rng, 1024, max_bytes) // dtype.itemsize)
        axis = int(rng.integers(len(shape)))
        arguments: dict[str, Any] = {"axis": axis}
        if family == "reduce":
            arguments = {"axes": [i for i in range(len(shape)) if i == axis or rng.random() < 0.3]}
        elif family == "top_k":
            arguments["k"] = _log_uniform(rng, 1, shape[axis] + 1)
        make = functools.partial(_from_pool, shape, dtype.name, max_bytes)
        yield Workload(family, op, shape, dtype.name, arguments, make)
