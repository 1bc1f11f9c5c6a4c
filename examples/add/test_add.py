"""Tests of a kernel that need no NPU and no CANN. Copy this file next to your own kernel, and run pytest."""

from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar

SOURCE = Path(__file__).with_name("add.cpp")


@pytest.fixture(scope="module")
def add():
    return ar.sim.build(SOURCE, entry="add")


def operands(length):
    x, y = np.random.default_rng(0).standard_normal((2, length), np.float32).astype(np.float16)
    return x, y, np.empty_like(x)


@pytest.mark.parametrize("length", [1, 15, 8192, 8193, 100_003])
def test_values(add, length):
    x, y, z = operands(length)
    add.launch(8, x, y, z, length)
    np.testing.assert_array_equal(z, x + y)


def test_a_missing_wait_is_reported():
    racy = ar.sim.build(SOURCE, entry="add", defines={"PLANT_A_RACE": 1})
    with pytest.raises(ar.KernelFault) as caught:
        racy.launch(8, *operands(100), 100)
    assert caught.value.kind == "pipe-race"
    assert "DataCopyPad(zGlobal" in SOURCE.read_text().splitlines()[caught.value.line - 1]


def test_the_estimate_is_near_the_memory_floor(add):
    length = 4 << 20
    with ar.profile() as profile:
        add.launch(48, *operands(length), length)
    assert profile.time_us < 1.2 * profile.floor_us, profile
