"""art.enable() with NPU tensors. The expected results are those of PyTorch's CPU kernels."""

import functools
import re

import pytest
import torch

import ascend_reduce.torch as art
from aten_calls import CALLS, NAMES, distinct, own_operators, parts, run_sample

every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@pytest.fixture
def launches(tasks):
    """Enables our kernels. Gives a function that counts their launches since its last call."""
    with art.enable():
        yield lambda: sum(bool(re.search("on [0-9]+ core", line)) for line in tasks())


def to_npu(x):
    """Tensor.npu would turn float64 into float32."""
    return torch.empty_like(x, device="npu").copy_(x)


def assert_same(ours, theirs):
    torch.testing.assert_close([part.cpu() for part in parts(ours)], parts(theirs), rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", NAMES)
def test_pytorchs_own_samples_and_error_inputs(launches, name):
    def moved(sample):
        return sample.transform(lambda value: to_npu(value) if isinstance(value, torch.Tensor) else value)

    for info in own_operators(name):
        for dtype in info.supported_dtypes("cpu") & {torch.float32, torch.bfloat16, torch.int64, torch.bool}:
            for sample in info.sample_inputs("cpu", dtype):
                assert_same(run_sample(info, moved(sample)), run_sample(info, sample))
        for bad in info.error_inputs("cpu") if info.error_inputs_func else []:
            sample = moved(bad.sample_input)
            with pytest.raises(bad.error_type, match=bad.error_regex or None):
                info(sample.input, *sample.args, **sample.kwargs)
    assert launches() >= 8


@every_call
def test_layouts_out_and_inference_mode(launches, call):
    x = distinct(4, 5, 6)
    for view in (lambda x: x.permute(2, 0, 1), lambda x: x[::2, 1:, ::3]):
        assert_same(call(view(x.npu())), call(view(x)))
    for make in (torch.zeros_like, lambda like: like.new_empty(0)):
        outs = tuple(make(part).npu() for part in parts(call(x)))
        call(x.npu(), out=outs if len(outs) > 1 else outs[0])
        assert_same(outs, call(x))
    with torch.inference_mode():
        assert_same(call(x.npu()), call(x))
    assert launches() == 5


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_compiled_code_and_its_gradient(launches, backend):
    def model(x):
        return tuple(part for call in CALLS.values() for part in parts(call(x)))

    def with_gradient(model, x):
        results = model(x.requires_grad_())
        return *results, *torch.autograd.grad(sum(part.sum() for part in results if part.requires_grad), x)

    x = distinct(4, 5, 6)
    compiled = torch.compile(model, backend=backend, fullgraph=True)
    assert_same(compiled(x.npu()), model(x))
    assert launches() == len(CALLS)
    assert_same(with_gradient(compiled, x.npu()), with_gradient(model, x))


def test_a_language_model_decodes_the_same_tokens(launches):
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=3000, **sizes)).eval()
    generate, prompt = functools.partial(model.generate, max_new_tokens=4), torch.tensor([[7, 8]])
    expected = generate(prompt)
    model.npu()
    assert_same(generate(prompt.npu()), expected)
    assert launches() >= 4
