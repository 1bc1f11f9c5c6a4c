"""Fields that overflow, registers, and disputed rules. cases.h explains the markers."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar

SOURCES = [Path(__file__).with_name(name) for name in ("parameter_rules.cpp", "registers.cpp")]


@dataclass
class Case:
    source: Path
    index: int
    name: str
    outcome: str = ""
    text: str = ""
    line: int = 0


def read_cases(source):
    cases = []
    for number, text in enumerate(source.read_text().splitlines(), 1):
        if head := re.match(r"CASE\((\w+)\)", text):
            cases.append(Case(source, len(cases), head[1]))
        if cases and (marker := re.search(r"  // (fault|warning): (.+)$", text)):
            cases[-1].outcome, cases[-1].text, cases[-1].line = marker[1], marker[2], number
    return cases


CASES = [case for source in SOURCES for case in read_cases(source)]


def each(outcome):
    return pytest.mark.parametrize("case", [one for one in CASES if one.outcome == outcome], ids=lambda one: one.name)


@pytest.fixture(scope="module")
def run():
    kernels = {source: ar.sim.build(source, auto_sync=False) for source in SOURCES}

    def launch(case, *, fixed):
        kernels[case.source].launch(1, np.arange(4096, dtype=np.float32), case.index, int(fixed))

    with warnings.catch_warnings():
        warnings.simplefilter("error", ar.KernelWarning)
        yield launch


@each("fault")
def test_the_fault_is_reported_at_its_call(run, case):
    with pytest.raises(ar.KernelFault) as caught:
        run(case, fixed=False)
    assert (caught.value.kind, caught.value.line) == (case.text, case.line), caught.value
    run(case, fixed=True)


@each("warning")
def test_a_disputed_rule_gives_a_warning_and_the_expected_result(run, case):
    with pytest.warns(ar.KernelWarning, match=case.text) as caught:
        run(case, fixed=False)
    assert f"{case.source.name}:{case.line}" in str(caught[0].message)
    run(case, fixed=True)


@each("")
def test_a_correct_kernel_passes(run, case):
    run(case, fixed=False)


def test_the_report_gives_both_values(run):
    with pytest.raises(ar.KernelFault, match=r"(?s)repeat stride of dst is 264, .* field of 8 bits.* uses 8;"):
        run(CASES[0], fixed=False)


def test_source_that_needs_plain_members_builds(tmp_path):
    (tmp_path / "plain.cpp").write_text(
        """#include "kernel_operator.h"
        template <class T> T Smaller(T a, T b) { return a < b ? a : b; }
        __global__ __aicore__ void plain(__gm__ uint32_t* y, uint32_t n) {
          AscendC::DataCopyExtParams params(2, 20, 0, 0, 0);
          uint16_t& count = params.blockCount;
          count *= 3;
          AscendC::WriteGmByPassDCache(y, Smaller(params.blockLen, n) + (n > 0 ? params.blockCount : 0));
        }"""
    )
    y = np.zeros(1, np.uint32)
    ar.sim.build(tmp_path / "plain.cpp").launch(1, y, 100)
    assert y[0] == 26
