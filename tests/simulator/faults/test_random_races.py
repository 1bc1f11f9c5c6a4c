"""The checker finds a race in a random kernel exactly when a model that keeps every byte of every access does."""

from random import Random

import numpy as np
import pytest

from simulator.faults.interpreter import Operand, enabled, fault_in, random_mask, row

S, V, MTE2, MTE3 = range(4)
GLOBAL = 1 << 17  # where the model puts global memory
SEEDS = [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 60))]


def as_set(addresses):
    return frozenset(addresses.ravel().tolist())


def bursts(address, count, length, pitch):
    return as_set(address + np.arange(count)[:, None] * pitch + np.arange(length))


def random_copy(random, inbound, local, remote, **fields):
    count = random.choice([1, 1, 2, 7])
    length = random.choice([1, 12, 32, 32, 64, 100])
    padded = -(-length // 32) * 32
    near = Operand(local, repeat_stride=random.choice([0, 1, 3, 7]))
    far = Operand(remote, repeat_stride=random.choice([0, 5, 128 - length, 256 - length]))
    here = bursts(local, count, padded if inbound else length, padded + 32 * near.repeat_stride)
    there = bursts(GLOBAL + remote, count, length, length + far.repeat_stride)
    if inbound:
        return row("CopyIn", far, result=near, count=length, repeats=count, **fields), MTE2, there, here
    return row("CopyOut", near, result=far, count=length, repeats=count, **fields), MTE3, here, there


def random_access(random, blocks):
    """Returns a row, its pipe, and the bytes that it reads and writes."""

    def operand():
        return Operand(32 * random.randrange(blocks), random.choice([1, 1, 2, 8]), random.choice([1, 8, 8, 9, 16]))

    step = random.choice(["Copy", "Copy", "Duplicate", "TransposeRows", "GetValue", "SetValue", "CopyIn", "CopyOut"])
    source, result, size, repeats = operand(), operand(), random.choice([2, 4]), random.choice([1, 1, 2, 5])
    if step in ("CopyIn", "CopyOut"):
        return random_copy(random, step == "CopyIn", source.address, 4 * random.randrange(8 * blocks))
    if step in ("GetValue", "SetValue"):
        at = Operand(source.address + size * random.randrange(8))
        element = bursts(at.address, 1, size, 0)
        reads, writes = (element, frozenset()) if step == "GetValue" else (frozenset(), element)
        return row(step, at, result=at, size=size), S, reads, writes
    mask = random_mask(random, size)
    if step == "TransposeRows":
        repeats = 2
        reads, writes = (as_set(side.lanes(repeats, size, 16)) for side in (source, result))
    else:
        reads, writes = (as_set(side.lanes(repeats, size)[:, enabled(mask, size)]) for side in (source, result))
    if {byte // 32 for byte in reads} & {byte // 32 for byte in writes}:
        return random_access(random, blocks)
    step_row = row(step, source, result=result, size=size, repeats=repeats, mask=mask)
    return step_row, V, frozenset() if step == "Duplicate" else reads, writes


class Pipes:
    """Each pipe, and each raised flag, has the set of all the accesses that are known to be over."""

    def __init__(self):
        self.accesses = []
        self.over = [set() for _ in range(4)]
        self.flags = {}

    def issued_on(self, pipe):
        return {i for i, access in enumerate(self.accesses) if access[0] == pipe}

    def races(self, pipe, reads, writes):
        return any(
            not (wrote.isdisjoint(reads) and wrote.isdisjoint(writes) and read.isdisjoint(writes))
            for i, (other, read, wrote) in enumerate(self.accesses)
            if not (i in self.over[pipe] or i in self.over[S] or other == pipe == S)
        )

    def synchronize(self, random):
        source, target = random.choices(range(4), k=2)
        if source == target:
            source = source or V
            self.over[source] |= self.issued_on(source)
            return row("Barrier", Operand(source))
        flag = (source, target, random.randrange(2))
        if flag in self.flags:
            self.over[target] |= self.flags.pop(flag)
            return self.flag_row("WaitFlag", flag)
        self.flags[flag] = self.over[source] | self.over[S] | self.issued_on(source)
        return self.flag_row("SetFlag", flag)

    @staticmethod
    def flag_row(step, flag):
        return row(step, Operand(flag[0]), result=Operand(flag[1]), value=flag[2])


@pytest.mark.parametrize("seed", SEEDS)
def test_pipe_races(seed):
    """Racing accesses are tried and then left out, so the kernel grows long enough for its lists to be compacted."""
    random = Random(seed)
    blocks, synchronizing = [(40, 0.6), (600, 0.3), (3000, 0.02)][seed % 3]
    memory = np.zeros(1 << 17, np.uint8)
    rows = [row("Duplicate", result=Operand(start), repeats=255, mask=2**128 - 1) for start in (0, 255 * 256)]
    rows.append(row("Drain"))
    pipes = Pipes()
    choices = [random_access(random, blocks) for _ in range(400)]
    races = 0
    for _ in range(1500):
        if random.random() < synchronizing:
            rows.append(pipes.synchronize(random))
            continue
        step, *access = random.choice(choices)
        if not pipes.races(*access):
            rows.append(step)
            pipes.accesses.append(access)
        elif random.random() < 0.15:
            races += 1
            fault = fault_in([*rows, step], memory)
            assert fault is not None
            assert fault.kind == "pipe-race", fault
    assert fault_in(rows + [pipes.flag_row("WaitFlag", flag) for flag in pipes.flags], memory) is None
    assert races > 10
    assert len(pipes.accesses) > 100


@pytest.mark.parametrize("seed", SEEDS)
def test_core_races(seed):
    random = Random(seed)
    cores, words = 3, [500, 4000][seed % 2]
    memory = np.zeros(1 << 15, np.uint8)
    rows = [
        row(step, core=core, repeats=16, mask=2**128 - 1) for core in range(cores) for step in ("Duplicate", "Drain")
    ]
    since_barrier = []
    races = 0
    for _ in range(700):
        if random.random() < 0.003:
            rows.append(row("SyncAll"))
            since_barrier.clear()
        core, inbound, atomic = random.randrange(cores), random.random() < 0.3, random.random() < 0.3
        atomic = atomic and not inbound
        step, _, reads, writes = random_copy(random, inbound, 0, 4 * random.randrange(words), core=core, value=atomic)
        touched = reads if inbound else writes
        if not any(
            other != core and not (inbound and read) and not (atomic and combined) and not touched.isdisjoint(bytes_)
            for other, read, combined, bytes_ in since_barrier
        ):
            rows += [step, row("Drain", core=core)]
            since_barrier.append((core, inbound, atomic, touched))
        elif random.random() < 0.15:
            races += 1
            fault = fault_in([*rows, step], memory, cores)
            assert fault is not None
            assert fault.kind == "core-race", fault
    assert fault_in(rows, memory, cores) is None
    assert races > 10
