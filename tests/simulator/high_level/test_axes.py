"""The calls that work along an axis, against float64. The padding of their rows is garbage."""

import numpy as np
import pytest

import ascend_reduce as ar
from high_level_calls import FOLDER, check, run

# The shapes lie around a block, a repeat, 255 repeats, and the longest row that a repeat stride can step over.
SHAPES = [(1, 1), (3, 5), (9, 8), (17, 29), (2, 64), (8, 65), (5, 128), (1, 300), (260, 12), (7, 600), (2, 4200)]
ALIGNED = [(1, 16), (5, 32), (16, 64), (35, 48), (2, 1024)]
pytestmark = pytest.mark.filterwarnings("ignore:.*Sort32")  # The buffers start on blocks, not on 256 bytes.
shapes = pytest.mark.parametrize("shape", SHAPES, ids=str)


def tolerance(dtype):
    return 2e-3 if dtype == np.float16 else 2e-6


def normal(shape, dtype, seed=0):
    """Gives random values, and the same as float64."""
    values = np.random.default_rng(seed).normal(size=shape).astype(dtype)
    return values, values.astype(np.float64)


def blocks(statistic, dtype):
    return np.repeat(statistic, 32 // np.dtype(dtype).itemsize, axis=1)


def check_patterns(name, x, reduce, error=0.0):
    wide = x.astype(np.float64) if x.dtype.kind == "f" else x
    for pattern, axis in ("AR", 1), ("RA", 0):
        for reuse in "", "Reusing":
            check(name + pattern + reuse, [x], [reduce(wide, axis)], x.shape, error)


@shapes
def test_extremes(shape, dtype):
    x, _ = normal(shape, dtype)
    check_patterns("ReduceMax", x, np.max)
    check_patterns("ReduceMin", x, np.min)


@shapes
def test_sums_and_products(shape):
    x = abs(normal(shape, np.float32)[0])
    check_patterns("ReduceSum", x, np.sum, 2e-6)
    check_patterns("ReduceMean", x, np.mean, 2e-6)
    check_patterns("ReduceProd", np.exp2(np.rint(normal(shape, np.float32)[0] / 3)), np.prod)


@shapes
def test_any_and_all(shape):
    rare = (np.random.default_rng(0).random(shape) < 1 / max(shape)).astype(np.uint8)
    check_patterns("ReduceAny", rare, np.max)
    check_patterns("ReduceAll", 1 - rare, np.min)


@shapes
def test_sum_and_mean_of_rows(shape, dtype):
    x = abs(normal(shape, dtype)[0])
    check("Sum", [x], [x.sum(1, np.float64)], shape, tolerance(dtype))
    check("Mean", [x], [x.mean(1, np.float64)], shape, tolerance(dtype))


@pytest.mark.parametrize("shape", [*ALIGNED, (3, 5), (20, 40)], ids=str)
def test_cumulative_sums(shape, dtype):
    x = np.random.default_rng(0).integers(-2, 3, shape).astype(dtype)
    for name, axis in ("CumSum", 1), ("CumSumDown", 0):
        sums = x.cumsum(axis, np.float64)
        check(name, [x], [sums, sums[-1]], shape)


@shapes
def test_broadcast_of_a_column(shape, dtype):
    column, wide = normal(shape[0], dtype)
    check("BroadcastColumn", [column], [wide.repeat(shape[1])], shape)
    check("BroadcastOne", [column[:1]], [np.full(shape, wide[0]).ravel()], shape)
    small = (wide * 40).astype(np.int8)
    check("BroadcastBytes", [small], [small.repeat(shape[1])], shape)


@pytest.mark.parametrize("shape", ALIGNED, ids=str)
def test_broadcast_of_a_row(shape, dtype):
    row, wide = normal(shape[1], dtype)
    for name in "BroadcastRow", "BroadcastRowInPlace":
        check(name, [row], [np.tile(wide, (shape[0], 1))], shape)


@pytest.mark.parametrize("count", [32, 64, 96, 128, 160, 544, 2080, 4096])
def test_sort(count, dtype):
    x = (np.random.default_rng(0).integers(1, 500, count) / 4).astype(dtype)
    order = np.argsort(-x, kind="stable").astype(np.uint32)
    spare = [0] * count * (dtype == np.float16)  # Extract uses twice the room for halves.
    inputs = [x, np.arange(count, dtype=np.uint32), np.zeros(count + len(spare), np.uint64)]
    with ar.config(ignore=["uninitialized"] if spare else []):
        values, indexes = run("Sort", inputs, [x, np.append(order, spare).astype(np.uint32)], (1, count))
    assert np.array_equal(values, x[order])
    assert np.array_equal(indexes[:count], order)


def test_a_merge_says_how_much_it_took(dtype):
    x = np.concatenate([np.arange(32) + 100, np.arange(32) + 74.5]).astype(dtype)
    inputs = [x, np.arange(64, dtype=np.uint32), np.zeros(64, np.uint64)]
    [taken] = run("MrgSort", inputs, [np.zeros(2, np.uint32)], (1, 64), scratch=512)
    assert taken.tolist() == [32, 6]


@pytest.mark.parametrize("largest", [1, -1])
@pytest.mark.parametrize(("shape", "k"), [((1, 32), 32), ((9, 32), 5), ((3, 160), 17), ((2, 2048), 100)], ids=str)
def test_top_k(shape, k, largest, dtype):
    x, wide = normal(shape, dtype)
    order = np.argsort(-largest * wide, kind="stable")[:, :k].astype(np.int32)
    values = np.take_along_axis(wide, order, 1)
    check("TopK", [x], [values, order], shape, k=k, scalar=largest)
    finished = np.arange(shape[0]) == 1
    inputs = [x, np.arange(shape[1], dtype=np.int32) + 10, finished]
    check("TopKGiven", inputs, [values, np.where(finished[:, None], shape[1], order + 10)], shape, k=k, scalar=largest)
    if shape[1] == 32:
        check("TopKSmall", [x], [values.ravel(), order.ravel()], shape, k=k, scalar=largest)


@shapes
def test_softmax(shape, dtype):
    x, wide = normal(shape, dtype)
    largest = wide.max(1, keepdims=True)
    total = np.exp(wide - largest).sum(1, keepdims=True)
    result, statistics = np.exp(wide - largest) / total, [blocks(total, dtype), blocks(largest, dtype)]
    check("SoftMax", [x], [result, *statistics], shape, tolerance(dtype))
    floats = [blocks(each, np.float32).astype(np.float32) for each in (total, largest)]
    check("SoftMaxWithFloats", [x], [result, *floats], shape, tolerance(dtype))
    check("SoftMaxAlone", [x], [result], shape, tolerance(dtype), in_place=True)
    check("LogSoftMax", [x], [np.log10(result), *statistics], shape, tolerance(dtype))
    check("SimpleSoftMax", [x, *(each.astype(dtype) for each in statistics)], [result], shape, tolerance(dtype))


@shapes
def test_softmax_in_pieces(shape, dtype):
    x, wide = normal(shape, dtype)
    old_sum, old_max = np.full((shape[0], 1), 2.0), normal((shape[0], 1), dtype, 1)[1] * 4
    largest = np.maximum(wide.max(1, keepdims=True), old_max)
    result, scale = np.exp(wide - largest), np.exp(old_max - largest)
    expected = [result, blocks(scale * old_sum + result.sum(1, keepdims=True), dtype), blocks(scale, dtype)]
    inputs = [x, *(blocks(each, dtype).astype(dtype) for each in (old_sum, old_max))]
    check("SoftmaxFlashV2", inputs, expected, shape, tolerance(dtype))


@pytest.mark.parametrize("shape", SHAPES[:-1], ids=str)
def test_softmax_gradient(shape, dtype):
    x = (abs(normal(shape, dtype)[0]) / shape[1]).astype(dtype)
    grad, wide = normal(shape, dtype, 1)
    total = (wide * x).sum(1, keepdims=True)
    check("SoftmaxGrad", [x, grad], [(wide - total) * x], shape, tolerance(dtype))
    check("SoftmaxGradFront", [x, grad], [blocks(total, dtype)], shape, tolerance(dtype))


@pytest.mark.parametrize("shape", [*SHAPES[:-1], (1, 2100)], ids=str)
def test_normalization(shape, dtype):
    (x, wide), (gamma, _), (beta, _) = (
        normal(size, dtype, seed) for seed, size in enumerate([shape, shape[1], shape[1]])
    )
    epsilon, error = 2.0**-10, tolerance(dtype)
    root = np.sqrt((wide**2).mean(1, keepdims=True) + epsilon)
    check("RmsNorm", [x, gamma], [wide / root * gamma], shape, error, scalar=epsilon, in_place=True)
    mean, variance = wide.mean(1), wide.var(1)
    reciprocal = 1 / np.sqrt(variance + epsilon)
    result = (wide - mean[:, None]) * reciprocal[:, None] * gamma + beta
    padded = np.pad(x, [(0, 0), (0, -shape[1] % (32 // x.itemsize))])
    check("LayerNorm", [padded, gamma, beta], [result, mean, variance], shape, error, scalar=epsilon)
    statistics = [mean.astype(np.float32), reciprocal.astype(np.float32)]
    check("LayerNormRstd", [x, gamma, beta], [result, *statistics], shape, error, scalar=epsilon)


@pytest.mark.slow
def test_an_operator_passes_the_tiling_to_its_kernel():
    x, wide = normal((5, 24), np.float32)
    y = ar.sim.load_op(FOLDER / "row_softmax")(x, out=np.empty_like(x))
    np.testing.assert_allclose(y, np.exp(wide) / np.exp(wide).sum(1, keepdims=True), atol=2e-6)


def test_layer_norm_reads_its_padding():
    x = np.ones((1, 5), np.float32)
    with pytest.raises(ar.KernelFault, match="uninitialized"):
        run("LayerNorm", [x, x, x], [x], x.shape)


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("ReduceMaxAR", {"scratch": 992}, "ReduceMax needs at least 1024 bytes"),
        ("SoftMax", {"scratch": 288}, "SoftMax needs at least 1152 bytes"),
        ("CumSum", {"scratch": 4096}, "CumSum needs at least"),
        ("LayerNorm", {"scratch": 256}, "LayerNorm needs at least"),
        ("TopK", {"k": 97}, "k is between 1 and inner"),
        ("BroadcastRow", {"width": 90}, "a whole number of blocks"),
    ],
)
def test_broken_rules(name, fields, message):
    x = np.ones((4, 96), np.float32)
    with pytest.raises(ar.KernelFault, match=message) as fault:
        run(name, [x, x, x], [x, x, x], x.shape, **fields)
    assert fault.value.kind == "bad-parameter"
