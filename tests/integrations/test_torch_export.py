"""torch.fx and torch.onnx.export. ONNX Runtime runs the exported graphs."""

import io

import numpy as np
import pytest

from ascend_reduce import reference
from ascend_reduce.dtypes import DTYPES, to_dtype
from ascend_reduce.functions import DESCRIPTORS
from helpers import hostile_array, random_array

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")]

both_exporters = pytest.mark.parametrize("dynamo", [True, False], ids=["default", "TorchScript"])
CALLS = [
    ("reduce_max", {}),
    ("reduce_max", {"axes": []}),
    ("reduce_max", {"axes": -1}),
    ("reduce_min", {"axes": (0, -1), "keep_dims": True}),
    ("argmax", {"keep_dims": True}),
    ("argmax", {"axis": -1, "index_dtype": "int32"}),
    ("argmin", {"axis": 1, "select_last_index": True}),
    ("topk", {"k": 3}),
    ("topk", {"k": 7, "axis": 1, "largest": False}),
    ("topk", {"k": 30, "axis": None}),
    ("arg_min_max", {"axis": -2}),
    ("arg_min_max", {"axis": None, "get_max": False}),
    ("arg_min_max", {"axis": 0, "topk": 2, "get_max": False}),
]
EXAMPLES = [(op, *example) for op, descriptor in DESCRIPTORS.items() for example in descriptor.examples]


@pytest.fixture(scope="module", autouse=True)
def _pytorch():
    global torch, art, onnx, onnxruntime, to_tensor
    torch, onnx, onnxruntime, _ = map(pytest.importorskip, ("torch", "onnx", "onnxruntime", "onnxscript"))
    art = pytest.importorskip("ascend_reduce.torch")
    from ascend_reduce.torch_arrays import to_tensor


def parts(result):
    return tuple(result) if isinstance(result, tuple) else (result,)


def call(op, x, arguments):
    keywords = dict(arguments)
    for name, value in arguments.items():
        if name == "index_dtype":
            keywords[name] = getattr(torch, np.dtype(value).name)
        elif "tensor" in DESCRIPTORS[op].kinds[name] and np.ndim(value) > 0:
            keywords[name] = torch.tensor(value)
    return getattr(art, op)(x, **keywords)


def module(function):
    class Model(torch.nn.Module):
        def forward(self, x):
            return function(x)

    return Model().eval()


def export(model, x, dynamo, **options):
    """Gives a function that runs the exported model."""
    if dynamo:
        proto = torch.onnx.export(model, (x,), dynamo=True, input_names=["x"], verbose=False, **options).model_proto
    else:
        torch.onnx.export(model, (x,), file := io.BytesIO(), dynamo=False, input_names=["x"], **options)
        proto = onnx.load_from_string(file.getvalue())
    onnx.checker.check_model(proto, full_check=True)
    assert {node.domain for node in proto.graph.node} == {""}
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    return lambda x: session.run(None, {"x": x})


def assert_right(outputs, x, calls):
    for op, arguments in calls:
        result = tuple(outputs.pop(0) for _ in DESCRIPTORS[op].outputs)
        assert reference.problem(result if len(result) > 1 else result[0], op, x, **arguments) is None, (op, arguments)


def all_of(calls):
    return module(lambda x: tuple(part for op, given in calls for part in parts(call(op, x, given))))


@pytest.mark.parametrize(
    ("dtype", "dynamo"),
    [
        *((dtype.name, False) for dtype in DTYPES if dtype.name not in ("bfloat16", "uint16", "uint32", "uint64")),
        *((name, True) for name in ("float32", "float16", "bool", "uint32", "uint64")),
    ],
)
def test_ties_nan_and_limits(dtype, dynamo):
    shape, dtype = (4, 9, 6), to_dtype(dtype)
    run = export(all_of(CALLS), to_tensor(random_array(shape, dtype)), dynamo)
    inputs = [hostile_array(shape, dtype, seed) for seed in range(20)]
    if dtype.kind == "f":
        inputs += [np.full(shape, value, dtype) for value in (-np.inf, np.inf, np.nan)]
        inputs.append(np.random.default_rng(0).choice(np.array([np.inf, -np.inf, np.nan, 0], dtype), shape))
    elif dtype.itemsize >= 4:  # These are equal as floating-point numbers.
        inputs.append(np.iinfo(dtype).max - np.random.default_rng(0).integers(99, size=shape).astype(dtype))
    for x in inputs:
        x = np.where(x != x, dtype.type(np.nan), x) if dtype.kind == "f" else x  # A cast changes the bits of a NaN.
        x = x.view(np.uint8) != 0 if dtype.kind == "b" else x  # ONNX allows only 0 and 1.
        assert_right(run(x), x, CALLS)


