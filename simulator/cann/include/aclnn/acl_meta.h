// The descriptions that aclnn calls take. Link with ascend_sim_acl.
#pragma once

#include <cstdint>

#include "acl/acl.h"

extern "C" {

struct aclOpExecutor;
struct aclTensor;
struct aclIntArray;
using aclnnStatus = int32_t;

// A description must live until the second phase of each call that was given it has returned.
// `stride` and `offset` count elements; a null `stride` means row-major. Gives null for a malformed description.
ACL_FUNC_VISIBILITY aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                                               const int64_t* stride, int64_t offset, aclFormat format,
                                               const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData);
ACL_FUNC_VISIBILITY aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
// The caller frees `*viewDims` with delete[].
ACL_FUNC_VISIBILITY aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum);
ACL_FUNC_VISIBILITY aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyTensor(const aclTensor* tensor);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyIntArray(const aclIntArray* array);

}  // extern "C"
