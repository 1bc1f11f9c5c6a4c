// The one device and its contexts.
#include "cann/acl/device.h"

#include <atomic>
#include <chrono>

#include "aclnn/aclnn_base.h"
#include "ascend_sim/operator.h"
#include "ascend_sim/small_floats.h"
#include "cann/acl/handles.h"
#include "cann/acl/streams.h"
#include "state/report.h"

namespace ascend_sim {
namespace {

Handles<void, ACL_ERROR_INVALID_PARAM> contexts;
std::atomic<uint64_t> initializations{0};
std::atomic<uint32_t> timeoutSeconds{0};
constexpr const char* kNoContext = "this thread has no device; call aclrtSetDevice first";
char defaultContext;  // its address is the context that aclrtSetDevice makes current
thread_local aclrtContext currentContext = nullptr;

}  // namespace

Options& DeviceOptions() {
  static Options options = [] {
    Options defaults;
    defaults.autoSync = true;
    return defaults;
  }();
  return options;
}

void RequireDevice(int32_t device) {
  if (device != 0)
    throw Refusal(ACL_ERROR_RT_INVALID_DEVICEID, Text("there is no device ", device, "; the simulator is 0"));
}

void RequireContext() {
  if (currentContext != nullptr) return;
  throw Refusal(ACL_ERROR_RT_CONTEXT_NULL, kNoContext);
}

void RunWithTimeout(Options options, const std::function<void(const Options&)>& launch) {
  const std::chrono::seconds timeout(timeoutSeconds);
  if (timeout.count() == 0) return launch(options);
  bool timedOut = false;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  options.interrupted = [&, interrupted = options.interrupted] {
    timedOut = std::chrono::steady_clock::now() > deadline;
    return timedOut || (interrupted && interrupted());
  };
  try {
    launch(options);
  } catch (const Interrupted&) {
    if (!timedOut) throw;
    throw Refusal(ACL_ERROR_RT_VECTOR_CORE_TIMEOUT, Text("the kernel timed out after ", timeout.count(), " s"));
  }
}

}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclInit(const char* /*configPath*/) {
  return StatusOf(__func__, [] {
    if (initializations++ > 0) throw Refusal(ACL_ERROR_REPEAT_INITIALIZE, "called twice");
  });
}

aclError aclFinalize() {
  initializations = 0;
  return ACL_SUCCESS;
}

aclError aclFinalizeReference(uint64_t* refCount) {
  return StatusOf(__func__, [&] {
    uint64_t count = initializations;
    do {
      if (count == 0) throw Refusal(ACL_ERROR_REPEAT_FINALIZE, "every aclInit has been undone already");
    } while (!initializations.compare_exchange_weak(count, count - 1));
    if (refCount != nullptr) *refCount = count - 1;
  });
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return ACL_SUCCESS; }

aclnnStatus aclnnFinalize() { return ACL_SUCCESS; }

float aclFloat16ToFloat(aclFloat16 value) { return FromBits<Half>(value); }

aclFloat16 aclFloatToFloat16(float value) { return Half(value).bits; }

aclError aclrtGetDeviceCount(uint32_t* count) {
  return StatusOf(__func__, [&] { Result(count) = 1; });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return StatusOf(__func__, [&] {
    RequireDevice(deviceId);
    currentContext = &defaultContext;
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  if (currentContext == nullptr) return FailQuietly(ACL_ERROR_RT_CONTEXT_NULL, __func__, kNoContext);
  return StatusOf(__func__, [&] { Result(deviceId) = 0; });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return StatusOf(__func__, [&] {
    RequireDevice(deviceId);
    AwaitAllStreams();
    currentContext = nullptr;
  });
}

aclError aclrtSynchronizeDevice() {
  return StatusAfterWait(StatusOf(__func__, [] {
    RequireContext();
    AwaitAllStreams();
  }));
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return StatusOf(__func__, [&] { Result(runMode) = ACL_HOST; });
}

const char* aclrtGetSocName() { return DeviceOptions().chip.name; }

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return StatusOf(__func__, [&] {
    RequireDevice(static_cast<int32_t>(deviceId));
    const fe::PlatFormInfos chip = PlatformOf(DeviceOptions().chip);
    const uint64_t values[] = {chip.CubeCores(), chip.vectorCores, chip.l2Bytes};
    if (static_cast<size_t>(deviceInfo) >= std::size(values)) {
      throw Refusal(ACL_ERROR_INVALID_PARAM, Text("there is no capability ", deviceInfo));
    }
    Result(value) = static_cast<int64_t>(values[deviceInfo]);
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return StatusOf(__func__, [&] {
    if (mode != ACL_RT_OVERFLOW_MODE_INFNAN) throw Refusal(ACL_ERROR_API_NOT_SUPPORT, "saturation is not simulated");
  });
}

aclError aclrtSetOpExecuteTimeOut(uint32_t timeout) {
  timeoutSeconds = timeout;
  return ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return StatusOf(__func__, [&] {
    RequireDevice(deviceId);
    currentContext = Result(context) = contexts.Add(nullptr);
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == currentContext) currentContext = nullptr;
  return StatusOf(__func__, [&] { contexts.Take(context, "the context"); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return StatusOf(__func__, [&] {
    if (context != &defaultContext) contexts.Get(context, "the context");
    currentContext = context;
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return StatusOf(__func__, [&] {
    RequireContext();
    Result(context) = currentContext;
  });
}
