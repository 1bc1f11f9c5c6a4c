"""art.enable("cpu"): PyTorch's own calls on our kernels."""

import os
import re
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import pytest

import ascend_reduce as ar
from aten_calls import CALLS, NAMES, distinct, own_operators, parts, run_sample

pytestmark = pytest.mark.slow

every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@pytest.fixture(scope="module", autouse=True)
def _pytorch():
    global torch, art
    torch = pytest.importorskip("torch", "2.9")
    art = pytest.importorskip("ascend_reduce.torch")


@pytest.fixture(autouse=True)
def _disabled_afterwards():
    yield
    art.disable()


def launches(function, *arguments, **keywords):
    with ar.profile() as profile:
        function(*arguments, **keywords)
    return len(profile.launches)


def outcome(function):
    """What a call returns or raises, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", DeprecationWarning)  # PyTorch gives some only when it first imports a module.
        try:
            result = function()
        except Exception as error:
            result = error
    return result, [str(warning.message) for warning in caught]


def assert_as_pytorch(function, on_ours=None):
    theirs, their_warnings = outcome(function)
    with art.enable("cpu"), ar.profile() as profile:
        ours, our_warnings = outcome(function)
    assert (type(ours), our_warnings) == (type(theirs), their_warnings), ours
    if isinstance(theirs, Exception):
        assert str(ours).partition("registered at")[0] == str(theirs).partition("registered at")[0]
    else:
        torch.testing.assert_close(parts(ours), parts(theirs), rtol=0, atol=0, equal_nan=True, check_stride=True)
    assert on_ours is None or bool(profile.launches) == on_ours
    return len(profile.launches)


@every_call
def test_every_type_and_layout(call):
    x = distinct(4, 5, 6)
    for name in ("float16", "bfloat16", "float32", "float64", "int8", "uint8", "int16", "int32", "int64"):
        y = x.to(getattr(torch, name))
        for layout in (
            y,
            y.permute(2, 0, 1),
            y[::2, 1:, ::3],
            y.reshape(2, 2, 5, 6).to(memory_format=torch.channels_last),
        ):
            assert_as_pytorch(lambda layout=layout: call(layout), on_ours=True)
    for other in (x.cfloat(), x.to(torch.uint16), x.to(torch.uint64), x.to(torch.float8_e5m2), x.to_sparse()):
        assert_as_pytorch(lambda other=other: call(other), on_ours=False)
    assert_as_pytorch(lambda: call(x > 60))
    assert_as_pytorch(lambda: call(torch.complex(x, x).conj().imag), on_ours=True)
    assert_as_pytorch(lambda: call(torch.nn.Parameter(x)), on_ours=True)


@every_call
@pytest.mark.parametrize("shape", [(), (1,), (0,), (3, 0), (0, 3, 2), (2, 1), (3, 2) + (1,) * 30])
def test_odd_shapes(call, shape):
    assert_as_pytorch(lambda: call(distinct(*shape)))


def test_methods_and_bad_arguments():
    x = distinct(3, 4)
    for method, arguments in [("amax", [1]), ("max", []), ("min", [0]), ("argmax", [-1]), ("topk", [4])]:
        assert_as_pytorch(lambda method=method, arguments=arguments: getattr(x, method)(*arguments), on_ours=True)
    for method, arguments in [
        *((name, [dim]) for name in NAMES[:-1] for dim in (2, -3, 2**62, 1.0, "rows")),
        *(("topk", arguments) for arguments in ([5], [-1], [0], [2, 2], [2**62], [None], [1, 0, None])),
        ("amin", [(1, -1)]),
        ("max", [x.flip(0)]),
    ]:
        assert_as_pytorch(lambda method=method, arguments=arguments: getattr(x, method)(*arguments), on_ours=False)


@every_call
def test_out(call):
    x = distinct(4, 5, 6)

    def into(make):
        outs = tuple(map(make, parts(expected)))
        result = call(x, out=outs if len(outs) > 1 else outs[0])
        assert all(part is out for part, out in zip(parts(result), outs, strict=True))
        return (*outs, torch.tensor([out._version for out in outs]))

    expected = call(x)
    for on_ours, make in [
        (True, torch.zeros_like),
        (True, lambda like: like.new_empty(0)),
        (True, lambda like: like.new_zeros(*like.shape, 2)[..., 0]),
        (False, lambda like: like.new_zeros(77)),
        (False, lambda like: like.to(torch.int16)),
        (None, lambda like: like.to("meta")),
    ]:
        assert_as_pytorch(lambda make=make: into(make), on_ours)


def test_tensors_can_still_be_resized():
    x = distinct(3, 4)
    with art.enable("cpu"):
        tensors = [x, x.amax(0), *x.bfloat16().topk(2)]
    assert [tensor.resize_(100).numel() for tensor in tensors] == [100] * 4


@pytest.mark.parametrize("name", [name for name in CALLS if name != "topk"])
def test_ties_and_nan_have_pytorchs_results_and_derivatives(name):
    ties = distinct(4, 5, 6) % 3

    def values(x):
        return parts(CALLS[name](x))[0]

    for x in (ties, ties.masked_fill(distinct(4, 5, 6) % 11 == 0, torch.nan)):
        assert_as_pytorch(lambda x=x: CALLS[name](x), on_ours=True)
        assert_as_pytorch(lambda x=x: torch.vmap(values)(torch.stack([x, -x])), on_ours=True)
        if not name.startswith("arg"):
            assert_as_pytorch(lambda x=x: torch.autograd.functional.jacobian(values, x), on_ours=True)
            assert_as_pytorch(lambda x=x: torch.func.jacfwd(values)(x), on_ours=True)


def test_topk_takes_the_first_of_equal_elements_and_gives_them_the_gradient():
    x = torch.tensor([1.0, 3, torch.nan, *[3] * 300], requires_grad=True)
    with art.enable("cpu"):
        found = x.topk(3)
    found.values.sum().backward()
    assert found.indices.tolist() == [2, 1, 3]
    assert x.grad.nonzero().flatten().tolist() == [1, 2, 3]


@pytest.mark.parametrize("name", NAMES)
def test_pytorchs_own_samples_and_error_inputs(name):
    count = 0
    for info in own_operators(name):
        samples = [each for dtype in info.supported_dtypes("cpu") for each in info.sample_inputs("cpu", dtype)]
        for sample in samples:
            count += assert_as_pytorch(lambda info=info, sample=sample: run_sample(info, sample))
        for bad in info.error_inputs("cpu") if info.error_inputs_func else []:
            with art.enable("cpu"), pytest.raises(bad.error_type, match=bad.error_regex or None):
                info(bad.sample_input.input, *bad.sample_input.args, **bad.sample_input.kwargs)
    assert count >= 20


def test_it_nests_and_can_be_undone():
    x = distinct(9)
    before = torch._C._dispatch_dump_table("aten::argmax")
    with art.enable("cpu"):
        with art.enable(torch.device("cpu")):
            assert launches(x.argmax) == 1
        assert launches(x.argmax) == 1
    assert launches(x.argmax) == 0
    art.enable("cpu")
    art.enable("cpu")
    with pytest.raises(KeyError), art.enable("cpu"):
        raise KeyError
    assert launches(x.argmax) == 1
    with art.enable("cpu"):
        art.disable()
        assert launches(x.argmax) == 0
    art.disable()
    assert launches(x.argmax) == 0
    assert torch._C._dispatch_dump_table("aten::argmax") == before


def test_other_operators_and_devices_are_left_alone():
    x = distinct(3, 9)
    with art.enable("cpu"):
        assert (torch._C._len_torch_dispatch_stack(), torch._C._len_torch_function_stack()) == (0, 0)
        assert launches(lambda: (x.softmax(1), x.sort(), x.maximum(-x), x.to("meta").topk(2))) == 0
    with pytest.warns(UserWarning, match="torch_npu is not installed"), art.enable():
        assert launches(x.argmax) == 0
    for device in ("cuda", "npu:1", None):
        with pytest.raises(ValueError, match=r"must be 'npu'.* or 'cpu'"):
            art.enable(device)


@every_call
def test_inference_mode_and_autocast(call):
    x = distinct(4, 5, 6)
    assert_as_pytorch(torch.inference_mode()(lambda: call(x + 1)), on_ours=True)
    assert_as_pytorch(torch.autocast("cpu")(lambda: call(x @ torch.eye(6))), on_ours=True)


def in_a_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    thread.join()
    return results[0]


def test_it_holds_for_all_threads():
    in_a_thread(lambda: art.enable("cpu"))
    assert launches(distinct(9).max) == in_a_thread(lambda: launches(distinct(9).max)) == 1


def test_it_can_be_switched_while_another_thread_calls():
    x, stop, results = distinct(50), threading.Event(), set()

    def work():
        while not stop.is_set():
            results.add(x.max().item())

    thread = threading.Thread(target=work)
    thread.start()
    for _ in range(100):
        with art.enable("cpu"):
            x.max()
    stop.set()
    thread.join()
    assert results == {49}


@pytest.mark.parametrize("backend", ["eager", "aot_eager", "inductor"])
def test_compiled_code_follows_the_switch(backend):
    def model(x):
        return [part for call in CALLS.values() for part in parts(call(x))], x.softmax(-1)

    def gradient(results):
        return torch.autograd.grad(sum(part.sum() for part in results[0] if part.requires_grad), x)

    torch.compiler.reset()
    x = distinct(4, 5, 6).requires_grad_()
    compiled, expected = torch.compile(model, backend=backend, fullgraph=True, dynamic=True), model(x)
    assert launches(compiled, x) == 0
    with art.enable("cpu"):
        assert in_a_thread(lambda: launches(compiled, x)) == len(CALLS)
        torch.testing.assert_close(compiled(x), expected)
        torch.testing.assert_close(gradient(compiled(x)), gradient(expected))
    with torch.compiler.set_stance("fail_on_recompile"):
        assert launches(compiled, x) == 0
        with art.enable("cpu"), ar.profile() as profile:
            compiled(x)
    assert len(profile.launches) == len(CALLS)
    assert {Path(kind.call.file).name for kind in profile.calls} <= {Path(__file__).name, "aten_calls.py"}


def test_a_users_own_pass_still_runs():
    from torch._inductor import config

    seen, x = [], distinct(3, 4)
    with config.patch(joint_custom_pre_pass=lambda graph: seen.append(graph)), art.enable("cpu"):
        assert launches(torch.inference_mode()(torch.compile(lambda x: x.argmax(1))), x) == 1
    assert seen


def test_the_compiler_does_not_trace_our_kernels():
    eager = torch.compiler.disable(lambda x: x.argmax(), recursive=False)
    with art.enable("cpu"), warnings.catch_warnings():
        warnings.simplefilter("error")
        assert launches(torch.compile(lambda x: eager(x) + 1, backend="eager"), distinct(9)) == 1


def test_an_exported_model_keeps_pytorchs_operators():
    class Model(torch.nn.Module):
        def forward(self, x):
            return x.amax(1), x.topk(2)

    with art.enable("cpu"):
        program = torch.export.export(Model(), (distinct(3, 4),)).run_decompositions()
    assert "ascend_reduce" not in program.graph_module.code


def test_the_example_decodes_a_tiny_model(tmp_path):
    transformers, tokenizers = pytest.importorskip("transformers"), pytest.importorskip("tokenizers")
    words = tokenizers.models.WordLevel({f"w{index}": index for index in range(3000)}, unk_token="w0")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizers.Tokenizer(words)).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=3000, **sizes)).save_pretrained(tmp_path)
    example = Path(__file__).parents[2] / "examples" / "decode.py"
    command = [sys.executable, example, "--model", tmp_path, "--prompt", "w7", "--tokens", "6"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert done.returncode == 0, done.stderr
    [row] = [line.split() for line in done.stdout.splitlines() if "argmax(float32[1, 3000]" in line]
    assert row[0] == "6"
    assert row[-1].startswith("transformers/generation/utils.py:")


def test_a_call_that_is_left_to_pytorch_is_logged(caplog):
    with art.enable("cpu"), caplog.at_level("DEBUG", "ascend_reduce.torch"):
        distinct(3).argmax()
        distinct(0, 3).argmax(1)
    assert caplog.messages == ["aten.argmax of torch.float32[0, 3] with (1,) is left to PyTorch"]


def test_our_functions_take_pytorchs_names_for_arguments():
    x = distinct(4, 5, 6)
    for ours, theirs, given in [
        (art.reduce_max, torch.amax, {"dim": (0, 2), "keepdim": True}),
        (art.reduce_min, torch.amin, {"dim": ()}),
        (art.argmax, torch.argmax, {"dim": 0, "keepdim": True}),
        (art.argmin, torch.argmin, {"dim": -1}),
        (art.arg_min_max, torch.max, {"dim": 1, "keepdim": True}),
        (art.topk, torch.topk, {"k": 2, "dim": 0, "sorted": True}),
    ]:
        torch.testing.assert_close(parts(ours(x, **given)), parts(theirs(x, **given)))
    with pytest.raises(TypeError, match="dim is another name"):
        art.argmax(x, 0, dim=1)
    with pytest.raises(TypeError, match="needs the argument axis"):
        art.arg_min_max(x)


def test_numpys_functions_meet_pytorchs_types_and_tensors():
    assert ar.plan("topk", (4, 99), torch.bfloat16, k=2, index_dtype=torch.int32) == ar.plan(
        "topk", (4, 99), "bf16", k=2, index_dtype="int32"
    )
    for x in (distinct(3).bfloat16(), distinct(3).requires_grad_()):
        with pytest.raises(TypeError, match=r"ascend_reduce\.torch has the same functions"):
            ar.argmax(x)


def test_the_manuals_examples_run():
    text = (Path(__file__).parents[2] / "docs" / "pytorch.md").read_text("utf-8")
    names = {}
    exec("".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)), names)
    assert [kind.count for kind in names["profile"].calls] == [10]
