"""The mistakes of host code that `ascend-reduce exec` reports. host_mistakes.asc explains the markers."""

import platform
import re
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from ascend_reduce.cli import main
from helpers import SANITIZERS

SOURCE = Path(__file__).with_name("host_mistakes.asc")

needs_exact_lines = pytest.mark.skipif(bool(SANITIZERS), reason="a sanitizer adds its own frame to a backtrace")


def read_cases():
    """Gives each case's markers, with their lines."""
    cases = defaultdict(dict)
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1):
        if head := re.match(r"CASE\((\w+)\)", text):
            markers = cases[head[1]]
        elif cases and (marker := re.search(r"  // (?:fault: )?(\S+)$", text)):
            markers[marker[1]] = number
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        del cases["ReadPastTheFinishedPartOfAPage"]
    return cases


CASES = read_cases()
FATAL = [name for name, markers in CASES.items() if "out-of-bounds" in markers]
OTHERS = [name for name, markers in CASES.items() if markers and name not in FATAL]


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(names, *options, fixed=False):
        status = main(["exec", str(SOURCE), *options, "--args", *names, str(int(fixed))])
        return status, *capfd.readouterr()

    return run


def assert_reported(names, err):
    reports = re.findall(r"(?s)error\[([\w-]+)\]: (.*?)detected at [^\n]*:(\d+)\n", err)
    assert len(reports) == len(names), err
    for name, (kind, headline, line) in zip(names, reports, strict=True):
        assert CASES[name].get(kind) == int(line), (name, err)
        assert "also" not in CASES[name] or headline.strip().endswith(f".asc:{CASES[name]['also']}"), name


@needs_exact_lines
def test_one_run_reports_every_mistake_once(run):
    status, out, err = run([*OTHERS, *OTHERS])
    assert (status, out) == (1, "ended\n")
    assert_reported(OTHERS, err)


@pytest.mark.slow
@pytest.mark.parametrize("name", FATAL)
def test_an_access_to_device_memory_ends_the_program(run, name):
    status, out, err = run([name])
    assert (status, out) == (1, "")
    assert_reported([name], err)


def test_the_corrected_programs_pass_in_silence(run):
    assert run(CASES, fixed=True) == (0, "ended\n", "")


@needs_exact_lines
def test_a_known_fault_can_be_ignored(run):
    rules = f"leak,core-race:{SOURCE.name}:{CASES['ReadACopyEarly']['core-race']}"
    status, out, err = run(["AKernelLeaks", "ReadACopyEarly", "FreeBeforeTheWait"], "--ignore", rules)
    assert (status, out) == (1, "ended\n")
    assert_reported(["FreeBeforeTheWait"], err)
    assert run([], "--ignore", "out-of-bounds")[0] == 2


@pytest.mark.slow
def test_no_check_lets_them_pass(run):
    assert run([*FATAL, *OTHERS], "--no-check")[:2] == (0, "ended\n")
