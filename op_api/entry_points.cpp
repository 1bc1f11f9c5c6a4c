// The aclnn functions that CANN generates from op_host/definitions.cpp, for the simulated runtime.
#include "aclnn_arg_min_max_custom.h"
#include "aclnn_arg_top_k_custom.h"
#include "aclnn_reduce_max_custom.h"
#include "aclnn_reduce_min_custom.h"
#include "ascend_sim/aclnn.h"

using ascend_sim::LaunchAclnn;
using ascend_sim::PrepareAclnn;

aclnnStatus aclnnReduceMaxCustomGetWorkspaceSize(const aclTensor* x, const aclIntArray* axes, bool keepDims,
                                                 bool noopWithEmptyAxes, const aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return PrepareAclnn("ReduceMax", {x, axes, keepDims, noopWithEmptyAxes, out}, workspaceSize, executor);
}

aclnnStatus aclnnReduceMaxCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return LaunchAclnn("ReduceMax", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnReduceMinCustomGetWorkspaceSize(const aclTensor* x, const aclIntArray* axes, bool keepDims,
                                                 bool noopWithEmptyAxes, const aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return PrepareAclnn("ReduceMin", {x, axes, keepDims, noopWithEmptyAxes, out}, workspaceSize, executor);
}

aclnnStatus aclnnReduceMinCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return LaunchAclnn("ReduceMin", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnArgMinMaxCustomGetWorkspaceSize(const aclTensor* x, int64_t axis, bool getMax, bool keepDims,
                                                 bool selectLastIndex, int64_t indexDtype, const aclTensor* valuesOut,
                                                 const aclTensor* indicesOut, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return PrepareAclnn("ArgMinMax", {x, axis, getMax, keepDims, selectLastIndex, indexDtype, valuesOut, indicesOut},
                      workspaceSize, executor);
}

aclnnStatus aclnnArgMinMaxCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return LaunchAclnn("ArgMinMax", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnArgTopKCustomGetWorkspaceSize(const aclTensor* x, const aclIntArray* k, int64_t axis, bool getMax,
                                               int64_t indexDtype, const aclTensor* valuesOut,
                                               const aclTensor* indicesOut, uint64_t* workspaceSize,
                                               aclOpExecutor** executor) {
  return PrepareAclnn("ArgTopK", {x, k, axis, getMax, indexDtype, valuesOut, indicesOut}, workspaceSize, executor);
}

aclnnStatus aclnnArgTopKCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return LaunchAclnn("ArgTopK", workspace, workspaceSize, executor, stream);
}
