"""verify loses nothing to a bad case, a signal or a closed pipe, and never replaces its own baseline by mistake."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ascend_reduce as ar
from ascend_reduce.cli import main
from ascend_reduce.functions import FUNCTIONS
from ascend_reduce.planning import signature
from ascend_reduce.verify import builtin
from processes import ENDLESS_KERNEL, closed_pipe, started

RELEASED = Path(__file__).parent / "released"
CASES = [{"op": op, "shape": [4, 50]} for op in ("reduce_max", "argmin", "reduce_min")]

# verify, with an argmin that never returns.
STUCK_VERIFY = """
import sys, time
from ascend_reduce import cli, functions, planning
planning.signature("argmin")
functions.FUNCTIONS["argmin"] = lambda x: time.sleep(600)
sys.exit(cli.main(["verify", "--cases", "cases.jsonl", "--timeout", "600", *sys.argv[1:]]))
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, CASES)))


def verify(line):
    return main(["verify", "--cases", "cases.jsonl", *shlex.split(line)])


def read(name):
    return json.loads(Path(name).read_text())


def files():
    return sorted(path.name for path in Path().iterdir())


def crash(_):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)
    signal.raise_signal(signal.SIGSEGV)


def hang(_):
    ar.sim.build("endless.cpp").launch(2, 1000)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("argmin", "cause"),
    [
        (crash, "crashed: Segmentation fault"),
        (lambda _: signal.raise_signal(signal.SIGKILL), "was killed"),
        (lambda _: os._exit(3), "ended with status 3"),
        (lambda x: ar.reduce_max(x[:0].reshape(2**56, 0), 1), "out of memory"),
        (lambda x: ar.argmin(x, 7), "axis 7 is out of bounds"),
        (hang, "timed out (the limit is 2 s)"),
    ],
    ids=["crash", "killed", "exit", "memory", "exception", "endless kernel"],
)
def test_a_bad_case_costs_only_itself(monkeypatch, argmin, cause):
    if argmin is hang:
        Path("endless.cpp").write_text(ENDLESS_KERNEL)
        kernel = ar.sim.build("endless.cpp")
        monkeypatch.setattr(ar.sim, "build", lambda _: kernel)
    signature("argmin")  # it is read before the function is replaced
    monkeypatch.setitem(FUNCTIONS, "argmin", argmin)
    assert verify("--save s.json --junit j.xml --timeout 2") == 1
    first, bad, last = read("s.json")["cases"]
    assert cause in bad["problem"]
    assert (first["problem"], last["problem"], last["estimate_us"] > 0) == (None, None, True)
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "0"]


def test_the_timeout_does_not_count_the_time_of_the_reference(monkeypatch):
    expected = ar.reference.expected
    monkeypatch.setattr(ar.reference, "expected", lambda *call: time.sleep(1.1) or expected(*call))
    assert main(["verify", "--timeout", "1", "--case", '{"op": "argmax", "shape": [9], "data": "random"}']) == 0


def wait_for_first_case(name):
    deadline = time.monotonic() + 60
    while not (Path(name).exists() and read(name)["cases"] and "reduce_max" in Path("j.xml").read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, -signal.SIGTERM),
        (os.kill, signal.SIGKILL, -signal.SIGKILL),
        pytest.param(os.killpg, signal.SIGTERM, -signal.SIGTERM, marks=pytest.mark.slow),
        pytest.param(os.killpg, signal.SIGHUP, -signal.SIGHUP, marks=pytest.mark.slow),
    ],
)
def test_a_stopped_run_keeps_both_its_results_and_its_baseline(send, number, status):
    assert verify("--save b.json") == 0
    before = Path("b.json").read_bytes()
    with started("-c", STUCK_VERIFY, "--baseline", "b.json", "--save", "b.json", "--junit", "j.xml") as run:
        wait_for_first_case("b.new-1.json")
        send(run.pid, number)
        out, err = run.communicate(timeout=60)  # the pipes stay open as long as the worker process lives
    assert run.returncode == status
    assert Path("b.json").read_bytes() == before
    assert files() == ["b.json", "b.new-1.json", "cases.jsonl", "j.xml"]
    saved = read("b.new-1.json")
    assert (saved["cases"], saved["not_run"]) == (json.loads(before)["cases"][:1], 2)
    assert "2 of its cases did not run" in ElementTree.parse("j.xml").find(".//error").get("message")
    if number != signal.SIGKILL:
        assert "1 passed and 0 failed" in out
        assert "stopped early, with 2 not run" in out
        assert err.endswith("b.json is unchanged, and this run's results are in b.new-1.json\n")


