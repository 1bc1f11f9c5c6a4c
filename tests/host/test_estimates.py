"""The calibration, and the benchmarks of estimated device time."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def estimates(*arguments):
    command = [sys.executable, "-m", "benchmarks.estimates", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)


def figures(*arguments):
    done = estimates(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_the_model_agrees_with_published_measurements():
    rows = figures("calibrate")
    for use, allowed in {"calibration": 0.10, "consulted": 0.15, "held out": 0.15}.items():
        errors = sorted(abs(row["error"]) for row in rows if row["use"] == use)
        assert errors[len(errors) // 2] <= allowed
    assert {row["family"] for row in rows if abs(row["error"]) > 0.30} <= {"shared reads in step"}


@pytest.mark.slow
def test_a_vendors_case_is_held_against_its_measurement():
    found = figures("vendor", "--op", "arg", "--match", "1023x1023")
    [case] = found["cases"]
    assert case["floor_us"] == pytest.approx(10 + (1023 * 1023 * 2 + 1023 * 8) / 1.4e6)
    assert found["groups"]["ArgMax"]["geometric_mean"] == pytest.approx(17.92 / case["time_us"])
    assert figures("vendor", "--op", "arg", "--match", "1023x1023", "--unkind")["cases"][0]["time_us"] > case["time_us"]


@pytest.mark.slow
def test_the_sweep_is_ranked():
    cases = figures("sweep", "--count", "60", "--max-mib", "1")["cases"]
    ratios = [case["over_floor"] for case in cases]
    assert len(ratios) == 60
    assert ratios == sorted(ratios, reverse=True)
    assert {case["group"] for case in cases} == {"reduce", "arg", "top_k"}


@pytest.mark.slow
def test_a_filter_that_leaves_nothing_is_an_error():
    done = estimates("cases", "--match", "no such case")
    assert (done.returncode, done.stderr) == (2, "error: no case fits --op and --match\n")


@pytest.mark.slow
def test_no_estimate_is_much_worse_than_the_committed_one():
    done = estimates("baseline")
    assert done.returncode == 0, done.stderr


def test_the_comparison_with_the_baseline_finds_each_kind_of_regression(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    baseline = importlib.import_module("benchmarks.estimates.baseline")
    old = {("group", name): 10.0 for name in "abcdefgh"}
    assert baseline.regressions(old, old | {("group", "a"): 10.9}) == []
    assert baseline.regressions(old, old | {("group", "a"): 11.1}) == ["a went from 10.00 to 11.10 us."]
    assert baseline.regressions(old, dict.fromkeys(old, 10.3)) == ["The mean of group grew by 3.0%."]
    assert "z is in only one" in baseline.regressions(old, old | {("group", "z"): 1.0})[0]
