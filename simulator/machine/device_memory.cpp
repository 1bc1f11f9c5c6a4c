#include "machine/device_memory.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>

namespace ascend_sim {

// Addresses with no memory behind them. A thread keeps them for its next launch, to save two system calls.
class DeviceMemory::Reservation {
 public:
  Reservation() = default;
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { Release(); }

  static Reservation& OfThread() {
    thread_local Reservation reservation;
    return reservation;
  }

  // Returns null if the system refuses.
  uint8_t* AtLeast(uint64_t bytes) {
    if (bytes > bytes_) {
      Release();
      void* const start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (start == MAP_FAILED) return nullptr;
      start_ = static_cast<uint8_t*>(start);
      bytes_ = bytes;
    }
    return start_;
  }

  void Release() {
    if (bytes_ != 0) munmap(start_, bytes_);
    bytes_ = 0;
  }

 private:
  uint8_t* start_ = nullptr;
  uint64_t bytes_ = 0;
};

DeviceMemory::DeviceMemory(Launch& launch) : launch_(launch) {
  launch.memory.push_back({"the kernel's constants", nullptr, 0, Role::kInput});
  slots_.reserve(launch.memory.size());
  for (const Allocation& allocation : launch.memory) slots_.push_back({reinterpret_cast<uint64_t>(allocation.data)});
  if (!launch.keepsAddresses) CreateWindows();
}

DeviceMemory::~DeviceMemory() {
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Allocation& allocation = launch_.memory[i];
    if (slots_[i].moved && allocation.role != Role::kInput)
      std::memcpy(reinterpret_cast<void*>(slots_[i].host), allocation.data, allocation.bytes);
  }
  if (anyMoved_) Reservation::OfThread().Release();
}

void DeviceMemory::CreateWindows() {
  // A gap of 4 GiB catches any 32-bit offset in bytes. A process whose addresses are limited gets smaller gaps.
  constexpr uint32_t kSmallestGapBits = 20;
  owners_.reserve(3 * slots_.size());
  for (gapBits_ = 36; reserved_ == nullptr;) {
    if (gapBits_ == kSmallestGapBits) throw std::bad_alloc();
    gapBits_ -= 4;
    owners_.clear();
    for (size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].window = (owners_.size() + 1) << gapBits_;
      owners_.insert(owners_.end(), 3 + (launch_.memory[i].bytes >> gapBits_), i);
    }
    reserved_ = Reservation::OfThread().AtLeast(owners_.size() << gapBits_);
  }
  for (Slot& slot : slots_) slot.window += reinterpret_cast<uint64_t>(reserved_);
}

uint64_t DeviceMemory::InWindow(uint64_t host) const {
  if (!HasWindows()) return host;
  std::optional<uint64_t> empty;
  for (size_t i = 0; i + 1 < slots_.size() && host != 0; ++i) {
    if (host - slots_[i].host < launch_.memory[i].bytes) return slots_[i].window + (host - slots_[i].host);
    if (host == slots_[i].host) empty = slots_[i].window;
  }
  return empty.value_or(host);
}

uint64_t DeviceMemory::Follow(uint64_t host) const {
  for (size_t i = 0; anyMoved_ && i < slots_.size(); ++i) {
    if (slots_[i].moved && host - slots_[i].host < launch_.memory[i].bytes)
      return slots_[i].window + (host - slots_[i].host);
  }
  return host;
}

bool DeviceMemory::ExtendConstants(uint64_t begin, uint64_t end) {
  // In a whole program, such an address is more likely the host's own data, given to the kernel by mistake.
  Dl_info first;
  Dl_info last;
  if (!HasWindows() || dladdr(reinterpret_cast<void*>(begin), &first) == 0 ||
      dladdr(reinterpret_cast<void*>(end - 1), &last) == 0 || first.dli_fbase != last.dli_fbase)
    return false;
  Allocation& constants = launch_.memory.back();
  if (constants.data != nullptr && constants.data != first.dli_fbase) return false;
  constants.data = first.dli_fbase;
  constants.bytes = std::max<size_t>(constants.bytes, end - reinterpret_cast<uint64_t>(constants.data));
  return true;
}

void DeviceMemory::Prepare(uint16_t allocation, bool inWindow, bool read) {
  Slot& slot = slots_[allocation];
  slot.readByPointer = slot.readByPointer || read;
  if (!inWindow || slot.moved) return;
  Allocation& moving = launch_.memory[allocation];
  void* const window = reinterpret_cast<void*>(slot.window);
  // The executor's routines may read a little beyond an operand.
  if (mprotect(window, moving.bytes + kRepeatBytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  moving.data = std::memcpy(window, moving.data, moving.bytes);
  slot.moved = anyMoved_ = true;
}

}  // namespace ascend_sim
