"""One launch reports every distinct fault. Known ones can be ignored, and disputed rules give warnings."""

import pickle
import re
import shutil
import subprocess
import sys
import warnings

import pytest
from named_kernels import MARKS, fault_of, launch, zeros

import ascend_reduce as ar

THREE = [("pipe-race", MARKS["wrapper"], 15), ("uninitialized", MARKS["garbage"], 3), ("leak", MARKS["leak"], 3)]


def summary(fault):
    return [(each.kind, each.line, each.count) for each in fault.faults]


@pytest.mark.parametrize("threads", [1, 3])
def test_every_fault_is_listed_in_order_with_its_count(threads):
    for _ in range(3):  # A later launch finds the instructions in the cache.
        with ar.config(threads=threads):
            fault = fault_of("ThreeFaults", 3)
        assert summary(fault) == THREE
    assert fault.faults[0] is fault
    assert re.findall(r"error\[(.+)\]", str(fault)) == [kind for kind, _, _ in THREE]
    assert "occurs 15 times" in str(fault)
    assert summary(pickle.loads(pickle.dumps(fault))) == THREE


def test_a_fatal_fault_ends_the_list():
    kinds = [each.kind for each in fault_of("ThreeFaults", 3, n=1).faults]
    assert kinds == ["pipe-race", "uninitialized", "out-of-bounds"]


def test_a_report_and_a_profile_name_the_caller_of_a_wrapper():
    lines = rf"many_faults.h:{MARKS['wrapper']} .*\n +called from \S*many_faults.h:{MARKS['caller']}\n"
    assert re.search(lines, str(fault_of("ThreeFaults")))
    with ar.config(ignore=[kind for kind, _, _ in THREE]), ar.profile() as profile:
        launch("ThreeFaults")
    (line,) = [line for line in profile.launches[0].lines if line.line == MARKS["wrapper"] and line.op == "CopyOut"]
    assert (line.count, line.callers[0][1]) == (5, MARKS["caller"])
    assert f"many_faults.h:{MARKS['wrapper']} < many_faults.h:{MARKS['caller']}" in profile.report(100)


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        (["leak"], THREE[:2]),
        ("pipe-race", THREE[1:]),
        ([f"pipe-race:many_faults.h:{MARKS['wrapper']}"], THREE[1:]),
        ([f"pipe-race:named/many_faults.h:{MARKS['wrapper']}", "leak"], THREE[1:2]),
        ([f"pipe-race:faults.h:{MARKS['wrapper']}", f"leak:many_faults.h:{MARKS['wrapper']}"], THREE),
    ],
)
def test_ignore_leaves_out_only_what_it_names(rules, left):
    with ar.config(ignore=rules):
        assert summary(fault_of("ThreeFaults", 3)) == left


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("out-of-bounds", "cannot go on"),
        ("deadlock:a.cpp:3", "cannot go on"),
        ("race", "uninitialized, pipe-race, core-race, leak"),
        ("leak:a.cpp", "kind:file:line"),
        ("leak::3", "kind:file:line"),
        ("leak:a.cpp:x", "kind:file:line"),
    ],
)
def test_a_bad_rule_is_refused(rule, words):
    with pytest.raises(ValueError, match=words):
        ar.config(ignore=[rule])


def test_garbage_that_steers_the_kernel_reads_as_zero():
    launch("CopyCount", n=8)  # This leaves sevens in the buffer.
    y = zeros()
    assert summary(fault_of("LoopOverGarbage", y=y))[0][::2] == ("uninitialized", 1)
    assert not y.any()


def test_a_flag_that_is_set_twice_gives_a_warning_and_pairs_in_order():
    with pytest.warns(ar.KernelWarning, match="set twice") as given:
        launch("SetTwice", 2)
    assert [(each.lineno, each.message.count) for each in given] == [(MARKS["second set"], 2)]
    with pytest.warns(ar.KernelWarning):
        assert fault_of("SetTwice", n=8).kind == "pipe-race"
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(ar.KernelWarning):
            launch("SetTwice")


@pytest.mark.parametrize("copies", [0, 1])
def test_garbage_may_pass_through_the_workspace_but_stays_garbage(copies):
    y = zeros()
    launch("PartialResults", 4, x=zeros() + copies, y=y)
    assert y[0] == 6
    fault = fault_of("PartialResults", 4, x=zeros() + copies, n=1)
    assert (fault.kind, fault.count) == ("uninitialized", 4)
    assert "workspace" in str(fault)


def test_a_dump_marks_garbage(capsys):
    launch("DumpPartlyWritten", y=ar.sim.output(zeros(2)))
    assert re.findall(r"(?m)^  ([?\d ]+)$", capsys.readouterr().out) == ["? 4 ?", "6 ?"]


def test_some_branch_must_take_the_tiling_key():
    launch("BranchOnTheKey", 2, n=0)
    launch("BranchOnTheKey", 1, x=zeros() + 1, n=2)
    fault = fault_of("BranchOnTheKey", 2, n=2)
    assert (fault.kind, fault.line) == ("bad-parameter", MARKS["last key"])


def test_a_kernel_that_returns_at_once_is_reported_at_its_entry(tmp_path):
    (tmp_path / "idle.cpp").write_text('#include "kernel_operator.h"\n__global__ __aicore__ void idle(GM_ADDR) {}\n')
    with pytest.raises(ar.KernelFault, match="conditions under which it returns early") as caught:
        ar.sim.build(tmp_path / "idle.cpp").launch(2, ar.sim.output(zeros()))
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "idle.cpp"), 2)


def test_the_help_names_counter_mode():
    assert "help: SetMaskCount at" in str(fault_of("ForgetCounterMode"))


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("gdb") is None, reason="it needs gdb")
def test_gdb_shows_the_variables_of_a_debug_build(tmp_path):
    (tmp_path / "twice.cpp").write_text("""#include "kernel_operator.h"
        __global__ __aicore__ void twice(__gm__ int32_t* y, int32_t n) {
          int32_t doubled = 2 * n;
          y[0] = doubled;
        }""")
    script = (
        "import numpy, ascend_reduce as ar; ar.sim.build('twice.cpp', debug=True).launch(1, numpy.zeros(1, 'i'), 21)"
    )
    steps = ["set breakpoint pending on", "break twice.cpp:4", "run", "print doubled"]
    command = ["gdb", "-batch", *(f"-ex={step}" for step in steps), "--args", sys.executable, "-c", script]
    assert "$1 = 42" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
