"""The calls that our own operators do not use, each against NumPy, with no ordering assumed from the compiler."""

import re
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.sim.compiler import preprocess
from helpers import instruction_set

N = 40_960  # bytes in each of a, b and c

# `a` and `b` hold the sources, and `c` starts as the destination's old value.
FRAME = """#include "kernel_operator.h"
using namespace AscendC;
using T = DTYPE_X;
constexpr int kLanes = 256 / sizeof(T), kBlock = 32 / sizeof(T), kCount = BYTES / sizeof(T);
static_assert(half(1.0).bits == 0x3C00 && half(-0.1).bits == 0xAE66 && half(2049).bits == 0x6800);
static_assert(half(6e-8).bits == 1);
static_assert(half(65504) == 65504 && half(-0.375) == -0.375 && bfloat16_t(3.14159).bits == 0x4049);
#define ALL PipeBarrier<PIPE_ALL>()
#define AS(U, t) t.template ReinterpretCast<U>()
template <class T> void Run(int which, LocalTensor<T> a, LocalTensor<T> b, LocalTensor<T> c, GlobalTensor<T> gm) {
  uint64_t odd[2] = {0xAAAAAAAAAAAAAAAA, sizeof(T) == 2 ? 0xAAAAAAAAAAAAAAAA : 0};
  CASES
}
__global__ __aicore__ void calls(__gm__ T* data, int which) {
  InitSocState();
  GlobalTensor<T> gm;
  gm.SetGlobalBuffer(data);
  LocalMemAllocator<> memory;
  const auto a = memory.Alloc<T>(kCount), b = memory.Alloc<T, kCount>(), c = memory.Alloc<T>(kCount);
  DataCopy(a, gm, kCount), DataCopy(b, gm[kCount], kCount), DataCopy(c, gm[2 * kCount], kCount), ALL;
  Run(which, a, b, c, gm), ALL;
  DataCopy(gm[2 * kCount], c, kCount);
}
"""


def tree_sum(rows):
    while rows.shape[-1] > 1:
        rows = rows[..., ::2] + rows[..., 1::2]
    return rows[..., 0]


def fused(x, y, z):
    return (x.astype(np.float64) * y + z).astype(x.dtype)


def lanes(x):
    return 256 // x.itemsize


def repeats(x, count, stride=1):
    return x[: count * stride * lanes(x)].reshape(count, -1)[:, : lanes(x)]


def winner(values, index):
    return np.concatenate([values[index : index + 1].view(f"u{values.itemsize}"), [index]]).astype(
        f"u{values.itemsize}"
    )


def masked_ramp(a, b, c):
    c = c[: 2 * lanes(a)].copy()
    c[1::2] = 5 + np.arange(c.size)[1::2]
    return c


def to_int4(values):
    nibbles = np.clip(np.ceil(values), -8, 7).astype(np.int8) & 15
    return nibbles[::2] | nibbles[1::2] << 4


def gathered_blocks(a, b, c):
    return a.view(np.uint8)[:256].reshape(8, 32)[::-1]


def transposing(kind):
    return f"Transpose(c, a, AS(uint8_t, b), TransposeParamsExt{{2, 3, 4, 8, TransposeType::TRANSPOSE_{kind}}})"


