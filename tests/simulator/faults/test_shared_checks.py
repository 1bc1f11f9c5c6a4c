"""Cores that issue the same instructions share their checks. A core that differs in any way must still be caught."""

from random import Random

import numpy as np
import pytest

from ascend_reduce.settings import override
from simulator.faults import test_random_garbage as garbage
from simulator.faults import test_random_races as races
from simulator.faults.interpreter import STEPS, Operand, fault_in_tables, row

SEEDS = [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 40))]
CORES = 5
WHOLE = 2**128 - 1
DRAIN = row("Drain")
NOTHING = row("Barrier", Operand(races.MTE3))


def fault_with_sharing(tables, memory):
    """Returns the fault or None. The whole report must be the same if each core is checked by itself."""
    with override(threads=1):
        fault = fault_in_tables(tables, memory.copy())
    with override(threads=1, disabled_fast_paths=("shared_checks",)):
        assert str(fault_in_tables(tables, memory.copy())) == str(fault)
    return fault


def fill(address, repeats=1):
    return row("Duplicate", result=Operand(address), repeats=repeats, mask=WHOLE)


def gathering(core, before, after):
    """Each core gathers one element of the bytes 1024 to 2048. Its offset is word 8 x core of global memory."""
    gather = row("Gather", Operand(1024), Operand(0), result=Operand(4096), count=1)
    return [garbage.load(0, 32 * core, 32), DRAIN, *before, gather, *after, DRAIN, row("GetValue", Operand(4096))]


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ([fill(1024, 3), DRAIN], [], "uninitialized"),
        ([fill(1024, 3), row("Duplicate", result=Operand(1792), mask=1), DRAIN], [], "uninitialized"),
        ([fill(1024, 4), DRAIN, fill(1792)], [], "pipe-race"),
        ([fill(1024, 4), DRAIN], [fill(1792)], "pipe-race"),
        ([fill(1024, 4), DRAIN], [row("SetValue", result=Operand(1794))], "pipe-race"),
    ],
    ids=["garbage", "garbage beside data", "earlier write", "later write", "later scalar write"],
)
@pytest.mark.parametrize("harmless", [[0, 2, 700, 64], [766, 0, 2, 4]])
def test_only_the_last_core_gathers_from_a_bad_place(before, after, kind, harmless):
    tables = [gathering(core, before, after) for core in range(CORES)]
    offsets = np.zeros((CORES, 8), np.uint32)
    offsets[:, 0] = [*harmless, 100]
    assert fault_with_sharing(tables, offsets.view(np.uint8)) is None
    offsets[-1, 0] = 770
    fault = fault_with_sharing(tables, offsets.view(np.uint8))
    assert fault is not None
    assert (fault.kind, fault.count) == (kind, 1), fault
    assert f"core {CORES - 1}" in str(fault)


def test_a_write_on_a_later_branch_counts_for_an_earlier_gather():
    """Cores 1 and 2 overwrite the place that only cores 0 and 2 gather from, so only core 2 has a race."""
    tables = [gathering(core, [fill(1024, 4), DRAIN], [fill(1792 if core else 8192)]) for core in range(3)]
    offsets = np.repeat(np.array([770, 0, 770], np.uint32), 8)
    fault = fault_with_sharing(tables, offsets.view(np.uint8))
    assert (fault.kind, fault.count) == ("pipe-race", 1), fault


@pytest.mark.parametrize("seed", SEEDS)
def test_random_flows_of_garbage_on_data_that_differs_between_cores(seed):
    kernel = garbage.Kernel(seed)
    share = len(kernel.memory)
    outcomes = set()
    for _ in range(25):
        step = kernel.random.choice(["copy_in", "lanewise", "lanewise", "move", "move", "compare", "transpose_rows"])
        getattr(kernel, step)(kernel.random.choice([2, 4]))
        memory = np.tile(kernel.memory, (CORES, 1))
        for own in memory[2:]:
            # This keeps each offset of a Gather aligned and inside its slot.
            own[kernel.numbers.integers(garbage.SIZE, max(kernel.constants, garbage.SIZE + 4), 3) // 4 * 4] ^= 0x54
            own[garbage.DATA + kernel.numbers.integers(0, 3000, kernel.random.choice([0, 3, 300]))] ^= 0xFF
        # Each core loses its garbage through And, or sends it to global memory.
        memory[:, : garbage.SIZE] = ~kernel.garbage
        keep = row("And", Operand(0), Operand(garbage.PROBE), repeats=garbage.SIZE // 256, mask=WHOLE)
        tables = np.array(
            CORES * [[*kernel.rows, garbage.load(garbage.PROBE, 0, garbage.SIZE), DRAIN, keep, DRAIN, kernel.dump()]]
        )
        for core, table in enumerate(tables):
            table[table[:, 0] == STEPS.index("CopyIn"), 8] += core * share
            table[table[:, 0] == STEPS.index("CopyOut"), 17] += core * share
        assert fault_with_sharing(tables[:3], np.tile(memory[0], 3)) is None
        fault = fault_with_sharing(tables, memory.ravel())
        outcomes.add(fault and fault.kind)
    assert None in outcomes
    assert outcomes <= {None, "uninitialized"}


@pytest.mark.parametrize("seed", SEEDS)
def test_random_kernels_in_which_some_cores_lack_a_barrier_or_have_another_access(seed):
    random = Random(seed)
    local = [access[0] for access in (races.random_access(random, 300) for _ in range(200)) if access[1] <= races.V]
    rows = [fill(0, 255), DRAIN]
    for _ in range(400):
        rows += [random.choice(local), DRAIN]
    outcomes = set()
    for _ in range(30):
        tables = [list(rows) for _ in range(CORES)]
        for table in random.sample(tables, 3):
            at = 2 * random.randrange(1, 400)
            table[at : at + 2] = random.choice(
                [(table[at], NOTHING), (random.choice(local), DRAIN), (table[at + 2], NOTHING)]
            )
        fault = fault_with_sharing(tables, np.zeros(32, np.uint8))
        outcomes.add(fault and fault.kind)
    assert outcomes == {None, "pipe-race"}
