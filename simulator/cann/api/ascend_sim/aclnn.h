// The two phases of an aclnn call, for any registered operator. Link with ascend_sim_acl.
// None of them throws: a failure is a status, and aclGetRecentErrMsg has its cause.
#pragma once

#include <initializer_list>
#include <variant>

#include "aclnn/acl_meta.h"
#include "ascend_sim/api.h"

namespace ascend_sim {

// One argument of an aclnn function. They come in this order: inputs, attributes, and the outputs that are not also
// inputs. The first alternative stands for a parameter that this version of the function does not have.
using AclnnArgument =
    std::variant<std::monostate, const aclTensor*, const aclTensorList*, const aclScalar*, const aclScalarList*,
                 const aclIntArray*, const aclFloatArray*, const aclBoolArray*, bool, int64_t, double, const char*>;

// The first phase, which runs the tiling function. As in CANN, it runs no inference, and the executor can be used for
// one launch.
ASCEND_SIM_API aclnnStatus PrepareAclnn(const char* type, std::initializer_list<AclnnArgument> arguments,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
// The same, for an operator that `ascend-reduce simulate` serves.
ASCEND_SIM_API aclnnStatus PrepareUsersAclnn(const char* type, std::initializer_list<AclnnArgument> arguments,
                                             uint64_t* workspaceSize, aclOpExecutor** executor);

// Every tensor, and the workspace, must lie inside one live allocation of device memory.
ASCEND_SIM_API aclnnStatus LaunchAclnn(const char* type, void* workspace, uint64_t workspaceSize,
                                       aclOpExecutor* executor, aclrtStream stream);

}  // namespace ascend_sim
