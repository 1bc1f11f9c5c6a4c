// The calls that are not simulated. Using one is a compile error that says why. Their parameter is `...`, which has the
// lowest priority in overload resolution. So a kernel's own function of the same name is still chosen.
#pragma once

#include "ascendc/tensor.h"

#define ASCEND_SIM_UNAVAILABLE(name, why) \
  template <class...>                     \
  void name(...) why;                     \
  template <class, auto, auto...>         \
  void name(...) why;                     \
  template <class, class, auto, auto...>  \
  void name(...) why;                     \
  template <auto, auto...>                \
  void name(...) why;
#define CUBE(name) ASCEND_SIM_UNAVAILABLE(name, ASCEND_SIM_CUBE)
#define HIGH(name) \
  ASCEND_SIM_UNAVAILABLE(name, __attribute__((unavailable("this call of the high-level API is not simulated"))))
#define NEWER(name) ASCEND_SIM_UNAVAILABLE(name, __attribute__((unavailable("an Atlas A2 does not have this call"))))
#define OTHER(name) \
  ASCEND_SIM_UNAVAILABLE(name, __attribute__((unavailable("this call of the basic API is not simulated"))))

namespace AscendC {

// clang-format off
CUBE(Mmad) CUBE(MmadWithSparse) CUBE(LoadData) CUBE(LoadDataWithTranspose) CUBE(LoadDataWithSparse) CUBE(Fixpipe)
CUBE(InitConstValue) CUBE(SetFixPipeConfig) CUBE(SetFixpipeNz2ndFlag) CUBE(SetHF32Mode) CUBE(SetFmatrix) CUBE(Conv2D)
CUBE(Gemm)

HIGH(Digamma) HIGH(Lgamma) HIGH(SoftmaxFlash) HIGH(SoftmaxFlashV3) HIGH(AdjustSoftMaxRes) HIGH(LayerNormGrad)
HIGH(LayerNormGradBeta) HIGH(BatchNorm) HIGH(DeepNorm) HIGH(GroupNorm) HIGH(Normalize) HIGH(WelfordUpdate)
HIGH(WelfordFinalize) HIGH(AscendQuant) HIGH(AscendDequant) HIGH(AscendAntiQuant) HIGH(ReduceXorSum) HIGH(Pad)
HIGH(UnPad) HIGH(DropOut) HIGH(ConfusionTranspose) HIGH(TransData)

NEWER(Scatter) NEWER(Subs) NEWER(Divs) NEWER(Ands) NEWER(Ors) NEWER(Neg) NEWER(Interleave) NEWER(DeInterleave)

OTHER(AddDeqRelu) OTHER(CastDeq) OTHER(CastDequant) OTHER(BilinearInterpolation)
OTHER(GetCtrlSpr) OTHER(SetStoreAtomicConfig) OTHER(CheckLocalMemoryIA) OTHER(SetCtrlSpr) OTHER(SetSaturationFlag)
    // clang-format on

    template <class...>
    class ASCEND_SIM_CUBE Matmul;
template <TPosition, auto, class, auto...>
class ASCEND_SIM_CUBE MatmulType;

}  // namespace AscendC

#undef CUBE
#undef HIGH
#undef NEWER
#undef OTHER
