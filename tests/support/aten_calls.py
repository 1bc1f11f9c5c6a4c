"""PyTorch's own calls, which the tests of art.enable make on each device. PyTorch is imported only when one runs."""

NAMES = ["amax", "amin", "max", "min", "argmax", "argmin", "topk"]


def _call(name, *arguments, **keywords):
    def call(x, **out):
        import torch

        return getattr(torch, name)(x, *arguments, **keywords, **out)

    return call


CALLS = {
    "amax": _call("amax", (0, -1), True),
    "amin": _call("amin"),
    "max": _call("max"),
    "min": _call("min"),
    "max dim": _call("max", dim=1),
    "min dim": _call("min", -1, keepdim=True),
    "argmax": _call("argmax", keepdim=True),
    "argmin": _call("argmin", axis=0),
    "topk": _call("topk", 2, 1, largest=False),
}


def distinct(*shape):
    import torch

    return torch.randperm(torch.Size(shape).numel(), generator=torch.Generator().manual_seed(0)).reshape(shape).float()


def parts(result):
    return tuple(result) if isinstance(result, tuple) else (result,)


def own_operators(name):
    """PyTorch's descriptions of an operator, which have its samples."""
    from torch.testing._internal.common_methods_invocations import op_db

    return [info for info in op_db if info.name == name and info.variant_test_name != "binary"]


def run_sample(info, sample):
    """For topk, PyTorch leaves open which of equal elements it takes, and with sorted=False also their order."""
    result = info(sample.input, *sample.args, **sample.kwargs)
    if info.name != "topk" or sample.input.ndim == 0:
        return result
    dim = (*sample.args, -1)[1]
    assert sample.input.gather(dim, result.indices).equal(result.values)
    return result.values.sort(dim).values
