"""ascend_reduce.torch: results, arguments, tracing, and the example for many cards."""

import enum
import functools
import inspect
import os
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core, reference
from ascend_reduce.functions import DESCRIPTORS, FUNCTIONS
from ascend_reduce.planning import with_defaults
from helpers import every_dtype, hostile_array, random_array
from torch_calls import CALLS, to_torch

pytestmark = pytest.mark.slow

every_call = pytest.mark.parametrize(("op", "arguments"), CALLS, ids=str)


@pytest.fixture(scope="module", autouse=True)
def _pytorch():
    """Imported here, so that collecting the default tests does not load it."""
    global torch, art
    torch = pytest.importorskip("torch")
    art = pytest.importorskip("ascend_reduce.torch")


def to_tensor(array):
    return torch.from_numpy(array.view(f"i{array.itemsize}")).view(getattr(torch, array.dtype.name))


def to_array(tensor):
    bits = tensor.view(getattr(torch, f"int{8 * tensor.itemsize}")).numpy()
    return bits.view(str(tensor.dtype).removeprefix("torch."))


def assert_right(result, op, x, arguments):
    arrays = tuple(map(to_array, result)) if isinstance(result, tuple) else to_array(result)
    assert reference.difference(arrays, reference.expected(op, x, **arguments)) is None


def tied(*shape):
    return torch.randint(3, shape, generator=torch.Generator().manual_seed(0)).double().requires_grad_()


@every_dtype
def test_results(dtype):
    x = hostile_array((4, 50, 6), dtype)
    for op, arguments in CALLS:
        assert_right(getattr(art, op)(to_tensor(x).transpose(0, 2), **arguments), op, x.T, arguments)


def test_a_cpu_tensor_is_not_copied(monkeypatch):
    seen, run = [], _core.run
    monkeypatch.setattr(_core, "run", lambda *arguments: seen.append(arguments[2].ctypes.data) or run(*arguments))
    x = torch.ones(8, 8, dtype=torch.bfloat16, requires_grad=True)[1:].T
    assert art.topk(x, 2, index_dtype=torch.int32).indices.dtype == torch.int32
    assert seen == [x.data_ptr()]


def test_a_sparse_tensor_is_refused():
    with pytest.raises(NotImplementedError, match="Sparse"):
        art.reduce_max(torch.eye(3).to_sparse())


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_errors(device):
    x = torch.zeros(2, 3, device=device)
    for error, call in [
        (np.exceptions.AxisError, lambda: art.argmax(x, 2)),
        (ValueError, lambda: art.reduce_max(x, [1, -1])),
        (ValueError, lambda: art.topk(x, 4)),
        (TypeError, lambda: art.topk(x, True)),
        (TypeError, lambda: art.reduce_min(x, 1.0)),
        (TypeError, lambda: art.argmin(x, index_dtype=torch.int16)),
        (TypeError, lambda: art.reduce_max(x.cfloat())),
    ]:
        with pytest.raises(error):
            call()
    assert art.reduce_max(x, np.array([1])).shape == art.argmax(x, np.int32(1)).shape == (2,)


NOT_FLAGS = [None, 2, -1, 1.0, "no", [True]]
NOT_INTEGERS = [True, np.False_, 1.0, "1", 2**70]
BAD_ARGUMENTS = [
    *(("reduce_max", "axes", value) for value in [*NOT_INTEGERS, [0, True], [None], [[0]], [2**70], range(10**15)]),
    *(("argmax", "axis", value) for value in [*NOT_INTEGERS, [0]]),
    *(("topk", "k", value) for value in [*NOT_INTEGERS, None]),
    *(("topk", "largest", value) for value in NOT_FLAGS),
    ("topk", "axis", False),
    ("arg_min_max", "axis", 0.0),
    ("arg_min_max", "topk", True),
]
FLAGS = [(op, name) for op, each in DESCRIPTORS.items() for name, kind in each.kinds.items() if kind == "flag"]
VALID = {op: each.examples[0][1] for op, each in DESCRIPTORS.items()}


