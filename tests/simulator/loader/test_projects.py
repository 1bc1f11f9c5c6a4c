"""`ar.sim.load_op` on an operator that is part of a larger project, and uses more of CANN's host API."""

import ctypes
import platform
import re
import shutil
import struct
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.sim.symbols import Symbol, undefined_symbols
from helpers import ODD_NAME, SANITIZERS

PROJECT = Path(__file__).with_name("user_operators") / "project"
FOLDER = PROJECT / "rows/accumulate"
FOUR = np.array([4], np.int32)


@pytest.fixture(scope="module")
def op():
    return ar.sim.load_op(FOLDER)


@pytest.fixture
def state():
    return np.full((2, 3), 10, np.int32)


@pytest.fixture
def x():
    return np.arange(6, dtype=np.int32).reshape(2, 3)


def line_of(file, comment):
    lines = (FOLDER / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))


def test_shared_files_are_found_and_those_for_other_chips_are_skipped(op, state, x):
    new_state, y, facts = op(state, x, FOUR, weights=[7.0, 8.0, 9.0])
    assert new_state is state
    built = ["accumulate_def", "accumulate_tiling", "project_checks", "row_inference"]
    assert [file.stem for file in op.sources] == built
    assert (state.tolist(), y.tolist()) == ((10 + x).tolist(), (2 * x).tolist())
    assert facts.tolist() == [48, 2, 3, 7]  # the compile info's cores, FORMAT_ND, and the list's length and first value


def test_each_chip_has_its_own_config_and_compile_info(op, state, x):
    with ar.config(soc="Ascend910_9372"):
        with pytest.raises(TypeError, match="length of int32"):
            op(state, x, FOUR)
        assert op(state, x, FOUR.astype(np.int64))[2][0] == 40


def test_a_tensor_may_have_another_format(state, x):
    plan = ar.sim.load_op(FOLDER, formats={"x": "NCHW"}).plan(state, x, FOUR)
    assert struct.unpack_from("4i", plan.tiling_data, 12) == (48, 0, 2, 1)


def test_plan_gives_the_tiling_and_changes_nothing(op, state, x):
    plan = op.plan(state, x, FOUR)
    assert (plan.tiling_key, plan.block_dim, plan.workspace_bytes) == (1, 1, 0)
    assert plan.tiling_data == struct.pack("I4xB3x4i4x??6x", 6, 4, 48, 2, 2, 1, False, False)
    assert (state == 10).all()
    huge = np.broadcast_to(np.int32(0), (1 << 15, 1 << 15))
    assert struct.unpack_from("I", op.plan(huge, huge, FOUR).tiling_data) == (1 << 30,)


def test_a_refusal_has_the_logged_text_and_the_projects_macros(op, state, x):
    with pytest.raises(ValueError, match=r"the shape of rows x is \[3, 2\], but must be that of state"):
        op(state, x.T, FOUR)


def test_an_input_that_is_also_an_output_may_have_any_layout(op, x):
    whole = np.zeros((3, 4), np.int32)
    op(whole[:, ::2].T, x, FOUR)
    assert whole[:, ::2].T.tolist() == x.tolist()
    assert not whole[:, 1::2].any()
    with pytest.raises(ValueError, match="state is changed in place, so it must be writable"):
        op(np.broadcast_to(x, x.shape), x, FOUR)


def test_out_gives_such_an_input_another_place(op, state, x):
    new_state, _, _ = op(state, x, FOUR, out=[np.zeros_like(x), np.zeros_like(x)])
    assert (new_state - state).tolist() == x.tolist()


def test_out_may_be_an_input(op, state, x):
    op(state, x, FOUR, out=[state, x])
    assert (state.ravel().tolist(), x.ravel().tolist()) == ([10, 11, 12, 13, 14, 15], [0, 2, 4, 6, 8, 10])


def test_an_optional_output_may_stay_unwritten(op, state, x):
    assert op(state, x, np.array([3], np.int32))[2].shape == (3,)


@pytest.mark.parametrize(
    ("mischief", "option", "name"), [("writes x", "in_place", "x"), ("skips y", "optional_outputs", "y")]
)
def test_other_tensors_need_an_option(op, state, x, mischief, option, name):
    with pytest.raises(ar.KernelFault, match=re.escape(f'{option}=["{name}"]')):
        op(state, x, FOUR, mischief=mischief)
    ar.sim.load_op(FOLDER, **{option: [name]})(state, x, FOUR, mischief=mischief)
    assert x[0, 0] == (-1 if option == "in_place" else 0)
    with pytest.raises(ValueError, match=f"{option} has 'z', but must name one of state"):
        ar.sim.load_op(FOLDER, **{option: ["z"]})


