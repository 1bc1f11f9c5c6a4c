"""ar.config, and calls among threads, tasks, forks and signals."""

import asyncio
import concurrent.futures
import gc
import multiprocessing
import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.settings import Settings, current
from helpers import SANITIZERS, check, eager_copies, instruction_set, random_array


def cores():
    return ar.plan("reduce_max", (48 * 40, 2**16), "int64", axes=1).block_dim


def check_a_threaded_launch(seed):
    x = random_array((64, 2048), "float32", seed)
    check("reduce_max", x, axes=None)
    check("argmax", x, axis=0)
    check("topk", x[:, ::2], k=3)


def test_a_nested_block_inherits_and_restores():
    with ar.config(cores=4, check=False):
        with pytest.raises(KeyError), ar.config(threads=1):  # noqa: PT012
            assert current() == Settings(cores=4, check=False, threads=1)
            raise KeyError
        assert current() == Settings(cores=4, check=False)
        with ar.config(cores=None):
            assert cores() == 48
    assert current() == Settings()


def test_one_config_serves_many_blocks():
    few = ar.config(cores=4)
    with few, ar.config(cores=2), few:
        assert cores() == 4
    with ar.config(check=False), few:
        assert current() == Settings(cores=4, check=False)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(few(lambda _: cores()), range(8))) == [4] * 8
    assert current() == Settings()


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"soc": "Ascend310P3"}, ValueError, "Ascend310P3' is not supported.*Ascend910B2"),
        ({"cores": 0}, ValueError, r"cores is 0, but must be in \[1, 48\]"),
        ({"cores": 41, "soc": "Ascend910B3"}, ValueError, r"\[1, 40\]"),
        ({"cores": 2.0}, TypeError, "cores is 2.0"),
        ({"ub_bytes": 1024}, ValueError, r"ub_bytes is 1024, but must be in \[16384, 196608\]"),
        ({"threads": -1}, ValueError, "threads is -1"),
        ({"check": "off"}, TypeError, "check is 'off'"),
        ({"device": "gpu"}, ValueError, "device is 'gpu'"),
    ],
)
def test_bad_settings(settings, error, message):
    with pytest.raises(error, match=message):
        ar.config(**settings)


@pytest.mark.parametrize("name", _core.instruction_sets())
def test_no_setting_of_the_simulator_changes_a_result(name):
    with instruction_set(name):
        with ar.config(threads=1, check=False):
            check_a_threaded_launch(0)
        with ar.config(threads=3), eager_copies():
            check_a_threaded_launch(0)


def test_the_smallest_buffer_serves_all_but_top_k():
    with ar.config(ub_bytes=16384):
        for dtype in ("uint8", "bfloat16", "float64"):
            for axis in (0, 1):
                check("reduce_min", random_array((70, 900), dtype), axes=axis)
                check("argmax", random_array((70, 900), dtype), axis=axis)
        with pytest.raises(ValueError, match=r"ub_bytes is 16384, but this operator needs .* 32768"):
            ar.topk([3, 1, 2], 2)


def test_a_repeated_call_is_tiled_for_the_present_chip():
    x = random_array((96, 8192), "float32")
    for chip in ({}, {"cores": 5}, {"cores": 5, "ub_bytes": 16384}, {"soc": "Ascend910B4"}, {}):
        with ar.config(**chip), ar.profile() as profile:
            check("reduce_max", x, axes=1)
            planned = ar.plan("reduce_max", x.shape, x.dtype, axes=1)
        assert profile.launches[0].block_dim == planned.block_dim


def test_eight_threads_keep_their_own_settings_and_results():
    together = threading.Barrier(8)

    def work(count):
        assert current() == Settings()
        with ar.config(cores=count):
            together.wait(60)
            check_a_threaded_launch(count)
            return cores()

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(1, 9))) == list(range(1, 9))


def test_tasks_keep_their_own_settings():
    async def work(count):
        with ar.config(cores=count):
            await asyncio.sleep(0)
            return cores()

    async def both():
        return await asyncio.gather(work(2), work(5))

    assert asyncio.run(both()) == [2, 5]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("tsan" in SANITIZERS, reason="it sees no synchronisation after a fork")
def test_calls_work_after_a_fork():
    check_a_threaded_launch(0)  # so that there are workers for the child to lose
    child = multiprocessing.get_context("fork").Process(target=check_a_threaded_launch, args=(1,), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    check_a_threaded_launch(2)


def test_a_signal_stops_a_launch_and_the_next_call_works():
    x = np.zeros(2**24, np.int64)  # sorting it takes many seconds

    def interrupt(signum, frame):
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with ar.profile() as profile, pytest.raises(KeyboardInterrupt):
            ar.topk(x, x.size)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert not profile.launches  # it did not run to its end first
    check_a_threaded_launch(0)


def test_calls_leak_no_objects():
    x = random_array((3, 4, 5), "float32")

    def calls():
        ar.reduce_max(x.T, [1])
        ar.argmax(x[::2])
        ar.topk(x, 2, index_dtype="int32")
        with pytest.raises(ValueError):
            ar.topk(x, 9)

    tracemalloc.start()
    try:
        sizes = []
        for _ in range(2):
            for _ in range(500):
                calls()
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[1] - sizes[0] < 4000


def test_a_fault_survives_pickling():
    fault = pickle.loads(pickle.dumps(ar.KernelFault("report", "leak", "add.cpp", 7)))
    assert (str(fault), fault.kind, fault.file, fault.line) == ("report", "leak", "add.cpp", 7)


@pytest.mark.parametrize("soc", ["910B3", "ascend910b3", "910_9372", "910_9363"])
def test_a_chip_goes_by_its_short_name_too(soc):
    with ar.config(soc=soc):
        assert ar.plan("reduce_max", (4800, 32000), "int64", axes=1).block_dim == 40


def test_the_910b2c_is_estimated_like_the_910b2():
    times = []
    for soc in ("Ascend910B2", "Ascend910B2C", "Ascend910_9363"):
        with ar.config(soc=soc), ar.profile() as profile:
            ar.reduce_max(np.ones((512, 4096), np.float32), 1)
        times.append(profile.time_us)
    assert times[0] == times[1] < times[2]
