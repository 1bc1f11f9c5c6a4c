"""Each faulty kernel is reported at the right line, and its corrected form passes. example.h explains the markers."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar

HERE = Path(__file__).parent
SOURCE = HERE / "examples.cpp"

pytestmark = pytest.mark.filterwarnings("ignore:.*is set twice:ascend_reduce.KernelWarning")


@dataclass
class Example:
    index: int
    name: str
    file: str
    cores: int
    kind: str = ""  # of fault, or "wrong"
    line: int = 0
    also: int = 0


def read_examples():
    examples = []
    for file in re.findall(r'#include "(.+)"', SOURCE.read_text()):
        for number, text in enumerate((HERE / file).read_text().splitlines(), 1):
            if head := re.match(r"EXAMPLE\((\w+), (\d+)\)", text):
                examples.append(Example(len(examples), head[1], file, int(head[2])))
            elif marker := re.search(r"  // (?:fault: (\S+)|wrong)$", text):
                examples[-1].kind, examples[-1].line = marker[1] or "wrong", number
            elif text.endswith("  // also"):
                examples[-1].also = number
    return examples


EXAMPLES = read_examples()


def each(keep):
    return pytest.mark.parametrize("example", list(filter(keep, EXAMPLES)), ids=lambda example: example.name)


@pytest.fixture(scope="module")
def kernel():
    return ar.sim.build(SOURCE, entry="example", auto_sync=False)


@pytest.fixture(scope="module")
def auto_synced():
    return ar.sim.build(SOURCE, entry="example", auto_sync=True)


def run(kernel, example, *, fixed):
    """Returns the line of the expectation that failed, or 0."""
    failed_line = np.zeros(1, np.uint32)
    x = np.arange(1024, dtype=np.float32)
    kernel.launch(example.cores, x, np.zeros_like(x), failed_line, example.index, int(fixed))
    return failed_line[0]


def fault_of(kernel, example):
    with pytest.raises(ar.KernelFault) as caught:
        run(kernel, example, fixed=False)
    return caught.value


@each(lambda example: example.kind != "wrong")
def test_the_fault_is_reported_and_the_next_launch_passes(kernel, example):
    fault = fault_of(kernel, example)
    assert (fault.kind, Path(fault.file).name, fault.line) == (example.kind, example.file, example.line), fault
    assert f"{example.file}:{example.also or example.line} " in str(fault)
    assert "help: " in str(fault)
    assert run(kernel, example, fixed=True) == 0


@each(lambda example: example.kind == "wrong")
def test_the_mistake_shows_in_the_result(kernel, example):
    assert run(kernel, example, fixed=False) == example.line
    assert run(kernel, example, fixed=True) == 0


@each(lambda example: example.cores > 1)
def test_threads_make_no_difference(kernel, example):
    for threads in (1, 2, 4) * 10:
        with ar.config(threads=threads):
            fault = fault_of(kernel, example)
            assert (fault.kind, fault.line) == (example.kind, example.line), fault
            assert run(kernel, example, fixed=True) == 0


@each(lambda example: example.kind == "pipe-race")
def test_auto_sync_assumes_only_what_the_compiler_adds(auto_synced, example):
    if example.name.startswith(("Vector", "Scalar")):
        assert run(auto_synced, example, fixed=False) == 0
    else:
        assert fault_of(auto_synced, example).line == example.line


def test_every_kind_has_an_example():
    kinds = "out-of-bounds misaligned bad-parameter uninitialized pipe-race core-race deadlock leak wrong"
    assert {example.kind for example in EXAMPLES} == set(kinds.split())


def test_a_race_report_in_full(kernel):
    example = next(example for example in EXAMPLES if example.name == "UseAfterFreeTensor")
    report = re.sub(r"\S*\.(h|cpp):\d+", "LINE", str(fault_of(kernel, example)).replace(str(HERE), ""))
    assert re.sub(r"instruction \d+", "instruction N", " ".join(report.split())) == (
        "error[pipe-race]: an inbound copy may overwrite data that the vector pipe is still reading "
        "kernel example, core 0 of 1, UB buffer made at LINE slot 0, bytes [0, 256) of 256 "
        "read pipe V Adds LINE (instruction N) called from LINE "
        "write pipe MTE2 CopyIn LINE (instruction N) called from LINE "
        "Nothing orders these two. The last V_MTE2 event on this core was set at instruction N, before the read, "
        "so on a device the second can start first. "
        "help: set V_MTE2 after the read and wait for it before the write, "
        "or take the buffer from a TQue and free it after its last use."
    )


@each(lambda example: example.name in ("ComputeBeforeTheCopyLands", "SumWithoutAtomics", "CopyOutWhatNobodyWrote"))
def test_races_and_garbage_pass_unchecked(kernel, example):
    with ar.config(check=False):
        assert run(kernel, example, fixed=False) == 0
