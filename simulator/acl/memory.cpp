#include "acl/memory.h"

#include <sys/mman.h>

#include <cstring>
#include <string>

#include "ascend_sim/device.h"
#include "machine/report.h"

namespace ascend_sim {
namespace {

// A block is followed by a byte that belongs to none, so a pointer just past it is never taken for the next.
size_t Mapped(size_t bytes) { return bytes + 1; }

Heap& HostHeap() {
  static Heap heap;
  return heap;
}

aclError AllocateFrom(Heap& heap, const char* call, void** result, size_t bytes) {
  if (result == nullptr) return FailWith(ACL_ERROR_INVALID_PARAM, Text(call, ": the result pointer is null"));
  if (bytes == 0) return FailWith(ACL_ERROR_INVALID_PARAM, Text(call, ": the size must not be 0"));
  if (const aclError error = RequireContext(call)) return error;
  *result = heap.Allocate(bytes);
  if (*result != nullptr) return ACL_SUCCESS;
  return FailWith(ACL_ERROR_RT_MEMORY_ALLOCATION, Text(call, ": cannot allocate ", bytes, " bytes"));
}

aclError FreeTo(Heap& heap, const char* call, const char* allocator, void* address) {
  if (heap.Free(address)) return ACL_SUCCESS;
  return FailWith(ACL_ERROR_INVALID_PARAM,
                  Text(call, ": the address is not from ", allocator, ", or was freed before"));
}

enum class Side : uint8_t { kHost, kDevice, kEither };

// Refuses a range that is on the wrong side of the bus, or that runs past its allocation.
aclError CheckRange(const char* what, const void* address, size_t bytes, Side side) {
  if (address == nullptr) return FailWith(ACL_ERROR_INVALID_PARAM, Text(what, " is null"));
  const std::optional<Allocation> device = DeviceHeap().Find(address);
  if (side != Side::kEither && device.has_value() != (side == Side::kDevice)) {
    return FailWith(ACL_ERROR_INVALID_PARAM, Text(what, " is not ", device ? "host" : "device", " memory"));
  }
  const std::optional<Allocation> block = device ? device : HostHeap().Find(address);
  if (!block) return ACL_SUCCESS;
  const size_t left = block->bytes - (static_cast<const char*>(address) - static_cast<const char*>(block->data));
  if (bytes <= left) return ACL_SUCCESS;
  return FailWith(ACL_ERROR_INVALID_PARAM, Text(what, " has ", left, " bytes, but the count is ", bytes));
}

aclError CheckDestination(const char* what, void* address, size_t limit, size_t bytes, Side side, aclrtStream stream) {
  if (!IsStream(stream)) return FailWith(ACL_ERROR_RT_STREAM_CONTEXT, Text(what, ": the stream does not exist"));
  if (bytes > limit) {
    return FailWith(ACL_ERROR_INVALID_PARAM,
                    Text(what, " is said to have ", limit, " bytes, but the count is ", bytes));
  }
  return CheckRange(what, address, bytes, side);
}

aclError Copy(void* to, size_t limit, const void* from, size_t bytes, aclrtMemcpyKind kind, aclrtStream stream) {
  if (bytes == 0) return ACL_SUCCESS;
  const auto side = [kind](aclrtMemcpyKind crossing) {
    if (kind == ACL_MEMCPY_DEFAULT) return Side::kEither;
    return kind == crossing || kind == ACL_MEMCPY_DEVICE_TO_DEVICE ? Side::kDevice : Side::kHost;
  };
  const Side target = side(ACL_MEMCPY_HOST_TO_DEVICE);
  if (const aclError error = CheckDestination("aclrtMemcpy: the destination", to, limit, bytes, target, stream)) {
    return error;
  }
  if (const aclError error = CheckRange("aclrtMemcpy: the source", from, bytes, side(ACL_MEMCPY_DEVICE_TO_HOST))) {
    return error;
  }
  std::memmove(to, from, bytes);
  DeviceHeap().MarkWritten(to);
  return ACL_SUCCESS;
}

aclError Fill(void* to, size_t limit, int32_t value, size_t bytes, aclrtStream stream) {
  if (const aclError error = CheckDestination("aclrtMemset: the memory", to, limit, bytes, Side::kEither, stream)) {
    return error;
  }
  std::memset(to, value, bytes);
  DeviceHeap().MarkWritten(to);
  return ACL_SUCCESS;
}

}  // namespace

void* Heap::Allocate(size_t bytes) {
  void* address = mmap(nullptr, Mapped(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return nullptr;
  const std::scoped_lock lock(mutex_);
  blocks_[reinterpret_cast<uintptr_t>(address)] = {bytes, false};
  return address;
}

bool Heap::Free(void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(reinterpret_cast<uintptr_t>(address));
  return !block.empty() && munmap(address, Mapped(block.mapped().bytes)) == 0;
}

Heap::Blocks::iterator Heap::Holding(const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  auto block = blocks_.upper_bound(at);
  if (block == blocks_.begin()) return blocks_.end();
  --block;
  return at - block->first < block->second.bytes ? block : blocks_.end();
}

Allocation Heap::Describe(const Blocks::value_type& entry) {
  const auto& [address, block] = entry;
  return {"device memory", reinterpret_cast<void*>(address), block.bytes,
          block.written ? Role::kGeneral : Role::kWorkspace};
}

std::optional<Allocation> Heap::Find(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = Holding(address);
  if (block == blocks_.end()) return std::nullopt;
  return Describe(*block);
}

std::vector<Allocation> Heap::All() {
  const std::scoped_lock lock(mutex_);
  std::vector<Allocation> all;
  all.reserve(blocks_.size());
  for (auto& entry : blocks_) all.push_back(Describe(entry));
  return all;
}

void Heap::MarkWritten(const void* address) {
  const std::scoped_lock lock(mutex_);
  if (const auto block = Holding(address); block != blocks_.end()) block->second.written = true;
}

Heap& DeviceHeap() {
  static Heap heap;
  return heap;
}

std::optional<Allocation> FindDeviceMemory(const void* address) {
  const std::optional<Allocation> found = DeviceHeap().Find(address);
  DeviceHeap().MarkWritten(address);
  return found;
}

}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AllocateFrom(DeviceHeap(), "aclrtMalloc", devPtr, size);
}

aclError aclrtFree(void* devPtr) { return FreeTo(DeviceHeap(), "aclrtFree", "aclrtMalloc", devPtr); }

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return AllocateFrom(HostHeap(), "aclrtMallocHost", hostPtr, size);
}

aclError aclrtFreeHost(void* hostPtr) { return FreeTo(HostHeap(), "aclrtFreeHost", "aclrtMallocHost", hostPtr); }

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Copy(dst, destMax, src, count, kind, nullptr);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Copy(dst, destMax, src, count, kind, stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Fill(devPtr, maxCount, value, count, nullptr);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Fill(devPtr, maxCount, value, count, stream);
}
