"""ascend_reduce.torch: every way to differentiate agrees with PyTorch's own operators."""

import pytest

import ascend_reduce as ar

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*torch.jit.script")]


@pytest.fixture(scope="module", autouse=True)
def _pytorch():
    """Imported here, so that collecting the default tests does not load it."""
    global torch, art, ops, func, forward_ad
    torch = pytest.importorskip("torch")
    art = pytest.importorskip("ascend_reduce.torch")
    ops, func, forward_ad = torch.ops.ascend_reduce, torch.func, torch.autograd.forward_ad


def stable_topk(x, k, dim, largest=True):
    """torch.topk leaves open which of several equal elements it takes."""
    return x.sort(dim=dim, descending=largest, stable=True).values.narrow(dim, 0, k)


# Each is ours, PyTorch's, and the shape of the input.
PAIRS = {
    "max": (lambda x: art.reduce_max(x), lambda x: x.amax(), (2, 3)),
    "max of rows": (lambda x: art.reduce_max(x, -1), lambda x: x.amax(-1), (3, 4)),
    "min, kept": (lambda x: art.reduce_min(x, (0, 2), keep_dims=True), lambda x: x.amin((0, 2), True), (2, 3, 2)),
    "no axes as all": (lambda x: art.reduce_min(x, [], noop_with_empty_axes=False), lambda x: x.amin(()), (2, 3)),
    "no axes as a copy": (lambda x: art.reduce_max(x, []), lambda x: x.clone(), (2, 3)),
    "scalar": (lambda x: art.reduce_max(x), lambda x: x.amax(), ()),
    "no rows": (lambda x: art.reduce_max(x, 1), lambda x: x.amax(1), (0, 3)),
    "topk": (lambda x: art.topk(x, 2).values, lambda x: stable_topk(x, 2, -1), (3, 4)),
    "smallest": (
        lambda x: art.topk(x, 2, 0, largest=False, index_dtype=torch.int32).values,
        lambda x: stable_topk(x, 2, 0, False),
        (4, 3),
    ),
    "flat topk": (lambda x: art.topk(x, 4, None).values, lambda x: stable_topk(x.flatten(), 4, 0), (3, 4)),
    "topk of none": (lambda x: art.topk(x, 0).values, lambda x: x.topk(0).values, (2, 3)),
    "topk of a scalar": (lambda x: art.topk(x, 1, None).values, lambda x: x.flatten().topk(1).values, ()),
    "max.dim": (lambda x: art.arg_min_max(x, -2).values, lambda x: x.max(-2).values, (3, 4)),
    "min.dim, kept": (
        lambda x: art.arg_min_max(x, 1, get_max=False, keep_dims=True).values,
        lambda x: x.min(1, True).values,
        (3, 4),
    ),
    "flat max.dim": (lambda x: art.arg_min_max(x, None).values, lambda x: x.flatten().max(0).values, (2, 3)),
    "two of arg_min_max": (lambda x: art.arg_min_max(x, 0, topk=2).values, lambda x: stable_topk(x, 2, 0), (3, 2)),
    "argmax": (lambda x: x * art.argmax(x, 1, keep_dims=True), lambda x: x * x.argmax(1, True), (3, 4)),
    "argmin": (lambda x: x * art.argmin(x), lambda x: x * x.argmin(), (2, 3)),
    "operator reduce_max": (lambda x: ops.reduce_max(x, [1], False, True), lambda x: x.amax(1), (3, 4)),
    "operator topk": (lambda x: ops.topk(x, 2, 1, True, torch.int64)[0], lambda x: stable_topk(x, 2, 1), (3, 4)),
}


def ramp(x):
    return torch.arange(1, x.numel() + 1, dtype=x.dtype, device=x.device).reshape(x.shape)


def loss(f):
    """A scalar whose second derivatives are not zero, through both the input and the output of f."""

    def scalar(x):
        y = f(x * x * x)
        return (y * y * ramp(y)).sum()

    return scalar


def dual(f, x):
    with forward_ad.dual_level():
        return tuple(forward_ad.unpack_dual(f(forward_ad.make_dual(x, ramp(x)))))


def gradient(f, x, create_graph=False):
    return torch.autograd.grad(loss(f)(x), x, create_graph=create_graph)[0]


def double_backward(f, x):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(gradient(f, x, create_graph=True), x, ramp(x))


def backward_of_tangent(f, x):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(dual(loss(f), x)[1], x)


def vjp(f, x):
    y, pull_back = func.vjp(f, x)
    return y, pull_back(ramp(y))


def batch(x):
    return torch.stack([x, -x, x * 0])


