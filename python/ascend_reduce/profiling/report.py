"""A launch's profile as text."""

import textwrap

from .launch import PIPES, Launch

WIDTH = 118
LEGEND = """\
Legend
  floor         The time to start a kernel and stream its arguments from memory once. A kernel can be faster.
  block         One instance of the kernel, which runs on one core.
  pipes         The units of a core, which work at the same time: S is scalar, V is vector, MTE2 copies from global
                memory into the core, and MTE3 copies out.
  HBM, L2       The card's main memory, and the cache before it. A cold L2 starts without the arguments.
  balance       The mean work of the cores, as a share of the busiest core's.
  execute       How long the line's instructions keep their pipe busy.
  conflicts     The part of that time in which operands wait for the same bank of the unified buffer.
  issue         How long the scalar pipe takes to hand those instructions to their pipe."""


def format_launch(launch: Launch, lines: int) -> str:
    blocks = f"{launch.block_dim:,} block{'s' if launch.block_dim > 1 else ''}"
    counts = ", ".join(f"{op}\N{NO-BREAK SPACE}{count:,}" for op, count in launch.instructions.items())
    ratio = launch.time_us / launch.floor_us
    fields = {
        "estimate": f"{launch.time_us:,.2f} us, {ratio:.2f} times the floor of {launch.floor_us:,.2f} us",
        "limit": launch.limit,
        "pipes": _pipes(launch),
        "memory": _memory(launch),
        "balance": _balance(launch),
        "instructions": f"{sum(launch.instructions.values()):,}" + (f": {counts}" if counts else ""),
    }
    rows = [f"{launch.name} on {launch.chip}, {blocks}, {launch.conditions} (estimated, not measured)"]
    rows += [_field(name, text) for name, text in fields.items()]
    if launch.lines and lines:
        rows += ["", *_lines(launch, lines)]
    return "\n".join(rows)


def _field(name: str, text: str) -> str:
    label = f"  {name:<14}"
    wrapped = textwrap.fill(
        text,
        WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return wrapped.replace("\N{NO-BREAK SPACE}", " ")


def _size(nbytes: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if nbytes >> shift:
            return f"{nbytes / (1 << shift):.1f} {unit}"
    return f"{nbytes} B"


def _pipes(launch: Launch) -> str:
    mean = ", ".join(f"{pipe} {share:.0%}" for pipe, share in launch.pipe_shares.items())
    busiest = ", ".join(f"{pipe} {launch.busiest_core.active_us[pipe]:,.2f}" for pipe in PIPES)
    return f"active on average {mean}; on the busiest core {busiest} us"


def _memory(launch: Launch) -> str:
    memory = launch.memory
    return (
        f"{_size(memory.bytes_read)} copied in, {_size(memory.bytes_written)} out; "
        f"HBM moves {_size(memory.hbm_bytes)} and L2 {_size(memory.l2_bytes)}, busy for {memory.busy_us:,.2f} us"
    )


def _balance(launch: Launch) -> str:
    work = [core.work_us for core in launch.cores]
    barrier = sum(core.barrier_us for core in launch.cores) / len(work)
    return (
        f"{launch.balance:.0%}: cores work for {min(work):,.2f} to {max(work):,.2f} us; "
        f"the last starts at {max(core.start_us for core in launch.cores):,.2f} us"
        + (f"; SyncAll holds each for {barrier:,.2f} us on average" if barrier else "")
    )


def _lines(launch: Launch, count: int) -> list[str]:
    rows = [
        "  the kernel's costliest lines, with times in us for the block that spends most on each",
        f"  {'execute':>10} {'conflicts':>9} {'issue':>9} {'count':>10} {'blocks':>6}  {'pipe':<5}{'instruction':<16}"
        "line < its callers",
    ]
    for line in launch.lines[:count]:
        rows.append(
            f"  {line.pipe_us:>10,.2f} {line.bank_us:>9,.2f} {line.issue_us:>9,.2f} {line.count:>10,} "
            f"{line.blocks:>6}  {line.pipe:<5}{line.op:<16}{line.place}"
            + (f" < {line.called_from}" if line.callers else "")
        )
    return rows
