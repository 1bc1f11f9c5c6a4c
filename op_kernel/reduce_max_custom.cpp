// The entry of ReduceMax. The axes reach the kernel through its tiling.
#include "reduce/kernel.h"

extern "C" __global__ __aicore__ void reduce_max_custom(GM_ADDR x, GM_ADDR /*axes*/, GM_ADDR y, GM_ADDR workspace,
                                                        GM_ADDR tiling) {
  using namespace ascend_reduce::kernel;
  REGISTER_TILING_DEFAULT(ascend_reduce::ReduceTiling);
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(REDUCE_KEY_TWO_PASSES, KERNEL_TYPE_MIX_AIV_1_0);
  GET_TILING_DATA(plan, tiling);
  if (TILING_KEY_IS(REDUCE_KEY_ONE_PASS)) {
    reduce::RunOnePass<DTYPE_X>(MaxOrder(), x, y, plan);
  } else if (TILING_KEY_IS(REDUCE_KEY_TWO_PASSES)) {
    reduce::RunTwoPasses<DTYPE_X>(MaxOrder(), x, y, workspace, plan);
  }
}
