// Stands in for the header that CANN generates for ArgTopKCustom.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnArgTopKCustomGetWorkspaceSize(const aclTensor* x, const aclIntArray* k,
                                                                   int64_t axis, bool getMax, int64_t indexDtype,
                                                                   const aclTensor* valuesOut,
                                                                   const aclTensor* indicesOut, uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgTopKCustomTensorGetWorkspaceSize(
    const aclTensor* x, const aclTensor* k, int64_t axis, bool getMax, int64_t indexDtype, const aclTensor* valuesOut,
    const aclTensor* indicesOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgTopKCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                   aclrtStream stream);

}  // extern "C"