# A statement, and what the start of c must then hold. The rest of c must be as it was.
CASES = {
    "Div(c, a, b, 301)": lambda a, b, c: (a / b)[:301],
    "Abs(a, a, 99), ALL, Sqrt(c, a, 99)": lambda a, b, c: np.sqrt(abs(a[:99])),
    "LeakyRelu(c, a, T(0.25), 99)": lambda a, b, c: np.maximum(a, a / 4)[:99],
    "AddRelu(c, a, b, 99)": lambda a, b, c: np.maximum(a + b, 0)[:99],
    "SubRelu(c, a, b, kLanes, 2, {1, 1, 1, 8, 16, 8})": lambda a, b, c: np.maximum(repeats(a, 2, 2) - repeats(b, 2), 0),
    "Axpy(c, a, T(3), 201)": lambda a, b, c: fused(a, 3, c)[:201],
    "MulAddDst(c, a, b, 201)": lambda a, b, c: fused(a, b, c)[:201],
    "FusedMulAdd<T, true>(c, a, b, kLanes, 1, {})": lambda a, b, c: fused(a, c, b)[: lanes(a)],
    "MulAddRelu(c, a, b, 99)": lambda a, b, c: np.maximum(fused(a, c, b), 0)[:99],
    "c = a * b": lambda a, b, c: a * b,
    "c(1) = a(7)": lambda a, b, c: np.array([c[0], a[7]]),
    "WholeReduceSum(c, a, kLanes, 3, 1, 1, 16)": lambda a, b, c: tree_sum(repeats(a, 3, 2)),
    "ReduceRepeat<ReduceType::SUM>(c, a, odd, 2, 1, 1, 8)": lambda a, b, c: tree_sum(repeats(a, 2)[:, 1::2]),
    "ReduceRepeat<ReduceType::MIN>(c, a, kLanes, 1, 1, 1, 8)": lambda a, b, c: winner(a, a[: lanes(a)].argmin()),
    "BlockReduceSum(c, a, 2, kLanes, 1, 1, 8)": lambda a, b, c: tree_sum(repeats(a, 2).reshape(16, -1)),
    "ReduceDataBlock<ReduceType::MAX>(c, a, 3 * kBlock, 1, 1, 1, 8)": (
        lambda a, b, c: repeats(a, 1).reshape(8, -1)[:3].max(1)
    ),
    "ReducePairElem<ReduceType::SUM>(c, a, kLanes, 2, 1, 1, 8)": lambda a, b, c: tree_sum(repeats(a, 2).reshape(-1, 2)),
    "ReduceSum(c, a, b, 3 * kLanes), c.SetValue(1, GetAccVal<T>())": (
        lambda a, b, c: np.cumsum(tree_sum(repeats(a, 3)))[[2, 2]]
    ),
    "ReduceSum(c, a, b, kLanes, 128, 8)": lambda a, b, c: tree_sum(repeats(a, 128).ravel()),
    "ReduceMax(c, a, b, 7, true)": lambda a, b, c: winner(a, a[:7].argmax()),
    "ReduceMax(c, a, b, kCount - 3, true)": lambda a, b, c: winner(a, a[:-3].argmax()),
    "ReduceMin(c, a, b, kLanes, 70, 16, true)": (
        lambda a, b, c: winner(
            a, repeats(np.arange(a.size, dtype=f"u{a.itemsize}"), 70, 2).flat[repeats(a, 70, 2).argmin()]
        )
    ),
    "ReduceMin(c, a, a, kCount - 3)": lambda a, b, c: a[:-3].min(),
    "a.SetValue(300, T(99)), ALL, ReduceMax(c, a, b, 301, true)": (
        lambda a, b, c: winner(np.full(301, 99, a.dtype), 300)
    ),
    "Compares(AS(uint8_t, c), a, T(0), CMPMODE::GT, 256)": lambda a, b, c: np.packbits(a[:256] > 0, bitorder="little"),
    # The register has 128 bits. Those that 32-bit lanes leave out are garbage.
    "Compare(a, b, CMPMODE::LT, kLanes, {}), ALL, GetCmpMask(c), ALL;"
    "if (sizeof(T) == 4) AS(uint64_t, c).SetValue(1, 0)": (
        lambda a, b, c: np.packbits((a < b)[:128] & (np.arange(128) < lanes(a)), bitorder="little")
    ),
    "Compare(a, b, CMPMODE::LT, kLanes, {}), ALL, Select<T, SELMODE::VSEL_CMPMASK_SPR>(c, a, b, 1, {})": (
        lambda a, b, c: np.minimum(a, b)[: lanes(a)]
    ),
    "CreateVecIndex(c, T(5), odd, 2, 1, 8)": masked_ramp,
    "for (int i = 0; i < 8; ++i) AS(uint32_t, b).SetValue(i, 224 - 32 * i); ALL;"
    "Gatherb(AS(uint16_t, c), AS(uint16_t, a), AS(uint32_t, b), 1, {})": gathered_blocks,
    "SetPadValue(T(9)), DataCopyPad(c, gm, {1, 3 * sizeof(T), 0, 0, 0}, {false, 0, 1, 0})": (
        lambda a, b, c: np.concatenate([a[:3], np.full(32 // a.itemsize - 3, 9, a.dtype)])
    ),
    "uint32_t sizes[] = {50, 4}; gm.SetShapeInfo({2, sizes});"
    "SliceInfo from[] = {{3, 2 * kBlock + 7, 5, 1}, {1, 3, 1, 1}};"
    "SliceInfo to[] = {{0, 2 * kBlock - 1, 0, 1, 2 * kBlock}, {0, 1, 0, 1, 2}}; DataCopy(c, gm, to, from, 2)": (
        lambda a, b, c: a[:200].reshape(4, 50)[1::2, 3:][
            :, np.r_[: 32 // a.itemsize, 5 + 32 // a.itemsize : 5 + 64 // a.itemsize]
        ]
    ),
    "InitOutput(gm, 9000, T(2)), ALL, DataCopy(c, gm[9000 - kBlock], 2 * kBlock)": (
        lambda a, b, c: np.concatenate([np.full(32 // a.itemsize, 2, a.dtype), a[9000 : 9000 + 32 // a.itemsize]])
    ),
    transposing("NCHW2NHWC"): lambda a, b, c: a[:192].reshape(2, 3, 32).transpose(0, 2, 1),
    transposing("NHWC2NCHW"): lambda a, b, c: a[:192].reshape(2, 32, 3).transpose(0, 2, 1),
}
HALF_CASES = {
    "MulCast(AS(int8_t, c), a, b, 200)": lambda a, b, c: np.rint(a.astype(np.float32) * b).astype(np.int8)[:200],
    "AddReluCast(AS(int8_t, c), a, b, 200)": lambda a, b, c: (
        np.rint(a.astype(np.float32) + b).clip(0).astype(np.int8)[:200]
    ),
    "Duplicate(AS(float, c), 1.0f, 100), ALL, Axpy(AS(float, c), a, T(2), 100)": (
        lambda a, b, c: 2 * a[:100].astype(np.float32) + 1
    ),
    "Cast(AS(int4b_t, c), a, RoundMode::CAST_CEIL, 300)": lambda a, b, c: to_int4(a[:300]),
    "Cast(AS(int4b_t, b), a, RoundMode::CAST_CEIL, 300), ALL, Cast(c, AS(int4b_t, b), RoundMode::CAST_NONE, 300)": (
        lambda a, b, c: np.ceil(a[:300]).clip(-8, 7) + 0
    ),
    "Duplicate(AS(int32_t, a), 70000, 99), ALL, SetDeqScale(T(0.5));"
    "Cast(c, AS(int32_t, a), RoundMode::CAST_NONE, 99)": (lambda a, b, c: np.full(99, 35000, a.dtype)),
}
# The chip's own roundings of these are not published. A statement, the exact function, and bounds on the worst error.
APPROXIMATE = {
    "Abs(a, a, 500), ALL, Exp(c, a, 500)": (np.exp, 0, 1e-3),
    "Abs(a, a, 500), ALL, Ln(c, a, 500)": (np.log, 0, 1e-3),
    "Abs(a, a, 500), ALL, Reciprocal(c, a, 500)": (np.reciprocal, 1e-3, 4e-3),
    "Abs(a, a, 500), ALL, Rsqrt(c, a, 500)": (lambda x: x**-0.5, 1e-3, 4e-3),
}
FAULTS = {
    "Axpy(LocalTensor<T>(TPosition::VECCALC, 3 * BYTES, 64), a, T(1), 64), ALL;"
    "LocalTensor<T>(TPosition::VECCALC, 3 * BYTES, 64).GetValue(0)": "uninitialized",
    "Exp(c, a, 64), Sqrt(b, c, 64)": "pipe-race",
    "ReduceSum(c, a, b, kCount + 1)": "out-of-bounds",
    "Cast(AS(half, c), AS(int32_t, a), RoundMode::CAST_NONE, 64)": "uninitialized",
    "Axpy(c, a, T(1), kLanes, 2, {1, 1, 0, 8})": "bad-parameter",
}
WHOLE_EXP = "Exp(c, a, kCount)"
STATEMENTS = [WHOLE_EXP, *CASES, *APPROXIMATE, *FAULTS, *HALF_CASES]


@pytest.fixture(scope="module", params=["float16", pytest.param("float32", marks=pytest.mark.slow)])
def run(request, tmp_path_factory):
    """Gives a, b, c before the statement, and c after it."""
    dtype = np.dtype(request.param)
    statements = STATEMENTS if dtype == np.float16 else STATEMENTS[: -len(HALF_CASES)]
    path = tmp_path_factory.mktemp("api") / "calls.cpp"
    cases = "\n".join(f"if (which == {number}) {{ {statement}; }}" for number, statement in enumerate(statements))
    path.write_text(FRAME.replace("CASES", cases))
    kernel = ar.sim.build(
        path, defines={"DTYPE_X": "half" if dtype == np.float16 else "float", "BYTES": N}, auto_sync=False
    )
    before = (2 * np.random.default_rng(3).standard_normal((3, N // dtype.itemsize))).astype(dtype)

    def launch(statement, a=before[0]):
        data = np.stack([np.resize(a, before.shape[1]).astype(dtype), *before[1:]])
        kernel.launch(1, data, statements.index(statement))
        return data[0], *before[1:], data[2]

    launch.statements = statements
    return launch


@pytest.mark.parametrize("instructions", ar._core.instruction_sets())
def test_exact_results(run, instructions):
    with instruction_set(instructions), np.errstate(all="ignore"):
        for statement, function in (CASES | HALF_CASES).items():
            if statement in run.statements:
                a, b, c, result = run(statement)
                start = np.ascontiguousarray(function(a, b, c)).tobytes()
                expected = np.frombuffer(start + c.tobytes()[len(start) :], c.dtype)
                assert result.tobytes() == expected.tobytes(), (statement, result[:9], expected[:9])


@pytest.mark.parametrize("statement", APPROXIMATE)
def test_approximate_results(run, statement):
    function, least, most = APPROXIMATE[statement]
    a, _, _, result = run(statement)
    assert least <= np.abs(result[:500] / function(abs(a[:500]).astype(np.float64)) - 1).max() <= most


@pytest.mark.parametrize("instructions", ar._core.instruction_sets())
def test_exp_is_rounded_well_over_its_whole_range(run, instructions):
    values = [np.nan, np.inf, -np.inf, 0, -6e4, 6e4, *np.linspace(-110, 95, 10_000)]
    with instruction_set(instructions), np.errstate(all="ignore"):
        a, _, _, result = run(WHOLE_EXP, values)
        exact = np.exp(a.astype(np.float64))
        rounded = exact.astype(a.dtype)
        finite = np.isfinite(rounded)
        np.testing.assert_array_equal(result[~finite], rounded[~finite])
        assert (abs(result - exact)[finite] <= 0.51 * np.spacing(rounded[finite]).astype(np.float64)).all()


@pytest.mark.parametrize("statement", FAULTS)
def test_the_checker_covers_them(run, statement):
    with pytest.raises(ar.KernelFault) as caught:
        run(statement)
    assert caught.value.kind == FAULTS[statement]


SHARING = """#include "kernel_operator.h"
using namespace AscendC;
// Each block appends its number to a list in global memory, in an order that only the signals give.
__global__ __aicore__ void share(__gm__ int32_t* list, __gm__ int32_t* words, int how) {
  TPipe pipe;
  TBufPool<TPosition::VECCALC> first, second;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBufPool(first, 64), pipe.InitBufPool(second, 64, first);
  GlobalTensor<int32_t> gm, signals;
  gm.SetGlobalBuffer(list), signals.SetGlobalBuffer(words);
  LocalTensor<int32_t> scratch;
  const int block = block_idx;
  GroupBarrier<PipeMode::MTE3_MODE> group((GM_ADDR)words, 1, 1);
  const auto append = [&](auto& pool) {
    pool.InitBuffer(queue, 2, how == 5 ? 64 : 32);
    auto tile = queue.AllocTensor<int32_t>();
    DataCopy(tile, gm, 8), PipeBarrier<PIPE_ALL>();
    tile(0) = tile(0) * 10 + block + 1;
    DataCopy(gm, tile, 8), PipeBarrier<PIPE_ALL>();
    queue.FreeTensor(tile), pool.Reset();
  };
  if (how == 2) InitDetermineComputeWorkspace(signals, scratch);
  for (int round = 0; round < 2; ++round) {
    if (how == 0 && (block == 0 || round == 1)) IBWait(signals, scratch, 1 - block, 0);
    if (how == 1 && block == 0) SyncAll(signals, scratch);
    if (how == 2) WaitPreBlock(signals, scratch);
    if (how == 3 && block == 0) group.Wait(0);
    if (how < 3 || round == 0) append(round == 0 ? first : second);
    if (how == 0) IBSet(signals, scratch, block, 0);
    if (how == 1 && block == 1) SyncAll(signals, scratch);
    if (how == 1) SyncAll(signals, scratch);
    if (how == 2) NotifyNextBlock(signals, scratch);
    if (how == 3 && block == 1) group.Arrive(0);
  }
}
"""


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "share.cpp"
    path.write_text(SHARING)
    return ar.sim.build(path)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("how", "order"), [(0, 2121), (1, 2121), (2, 1212), (3, 21)])
def test_signals_order_cores(share, how, order, threads):
    listed = np.zeros(8, np.int32)
    with ar.config(threads=threads):
        share.launch(2, listed, np.zeros(128, np.int32), how)
    assert listed[0] == order


@pytest.mark.parametrize(("how", "kind"), [(4, "core-race"), (5, "out-of-bounds")])
def test_no_signal_is_a_race_and_a_pool_has_bounds(share, how, kind):
    with pytest.raises(ar.KernelFault) as caught:
        share.launch(2, np.zeros(8, np.int32), None, how)
    assert caught.value.kind == kind


def test_the_manual_lists_only_calls_that_exist():
    page = (Path(__file__).parents[3] / "docs/supported-calls.md").read_text()
    listed = set(re.findall(r"`(\w+)`", page[page.index("| Group") : page.index("The cube unit")]))
    source = '#include "kernel_operator.h"\n#include "ascendc/host_api/tiling/template_argument.h"'
    declarations = preprocess(source, ["-dD", f"-I{ar.sim.INCLUDE_DIR}"])
    available = " ".join(line for line in declarations.splitlines() if "unavailable" not in line)
    assert listed - set(re.findall(r"\w+", available)) == set()
