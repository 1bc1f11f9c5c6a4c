"""The element-wise calls against float64. The bounds on their errors are read from the manual."""

import itertools
import math
import re
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from high_level_calls import FOLDER, check, run

PAGE = Path(__file__).parents[3] / "docs/high-level-api.md"
SCALAR = 1.5


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2


# Each call has its reference, and the largest magnitude at which it is tested.
UNARY = {
    "Floor": (np.floor, 6e4),
    "Ceil": (np.ceil, 6e4),
    "Round": (np.rint, 6e4),
    "Trunc": (np.trunc, 6e4),
    "Frac": (lambda x: x - np.trunc(x), 6e4),
    "Sign": (lambda x: np.nan_to_num(np.sign(x)), 6e4),
    "ClampMax": (lambda x: np.minimum(x, SCALAR), 6e4),
    "ClampMin": (lambda x: np.maximum(x, SCALAR), 6e4),
    "Log": (np.log, 6e4),
    "Log2": (np.log2, 6e4),
    "Log10": (np.log10, 6e4),
    "Exp": (np.exp, 88),
    "Sinh": (np.sinh, 89),
    "Cosh": (np.cosh, 89),
    "Tanh": (np.tanh, 6e4),
    "Asinh": (np.arcsinh, 65504),
    "Acosh": (np.arccosh, 65504),
    "Atanh": (np.arctanh, 0.99),
    "Sin": (np.sin, 65504),
    "Cos": (np.cos, 65504),
    "Tan": (np.tan, 65504),
    "Asin": (np.arcsin, 1),
    "Acos": (np.arccos, 1),
    "Atan": (np.arctan, 6e4),
    "Erf": (np.vectorize(math.erf), 6e4),
    "Erfc": (np.vectorize(math.erfc), 6e4),
    "Sigmoid": (sigmoid, 6e4),
    "Silu": (lambda x: x * sigmoid(x), 6e4),
    "Swish": (lambda x: x * sigmoid(SCALAR * x), 6e4),
    "Gelu": (gelu, 6e4),
    "FasterGelu": (lambda x: x * sigmoid(1.702 * x), 6e4),
    "FasterGeluV2": (lambda x: x / 2 + abs(x) * (0.5 - 0.1444 * (np.minimum(0.7071 * abs(x), 1.769) - 1.769) ** 2), 20),
    "PowerOfScalar": (lambda x: SCALAR**x, 20),
    "PowerToScalar": (lambda x: x**SCALAR, 1000),
}
BINARY = {
    "Axpy": (lambda a, b: SCALAR * a + b, 100),
    "Fmod": (np.fmod, 4),
    "Power": (np.power, 8),
    "ReGlu": (lambda a, b: a * np.maximum(b, 0), 20),
    "GeGLU": (lambda a, b: a * gelu(b), 20),
    "SwiGLU": (lambda a, b: a * b * sigmoid(SCALAR * b), 20),
}
DEFINED_EVERYWHERE = "Floor Ceil Round Trunc Sign Log Log2 Log10 Sinh Cosh Tanh Atan Erf Erfc Sigmoid"
NOT_IN_PLACE = "Frac Sign Asin Acos Silu Swish Fmod ReGlu GeGLU SwiGLU PowerOfScalar Axpy"


def bound(name, dtype):
    call = "Power" if name.startswith("Power") else name
    [cells] = re.findall(rf"^\|[^|]*`{call}`[^|]*\| ([\d.e-]+) \| ([\d.e-]+) \|", PAGE.read_text("utf-8"), re.MULTILINE)
    return float(cells[dtype == np.float16])


