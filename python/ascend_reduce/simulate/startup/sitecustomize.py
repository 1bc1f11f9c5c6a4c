"""Python runs this at its start, because ``ascend-reduce simulate`` puts this folder on PYTHONPATH.

It waits until the program imports torch_npu, and then installs ``ascend_sim_host_operators``. The command may use
another Python than ours, so the files of this folder import nothing of the package.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from typing import Any


class _AfterTorchNpu:
    """An import hook. It lets the other finders find torch_npu, and adds a step to the loader that they give."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "torch_npu":
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec: Any = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_install(module: Any) -> None:
                execute(module)
                _run(importlib.machinery.PathFinder.find_spec("ascend_sim_host_operators", [str(_FOLDER)])).install()

            spec.loader.exec_module = execute_and_install
        return spec


def _run(spec: Any) -> Any:
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_FOLDER = Path(__file__).parent
sys.meta_path.insert(0, _AfterTorchNpu())

# This file hides any other of its name, so it runs the next one.
sys.path[:] = [entry for entry in sys.path if Path(entry) != _FOLDER]
_hidden = importlib.machinery.PathFinder.find_spec(__name__)
if _hidden is not None:
    _run(_hidden)
