// The entry of ArgTopK: the best k elements along an axis, in order, and their indices.
#include "arg_min_max/kernel.h"
#include "arg_top_k/kernel.h"

// `k` arrives in the tiling data. With tiling key 0 each core works alone. With key 1 there are several passes, and the
// cores wait for each other between them. Keys 2 and 3 are the two keys of ArgMinMax, for a k of 1.
extern "C" __global__ __aicore__ void arg_top_k_custom(GM_ADDR x, GM_ADDR /*k*/, GM_ADDR values, GM_ADDR indices,
                                                       GM_ADDR workspace, GM_ADDR tiling) {
  using namespace ascend_reduce::kernel;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(ascend_reduce::ArgTopKTiling);
  const IndexedArrays results{values, indices, sizeof(DTYPE_X), sizeof(DTYPE_INDICES)};
  if (TILING_KEY_IS(0)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, selection, plan, tiling);
    TPipe pipe;
    top_k::TopK(pipe, kInfo<DTYPE_X>, plan).RunOnePass(x, results);
  } else if (TILING_KEY_IS(1)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, selection, plan, tiling);
    TPipe pipe;
    top_k::TopK(pipe, kInfo<DTYPE_X>, plan).RunPasses(x, results, workspace);
  } else if (TILING_KEY_IS(2)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, search, plan, tiling);
    arg::SearchWholeAxis<DTYPE_X>(x, results, plan);
  } else if (TILING_KEY_IS(3)) {
    GET_TILING_DATA_MEMBER(ascend_reduce::ArgTopKTiling, search, plan, tiling);
    arg::SearchInParts<DTYPE_X>(x, results, workspace, plan);
  }
}
