"""Each rule of the timing model, on a stream of instructions whose time can be worked out by hand."""

import enum
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.profiling.launch import pessimistic

SOURCE = Path(__file__).with_name("probes.cpp")
TILE = 32 * 1024
MHZ = 1800
MIB = 1 << 20

Probe = enum.IntEnum(
    "Probe",
    "NOTHING CHAIN INDEPENDENT OPERANDS SCALAR_LOOP SCALAR_AFTER_VECTOR SCALAR_GLOBAL READ READ_TWICE SHORT_BURSTS "
    "WRITE OVERLAP SERIAL FULL_QUEUE UNEVEN SHORT_WRITES ADJACENT_WRITES SHARED_LINE QUEUE SCALAR_BETWEEN_VECTORS "
    "LONG_TILING",
    start=0,
)


@pytest.fixture(scope="module")
def run():
    kernel = ar.sim.build(SOURCE, entry="probes")

    def launch(probe, n=0, parameter=0, blocks=1, soc="Ascend910B2", x=None, **options):
        x = np.zeros(4 * MIB, np.uint8) if x is None else x
        with ar.config(check=False, soc=soc), ar.profile(**options) as prof:
            kernel.launch(blocks, x, int(probe), n, parameter)
        return prof.launches[0]

    return launch


def work_us(launch):
    return launch.busiest_core.work_us


def cycles_each(launch, n):
    return work_us(launch) * MHZ / n


@pytest.mark.parametrize(("blocks", "us"), [(1, 1.2), (4, 1.2), (8, 1.5), (40, 3.9)])
def test_cores_start_one_after_another(run, blocks, us):
    assert run(Probe.NOTHING, blocks=blocks).time_us == pytest.approx(us, abs=0.01)


@pytest.mark.parametrize("probe", [Probe.SCALAR_GLOBAL, Probe.QUEUE])
@pytest.mark.parametrize(("blocks", "delay_us"), [(1, 0), (4, 0), (24, 3.24), (48, 7.128)])
def test_a_cold_start_delays_every_core_of_a_kernel_that_sets_itself_up(run, probe, blocks, delay_us):
    cold, warm = (run(probe, 1, blocks=blocks, l2=l2) for l2 in ("cold", "warm"))
    bare = run(Probe.READ, 1, blocks=blocks)
    starts = [core.start_us for core in bare.cores]
    assert [core.start_us for core in warm.cores] == starts
    assert [core.start_us - delay_us for core in cold.cores] == pytest.approx(starts)


def test_blocks_beyond_the_cores_wait_for_one(run):
    launch = run(Probe.CHAIN, 1000, blocks=49)
    assert (launch.block_dim, len(launch.cores)) == (49, 48)
    assert launch.cores[0].work_us == pytest.approx(2 * launch.cores[1].work_us, rel=0.01)
    assert launch.limit.startswith("Vector work")
    assert {piece.core for piece in launch.slices()} == set(range(48))


def test_only_dependent_instructions_wait_for_the_latency(run):
    assert cycles_each(run(Probe.CHAIN, 1000), 1000) == pytest.approx(16 + 24, rel=0.01)
    assert cycles_each(run(Probe.INDEPENDENT, 1000), 1000) == pytest.approx(16, rel=0.01)


@pytest.mark.parametrize(("offset", "per_repeat"), [(0, 1), (8192 + 64, 1), (8192, 2), (8192 + 8, 2)])
def test_two_sources_in_one_bank_group_take_turns(run, offset, per_repeat):
    launch = run(Probe.OPERANDS, 1000, offset)
    assert cycles_each(launch, 1000) == pytest.approx(64 * per_repeat + 22, rel=0.01)
    assert launch.lines[0].bank_us * MHZ == pytest.approx(1000 * 64 * (per_repeat - 1))


def test_the_costliest_line_is_the_kernels_own(run):
    launch = run(Probe.OPERANDS, 1000, 8192)
    line = launch.lines[0]
    assert (Path(line.file).name, line.op, line.pipe, line.count) == (SOURCE.name, "Max", "V", 1000)
    assert "// operands" in SOURCE.read_text().splitlines()[line.line - 1]
    assert launch.limit.startswith(f"Vector work limits it, above all Max at {line.place} with its bank conflicts")


