"""`ar.sim.load_op`."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from helpers import ODD_NAME

FOLDER = Path(__file__).with_name("user_operators") / "scale"
X = np.arange(6, dtype=np.float32).reshape(2, 3)
N = X.astype(np.int32)


@pytest.fixture(scope="module")
def scale():
    return ar.sim.load_op(FOLDER)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_their_inference_tiling_and_kernel_run(scale, dtype):
    with ar.profile() as profile:
        y = scale(X.astype(dtype).T, factor=0.5)
    np.testing.assert_array_equal(y, (X.T.ravel() / 2).astype(dtype), strict=True)
    assert len(profile.launches) == 1


def test_it_shows_what_it_takes(scale):
    assert repr(scale) == "ScaleCustom(x, factor, forget_tail)"


def test_the_caller_may_bring_the_output(scale):
    out = np.zeros_like(X)
    assert scale(X, factor=2, out=out) is out
    np.testing.assert_array_equal(out, 2 * X)


def test_an_output_left_unwritten_is_a_fault(scale):
    with pytest.raises(ar.KernelFault) as caught:
        scale(X, factor=2, forget_tail=True)
    assert caught.value.kind == "uninitialized"


@pytest.mark.slow
def test_a_refusal_from_source_in_another_encoding_keeps_its_text(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / ODD_NAME)
    tiling = folder / "op_host/scale_tiling.cpp"
    tiling.write_bytes(tiling.read_bytes().replace(b"too many", "too many 算子".encode("gbk")))
    with pytest.raises(ValueError, match="1001 elements are too many"):
        ar.sim.load_op(folder)(np.zeros(1001, np.float32), factor=2)


def test_refusals_name_their_cause(scale):
    with pytest.raises(ValueError, match=r"(?s)tiling function.*scale_tiling.cpp:\d+: 1001 elements are too many"):
        scale(np.zeros(1001, np.float32), factor=2)
    with pytest.raises(TypeError, match="not registered for x of int32"):
        scale(X.astype(np.int32), factor=2)
    with pytest.raises(TypeError, match="needs the attribute factor"):
        scale(X)
    with pytest.raises(TypeError, match="no attribute 'facter'; it has factor"):
        scale(X, facter=2)
    with pytest.raises(TypeError, match="takes the inputs x; got 2"):
        scale(X, X, factor=2)
    with pytest.raises(ValueError, match="ScaleCustom"):
        ar.sim.load_op(FOLDER, "Scale")
    with pytest.raises(FileNotFoundError, match="op_host"):
        ar.sim.load_op(FOLDER / "op_kernel")


@pytest.fixture(scope="module")
def totals():
    return ar.sim.load_op(FOLDER.with_name("totals"), "TotalsCustom")


@pytest.mark.parametrize("xs", [[N], [N, N.T, 2 * N[:1]], [N, N[0], np.int32(4)]])
def test_dynamic_and_optional_tensors(totals, xs):
    for start in ([], [None], [np.int16(10)]):
        ys = [np.zeros(1, np.int32) for _ in xs]
        assert totals(xs, *start, out=ys) == ys
        assert [y[0] for y in ys] == [x.sum() + sum(filter(None, start)) for x in xs]


def test_dynamic_and_optional_tensors_are_checked(totals):
    y = np.zeros(1, np.int32)
    for message, call in {
        "needs out": lambda: totals([N]),
        "xs is dynamic, so it takes a list": lambda: totals(N, out=[y]),
        "xs of int32, xs of float32": lambda: totals([N, X], out=[y]),
        "takes the inputs xs, start; got 0": lambda: totals(out=[y]),
    }.items():
        with pytest.raises(TypeError, match=message):
            call()
    with pytest.raises(ar.KernelFault, match=r'(?s)uninitialized.*"ys"'):
        totals([N], out=[y, y.copy()])
