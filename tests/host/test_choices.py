"""The planners' costs agree with the timing model, and their choices are close to the best that they could make."""

import importlib
import re
from pathlib import Path

import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from helpers import random_array
from strategies import STRATEGIES, can_serve, forced

ROOT = Path(__file__).parents[2]
ALLOWED_REGRET = 1.05


def test_the_planners_hardware_figures_are_those_of_the_timing_model():
    text = (ROOT / "op_host" / "planner" / "cost_model.h").read_text(encoding="utf-8")
    planner = {name: float(value) for name, value in re.findall(r"constexpr double k(\w+) = ([\d.]+);", text)}
    model = {row["name"]: row["value"] for row in _core.timing_constants()}
    ghz, cores = 1.8, 48  # These are those of the default chip.
    expected = {
        "Launch": model["launch"] * ghz,
        "CoreStart": model["launch_per_core"] * ghz,
        "ColdStart": model["cold_start"] * ghz,
        "PartialWrite": model["partial_write"] * ghz,
        "SyncAll": model["sync_all"] * ghz,
        "CopyLatency": model["miss_head"] * ghz + model["copy_issue"],
        "CopyIssue": model["read_copy"],
        "CoreReadRate": model["miss_rate"] / ghz,
        "CoreWriteRate": model["write_rate"] / ghz,
        "ChipReadRate": model["hbm_rate"] * cores,
        "Burst": model["burst"],
        "UnalignedSlowdown": model["unaligned"],
    }
    assert {name: planner[name] for name in expected} == pytest.approx(expected, rel=0.02)


def estimate(case, x):
    with ar.config(check=False), ar.profile(max_bytes=2**33) as profile:
        getattr(ar, case.op)(x, **case.arguments)
    return profile.time_us


@pytest.mark.slow
def test_no_other_strategy_is_much_faster_on_the_shapes_of_real_models(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    regrets, rivals = [], 0
    for case in importlib.import_module("benchmarks.estimates.workloads").cases():
        x = case.make()
        chosen = estimate(case, x)
        for name in STRATEGIES[case.family]:
            if can_serve(name, case.op, x.shape, x.dtype, **case.arguments):
                rivals += 1
                with forced(name):
                    if chosen > ALLOWED_REGRET * (time_us := estimate(case, x)):
                        regrets.append(f"{case.name} takes {chosen:.1f} us, but {time_us:.1f} us by {name}")
    assert not regrets, "\n".join(regrets)
    assert rivals > 300


def test_the_first_index_costs_no_more_than_the_last():
    x = random_array((120_000, 32), "float32")
    times = []
    for last in (False, True):
        with ar.config(check=False), ar.profile(max_bytes=2**33) as profile:
            ar.argmax(x, 1, select_last_index=last)
        times.append(profile.time_us)
    assert times[0] <= 1.01 * times[1]
