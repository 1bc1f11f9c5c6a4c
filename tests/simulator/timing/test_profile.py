"""ar.profile and the profile command, on the operators."""

import asyncio
import inspect
import itertools
import json
import re
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.cli import main
from ascend_reduce.samples import random_array

X = random_array((96, 8192), np.float32)
COMMAND = ["profile", "reduce_max", "--shape", "96x8192", "--axes", "1"]


def profiled(**options):
    with ar.profile(**options) as prof:
        ar.reduce_max(X, 1)
    return prof


def test_figures_are_summed_over_the_launches():
    with ar.profile() as prof:
        assert (prof.time_us, prof.floor_us, str(prof)) == (0, 0, "No kernel was launched.")
        y = ar.reduce_max(X, 1)
        once = prof.time_us
        ar.reduce_max(X, 1)
    ar.reduce_max(X, 1)
    np.testing.assert_array_equal(y, X.max(1))
    assert len(prof.launches) == 2
    assert prof.time_us == 2 * once
    assert prof.floor_us == pytest.approx(2 * (10 + (X.nbytes + y.nbytes) / 1.4e6), rel=1e-4)
    assert prof.launches[0].memory.bytes_read >= X.nbytes


def test_a_profile_that_is_entered_again_adds_on():
    prof = ar.profile()
    for axis in (0, 1):
        with prof:
            ar.reduce_max(X, axis)
        ar.argmax(X)
        assert len(prof.launches) == axis + 1
    assert prof.launches[1].time_us == profiled().time_us


def test_the_estimate_does_not_depend_on_how_the_host_runs_it():
    found = []
    for check, threads in itertools.product((True, False), (1, 2, 5)):
        with ar.config(check=check, threads=threads):
            found.append(profiled().to_dict())
    assert all(each == found[0] for each in found)


def test_a_block_sees_its_own_thread_only():
    with ar.profile() as prof:
        other = threading.Thread(target=profiled)
        other.start()
        other.join()
    assert prof.launches == []


def test_tasks_keep_their_launches_apart():
    async def launch(times):
        with ar.profile() as prof:
            for _ in range(times):
                await asyncio.sleep(0)
                ar.reduce_max(X[0])
        return len(prof.launches)

    async def both():
        return await asyncio.gather(launch(2), launch(3))

    assert asyncio.run(both()) == [2, 3]


