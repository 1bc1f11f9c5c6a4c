// Plain pointers of a user's kernel. The kernel makes the real access itself, after a hook has told the simulator about
// it. So each access is issued as a GetValue or SetValue that leaves the memory as it is.
#include "ascend_sim/pointers.h"

#include <cstring>

#include "instructions/scalar.h"

namespace ascend_sim {
namespace {

// Such an access has no source line yet. The number of its call chain stands for one.
Site SiteOfAccess(const Core& core) {
  const uint32_t chain = core.WithCallers({}).callers;
  return {"", chain, chain};
}

// Calls visit(offset, type) for the widest aligned integers that make up the bytes. A struct is copied in that way.
template <class Visit>
void ForEachWord(uint64_t address, uint64_t bytes, const Visit& visit) {
  constexpr Type kTypes[] = {Type::kUint8, Type::kUint16, Type::kUint32, Type::kUint64};
  for (uint64_t offset = 0; offset < bytes;) {
    const int log2 = std::min(__builtin_ctzll((address + offset) | 8), 63 - __builtin_clzll(bytes - offset));
    visit(offset, kTypes[log2]);
    offset += uint64_t{1} << log2;
  }
}

void AccessLocal(Core& core, uint64_t address, uint64_t bytes, bool write) {
  const Site site = SiteOfAccess(core);
  const auto holds = [&](const Local& buffer) { return address >= buffer.begin && address < buffer.end; };
  const std::vector<Local>& buffers = core.pointedAt;
  const auto found = std::find_if(buffers.rbegin(), buffers.rend(), holds);
  if (found == buffers.rend()) {
    core.Fail(FaultKind::kOutOfBounds, write ? Op::kSetValue : Op::kGetValue, site,
              "a plain pointer reaches outside its buffer",
              "check the index. A pointer from GetPhyAddr may access only the buffer of that tensor.",
              buffers.empty() ? "" : core.DescribeLocal(address, address + bytes, buffers.back().begin));
  }
  const Local buffer = *found;
  ForEachWord(address, bytes, [&](uint64_t offset, Type type) {
    const Local at(address + offset, buffer.begin, buffer.end);
    write ? StoreScalar(core, type, at, std::nullopt, site) : static_cast<void>(LoadScalar(core, type, at, site));
  });
  core.Memory().Materialized(address, address + bytes);
}

void AccessGlobal(Core& core, uint16_t allocation, bool inWindow, uint64_t address, uint64_t bytes, bool write) {
  const Site site = SiteOfAccess(core);
  DeviceMemory& device = *core.Device();
  // The checker may decide that a read gets another value than the memory holds; see checker/races/global_flags.h.
  const bool mayReplace =
      !write && core.Checker() != nullptr && core.GetLaunch().memory[allocation].role != Role::kInput;
  if (!device.IsPrepared(allocation, inWindow, mayReplace)) {
    core.RunAlone();
    device.Prepare(allocation, inWindow, mayReplace);
  }
  const uint64_t origin = inWindow ? address : reinterpret_cast<uint64_t>(core.GetLaunch().memory[allocation].data);
  core.loaded.clear();
  ForEachWord(address, bytes, [&](uint64_t offset, Type type) {
    const Global at = {address + offset, origin, false};
    if (write) return StoreScalar(core, type, at, std::nullopt, site);
    const uint64_t bits = LoadScalar(core, type, at, site);
    core.loaded.append(reinterpret_cast<const char*>(&bits), SizeOf(type));
  });
  if (write && device.IsReadByPointer(allocation)) core.RunAlone();
  if (mayReplace) core.ShowLoaded(reinterpret_cast<char*>(address));
}

// Finds the allocation for an address that is in no window, such as one from aclrtMalloc or from a list of tensors. An
// address just outside an allocation may be the host's own memory. It counts only if the kernel gets no windows, or has
// already used such a pointer for this allocation.
std::optional<uint16_t> AllocationNear(Core& core, uint64_t address) {
  constexpr uint64_t kNearBytes = 2048;
  const std::vector<Allocation>& memory = core.GetLaunch().memory;
  std::optional<uint16_t> near;
  for (size_t i = 0; &memory[i] != &core.Device()->Constants(); ++i) {
    const uint64_t offset = address - reinterpret_cast<uint64_t>(memory[i].data);
    if (offset < memory[i].bytes) return core.lastPointedAllocation = i;
    if (offset + kNearBytes < memory[i].bytes + (2 * kNearBytes) &&
        (!core.Device()->HasWindows() || core.lastPointedAllocation == i))
      near = i;
  }
  return near;
}

void Access(Core& core, const volatile void* pointer, uint64_t bytes, bool write) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  DeviceMemory* const device = core.Device();
  if (device == nullptr || bytes == 0) return;
  core.RestoreShown();
  const uint64_t local = address - reinterpret_cast<uint64_t>(core.Memory().Bytes());
  if (local + AlignedMapping::kMarginBytes < kUbBytes + (2 * AlignedMapping::kMarginBytes))
    return AccessLocal(core, local, bytes, write);
  if (const int window = device->WindowAt(address); window >= 0)
    return AccessGlobal(core, window, true, address, bytes, write);
  if (const auto allocation = AllocationNear(core, address))
    return AccessGlobal(core, *allocation, false, address, bytes, write);
  if (write && !core.InStack(pointer)) core.loop.NoteOtherState();
}

}  // namespace

void* UbPointer(uint32_t address, uint32_t begin, uint32_t end) {
  return OnCore([&](Core& core) -> void* {
    const Local buffer(address, begin, std::min(end, core.GetOptions().chip.ubBytes));
    const auto same = [&](const Local& other) { return other.begin == buffer.begin && other.end == buffer.end; };
    const auto known = std::find_if(core.pointedAt.begin(), core.pointedAt.end(), same);
    known == core.pointedAt.end() ? core.pointedAt.push_back(buffer) : std::swap(*known, core.pointedAt.back());
    return core.Memory().Bytes() + address;
  });
}

void* DevicePointer(const volatile void* host) {
  return OnCore([&](Core& core) {
    const auto address = reinterpret_cast<uint64_t>(host);
    return reinterpret_cast<void*>(core.Device() != nullptr ? core.Device()->InWindow(address) : address);
  });
}

void NoteEntry(const void* function) {
  OnCore([&](Core& core) { core.entry = static_cast<const char*>(function); });
}

void OnAccess(const volatile void* address, size_t bytes, bool write) {
  if (Core::Running() != nullptr) OnCore([&](Core& core) { Access(core, address, bytes, write); });
}

void* WriteBytes(void* to, const void* from, int value, size_t bytes) {
  if (Core::Running() != nullptr) {
    OnCore([&](Core& core) {
      Access(core, to, bytes, true);
      if (from != nullptr) Access(core, from, bytes, false);
    });
  }
  return from != nullptr ? std::memmove(to, from, bytes) : std::memset(to, value, bytes);
}

void OnDeepStack() {
  if (Core::Running() == nullptr) return;
  OnCore([](Core& core) {
    if (!core.InStack(core.callFrame)) return;
    core.Fail(FaultKind::kOutOfBounds, Op::kScalarOp, {},
              Text("the kernel needs more than the device's ", kStackBytes / 1024, " KiB of stack"),
              "keep large arrays in the unified buffer, and pass large objects by reference.",
              Text(core.StackDepth(), " bytes of stack"));
  });
}

}  // namespace ascend_sim