@pytest.mark.parametrize(("mischief", "text"), [("unselected", "the key 0"), ("undeclared", "does not declare")])
def test_a_key_that_cann_would_not_build_is_a_fault(op, state, x, mischief, text):
    with pytest.raises(ar.KernelFault, match=text) as caught:
        op(state, x, FOUR, mischief=mischief)
    header = "op_kernel/accumulate_key.h"
    assert (caught.value.kind, caught.value.line) == ("bad-parameter", line_of(header, "selects"))
    assert Path(caught.value.file).samefile(FOLDER / header)


@pytest.mark.skipif(bool(SANITIZERS), reason="a sanitizer handles these crashes itself")
@pytest.mark.parametrize(
    ("mischief", "text"),
    [
        pytest.param(
            "divides", "division by zero", marks=pytest.mark.skipif(platform.machine() != "x86_64", reason="")
        ),
        ("reads null", "a null pointer"),
        ("aborts", "an abort"),
        ("parse aborts", "an abort"),
        ("throws", r"an exception that nothing caught \(vector"),
        ("prints", "a null pointer"),
        ("exits", "called exit"),
        ("recurses", "a stack overflow"),
        ("calls other chips", "TileForLaterChips is in a file for other chips"),
        ("overruns", "a bad address"),
        pytest.param("loops", "an endless loop", marks=pytest.mark.slow),
    ],
)
def test_a_crash_on_the_host_names_its_line_and_the_process_survives(op, state, x, mischief, text):
    with pytest.raises(RuntimeError, match=f"the tiling of Accumulate .*{text}") as caught:
        op(state, x, FOUR, mischief=mischief)
    if mischief not in ("overruns", "loops"):
        assert str(caught.value).endswith(f"tiling.cpp:{line_of('op_host/accumulate_tiling.cpp', mischief)}")
    assert ctypes.CDLL(None).fflush(None) == 0  # It would wait for ever if a stream had stayed locked.
    assert op(state, x, FOUR)[1].tolist() == (2 * x).tolist()


def test_bad_options_name_their_cause():
    for error, message, options in [
        (TypeError, "sources is a list", {"sources": "a.cpp"}),
        (TypeError, "in_place is a list", {"in_place": "x"}),
        (FileNotFoundError, "absent.cpp", {"sources": ["absent.cpp"]}),
        (FileNotFoundError, "'absent_.*matches nothing", {"exclude": ["absent_*"]}),
        (ValueError, "jobs is 0", {"jobs": 0}),
        (ValueError, "no format named 'NCWH'", {"formats": {"x": "NCWH"}}),
    ]:
        with pytest.raises(error, match=message):
            ar.sim.load_op(FOLDER, **options)


def test_sources_and_exclude_choose_the_files(state, x):
    with pytest.raises(ValueError, match="tiling function of Accumulate refused"):
        ar.sim.load_op(FOLDER, sources=["op_host/arch35/accumulate_tiling_arch35.cpp"], jobs=1).plan(state, x, FOUR)
    with pytest.raises(ar.sim.CompileError, match="project::CountElements"):
        ar.sim.load_op(FOLDER, exclude=[PROJECT / "common/src"])


@pytest.mark.slow
def test_a_changed_shared_header_is_built_again(tmp_path, state, x):
    copy = shutil.copytree(PROJECT, tmp_path / ODD_NAME)
    assert ar.sim.load_op(copy / "rows/accumulate")(state, x, FOUR)[1].tolist() == (2 * x).tolist()
    header = copy / "rows/row_utils/op_kernel/row_loops.h"
    header.write_text(re.sub(r"\+ factor", "- factor", header.read_text()))
    assert not ar.sim.load_op(copy / "rows/accumulate", debug=True)(state, x, FOUR)[1].any()


@pytest.mark.slow
def test_pytorch_tensors_go_in_and_come_out(op, tmp_path):
    torch = pytest.importorskip("torch")
    state, x = torch.ones(4, dtype=torch.int32), torch.arange(4, dtype=torch.int32)
    new_state, y, _ = op(state, x, FOUR)
    assert new_state is state
    assert (state.tolist(), y.dtype, y.tolist()) == ([1, 2, 3, 4], torch.int32, [0, 2, 4, 6])
    with pytest.raises(TypeError, match="x is on the device meta"):
        op(state, x.to("meta"), FOUR)

    folder = shutil.copytree(PROJECT.parents[4] / "examples/relu", tmp_path / "relu")
    for file, old, new in [("op_host", "DT_FLOAT16", "DT_BF16"), ("op_kernel", "Relu(result", "DataCopy(result")]:
        path = folder / file / "relu_custom.cpp"
        path.write_text(path.read_text().replace(old, new))
    values = torch.linspace(-2, 2, 32, requires_grad=True).bfloat16()
    copy = ar.sim.load_op(folder)
    assert torch.equal(copy(values), values)
    assert copy(np.ones(16, ml_dtypes.bfloat16)).dtype == ml_dtypes.bfloat16


