"""Our operators on NPU tensors, through the task queue of the real torch_npu."""

import concurrent.futures
import itertools
import re

import numpy as np
import pytest
import torch

import ascend_reduce as ar
import ascend_reduce.torch as art
from ascend_reduce import reference
from ascend_reduce.functions import DESCRIPTORS, FUNCTIONS
from ascend_reduce.torch_arrays import to_array, to_tensor
from helpers import every_dtype, hostile_array, random_array
from torch_calls import CALLS, to_torch

every_call = pytest.mark.parametrize(
    ("op", "arguments"),
    [*CALLS, ("topk", {"k": 7, "axis": None}), ("argmax", {"select_last_index": True, "index_dtype": np.int32})],
    ids=str,
)


def parts(result):
    return tuple(result) if isinstance(result, tuple) else (result,)


def call(op, x, arguments):
    return getattr(art, op)(x, **to_torch(op, arguments, "npu"))


def check(op, x, arguments):
    result = call(op, x, arguments)
    assert all(part.is_npu and part.is_contiguous() for part in parts(result))
    arrays = tuple(to_array(part.cpu()) for part in parts(result))
    expected = reference.expected(op, to_array(x.cpu()), **arguments)
    assert reference.difference(arrays if len(arrays) > 1 else arrays[0], expected) is None, (x.shape, x.stride())


def on_card(shape, dtype="float32", seed=0):
    return to_tensor(hostile_array(shape, dtype, seed)).npu()


@every_dtype
def test_every_type(dtype):
    for op, arguments in CALLS[::2]:
        check(op, on_card((3, 70, 9), dtype), arguments)


@every_call
def test_every_layout(op, arguments):
    x = on_card((3, 4, 5), "bfloat16")
    views = [x.permute(order) for order in itertools.permutations(range(3))]
    views += [x[1:], x[..., ::2], x.permute(2, 0, 1)[1:, 1:], x[:, :1].transpose(0, 1).expand(2, 3, 5)]
    views += [
        x[:, :1].expand(3, 4, 5),
        x[:1, :, :1].expand(3, 4, 5),
        x[0].T.expand(2, 5, 4),
        x[0, 0].unfold(0, 3, 1)[None].expand(2, 3, 3),
    ]
    for view in views * 2:  # The second call of each has a plan already.
        check(op, view, arguments)


def test_scalars_and_empty_tensors():
    check("reduce_max", torch.tensor(2.0).npu(), {})
    check("argmin", torch.tensor(2.0).npu(), {})
    check("reduce_max", torch.empty(3, 0).npu(), {"axes": 1})
    check("reduce_min", torch.empty(0, 3).npu().T, {"axes": 0})
    check("topk", torch.empty(0, 4, 3).npu().transpose(1, 2), {"k": 2})


@pytest.mark.parametrize(
    ("op", "shape", "arguments"),
    [(op, *example) for op, descriptor in DESCRIPTORS.items() for example in descriptor.examples],
    ids=str,
)
def test_the_examples_of_every_descriptor(op, shape, arguments):
    x = random_array(shape[::-1], "float32").T
    wanted = tuple(map(to_tensor, parts(FUNCTIONS[op](x, **arguments))))
    for tensor in (to_tensor(x.copy()).npu(), to_tensor(x).npu()):
        torch.testing.assert_close(
            tuple(part.cpu() for part in parts(call(op, tensor, arguments))), wanted, rtol=0, atol=0
        )


@pytest.mark.parametrize(
    ("op", "arguments"), [("reduce_max", {"axes": (2, 3)}), ("argmax", {"axis": 1}), ("reduce_min", {})], ids=str
)
def test_channels_last_is_read_in_place(tasks, op, arguments):
    x = on_card((2, 6, 7, 16)).permute(0, 3, 1, 2)
    tasks()
    call(op, x, arguments)
    [only] = tasks()
    assert f"{DESCRIPTORS[op].operator} of float32[2, 6, 7, 16]" in only


def test_only_the_start_of_an_expanded_axis_is_read(tasks):
    x = on_card((3, 1, 5)).expand(3, 1 << 30, 5)
    tasks()
    art.argmax(x, 1)
    [only] = tasks()
    assert "float32[1, 3, 5]" in only


def test_a_call_does_not_wait_for_the_queue(tasks, capfd):
    """The queue's thread prints a line when it starts a task. The first task keeps it busy for a long time."""
    large, small = torch.randn(64, 1 << 17).npu(), on_card((8,))
    for x in (large, small):
        art.topk(x, 8)
    tasks()
    for _ in range(20):
        art.topk(large, 8)
    art.topk(small, 8)
    assert capfd.readouterr().err.count("ArgTopK") < 20