TRANSFORMS = {
    "backward": lambda f, x: gradient(f, x.clone().requires_grad_()),
    "double backward": double_backward,
    "dual tensors": dual,
    "backward of a tangent": backward_of_tangent,
    "tangent of backward": lambda f, x: dual(lambda x: gradient(f, x), x.clone().requires_grad_()),
    "backward of vmap": lambda f, x: gradient(func.vmap(f), batch(x).requires_grad_()),
    "backward of grad": lambda f, x: gradient(func.grad(loss(f)), x.clone().requires_grad_()),
    "jvp": lambda f, x: func.jvp(f, (x,), (ramp(x),)),
    "jvp with an infinite tangent": lambda f, x: func.jvp(f, (x,), (1 / (ramp(x) - 1),)),
    "vjp": vjp,
    "grad": lambda f, x: func.grad_and_value(loss(f))(x),
    "jacfwd": lambda f, x: func.jacfwd(f)(x),
    "jacrev": lambda f, x: func.jacrev(f)(x),
    "hessian": lambda f, x: func.hessian(loss(f))(x),
    "jacfwd of jacfwd": lambda f, x: func.jacfwd(func.jacfwd(loss(f)))(x),
    "jacrev of jacfwd": lambda f, x: func.jacrev(func.jacfwd(loss(f)))(x),
    "jacrev of jacrev": lambda f, x: func.jacrev(func.jacrev(loss(f)))(x),
    "vmap of grad": lambda f, x: func.vmap(func.grad(loss(f)))(batch(x)),
    "vmap of jacfwd": lambda f, x: func.vmap(func.jacfwd(f))(batch(x)),
    "grad of vmap": lambda f, x: func.grad(loss(func.vmap(f)))(batch(x)),
    "jvp of vmap": lambda f, x: func.jvp(func.vmap(f), (batch(x),), (ramp(batch(x)),)),
    "only the outer level varies": lambda f, x: func.jacfwd(lambda x: func.grad(lambda s: s * f(x).sum())(x.sum()))(x),
}


def inputs(shape):
    tied = torch.randint(1, 4, shape, generator=torch.Generator().manual_seed(1)).double()
    first = ramp(tied) == 1
    return tied, tied.masked_fill(first, torch.nan), tied.masked_fill(first, -torch.inf)


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("pair", PAIRS)
def test_derivatives_are_pytorchs(pair, transform):
    if pair == "no rows" and transform in ("jacrev of jacfwd", "only the outer level varies"):
        pytest.skip("PyTorch cannot do this for torch.amax either")
    ours, theirs, shape = PAIRS[pair]
    for x in inputs(shape):
        results = (TRANSFORMS[transform](f, x) for f in (ours, theirs))
        torch.testing.assert_close(*results, equal_nan=True)


@pytest.mark.parametrize("pair", ["max of rows", "topk"])
def test_third_derivatives(pair):
    ours, theirs, shape = PAIRS[pair]
    x = inputs(shape)[0]
    for outer in (func.jacrev, func.jacfwd):
        torch.testing.assert_close(*(outer(func.hessian(loss(f)))(x) for f in (ours, theirs)))


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
@pytest.mark.parametrize("transform", ["dual tensors", "jvp", "grad", "hessian", "vmap of grad"])
@pytest.mark.parametrize("pair", ["max of rows", "topk"])
def test_derivatives_inside_a_compiled_function(pair, transform, backend):
    ours, theirs, shape = PAIRS[pair]
    apply = TRANSFORMS[transform]
    torch.compiler.reset()
    compiled = torch.compile(lambda x: apply(ours, x), fullgraph=True, backend=backend)
    for x in inputs(shape):
        torch.testing.assert_close(compiled(x), apply(theirs, x), equal_nan=True)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
@pytest.mark.parametrize("transform", ["jvp", "vjp"])
def test_narrow_types(transform, dtype):
    for ours, theirs, shape in (PAIRS["max of rows"], PAIRS["topk"]):
        x = inputs(shape)[0].to(getattr(torch, dtype))
        torch.testing.assert_close(*(TRANSFORMS[transform](f, x) for f in (ours, theirs)), rtol=0, atol=0)


def test_a_transform_of_a_meta_tensor():
    hessian = func.hessian(loss(PAIRS["max of rows"][0]))(torch.ones(3, 4, device="meta"))
    assert (hessian.shape, hessian.is_meta) == ((3, 4, 3, 4), True)


def test_the_largest_of_nothing_is_a_constant():
    x = torch.ones(2, 0)
    y, tangent = func.jvp(lambda x: art.reduce_max(x, 1), (x,), (x,))
    assert (y.tolist(), tangent.tolist()) == ([-torch.inf] * 2, [0, 0])
    y, (gradient,) = vjp(lambda x: art.reduce_min(x, 1), x)
    assert (y.tolist(), gradient.shape) == ([torch.inf] * 2, (2, 0))


@pytest.mark.parametrize("transform", ["dual tensors", "jvp", "vjp", "hessian"])
def test_the_kernel_runs_once(transform):
    for ours, _, shape in (PAIRS["max of rows"], PAIRS["topk"]):
        with ar.profile() as profile:
            TRANSFORMS[transform](ours, inputs(shape)[0])
        assert len(profile.launches) == 1


def test_the_input_of_topk_may_change_before_backward():
    x = torch.tensor([1.0, 3.0, 2.0], requires_grad=True)
    hidden = x * 2
    best = art.topk(hidden, 1)
    hidden.zero_()
    best.values.backward()
    assert x.grad.tolist() == [0, 2, 0]
    assert not best.indices.requires_grad
