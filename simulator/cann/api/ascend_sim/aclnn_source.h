// Writes an operator's aclnn functions from its definition. Their names and parameters follow CANN's rules.
#pragma once

#include <map>
#include <string>

#include "ascend_sim/api.h"
#include "register/op_def.h"

namespace ascend_sim {

struct AclnnSource {
  std::map<std::string, std::string> headers;  // the text of each file, by its name
  std::string definitions;                     // They call the functions of ascend_sim/aclnn.h.
};

// Returns CANN's spelling of a type in the names of files and kernels. For example, TopKCustom gives top_k_custom.
ASCEND_SIM_API std::string SnakeCase(const std::string& type);

// The functions are named after `name`. `prepare` is the function of ascend_sim/aclnn.h that finds the operator.
// Throws std::invalid_argument for a definition that CANN's generator refuses too.
ASCEND_SIM_API AclnnSource WriteAclnn(const ops::OpDef::Fields& definition, const std::string& name,
                                      const std::string& prepare);

}  // namespace ascend_sim
