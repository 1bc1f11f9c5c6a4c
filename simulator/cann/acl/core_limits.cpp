#include "cann/acl/core_limits.h"

#include <map>
#include <mutex>
#include <optional>

#include "ascend_sim/operator.h"
#include "cann/acl/device.h"
#include "cann/acl/status.h"
#include "cann/acl/streams.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

// A stream, or nothing for the device.
using Owner = std::optional<aclrtStream>;

std::mutex limitsMutex;
auto& limits = *new std::map<Owner, std::map<aclrtDevResLimitType, uint32_t>>;
thread_local Owner usedByThisThread;

uint32_t CoresOfTheChip(aclrtDevResLimitType type) {
  if (type == ACL_RT_DEV_RES_VECTOR_CORE) return DeviceOptions().chip.cores;
  if (type == ACL_RT_DEV_RES_CUBE_CORE) return PlatformOf(DeviceOptions().chip).CubeCores();
  throw Refusal(ACL_ERROR_INVALID_PARAM, Text("there is no kind of core ", type));
}

uint32_t Limit(const Owner& owner, aclrtDevResLimitType type) {
  const std::scoped_lock lock(limitsMutex);
  for (const Owner& each : {owner, Owner()}) {
    const auto found = limits.find(each);
    if (found != limits.end() && found->second.count(type) != 0) return found->second[type];
  }
  return CoresOfTheChip(type);
}

void SetLimit(const Owner& owner, aclrtDevResLimitType type, uint32_t value) {
  if (value == 0 || value > CoresOfTheChip(type)) {
    throw Refusal(ACL_ERROR_INVALID_PARAM,
                  Text("the limit is ", value, ", but must be from 1 to ", CoresOfTheChip(type)));
  }
  const std::scoped_lock lock(limitsMutex);
  limits[owner][type] = value;
}

void ResetLimits(const Owner& owner) {
  const std::scoped_lock lock(limitsMutex);
  limits.erase(owner);
}

Owner DeviceOwner(int32_t number) {
  RequireDevice(number);
  return std::nullopt;
}

Owner StreamOwner(aclrtStream stream) {
  RequireStream(stream);
  return stream;
}

}  // namespace

Chip LimitedChip() {
  Chip chip = DeviceOptions().chip;
  chip.cores = Limit(usedByThisThread, ACL_RT_DEV_RES_VECTOR_CORE);
  return chip;
}

}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return StatusOf(__func__, [&] { Result(value) = Limit(DeviceOwner(deviceId), type); });
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return StatusOf(__func__, [&] { SetLimit(DeviceOwner(deviceId), type, value); });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return StatusOf(__func__, [&] { ResetLimits(DeviceOwner(deviceId)); });
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* value) {
  return StatusOf(__func__, [&] { Result(value) = Limit(StreamOwner(stream), type); });
}

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t value) {
  return StatusOf(__func__, [&] { SetLimit(StreamOwner(stream), type, value); });
}

aclError aclrtResetStreamResLimit(aclrtStream stream) {
  return StatusOf(__func__, [&] { ResetLimits(StreamOwner(stream)); });
}

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream) {
  return StatusOf(__func__, [&] { usedByThisThread = StreamOwner(stream); });
}

aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream) {
  return StatusOf(__func__, [&] {
    if (usedByThisThread == StreamOwner(stream)) usedByThisThread.reset();
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return StatusOf(__func__, [&] { Result(value) = Limit(usedByThisThread, type); });
}
