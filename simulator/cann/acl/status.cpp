#include "cann/acl/status.h"

#include <pthread.h>

#include <cstdio>
#include <mutex>
#include <new>
#include <string_view>
#include <utility>

#include "ascend_sim/operator.h"
#include "cann/acl/mistakes.h"
#include "cann/acl/simulate.h"

namespace ascend_sim {
namespace {

struct Failure {
  aclError status = ACL_SUCCESS;
  std::string message;
  bool isFault = false;     // It has been noted, so it fails a watched program.
  bool isDeferred = false;  // It is a copy of the deferred failure.
};

thread_local Failure recent;

struct Deferred {
  std::mutex mutex;
  Failure first;
  int count = 0;
};

Deferred& TheDeferred() {
  static Deferred& deferred = *new Deferred;  // A program's static destructors may still wait.
  return deferred;
}

bool IsTaskQueueThread() {
  char name[16] = {};
  pthread_getname_np(pthread_self(), name, sizeof(name));
  return std::string_view(name) == "acl_thread";
}

Failure CurrentFailure(const char* call) {
  const auto failure = [&](aclError status, const std::exception& error, bool isFault = false) {
    return Failure{status, std::string(call) + ": " + error.what(), isFault};
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return failure(refusal.status, refusal);
  } catch (const Fault& fault) {
    return failure(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, fault, /*isFault=*/true);
  } catch (const CallbackFailed& error) {
    return failure(kTilingFailed, error);
  } catch (const std::bad_alloc& error) {
    return failure(ACL_ERROR_BAD_ALLOC, error);
  } catch (const std::exception& error) {
    return failure(kInvalidArgument, error);
  }
}

// Returns the number of faults that the message stood for.
int Forget(const Failure& failure) {
  if (!failure.isDeferred) return failure.isFault ? 1 : 0;
  const std::scoped_lock lock(TheDeferred().mutex);
  return std::exchange(TheDeferred().count, 0);
}

}  // namespace

aclError StatusOfException(const char* call) {
  recent = CurrentFailure(call);
  if (recent.isFault) NoteFault();
  // Many programs ignore the status.
  if (IsWatched()) std::fprintf(stderr, "warning: %s (error %d)\n", recent.message.c_str(), recent.status);
  return recent.status;
}

aclError FailQuietly(aclError status, const char* call, const std::string& message) {
  recent = {status, std::string(call) + ": " + message};
  return status;
}

aclError StatusOfFailedTask(const char* call) {
  if (!IsTaskQueueThread()) return StatusOfException(call);
  const Failure failure = CurrentFailure(call);
  std::fprintf(stderr, "%s (error %d)\n", failure.message.c_str(), failure.status);
  DeferFailure(failure.status, failure.message);
  return ACL_SUCCESS;
}

void DeferFailure(aclError status, const std::string& message) {
  Deferred& deferred = TheDeferred();
  const std::scoped_lock lock(deferred.mutex);
  if (deferred.count++ == 0) deferred.first = {status, message, /*isFault=*/true, /*isDeferred=*/true};
  NoteFault();
}

aclError StatusAfterWait(aclError status) {
  Deferred& deferred = TheDeferred();
  const std::scoped_lock lock(deferred.mutex);
  if (status != ACL_SUCCESS || deferred.count == 0 || IsTaskQueueThread()) return status;
  recent = deferred.first;
  return recent.status;
}

}  // namespace ascend_sim

const char* aclGetRecentErrMsg() {
  using namespace ascend_sim;
  thread_local Failure read;
  read = std::exchange(recent, {});
  const int faults = Forget(read);
  if (IsUnderSimulate()) NoteFaultsRead(faults);
  return read.message.empty() ? nullptr : read.message.c_str();
}
