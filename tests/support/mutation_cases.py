"""Calls that reach every strategy of every operator, found by a seeded search so that they follow the planner."""

import collections
import math
import warnings
from dataclasses import dataclass, field

import numpy as np

import ascend_reduce as ar
import sampling_cases
from ascend_reduce import reference
from ascend_reduce.functions import FUNCTIONS, ValuesAndIndices
from ascend_reduce.settings import override
from helpers import DTYPES, SMALLEST_UB, hostile_array, random_array

# Small chips give small inputs several tiles, several tasks a core, and uneven shares.
CHIPS = [(1, SMALLEST_UB), (3, SMALLEST_UB), (7, 48 * 1024), (None, SMALLEST_UB), (2, None), (None, None)]

SOFTMAX_TYPES = [each for each in DTYPES if each.name in ("float16", "bfloat16", "float32")]


@dataclass
class Case:
    op: str
    shape: tuple
    dtype: np.dtype
    arguments: dict
    cores: int | None
    ub_bytes: int | None
    seed: int
    similar: list = field(default_factory=list, repr=False)  # further cases of the same strategy and type

    def chip(self, **more):
        return override(cores=self.cores, ub_bytes=self.ub_bytes, **more)

    def data(self):
        if self.seed % 4 < 2:
            return hostile_array(self.shape, self.dtype, self.seed)
        x = random_array(self.shape, self.dtype, self.seed)
        return x if self.seed % 4 == 2 else np.sort(x, axis=None).reshape(self.shape)

    def problem(self, actual, x):
        return reference.problem(actual, self.op, x, **self.arguments)

    def outcome(self, mutator):
        """None if all went well; otherwise the kind of fault, or "wrong result"."""
        x = self.data()
        try:
            with self.chip(mutator=mutator, threads=1), warnings.catch_warnings():
                if mutator is not None:
                    warnings.simplefilter("ignore", ar.KernelWarning)  # A hidden wait leaves a flag to be set twice.
                actual = FUNCTIONS[self.op](x, **self.arguments)
        except ar.KernelFault as fault:
            return fault.kind
        return self.problem(actual, x) and "wrong result"


class LongAxis(Case):
    """The winner's index needs more than 31 bits. Pages of zeros that nobody writes take no memory."""

    def __init__(self):
        super().__init__("topk", (2**31 + 999,), np.dtype(np.uint8), {"k": 2}, None, None, 0)

    def data(self):
        x = np.zeros(self.shape, self.dtype)
        x[-1] = 7
        return x

    def problem(self, actual, x):
        return reference.difference(actual, ValuesAndIndices(x[[-1, 0]], np.array([x.size - 1, 0], np.int64)))


class ApproximateTies(Case):
    """Approximate keys cannot decide, so the core starts again, with tables where its next tile is still arriving."""

    def __init__(self, shape):
        super().__init__("argmax", shape, np.dtype(np.int64), {"axis": 1}, 1, None, 0)

    def data(self):
        return np.full(self.shape, 2**40)


class Sampling(Case):
    """The path of top_k_top_p depends on the data, and on each row's k and p."""

    def __init__(self, seed, most=100_000):
        chip, shape, dtype, arguments = sampling_cases.random_call(seed, most)
        super().__init__("top_k_top_p", shape, dtype, arguments, chip["cores"], chip["ub_bytes"], seed)

    def data(self):
        return sampling_cases.logits(np.random.default_rng(self.seed), self.shape, self.dtype)

    def outcome(self, mutator):
        with self.chip(), sampling_cases.some_strategy(self.seed, self.shape, self.dtype):
            return super().outcome(mutator)


def random_shape(rng, rank, most):
    """Of up to about `most` elements, with sizes often at or beside a multiple of a block or a repeat."""
    shares = rng.dirichlet(np.ones(rank)) * (rng.random(rank) < 0.75) + 1e-9
    sizes = np.exp(shares / shares.sum() * math.log(most) * rng.random() ** 0.3)
    units = rng.choice([1, 1, 8, 32, 64, 128], rank)
    near = sizes // units * units + rng.integers(-1, 2, rank)
    return tuple(int(size) for size in np.where(sizes > 2 * units, near, sizes))


def random_case(rng, family, seed):
    if family == "top_k_top_p":
        return Sampling(seed)
    if family == "softmax_topk":
        shape = random_shape(rng, 2, 100_000)
        arguments = {"k": round(shape[1] ** rng.random()), "renormalize": bool(rng.integers(2))}
        return Case(family, shape, SOFTMAX_TYPES[rng.integers(3)], arguments, *CHIPS[rng.integers(len(CHIPS))], seed)
    dtype = DTYPES[rng.integers(len(DTYPES))]
    shape = random_shape(rng, rng.integers(3, 6) if family == "reduce" else 3, 600_000 // dtype.itemsize)
    largest = bool(rng.integers(2))
    along = {"axis": 1, "index_dtype": [np.int32, np.int64][rng.integers(2)]}
    if family == "reduce":
        op, arguments = ["reduce_min", "reduce_max"][largest], {"axes": list(range(rng.integers(2), len(shape), 2))}
        if rng.random() < 0.03:
            shape = (shape[0] * shape[2], 0)
            arguments = {"axes": [1]}
    elif family == "top_k":
        op, arguments = "topk", {"k": round(shape[1] ** rng.random()), "largest": largest, **along}
    elif rng.integers(2):
        op, arguments = "arg_min_max", {"get_max": largest, **along}
    else:
        op, arguments = ["argmin", "argmax"][largest], {"select_last_index": True, **along}
    return Case(op, shape, dtype, arguments, *CHIPS[rng.integers(len(CHIPS))], seed)


def search(family, each=8, attempts=20_000):
    """The first few cases of each strategy and type."""
    rng = np.random.default_rng(0)
    found = collections.defaultdict(list)
    for seed in range(attempts):
        case = random_case(rng, family, seed)
        with case.chip():
            plan = ar.plan(case.op, case.shape, case.dtype, **case.arguments)
        found[plan.strategy, case.dtype].append(case)
    for group in found.values():
        for i, case in enumerate(group[:each]):
            case.similar = group[each + i :: each]
    return [case for group in found.values() for case in group[:each]]


def cases():
    # Unaligned rows of floats that span two repeats, which need a large buffer to be packed.
    packed = Case("reduce_max", (1000, 100), np.dtype(np.float32), {"axes": [1]}, 1, None, 2)
    return [
        *search("reduce"),
        packed,
        Case("reduce_min", (20, 1500), np.dtype(np.float64), {"axes": [1]}, 1, None, 2),  # prefiltered
        *search("arg"),
        ApproximateTies((73, 211)),
        ApproximateTies((5, 4522)),
        *search("top_k"),
        LongAxis(),
        *map(Sampling, range(300)),
        *search("softmax_topk", each=4, attempts=1000),
    ]
