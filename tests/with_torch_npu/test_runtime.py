"""The unmodified torch_npu on the simulated runtime: memory, streams, built-in operators and faults."""

import copy
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import torch_npu

RELU = Path(__file__).parents[2] / "examples/relu"
TYPES = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.half, torch.bfloat16]
VIEWS = {
    "whole": lambda x: x,
    "permuted": lambda x: x.permute(2, 0, 1),
    "sliced": lambda x: x[1:, ::2, 3:],
    "one element": lambda x: x[1, 2, 3],
    "empty": lambda x: x[:, :0],
}


def assert_same(actual, expected):
    assert actual.is_npu
    torch.testing.assert_close(actual.cpu(), expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("dtype", [*TYPES, torch.float32, torch.complex64, torch.complex128], ids=str)
@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_views_are_read_and_written(dtype, view):
    x = torch.arange(3 * 5 * 7).reshape(3, 5, 7).to(dtype)
    on_card = x.npu()
    assert_same(view(on_card), view(x))
    assert_same(view(on_card).expand(2, *view(x).shape).contiguous(), view(x).expand(2, *view(x).shape))
    source = view(x.flip(0, 1, 2))
    view(on_card).copy_(source.npu())
    view(x).copy_(source)
    assert_same(on_card, x)


def test_casts_equal_pytorchs():
    numbers = torch.tensor([0, 1, 2.5, 3.5, 100.7, 0.1, 1e-7, 126.99])
    for source, target in itertools.permutations([*TYPES, torch.float32], 2):
        assert_same(numbers.to(source).npu()[::2].to(target), numbers.to(source)[::2].to(target))
    wide = torch.tensor([-0.0, -2.5, 1e-40, 65520, 1e38, torch.inf, torch.nan, 1 + 2**-8, 1 + 2**-11]).repeat(300)
    for target in (torch.half, torch.bfloat16, torch.bool):
        assert_same(wide.npu().to(target), wide.to(target))
    integers = torch.tensor([-1, 300, 2**31, 2**62 + 1, -(2**63)])
    for target in (*TYPES, torch.float32):
        assert_same(integers.npu().to(target), integers.to(target))


def test_the_allocator():
    torch.npu.empty_cache()
    free = torch.npu.mem_get_info()[0]
    address = torch.empty(1 << 26, dtype=torch.uint8, device="npu").data_ptr()
    assert torch.empty(1 << 26, dtype=torch.uint8, device="npu").data_ptr() == address
    assert torch.npu.mem_get_info()[0] <= free - (1 << 26)
    torch.npu.empty_cache()
    assert torch.npu.mem_get_info()[0] == free
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 50, dtype=torch.uint8, device="npu")
    assert torch.npu.get_device_properties(0).vector_core_num == 48


def test_streams_events_and_pinned_memory():
    x, stream = torch.randn(1000).pin_memory(), torch.npu.Stream()
    start, end = (torch.npu.Event(enable_timing=True) for _ in range(2))
    with torch.npu.stream(stream):
        start.record()
        on_card = x.npu(non_blocking=True)
        end.record()
    torch.npu.current_stream().wait_event(end)
    back = on_card.to("cpu", non_blocking=True)
    torch.npu.current_stream().synchronize()
    assert torch.equal(back, x)
    assert start.elapsed_time(end) >= 0
    assert stream.query()


@pytest.mark.parametrize("repeat", range(2))
def test_a_missing_wait_raises_with_its_report(repeat):
    x = torch.ones(8).npu()
    with torch.npu.stream(torch.npu.Stream()):
        y = x.clone()
    with pytest.raises(RuntimeError, match=r"error\[core-race\]: aclrtMemcpy does not wait for InplaceCopy"):
        y.cpu()
    torch.npu.synchronize()
    assert y.tolist() == [1] * 8