@pytest.mark.filterwarnings("ignore:Dynamo does not know")
@pytest.mark.parametrize(("op", "name", "value"), [*BAD_ARGUMENTS, *((*flag, None) for flag in FLAGS)], ids=str)
def test_every_path_refuses_what_numpys_does(op, name, value):
    arguments = VALID[op] | {name: value}
    with pytest.raises((TypeError, ValueError)) as expected:
        FUNCTIONS[op](np.ones((2, 3), np.float32), **arguments)

    def call(x):
        return getattr(art, op)(x, **arguments)

    x = torch.ones(2, 3)
    for path in [
        lambda: call(x),
        lambda: call(x.clone().requires_grad_()),
        lambda: call(x.to("meta")),
        lambda: torch.vmap(call)(x[None]),
        lambda: torch.func.jvp(call, (x,), (x,)),
        lambda: torch.fx.symbolic_trace(call)(x),
    ]:
        with pytest.raises(expected.type, match=re.escape(str(expected.value))):
            path()
    # The compiler wraps a ValueError in an error of its own, and it cannot read NumPy's bool without a graph break.
    error = RuntimeError if expected.type is ValueError else expected.type
    message = str(value) if error is RuntimeError else f"{name}(:| is)"
    if torch.__version__ < "2.8":  # These versions wrap other errors too, and they refuse NumPy's bool themselves.
        error = (error, RuntimeError)
        message += "|'numpy.bool_?' object cannot be" if value is np.False_ else ""
    for fullgraph in (False,) if value is np.False_ else (False, True):
        torch.compiler.reset()
        with pytest.raises(error, match=message):
            torch.compile(call, fullgraph=fullgraph, backend="aot_eager")(x)


@pytest.mark.parametrize(("op", "name"), FLAGS)
def test_an_operator_refuses_none_for_a_flag(op, name):
    given = with_defaults(op, VALID[op] | {name: None})
    given |= {"index_dtype": torch.int64} if "index_dtype" in given else {}
    operator, x = getattr(torch.ops.ascend_reduce, op), torch.ones(2, 3)
    for tensor in (x, x.clone().requires_grad_(), x.to("meta")):
        with pytest.raises(TypeError, match=f"{name} is None"):
            operator(tensor, *given.values())
    with pytest.raises(TypeError, match=f"{name} is None"):
        torch.vmap(lambda row: operator(row, *given.values()))(x[None])


