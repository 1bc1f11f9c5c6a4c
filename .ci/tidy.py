"""Runs clang-tidy on every C++ source, or on those whose path contains one of the arguments."""

import concurrent.futures
import importlib.metadata
import json
import os
import subprocess
import sys
from pathlib import Path

import pybind11

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "tidy"


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def jobs() -> dict[Path, list[str]]:
    """Each source, with the arguments that tell clang-tidy how it is compiled."""
    options = ["-DSKBUILD=ON", f"-DPython_EXECUTABLE={sys.executable}", f"-Dpybind11_DIR={pybind11.get_cmake_dir()}"]
    options.append(f"-DCMAKE_PREFIX_PATH={importlib.metadata.distribution('cmeel-boost').locate_file('')}")
    output("cmake", "-G", "Ninja", "-B", BUILD, "-DASCEND_REDUCE_UNITY_BUILD=OFF", *options)
    output("cmake", "--build", BUILD, "--target", "generated_sources")
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    built = {Path(command["file"]): ["-p", str(BUILD)] for command in commands}
    # Tests and examples are compiled as users' code is. An operator's kernel compiles only inside generated code: ours
    # are checked there, while those in user_operators/ have none until a test loads them.
    headers = [
        "",
        "op_kernel",
        "op_api/include",
        "tests/simulator/loader/user_operators/project/common/inc",
        *(f"simulator/{name}" for name in ("include", "cann/include", "cann/api")),
    ]
    as_a_user = ["--", "-std=c++17", *(f"-I{ROOT / folder}" for folder in headers)]
    # The other exceptions need the headers of torch_npu, or those that `simulate` generates. See .ci/npu.
    exceptions = (":!*op_kernel/*", ":!*/torch/*", ":!*/call_echo.cpp")
    others = [ROOT / name for name in output("git", "ls-files", "*.cpp", *exceptions).splitlines()]
    return dict.fromkeys(others, as_a_user) | built


def tidy(source: Path, arguments: list[str]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", source, *arguments], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, sep="", flush=True)
    return result.returncode == 0


def main() -> int:
    wanted = sys.argv[1:] or [""]
    chosen = {path: how for path, how in jobs().items() if any(text in str(path.relative_to(ROOT)) for text in wanted)}
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(tidy, chosen, chosen.values()))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} sources are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
