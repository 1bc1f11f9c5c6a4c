"""Turning off any of the simulator's fast paths changes no value, no fault and no estimate.

The tests in instructions/ and the random kernels in faults/ also run with and without the fast paths, each time against
an independent model.
"""

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.functions import FUNCTIONS
from ascend_reduce.settings import override
from helpers import hostile_array, random_array
from simulator.faults import test_fault_examples as examples
from simulator.faults.interpreter import Operand, fault_in, row

ALL = tuple(_core.fast_paths())
each_switch = pytest.mark.parametrize("off", [*((name,) for name in ALL), ALL], ids=[*ALL, "all"])

# Long rows, short rows of odd lengths and columns. On two cores, each core repeats its calls for several large tiles.
SHAPES = [((6, 40_001), 1), ((300, 1_003), 1), ((2_003, 91), 1), ((3_001, 8), 1), ((331, 793), 0)]
CALLS = [
    (op, shape, dtype, {"axes" if op == "reduce_max" else "axis": axis, **more})
    for op, more in [("reduce_max", {}), ("argmin", {}), ("topk", {"k": 5})]
    for shape, axis in SHAPES
    for dtype in ("bfloat16", "float32", "int8", "uint16", "int64")
]
INPUTS = {
    (shape, dtype): [make(shape, dtype) for make in (random_array, hostile_array)] for _, shape, dtype, _ in CALLS
}


def values_and_estimates():
    found = []
    for op, shape, dtype, arguments in CALLS:
        for x in INPUTS[shape, dtype]:
            with ar.config(cores=2), ar.profile() as profile:
                result = FUNCTIONS[op](x, **arguments)
            found.append(([part.tobytes() for part in (result if op == "topk" else [result])], profile.to_dict()))
    return found


@pytest.fixture(scope="module")
def with_fast_paths():
    return values_and_estimates()


@pytest.mark.parametrize(
    "off", [ALL, *(pytest.param((name,), marks=pytest.mark.slow) for name in ALL)], ids=["all", *ALL]
)
def test_operators_give_the_same_values_and_estimates(with_fast_paths, off):
    with override(disabled_fast_paths=off):
        assert values_and_estimates() == with_fast_paths


@pytest.fixture(scope="module", params=[False, True], ids=["explicit", "auto_sync"])
def example_kernel(request):
    return ar.sim.build(examples.SOURCE, entry="example", auto_sync=request.param)


def outcome(kernel, example, fixed):
    try:
        return examples.run(kernel, example, fixed=fixed)
    except ar.KernelFault as fault:
        return str(fault)


def test_every_example_gives_the_same_report(example_kernel):
    for example in examples.EXAMPLES:
        if example.kind == "deadlock":  # These take long, and no fast path has a part in them.
            continue
        with ar.config(threads=1):  # The number of instructions in a poll depends on the host's threads.
            expected = [outcome(example_kernel, example, fixed) for fixed in (False, True)]
            for off in [*((name,) for name in ALL), ALL]:
                with override(disabled_fast_paths=off):
                    assert [outcome(example_kernel, example, fixed) for fixed in (False, True)] == expected, off


WHOLE = 2**128 - 1
EVEN_BLOCKS, ODD_BLOCKS = Operand(0, 2, 16), Operand(32, 2, 16)


def fill(operand, repeats=2):
    return row("Duplicate", result=operand, repeats=repeats, mask=WHOLE)


def copy(source, result):
    return row("Copy", source, result=result, repeats=2, mask=WHOLE)


def race_after_a_repeated_sequence():
    """The two fills are found to have no race three times. Then another instruction comes before the second one."""
    barrier = row("Barrier", Operand(1))
    return [fill(EVEN_BLOCKS), fill(ODD_BLOCKS), barrier] * 3 + [copy(ODD_BLOCKS, Operand(4096)), fill(ODD_BLOCKS)]


def garbage_after_a_clean_read():
    """The even blocks are found clean between odd blocks of garbage. Then garbage is copied into them."""
    drain = row("Drain")
    read = [copy(EVEN_BLOCKS, Operand(4096)), drain, row("GetValue", Operand(4096)), drain]
    return [fill(EVEN_BLOCKS), drain, *read * 3, copy(Operand(8192), EVEN_BLOCKS), drain, *read]


def race_with_one_of_many_columns():
    """Nothing waits for 400 copies to different columns of a matrix. Then an early column is written again."""
    columns = [Operand(8 * column, repeat_stride=4096 - 4) for column in [*range(400), 7]]
    copies = [row("CopyOut", Operand(0, repeat_stride=0), result=column, count=4, repeats=4) for column in columns]
    return [fill(Operand(0)), row("Drain"), *copies]


def race_with_a_transpose():
    transpose = row("TransposeRows", Operand(0, 1, 16), result=Operand(4096, 3, 1), repeats=2)
    return [fill(Operand(0), 4), row("Drain"), transpose, row("GetValue", Operand(4096 + 96))]


@each_switch
@pytest.mark.parametrize(
    ("make_rows", "kind"),
    [
        (race_after_a_repeated_sequence, "pipe-race"),
        (garbage_after_a_clean_read, "uninitialized"),
        (race_with_one_of_many_columns, "pipe-race"),
        (race_with_a_transpose, "pipe-race"),
    ],
)
def test_a_fault_behind_a_warm_cache_gives_the_same_report(make_rows, kind, off):
    rows, memory = make_rows(), np.zeros(1 << 15, np.uint8)
    expected = fault_in(rows, memory)
    assert expected.kind == kind, expected
    with override(disabled_fast_paths=off):
        assert str(fault_in(rows, memory)) == str(expected)


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="no fast path named 'eager'"), override(disabled_fast_paths=("eager",)):
        pass
