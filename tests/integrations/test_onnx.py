"""The node cases that ship in the onnx package."""

import collections
import warnings

import numpy as np
import pytest

import ascend_reduce as ar

pytestmark = pytest.mark.slow


def reduce(function, x, axes=(), *, keepdims=1, noop_with_empty_axes=0):
    return [function(x, axes, keep_dims=keepdims, noop_with_empty_axes=noop_with_empty_axes)]


def arg(function, x, *, axis=0, keepdims=1, select_last_index=0):
    return [function(x, axis, keep_dims=keepdims, select_last_index=select_last_index)]


def topk(function, x, k, *, axis=-1, largest=1, sorted=1):
    return function(x, k[0], axis, largest=largest)


MAPPING = {
    "ReduceMax": (reduce, ar.reduce_max),
    "ReduceMin": (reduce, ar.reduce_min),
    "ArgMax": (arg, ar.argmax),
    "ArgMin": (arg, ar.argmin),
    "TopK": (topk, ar.topk),
}


def test_node_cases():
    onnx = pytest.importorskip("onnx")
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # other operators' cases overflow on purpose
        cases = collect_testcases(None)
    counts = collections.Counter()
    for case in cases:
        node, *others = case.model.graph.node
        if others or node.op_type not in MAPPING:
            continue
        adapt, function = MAPPING[node.op_type]
        attributes = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
        for inputs, outputs in case.data_sets:
            for actual, wanted in zip(adapt(function, *inputs, **attributes), outputs, strict=True):
                np.testing.assert_array_equal(actual, wanted, err_msg=case.name, strict=True)
        counts[node.op_type] += 1
    assert all(counts[name] >= 3 for name in MAPPING), counts
