// ArgTopK: the best k elements along an axis, in order, and their indices.
#include "arg_min_max/kernel.h"
#include "arg_top_k/kernel.h"

// `k` arrives in the tiling data. Key 0 is a single pass; key 1 is several, between which the cores meet.
// Keys 2 and 3 are those of ArgMinMax, with its tiling data, for a k of 1.
extern "C" __global__ __aicore__ void arg_top_k_custom(GM_ADDR x, GM_ADDR /*k*/, GM_ADDR values, GM_ADDR indices,
                                                       GM_ADDR workspace, GM_ADDR tiling) {
  namespace arg = ascend_reduce::kernel::arg;
  namespace top_k = ascend_reduce::kernel::top_k;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(ascend_reduce::ArgTopKTiling);
  const top_k::Format format{top_k::kFamily<DTYPE_X>, sizeof(DTYPE_X)};
  const top_k::Sink output{values, indices, sizeof(DTYPE_INDICES)};
  const arg::Arguments arguments{x, values, indices, workspace, sizeof(DTYPE_INDICES)};
  if (TILING_KEY_IS(0)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, selection, plan, tiling);
    AscendC::TPipe pipe;
    top_k::TopK(pipe, format, plan, x, output).RunAlone();
  } else if (TILING_KEY_IS(1)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, selection, plan, tiling);
    AscendC::TPipe pipe;
    top_k::TopK(pipe, format, plan, x, output).RunTogether(workspace);
  } else if (TILING_KEY_IS(2)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, search, plan, tiling);
    arg::SearchWhole<DTYPE_X>(arguments, plan);
  } else if (TILING_KEY_IS(3)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, search, plan, tiling);
    arg::SearchInParts<DTYPE_X>(arguments, plan);
  }
}
