"""ar.plan, and inference and tiling on arbitrary requests: on a device they run inside the user's process."""

import collections
import math

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce import _core
from ascend_reduce.dtypes import to_dtype
from ascend_reduce.settings import current
from helpers import DTYPES, random_chip

WHOLE_UB = 192 * 1024
LIBRARY_UB = 8 * 1024


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        ("float16", ["float16", "fp16", "half", "F16", "DT_FLOAT16", "torch.float16"]),
        ("bfloat16", ["bfloat16", "bf16", "bfloat16_t", "DT_BF16"]),
        ("float32", ["float", "fp32", "f32", "DT_FLOAT"]),
        ("float64", ["double", "fp64", np.float64]),
        ("int8", ["i8", "int8_t"]),
        ("uint16", ["u16", " uint16 "]),
    ],
)
def test_names_of_types(expected, names):
    assert {to_dtype(name).name for name in names} == {expected}


def test_plan_refuses_what_has_no_plan():
    with pytest.raises(TypeError, match=r"'fp8'.*float16, bfloat16"):
        ar.plan("reduce_max", (4,), "fp8")
    with pytest.raises(TypeError, match="complex"):
        ar.plan("reduce_max", (4,), "complex64")
    with pytest.raises(ValueError, match=r"fewer than 2\^56"):
        ar.plan("topk", (2**57,), "int8", k=2**57)
    with pytest.raises(ValueError, match="at least 0"):
        ar.plan("reduce_max", (4, -1), "half")


def test_an_empty_output_needs_no_launch():
    plan = ar.plan("topk", (4, 9), "half", k=0)
    assert (plan.output_shape, plan.block_dim, plan.tiling_data) == ((4, 0), 0, b"")


def test_plan_follows_the_chip():
    def cores():
        return ar.plan("reduce_max", (48 * 40, 2**16), "int64", axes=1).block_dim

    assert cores() == 48
    with ar.config(soc="Ascend910B4"):
        assert cores() == 40
        with ar.config(cores=3):
            assert cores() == 3


def wild_size(rng):
    kind = rng.integers(20)
    if kind < 2:
        return int(rng.choice([0, 1, 1, 1, 1, -1]))
    if kind < 8:
        return 2 ** int(rng.integers(1, 63) if kind < 4 else rng.integers(1, 34)) + int(rng.integers(-1, 2))
    return int(2 ** rng.uniform(0, 5 if kind < 15 else 18))


def wild_call(rng):
    rank = int(rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 8, 25]))
    shape = tuple(wild_size(rng) if rank < 8 else int(rng.integers(1, 6)) for _ in range(rank))
    axis = int(rng.integers(-rank - (rng.random() < 0.1), max(rank, 1)))
    op = str(rng.choice(["reduce_max", "argmin", "topk"]))
    if op == "reduce_max":
        return op, shape, {"axes": [*np.flatnonzero(rng.integers(2, size=rank)), *[axis][: int(rng.random() < 0.1)]]}
    arguments = {"axis": axis, "index_dtype": rng.choice(["int32", "int64"])}
    if op == "topk":
        length = shape[axis] if -rank <= axis < rank else 1
        arguments["k"] = [length, length // 2, wild_size(rng), min(length, wild_size(rng))][rng.integers(4)]
    return op, shape, arguments


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_any_request_is_refused_or_fits_the_chip(seed):
    rng = np.random.default_rng(seed)
    planned = collections.Counter()
    for _ in range(3000):
        op, shape, arguments = wild_call(rng)
        chip, dtype = random_chip(rng), DTYPES[rng.integers(len(DTYPES))]
        request = (op, shape, dtype, arguments, chip)
        with ar.config(**chip):
            try:
                plan = ar.plan(op, shape, dtype, **arguments)
            except ValueError as error:
                assert "refused the call" not in str(error), request  # noqa: PT017 - either outcome is legal
                continue
            assert plan == ar.plan(op, shape, dtype, **arguments), request
        assert plan.output_shape == ar.infer_shape(op, shape, **arguments), request
        if math.prod(plan.output_shape) > 0:
            planned[op] += 1
            assert 1 <= plan.block_dim <= (chip["cores"] or 48), request
            assert 0 < plan.ub_bytes <= (chip["ub_bytes"] or WHOLE_UB) - LIBRARY_UB, request
            # A full sort of a 64-bit type along another axis needs the most: its records, and three turned copies.
            assert plan.workspace_bytes <= (64 if op == "topk" else 8) * math.prod(shape) + 2**24, request
    assert min(planned[op] for op in ("reduce_max", "argmin", "topk")) > 300


def wild_tensor(rng, dtypes):
    shape = tuple(int(rng.choice([-2, -1, -(2**63), wild_size(rng), 2, 3, 3])) for _ in range(rng.integers(4)))
    return shape, dtypes[rng.integers(len(dtypes))]


def test_callbacks_survive_nonsense(capfd):
    rng = np.random.default_rng(0)
    outcomes = collections.Counter()
    for _ in range(2000):
        name = str(rng.choice(["ReduceMax", "ArgMinMax", "ArgTopK"]))
        op = _core.find_operator(name)
        constant = rng.choice([-(2**63), 2**63 - 1, -2, -1, 0, 0, 1, 1], size=[(), (1,), (3,), (40,)][rng.integers(4)])
        integers = np.array(constant) if rng.integers(3) else wild_tensor(rng, ["int64"])
        low, high = ([wild_tensor(rng, DTYPES), integers][: 1 if name == "ArgMinMax" else 2] for _ in range(2))
        attributes = {} if name == "ReduceMax" else {"axis": rng.choice([0, -1, 2, -(2**63)])}
        outputs = [(wild_tensor(rng, DTYPES)[0], dtype) for dtype in (low[0][1], "int64")][: 1 + bool(attributes)]
        for step, arguments in {
            "infer": (low, attributes),
            "infer_ranges": (low, high, attributes),
            "tile": (current().core, low, attributes, outputs),
        }.items():
            try:
                getattr(op, step)(*arguments)
                outcomes[step, "accepted"] += 1
            except ValueError:
                outcomes[step, "refused"] += 1
    assert len(outcomes) == 6, outcomes
    assert "ascend-reduce: " in capfd.readouterr().err


def test_one_letter_codes_keep_their_case():
    assert [to_dtype(code).name for code in ("B", "b", "=H")] == ["uint8", "int8", "uint16"]
