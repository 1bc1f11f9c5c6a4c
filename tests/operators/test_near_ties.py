"""The shortcuts that depend on the data stay exact on input that is made to defeat them."""

import numpy as np
import pytest

import ascend_reduce as ar
from arg_cases import cases_by_strategy, check_both_ends
from helpers import check
from near_ties import near_ties
from top_k_cases import calls_by_strategy

INDEX_TYPES = (np.int32, np.int64)
WIDE = [np.dtype(name) for name in ("int64", "uint64", "float64")]
with_shortcuts = pytest.mark.parametrize("dtype", [*WIDE, *map(np.dtype, ("int32", "uint32", "float32"))], ids=str)


@pytest.mark.parametrize("dtype", WIDE, ids=str)
@pytest.mark.parametrize(
    ("shape", "axes", "cores"),
    [((3, 1024), [1], 1), ((50, 1100), [1], 1), ((2, 70_001), [1], 1), ((6, 2, 1500), [0, 2], 1), ((90_003,), [0], 7)],
)
def test_reductions_by_the_prefilter(shape, axes, cores, dtype):
    rng = np.random.default_rng(shape)
    with ar.config(cores=cores):
        assert ar.plan("reduce_max", shape, dtype, axes=axes).strategy.startswith("prefiltered-rows")
        for op in ["reduce_max", "reduce_min"] * 10:
            check(op, near_ties(shape, dtype, axes[-1], op == "reduce_max", rng), axes=axes)


@pytest.mark.parametrize("dtype", WIDE, ids=str)
def test_reductions_of_short_rows_and_columns(dtype):
    rng = np.random.default_rng(0)
    for shape in [(300, 91), (1027, 10), (65, 13), (40, 700), (200, 64), (7, 50), (150, 5)] * 3:
        for op in ("reduce_max", "reduce_min"):
            x = near_ties(shape, dtype, 1, op == "reduce_max", rng)
            with ar.config(cores=1):
                check(op, x, axes=1)
                check(op, np.ascontiguousarray(x.T), axes=0)


@with_shortcuts
def test_searches(dtype):
    rng = np.random.default_rng(0)
    for cases in cases_by_strategy(dtype).values():
        for turn, (shape, chip) in enumerate(cases * 3):
            largest = bool(rng.integers(2))
            with ar.config(**chip):
                check_both_ends(near_ties(shape, dtype, 1, largest, rng), largest, INDEX_TYPES[turn % 2])


@with_shortcuts
def test_top_k(dtype):
    rng = np.random.default_rng(0)
    for calls in calls_by_strategy(dtype).values():
        call = min(calls, key=lambda call: np.prod(call.shape))
        for turn in range(4):
            x = near_ties(call.shape, dtype, 1, turn < 2, rng)
            call.check(x, largest=turn < 2, index_dtype=INDEX_TYPES[turn % 2])
