"""The converters, under the wheel's own torchair.

Its native modules link to CANN's graph engine, which is not simulated. So those are replaced here, by an engine that
runs each node of the finished graph. It gives our nodes to the registered inference and to aclnn.
"""

import importlib
import sys
from unittest import mock

import numpy as np
import pytest
import torch

import ascend_reduce as ar
import ascend_reduce.torch as art
from ascend_reduce import _core, npu
from ascend_reduce.functions import DESCRIPTORS
from ascend_reduce.torch_arrays import to_array, to_tensor
from torch_calls import CALLS, to_torch

TYPES = {code: name for name, (_, _, code) in _core.type_names().items()}


def run_our_node(operator, node, inputs):
    definition = ar.op_def(operator)
    assert [each.name for each in node.input_desc] == [each["name"] for each in definition["inputs"]]
    assert [each.name for each in node.output_desc] == [each["name"] for each in definition["outputs"]]
    attributes = {}
    for each in definition["attributes"]:
        field = {"bool": "b", "int": "i"}[each["type"]]
        assert node.attr[each["name"]].WhichOneof("value") == field
        attributes[each["name"]] = getattr(node.attr[each["name"]], field)
    outputs = [np.empty(*layout) for layout in _core.find_operator(operator).infer(inputs, attributes)]
    if operator != "TopKTopP":  # The second input of the others is read by the host.
        inputs = [inputs[0], *(each.reshape(-1).tolist() for each in inputs[1:])]
    npu.run(operator, inputs, list(attributes.values()), outputs)
    return outputs


class Engine:
    def __init__(self, name):
        pass

    def load(self, serialized, *options):
        messages = importlib.import_module("torchair._ge_concrete_graph.ge_ir_pb2")
        [self.graph] = messages.ModelDef.FromString(serialized).graph

    def set_hint_shape(self, *shapes):
        pass

    def compile(self):
        pass

    def run(self, call):
        arguments, nodes, results = call[0], {node.name: node for node in self.graph.op}, {}

        def value(source):
            name, _, index = source.partition(":")
            if name and name not in results:
                results[name] = compute(nodes[name], [value(each) for each in nodes[name].input if ":-1" not in each])
            return results[name][int(index)] if name else None

        def compute(node, inputs):
            if node.type == "Data":
                return [to_array(arguments[node.attr["index"].i].cpu().contiguous())]
            if node.type == "Const":
                tensor = node.attr["value"].t
                return [np.frombuffer(tensor.data, np.int64).reshape(tensor.desc.shape.dim)]
            standard = {
                "Cast": lambda x: x.astype(TYPES[node.attr["dst_type"].i]),
                "Reshape": np.reshape,
                "Shape": lambda x: np.array(x.shape),
                "Gather": lambda x, index: np.asarray(x[index]),
                "Identity": lambda x: x,
            }
            if node.type in standard:
                return [standard[node.type](*inputs)]
            assert node.type.endswith("Custom"), node.type
            return run_our_node(node.type.removesuffix("Custom"), node, inputs)

        [output] = [node for node in self.graph.op if node.type == "NetOutput"]
        return [to_tensor(value(source)).npu() for source in output.input if ":-1" not in source]


@pytest.fixture(scope="module")
def backend():
    native = mock.MagicMock(TorchNpuGraphBase=Engine)
    native.get_registered_ir_def.return_value = ("SUCCESS", [], [], [])
    native.check_cann_compat.return_value = ""
    for package in ("torchair", "torch_npu.dynamo.torchair"):
        for name in ("_torchair", "_npu_graph_executor", "_npu_utils"):
            sys.modules[f"{package}.core.{name}"] = native
    importlib.import_module("ascend_reduce.torch.torchair")
    return importlib.import_module("torchair").get_npu_backend()


def check(backend, function, *inputs, dynamic=False):
    torch.compiler.reset()
    compiled = torch.compile(function, backend=backend, dynamic=dynamic, fullgraph=True)
    for x in inputs:
        torch.testing.assert_close(compiled(x.npu()), function(x.npu()), rtol=0, atol=0)


@pytest.mark.parametrize(("op", "arguments"), [call for call in CALLS if call[1].get("k") != 0], ids=str)
def test_every_form_of_a_call(backend, op, arguments):
    check(backend, lambda x: getattr(art, op)(x, **arguments), torch.randn(3, 4, 5))


@pytest.mark.parametrize("op", DESCRIPTORS)
def test_every_function(backend, op):
    shape, arguments = DESCRIPTORS[op].examples[0]
    keywords = to_torch(op, arguments, "npu")
    if op == "top_k_top_p":
        keywords = {"p": torch.tensor(0.5).npu()}
    check(backend, lambda x: getattr(art, op)(x, **keywords), torch.randn(shape))


def test_sizes_and_k_may_be_dynamic(backend):
    inputs = torch.randn(3, 40), torch.randn(5, 70)
    check(backend, lambda x: (*art.topk(x, x.shape[0]), art.argmax(x, keep_dims=True)), *inputs, dynamic=True)
    with pytest.raises(Exception, match="the integers of softmax_topk must be constants"):
        check(backend, lambda x: art.softmax_topk(x, x.shape[0]), *inputs, dynamic=True)