@pytest.mark.parametrize("fullgraph", [False, True])
def test_other_spellings_of_arguments_compile(fullgraph):
    def model(x, axis):
        return [
            art.reduce_max(x, range(1, x.ndim), keep_dims=1),
            art.reduce_min(x, axis),
            *art.topk(x, x.shape[1] // 2, largest=0),
            *art.topk(x, 2, largest=x.shape[0] > 2),
        ]

    torch.compiler.reset()
    x = tied(3, 6)
    results = torch.compile(model, fullgraph=fullgraph, dynamic=True, backend="aot_eager")(x, 1)
    torch.testing.assert_close(results, model(x, 1))
    assert [result.shape for result in results] == [(3, 1), (3,), *[(3, 3)] * 2, *[(3, 2)] * 2]
    assert torch.equal(results[2], x.topk(3, largest=False).values)
    if fullgraph and torch.__version__ < "2.8":
        return  # These versions cannot read such a k in one graph, not even for torch.topk.
    for k in (np.int64(2), torch.tensor(2)):
        compiled = torch.compile(lambda x, k: art.topk(x, k).values, fullgraph=fullgraph, backend="aot_eager")
        assert torch.equal(compiled(x, k), x.topk(2).values)


class Axis(enum.IntEnum):
    COLUMNS = 1


class One:
    def __index__(self):
        return 1


@pytest.mark.parametrize(
    "arguments",
    [
        {"keep_dims": 1},
        {"keep_dims": 0},
        *({"axes": axes} for axes in (range(1), (0, 1), Axis.COLUMNS, One(), [One()])),
    ],
    ids=["1", "0", "range", "tuple", "enum", "index", "list of index"],
)
def test_any_spelling_compiles_beside_a_numpy_integer(arguments):
    """To read the integer, the compiler must split the graph."""
    k = np.int64(2)

    def model(x):
        return art.reduce_max(x, **arguments), *art.topk(x, k, largest=0)

    torch.compiler.reset()
    x = tied(3, 6)
    torch.testing.assert_close(torch.compile(model, backend="aot_eager")(x), model(x))


@every_call
def test_opcheck_and_gradients(op, arguments):
    x = (torch.randperm(24).double().reshape(2, 4, 3)).requires_grad_()
    given = with_defaults(op, arguments)
    given |= {"index_dtype": torch.int32} if "index_dtype" in given else {}
    given |= {"axes": [1]} if given.get("axes") == 1 else {}
    torch.library.opcheck(getattr(torch.ops.ascend_reduce, op), (x, *given.values()))
    if op not in ("argmax", "argmin"):
        torch.autograd.gradcheck(lambda x: getattr(art, op)(x, **arguments), x, check_forward_ad=True)


@every_call
@pytest.mark.parametrize("in_dim", [0, 2])
def test_vmap_is_one_launch(op, arguments, in_dim):
    x = hostile_array((3, 4, 5, 6), "float32")
    with ar.profile() as profile:
        result = torch.vmap(lambda x: getattr(art, op)(x, **arguments), in_dim)(to_tensor(x))
    assert len(profile.launches) == (arguments.get("k") != 0)
    for i, sample in enumerate(np.moveaxis(x, in_dim, 0)):
        assert_right(
            tuple(part[i] for part in result) if isinstance(result, tuple) else result[i], op, sample, arguments
        )


def test_vmap_of_scalars_and_of_no_samples():
    x = torch.tensor([3.0, 1.0])
    assert torch.equal(torch.vmap(art.reduce_max)(x), x)
    assert torch.vmap(art.argmax)(x).tolist() == [0, 0]
    assert torch.vmap(lambda x: art.topk(x, 2, None).values)(torch.ones(0, 3, 2)).shape == (0, 2)
    with pytest.raises(np.exceptions.AxisError):
        torch.vmap(lambda x: art.argmax(x, -2))(torch.ones(2, 3))  # this would be the batch's axis


@every_call
def test_an_expanded_tensor_is_not_copied(op, arguments):
    x = to_tensor(hostile_array((3, 1, 4), "bfloat16")).requires_grad_()
    expanded = x.expand(3, 2**20, 4)
    tracemalloc.start()
    result = getattr(art, op)(expanded, **arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - sum(part.nbytes for part in (result if isinstance(result, tuple) else [result])) < 2**20
    small = x.detach().expand(3, 50, 4)
    assert_right(getattr(art, op)(small, **arguments), op, to_array(small), arguments)


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace")
def test_whatever_watches_operators_sees_ours():
    from torch.fx.experimental.proxy_tensor import make_fx

    def model(x):
        return art.reduce_max(x, -1)

    x, y = torch.rand(2, 3, 4)
    for traced in (
        make_fx(model)(x),
        make_fx(model, pre_dispatch=True)(x),
        torch.jit.trace(model, x),
        torch.fx.symbolic_trace(model),
        torch.func.functionalize(model),
        torch.vmap(model),
    ):
        assert torch.equal(traced(y), y.amax(-1))
    assert torch.equal(model(torch.complex(x, y).conj().imag), (-y).amax(-1))  # it has a lazy sign
    with torch.inference_mode():
        assert torch.equal(model(x + y), (x + y).amax(-1))
    with torch.profiler.profile() as profile:
        model(x)
    assert "ascend_reduce::reduce_max" in {event.name for event in profile.events()}

    def note(_, function, types, arguments=(), keywords=None):
        seen.append(str(function))
        return function(*arguments, **(keywords or {}))

    for base, method in [
        (torch.overrides.TorchFunctionMode, "__torch_function__"),
        (torch.utils._python_dispatch.TorchDispatchMode, "__torch_dispatch__"),
    ]:
        seen = []
        with type("Mode", (base,), {method: note})():
            model(x)
        assert "ascend_reduce.reduce_max.default" in seen


def test_one_graph_serves_all_sizes():
    def model(x, k):
        best = art.topk(x * 2, k, axis=0)
        loss = best.values.sum() + art.reduce_max(x, [0, -1]).sum() + art.arg_min_max(x, 1).values.sum()
        return loss, best.indices, art.argmin(x, 1, keep_dims=True)

    compiled = torch.compile(model, fullgraph=True, dynamic=True, backend="aot_eager")
    for stance, shape, k in (("default", (5, 6, 7), 3), ("fail_on_recompile", (9, 4, 8), 2)):
        x = tied(*shape)
        with torch.compiler.set_stance(stance):
            results = compiled(x, k), model(x, k)
        torch.testing.assert_close(*results)
        torch.testing.assert_close(*(torch.autograd.grad(result[0], x) for result in results))


def test_symbolic_trace():
    def model(x):
        best = art.topk(x, x.shape[1] // 2)
        return best.values, best.indices, art.arg_min_max(x, np.int64(0)).values, art.argmin(x, x.dim() - 1)

    x = tied(3, 6)
    torch.testing.assert_close(torch.fx.symbolic_trace(model)(x), model(x))


@pytest.mark.parametrize("strict", [False, True])
def test_export(strict):
    class Model(torch.nn.Module):
        def forward(self, x):
            return art.topk(x, x.shape[0]).values.sum(1) + art.reduce_max(x, 1), art.argmax(x)

    rows = torch.export.Dim("rows", min=2, max=9)
    program = torch.export.export(Model(), (tied(3, 9),), dynamic_shapes=[{0: rows}], strict=strict)
    ours = [str(node.target) for node in program.graph.nodes if "ascend_reduce" in str(node.target)]
    assert ours == [f"ascend_reduce.{name}.default" for name in ("topk", "reduce_max", "argmax")]
    x = tied(5, 9)
    for module in (program.module(), program.run_decompositions().module()):
        torch.testing.assert_close(module(x), Model()(x))
        torch.testing.assert_close(*(torch.func.jacrev(lambda x, f=f: f(x)[0])(x) for f in (module, Model())))


def as_ours(name, x, *arguments, **keywords):
    """PyTorch lets a 0-d tensor have an axis, and reads no axes as all."""

    def reduce(dim=(), keepdim=False):
        function = art.reduce_max if name == "amax" else art.reduce_min
        return function(x, dim if x.ndim else None, keep_dims=keepdim, noop_with_empty_axes=False)

    def search(dim=None, keepdim=False):
        return getattr(art, name)(x, dim if x.ndim else None, keep_dims=keepdim)

    def rank(k, dim=-1, largest=True, sorted=True):
        found = art.topk(x, k, dim if x.ndim else None, largest=largest)
        return found if x.ndim else [part[0] for part in found]

    return {"amax": reduce, "amin": reduce, "topk": rank}.get(name, search)(*arguments, **keywords)


@pytest.mark.parametrize("name", ["amax", "amin", "argmax", "argmin", "topk"])
def test_pytorchs_own_samples(name):
    from torch.testing._internal.common_methods_invocations import op_db

    [info] = [info for info in op_db if info.name == name]
    samples = [sample for dtype in info.supported_dtypes("cpu") for sample in info.sample_inputs("cpu", dtype)]
    assert len(samples) > 100
    for sample in samples:
        x = sample.input
        ours, theirs = as_ours(name, x, *sample.args, **sample.kwargs), info(x, *sample.args, **sample.kwargs)
        if name == "topk":  # PyTorch leaves the order of ties open, and with sorted=False that of everything
            _, dim, largest = (*sample.args, *(None, -1, True)[len(sample.args) :])[:3]
            stable = x.sort(dim=dim, descending=largest, stable=True).indices
            assert torch.equal(ours[1], stable.narrow(dim, 0, sample.args[0]) if x.ndim else stable)
            ours, theirs = ours[0], theirs.values.sort(dim, largest).values
        torch.testing.assert_close(ours, theirs, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize(
    ("op", "shape", "arguments"),
    [(op, *example) for op, descriptor in DESCRIPTORS.items() for example in descriptor.examples],
    ids=str,
)
def test_the_examples_of_every_descriptor(monkeypatch, op, shape, arguments):
    function = getattr(art, op)
    assert op in art.__all__
    names = [name for name in inspect.signature(function).parameters if name not in ("dim", "keepdim", "sorted")]
    assert names == list(inspect.signature(FUNCTIONS[op]).parameters)

    def parts(result):
        return tuple(result) if isinstance(result, tuple) else (result,)

    def call(x):
        return parts(function(x, **keywords))

    keywords = to_torch(op, arguments)
    x = to_tensor(random_array(shape, "float32"))
    wanted = tuple(map(to_tensor, parts(FUNCTIONS[op](x.numpy(), **arguments))))
    check = functools.partial(torch.testing.assert_close, expected=wanted, rtol=0, atol=0)
    torch.compiler.reset()
    check(call(x))
    check(torch.compile(call, fullgraph=True, dynamic=True, backend="aot_eager")(x))
    # A batch may have another plan, which adds the terms of a sum in another order.
    check(tuple(part[1] for part in torch.vmap(call)(torch.stack([-x, x]))), rtol=2e-5 * (op == "softmax_topk"))

    def checked(*operands):
        torch.library.opcheck(operator := getattr(torch.ops.ascend_reduce, op), operands)
        return operator(*operands)

    monkeypatch.setitem(art.registration.OPERATORS, op, checked)
    monkeypatch.setattr(art.registration, "is_ordinary", lambda _: False)
    check(call(x))


RANK = """
import sys, torch, torch.distributed as dist, ascend_reduce.torch as art, sharded_topk as example
from ascend_reduce.samples import hostile_array, random_array

rank, sizes = int(sys.argv[1]), [700, 3, 297]
dist.init_process_group("gloo", init_method=sys.argv[2], rank=rank, world_size=len(sizes))
for seed in range(12):
    x, k, largest = torch.from_numpy(hostile_array((5, 1000), "float32", seed)), (1, 20, 400)[seed % 3], seed % 2 == 0
    x[0, 690:710] = torch.nan
    found, whole = example.sharded_topk(x.split(sizes, -1)[rank], k, sizes, largest), art.topk(x, k, largest=largest)
    assert torch.equal(found.indices, whole.indices)
    assert torch.equal(found.values.view(torch.int32), whole.values.view(torch.int32))
example.check("cpu")
dist.destroy_process_group()
"""


def test_sharded_topk_equals_the_whole(tmp_path):
    examples, store = Path(__file__).parents[2] / "examples", (tmp_path / "store").as_uri()
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    commands = [[sys.executable, "-B", "-c", RANK, str(rank), store] for rank in range(3)]
    ranks = [subprocess.Popen(command, cwd=examples, env=environment) for command in commands]
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0, 0]
    finally:
        for rank in ranks:
            rank.kill()


def test_an_index_type_must_be_pytorchs():
    with pytest.raises(TypeError, match=r"must be torch\.int32"):
        art.argmax(torch.ones(3), index_dtype="int32")
