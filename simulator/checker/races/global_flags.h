// Tracks global flags. A global flag is a few integers in global memory that one core writes and another core polls.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "checker/races/core_order.h"

namespace ascend_sim::checker {

// A poll that succeeds at its first read looks exactly like a read that races, and the verdict must not depend on which
// core the host ran first. So a core gets the old value for as long as it can go on with it, as it may on a device:
//
//   core 0: writes data, then writes flag = 1
//   core 1: while (read flag != 1) {}    gets 0 again and again, until the core is paused because it is in a loop
//           ... in the next round ...    gets 1, and acquires what core 0 knew
//
// A core that leaves its loop by itself, such as `for (i = 0; i < 3; ++i) sum += read flag`, has raced.
//
// To give old values, this class keeps what each small write of integers has replaced, until the next SyncAll.
class GlobalFlags {
 public:
  static constexpr uint64_t kMaxFlagBytes = 256;

  // One write, or several from one core in one round. No core can see the difference, because a core sees only writes
  // of earlier rounds.
  struct Write {
    Range bytes;
    uint64_t round;
    uint32_t line;
    bool atomic;
    uint64_t ordinal;  // among the writes of its core to global memory; that of the latest, if there are several
    Release release;
    std::vector<uint8_t> before;
    uint64_t order = 0;  // among the entries of all cores
  };

  void Reset(uint32_t cores);

  // Call this before the write changes the memory at `host`. `before` and `order` are filled in here.
  void RecordWrite(Write write, const uint8_t* host);

  // Adds the instruction numbers on one pipe of `core` that other cores may learn from its flags.
  void AddSyncPoints(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers) const;

  // Returns false only if no flag has been written in these bytes.
  bool Near(Range bytes) const { return bytes.begin < highest_ && lowest_ < bytes.end; }

  struct Load {
    uint32_t core;
    uint64_t number;  // of the instruction
    Range bytes;
    uint64_t seesRoundsBefore;  // 0 unless the core is polling these bytes
  };
  // Call this after `data` has been loaded. It undoes, in `data`, the writes that the core must not see yet. It returns
  // whether the core has acquired any write.
  bool OnLoad(const Load& load, CoreOrder& order, uint8_t* data);

 private:
  void Index(Write& write, uint64_t from);
  bool Merge(Write& write, const uint8_t* host);

  std::mutex mutex_;
  std::atomic<uint64_t> lowest_{UINT64_MAX};
  std::atomic<uint64_t> highest_{0};
  uint64_t entries_ = 0;
  std::vector<std::deque<Write>> writes_;                      // by core
  std::unordered_map<uint64_t, std::vector<Write*>> byBlock_;  // by address / kBlockBytes; oldest first
};

}  // namespace ascend_sim::checker