@both_exporters
def test_bfloat16(dynamo):
    """NumPy arrays of bfloat16 cannot be passed to ONNX Runtime, so the model converts."""
    x = hostile_array((5, 40), "bfloat16").astype(np.float32)
    model = module(lambda x: tuple(part.float() for part in art.topk(x.bfloat16(), 9)))
    for found, wanted in zip(export(model, to_tensor(x), dynamo)(x), model(to_tensor(x)), strict=True):
        np.testing.assert_array_equal(found, wanted)


@both_exporters
@pytest.mark.parametrize(("op", "shape", "arguments"), EXAMPLES, ids=str)
def test_every_function_exports(op, shape, arguments, dynamo):
    run = export(all_of([(op, arguments)]), torch.zeros(shape), dynamo)
    for x in (random_array(shape, "float32"), *(hostile_array(shape, "float32", seed) for seed in range(5))):
        assert_right(run(x), x, [(op, arguments)])


@pytest.mark.parametrize(("op", "shape", "arguments"), EXAMPLES, ids=str)
def test_fx_traces_every_function(op, shape, arguments):
    traced = torch.fx.symbolic_trace(module(lambda x: call(op, x, arguments)))
    assert f"torch.ops.ascend_reduce.{op}" in traced.code
    x = to_tensor(random_array(shape, "float32"))
    torch.testing.assert_close(parts(traced(x)), parts(call(op, x, arguments)), rtol=0, atol=0)


@both_exporters
def test_sizes_and_k_stay_dynamic(dynamo):
    model = module(lambda x: (*art.topk(x, x.shape[1] // 2), art.argmax(x, 1, select_last_index=True)))
    dynamic = {"dynamic_shapes": [{0: "m", 1: "n"}]} if dynamo else {"dynamic_axes": {"x": {0: "m", 1: "n"}}}
    x = hostile_array((7, 30), "float32")
    outputs = export(model, torch.zeros(3, 8), dynamo, **dynamic)(x)
    assert_right(outputs, x, [("topk", {"k": 15}), ("argmax", {"axis": 1, "select_last_index": True})])


def test_a_program_that_holds_our_operators_exports():
    x = hostile_array((5, 40), "float32")
    calls = [("topk", {"k": 3})]
    program = torch.export.export(all_of(calls), (to_tensor(x),), strict=True)
    assert_right(export(program, to_tensor(x), True)(x), x, calls)


def test_a_bad_call_is_refused_while_tracing():
    with pytest.raises(np.exceptions.AxisError):
        export(module(lambda x: art.argmax(x, 2)), torch.zeros(2, 3), False)


@both_exporters
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_sampling_and_routing_on_special_rows(dtype, dynamo):
    calls = [
        ("top_k_top_p", {}),
        ("top_k_top_p", {"k": 2}),
        ("top_k_top_p", {"k": [0, 1, 5, 99], "p": [0.5, 0.0, np.nan, 0.875]}),
        ("softmax_topk", {"k": 3}),
        ("softmax_topk", {"k": 2, "renormalize": True, "index_dtype": "int32"}),
    ]
    run = export(all_of(calls), to_tensor(random_array((4, 7), dtype)), dynamo)
    special, rng = np.array([np.inf, np.nan, -np.inf, -0.0, 0, 1], dtype), np.random.default_rng(0)
    for x in (np.full((4, 7), -np.inf, dtype), *(rng.choice(special[seed % 4 :], (4, 7)) for seed in range(40))):
        assert_right(run(x), x, calls)