def test_reading_pinned_memory_too_early_raises_at_the_next_wait():
    y = torch.ones(8).npu().to("cpu", non_blocking=True)
    torch.npu.current_stream().npu_stream  # noqa: B018 - this empties the task queue, but does not wait for the card
    y.sum()
    with pytest.raises(RuntimeError, match="a read by host code does not wait for aclrtMemcpyAsync"):
        torch.npu.synchronize()


def test_a_model_trains_as_on_the_cpu():
    torch.manual_seed(0)
    nn = torch.nn
    attention = nn.TransformerEncoderLayer(9, 3, 16, dropout=0, batch_first=True)
    model = nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.MaxPool2d(2), nn.Flatten(2), attention)
    on_card, x = copy.deepcopy(model).npu(), torch.randn(2, 3, 8, 8)
    for each, data in ((model, x), (on_card, x.npu())):
        each(data).sin().sum().backward()
        torch.optim.SGD(each.parameters(), lr=0.1).step()
    torch.testing.assert_close(on_card.cpu().state_dict(), model.state_dict())


def test_built_in_operators_change_views_and_outputs_in_place():
    def compute(x):
        x[:, ::2] += 1
        x[x > 9] = 0
        torch.add(x, torch.arange(4, device=x.device), out=(out := x.new_empty(0)))
        return torch.cat([x, out, x @ torch.eye(4, device=x.device), x.sort(descending=True).values])

    x = torch.arange(12.0).reshape(3, 4)
    assert_same(compute(x.npu()), compute(x))
    assert_same(x.double().npu() / 3, x.double() / 3)


def test_random_numbers_follow_the_npus_seed():
    state, drawn = torch.get_rng_state(), []
    for seed in (1, 1, 2):
        torch.npu.manual_seed(seed)
        drawn.append([torch.randn(4, device="npu").tolist() for _ in range(2)])
    assert drawn[0] == drawn[1] != drawn[2]
    assert drawn[0][0] != drawn[0][1]
    assert torch.equal(torch.get_rng_state(), state)


def test_an_operator_that_only_cann_has_raises_with_its_name():
    x = torch.ones(2, 16).npu()
    with pytest.raises(RuntimeError, match="built-in operator RmsNorm is not simulated"):
        torch_npu.npu_rms_norm(x, x[0])[0].cpu()
    with pytest.raises(RuntimeError, match="aclnnApplyTopKTopP"):
        torch_npu.npu_top_k_top_p(x, x[:, 0], x[:, 0].int())
    assert x.clone().sum().item() == 32  # The task queue still works.


def simulate(*words, **variables):
    command = [sys.executable, "-m", "ascend_reduce", "simulate", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, timeout=900)


def test_without_the_startup_hook_a_built_in_operator_raises_with_its_name():
    code = f"import sys; sys.path += {sys.path}; import torch; (torch.ones(3).npu() + 1).cpu()"
    done = simulate("--", sys.executable, "-EB", "-c", code)
    assert done.returncode == 1
    assert "built-in operator Add is not simulated" in done.stderr.partition("RuntimeError")[2]


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    """Runs the example's own tests, which build its extension."""
    folder = tmp_path_factory.mktemp("extensions")
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", RELU]
    done = simulate("--op", RELU, "--", *command, TORCH_EXTENSIONS_DIR=str(folder))
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "relu_example/relu_example.so"


@pytest.mark.parametrize("queue", "012")
def test_the_fault_of_a_users_operator_reaches_python(extension, queue):
    code = f"""
import torch, pytest
torch.ops.load_library({str(extension)!r})
with pytest.raises(RuntimeError, match=r"(?s)error\\[out-of-bounds\\].*relu_custom.cpp:"):
    torch.ops.example.relu(torch.ones(5).npu()).cpu()
assert torch.ops.example.relu(torch.arange(-8.0, 8).npu()).sum().item() == 28
"""
    done = simulate("--op", RELU, "-DPLANT_A_BUG", "--", sys.executable, "-c", code, TASK_QUEUE_ENABLE=queue)
    assert done.returncode == 0, done.stderr
