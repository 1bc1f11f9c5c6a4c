"""Builds ``queue.cpp`` against the installed PyTorch and torch_npu, unless the cache has that build."""

import sys
from pathlib import Path

import torch

from ...npu import DeviceError
from ...sim import CompileError, cache, compiler

_SOURCE = Path(__file__).with_name("queue.cpp")


def build() -> Path:
    import torch_npu

    folders = [Path(torch.__file__).parent, Path(torch_npu.__file__).parent]
    arguments = [
        *("-std=c++20", "-O2", "-DNDEBUG", "-w", "-fPIC", "-shared", "-fvisibility=hidden"),
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *(f"-I{folder / 'include'}" for folder in folders),
        f"-I{folders[1] / 'include/third_party/acl/inc'}",
        str(_SOURCE),
        *(f"-L{folder / 'lib'}" for folder in folders),
        *("-lc10", "-ltorch_cpu", "-ltorch_npu"),
    ]
    versions = [(package.__version__, package.version.git_version) for package in (torch, torch_npu)]

    def make(library: Path) -> None:
        print("ascend-reduce: building its calls into torch_npu; this happens once", file=sys.stderr, flush=True)
        compiler.run_compiler([*arguments, "-o", str(library)])

    try:
        return cache.cached((_SOURCE.read_bytes(), versions, torch.compiled_with_cxx11_abi()), ".so", make)
    except CompileError as error:  # This must not be a ValueError, which stands for a bad call.
        raise DeviceError(
            f"the calls into torch_npu {torch_npu.__version__} do not build; they need a C++20 compiler, and a "
            f"release of torch_npu for CANN 8.5 or later:\n{error}"
        ) from None
