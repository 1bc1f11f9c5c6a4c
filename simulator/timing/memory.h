// The memory that all cores share: an L2 cache in front of HBM.
#pragma once

#include <cstdint>
#include <vector>

#include "timing/log.h"

namespace ascend_sim::timing {

// Tracks which 128 B sectors are cached. It writes back, and evicts the least recently used 8 KiB page.
class Cache {
 public:
  static constexpr uint32_t kSectorBytes = 128;

  Cache(const std::vector<LoggedAllocation>& memory, uint64_t capacityBytes);

  // Loads bytes [begin, end) of an allocation into the cache. Returns how many sectors were missing.
  uint64_t Touch(uint16_t allocation, uint64_t begin, uint64_t end, bool write);
  // Evicts what no longer fits. Returns how many sectors had to be written back.
  uint64_t Evict();

 private:
  // The pages that have any sector in the cache form a circular list, by time of last use. Page 0 is the list's
  // sentinel, and its `newer` is the oldest page.
  struct Page {
    uint64_t present;
    uint64_t dirty;
    uint32_t older;
    uint32_t newer;
  };

  void Unlink(uint32_t index);
  void MakeNewest(uint32_t index);

  std::vector<Page> pages_;
  std::vector<uint32_t> firstPage_;  // of each allocation
  uint64_t capacity_;                // in sectors, like used_
  uint64_t used_ = 0;
};

// The progress of one copy.
struct Transfer {
  const LoggedCopy* bursts = nullptr;
  bool write = false;
  uint32_t core = 0;
  uint32_t burst = 0;
  uint32_t byte = 0;  // of that burst
  bool missed = false;

  bool Done() const { return burst == bursts->count; }
};

// The chip serves the bursts that touch one 512 B line in turn. This remembers the latest burst of recent lines.
class LineTurns {
 public:
  struct Turn {
    uint32_t core;
    bool holdsOwnCore;  // Otherwise, only other cores must wait for it.
    double cycles;
  };

  // Returns when a burst of bytes [begin, end) gets its lines, which is no earlier than `now`.
  double Take(uint16_t allocation, uint64_t begin, uint64_t end, double now, const Turn& turn);

 private:
  static constexpr int kSlotBits = 12;

  // The line is taken without a break from `taken` until `free`. That may lie in the future, because all bursts of a
  // piece take their turns at once.
  struct Slot {
    uint64_t line = 0;
    double taken = 0;
    double free = 0;
    uint32_t exemptCore = 0;
  };

  Slot& SlotOf(uint64_t line) { return slots_[line * 0x9E3779B97F4A7C15 >> (64 - kSlotBits)]; }

  std::vector<Slot> slots_{1U << kSlotBits};
};

class SharedMemory {
 public:
  explicit SharedMemory(const LaunchLog& log);

  // Moves the next piece of a copy, starting at `now`, and returns when both its core's port and the shared memory have
  // handled it. Calls must come in order of time.
  double MovePiece(Transfer& transfer, double now);

  MemoryProfile Totals() const;

 private:
  // In bytes, rounded up to whole requests.
  struct Traffic {
    uint64_t cached = 0;    // hits and writes
    uint64_t missed = 0;    // reads that fill the cache
    uint64_t bypassed = 0;  // reads that do not
    bool unaligned = false;
    double nextBurst = 0;  // the earliest time for the next burst, after any waits for lines
  };

  void Request(Transfer& transfer, Traffic& traffic);
  void TakeTurn(const Transfer& transfer, uint64_t begin, uint64_t end, Traffic& traffic);
  double PortCycles(const Traffic& traffic, bool write) const;
  double Serve(const Traffic& traffic, double now);

  // A resource that serves requests in the order of their arrival.
  struct Server {
    double free = 0;
    double busy = 0;

    double Take(double now, double cycles);
  };

  const Model& model_;
  Cache cache_;
  LineTurns lines_;
  Server hbm_;
  Server l2_;
  Server fill_;  // the path from HBM into the cache; hits and writes occupy it too
  MemoryProfile totals_;
};

}  // namespace ascend_sim::timing
