"""Source that CANN's compiler accepts builds here too."""

import numpy as np
import pytest

import ascend_reduce as ar

SOURCE = """
#include "adv_api/math/sign.h"
#include "impl/dav_c220/kernel_operator_reg_others_impl.h"
#include "kernel_tpipe.h"
#include "lib/math/kernel_operator_erf_intf.h"
#include "lib/matmul_intf.h"
#include "op_kernel/math_util.h"
#include "op_kernel/platform_util.h"
using namespace matmul;

#if ORIG_DTYPE_X == DT_INT4 || ORIG_DTYPE_X == DT_COMPLEX64 || FORMAT_X == FORMAT_NCHW
#error "a name that is no macro counts as 0"
#endif

extern "C" __global__ __aicore__ void sqrt(__gm__ float* out, int64_t large) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 512);
  const auto halves = buffer.Get<half>();
  const auto floats = buffer.Get<float>()[64];
  halves(0) = 2.25f;
  floats(0) = 5;
  floats(0) += 2;
  AscendCUtils::SetMask<float>(1);
  Adds<float, false>(floats, floats, 1, MASK_PLACEHOLDER, 1, {});
  AscendCUtils::ResetMask();
  if (likely(large < 0)) out[0] = sqrt(static_cast<float>(halves(0)));
  out[1] = abs(large) - (int64_t{1} << 40);
  out[2] = abs(-0.5f);
  out[3] = static_cast<half>(floats(0));
  out[4] = Ops::Base::CeilAlign(33U, Ops::Base::GetUbBlockSize()) + sizeof(__bf16);
}
"""


def test_built_in_names_and_other_headers(tmp_path):
    (tmp_path / "sqrt.cpp").write_text(SOURCE)
    out = np.zeros(5, np.float32)
    ar.sim.build(tmp_path / "sqrt.cpp", defines={"DTYPE_X": "float"}).launch(1, out, -(2**40) - 3)
    assert out.tolist() == [1.5, 3, 0.5, 8, 66]


@pytest.mark.slow
def test_the_c_library_may_be_included_too(tmp_path):
    source = """#include <math.h>
    #include <stdlib.h>
    __global__ __aicore__ void kernel(__gm__ float* x) { x[0] = sqrt(abs(x[0])) + abs(-1) + sqrt(int64_t{17}); }"""
    (tmp_path / "kernel.cpp").write_text(source)
    x = np.array([-6.25], np.float32)
    ar.sim.build(tmp_path / "kernel.cpp").launch(1, x)
    assert x[0] == 7.5


OTHER_FORMS = """
#include "kernel_operator.h"
using namespace AscendC;

template <class T, void (*call)(const LocalTensor<T>&, const LocalTensor<T>&, const uint32_t)>
__aicore__ void Apply(const LocalTensor<T>& x) { call(x, x, 8); }

constexpr TQueConfig kConfig{false, false, false, 0, 1, 0, {TPosition::MAX}};

__global__ __aicore__ void forms(__gm__ float* x, GM_ADDR nibbles, int how) {
  TPipe unused;
  TPipe first;
  TBuf<> buffer{};
  first.InitBuffer(buffer, 32);
  TPipe pipe;
  if (how != 1) pipe = first;
  TQue<TPosition::VECIN, 1, &kConfig> queue;
  pipe.InitBuffer(queue, how == 2 ? 257 : 1, 64);
  auto floats = queue.AllocTensor<float>();
  DataCopyPadGm2UBImpl((__ubuf__ float*)floats.GetPhyAddr(), x, DataCopyExtParams(1, 32, 0, 0, 0), {});
  queue.EnQue(floats);
  queue.DeQue();
  Apply<float, Floor<float, false>>(floats);
  ReduceSum(floats, floats, floats, 8);
  floats(1) = GetScalarBitcodeValue<int64_t, float>(GetAccVal());
  floats(2) = NumericLimits<half>::Lowest();
  floats(3) = Std::get<1>(Std::make_tuple(0, Std::ceil_align(33, 32)));
  DataCopyUB2GMImpl(x, (__ubuf__ float*)floats.GetPhyAddr(), DataCopyParams(1, 1, 0, 0));
  PipeBarrier<PIPE_ALL>();

  GlobalTensor<int4b_t> packed;
  packed.SetGlobalBuffer((__gm__ int4b_t*)nibbles);
  DataCopy(floats.ReinterpretCast<int4b_t>(), packed[64], 64);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(packed, floats.ReinterpretCast<int4b_t>(), DataCopyExtParams(1, 3, 0, 0, 0));
  queue.FreeTensor(floats);
}
"""


def test_other_forms_of_the_basic_calls(tmp_path):
    (tmp_path / "forms.cpp").write_text(OTHER_FORMS)
    kernel = ar.sim.build(tmp_path / "forms.cpp")
    x, nibbles = np.arange(8, dtype=np.float32) + 0.5, np.arange(64, dtype=np.uint8)
    kernel.launch(1, x, nibbles, 0)
    assert x.tolist() == [28, 28, -65504, 64, 4, 5, 6, 7]
    assert nibbles[:4].tolist() == [32, 33, 34, 3]
    for how, message in (1, "a second TPipe"), (2, "257"):
        with pytest.raises(ar.KernelFault, match=message):
            kernel.launch(1, x, nibbles, how)
