// The start and the end of a program's aclnn calls. The simulated runtime needs neither.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize();

}  // extern "C"
