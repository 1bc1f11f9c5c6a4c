// ArgTopK: the best k elements along an axis, in order, and their indices.
#include "top_k/passes.h"

// `k` arrives in the tiling data. Key 0 is a single pass; key 1 is several, between which the cores meet.
extern "C" __global__ __aicore__ void arg_top_k(GM_ADDR x, GM_ADDR /*k*/, GM_ADDR values, GM_ADDR indices,
                                                GM_ADDR workspace, GM_ADDR tiling) {
  namespace top_k = ascend_reduce::kernel::top_k;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(ascend_reduce::TopKTiling);
  GET_TILING_DATA(plan, tiling);
  AscendC::TPipe pipe;
  top_k::TopK job(pipe, {top_k::kFamily<DTYPE_X>, sizeof(DTYPE_X)}, plan, x, {values, indices, sizeof(DTYPE_INDICES)});
  if (TILING_KEY_IS(0)) {
    job.RunAlone();
  } else if (TILING_KEY_IS(1)) {
    job.RunTogether(workspace);
  }
}
