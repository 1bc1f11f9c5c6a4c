"""After each instruction of a random kernel, the checker's garbage is that of a model which follows every bit."""

from random import Random

import numpy as np
import pytest

import ascend_reduce as ar
from simulator.faults.interpreter import Operand, enabled, fault_in, random_mask, row

SLOT = 2048
SLOTS = 5
SIZE = SLOTS * SLOT
STEERING, KEYS, PROBE = SIZE, SIZE + SLOT, 2 * SIZE  # in the unified buffer, after the slots
DATA, DUMP = 1 << 16, 1 << 17  # in global memory, after the test's own constants
SEEDS = [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 30))]


def whole(bits):
    """All of each lane that has any garbage; lanes are the last axis."""
    return np.where(bits.any(axis=-1, keepdims=True), np.uint8(255), np.uint8(0))


def by_bytes(bits):
    return whole(bits[..., None])[..., 0]


def unpack(bits):
    return np.unpackbits(bits, bitorder="little").astype(bool)


def load(local, remote, length):
    return row("CopyIn", Operand(remote), result=Operand(local), count=length)


class Kernel:
    """Each step adds rows, and applies them to `garbage`, which has a bit for every bit of the slots."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.memory = self.numbers.integers(0, 256, 1 << 18, np.uint8)
        self.constants = SIZE
        self.rows = []
        self.garbage = np.full(SIZE, 255, np.uint8)

    def add(self, *rows):
        for one in rows:
            self.rows += [one, row("Drain")]

    def constant(self, local, array):
        self.memory[self.constants : self.constants + array.nbytes] = array.view(np.uint8)
        self.add(load(local, self.constants, array.nbytes))
        self.constants += array.nbytes

    def dump(self):
        return row("CopyOut", Operand(0), result=Operand(DUMP), count=SIZE)

    def values(self):
        with ar.config(check=False):
            assert fault_in([*self.rows, self.dump()], self.memory) is None
        return self.memory[DUMP : DUMP + SIZE].copy()

    def fault_using(self, bits):
        """Sends just these bits to global memory."""
        self.memory[:SIZE] = bits
        keep = row("And", Operand(0), Operand(PROBE), result=Operand(0), repeats=SIZE // 256, mask=2**128 - 1)
        return fault_in([*self.rows, load(PROBE, 0, SIZE), row("Drain"), keep, row("Drain"), self.dump()], self.memory)

    def operands(self, count, strided=True):
        """In different slots; the first is fit to be a result."""
        slots = self.random.sample(range(SLOTS), count)
        if not strided:
            return [Operand(slot * SLOT) for slot in slots]
        strides = [(1, 8), (1, 8), (1, 9), (2, 16), (3, 1), (0, 1), (1, 0)]
        return [
            Operand(slot * SLOT + 32 * self.random.randrange(4), *self.random.choice(strides[: 7 if i else 5]))
            for i, slot in enumerate(slots)
        ]

    def copy_in(self, _size):
        (result,) = self.operands(1, strided=False)
        length, left = self.random.choice([(SLOT, 0), (SLOT, 0), (121, 0), (121, 3), (45, 32)])
        pitch = -(-(left + length) // 32) * 32
        source = Operand(DATA + self.random.randrange(1000), repeat_stride=0)
        result = result._replace(repeat_stride=0)
        self.add(row("CopyIn", source, result=result, count=length, repeats=SLOT // pitch, value=left))
        rows = self.garbage[result.address : result.address + SLOT // pitch * pitch].reshape(-1, pitch)
        rows[:] = 255 if left else 0
        rows[:, left : left + length] = 0

    def copy_local(self, _size):
        result, source = (operand._replace(repeat_stride=i) for i, operand in enumerate(self.operands(2)))
        self.add(row("CopyLocal", source, result=result, count=64, repeats=9))
        rows = self.garbage[source.address : source.address + 9 * 96].reshape(9, 96)
        self.garbage[result.address : result.address + 9 * 64] = rows[:, :64].ravel()

    def lanewise(self, size):
        step = self.random.choice(["Duplicate", "Copy", "Not", "And", "Or", "Add", "ShiftLeft", "ShiftRight", "Select"])
        size = 2 if step in ("Not", "And", "Or") else size
        result, first, second, choices = self.operands(4)
        first = self.random.choice([first, first, result])
        repeats, mask, shift = self.random.randint(1, 3), random_mask(self.random, size), self.random.randrange(17)
        values = self.values()
        a, b = (self.garbage[side.lanes(repeats, size)] for side in (first, second))
        x, y = (values[side.lanes(repeats, size)] for side in (first, second))
        signed, sign = a.view(f"i{size}"), np.iinfo(f"i{size}").min
        bits = slice(choices.address, choices.address + repeats * 32 // size)
        chosen, unknown = (unpack(source[bits]).reshape(repeats, -1, 1) for source in (values, self.garbage))
        outcome = {
            "Duplicate": a & 0,
            "And": a & b | a & y | b & x,
            "Or": a & b | a & ~y | b & ~x,
            "Add": a | whole(a | b),
            "ShiftLeft": (signed << shift & ~sign | signed & sign).view(np.uint8),
            "ShiftRight": (signed >> shift).view(np.uint8),
            "Select": by_bytes(np.where(chosen, a, b)) | whole(unknown),
        }.get(step, a)
        lanes = enabled(mask, size)
        self.garbage[result.lanes(repeats, size)[:, lanes]] = outcome[:, lanes]
        self.add(row(step, first, second, choices, result=result, size=size, repeats=repeats, mask=mask, value=shift))

    def accumulate(self, _size):
        total, source = (
            operand._replace(block_stride=1, repeat_stride=i) for i, operand in enumerate(self.operands(2))
        )
        repeats, mask = self.random.randint(2, 8), random_mask(self.random, 4)
        lanes = enabled(mask, 4)
        held = total.lanes(1, 4)[0, lanes]
        added = np.bitwise_or.reduce(self.garbage[source.lanes(repeats, 4)[:, lanes]])
        self.garbage[held] = whole(self.garbage[held] | added)
        self.add(row("Add", source, total, result=total, size=4, repeats=repeats, mask=mask))

    def cast(self, size):
        result, source = self.operands(2, strided=False)
        count = self.random.randint(1, 500)
        self.add(row("Widen" if size == 2 else "Narrow", source, result=result, count=count))
        self.elements(result, 6 - size)[:count] = whole(self.elements(source, size)[:count])

    def compare(self, size):
        result, first, second = self.operands(3)
        self.add(row("Compare", first, second, result=result, size=size, repeats=3, mask=1))
        lanes = (self.garbage[first.lanes(3, size)] | self.garbage[second.lanes(3, size)]).any(axis=-1)
        self.garbage[result.address : result.address + 96 // size] = np.packbits(lanes, bitorder="little")

    def reduce(self, size):
        result, source = self.operands(2)
        step, mask = self.random.choice(["WholeReduce", "BlockReduce"]), random_mask(self.random, size)
        self.add(row(step, source, result=result, size=size, repeats=3, mask=mask))
        groups, width = (1, 2 * size) if step == "WholeReduce" else (8, size)
        lanes = np.tile(enabled(mask, size), 3).reshape(3 * groups, -1)
        spoiled = self.garbage[source.lanes(3, size)].any(axis=-1).reshape(lanes.shape) & lanes
        written = np.flatnonzero(lanes.any(axis=1))
        self.elements(result, width)[written] = whole(spoiled)[written]

    def elements(self, operand, size):
        return self.garbage[operand.address :].reshape(-1, size)

    def move(self, size):
        step = self.random.choice(["Brcb", "Gather", "GatherMask", "Transpose"])
        size = 2 if step == "Transpose" else size
        result, source = self.operands(2, strided=False)
        count = self.random.randint(1, 200)
        if step == "Brcb":
            picks = np.arange(24).repeat(32 // size)
        elif step == "Transpose":
            picks = np.arange(256).reshape(16, 16).T.ravel()
        elif step == "Gather":
            picks = self.numbers.integers(0, SLOT // size, count, np.uint32)
            self.constant(STEERING, picks * np.uint32(size))
        else:
            pattern = self.numbers.integers(0, 256, 32, np.uint8) | 1
            picks = np.flatnonzero(unpack(pattern)[:count])
            self.constant(STEERING, pattern)
            self.add(row("Duplicate", result=result, repeats=4, value=1, mask=2**128 - 1))  # zeros would stay
            self.elements(result, 32)[:32] = 0
            self.elements(result, 32)[: -(-len(picks) * size // 32)] = 255
        self.add(row(step, source, Operand(STEERING), result=result, size=size, count=count, repeats=3))
        moved = self.elements(source, size)[picks]
        self.elements(result, size)[: len(picks)] = by_bytes(moved) if step == "Transpose" else moved

    def transpose_rows(self, size):
        layouts = [(1, 16), (3, 1)]
        result, source = (Operand(one.address, *self.random.choice(layouts)) for one in self.operands(2, strided=False))
        self.add(row("TransposeRows", source, result=result, size=size, repeats=3))
        tiles = self.garbage[source.lanes(3, size, 16)].reshape(3, 16, -1, size)
        self.garbage[result.lanes(3, size, 16)] = by_bytes(tiles.swapaxes(1, 2).reshape(3, -1, size))

    def sort(self, size):
        """Sorts four groups, one of which may have a garbage key, and merges their heads."""
        merged, result, indexes = self.operands(3, strided=False)
        keys = self.numbers.integers(1, 40, 128).astype(f"f{size}")
        self.constant(KEYS, keys)
        spoiled = self.random.random() < 0.2
        if spoiled:
            self.add(row("Copy", Operand(4 * SIZE), result=Operand(KEYS), size=size, mask=4))
        self.add(row("Sort", Operand(KEYS), indexes, result=result, size=size, repeats=4))
        order = np.argsort(-keys.reshape(4, 32), kind="stable") + 32 * np.arange(4)[:, None]
        records = self.elements(result, 8)[:128].reshape(4, 32, 8)
        records[..., :size], records[..., size:4], records[..., 4:] = 0, 255, self.elements(indexes, 4)[order]
        records[0] |= 255 if spoiled else 0
        count = self.random.randint(1, 32)
        self.add(row("Merge", result, result=merged, size=size, count=count))
        heads = records[:, :count].reshape(-1, 8)[np.argsort(-keys[order[:, :count]].ravel(), kind="stable")]
        self.elements(merged, 8)[: 4 * count] = 255 if spoiled else heads


@pytest.mark.parametrize("seed", SEEDS)
def test_garbage_is_followed_exactly(seed):
    kernel = Kernel(seed)
    steps = (
        ["copy_in", "lanewise"] * 4
        + ["move"] * 3
        + ["copy_local", "accumulate", "cast", "compare", "reduce", "transpose_rows", "sort"]
    )
    probes = 0
    for _ in range(100):
        before = kernel.garbage.copy()
        step = kernel.random.choice(steps)
        getattr(kernel, step)(kernel.random.choice([2, 4]))
        assert kernel.fault_using(~kernel.garbage) is None, step
        for bits in (kernel.garbage & ~before, kernel.garbage):
            for bit in kernel.numbers.permutation(np.flatnonzero(unpack(bits)))[:3]:
                probes += 1
                fault = kernel.fault_using(np.packbits(np.arange(8 * SIZE) == bit, bitorder="little"))
                assert fault is not None, step
                assert fault.kind == "uninitialized", fault
    assert probes > 100
