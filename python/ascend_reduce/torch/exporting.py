"""Replaces an operator with its ``Rules.standard`` form while ``torch.onnx.export`` runs."""

from typing import Any

import torch
from torch import Tensor

from .rules import Rules


def while_decomposing(rules: Rules, mode: Any, op: Any, types: Any, arguments: Any, keywords: Any) -> Any:
    """For the default exporter, which captures a graph with our operators, and then makes it functional."""
    if not torch.onnx.is_in_onnx_export():
        return mode.__torch_dispatch__(op, types, arguments, keywords)
    with mode:
        return rules.standard(arguments[0], rules.by_name(arguments[1:]))


def while_tracing(rules: Rules, x: Tensor, arguments: tuple[Any, ...], normalized: Any) -> Any:
    """For the TorchScript exporter. There a size is a tensor, so a ``k`` that is a tensor stays one."""
    given = rules.by_name(normalized)
    rules.infer([-1] * x.ndim, given, x.dtype)
    for name, value in rules.by_name(arguments).items():
        if isinstance(value, Tensor) and name == "k":
            given[name] = value
    return rules.standard(x, given)
