"""top_k_top_p and softmax_topk for tensors: their arguments, derivatives and tracing."""

import numpy as np
import pytest

import ascend_reduce as ar

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def _pytorch():
    global torch, art
    torch = pytest.importorskip("torch")
    art = pytest.importorskip("ascend_reduce.torch")


def logits(*shape):
    return 2 * torch.randn(shape, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize(
    ("k", "p"),
    [(None, None), (-3, 1), (10**30, 1e300), (np.int8(4), np.float64(0.5)), ([1, 0, 5], [0.9, 0.5, 1]), (4, np.nan)],
    ids=str,
)
def test_k_and_p_are_read_as_for_numpy(k, p):
    x = logits(3, 40)
    assert np.array_equal(art.top_k_top_p(x, k, p), ar.top_k_top_p(x.numpy(), k, p))
    assert art.top_k_top_p(x.to("meta"), k, p).shape == x.shape


def test_bad_k_and_p():
    x = logits(3, 40)
    for error, given in [
        *((TypeError, {"k": k}) for k in (True, 2.0, "2", torch.ones(3))),
        *((TypeError, {"p": p}) for p in (True, "1", torch.ones(3).double())),
        (ValueError, {"k": torch.tensor([1, 2])}),
    ]:
        for tensor in (x, x.to("meta")):
            with pytest.raises(error, match=rf"\b{next(iter(given))}\b"):
                art.top_k_top_p(tensor, **given)


def test_k_and_p_may_be_inputs_of_a_graph():
    def model(x, k, p):
        return art.top_k_top_p(x, k, p), art.top_k_top_p(x, x.shape[1] // 8)

    torch.compiler.reset()
    x, ks, ps = logits(3, 40), torch.tensor([1, 9, 0]), torch.tensor([1, 0.8, 0.5])
    for traced in (torch.fx.symbolic_trace(model), torch.compile(model, fullgraph=True, backend="aot_eager")):
        for k, p in ((5, 0.9), (7, 0.5), (2, 0.7), (ks, ps), (None, ps)):
            torch.testing.assert_close(traced(x, k, p), model(x, k, p), rtol=0, atol=0)
    assert torch.equal(torch.vmap(art.top_k_top_p)(x, ks, ps), art.top_k_top_p(x, ks, ps))
    assert torch.vmap(lambda x: art.top_k_top_p(x, 3))(logits(0, 2, 9)).shape == (0, 2, 9)


def assert_same_derivatives(ours, theirs, x):
    def squared(function):
        return lambda x: function(x).square().sum()

    for transform in (torch.func.jacrev, torch.func.jacfwd, lambda function: torch.func.hessian(squared(function))):
        torch.testing.assert_close(transform(ours)(x), transform(theirs)(x))
    for transform in (
        torch.autograd.functional.jacobian,
        lambda f, x: torch.autograd.functional.hessian(squared(f), x),
    ):
        torch.testing.assert_close(transform(ours, x), transform(theirs, x))


def test_the_filter_has_the_derivatives_of_masked_fill():
    x = logits(2, 9)
    dropped = art.top_k_top_p(x, 5, 0.9).isinf()
    assert 2 < (~dropped).sum() <= 10
    assert_same_derivatives(
        lambda x: art.top_k_top_p(x, 5, 0.9).div_(2).softmax(-1),
        lambda x: x.masked_fill(dropped, -torch.inf).div_(2).softmax(-1),
        x,
    )


@pytest.mark.parametrize("renormalize", [False, True])
def test_routing_has_the_derivatives_of_softmax_and_topk(renormalize):
    def ours(x):
        return art.softmax_topk(x, 3, renormalize=renormalize, index_dtype=torch.int32).values

    def theirs(x):
        return x.topk(3).values.softmax(-1) if renormalize else x.softmax(-1).topk(3).values

    x = logits(2, 9)
    assert_same_derivatives(ours, theirs, x)
    narrow = x.bfloat16()
    torch.testing.assert_close(torch.func.jacrev(ours)(narrow), torch.func.jacrev(theirs)(narrow.float()).bfloat16())
