// The entry of TopKTopP: each row of x, with -inf in place of the elements that its k and its p do not keep.
#include "top_k_top_p/kernel.h"

// `k` and `p` may be null, and their types arrive in the tiling data. With tiling key 0 each core works alone. With key
// 1 some rows are shared by teams, and the cores wait for each other.
extern "C" __global__ __aicore__ void top_k_top_p_custom(GM_ADDR x, GM_ADDR k, GM_ADDR p, GM_ADDR y, GM_ADDR workspace,
                                                         GM_ADDR tiling) {
  using namespace ascend_reduce::kernel;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(ascend_reduce::TopKTopPTiling);
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  top_p::TopKTopP filter(pipe, kInfo<DTYPE_X>, {x, k, p, y}, plan);
  if (TILING_KEY_IS(0)) {
    filter.FilterWholeRows();
  } else if (TILING_KEY_IS(1)) {
    filter.FilterWholeRows();
    filter.FilterSharedRows(workspace);
  }
  filter.Close();
}
