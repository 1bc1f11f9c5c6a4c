"""Builds the program in this folder, which holds each instruction against a reference, and runs it on every set."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ascend_reduce.sim.compiler import INCLUDE_DIR, LIBRARY_DIR, run_compiler

TRIALS = 150


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructions")

    def compile_one(source):
        built = str(folder / f"{source.stem}.o")
        run_compiler(["-std=c++17", f"-I{INCLUDE_DIR}", "-c", str(source), "-o", built])
        return built

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(compile_one, Path(__file__).parent.glob("*.cpp")))
    link = [f"-L{LIBRARY_DIR}", "-lascend_sim", "-Xlinker", "-rpath", "-Xlinker", str(LIBRARY_DIR)]
    run_compiler([*objects, *link, "-o", str(folder / "instructions")])
    return folder / "instructions"


@pytest.mark.slow
def test_every_instruction_matches_its_reference_on_every_instruction_set(program):
    sets = subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()
    assert sets
    for name in sets:
        result = subprocess.run([program, name, str(TRIALS)], capture_output=True, text=True, check=False)
        assert re.fullmatch(r"[1-9]\d+ tests, 0 failed\n", result.stdout), f"{name}: {result.stdout}{result.stderr}"
