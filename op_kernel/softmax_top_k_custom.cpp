// The entry of SoftmaxTopK: the indices of the k greatest elements of each row, and the row's softmax at them.
//
// A softmax keeps the order of the elements. So the selection of ArgTopK runs first, on x itself, and a second pass
// turns the values that it has written into probabilities. Rounding can then never change an index.
#include "arg_top_k/kernel.h"
#include "softmax_top_k/softmax_pass.h"

// With tiling key 0 each core works alone, on the same rows in both passes. With key 1 the cores wait for each other.
extern "C" __global__ __aicore__ void softmax_top_k_custom(GM_ADDR x, GM_ADDR values, GM_ADDR indices,
                                                           GM_ADDR workspace, GM_ADDR tiling) {
  using namespace ascend_reduce::kernel;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(ascend_reduce::SoftmaxTopKTiling);
  GET_TILING_DATA(plan, tiling);
  const IndexedArrays results{values, indices, sizeof(DTYPE_X), sizeof(DTYPE_INDICES)};
  TPipe pipe;
  if (TILING_KEY_IS(0)) {
    top_k::TopK(pipe, kInfo<DTYPE_X>, plan.selection).RunOnePass(x, results);
    NextPassOfThisCore(pipe);
  } else if (TILING_KEY_IS(1)) {
    top_k::TopK(pipe, kInfo<DTYPE_X>, plan.selection).RunPasses(x, results, workspace);
    NextPassOfAllCores(pipe);
  }
  softmax::SoftmaxPass(pipe, kInfo<DTYPE_X>, plan, x, values, workspace).Run();
}
