// Stands in for the header that CANN generates for SoftmaxTopKCustom.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnSoftmaxTopKCustomGetWorkspaceSize(const aclTensor* x, int64_t k, bool renormalize,
                                                                       int64_t indexDtype, const aclTensor* valuesOut,
                                                                       const aclTensor* indicesOut,
                                                                       uint64_t* workspaceSize,
                                                                       aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSoftmaxTopKCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                       aclrtStream stream);

}  // extern "C"
