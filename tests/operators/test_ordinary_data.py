"""Sorted, smooth, padded and tied data defeat shortcuts. The results stay right, and the estimates stay close."""

import importlib
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import reference
from helpers import random_array
from strategies import forced


@pytest.fixture
def ordinary(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.cases.ordinary_data")


def checked_launch(op, x, **arguments):
    with ar.profile() as profile:
        actual = getattr(ar, op)(x, **arguments)
    assert reference.problem(actual, op, x, **arguments) is None
    return profile.launches[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "shape", "dtype", "arguments"),
    [
        ("topk", (1, 1_000_000), "float64", {"k": 5000}),
        ("topk", (1, 1_000_000), "float32", {"k": 5000}),
        ("topk", (1, 1_000_000), "int64", {"k": 100}),
        ("topk", (1, 1_000_000), "float64", {"k": 1}),
        ("topk", (4, 262_144), "float64", {"k": 4096}),
        ("topk", (400, 2049), "float32", {"k": 512}),
        ("topk", (16, 50_000), "bfloat16", {"k": 50}),
        ("argmax", (256, 4096), "float64", {"axis": 1}),
    ],
    ids=str,
)
def test_no_kind_of_data_is_a_cliff(ordinary, op, shape, dtype, arguments):
    rows = ordinary.Rows(*shape, dtype)
    times = {kind: checked_launch(op, make(rows), **arguments).time_us for kind, make in ordinary.KINDS.items()}
    assert max(times.values()) <= 3 * times["random"], times


def test_a_row_reuses_the_threshold_of_the_row_before_only_if_that_fits():
    alike = random_array((24, 3000), "float32")
    shifted = alike + np.resize(np.float32([0, 0, 0, -1, -1, 2, 2, 0]), 24)[:, None]
    with ar.config(cores=1), forced("streaming-select"):
        sorts = [checked_launch("topk", x, k=500).instructions["Sort32"] for x in (alike, shifted)]
    assert sorts[0] < 24 + 6 < sorts[1]


@pytest.mark.parametrize(("op", "winner"), [("argmax", True), ("argmin", False)])
@pytest.mark.parametrize("shape", [(64, 100_000), (1, 4_000_000)])
def test_a_search_of_bool_rows_stops_at_the_first_winner(op, winner, shape):
    x = np.full(shape, not winner)
    assert checked_launch(op, x, axis=1).memory.bytes_read >= x.nbytes
    x[:, 100] = winner
    assert checked_launch(op, x, axis=1).memory.bytes_read < x.nbytes / 10


def test_one_hard_row_of_an_arg_search_slows_only_itself():
    x = random_array((64, 20_000), "float64")
    with ar.config(cores=2):
        easy = checked_launch("argmax", x, axis=1)
        x[3] = 0
        hard = checked_launch("argmax", x, axis=1)
    assert 0 < hard.memory.bytes_read - easy.memory.bytes_read < 3 * x[3].nbytes
