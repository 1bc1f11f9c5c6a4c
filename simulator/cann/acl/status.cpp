#include "cann/acl/status.h"

#include <cstdio>
#include <new>
#include <utility>

#include "ascend_sim/operator.h"
#include "cann/acl/mistakes.h"

namespace ascend_sim {
namespace {

thread_local std::string recentError;

aclError Fail(aclError status, const char* call, const std::exception& error) {
  recentError = std::string(call) + ": " + error.what();
  // Many programs ignore the status.
  if (IsWatched()) std::fprintf(stderr, "warning: %s (error %d)\n", recentError.c_str(), status);
  return status;
}

}  // namespace

aclError StatusOfException(const char* call) {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return Fail(refusal.status, call, refusal);
  } catch (const Fault& fault) {
    NoteFault();
    return Fail(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, call, fault);
  } catch (const CallbackFailed& error) {
    return Fail(kTilingFailed, call, error);
  } catch (const std::bad_alloc& error) {
    return Fail(ACL_ERROR_BAD_ALLOC, call, error);
  } catch (const std::exception& error) {
    return Fail(kInvalidArgument, call, error);
  }
}

}  // namespace ascend_sim

const char* aclGetRecentErrMsg() {
  thread_local std::string message;
  message = std::exchange(ascend_sim::recentError, {});
  return message.empty() ? nullptr : message.c_str();
}