def test_a_scalar_loop_is_not_free(run):
    launch = run(Probe.SCALAR_LOOP, 1_000_000)
    assert cycles_each(launch, 1_000_000) == pytest.approx(20, rel=0.001)
    assert launch.instructions["GetValue"] == launch.instructions["SetValue"] == 1_000_000
    assert launch.limit.startswith("Scalar work")


def test_a_scalar_read_waits_for_the_vector_instruction_that_feeds_it(run):
    feeding, other = (run(Probe.SCALAR_AFTER_VECTOR, 100, at) for at in (2 * 8192, 0))
    assert cycles_each(feeding, 100) > cycles_each(other, 100) + 40


def test_a_scalar_read_does_not_wait_for_vector_work_on_both_sides_of_it(run):
    between, beyond = (run(Probe.SCALAR_BETWEEN_VECTORS, 100, at) for at in (8192, 3 * 8192))
    assert between.time_us == beyond.time_us < run(Probe.SCALAR_BETWEEN_VECTORS, 100, 0).time_us


def test_scalar_reads_of_global_memory_miss_once_a_line(run):
    near, far = (cycles_each(run(Probe.SCALAR_GLOBAL, 1600, step), 1600) for step in (1, 16))
    assert far - 10 == pytest.approx(16 * (near - 10), rel=0.01)
    assert far - 10 == pytest.approx(0.27 * MHZ)


def test_reading_a_long_tiling_misses_once_for_each_512_bytes(run):
    long, short = run(Probe.LONG_TILING, 1), run(Probe.SCALAR_GLOBAL, 1)
    assert long.time_us - short.time_us == pytest.approx(3 * 0.27, abs=0.01)


def test_one_core_is_held_by_its_port_and_many_by_hbm(run):
    x = np.zeros(48 * 64 * TILE, np.uint8)
    one, many = run(Probe.READ, 64, x=x), run(Probe.READ, 64, blocks=48, x=x)
    assert 64 * TILE / work_us(one) == pytest.approx(85e3, rel=0.02)
    assert one.limit.startswith("Copying in")
    assert x.size / many.time_us == pytest.approx(1.4e6, rel=0.04)
    assert many.limit.startswith("Memory bandwidth")
    assert many.memory.bytes_read == many.memory.hbm_bytes == x.size


def test_a_warm_cache_is_faster(run):
    x = np.zeros(48 * 64 * TILE, np.uint8)
    warm = run(Probe.READ, 64, blocks=48, x=x, l2="warm")
    assert (warm.memory.hbm_bytes, warm.conditions) == (0, "warm L2")
    assert warm.time_us < run(Probe.READ, 64, blocks=48, x=x).time_us / 3