def test_an_interrupted_run_saves_under_the_given_name_unless_that_is_taken(monkeypatch):
    signature("argmin")
    monkeypatch.setitem(FUNCTIONS, "argmin", lambda _: os.kill(os.getppid(), signal.SIGUSR1) or time.sleep(60))
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        assert [verify("--save s.json") for _ in range(2)] == [130, 130]
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert files() == ["cases.jsonl", "s.json", "s.new-1.json"]
    assert len(read("s.json")["cases"]) == len(read("s.new-1.json")["cases"]) == 1


@pytest.mark.parametrize("name", ["b.json", "link.json"])
def test_only_a_passing_run_replaces_its_baseline(name):
    verify("--save b.json")
    Path("link.json").symlink_to("b.json")
    right, faster = read("b.json"), read("b.json")
    faster["cases"][0]["estimate_us"] /= 2
    Path("b.json").write_text(json.dumps(faster))
    assert [verify(f"--baseline b.json --save {name}") for _ in range(2)] == [1, 1]
    assert read("b.json") == faster
    assert [read(name.replace(".", f".new-{number}."))["failed"] for number in (1, 2)] == [1, 1]
    before = files()
    assert verify(f"--baseline b.json --save {name} --max-slowdown 101") == 0
    assert (read("b.json")["cases"], files()) == (right["cases"], before)


@pytest.mark.parametrize("streams", [["stdout"], ["stdout", "stderr"]])
def test_a_reader_that_has_gone_costs_nothing(streams):
    command = [sys.executable, "-u", "-m", "ascend_reduce", "verify", "--cases", "cases.jsonl", "--save", "s.json"]
    with closed_pipe() as pipe:
        assert subprocess.run(command, check=False, **dict.fromkeys(streams, pipe)).returncode == 141
    assert len(read("s.json")["cases"]) == 3


def test_results_that_cannot_be_saved_are_still_printed(monkeypatch, capsys):
    Path("out").mkdir()
    signature("argmin")
    monkeypatch.setitem(FUNCTIONS, "argmin", lambda x: shutil.rmtree("out", ignore_errors=True) or ar.argmin(x))
    assert verify("--save out/s.json") == 2
    out, err = capsys.readouterr()
    assert "reduce_max(float32[4, 50])" in out
    assert "cannot write out/s.json" in err


@pytest.mark.parametrize("name", ["simulator.json", "npu.json"])
def test_a_file_of_the_first_release_is_a_baseline(monkeypatch, capsys, name):
    monkeypatch.setattr(builtin, "cases", list)  # so that only the baseline's own cases run
    assert main(["verify", "--baseline", str(RELEASED / name), "--max-slowdown", "1000", "--save", "now.json"]) == 0
    assert "0 new" in capsys.readouterr().out
    old = read(RELEASED / name)
    assert [entry["case"] for entry in read("now.json")["cases"]] == [entry["case"] for entry in old["cases"]]

    for entry in old["cases"]:
        entry["estimate_us"] /= 100
        entry["plan"] |= {"strategy": "a former name", "tiling": {"a_former_field": 1}}
    Path("old.json").write_text(json.dumps(old))
    assert main(["verify", "--baseline", "old.json", "--cases", str(RELEASED / "cases.jsonl"), "--json"]) == 1
    saved = json.loads(capsys.readouterr().out)
    assert all("slower than the baseline" in entry["problem"] for entry in saved["cases"])
    assert [change["before_us"] for change in saved["changes"]] == [entry["estimate_us"] for entry in old["cases"]]
    assert not any(field.startswith("tiling.") for change in saved["changes"] for field in change["fields"])
