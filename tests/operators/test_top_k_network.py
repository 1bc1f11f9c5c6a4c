"""The selection network of ArgTopK, also on calls for which the planner would choose another strategy."""

import numpy as np
import pytest

import ascend_reduce as ar
from helpers import DTYPES, check, hostile_array, random_array, random_chip
from strategies import can_serve, forced
from top_k_cases import tricky

TYPES = [dtype for dtype in DTYPES if dtype.itemsize <= 2 and dtype != np.bool_]
both_directions = pytest.mark.parametrize("largest", [True, False])


@pytest.mark.parametrize("dtype", TYPES, ids=str)
@both_directions
def test_every_value_of_a_type_ranks_right_beside_its_neighbours(dtype, largest):
    """The bit patterns include every NaN and both zeros. The second array pairs each with that of the other sign."""
    bits = np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}")
    with forced("network"):
        for order in (bits, np.roll(bits, 8), bits.reshape(2, -1).T):
            check("topk", order.reshape(-1, 16).view(dtype), k=16, largest=largest)


@pytest.mark.parametrize("axis", [0, 1])
def test_every_small_length(axis):
    """An odd number of lists, in any phase, leaves one without a partner."""
    rng = np.random.default_rng(0)
    with forced("network"):
        for length in range(1, 70):
            x = hostile_array((length, 37) if axis == 0 else (37, length), TYPES[length % len(TYPES)], rng)
            for k in {1, min(3, length), length // 2 + 1, length}:
                check("topk", x, k=k, axis=axis, largest=bool(rng.integers(2)))


@pytest.mark.parametrize("count", [200, pytest.param(3000, marks=pytest.mark.slow)])
def test_random_calls(count):
    rng, served = np.random.default_rng(count), 0
    for case in range(count):
        length, rows, dtype = int(1400 ** rng.random()), int(600 ** rng.random()), TYPES[case % len(TYPES)]
        shape = (rows, length, 1) if rng.integers(2) else (int(rng.integers(1, 4)), length, rows)
        arguments = {"k": round(length ** rng.random()), "axis": 1, "largest": bool(rng.integers(2))}
        with ar.config(**random_chip(rng)):
            if can_serve("network", "topk", shape, dtype, **arguments):
                served += 1
                with forced("network"):
                    check(
                        "topk", tricky(shape, dtype, rng), index_dtype=[np.int32, np.int64][case % 5 % 2], **arguments
                    )
    assert served > count / 2


def test_the_data_does_not_change_the_time():
    times = set()
    for x in (make((300, 100), "bfloat16") for make in (random_array, hostile_array)):
        with forced("network"), ar.profile() as profile:
            ar.topk(x, 9)
        times.add(profile.time_us)
    assert len(times) == 1
