"""Plain pointers are checked like GetValue and SetValue, an access stays in its argument, and the stack has a limit."""

import numpy as np
import pytest
from named_kernels import MARKS, fault_of, launch, zeros

import ascend_reduce as ar
from helpers import SANITIZERS

pytestmark = pytest.mark.skipif(bool(SANITIZERS), reason="a real sanitizer takes the place of the hooks")


@pytest.mark.parametrize("check", [True, False])
def test_a_store_past_the_end_is_stopped_before_it_happens(check):
    whole = zeros(101)
    with ar.config(check=check):
        fault = fault_of("StoreEach", y=whole[:100], n=101)
    assert (fault.kind, fault.line) == ("out-of-bounds", MARKS["store"])
    assert 'argument "y", bytes [400, 404) of 400' in str(fault)
    assert whole.tolist() == [*range(100), 0]


def test_a_load_before_the_start_is_reported():
    assert 'argument "x", bytes [-4, 0)' in str(fault_of("LoadBefore"))


@pytest.mark.parametrize("index", [2**20, 2**27, 2**29])
def test_a_store_far_away_still_belongs_to_its_argument(index):
    assert f'argument "y", bytes [{4 * index},' in str(fault_of("StoreAt", n=index))


def test_a_read_only_argument_is_not_written():
    frozen = bytes(bytearray(64))
    assert fault_of("StoreEach", x=zeros() + 1, y=frozen, n=1).kind == "bad-parameter"
    assert frozen == bytes(64)


@pytest.mark.parametrize(("pitch", "words"), [(0, "another core writes|the same bytes"), (1, "one 64-byte line")])
def test_cores_race_through_pointers(pitch, words):
    with pytest.raises(ar.KernelFault, match=words) as caught:
        launch("AddInPlace", 4, n=pitch)
    assert {fault.kind for fault in caught.value.faults} == {"core-race"}
    y = zeros(64)
    launch("AddInPlace", 4, y=y, n=16)
    assert y[::16].tolist() == [1] * 4


def test_pointers_write_outputs_and_cannot_read_them_first():
    launch("StoreEach", y=ar.sim.output(zeros(10)), n=10)
    assert "bytes [36, 40)" in str(fault_of("StoreEach", y=ar.sim.output(zeros(10)), n=9))
    assert fault_of("AddInPlace", y=ar.sim.output(zeros(1))).kind == "uninitialized"


def test_pointers_take_about_as_long_as_tensors():
    times = []
    for name in ("StoreEach", "StoreEachByTensor"):
        with ar.profile() as profile:
            launch(name, y=zeros(10_000), n=10_000)
        times.append(profile.time_us)
    # The compiler reads x[0] again after each store, and that is timed too.
    assert 10 * profile.floor_us < times[1] <= times[0] < 3 * times[1]


def test_memcpy_and_memset_are_checked():
    x, y = np.arange(5, dtype=np.int32), zeros(8) - 1
    launch("CopyAndClear", x=x, y=ar.sim.output(y), n=5)
    assert y.tolist() == [0, 1, 2, 3, 4, 0, 0, 0]
    assert 'argument "x"' in str(fault_of("CopyAndClear", x=x[:4], y=y, n=5))
    assert 'argument "y"' in str(fault_of("CopyAndClear", x=x, y=y[:7], n=5))


def test_values_that_pass_through_calls():
    y = zeros(1)
    launch("PassStructByValue", x=np.array([1, 20, 300], np.int32), y=y)
    assert y[0] == 321
    halves = np.zeros(4, np.float16)
    launch("StoreResultsOfCalls", y=ar.sim.output(halves), n=4)
    assert halves.tolist() == [0, 0.5, 1, 1.5]


@pytest.mark.parametrize("threads", [1, 4])
def test_no_copy_is_lost_when_a_pointer_first_touches_its_argument(threads):
    for _ in range(20):
        y = zeros(16 * 256 + 1)
        with ar.config(threads=threads):
            launch("CopiesAndOneStore", 16, y=ar.sim.output(y), n=700)
        assert y.tolist() == [*np.repeat(np.arange(16), 256), -1]


def test_a_pointer_into_the_unified_buffer():
    x, y = np.arange(256, dtype=np.int32), zeros(8)
    x.flags.writeable = False
    launch("ReadBufferByPointer", x=x, y=y, n=200)
    assert y[0] == 200
    launch("WriteBufferByPointer", y=y)
    assert y.tolist() == list(range(1024, 1032))


@pytest.mark.parametrize(
    ("first", "index", "kind"), [(1, 0, "pipe-race"), (0, 250, "uninitialized"), (0, 256, "out-of-bounds")]
)
def test_a_pointer_into_the_unified_buffer_is_checked(first, index, kind):
    fault = fault_of("ReadBufferByPointer", x=zeros() + first, n=index)
    assert (fault.kind, fault.line) == (kind, MARKS["read of the buffer"])


@pytest.mark.parametrize("pitch", [1, 2])
def test_an_access_cannot_stray_into_the_next_argument(pitch):
    x, y = np.zeros((2, 256 if pitch == 1 else 384), np.int32)
    fault = fault_of("CopyOneBlockEach", 2, x=x, y=y, n=pitch)
    assert fault.kind == "out-of-bounds"
    assert 'argument "x"' in str(fault)
    assert not y.any()


def test_an_output_must_be_written_whole():
    launch("CopyCount", y=ar.sim.output(zeros(248)), n=248)
    launch("CopyCount", y=zeros(250), n=250)
    assert "bytes [992, 1000)" in str(fault_of("CopyCount", y=ar.sim.output(zeros(250)), n=250))
    assert "returns without writing anything" in str(fault_of("CopyCount", y=ar.sim.output(zeros(3)), n=3))


def test_an_output_must_be_cleared_before_it_is_added_to():
    y = zeros(8) + 50
    launch("AddAtomically", 4, y=ar.sim.output(y), n=1)
    assert y.tolist() == [4] * 8
    assert "an atomic write combines with garbage" in str(fault_of("AddAtomically", 4, y=ar.sim.output(y)))


def test_an_output_may_be_an_input_too():
    x = zeros(4) + 1
    launch("StoreEachByTensor", x=x, y=ar.sim.output(x), n=2)
    assert x.tolist() == [1, 2, 1, 1]


def test_what_cannot_be_an_output():
    with pytest.raises(ValueError, match="y is marked as an output, but is read-only"):
        launch("CopyCount", y=ar.sim.output(bytes(32)))
    with pytest.raises(TypeError, match="n is not a pointer"):
        launch("CopyCount", n=ar.sim.output(1))


def test_a_kernel_may_read_its_own_constant_table():
    y = zeros(8)
    with ar.profile() as profile:
        launch("ReadConstantTable", 1, y=y)
    assert y.tolist() == [2, 3, 5, 7, 11, 13, 17, 19]
    assert profile.launches[0].memory.bytes_read == 32


def test_the_stack_has_32_kib():
    launch("LargeFrame", n=24)
    for kib in (36, 4096):
        fault = fault_of("LargeFrame", n=kib)
        assert fault.kind == "out-of-bounds"
        assert "32 KiB of stack" in str(fault)
