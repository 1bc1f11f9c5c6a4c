// ArgMinMax: the best element along one axis, and its index.
#include "arg_min_max/kernel.h"

extern "C" __global__ __aicore__ void arg_min_max_custom(GM_ADDR x, GM_ADDR values, GM_ADDR indices, GM_ADDR workspace,
                                                         GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ascend_reduce::ArgTiling);
  GET_TILING_DATA(plan, tiling);
  KERNEL_TASK_TYPE(0, KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  const ascend_reduce::kernel::arg::Arguments arguments{x, values, indices, workspace, sizeof(DTYPE_INDICES)};
  if (TILING_KEY_IS(0)) {
    ascend_reduce::kernel::arg::SearchWhole<DTYPE_X>(arguments, plan);
  } else if (TILING_KEY_IS(1)) {
    ascend_reduce::kernel::arg::SearchInParts<DTYPE_X>(arguments, plan);
  }
}
