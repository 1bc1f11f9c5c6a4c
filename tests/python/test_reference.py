"""The oracle against answers worked out by hand, since every other test trusts it."""

import numpy as np
import pytest

from ascend_reduce.functions import ValuesAndIndices
from ascend_reduce.reference import difference, expected
from ascend_reduce.samples import hostile_array
from helpers import every_float

NAN, INF = np.nan, np.inf


@every_float
def test_nan_ties_and_zeros(dtype):
    x = np.array([-0.0, INF, -NAN, 0.0, NAN, -INF], dtype)
    assert expected("topk", x, k=6).indices.tolist() == [2, 4, 1, 0, 3, 5]
    assert expected("topk", x, k=6, largest=False).indices.tolist() == [5, 0, 3, 1, 2, 4]
    assert expected("argmin", x) == 2
    assert expected("argmax", x, select_last_index=True) == 4
    assert np.isnan(float(expected("reduce_min", x)))
    assert expected("reduce_max", x[:0]) == -INF


def test_any_nonzero_bool_byte_is_true():
    x = np.array([0, 2, 255, 1], np.uint8).view(bool)
    assert expected("argmax", x) == 1
    assert expected("topk", x, k=3).values.view(np.uint8).tolist() == [2, 255, 1]


@pytest.mark.parametrize(
    ("actual", "wanted", "same"),
    [
        (np.array([NAN, 0.0]), np.array([-NAN, -0.0]), True),
        (np.array(NAN), np.array(1.0), False),
        (np.array(1.0), np.array(NAN), False),
        (np.array([2**53]), np.array([2**53 + 1]), False),
        (np.zeros(2, np.int32), np.zeros(2, np.int64), False),
        (np.zeros(1), np.zeros(()), False),
        ((np.array([0.0]), np.array([1])), ValuesAndIndices(np.array([-0.0]), np.array([1])), False),
        ((np.array([0.0]), np.array([1])), ValuesAndIndices(np.array([0.0]), np.array([2])), False),
    ],
)
def test_difference(actual, wanted, same):
    assert (difference(actual, wanted) is None) == same


def test_hostile_input_is_seeded_and_has_nan_only_if_allowed():
    assert hostile_array((50,), "float32", 3).tobytes() == hostile_array((50,), "float32", 3).tobytes()
    assert any(np.isnan(hostile_array((50,), "float32", seed)).any() for seed in range(40))
    assert not any(np.isnan(hostile_array((50,), "float32", seed, nan=False)).any() for seed in range(40))
