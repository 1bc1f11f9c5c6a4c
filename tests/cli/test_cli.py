"""The frame of the command line, and its run and plan commands."""

import importlib.util
import json
import os
import shlex
import signal
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.cli import COMMANDS, main
from ascend_reduce.functions import FUNCTIONS
from processes import closed_pipe

X = np.array([[3, 9, 9, 1], [7, 2, 7, 8], [0, 5, 4, 5]], np.float32)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)
    X.tofile("x.bin")
    return tmp_path


@pytest.fixture
def report(capsys):
    """Runs a command line that must succeed, and gives its JSON."""

    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert f"ascend-reduce {name}" in capsys.readouterr().out.partition("example:")[2]


def test_the_main_job_as_a_process():
    line = [sys.executable, "-m", "ascend_reduce", "run", "reduce_max", "x.npy", "--axes", "1"]
    output = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    for text in (ar.plan("reduce_max", X.shape, X.dtype, axes=1).strategy, "[9. 8. 5.]", "NumPy agrees."):
        assert text in output


@pytest.mark.parametrize(
    ("line", "output", "elements"),
    [
        ("reduce_max x.npy", "result", [9]),
        ("reduce_min --axes -1 x.npy", "result", [1, 2, 0]),
        ("reduce_min x.npy --axes -1,-2", "result", [0]),
        ("reduce_min --axes -1, -2 x.npy", "result", [0]),
        ("reduce_max x.npy --axes [] --no-noop-with-empty-axes", "result", [9]),
        ("reduce_max --shape 3x4 --dtype fp32 --axes 0 x.bin", "result", [7, 9, 9, 8]),
        ("reduce_max --shape 0 --dtype half", "result", ["-inf"]),
        ("argmax x.npy --axis 1 --select-last-index --index-dtype int32", "result", [2, 3, 3]),
        ("argmin x.npy --axis all --no-check --threads 1", "result", [8]),
        ("topk x.npy -k 1 --smallest", "indices", [3, 1, 0]),
        ("arg_min_max x.npy --axis 0 --keep-dims --cores 2", "values", [7, 9, 9, 8]),
    ],
)
def test_run(report, line, output, elements):
    result = report(f"run {line}")
    assert result["agrees"]
    assert result[output]["elements"] == elements


def test_a_file_name_may_start_like_a_negative_number(report):
    np.save("-1.npy", X)
    report("run reduce_max -1.npy --axes -1 -o -2.npy")
    assert np.load("-2.npy").tolist() == [9, 8, 5]


def test_random_input_follows_the_seed(report):
    first, again, other = (report(f"run reduce_max --shape 99 --seed {seed}")["result"] for seed in (1, 1, 2))
    assert first == again != other


def test_a_wrong_result_is_status_1(monkeypatch, capsys):
    monkeypatch.setitem(FUNCTIONS, "argmax", ar.argmin)
    assert main(["run", "argmax", "x.npy"]) == 1
    assert "DISAGREES. result: 1 of 1 differ; at [] it is 8, but expected 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    "shape", ["8x16", "8,16", "'[8, 16]'", "[8, 16]", "8 16", "'(8, 16,)'", "8X16", "8×16", "8，16"]
)
def test_spellings_of_a_shape(report, shape):
    assert report(f"plan reduce_max --shape {shape} --axes []")["output_shape"] == [8, 16]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plan reduce_max --shape 8x16 --axis 0 --axis 1", "--axis is given twice"),
        ("run topk x.npy -k 1 --sorted", "unrecognized arguments: --sorted; see ascend-reduce run --help"),
        ("run reduce_max --shape 4 --seed -1", "--seed: it is -1, but must be at least 0"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(line, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(shlex.split(line))
    [printed] = capsys.readouterr().err.splitlines()
    assert message in printed


def test_a_size_after_a_space_is_not_taken_for_the_file(report):
    assert report("run reduce_max --shape 2 1_000 --axes 0 +1")["call"] == "reduce_max(float32[2, 1000], axes=[0, 1])"


def test_a_name_that_the_terminal_cannot_show_and_a_reader_that_has_gone():
    np.save("分数.npy", X)
    command = [sys.executable, "-m", "ascend_reduce", "run", "argmax", "分数.npy"]
    shown = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True)
    assert rb"\u5206" in shown.stdout
    with closed_pipe() as pipe:
        ended = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_plan_explains_every_step_and_on_request_every_field(report, capsys):
    plan = ar.plan("reduce_max", (64, 64), "float32", axes=1)
    assert report("plan reduce_max --shape 64x64 --axes 1")["tiling"] == plan.tiling
    assert main(shlex.split("plan reduce_max --shape 64x64 --axes 1")) == 0
    text = capsys.readouterr().out
    assert plan.steps
    assert all(step in text for step in plan.steps)
    assert "tiling data" not in text
    assert main(shlex.split("plan reduce_max --shape 64x64 --axes 1 --tiling")) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in (*plan.steps, *plan.tiling, *plan.meanings.values()))


@pytest.mark.parametrize("x", [X.astype(ml_dtypes.bfloat16), X.astype(">i4"), np.asfortranarray(X)])
def test_files_as_numpy_saves_them(report, x):
    name = "数据 'one' \"$x\".npy"
    np.save(name, x)
    result = report(f"run reduce_max {shlex.quote(name)} --axes 1")["result"]
    assert (result["dtype"], result["elements"]) == (x.dtype.name, [9, 8, 5])


