// Error handling for the runtime's C functions. Their implementations throw. The C function catches the exception,
// keeps its message and returns a status.
#pragma once

#include <stdexcept>
#include <string>

#include "acl/acl.h"

namespace ascend_sim {

// aclnn's statuses.
constexpr aclError kNullArgument = 161001;
constexpr aclError kInvalidArgument = 161002;
constexpr aclError kTilingFailed = 561002;

class Refusal : public std::runtime_error {
 public:
  Refusal(aclError code, const std::string& message) : std::runtime_error(message), status(code) {}

  aclError status;
};

// Returns the status for the exception that is being handled, and keeps its message for aclGetRecentErrMsg.
aclError StatusOfException(const char* call);

template <class Work>
aclError StatusOf(const char* call, const Work& work) {
  try {
    work();
    return ACL_SUCCESS;
  } catch (const std::exception&) {
    return StatusOfException(call);
  }
}

// Returns what an output parameter points to. It refuses a null pointer.
template <class T>
T& Result(T* pointer) {
  if (pointer == nullptr) throw Refusal(ACL_ERROR_INVALID_PARAM, "the result pointer is null");
  return *pointer;
}

}  // namespace ascend_sim
