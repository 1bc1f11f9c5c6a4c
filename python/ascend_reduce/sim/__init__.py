"""Your own Ascend C kernels and operators, on the simulator."""

from .arguments import output
from .compiler import CMAKE_DIR, INCLUDE_DIR, LIBRARY_DIR
from .errors import CompileError
from .kernel import Kernel, build
from .operators import Operator, load_op

__all__ = [
    "CMAKE_DIR",
    "INCLUDE_DIR",
    "LIBRARY_DIR",
    "CompileError",
    "Kernel",
    "Operator",
    "build",
    "load_op",
    "output",
]
