"""`ar.sim.build` and `Kernel.launch`."""

import ctypes
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.sim.compiler import build_library
from helpers import ODD_NAME, SANITIZERS

HEADER = '#include "kernel_operator.h"\nusing namespace AscendC;\n'

ARGUMENTS = """
struct Tiling { uint8_t small; int64_t large; };
extern "C" __global__ __aicore__ void echo(__gm__ float* out, uint32_t count, float real, half short_real, bool flag,
                                           Tiling by_value, GM_ADDR tiling, GM_ADDR workspace) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, fetched, tiling);
  const float values[] = {float(count), real, short_real, float(flag), float(by_value.large), float(fetched.large),
                          float(GetUserWorkspace(workspace) == workspace), float(TILING_KEY_IS(3))};
  for (int i = 0; i < 8; ++i) out[i] = values[i];
}
"""

MISBEHAVING = """
__aicore__ int Recurse(volatile int* n) { volatile int next = *n + 1; return Recurse(&next) + next; }
__global__ __aicore__ void misbehave(__gm__ volatile int* x, int how) {
  if (how == 0) x[1L << 40] = 1;
  if (how == 1) x[0] = 7 / x[1];
  if (how == 2) ascendc_assert(x[0] == 1, "x[0] is %d", x[0]);
  if (how == 3) while (ReadGmByPassDCache((__gm__ int*)x) == 0) {}
  if (how == 4) for (volatile int spinning = 1; spinning != 0;) {}
  if (how == 5) Recurse(x);
  if (how == 6) for (int i = 1; ReadGmByPassDCache((__gm__ int*)x) == 0;) WriteGmByPassDCache((__gm__ int*)x + 1, i);
  if (how == 7) printf("core %d: %.*f %x %s %lu%%\\n", GetBlockIdx(), 1, half(1.5f), int8_t(-1), "text", uint8_t(9));
  GlobalTensor<int> global;
  global.SetGlobalBuffer((__gm__ int*)x);
  if (how == 7) DumpTensor(global, 5, 2);
  if (how == 8) { printf("before the fault\\n"); global.SetValue(2, 0); }
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


def build(folder, source, entry, **options):
    path = folder / f"{entry.partition('<')[0]}.cpp"
    path.write_text(HEADER + source)
    return ar.sim.build(path, entry=entry, **options)


@pytest.fixture(scope="module")
def echo(folder):
    return build(folder, ARGUMENTS, "echo", tiling_key=3)


@pytest.fixture(scope="module")
def misbehave(folder):
    return build(folder, MISBEHAVING, "misbehave")


def echo_arguments():
    tilings = struct.pack("Bq", 1, -5), struct.pack("Bq", 1, 6)
    return [np.zeros(8, np.float32), 7, 2.5, 0.25, True, *tilings, np.zeros(32, np.uint8)]


def test_every_kind_of_argument_arrives(echo):
    arguments = echo_arguments()
    echo.launch(1, *arguments)
    assert arguments[0].tolist() == [7, 2.5, 0.25, 1, -5, 6, 1, 1]


@pytest.mark.parametrize(
    ("position", "value", "error", "message"),
    [
        (0, [0.0] * 8, TypeError, "out takes a NumPy array"),
        (0, 5, TypeError, "out takes a NumPy array"),
        (0, np.zeros(8), TypeError, "out takes an array of float32; got an array of float64"),
        (0, np.zeros(8, ml_dtypes.bfloat16), TypeError, "got an array of bfloat16"),
        (0, np.zeros(16, np.float32)[::2], ValueError, "out must be C-contiguous"),
        (0, np.zeros(8, ">f4"), ValueError, "byte order"),
        (1, 7.0, TypeError, "count takes an integer"),
        (1, np.zeros(1, np.uint32), TypeError, "count takes an integer"),
        (1, -1, ValueError, "count is uint32, from 0 to 4294967295; got -1"),
        (2, "2.5", TypeError, "real takes a number"),
        (4, 2, TypeError, "flag takes True or False"),
        (5, b"123456789", TypeError, "by_value takes a struct's 16 bytes, padding included; got 9"),
        (5, 3, TypeError, "by_value takes a struct's 16 bytes"),
    ],
)
def test_a_wrong_argument_is_named(echo, position, value, error, message):
    arguments = echo_arguments()
    arguments[position] = value
    with pytest.raises(error, match=message):
        echo.launch(1, *arguments)


def test_wrong_counts_are_refused(echo):
    with pytest.raises(TypeError, match=r"echo\(out: float32\*, count: uint32, .* takes 8 arguments after block_dim"):
        echo.launch(1)
    with pytest.raises(ValueError, match="block_dim is 0"):
        echo.launch(0, *echo_arguments())


@pytest.mark.parametrize(
    ("how", "kind", "line", "words"),
    [
        (0, "out-of-bounds", 6, "crashed on a bad address"),
        (2, "bad-parameter", 8, r"assertion failed: x\[0\] == 1.*x\[0\] is 0"),
        (3, "deadlock", 9, "polls global memory"),
        pytest.param(4, "deadlock", 10, "without one Ascend C call", marks=pytest.mark.slow),
        (5, "out-of-bounds", 4, "32 KiB of stack"),
    ],
)
def test_a_crash_or_a_spin_is_a_fault_and_the_next_launch_works(misbehave, how, kind, line, words):
    if "tsan" in SANITIZERS and "crashed" in words:
        pytest.skip("the sanitizer reports the crash itself")
    with pytest.raises(ar.KernelFault, match=f"(?s){words}") as caught:
        misbehave.launch(2 if how != 4 else 1, np.zeros(2, np.int32), how)
    assert caught.value.kind == kind
    if "addr2line" not in str(caught.value):
        assert (caught.value.file.endswith("misbehave.cpp"), caught.value.line) == (True, line)
    x = np.array([0, 2], np.int32)
    misbehave.launch(1, x, 1)
    assert x[0] == 3


def test_a_launch_releases_the_gil(misbehave):
    x = np.zeros(2, np.int32)
    launch = threading.Thread(target=misbehave.launch, args=(1, x, 6))
    launch.start()
    while x[1] == 0:
        time.sleep(0.001)
    assert launch.is_alive()
    x[0] = 1
    launch.join()


def test_cores_print_in_order(misbehave, capsys):
    misbehave.launch(8, np.array([3, -4], np.int32), 7)
    lines = capsys.readouterr().out.splitlines()
    assert lines[::3] == [f"core {core}: 1.5 ff text 9%" for core in range(8)]
    assert lines[4].startswith("DumpTensor 5: core 1, ")
    assert lines[5] == "  3 -4"


def test_a_read_only_array_is_never_written_and_prints_survive_a_fault(misbehave, capsys):
    with pytest.raises(ar.KernelFault, match="writes to an input"):
        misbehave.launch(1, np.frombuffer(bytes(16), np.int32), 8)
    assert capsys.readouterr().out == "before the fault\n"


def test_the_cache_sees_headers_and_defines_in_any_path(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_REDUCE_CACHE", str(tmp_path / "the cache, $HOME"))
    folder = tmp_path / ODD_NAME
    (folder / "more").mkdir(parents=True)
    source = '#include "value.h"\r\n__global__ __aicore__ void put(__gm__ int* x) { *x = VALUE + EXTRA; }'
    (folder / "put.cpp").write_text(source, encoding="utf-8-sig")

    def run(extra):
        x = np.zeros(1, np.int32)
        ar.sim.build(folder / "put.cpp", defines={"EXTRA": extra}, include_dirs=[folder / "more"]).launch(1, x)
        return x[0]

    def entries():
        return {file: file.stat().st_ino for file in (tmp_path / "the cache, $HOME").iterdir()}

    (folder / "more/value.h").write_bytes("#define VALUE 10  // 值".encode("gbk"))
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, [1, 1, 2])) == [11, 11, 12]
    before = entries()
    assert (run(1), len(before), entries()) == (11, 2, before)
    (folder / "more/value.h").write_text("#define VALUE 20")
    assert run(1) == 21


@pytest.mark.parametrize("damage", [lambda whole: whole[:9000], lambda whole: bytes(len(whole))], ids=["cut", "zeroed"])
def test_a_damaged_cache_entry_is_built_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("ASCEND_REDUCE_CACHE", str(tmp_path / "cache"))
    units = ['extern "C" __attribute__((visibility("default"))) int Answer() { return 42; }']
    entry = build_library(units)
    entry.write_bytes(damage(entry.read_bytes()))
    rebuilt = build_library(units)
    assert list(entry.parent.iterdir()) == [rebuilt]
    assert ctypes.CDLL(str(rebuilt)).Answer() == 42


TEMPLATE = """
#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_ARGS_DECL(Choose, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16), ASCENDC_TPL_BOOL_DECL(flag, 0, 1),
                      ASCENDC_TPL_UINT_DECL(mode, 4, ASCENDC_TPL_UI_MIX, 1, 10, 12, 50));