@pytest.mark.parametrize(
    ("mangled", "definition", "not_one"),
    [
        ("_ZN1a4TileEi", "namespace a { int Tile(int n)\n{ return n; } }", "namespace a { int x = Tile(1); }"),
        ("_ZNK1a1B3RunB5cxx11Ev", "namespace a { string B::Run() const { } }", "namespace a { struct B { Run(); }; }"),
        ("_ZN1a1BC1Ev", "namespace a { B::B() : x(1) {} }", "namespace a { B b; }"),
        ("_ZTVN1a1BE", "namespace a { void B::Run() {} }", "namespace a { B b; }"),
        ("_ZN1a5limitE", "namespace a {\nconst int limit = 4;\n}", "namespace a {\nextern const int limit;\n}"),
        ("plain", 'extern "C" void plain() {}', "void f() { if (plain()) {} }"),
    ],
)
def test_a_symbol_is_found_by_its_definition(mangled, definition, not_one):
    assert undefined_symbols(f"a.o: undefined reference to `{mangled}'\nld.lld: undefined symbol: {mangled}") == [
        mangled
    ]
    assert Symbol(mangled).is_defined_in(definition)
    assert not Symbol(mangled).is_defined_in(not_one)


@pytest.mark.slow
def test_in_the_tiling_an_absent_input_keeps_its_place(tmp_path):
    folder = shutil.copytree(PROJECT.parents[4] / "examples/relu", tmp_path / "relu")
    host = folder / "op_host/relu_custom.cpp"
    text = host.read_text().replace(
        'Input("x")', 'Input("first").ParamType(OPTIONAL).DataTypeList({ge::DT_INT8}); Input("x")'
    )
    host.write_text(text.replace("GetInputShape(0)->GetStorageShape()", "GetInputShape(1)->GetStorageShape()"))
    assert ar.sim.load_op(folder).plan(None, np.zeros(3 * 4096, np.float32)).block_dim == 3


@pytest.mark.slow
def test_a_kernel_may_have_what_only_canns_build_accepts(tmp_path, state, x):
    """Its key is declared twice, in a namespace, and selected with an undefined name. It uses CANN's inner calls."""
    folder = shutil.copytree(PROJECT, tmp_path / "project") / "rows/accumulate"
    key = (folder / "op_kernel/accumulate_key.h").read_text().replace("1, 1, 2)", "1, 1, UNDEFINED)")
    declarations = key[key.index("ASCENDC_TPL_ARGS_DECL") :]
    inner_calls = """AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 72);
      AscendC::ResetMask();
      AscendC::DuplicateIntrinsicsImpl((__ubuf__ float*)tile.GetPhyAddr(), 3.0f, 1, 1, 8);
      AscendC::BlockReduceSumIntrinsicsImpl((__ubuf__ float*)tile[64].GetPhyAddr(), (__ubuf__ float*)tile.GetPhyAddr(),
                                            1, 1, 1, 8);
      AddTo(newState, state, x, int(tile.GetValue(71)) * kFactor"""
    kernel = folder / "op_kernel/accumulate.cpp"
    includes = f'#include "ascendc/host_api/tiling/template_argument.h"\nnamespace keys {{\n{2 * declarations}}}'
    text = kernel.read_text().replace('#include "accumulate_key.h"', includes)
    kernel.write_text(text.replace("AddTo(newState, state, x, kFactor", inner_calls))
    assert ar.sim.load_op(folder)(state, x, FOUR)[0].tolist() == (10 + 24 * x).tolist()


@pytest.mark.slow
def test_only_a_static_shape_takes_the_struct_of_its_key(tmp_path, state, x):
    folder = shutil.copytree(PROJECT, tmp_path / "project") / "rows/accumulate"
    with (folder / "op_host/accumulate_tiling.h").open("a") as header:
        header.write("REGISTER_TILING_DATA_CLASS(Accumulate_1, Facts)\n")
    assert ar.sim.load_op(folder)(state, x, FOUR)[1].tolist() == (2 * x).tolist()
    with pytest.raises(ar.sim.CompileError, match="Facts"):
        ar.sim.load_op(folder, static_shape=True)(state, x, FOUR)
