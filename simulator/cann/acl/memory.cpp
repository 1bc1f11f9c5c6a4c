// Allocating, copying and filling. A call without a stream waits for no task, as on a device.
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "ascend_sim/strided_copy.h"
#include "cann/acl/device.h"
#include "cann/acl/heap.h"
#include "cann/acl/protection.h"
#include "cann/acl/status.h"
#include "cann/acl/stream_races.h"
#include "state/report.h"

namespace ascend_sim {
namespace {

[[noreturn]] void Refuse(const std::string& message) { throw Refusal(ACL_ERROR_INVALID_PARAM, message); }

// One call of the host's. It has no stream if the host does the work itself.
struct Call {
  const char* name;
  HostSite site;
  std::optional<aclrtStream> stream = std::nullopt;
};

aclError AllocateFrom(Heap& heap, const Call& call, void** result, size_t bytes) {
  return StatusOf(call.name, [&] {
    void*& address = Result(result);
    if (bytes == 0) Refuse("the size must not be 0");
    RequireContext();
    InstallProtection();  // This is late, so that it comes after the handlers that Python installs at its start.
    address = heap.Allocate(bytes, &heap == &HostHeap(), call.site);
    if (address == nullptr) throw Refusal(ACL_ERROR_RT_MEMORY_ALLOCATION, Text("cannot allocate ", bytes, " bytes"));
    Protect(Bytes::At(address, bytes));
  });
}

aclError FreeTo(Heap& heap, const Call& call, const char* allocator, void* address) {
  return StatusOf(call.name, [&] {
    if (const auto block = heap.Find(reinterpret_cast<uintptr_t>(address)); block && block->bytes.Data() == address) {
      CheckUse({block->bytes, Use::kWrite}, {call.name, call.site});
      ForgetUses(block->bytes);
    }
    if (!heap.Free(address)) Refuse(Text("the address is not from ", allocator, ", or was freed before"));
  });
}

// Refuses a range that ends beyond its allocation.
void CheckRange(const char* what, const void* address, size_t bytes) {
  if (address == nullptr) Refuse(Text(what, " is null"));
  for (Heap* heap : {&DeviceHeap(), &HostHeap()}) {
    const std::optional<size_t> left = heap->BytesLeft(address);
    if (left && bytes > *left) Refuse(Text(what, " has ", *left, " bytes, but the count is ", bytes));
  }
}

void CheckTarget(const char* what, void* address, size_t limit, size_t bytes) {
  if (bytes > limit) Refuse(Text(what, " is said to have ", limit, " bytes, but the count is ", bytes));
  CheckRange(what, address, bytes);
}

void CheckDirection(const Call& call, const void* to, const void* from, aclrtMemcpyKind kind) {
  constexpr const char* kKinds[] = {"ACL_MEMCPY_HOST_TO_HOST", "ACL_MEMCPY_HOST_TO_DEVICE", "ACL_MEMCPY_DEVICE_TO_HOST",
                                    "ACL_MEMCPY_DEVICE_TO_DEVICE"};
  if (kind == ACL_MEMCPY_DEFAULT) return;
  if (static_cast<size_t>(kind) >= std::size(kKinds)) Refuse(Text("there is no kind of copy ", kind));
  const bool fromDevice = DeviceHeap().BytesLeft(from).has_value();
  const bool toDevice = DeviceHeap().BytesLeft(to).has_value();
  const int actual = (fromDevice ? 2 : 0) + (toDevice ? 1 : 0);
  if (actual == kind) return;
  const std::string sides =
      Text("the source is ", fromDevice ? "" : "not ", "device memory, and the destination is", toDevice ? "" : " not");
  if (IsStrict()) {
    ReportMistake({FaultKind::kBadParameter,
                   call.site,
                   Text(call.name, " copies in the wrong direction"),
                   {},
                   Text("It is given ", kKinds[kind], ", but ", sides, '.'),
                   Text("the destination comes first. If both pointers are right, pass ", kKinds[actual], '.')});
  }
  Refuse(Text("the kind is ", kKinds[kind], ", but ", sides));
}

// Checks the order of a copy or a fill against other work, and does it.
template <class Work>
void Perform(const Call& call, const std::vector<UsedBytes>& uses, const Work& work) {
  const auto task = call.stream ? Enqueue(*call.stream, call.name, call.site) : nullptr;
  {
    const Reachable reachable;
    for (const UsedBytes& used : uses) reachable.Add(used.bytes);
    work();
  }
  std::vector<UsedBytes> inBlocks;
  for (const UsedBytes& used : uses) {
    if (BlockAt(used.bytes.begin)) inBlocks.push_back(used);
    if (used.use == Use::kWrite) DeviceHeap().NoteWritten(used.bytes.Data());
    if (task == nullptr) CheckUse(used, {call.name, call.site});
  }
  if (task == nullptr) return;
  NoteUses(inBlocks, task);
  // With host memory that is not pinned, the call returns only when its task has ended.
  if (inBlocks.size() < uses.size()) return Await(*task);
  for (const UsedBytes& used : uses) {
    if (HostHeap().Find(used.bytes.begin)) HoldUntilFinished(used.bytes, task);
  }
}

template <class Work>
aclError StatusOfTransfer(const Call& call, const Work& work) {
  return call.stream ? StatusOfTask(call.name, work) : StatusAfterWait(StatusOf(call.name, work));
}

aclError Copy(const Call& call, void* to, size_t limit, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  if (bytes == 0) return ACL_SUCCESS;
  return StatusOfTransfer(call, [&] {
    CheckTarget("the destination", to, limit, bytes);
    CheckRange("the source", from, bytes);
    CheckDirection(call, to, from, kind);
    Perform(call, {{Bytes::At(from, bytes), Use::kRead}, {Bytes::At(to, bytes), Use::kWrite}}, [&] {
      if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST) {
        std::memmove(to, from, bytes);
        return;
      }
      CopyStrided({static_cast<int64_t>(bytes)}, 1, {static_cast<char*>(const_cast<void*>(from)), {1}},
                  {static_cast<char*>(to), {1}}, DeviceOptions().threads);
    });
  });
}

aclError Fill(const Call& call, void* to, size_t limit, int32_t value, size_t bytes) {
  return StatusOfTransfer(call, [&] {
    CheckTarget("the memory", to, limit, bytes);
    if (bytes != 0) Perform(call, {{Bytes::At(to, bytes), Use::kWrite}}, [&] { std::memset(to, value, bytes); });
  });
}

}  // namespace
}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AllocateFrom(DeviceHeap(), {__func__, ASCEND_SIM_CALLER}, devPtr, size);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AllocateFrom(DeviceHeap(), {__func__, ASCEND_SIM_CALLER}, devPtr, size + (-size % kBlockBytes));
}

aclError aclrtFree(void* devPtr) { return FreeTo(DeviceHeap(), {__func__, ASCEND_SIM_CALLER}, "aclrtMalloc", devPtr); }

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return StatusOf(__func__, [&] {
    size_t left = Result(total) = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    for (const Allocation& allocation : DeviceHeap().All()) left -= std::min(left, allocation.bytes);
    Result(free) = left;
  });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return AllocateFrom(HostHeap(), {__func__, ASCEND_SIM_CALLER}, hostPtr, size);
}

aclError aclrtFreeHost(void* hostPtr) {
  return FreeTo(HostHeap(), {__func__, ASCEND_SIM_CALLER}, "aclrtMallocHost", hostPtr);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Copy({__func__, ASCEND_SIM_CALLER}, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Copy({__func__, ASCEND_SIM_CALLER, stream}, dst, destMax, src, count, kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Fill({__func__, ASCEND_SIM_CALLER}, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Fill({__func__, ASCEND_SIM_CALLER, stream}, devPtr, maxCount, value, count);
}
