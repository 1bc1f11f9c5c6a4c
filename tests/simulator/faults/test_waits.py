"""Polls, cross-core flags, and finite loops that are neither. No verdict depends on the host's threads."""

import numpy as np
import pytest
from named_kernels import MARKS, fault_of, launch, zeros

import ascend_reduce as ar
from helpers import SANITIZERS


@pytest.fixture(autouse=True, params=[1, 3])
def _threads(request):
    with ar.config(threads=request.param):
        yield


@pytest.mark.parametrize("check", [True, False])
@pytest.mark.parametrize("name", ["Poll", "PollByPointer", "PollWithTimeout"])
def test_a_poll_orders_the_data_however_much_the_writer_does_afterwards(name, check):
    if SANITIZERS and name == "PollByPointer":
        pytest.skip("a real sanitizer takes the place of the hooks")
    for _ in range(10):
        copied = zeros(8)
        with ar.config(check=check):
            launch(name, 2, x=zeros(3016), y=ar.sim.output(zeros(8)), workspace=copied, n=3000)
        assert copied.tolist() == [9] * 8


def test_a_wait_does_not_excuse_reading_what_no_core_wrote():
    fault = fault_of("ExchangeInPairs", 2, y=ar.sim.output(zeros(32)), workspace=ar.sim.output(zeros(16)), n=2)
    assert "garbage reaches global memory" in str(fault)


def test_the_estimate_of_a_poll_is_repeatable():
    with ar.profile() as profile:
        for _ in range(10):
            launch("Poll", 2, x=zeros(3016), n=3000)
    assert len({each.time_us for each in profile.launches}) == 1


def test_polls_of_many_flags():
    launch("PollEachInTurn", 6)
    launch("ManyFlags", 2, x=zeros(3000), n=1500)


@pytest.mark.parametrize("reads", [1, 3, 300, 20_000])
def test_a_loop_that_ends_by_itself_is_a_race(reads):
    assert fault_of("ReadInALoop", 2, n=reads).kind == "core-race"


@pytest.mark.parametrize(("name", "blocks"), [("PollWithoutFlush", 2), ("SpinOnTheBuffer", 1)])
def test_an_endless_loop_is_a_deadlock(name, blocks):
    assert fault_of(name, blocks).kind == "deadlock"


@pytest.mark.parametrize(("name", "count"), [("RereadOneElement", 5_000_000), ("CountInTheBuffer", 5000)])
def test_a_finite_loop_is_no_deadlock(name, count):
    y = zeros(1)
    launch(name, x=zeros() + 1, y=y, n=count)
    assert y[0] == count


@pytest.mark.parametrize("name", ["ExchangeAmongAll", "ExchangeInPairs"])
def test_a_cross_core_flag_orders_the_work_of_its_pipe(name):
    copied = zeros(32)
    launch(name, 4, y=ar.sim.output(zeros(32)), workspace=copied)
    assert copied.tolist() == np.repeat([1, 0, 3, 2], 8).tolist()
    assert fault_of(name, 4, n=1).kind == "core-race"


def test_a_flag_for_a_pair_orders_only_that_pair():
    launch("ExchangeAmongAll", 4, n=2)
    assert fault_of("ExchangeInPairs", 4, n=2).kind == "core-race"


def test_a_wait_for_a_cross_core_flag_lasts_until_the_last_set():
    waits = {}
    for name in ("ExchangeAmongAll", "ExchangeInPairs"):
        with ar.profile() as profile:
            launch(name, 4)
        cores = profile.launches[0].cores
        waits[name] = [core.barrier_us > cores[3].work_us / 2 for core in cores]
    assert waits == {"ExchangeAmongAll": [True, True, True, False], "ExchangeInPairs": [False, False, True, False]}


def test_the_counter_of_a_cross_core_flag_holds_15():
    launch("SetManyTimes", 4, n=15)
    fault = fault_of("SetManyTimes", 4, n=16)
    assert (fault.kind, fault.line) == ("deadlock", MARKS["many sets"])


def test_every_core_must_set_a_cross_core_flag_and_wait_for_it():
    assert "Core 1 has ended" in str(fault_of("OneCoreSkipsTheFlag", 3, n=1))
    fault = fault_of("OneCoreSkipsTheFlag", 3)
    assert (fault.kind, fault.count) == ("leak", 2)
