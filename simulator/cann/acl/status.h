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
constexpr aclError kKernelNotFound = 561003;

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

// Keeps a message for aclGetRecentErrMsg without printing it, for a call that programs make only to ask what there is.
aclError FailQuietly(aclError status, const char* call, const std::string& message);

// torch_npu issues tasks from a thread of its own. After one call has failed there, it drops all later tasks without
// an error, so every later result would be garbage. On that thread a task's failure is therefore deferred: the call
// returns ACL_SUCCESS, and the host's waits fail instead, as they do after a fault on a device. They fail until the
// program has read the message with aclGetRecentErrMsg.
aclError StatusOfFailedTask(const char* call);

template <class Work>
aclError StatusOfTask(const char* call, const Work& work) {
  try {
    work();
    return ACL_SUCCESS;
  } catch (const std::exception&) {
    return StatusOfFailedTask(call);
  }
}

// Makes the host's waits fail in that way. The caller has printed the message.
void DeferFailure(aclError status, const std::string& message);

// Returns `status` if it is a failure, or else the status of a deferred failure, or else ACL_SUCCESS.
aclError StatusAfterWait(aclError status);

// Returns what an output parameter points to. It refuses a null pointer.
template <class T>
T& Result(T* pointer) {
  if (pointer == nullptr) throw Refusal(ACL_ERROR_INVALID_PARAM, "the result pointer is null");
  return *pointer;
}

}  // namespace ascend_sim
