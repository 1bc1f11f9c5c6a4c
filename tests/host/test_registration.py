"""What is registered, and the host callbacks as CANN calls them: with unknowns, and without inference before tiling."""

import itertools
import re

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.functions import DESCRIPTORS
from ascend_reduce.settings import current
from entry_builds import KERNELS, agrees_with_numpy
from helpers import DTYPES, random_array

SELECTIONS = ["ReduceMax", "ReduceMin", "ArgMinMax", "ArgTopK"]
OPERATORS = sorted({descriptor.operator for descriptor in DESCRIPTORS.values()})
F32, I64 = np.dtype("float32"), np.dtype("int64")
reduce_max, _, arg_min_max, arg_top_k = map(_core.find_operator, SELECTIONS)


def unknown(*shape):
    """An integer input that is not a constant."""
    return (shape, I64)


@pytest.mark.parametrize("name", OPERATORS)
def test_prototype_and_definition_agree(name):
    prototype = next(found for found in _core.prototypes() if found["name"] == name)
    definition = ar.op_def(name)
    assert definition["attributes"] == prototype["attributes"]
    for side in ("inputs", "outputs"):
        for declared, defined in zip(prototype[side], definition[side], strict=True):
            assert defined["name"] == declared["name"]
            real = {dtype for dtype in declared["types"] if not dtype.startswith(("complex", "q"))}
            assert set(defined["types"]) == (real | {"bool"} if "uint8" in real else real)


@pytest.mark.parametrize("name", OPERATORS)
def test_definition_has_each_combination_once_and_keeps_precision(name):
    definition = ar.op_def(name)
    combinations = list(zip(*(tensor["types"] for tensor in definition["inputs"] + definition["outputs"]), strict=True))
    assert len(set(combinations)) == len(combinations)
    if name in SELECTIONS:
        assert len(combinations) == len(DTYPES) * (4 if name == "ArgTopK" else 2)
        assert set(definition["inputs"][0]["types"]) == set(map(str, DTYPES))
    assert definition["inputs"][0]["types"] == definition["outputs"][0]["types"]
    flags = {soc: config["precision_reduce.flag"] for soc, config in definition["configs"].items()}
    assert flags == {"ascend910b": "false", "ascend910_93": "false"}


def test_reduce_max_has_the_vendors_attributes():
    defaults = [(attribute["name"], attribute["default"]) for attribute in ar.op_def("ReduceMax")["attributes"]]
    assert defaults == [("keep_dims", False), ("noop_with_empty_axes", True)]
    with pytest.raises(ValueError, match=r"'Max'.*ReduceMax, ReduceMin, ArgMinMax, ArgTopK"):
        ar.op_def("Max")


@pytest.mark.parametrize(
    ("op", "shape", "arguments", "expected"),
    [
        ("reduce_max", (2, -1, 4), {"axes": [0]}, (-1, 4)),
        ("reduce_max", (2, -1, 4), {"axes": 1, "keep_dims": True}, (2, 1, 4)),
        ("reduce_min", (2, -1), {}, ()),
        ("reduce_min", (2, -1), {"axes": []}, (2, -1)),
        ("reduce_min", (2, -1), {"axes": [], "noop_with_empty_axes": False}, ()),
        ("reduce_max", (-2,), {"axes": 5}, (-2,)),
        ("argmax", (-1, 7), {"axis": 0}, (7,)),
        ("argmax", (-1, -1), {"keep_dims": True}, (1, 1)),
        ("argmax", (-2,), {}, ()),
        ("argmin", (-2,), {"axis": 3}, (-2,)),
        ("argmin", (2**31,), {"index_dtype": "int32"}, ()),
        ("topk", (3, -1), {"k": 100}, (3, 100)),
        ("topk", (-1, -1), {"k": 9, "axis": None}, (9,)),
        ("topk", (-2,), {"k": 1}, (-2,)),
        ("arg_min_max", (3, 4), {"axis": 0}, (4,)),
        ("arg_min_max", (3, 4), {"axis": 0, "topk": 2}, (2, 4)),
    ],
)
def test_infer_shape(op, shape, arguments, expected):
    assert ar.infer_shape(op, shape, **arguments) == expected