static_assert(GET_TPL_TILING_KEY(C_DT_INT16, true, 50) == (6 | 1 << 8 | 3 << 9));
template <class T, bool flag, int mode>
__global__ __aicore__ void abs(GM_ADDR x) { *x = sizeof(T) + flag + mode + sizeof(DTYPE_X); }
"""


@pytest.mark.parametrize(("entry", "key"), [("abs", 6 | 1 << 8 | 3 << 9), ("abs<half, true, 50>", 0)])
def test_a_template_entry_is_chosen_by_key_or_by_name(folder, entry, key):
    x = np.zeros(1, np.uint8)
    build(folder, TEMPLATE, entry, tiling_key=key, defines={"DTYPE_X": "float"}).launch(1, x)
    assert x[0] == 2 + 1 + 50 + 4


@pytest.mark.parametrize("element", [np.float16, np.dtype("float16"), "float16"])
def test_the_only_entry_needs_no_name_and_a_type_may_be_numpys(folder, element):
    (folder / "my kernel-2.cpp").write_text("__global__ void only(__gm__ DTYPE_X* x) {}")
    assert repr(ar.sim.build(folder / "my kernel-2.cpp", defines={"DTYPE_X": element})) == "only(x: float16*)"


def test_a_compile_error_has_the_users_line_and_says_what_is_not_simulated(folder):
    source = """__global__ __aicore__ void broken(GM_ADDR x) {
      LocalTensor<float> t;
      Lgamma<float, false>(t, t, 64);
      Mmad(t, t, t);
    }"""
    with pytest.raises(
        ar.sim.CompileError, match=r"(?s)broken.cpp:5:.*high-level API is not.*broken.cpp:6:.*cube unit"
    ):
        build(folder, source, "broken")


def test_bad_input_to_build_is_named(folder, monkeypatch):
    (folder / "two.cpp").write_text("__global__ void a() {}\n__global__ void b() {}")
    with pytest.raises(ar.sim.CompileError, match="no __global__ function two; its entries are a, b"):
        ar.sim.build(folder / "two.cpp")
    (folder / "open.cpp").write_text("template <class T> __global__ void open() {}")
    with pytest.raises(ar.sim.CompileError, match="open is a template: name its arguments"):
        ar.sim.build(folder / "open.cpp")
    with pytest.raises(FileNotFoundError, match=r"absent\.cpp"):
        ar.sim.build(folder / "absent.cpp")
    with pytest.raises(ValueError, match="entry must name a function"):
        ar.sim.build(folder / "two.cpp", entry="a); int b(")
    (folder / "wide.cpp").write_text("int x;", encoding="utf-16")
    with pytest.raises(ar.sim.CompileError, match="save it as UTF-8"):
        ar.sim.build(folder / "wide.cpp")
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(FileNotFoundError, match="no-such-compiler was not found"):
        ar.sim.build(folder / "two.cpp", entry="a")


TWO_STRUCTS = """
struct Narrow { int32_t value; };
namespace tilings { struct Wide { int64_t value; Narrow second; }; }
__global__ __aicore__ void sizes(__gm__ int64_t* out, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Narrow);
  REGISTER_TILING_FOR_TILINGKEY("(TILING_KEY_VAR >= 2) && (TILING_KEY_VAR & 1)",
                                tilings::Wide);
  GET_TILING_DATA(data, tiling);
  GET_TILING_DATA_MEMBER(tilings::Wide, second, second, tiling);
  out[0] = sizeof(data);
  out[1] = second.value;
#ifdef NEEDS_NARROW
  if (TILING_KEY_IS(0)) { const Narrow& narrow = data; out[1] = narrow.value; }
#endif
}
"""


@pytest.mark.parametrize(("static_shape", "key", "size"), [(False, 3, 4), (True, 2, 4), (True, 3, 16)])
def test_a_static_shape_binds_the_struct_of_its_tiling_key(folder, static_shape, key, size):
    out = np.zeros(2, np.int64)
    build(folder, TWO_STRUCTS, "sizes", tiling_key=key, static_shape=static_shape).launch(
        1, out, struct.pack("2q", 5, 6)
    )
    assert out.tolist() == [size, 6]


def test_with_a_static_shape_the_other_keys_branches_must_still_compile(folder):
    with pytest.raises(ar.sim.CompileError, match=r":15:.*Narrow"):
        build(folder, TWO_STRUCTS, "sizes", tiling_key=3, static_shape=True, defines={"NEEDS_NARROW": 1})
