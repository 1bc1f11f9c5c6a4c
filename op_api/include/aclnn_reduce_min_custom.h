// Stands in for the header that CANN generates for ReduceMinCustom.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceMinCustomGetWorkspaceSize(const aclTensor* x, const aclIntArray* axes,
                                                                     bool keepDims, bool noopWithEmptyAxes,
                                                                     const aclTensor* out, uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceMinCustomTensorGetWorkspaceSize(const aclTensor* x, const aclTensor* axes,
                                                                           bool keepDims, bool noopWithEmptyAxes,
                                                                           const aclTensor* out,
                                                                           uint64_t* workspaceSize,
                                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnReduceMinCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                     aclrtStream stream);

}  // extern "C"
