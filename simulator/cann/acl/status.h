// How the runtime's C functions fail: their work throws, and the function gives a status and keeps the message.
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

// The status for the exception that is being handled. Its message is kept for aclGetRecentErrMsg.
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

// Where a call puts its answer.
template <class T>
T& Result(T* pointer) {
  if (pointer == nullptr) throw Refusal(ACL_ERROR_INVALID_PARAM, "the result pointer is null");
  return *pointer;
}

// Set it to have every failed call say why on the standard error, since many programs ignore the status.
bool& PrintsErrors();

// For a mistake that a device gives no status for. Each text is printed once.
void Warn(const std::string& text);

}  // namespace ascend_sim
