// Allocating, copying and filling. A call without a stream waits for no task, as on a device.
#include <cstring>
#include <string>

#include "ascend_sim/strided_copy.h"
#include "cann/acl/device.h"
#include "cann/acl/heap.h"
#include "cann/acl/status.h"
#include "state/report.h"

namespace ascend_sim {
namespace {

[[noreturn]] void Refuse(const std::string& message) { throw Refusal(ACL_ERROR_INVALID_PARAM, message); }

void AllocateFrom(Heap& heap, void*& result, size_t bytes) {
  if (bytes == 0) Refuse("the size must not be 0");
  RequireContext();
  result = heap.Allocate(bytes);
  if (result == nullptr) throw Refusal(ACL_ERROR_RT_MEMORY_ALLOCATION, Text("cannot allocate ", bytes, " bytes"));
}

aclError FreeTo(Heap& heap, const char* call, const char* allocator, void* address) {
  return StatusOf(call, [&] {
    heap.NoteHost(address, Use::kWrite, call);
    if (!heap.Free(address)) Refuse(Text("the address is not from ", allocator, ", or was freed before"));
  });
}

enum class Side : uint8_t { kHost, kDevice, kEither };

// Refuses a range that is in host memory where device memory is needed or the reverse, or that ends beyond its
// allocation.
void CheckRange(const char* what, const void* address, size_t bytes, Side side) {
  if (address == nullptr) Refuse(Text(what, " is null"));
  const std::optional<size_t> onDevice = DeviceHeap().BytesLeft(address);
  if (side != Side::kEither && onDevice.has_value() != (side == Side::kDevice)) {
    Refuse(Text(what, " is not ", onDevice ? "host" : "device", " memory"));
  }
  const std::optional<size_t> left = onDevice ? onDevice : HostHeap().BytesLeft(address);
  if (left && bytes > *left) Refuse(Text(what, " has ", *left, " bytes, but the count is ", bytes));
}

void CheckTarget(const char* what, void* address, size_t limit, size_t bytes, Side side) {
  if (bytes > limit) Refuse(Text(what, " is said to have ", limit, " bytes, but the count is ", bytes));
  CheckRange(what, address, bytes, side);
}

// Without a stream, the host itself does the work. `source` is null for a fill.
void Note(const char* call, std::optional<aclrtStream> stream, const void* source, const void* target) {
  const Task task = stream ? Enqueue(*stream, call) : Task();
  for (Heap* heap : {&DeviceHeap(), &HostHeap()}) {
    for (const auto& [address, use] : {std::pair(source, Use::kRead), std::pair(target, Use::kWrite)}) {
      stream ? heap->NoteTask(address, use, task) : heap->NoteHost(address, use, call);
    }
  }
  DeviceHeap().NoteWritten(target);
}

aclError Copy(const char* call, void* to, size_t limit, const void* from, size_t bytes, aclrtMemcpyKind kind,
              std::optional<aclrtStream> stream) {
  if (bytes == 0) return ACL_SUCCESS;
  const auto side = [kind](aclrtMemcpyKind crossing) {
    if (kind == ACL_MEMCPY_DEFAULT) return Side::kEither;
    return kind == crossing || kind == ACL_MEMCPY_DEVICE_TO_DEVICE ? Side::kDevice : Side::kHost;
  };
  return StatusOf(call, [&] {
    CheckTarget("the destination", to, limit, bytes, side(ACL_MEMCPY_HOST_TO_DEVICE));
    CheckRange("the source", from, bytes, side(ACL_MEMCPY_DEVICE_TO_HOST));
    Note(call, stream, from, to);
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST) {
      std::memmove(to, from, bytes);
      return;
    }
    CopyStrided({static_cast<int64_t>(bytes)}, 1, {static_cast<char*>(const_cast<void*>(from)), {1}},
                {static_cast<char*>(to), {1}}, DeviceOptions().threads);
  });
}

aclError Fill(const char* call, void* to, size_t limit, int32_t value, size_t bytes,
              std::optional<aclrtStream> stream) {
  return StatusOf(call, [&] {
    CheckTarget("the memory", to, limit, bytes, Side::kEither);
    Note(call, stream, nullptr, to);
    std::memset(to, value, bytes);
  });
}

}  // namespace
}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return StatusOf(__func__, [&] { AllocateFrom(DeviceHeap(), Result(devPtr), size); });
}

aclError aclrtFree(void* devPtr) { return FreeTo(DeviceHeap(), __func__, "aclrtMalloc", devPtr); }

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return StatusOf(__func__, [&] { AllocateFrom(HostHeap(), Result(hostPtr), size); });
}

aclError aclrtFreeHost(void* hostPtr) { return FreeTo(HostHeap(), __func__, "aclrtMallocHost", hostPtr); }

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Copy(__func__, dst, destMax, src, count, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Copy(__func__, dst, destMax, src, count, kind, stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Fill(__func__, devPtr, maxCount, value, count, std::nullopt);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Fill(__func__, devPtr, maxCount, value, count, stream);
}
