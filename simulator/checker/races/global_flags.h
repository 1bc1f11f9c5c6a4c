// Tracks the ordering that global flags create. A global flag is a small value in global memory that one core writes
// and another core polls.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "checker/races/pipe_order.h"

namespace ascend_sim::checker {

// A poll that succeeds at its first read looks exactly like a read that races. The verdict must not depend on which
// core the host ran first. So a core's first load after another core's write returns the old value, as it may on a
// device:
//
//   core 0: writes data, then writes flag = 1
//   core 1: reads flag    gets 0, the old value
//           reads flag    gets 1; core 1 is polling, so it is now ordered after core 0's writes
//
// A core that loads the same bytes again, with no write in between, is polling. It learns everything that the writer
// knew. A core that continues after the first load has raced.
//
// Only a small write of integers can be a flag. All state here is cleared at the next SyncAll.
class GlobalFlags {
 public:
  static constexpr uint64_t kMaxFlagBytes = 256;

  void Reset();

  // Call this before `write` changes the memory at `host`. `known` is the work that its core has finished by then.
  void RecordWrite(uint32_t core, const Access& write, const uint8_t* host, const VectorClock& known);

  // Adds the sync points of one pipe of `core`: the instruction numbers that other cores have learnt from its flags, or
  // may still learn.
  void AddSyncPoints(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers);

  // Returns false only if no flag has been written in these bytes.
  bool Near(Range bytes) const { return bytes.begin < highest_ && lowest_ < bytes.end; }

  struct LoadTime {
    uint64_t number;  // of the instruction
    uint64_t pass;    // Loads with the same value count as one read of the flag.
    uint64_t writes;  // how many writes to global memory the core has made
  };
  // Call this after `data` has been loaded from `bytes`. It returns true if the load completes a poll. Otherwise it may
  // replace `data` with the old value.
  bool Load(uint32_t core, LoadTime now, Range bytes, uint8_t* data);

  // The remaining functions may be called only while no core is running.
  bool AnyPolled() const { return !polled_.Empty(); }
  bool Polled(Range bytes) const { return polled_.FirstNotIn(bytes) == bytes.end; }
  bool Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, const Access& late) const;

 private:
  static constexpr size_t kMaxWritesPerCore = 1024;  // remembered for each core
  // After this many old values, a load gets the new one. So a polling loop that also writes still ends.
  static constexpr uint32_t kMaxStalePasses = 4;

  struct KnownProgress {
    uint64_t lastWrite = 0;
    VectorClock clock;
  };
  using Knowledge = std::shared_ptr<const std::map<uint32_t, KnownProgress>>;  // by core

  struct FlagWrite {
    uint32_t core;
    uint64_t number;
    uint64_t order;  // among all writes of flags
    VectorClock own;
    Knowledge others;
    std::vector<uint8_t> before;
  };
  using Table = std::multimap<uint64_t, FlagWrite>;  // by address

  struct StaleLoad {
    LoadTime last;
    uint32_t passes;
  };

  struct CoreRecord {
    // what the core knew, from each of these instructions on
    std::vector<std::pair<uint64_t, Knowledge>> history;
    std::map<uint64_t, StaleLoad> staleLoads;  // by address
    std::deque<Table::iterator> writes;
    std::vector<VectorClock> polledClocks;  // the clocks of this core's flags that another core has polled

    Knowledge Now() const { return history.empty() ? nullptr : history.back().second; }
  };

  std::vector<Table::const_iterator> UnseenWrites(uint32_t core, Range bytes);
  void Acquire(CoreRecord& record, uint64_t number, const std::vector<Table::const_iterator>& unseen);

  std::mutex mutex_;
  std::atomic<uint64_t> lowest_{UINT64_MAX};
  std::atomic<uint64_t> highest_{0};
  uint64_t writeCount_ = 0;
  Table table_;
  std::map<uint32_t, CoreRecord> cores_;
  ByteSet polled_;
};

}  // namespace ascend_sim::checker