@pytest.mark.parametrize(
    ("op", "shape", "arguments", "error", "message"),
    [
        ("max", (2,), {}, ValueError, "'max'.* reduce_max, reduce_min"),
        ("argmax", (2,), {"axes": 0}, TypeError, "'axes'.* axis, keep_dims"),
        ("topk", (2,), {}, TypeError, "'k'"),
        ("topk", (-1,), {"k": -1}, ValueError, "at least 0"),
        ("reduce_max", (2, -2), {}, ValueError, "size of -2"),
        ("argmax", (-3, -3), {}, ValueError, "size of -3"),
        ("reduce_max", (2.0,), {}, TypeError, "shape is 2.0"),
        ("reduce_max", (2**32, 2**32), {}, ValueError, "overflows"),
        ("reduce_max", (0, 2**32, 2**32), {}, ValueError, "overflows"),
        ("argmax", (2**32, 2**32), {}, ValueError, "overflows"),
        ("argmax", (2**62, 1), {"axis": 1}, ValueError, "overflows"),
        ("reduce_max", (2**64,), {}, ValueError, "overflows"),
    ],
)
def test_infer_shape_refuses(op, shape, arguments, error, message):
    with pytest.raises(error, match=message):
        ar.infer_shape(op, shape, **arguments)


@pytest.mark.parametrize(
    ("axes", "keep_dims", "expected"),
    [
        (np.array([0, -1], np.int32), False, (1,)),
        (np.array(2), False, (5, 1)),
        (unknown(2), True, (-1, 1, -1)),
        (unknown(2), False, (-1,)),
        (unknown(), False, (-1, -1)),
        (unknown(-1), False, (-2,)),
        (unknown(-2), True, (-1, 1, -1)),
        (unknown(0), False, (5, 1, 7)),
    ],
)
def test_axes_as_a_tensor(axes, keep_dims, expected):
    assert reduce_max.infer([((5, 1, 7), F32), axes], {"keep_dims": keep_dims}) == [(expected, F32)]


@pytest.mark.parametrize(("k", "size"), [(np.array(3, np.int32), 3), (np.array([3]), 3), (unknown(), -1)])
def test_k_as_a_tensor(k, size):
    outputs = arg_top_k.infer([((5, 7), F32), k], {"index_dtype": 3})
    assert outputs == [((5, size), F32), ((5, size), np.int32)]


@pytest.mark.parametrize(
    ("op", "more", "attributes", "expected"),
    [
        (reduce_max, [np.array([1])], {}, ((0, 4), (9, 4))),
        (reduce_max, [np.array([0])], {"keep_dims": True}, ((1, 2, 4), (1, -1, 4))),
        (reduce_max, [unknown(1)], {"keep_dims": True}, ((0, 1, 1), (9, -1, 4))),
        (reduce_max, [unknown(2)], {}, ((0,), (-1,))),
        (reduce_max, [unknown(-1)], {}, ((-2,), (-2,))),
        (arg_min_max, [], {"axis": 0}, ((2, 4), (-1, 4))),
        (arg_top_k, [np.array(5)], {"axis": 0}, ((5, 2, 4), (5, -1, 4))),
        (arg_top_k, [unknown()], {"axis": 2}, ((0, 2, 0), (9, -1, 4))),
    ],
)
def test_ranges(op, more, attributes, expected):
    ranges = op.infer_ranges([((0, 2, 4), F32), *more], [((9, -1, 4), F32), *more], attributes)
    assert set(ranges) == {expected}


@pytest.mark.parametrize("keep_dims", [False, True])
def test_ranges_hold_every_output_of_unknown_axes(keep_dims):
    low, high = (0, 2, 3), (2, 2, 5)
    [(smallest, largest)] = reduce_max.infer_ranges(
        [(low, F32), unknown(1)], [(high, F32), unknown(1)], {"keep_dims": keep_dims}
    )
    for shape, axis in itertools.product([low, high], range(3)):
        output = ar.infer_shape("reduce_max", shape, axes=axis, keep_dims=keep_dims)
        assert all(a <= size <= b for a, size, b in zip(smallest, output, largest, strict=True))