def samples(limit, dtype, seed, count=1001):
    """Half of the values are spread evenly over the range, and half over its orders of magnitude."""
    random = np.random.default_rng(seed)
    small = np.exp(random.uniform(math.log(1e-3), math.log(limit), count // 2)) * random.choice([-1, 1], count // 2)
    return np.concatenate([random.uniform(-limit, limit, count - count // 2 - 2), small, [limit, -limit]]).astype(dtype)


def compare(name, inputs, tolerance=None, **fields):
    reference, _ = (UNARY | BINARY)[name]
    with np.errstate(all="ignore"):
        expected = reference(*(each.astype(np.float64) for each in inputs))
    tolerance = bound(name, inputs[0].dtype) if tolerance is None else tolerance
    check(name, inputs, [expected], (1, expected.size), tolerance, scalar=SCALAR, **fields)


def inputs_of(name, dtype, count=1001):
    return [samples((UNARY | BINARY)[name][1], dtype, seed, count) for seed in range(2 if name in BINARY else 1)]


@pytest.mark.parametrize("name", UNARY | BINARY)
def test_values(name, dtype):
    compare(name, inputs_of(name, dtype))


@pytest.mark.parametrize("name", DEFINED_EVERYWHERE.split())
def test_special_values(name, dtype):
    limits = np.finfo(dtype)
    magnitudes = np.array([0, limits.smallest_subnormal, limits.tiny, 0.5, 1, 2.5, limits.max, np.inf, np.nan], dtype)
    compare(name, [np.concatenate([magnitudes, -magnitudes])])


def test_power_has_the_special_cases_of_c(dtype):
    magnitudes = [0, 0.5, 0.75, 1, 2, 3, np.finfo(dtype).max, np.inf, np.nan]
    pairs = np.array(list(itertools.product([*magnitudes, *(-each for each in magnitudes)], repeat=2)), dtype)
    pairs = pairs[abs(pairs[:, 0]) != np.finfo(dtype).max]
    compare("Power", list(pairs.T))


def test_integers():
    base, exponent = np.array(list(itertools.product(range(-4, 5), range(-3, 14))), np.int32).T
    powers = [
        int(float(a) ** b) if a != 0 or b >= 0 else 0 for a, b in zip(base.tolist(), exponent.tolist(), strict=True)
    ]
    check("WholePower", [base, exponent], [np.array(powers, np.int32)], (1, base.size))
    a, b = np.random.default_rng(0).integers(-(2**15), 2**15, (2, 999), np.int16)
    check("Xor", [a, b], [a ^ b], (1, 999))


@pytest.mark.parametrize("count", [1, 8, 13, 64, 65, 700])
def test_progressions(count, dtype):
    check("ArithProgression", [], [3 - np.arange(count) / 2], (1, count), scalar=3, dtype=dtype)
    check("Arange", [], [np.arange(count, dtype=np.int32) * 3 - 7], (1, count), k=-7, dtype=np.int32)


@pytest.mark.parametrize(("shape", "mask_width"), [((3, 32), 32), ((5, 96), 128), ((3, 2048), 2048)])
def test_select_by_bytes(shape, mask_width, dtype):
    random = np.random.default_rng(0)
    x, mask = random.normal(size=shape).astype(dtype), random.choice(np.uint8([0, 1, 200]), (shape[0], mask_width))
    expected = np.where(mask[:, : shape[1]] == 0, x.astype(np.float64), SCALAR)
    check("SelectWithBytesMask", [x, mask], [expected], shape, scalar=SCALAR)
    expected = np.where(mask[:, : shape[1]] == 0, SCALAR, x.astype(np.float64))
    check("SelectByWords", [x, mask.astype(np.uint32)], [expected], shape, scalar=SCALAR)


@pytest.mark.parametrize("name", [name for name in UNARY | BINARY if name not in [*NOT_IN_PLACE.split(), "Power"]])
def test_in_place(name, dtype):
    compare(name, [abs(each) for each in inputs_of(name, dtype)], in_place=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Frac", "Fmod", "Power", "ReGlu", "GeGLU", "SwiGLU"])
def test_in_place_for_halves(name):
    compare(name, inputs_of(name, np.float16), in_place=True)


def test_the_options_of_gelu(dtype):
    x = samples(20, dtype, 0)
    expected = [gelu(x.astype(np.float64))]
    check("GeluPrecisely", [x], expected, (1, x.size), 5e-4 if dtype == np.float16 else bound("Gelu", dtype))
    check("GeluQuickly", [x], expected, (1, x.size), 2**-7)  # Reciprocal has 9 significant bits.


def test_without_scratch_a_call_uses_the_free_memory():
    x = samples(3, np.float32, 0)
    check("TanhWithoutScratch", [x], [np.tanh(x.astype(np.float64))], (1, x.size), bound("Tanh", np.float32))


@pytest.mark.parametrize(
    ("name", "fields", "kind", "message"),
    [
        ("Sign", {"in_place": True}, "bad-parameter", "Sign requires that the destination does not overlap"),
        ("Silu", {"in_place": True}, "bad-parameter", "Silu requires that the destination does not overlap"),
        ("Sin", {"scratch": 352}, "bad-parameter", "Sin needs at least 384 bytes of scratch, and has 352"),
        ("Tanh", {"width": 72}, "out-of-bounds", "outside its buffer"),
    ],
)
def test_a_fault_names_the_line_of_the_call(name, fields, kind, message):
    x = np.ones(64, np.float32)
    with pytest.raises(ar.KernelFault, match=message) as fault:
        run(name, [x], [x], (1, 64), **fields)
    assert (fault.value.kind, Path(fault.value.file).name) == (kind, "calls.cpp")
    assert f"({name}" in (FOLDER / "calls.cpp").read_text("utf-8").splitlines()[fault.value.line - 1]
