"""What an Atlas A2 lacks does not compile, and the message says so."""

import pytest

import ascend_reduce as ar


@pytest.mark.slow
@pytest.mark.parametrize(
    ("refused", "accepted", "message"),
    [
        (
            "And(Of<int32_t>(), Of<int32_t>(), Of<int32_t>(), 8, 1, {})",
            "And(Of<int16_t>(), Of<int16_t>(), Of<int16_t>(), 16, 1, {})",
            "And takes only",
        ),
        ("Duplicate(Of<int64_t>(), int64_t{0}, 4)", "Duplicate(Of<int32_t>(), 0, 8)", "Duplicate takes only"),
        ("PipeBarrier<PIPE_S>()", "PipeBarrier<PIPE_V>()", "illegal"),
    ],
)
def test_refused(tmp_path, refused, accepted, message):
    source = tmp_path / "kernel.cpp"
    source.write_text(
        '#include "kernel_operator.h"\n'
        "using namespace AscendC;\n"
        "template <class T> LocalTensor<T> Of() { return {}; }\n"
        'extern "C" __global__ __aicore__ void kernel() { CALL; }\n'
    )
    ar.sim.build(source, defines={"CALL": accepted})
    with pytest.raises(ar.sim.CompileError, match=message):
        ar.sim.build(source, defines={"CALL": refused})
