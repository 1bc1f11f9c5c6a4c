// Stands in for the header that CANN generates for TopKTopPCustom.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnTopKTopPCustomGetWorkspaceSize(const aclTensor* x, const aclTensor* kOptional,
                                                                    const aclTensor* pOptional, const aclTensor* out,
                                                                    uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTopKTopPCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                    aclrtStream stream);

}  // extern "C"