def test_saving(report, folder):
    report("run reduce_max x.npy --axes 1 -o y.npy")
    report("run reduce_max x.npy --axes 1 -o y.bin")
    report("run topk x.npy -k 1 -o y.npz")
    assert np.load("y.npy").tolist() == np.fromfile("y.bin", np.float32).tolist() == [9, 8, 5]
    with np.load("y.npz") as saved:
        assert (saved["values"].tolist(), saved["indices"].tolist()) == ([[9], [8], [5]], [[1], [3], [1]])
    assert len(list(folder.iterdir())) == 5


def test_a_reader_that_has_gone_costs_no_file(folder):
    command = [sys.executable, "-u", "-m", "ascend_reduce", "profile", "argmax", "x.npy", "--trace", "t.json"]
    with closed_pipe() as pipe:
        assert subprocess.run(command, stdout=pipe, check=False).returncode == 141
    assert json.loads((folder / "t.json").read_text())["traceEvents"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT], ids=lambda number: number.name)
def test_a_signal_during_a_save_leaves_only_the_old_file(folder, number):
    (folder / "y.npy").write_text("old")
    script = f"""
import pathlib, signal
from ascend_reduce.support.output_files import replacing
signal.signal({int(number)}, signal.SIG_DFL)
with replacing(pathlib.Path("y.npy")) as file:
    file.write(b"half")
    signal.raise_signal({int(number)})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -number
    assert (folder / "y.npy").read_text() == "old"
    assert len(list(folder.iterdir())) == 3


@pytest.mark.parametrize(("line", "extra"), [("lint x.bin", "lint"), ("profile argmax x.npy --plot p.png", "plot")])
def test_a_missing_extra_is_installed_by_path(line, extra, monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    assert main(shlex.split(line)) == 2
    assert f'pip install ".[{extra}]"' in capsys.readouterr().err


def test_a_private_file_stays_private(report, folder):
    (folder / "y.npy").touch(0o600)
    report("run reduce_max x.npy -o y.npy")
    assert (folder / "y.npy").stat().st_mode & 0o777 == 0o600


def test_a_failed_save_leaves_the_old_file(folder, monkeypatch, capsys):
    def fill_the_disk(file, array):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (folder / "y.npy").write_text("old")
    monkeypatch.setattr(np, "save", fill_the_disk)
    assert main(shlex.split("run reduce_max x.npy -o y.npy")) == 2
    assert "cannot write y.npy: No space left" in capsys.readouterr().err
    assert (folder / "y.npy").read_text() == "old"
    assert len(list(folder.iterdir())) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run reduce_max short.npy", "short.npy is truncated"),
        ("run reduce_max stub.npy", "stub.npy has no whole .npy header"),
        ("run reduce_max pickled.npy", "pickled"),
        ("run reduce_max missing.npy", "error: missing.npy: No such file"),
        ("profile argmax x.npy --trace ./x.npy", "--trace would overwrite"),
        ("exec x.bin --trace x.bin", "--trace would overwrite"),
        ("run reduce_max x.npz", "archive"),
        ("run reduce_max x.csv --shape 2 --dtype float32", "x.csv is named as text"),
        ("run reduce_max x.npy -o y.csv", "y.csv is named as text"),
        ("run reduce_max x.npy -o y.pt", "y.pt is named as a .pt file"),
        ("run reduce_max x.npy -o y.npy.gz", "y.npy.gz is named as a .gz file"),
        ("run reduce_max x.npy --axes -1,a", "--axes is '-1,a'"),
        ("run reduce_max x.npy --shape 4x3", "holds float32[3, 4]"),
        ("run reduce_max x.npy --dtype half", "holds float32[3, 4]"),
        ("run reduce_max x.bin --shape 3x4", "both --shape and --dtype"),
        ("run reduce_max x.bin --shape 3x5 --dtype float32", "needs 60 bytes, but it has 48"),
        ("run reduce_max x.npy -o ./x.npy", "-o would overwrite"),
        ("run reduce_max x.npy -o nowhere/y.npy", "no folder nowhere"),
        ("run reduce_max x.npy -o .", "not a regular file"),
        ("run topk x.npy -k 1 -o y.npy", ".npz"),
        ("run reduce_max", "--shape"),
        ("run reduce_max --shape 1048576x1048576x16384", "allocate"),
        ("run reduce_max x.npy -k 2", "-k does not apply to reduce_max"),
        ("run topk x.npy", "topk needs -k"),
        ("run argmax x.npy --axis 0,1", "one axis"),
        ("run argmax x.npy --axis 2", "[-2, 1]"),
        ("plan argmax --shape 8x", "--shape is '8x'"),
        ("plan argmax --shape 32x128,256", "thousands"),
        ("plan argmax --shape 1,000", "thousands"),
        ("plan argmax --shape 8x-1", "at least 0"),
        ("plan argmax --shape 8 --dtype fp8", "'fp8'"),
        ("plan argmax --shape 8 --soc A100", "A100"),
    ],
)
def test_bad_input_is_one_line_and_status_2(line, message, folder, capsys):
    whole = (folder / "x.npy").read_bytes()
    (folder / "short.npy").write_bytes(whole[:-1])
    (folder / "stub.npy").write_bytes(whole[:20])
    (folder / "x.csv").write_text("1,2,3,4\n")
    np.save("pickled.npy", np.array([{}]))
    assert main(shlex.split(line)) == 2
    captured = capsys.readouterr()
    assert captured.out == ""
    assert captured.err.count("\n") == 1
    assert message in captured.err