def test_the_streams_core_limit_is_honoured(tasks):
    def cores():
        check("topk", x, {"k": 5})
        return max(map(int, re.findall(r"on (\d+) core", str(tasks()))))

    x, stream = on_card((1, 4_000_000)), torch.npu.Stream()
    unlimited = cores()
    assert unlimited > 5
    for limit in (5, 2):
        torch.npu.set_stream_limit(stream, vector_num=limit)
        for _ in range(2):
            with torch.npu.stream(stream):
                assert cores() == limit
            assert cores() == unlimited
    torch.npu.reset_stream_limit(stream)
    with torch.npu.stream(stream):
        assert cores() == unlimited


def test_calls_stay_in_order_while_their_tensors_are_freed():
    x = torch.randn(400_000)
    assert ar.plan("topk", x.shape, "float32", k=50).workspace_bytes > 0
    pinned = x.pin_memory()
    found = [art.reduce_min(art.topk(pinned.npu(non_blocking=True).clone(), k).values) for k in range(41, 51)]
    assert [each.item() for each in found] == x.topk(50).values[40:].tolist()


def test_threads_on_streams_of_their_own():
    def work(x):
        with torch.npu.stream(torch.npu.Stream()):
            for k in range(1, 6):
                check("topk", x, {"k": k})

    inputs = [on_card((9, 300), seed=seed) for seed in range(6)]
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        list(pool.map(work, inputs))
    with concurrent.futures.ThreadPoolExecutor(1) as pool:  # Our call is the first thing that this thread does.
        assert (
            pool.submit(art.topk, inputs[0], 1).result().indices.tolist()
            == art.topk(inputs[0].cpu(), 1).indices.tolist()
        )


def test_a_missing_wait_between_streams_is_a_fault():
    x = on_card((9, 300))
    with torch.npu.stream(torch.npu.Stream()):
        values = art.reduce_max(x, 1)
    art.argmax(values)
    with pytest.raises(RuntimeError, match="ArgMinMax does not wait for ReduceMax"):
        torch.npu.synchronize()
    torch.npu.synchronize()


@pytest.mark.parametrize(
    "bad",
    [
        lambda x: art.topk(x, 4),
        lambda x: art.argmax(x, 2),
        lambda x: art.reduce_max(x.T, (0, 0)),
        lambda x: art.argmin(x.new_empty(3, dtype=torch.complex64)),
        lambda x: art.topk(x, 1, index_dtype=torch.int16),
        lambda x: torch.ops.ascend_reduce.topk(x, 1, -1, None, torch.int64),
    ],
)
def test_a_bad_call_raises_as_on_the_cpu(bad):
    x = torch.ones(2, 3)
    with pytest.raises((TypeError, ValueError)) as expected:
        bad(x)
    for _ in range(2):
        with pytest.raises(expected.type, match=re.escape(str(expected.value))):
            bad(x.npu())


def test_tensors_on_two_devices_are_refused():
    x, k = torch.ones(2, 3), torch.ones(2, dtype=torch.int32)
    for tensors in ((x.npu(), k), (x, k.npu())):
        with pytest.raises(ValueError, match="one device"):
            art.top_k_top_p(*tensors)


def loss(x):
    return art.topk(x.T, 2).values.square().sum() + art.reduce_max(x, 1).sum() + art.argmax(x)


@pytest.mark.parametrize(
    "transform",
    [
        lambda x: torch.autograd.grad(loss(x.requires_grad_()), x)[0],
        torch.func.grad(loss),
        lambda x: torch.func.jvp(loss, (x,), (x,))[1],
        lambda x: torch.vmap(loss)(torch.stack([x, -x])),
        torch.inference_mode()(loss),
        torch.compile(loss, backend="aot_eager", fullgraph=True),
    ],
    ids=["backward", "grad", "jvp", "vmap", "inference_mode", "compile"],
)
def test_transforms_give_what_they_give_on_the_cpu(transform):
    x = torch.randn(4, 5)
    torch.testing.assert_close(transform(x.npu()).cpu(), transform(x))


def test_enable_sends_pytorchs_own_calls_to_our_kernels(tasks):
    def model(x):
        best = x.amax(1).sum() + x.T.topk(2).values.sum() + x.min(0).values.sum() + x.max() + x.argmin()
        return torch.autograd.grad(best, x)[0] + best

    def launched():
        return {line.split()[0] for line in tasks() if re.search("on [0-9]+ core", line)}

    x = torch.randn(4, 5, requires_grad=True)
    with art.enable():
        torch.testing.assert_close(model(x.npu()).cpu(), model(x))
        assert launched() == {"ReduceMax", "ArgTopK", "ArgMinMax"}
        with pytest.raises(RuntimeError, match="out of range"):
            x.npu().topk(6)
    torch.testing.assert_close(model(x.npu()).cpu(), model(x))
    assert launched() == set()