X = ((4, 6), F32)


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "outputs", "message"),
    [
        (reduce_max, [X, np.array([2])], {}, [((4,), F32)], "axis 2 is out of bounds"),
        (reduce_max, [X, np.array([1, 1])], {}, [((4,), F32)], "repeated"),
        (reduce_max, [X, np.array([[1]])], {}, [((4,), F32)], "must be a scalar or a list"),
        (reduce_max, [X, np.array([1])], {}, [((6,), F32)], "output 0 has shape [6], but must have [4]"),
        (reduce_max, [X, unknown(1)], {}, [((4,), F32)], "not on the host"),
        (reduce_max, [((4, -1), F32), np.array([1])], {}, [((4,), F32)], "unknown"),
        (arg_min_max, [X], {"axis": 1}, [((4,), F32), ((4, 1), I64)], "output 1 has shape [4, 1]"),
        (arg_min_max, [X], {"axis": 1, "index_dtype": 3}, [((4,), F32), ((4,), I64)], "output 1 has data type 9"),
        (arg_min_max, [X], {"axis": 1, "index_dtype": 0}, [((4,), F32), ((4,), I64)], "index_dtype"),
        (arg_top_k, [X, np.array(7)], {}, [((4, 7), F32), ((4, 7), I64)], "k is 7"),
        (arg_top_k, [X, np.array([1, 2])], {}, [((4, 1), F32), ((4, 1), I64)], "k has 2 elements"),
    ],
)
def test_tiling_validates_for_itself(op, inputs, attributes, outputs, message, capfd):
    with pytest.raises(ValueError, match=r"tiling function .* refused"):
        op.tile(current().core, inputs, attributes, outputs)
    assert message in capfd.readouterr().err


def test_types_that_are_not_registered_never_reach_tiling():
    with pytest.raises(TypeError, match="not registered for x of float32, axes of int64, y of int64"):
        reduce_max.tile(current().core, [X, np.array([1])], {}, [((4,), I64)])


@pytest.mark.parametrize("axes_dtype", ["int32", "int64"])
def test_plan_is_what_cann_is_told(axes_dtype):
    plan = ar.plan("reduce_max", (2**24,), F32)
    tiling = reduce_max.tile(current().core, [((2**24,), F32), np.array([0], axes_dtype)], {}, [((), F32)])
    assert plan.workspace_bytes > 0
    assert tiling == {
        "block_dim": plan.block_dim,
        "tiling_key": plan.tiling_key,
        "tiling_data": plan.tiling_data,
        "workspace_bytes": plan.workspace_bytes + 16 * 2**20,
        "schedule_mode": 1,
    }


# CANN's own operators that do the jobs of ours, by the file names under which it looks for their kernels.
BUILT_IN_FILES = {
    *(f"reduce_{end}{suffix}" for end in ("max", "min") for suffix in ("", "_d", "_v2")),
    *(f"arg_{end}{suffix}" for end in ("max", "min") for suffix in ("", "_d", "_v2", "_with_value", "_with_k")),
    *(f"top_k{suffix}" for suffix in ("", "_d", "_v2", "_v2_d", "_v3")),
}


@pytest.mark.parametrize("name", OPERATORS)
def test_no_entry_has_the_name_of_a_built_in_operator(name):
    """CANN would take our kernels for its own operator of that name, in every program on the machine."""
    own_name = re.sub("(?<!^)(?=[A-Z])", "_", name).lower()
    for config in ar.op_def(name)["configs"].values():
        file, function = config["opFile.value"], config["opInterface.value"]
        assert {file, function}.isdisjoint({own_name, *BUILT_IN_FILES})
        assert f"void {function}(" in (KERNELS / f"{file}.cpp").read_text()
    assert {path.stem for path in KERNELS.glob("*.cpp")}.isdisjoint(BUILT_IN_FILES)


@pytest.mark.parametrize("name", SELECTIONS)
def test_the_binaries_for_int64_axes_and_k_serve_int32_too(name):
    definition = ar.op_def(name)
    tensors = definition["inputs"] + definition["outputs"]
    binaries = set(zip(*(tensor["binary_types"] for tensor in tensors), strict=True))
    assert binaries <= set(zip(*(tensor["types"] for tensor in tensors), strict=True))
    assert len(binaries) == len(DTYPES) * len(definition["outputs"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "shape", "arguments", "key"),
    [
        ("reduce_max", (8, 100), {"axes": 1}, 0),
        ("reduce_min", (1, 2_000_000), {"axes": 1}, 1),
        ("arg_min_max", (8, 100), {"axis": 1}, 0),
        ("arg_min_max", (1, 2_000_000), {"axis": 1}, 1),
        ("topk", (8, 100), {"k": 5}, 0),
        ("topk", (1, 2_000_000), {"k": 5}, 1),
        ("topk", (32, 12_800), {"k": 1}, 2),
        ("topk", (1, 2_000_000), {"k": 1}, 3),
    ],
)
def test_each_tiling_key_compiles_and_runs_in_the_build_for_static_shapes(op, shape, arguments, key):
    x = random_array(shape, np.float16)
    assert ar.plan(op, shape, x.dtype, **arguments).tiling_key == key
    assert agrees_with_numpy(op, x, arguments, static_shape=True)