def test_blocks_nest_with_each_other_and_with_config():
    with ar.profile() as outer, ar.config(soc="Ascend910B3"):
        inner = profiled(l2="warm")
        ar.reduce_max(X, 1)
    assert [(launch.chip, launch.conditions) for launch in outer.launches] == [
        ("Ascend910B3", "warm L2"),
        ("Ascend910B3", "cold L2"),
    ]
    assert inner.time_us == outer.launches[0].time_us


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"l2": "hot"}, ValueError, "'hot'.*'cold' or 'warm'"),
        ({"scale": "cruel"}, ValueError, "'cruel'.*'unkind'"),
        ({"scale": 2}, TypeError, "scale is 2"),
        ({"scale": {"sync_all": "2"}}, TypeError, "numbers"),
        ({"scale": {"hbm_rate": 2}}, ValueError, "'hbm_rate'.*sync_all"),
        ({"scale": {"sync_all": 0}}, ValueError, "0.01 to 100"),
        ({"scale": {"sync_all": float("nan")}}, ValueError, "0.01 to 100"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        profiled(**options)


def test_the_report_has_every_figure():
    prof = profiled()
    launch = prof.launches[0]
    text = " ".join(str(prof).split())
    for part in (
        "estimated",
        f"{prof.time_us:.2f} us",
        launch.limit,
        "MTE2",
        "3.0 MiB copied in",
        launch.lines[0].place,
    ):
        assert part in text
    assert f"CopyIn {launch.instructions['CopyIn']:,}" in text


def test_the_trace_agrees_with_the_figures(tmp_path):
    with ar.profile() as prof:
        ar.reduce_max(X, 1)
        ar.reduce_max(X, 0)
    path = tmp_path / "a 'trace' 追踪.json"
    prof.save_trace(path)
    events = json.loads(path.read_text())["traceEvents"]
    names = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            tracks[event["pid"], event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
            file, _, line = event["args"]["source"].rpartition(":")
            assert event["name"].endswith(f" {Path(file).name}:{line}")
    assert {names[track] for track in tracks} == {"S", "V", "MTE2", "MTE3"}
    assert len({core for core, _ in tracks}) == max(len(launch.cores) for launch in prof.launches)
    for spans in tracks.values():
        assert all(end <= start + 1e-9 for (_, end), (start, _) in itertools.pairwise(spans))
    assert max(spans[-1][1] for spans in tracks.values()) == pytest.approx(prof.time_us, abs=0.05)
    copying = sum(end - start for track, spans in tracks.items() if names[track] == "MTE2" for start, end in spans)
    active = sum(core.active_us["MTE2"] for launch in prof.launches for core in launch.cores)
    assert copying == pytest.approx(active, rel=0.01)


def test_an_empty_profile_has_an_empty_trace(tmp_path):
    with ar.profile() as prof:
        pass
    prof.save_trace(tmp_path / "trace.json")
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"] == []


def test_the_command_prints_the_report_or_json(capsys, tmp_path):
    assert main([*COMMAND, "--trace", str(tmp_path / "trace.json")]) == 0
    assert "times the floor" in capsys.readouterr().out
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert main([*COMMAND, "--json", "--l2", "warm", "--unkind"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["time_us"] == profiled(l2="warm", scale="unkind").time_us


def test_the_command_names_a_bad_option(capsys, tmp_path):
    assert main([*COMMAND, "--scale", "speed=2"]) == 2
    assert "'speed'" in capsys.readouterr().err
    assert main([*COMMAND, "--trace", str(tmp_path / "absent" / "trace.json")]) == 2
    assert "absent" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_draws_the_timeline(tmp_path):
    image = pytest.importorskip("matplotlib.image")
    assert main([*COMMAND, "--plot", str(tmp_path / "timeline.png")]) == 0
    pixels = image.imread(tmp_path / "timeline.png")[..., :3]
    assert np.mean(np.ptp(pixels, axis=-1) > 0.3) > 0.01  # the slices are its only colour


def test_the_lines_of_our_operators_name_their_callers():
    with ar.profile() as profile:
        ar.reduce_max(np.zeros((64, 20_000), np.float32), [1])
    costliest = profile.launches[0].lines[0]
    assert costliest.file.endswith("op_kernel/common/copy.h")
    assert any("op_kernel/reduce/" in file for file, _ in costliest.callers)


def test_a_profiles_memory_has_a_limit(tmp_path):
    x = np.zeros((64, 20_000), np.float32)
    with ar.profile(max_bytes=2**18) as profile:
        for _ in range(40):
            ar.reduce_max(x, [1])
    first, *_, last = profile.launches
    assert (last.time_us, last.instructions) == (first.time_us, first.instructions)
    assert next(first.slices())
    with pytest.raises(ValueError, match="has no timeline"):
        profile.save_trace(tmp_path / "trace.json")
    with ar.profile(max_bytes=1000), pytest.raises(MemoryError, match="raise max_bytes"):
        ar.reduce_max(x, [1])


def test_many_calls_print_one_short_table():
    line = inspect.currentframe().f_lineno
    with ar.profile() as profile:
        for step in range(30):
            ar.topk(X[:2], np.int64(5), largest=False, index_dtype="int64")
            ar.argmax(X[0, : 10 + step])
            ar.reduce_max(X[: 1 + step % 2], (1,))
    heading, _, *rows, _ = str(profile).splitlines()
    assert heading == f"90 calls on Ascend910B2, cold L2: {profile.time_us:,.2f} us (estimated, not measured)"
    cells = [re.split(r" {2,}", row.strip()) for row in rows]
    assert {(count, call, Path(place).name) for count, *_, call, place in cells} == {
        ("30", "topk(float32[2, 8192], k=5, largest=False)", f"test_profile.py:{line + 3}"),
        ("30", "argmax(float32[10..39])", f"test_profile.py:{line + 4}"),
        ("15", "reduce_max(float32[1, 8192], axes=[1])", f"test_profile.py:{line + 5}"),
        ("15", "reduce_max(float32[2, 8192], axes=[1])", f"test_profile.py:{line + 5}"),
    }
    times = [float(row[2]) for row in cells]
    assert times == sorted(times, reverse=True)
    assert sum(times) == pytest.approx(profile.time_us, abs=0.03)
    assert [row[3] for row in cells] == [f"{time / profile.time_us:.0%}" for time in times]
    assert profile.table(rows=2).splitlines()[-1].endswith("3 other kinds of call")
    top = profile.calls[0]
    assert (top.call.function, top.call.shape, top.count) == ("topk", (2, 8192), 30)
    assert top.time_us == pytest.approx(30 * profile.launches[0].time_us)
    report = profile.report(lines=0)
    assert report.count("times the floor") == report.count("the slowest of") == 4
    assert report.count("Legend") == 1


def test_a_call_with_several_launches_counts_once():
    with ar.profile() as profile:
        ar.argmax(X.reshape(96, 64, 128).transpose(2, 0, 1))
    [kind] = profile.calls
    assert (kind.count, kind.time_us, kind.slowest) == (1, profile.time_us, profile.launches)
    assert str(profile).count("times the floor") == len(profile.launches) > 1


def test_a_plan_comes_with_an_estimate(capsys):
    assert main(["plan", *COMMAND[1:]]) == 0
    assert f"An estimated {profiled().time_us:.2f} us" in capsys.readouterr().out
    assert main(["plan", "argmax", "--shape", "100000x100000"]) == 0
    assert "ascend-reduce profile" in capsys.readouterr().out
