// The global memory of a launch of a user's kernel, as the kernel's pointers see it.
//
// The arrays of a launch may lie side by side on the host, so an address does not say which argument it came from. The
// kernel therefore gets other addresses. Each argument has a window, which is a range of addresses with a wide gap on
// each side:
//
//   host      [   x   ][   y   ]
//   windows   ......[   x   ]..............[   y   ]......
//
// A window has no memory at first. Copies, GetValue and SetValue translate its addresses, so a kernel that uses only
// tensors copies nothing. When a plain pointer first touches an argument, the argument is moved into its window, and
// the launch's Allocation then points there. It is copied back when the launch ends.
#pragma once

#include <cstdint>
#include <shared_mutex>
#include <vector>

#include "arch/region.h"
#include "ascend_sim/launch.h"

namespace ascend_sim {

class DeviceMemory {
 public:
  // This changes `launch` as arguments move.
  explicit DeviceMemory(Launch& launch);
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  // Returns the address in a window for an address in an argument. Any other address is returned as it is.
  uint64_t InWindow(uint64_t host) const;
  bool HasWindows() const { return reserved_ != nullptr; }

  // Returns the allocation whose window, or the gap around it, contains `address`. If there is none, it returns -1.
  int WindowAt(uint64_t address) const {
    const uint64_t unit = (address - reinterpret_cast<uint64_t>(reserved_)) >> gapBits_;
    return unit < owners_.size() ? owners_[unit] : -1;
  }
  // Returns where the bytes of that address are now.
  uint64_t FromWindow(uint16_t allocation, uint64_t address) const {
    return address - slots_[allocation].window + reinterpret_cast<uint64_t>(launch_.memory[allocation].data);
  }
  // Returns where the bytes are now that were at this address of the host when the launch began.
  uint64_t Follow(uint64_t host) const;
  void Follow(Region& region) const {
    if (!anyMoved_ || region.space != Space::kGlobal) return;
    const uint64_t distance = Follow(region.address) - region.address;
    region.address += distance;
    region.end += distance;
  }

  // A kernel may define constant tables in global memory. Here they lie in its library, so the launch gets one more
  // allocation for the part of that library which has been read.
  const Allocation& Constants() const { return launch_.memory.back(); }
  // Makes that allocation reach to `end`. Returns false if the bytes are in no library. No other core may be running.
  bool ExtendConstants(uint64_t begin, uint64_t end);

  // Whether a plain pointer can access the allocation without a call of Prepare.
  bool IsPrepared(uint16_t allocation, bool inWindow, bool read) const {
    return (!inWindow || slots_[allocation].moved) && (!read || slots_[allocation].readByPointer);
  }
  // No other core may be running.
  void Prepare(uint16_t allocation, bool inWindow, bool read);
  bool IsReadByPointer(uint16_t allocation) const { return slots_[allocation].readByPointer; }

  // A running core holds this lock as a shared one. It holds it alone while it needs the other cores to stand still.
  std::shared_mutex running;

 private:
  class Reservation;
  struct Slot {
    uint64_t host;
    uint64_t window = 0;
    bool moved = false;
    bool readByPointer = false;
  };

  void CreateWindows();

  Launch& launch_;
  std::vector<Slot> slots_;  // one for each allocation
  uint8_t* reserved_ = nullptr;
  uint32_t gapBits_ = 0;          // The gap on each side of a window has 2 to this power bytes.
  std::vector<uint16_t> owners_;  // the allocation for each part of that size in the reserved addresses
  bool anyMoved_ = false;
};

}  // namespace ascend_sim
