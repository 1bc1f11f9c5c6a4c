"""Makes up kernels as tables for interpreter.cpp."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.settings import override

SOURCE = Path(__file__).with_suffix(".cpp")
STEPS = re.findall(r"k(\w+)", re.search(r"enum Step[^}]*", SOURCE.read_text())[0])


class Operand(NamedTuple):
    address: int = 0
    block_stride: int = 1
    repeat_stride: int = 8

    def lanes(self, repeats, size, blocks=8):
        """The address of every byte, as [repeat, lane, byte]."""
        repeat, block, byte = np.ogrid[:repeats, :blocks, :32]
        addresses = self.address + 32 * (repeat * self.repeat_stride + block * self.block_stride) + byte
        return addresses.reshape(repeats, -1, size)


def row(step, *sources, result=None, core=0, size=2, count=0, repeats=1, value=0, mask=0):
    operands = [*sources, *[Operand()] * (3 - len(sources)), result or Operand()]
    head = [STEPS.index(step), core, size, count, repeats, value, mask % 2**64, mask >> 64]
    return np.array([int(number) for part in (head, *operands) for number in part], np.uint64)


def enabled(mask, size):
    return np.array([mask >> lane & 1 for lane in range(256 // size)], bool)


def random_mask(random, size):
    lanes = 256 // size
    first, last = sorted(random.choices(range(lanes), k=2))
    scattered = random.getrandbits(lanes) & random.getrandbits(lanes)
    return random.choice([2**lanes - 1, 2 ** (last + 1) - 1, 2 ** (last + 1) - 2**first, scattered | 1 << first])


@functools.cache
def kernel():
    return ar.sim.build(SOURCE, entry="interpret", auto_sync=False)


def fault_in(rows, memory, cores=1):
    """Runs the rows, and returns their fault or None. The outcome must be the same with every fast path off."""
    fault = _launch(rows, memory, cores)
    every = tuple(_core.fast_paths())
    with override(disabled_fast_paths=tuple(name for name in every if name != "merged_rows")):
        assert str(_launch(rows, memory, cores)) == str(fault)
    # If a transpose has several races, this last switch may change which one the report describes.
    with override(disabled_fast_paths=every):
        assert _summary(_launch(rows, memory, cores)) == _summary(fault)
    return fault


def _summary(fault):
    """The kind, the line and the number of the instruction at which the kernel stopped."""
    return fault and (fault.kind, fault.line, re.findall(r"\(instruction (\d+)\)", str(fault))[-1])


def fault_in_tables(tables, memory):
    """Runs one table on each core. They must be equally long."""
    rows = np.array(tables)
    rows[:, :, 1] = np.arange(len(tables))[:, None]
    return _launch(rows, memory, len(tables), pitch=rows.shape[1])


def _launch(rows, memory, cores, pitch=0):
    try:
        kernel().launch(cores, memory, np.array(rows), pitch or len(rows), pitch)
    except ar.KernelFault as fault:
        return fault
    return None
