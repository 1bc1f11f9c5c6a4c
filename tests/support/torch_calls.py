"""Calls that the tests of ascend_reduce.torch make on each device."""

import numpy as np

from ascend_reduce.functions import DESCRIPTORS

CALLS = [
    ("reduce_max", {}),
    ("reduce_max", {"axes": []}),
    ("reduce_min", {"axes": (0, -1), "keep_dims": True}),
    ("reduce_min", {"axes": 1}),
    ("argmax", {"keep_dims": True}),
    ("argmin", {"axis": 1, "select_last_index": True}),
    ("topk", {"k": 3}),
    ("topk", {"k": 0, "axis": 0}),
    ("topk", {"k": 1, "axis": None, "largest": False}),
    ("arg_min_max", {"axis": -2}),
    ("arg_min_max", {"axis": None, "keep_dims": True}),
    ("arg_min_max", {"axis": 0, "topk": 2, "get_max": False}),
]


def to_torch(op, arguments, device="cpu"):
    """Turns the keywords of a NumPy function into those of the PyTorch function."""
    import torch

    def convert(kind, value):
        if kind == "index_dtype":
            return getattr(torch, np.dtype(value).name)
        return torch.tensor(value).to(device) if kind.endswith("tensor") and np.ndim(value) > 0 else value

    return {name: convert(DESCRIPTORS[op].kinds[name], value) for name, value in arguments.items()}
