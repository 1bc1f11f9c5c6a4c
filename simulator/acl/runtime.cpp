// The device, its contexts, streams and events, and the last error.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "acl/memory.h"
#include "ascend_sim/device.h"
#include "ascend_sim/small_floats.h"
#include "machine/report.h"

namespace ascend_sim {
namespace {

using Time = std::chrono::steady_clock::time_point;

// The live handles of one kind. A handle is a number that is never used again, so a stale one is always noticed.
class Handles {
 public:
  explicit Handles(const char* kind) : kind_(kind) {}

  aclError Create(const char* call, void** handle) {
    if (handle == nullptr) return FailWith(ACL_ERROR_INVALID_PARAM, Text(call, ": the result pointer is null"));
    static std::atomic<uintptr_t> next{0x1000};
    const std::scoped_lock lock(mutex_);
    *handle = reinterpret_cast<void*>(next += 0x10);
    live_[*handle] = std::nullopt;
    return ACL_SUCCESS;
  }

  aclError Destroy(const char* call, void* handle) {
    const std::scoped_lock lock(mutex_);
    return live_.erase(handle) == 0 ? Unknown(call) : ACL_SUCCESS;
  }

  bool Has(void* handle) {
    const std::scoped_lock lock(mutex_);
    return live_.count(handle) != 0;
  }

  aclError Require(const char* call, void* handle) { return Has(handle) ? ACL_SUCCESS : Unknown(call); }

  aclError Stamp(const char* call, void* handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = live_.find(handle);
    if (found == live_.end()) return Unknown(call);
    found->second = std::chrono::steady_clock::now();
    return ACL_SUCCESS;
  }

  std::optional<Time> StampOf(void* handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = live_.find(handle);
    return found == live_.end() ? std::nullopt : found->second;
  }

 private:
  aclError Unknown(const char* call) const {
    return FailWith(ACL_ERROR_INVALID_PARAM, Text(call, ": the ", kind_, " was never created, or was destroyed"));
  }

  const char* kind_;
  std::mutex mutex_;
  std::map<void*, std::optional<Time>> live_;
};

Handles contexts("context");
Handles streams("stream");
Handles events("event");
std::atomic<bool> initialized{false};
char defaultContext;  // its address is the context that aclrtSetDevice makes current
thread_local aclrtContext currentContext = nullptr;
thread_local std::string recentError;

aclError RequireDevice(const char* call, int32_t device) {
  if (device == 0) return ACL_SUCCESS;
  return FailWith(ACL_ERROR_RT_INVALID_DEVICEID, Text(call, ": there is no device ", device, "; the simulator is 0"));
}

aclError RequireStream(const char* call, aclrtStream stream) {
  return stream == nullptr ? RequireContext(call) : streams.Require(call, stream);
}

template <class T>
aclError Answer(const char* call, T* result, T value) {
  if (result == nullptr) return FailWith(ACL_ERROR_INVALID_PARAM, Text(call, ": the result pointer is null"));
  *result = value;
  return ACL_SUCCESS;
}

aclError CreateIn(Handles& handles, const char* call, void** handle) {
  if (const aclError error = RequireContext(call)) return error;
  return handles.Create(call, handle);
}

}  // namespace

Options& DeviceOptions() {
  static Options options = [] {
    Options defaults;
    defaults.autoSync = true;
    return defaults;
  }();
  return options;
}

bool IsStream(aclrtStream stream) { return stream == nullptr || streams.Has(stream); }

bool& PrintsErrors() {
  static bool prints = false;
  return prints;
}

aclError FailWith(aclError error, const std::string& message) {
  recentError = message;
  if (PrintsErrors()) std::fprintf(stderr, "warning: %s (error %d)\n", message.c_str(), error);
  return error;
}

int RequireContext(const char* call) {
  if (currentContext != nullptr) return ACL_SUCCESS;
  return FailWith(ACL_ERROR_RT_CONTEXT_NULL, Text(call, ": this thread has no device; call aclrtSetDevice first"));
}

}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclInit(const char* /*configPath*/) {
  return initialized.exchange(true) ? FailWith(ACL_ERROR_REPEAT_INITIALIZE, "aclInit: called twice") : ACL_SUCCESS;
}

aclError aclFinalize() {
  initialized = false;
  return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() {
  thread_local std::string message;
  message = std::exchange(recentError, {});
  return message.empty() ? nullptr : message.c_str();
}

float aclFloat16ToFloat(aclFloat16 value) { return FromBits<Half>(value); }

aclFloat16 aclFloatToFloat16(float value) { return Half(value).bits; }

aclError aclrtGetDeviceCount(uint32_t* count) { return Answer(__func__, count, 1U); }

aclError aclrtSetDevice(int32_t deviceId) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  currentContext = &defaultContext;
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* deviceId) {
  if (const aclError error = RequireContext(__func__)) return error;
  return Answer(__func__, deviceId, 0);
}

aclError aclrtResetDevice(int32_t deviceId) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  currentContext = nullptr;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() { return RequireContext(__func__); }

aclError aclrtGetRunMode(aclrtRunMode* runMode) { return Answer(__func__, runMode, ACL_HOST); }

const char* aclrtGetSocName() { return DeviceOptions().chip.name; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  if (const aclError error = contexts.Create(__func__, context)) return error;
  currentContext = *context;
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == currentContext) currentContext = nullptr;
  return contexts.Destroy(__func__, context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  const aclError error = context == &defaultContext ? ACL_SUCCESS : contexts.Require(__func__, context);
  if (error == ACL_SUCCESS) currentContext = context;
  return error;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (const aclError error = RequireContext(__func__)) return error;
  return Answer(__func__, context, currentContext);
}

aclError aclrtCreateStream(aclrtStream* stream) { return CreateIn(streams, __func__, stream); }

aclError aclrtDestroyStream(aclrtStream stream) { return streams.Destroy(__func__, stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) { return RequireStream(__func__, stream); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return RequireStream(__func__, stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return CreateIn(events, __func__, event); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return CreateIn(events, __func__, event); }

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return CreateIn(events, __func__, event); }

aclError aclrtDestroyEvent(aclrtEvent event) { return events.Destroy(__func__, event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  return events.Stamp(__func__, event);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return events.Require(__func__, event); }

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  return events.Require(__func__, event);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  const std::optional<Time> start = events.StampOf(startEvent);
  const std::optional<Time> end = events.StampOf(endEvent);
  if (!start || !end) return FailWith(ACL_ERROR_INVALID_PARAM, Text(__func__, ": both events must be recorded first"));
  return Answer(__func__, ms, std::chrono::duration<float, std::milli>(*end - *start).count());
}