@pytest.mark.parametrize(("mib", "fetches"), [(80, 1), (120, 2)])
def test_a_second_pass_hits_only_if_the_first_fits(run, mib, fetches):
    x = np.zeros(mib * MIB, np.uint8)
    launch = run(Probe.READ_TWICE, x.size // TILE, x=x, soc="Ascend910B4")  # 96 MiB of L2
    assert launch.memory.hbm_bytes == fetches * x.size


def test_writes_reach_hbm_only_when_they_are_evicted(run):
    x = np.zeros(100 * MIB, np.uint8)
    launch = run(Probe.WRITE, x.size // TILE, x=x, soc="Ascend910B4")
    assert (launch.memory.bytes_written, launch.memory.hbm_bytes) == (x.size, 4 * MIB)


@pytest.mark.parametrize(("size", "requested"), [(4, 128), (128, 128), (132, 256), (512, 512), (516, 1024)])
def test_bursts_are_rounded_up_to_requests(run, size, requested):
    memory = run(Probe.SHORT_BURSTS, 100, size).memory
    assert (memory.bytes_read, memory.hbm_bytes) == (100 * size, 100 * requested)


@pytest.mark.parametrize(
    ("probe", "size", "ns"),
    [
        (Probe.SHORT_WRITES, 4, 63),
        (Probe.SHORT_WRITES, 96, 63),
        (Probe.SHORT_WRITES, 128, 4.7),
        (Probe.SHORT_WRITES, 516, 8.5),
        (Probe.ADJACENT_WRITES, 4, 63),
        (Probe.ADJACENT_WRITES, 128, 4.7),
        (Probe.ADJACENT_WRITES, 516, 63),
    ],
)
def test_writing_a_part_of_a_sector_holds_its_line_and_a_short_burst_its_pipe_too(run, probe, size, ns):
    short, long = (work_us(run(probe, n, size)) for n in (64, 320))
    assert 1000 * (long - short) / 256 == pytest.approx(ns, rel=0.02)


def test_cores_that_read_one_line_take_turns(run):
    alone, together = (run(Probe.SHARED_LINE, 1000, 64, blocks=blocks, l2="warm") for blocks in (1, 4))
    assert cycles_each(alone, 1000) == pytest.approx(21, rel=0.02)
    assert work_us(together) == pytest.approx(4 * 35, rel=0.02)


def test_the_hosts_alignment_makes_no_difference(run):
    x = np.zeros(MIB + 64, np.uint8)
    assert len({run(Probe.SHORT_BURSTS, 100, 512, x=x[shift : shift + MIB]).time_us for shift in (0, 32, 64)}) == 1


def test_pipes_overlap_unless_they_are_drained(run):
    overlapped, serial = run(Probe.OVERLAP, 100), run(Probe.SERIAL, 100)
    assert work_us(overlapped) == pytest.approx(overlapped.cores[0].active_us["MTE2"], rel=0.01)
    assert work_us(serial) == pytest.approx(sum(serial.cores[0].active_us.values()), rel=0.03)
    assert serial.limit.startswith("Pipes that wait for each other")


def test_a_full_queue_holds_back_the_next_copy(run):
    def copy_start(n):
        launch = run(Probe.FULL_QUEUE, n)
        start = next(piece.start_us for piece in launch.slices() if piece.pipe == "MTE2")
        return (start - launch.cores[0].start_us) * MHZ

    assert copy_start(20) < 20 * 12
    assert copy_start(132) == pytest.approx(100 * (128 + 24), rel=0.02)


def test_sync_all_waits_for_the_slowest_core(run):
    launch = run(Probe.UNEVEN, 1000, blocks=4)
    assert [core.end_us for core in launch.cores] == [launch.time_us] * 4
    assert launch.cores[0].barrier_us == pytest.approx(2)
    assert launch.cores[1].barrier_us == pytest.approx(2 + work_us(launch), rel=0.01)
    assert launch.balance == pytest.approx(0.25, abs=0.01)
    assert "the mean core has only 25%" in launch.limit


def test_a_constant_can_be_scaled(run):
    plain = run(Probe.UNEVEN, blocks=4)
    assert plain.limit.startswith("Starting the cores and SyncAll")
    for factor in (0.5, 2):
        scaled = run(Probe.UNEVEN, blocks=4, scale={"sync_all": factor})
        assert scaled.time_us - plain.time_us == pytest.approx(2 * (factor - 1))


def test_scaling_a_rate_scales_its_cost(run):
    assert work_us(run(Probe.READ, 100, scale={"miss_rate": 2})) == pytest.approx(
        2 * work_us(run(Probe.READ, 100)), 0.01
    )


@pytest.mark.parametrize("probe", list(Probe)[1:])
def test_the_pessimistic_setting_is_slower_and_the_optimistic_one_faster(run, probe):
    fast, plain, slow = (
        run(probe, 64, 128, scale=scale) for scale in (dict.fromkeys(pessimistic(), 0.5), None, "unkind")
    )
    assert fast.time_us < plain.time_us < slow.time_us
    assert slow.conditions == "cold L2, pessimistic constants"


def test_a_slower_clock_slows_vector_work(run):
    slow = run(Probe.CHAIN, 100, soc="Ascend910B4")
    assert work_us(slow) == pytest.approx(work_us(run(Probe.CHAIN, 100)) * 1.8 / 1.5)
