"""Runs the examples of every descriptor through every interface, so that a new operator needs no change here.

test_torch.py does the same for PyTorch.
"""

import json

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core, reference
from ascend_reduce.cli import main
from ascend_reduce.dtypes import DTYPES
from ascend_reduce.functions import DESCRIPTORS, FUNCTIONS
from ascend_reduce.planning import signature
from ascend_reduce.settings import current
from ascend_reduce.verify import builtin, case
from helpers import hostile_array

EXAMPLES = [(name, *example) for name, descriptor in DESCRIPTORS.items() for example in descriptor.examples]
every_function = pytest.mark.parametrize("op", DESCRIPTORS)
every_example = pytest.mark.parametrize(("op", "shape", "arguments"), EXAMPLES, ids=str)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


@every_function
def test_a_descriptor_agrees_with_its_function(op):
    descriptor = DESCRIPTORS[op]
    assert getattr(ar, op) is descriptor.function
    assert op in ar.__all__
    assert list(signature(op).parameters) == list(descriptor.kinds) == list(descriptor.options)
    assert descriptor.operator in {
        ar.plan(op, shape, "float32", **given).operator for shape, given in descriptor.examples
    }


@every_function
def test_every_type_gives_the_right_result_in_any_layout(op):
    for each in case.examples(op):
        x = hostile_array(each.shape, each.dtype)
        for layout in (x, np.asfortranarray(x), np.broadcast_to(x[:1], x.shape)):
            result = FUNCTIONS[op](layout, **each.arguments)
            assert reference.problem(result, op, layout, **each.arguments) is None, each
        assert len(parts(result)) == len(DESCRIPTORS[op].outputs)
        assert parts(result)[0].shape == each.plan().output_shape == ar.infer_shape(op, x.shape, **each.arguments)


@every_example
def test_other_types_are_refused_with_a_list_of_the_allowed_ones(op, shape, arguments):
    allowed = DESCRIPTORS[op].dtype_names
    for dtype in ["complex64", *(dtype for dtype in DTYPES if dtype.name not in allowed)]:
        with pytest.raises(TypeError, match=f"must be one of {', '.join(allowed)}$"):
            FUNCTIONS[op](np.zeros(shape, dtype), **arguments)


@every_example
def test_on_the_card(library, op, shape, arguments):
    x = hostile_array(shape, "float32")
    with ar.config(device="npu"):
        assert reference.problem(FUNCTIONS[op](x, **arguments), op, x, **arguments) is None


def command_line(op, shape, arguments):
    words = [op, "--shape", str(list(shape))]
    for name, value in arguments.items():
        flag = DESCRIPTORS[op].options[name].flags[0]
        words += [flag] if isinstance(value, bool) else [flag, "all" if value is None else str(value)]
    return words


@pytest.mark.parametrize("command", ["run", "plan", "profile"])
@every_example
def test_the_commands(op, shape, arguments, command, capsys):
    if any(np.ndim(value) > 0 for name, value in arguments.items() if "tensor" in DESCRIPTORS[op].kinds[name]):
        pytest.skip("an option takes only one number for a tensor")
    assert main([command, *command_line(op, shape, arguments), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report.get("plan", report)["strategy"] == ar.plan(op, shape, "float32", **arguments).strategy
    assert command == "plan" or all(f"{name}={value}" in report["call"] for name, value in arguments.items())


@every_example
def test_verify(op, shape, arguments):
    assert main(["verify", "--case", json.dumps({"op": op, "shape": shape, **arguments})]) == 0


def test_verify_runs_the_examples_of_a_function_that_it_has_no_search_for(monkeypatch):
    monkeypatch.setattr(builtin, "_BRANCHES", [])
    monkeypatch.setattr(builtin, "reaching", lambda *_: {})
    assert {(each.op, each.dtype.name) for each in builtin.cases()} == {
        (op, name) for op, descriptor in DESCRIPTORS.items() for name in descriptor.dtype_names
    }


def test_a_descriptor_may_bring_its_own_comparison(monkeypatch):
    def compare(result, x, **arguments):
        return f"{result} of {x} with {arguments}"

    monkeypatch.setitem(DESCRIPTORS, "reduce_max", DESCRIPTORS["reduce_max"]._replace(compare=compare))
    problem = reference.problem(np.array(3), "reduce_max", [1, 3], axes=0)
    assert problem == "3 of [1 3] with {'axes': 0, 'keep_dims': False, 'noop_with_empty_axes': True}"


@pytest.mark.parametrize(
    ("operator", "operands", "op", "arguments"),
    [
        ("ReduceMin", (1, True, True), "reduce_min", {"axes": 1, "keep_dims": True}),
        ("ArgMinMax", (0, False, False, False, "int64"), "arg_min_max", {"axis": 0, "get_max": False}),
        ("ArgTopK", (3, -1, True, np.int32), "topk", {"k": 3, "index_dtype": "int32"}),
    ],
)
def test_the_binding_calls_any_operator_by_its_type(operator, operands, op, arguments):
    """This is the path of an operator that has no code in the binding."""
    x = hostile_array((9, 40), "float16")
    for layout in (x, x.T, x[:, ::2]):
        assert reference.problem(_core.run(current().core, operator, layout, operands), op, layout, **arguments) is None
    with pytest.raises(TypeError, match=r"is 0\.5, but must be an integer"):
        _core.run(current().core, operator, x, (0.5, *operands[1:]))
    with pytest.raises(TypeError, match=f"takes {len(operands)} arguments after x"):
        _core.run(current().core, operator, x, operands[1:])
