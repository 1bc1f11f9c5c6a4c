// The entry of ArgMinMax: the best element along one axis, and its index.
#include "arg_min_max/kernel.h"

// With tiling key 0 each core works alone. With key 1 the axis is split among the cores.
extern "C" __global__ __aicore__ void arg_min_max_custom(GM_ADDR x, GM_ADDR values, GM_ADDR indices, GM_ADDR workspace,
                                                         GM_ADDR tiling) {
  using namespace ascend_reduce::kernel;
  REGISTER_TILING_DEFAULT(ascend_reduce::ArgTiling);
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  GET_TILING_DATA(plan, tiling);
  const IndexedArrays results{values, indices, sizeof(DTYPE_X), sizeof(DTYPE_INDICES)};
  if (TILING_KEY_IS(0)) {
    arg::SearchWholeAxis<DTYPE_X>(x, results, plan);
  } else if (TILING_KEY_IS(1)) {
    arg::SearchInParts<DTYPE_X>(x, results, workspace, plan);
  }
}
