"""Says in one sentence what limits a launch."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .launch import Launch

MOST = 0.7  # Whatever takes this share of the time is the limit.
NOTABLE = 0.2
WASTEFUL = 1.2  # bytes moved for each byte asked for


def describe_limit(launch: Launch) -> str:
    if launch.memory.busy_us >= MOST * launch.time_us:
        return _memory(launch)
    core = launch.busiest_core
    start = max(other.start_us for other in launch.cores)
    barrier = min(other.barrier_us for other in launch.cores)
    if start + barrier > core.work_us:
        what = "Starting the cores and SyncAll limit" if barrier else "Starting the cores limits"
        return f"{what} it, at {(start + barrier) / launch.time_us:.0%} of the time: there is little work to do."
    uneven = f", and the mean core has only {launch.balance:.0%} of its work" if launch.balance < MOST else ""
    return f"{_pipes(launch)} of the busiest core's time{uneven}."


def _memory(launch: Launch) -> str:
    memory = launch.memory
    waste = (memory.hbm_bytes + memory.l2_bytes) / (memory.bytes_read + memory.bytes_written)
    text = (
        f"Memory bandwidth limits it: the shared memory is busy for {memory.busy_us / launch.time_us:.0%} of the time"
    )
    if waste < WASTEFUL:
        return f"{text}."
    return f"{text}, and short or unaligned bursts and write-backs make it move {waste:.1f} times what is asked for."


def _pipes(launch: Launch) -> str:
    core = launch.busiest_core
    pipe, active = max(core.active_us.items(), key=lambda item: item[1])
    share = active / core.work_us
    if share < MOST:
        return f"Pipes that wait for each other limit it: even {pipe} is active for only {share:.0%}"
    if pipe == "S":
        line = max(launch.lines, key=lambda line: line.issue_us)
    else:
        line = max((line for line in launch.lines if line.pipe == pipe), key=lambda line: line.pipe_us)
    cause = {"S": "Scalar work", "V": "Vector work", "MTE2": "Copying in", "MTE3": "Copying out"}[pipe]
    banks = " with its bank conflicts" if line.bank_us > NOTABLE * line.cost_us else ""
    callers = f", called from {line.called_from}" if line.callers else ""
    return f"{cause} limits it, above all {line.op} at {line.place}{banks}{callers}: {pipe} is active for {share:.0%}"
