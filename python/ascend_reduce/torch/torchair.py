"""Importing this module lets torchair turn our operators into nodes of a graph for CANN's graph engine."""

from typing import Any

import torch_npu  # noqa: F401 - it supplies torchair
from torchair import ge, register_fx_node_ge_converter

from .. import _core
from ..npu.library import installed
from ..planning import op_def
from ..torch_arrays import to_numpy
from .registration import OPERATORS, RULES
from .rules import Rules
from .types import shape_and_dtype


def _reshape(tensor: Any, shape: list[int]) -> Any:
    inputs = {"x": tensor, "shape": ge.Const(shape, ge.DataType.DT_INT64)}
    return ge.custom_op("Reshape", inputs=inputs, outputs=["y"])


def _describe(node: Any) -> Any:
    return shape_and_dtype(node.meta)


def _convert(rules: Rules, x: Any, arguments: tuple[Any, ...], result_rank: int) -> Any:
    """A tensor, and an integer that is known only when the graph runs, are both a ``ge.Tensor``."""
    at_run_time = [
        value for at, value in enumerate(arguments) if isinstance(value, ge.Tensor) and at not in rules.tensor_positions
    ]
    known = tuple(0 if any(value is each for each in at_run_time) else value for value in arguments)
    given = rules.for_binding(known, _describe)
    operator, inputs, attributes, outputs = _core.lower(rules.core_name, [-1] * x.rank, to_numpy(x.meta.dtype), given)
    definition = op_def(operator)

    tensors = iter([arguments[at] for at in rules.tensor_positions])
    flattens = isinstance(inputs[0], tuple) and len(inputs[0][0]) != x.rank
    nodes = [_reshape(x, [-1]) if flattens else x]
    for value in inputs[1:]:
        if not isinstance(value, list):
            nodes.append(next(tensors))
        elif at_run_time:
            nodes.append(ge.Cast(at_run_time.pop(), dst_type=ge.DataType.DT_INT64))
        else:
            nodes.append(ge.Const(value, ge.DataType.DT_INT64))
    if at_run_time:
        raise ValueError(f"in a graph of torchair, the integers of {rules.descriptor.name} must be constants")

    def by_name(part: str, values: list[Any]) -> dict[str, Any]:
        return {each["name"]: value for each, value in zip(definition[part], values, strict=True)}

    typed = [(ge.attr.Bool if isinstance(value, bool) else ge.attr.Int)(value) for value in attributes]
    made = ge.custom_op(
        operator + installed().suffix,
        inputs=by_name("inputs", nodes),
        attrs=by_name("attributes", typed),
        outputs=[each["name"] for each in definition["outputs"]],
    )
    results = list(made) if len(outputs) > 1 else [made]
    results = results[-len(rules.descriptor.outputs) :]
    if len(outputs[0][0]) != result_rank:  # The call has flattened x, and keeps its axes.
        results = [_reshape(result, [1] * result_rank) for result in results]
    return tuple(results) if len(results) > 1 else results[0]


def _register(rules: Rules) -> None:
    def converter(x: Any, *arguments: Any, meta_outputs: Any) -> Any:
        first = meta_outputs[0] if isinstance(meta_outputs, list) else meta_outputs
        return _convert(rules, x, arguments, first.rank)

    register_fx_node_ge_converter(OPERATORS[rules.descriptor.name])(converter)


for _rules in RULES.values():
    _register(_rules)
