"""Builds an operator's entry file as a user's kernel, so that a test can change how it is compiled."""

from pathlib import Path

import numpy as np

import ascend_reduce as ar
from ascend_reduce.reference import expected

KERNELS = Path(__file__).parents[2] / "op_kernel"


def entry_of(operator):
    return ar.op_def(operator)["configs"]["ascend910b"]["opFile.value"]


def agrees_with_numpy(op, x, arguments, source=None, **options):
    """Builds `source`, which is the operator's entry file by default, and launches it with the planner's tiling."""
    plan = ar.plan(op, x.shape, x.dtype, **arguments)
    entry = entry_of(plan.operator)
    types = {"DTYPE_X": x.dtype, "DTYPE_INDICES": "int64_t"}
    kernel = ar.sim.build(
        source or KERNELS / f"{entry}.cpp", entry, defines=types, tiling_key=plan.tiling_key, auto_sync=False, **options
    )
    wanted = expected(op, x, **arguments)
    wanted = wanted if isinstance(wanted, tuple) else (wanted,)
    outputs = [np.zeros_like(array) for array in wanted]
    inputs = [x, None][: len(ar.op_def(plan.operator)["inputs"])]
    kernel.launch(plan.block_dim, *inputs, *outputs, np.zeros(plan.workspace_bytes, np.uint8), plan.tiling_data)
    return all(map(np.array_equal, outputs, wanted))
