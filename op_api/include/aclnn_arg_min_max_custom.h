// Stands in for the header that CANN generates for ArgMinMaxCustom.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMinMaxCustomGetWorkspaceSize(const aclTensor* x, int64_t axis, bool getMax,
                                                                     bool keepDims, bool selectLastIndex,
                                                                     int64_t indexDtype, const aclTensor* valuesOut,
                                                                     const aclTensor* indicesOut,
                                                                     uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArgMinMaxCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                     aclrtStream stream);

}  // extern "C"
