// Order between cores that comes from a flag in global memory: one core writes it, and another polls it.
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

// A poll that finds its flag already set looks just like a read that races. To tell them apart however the cores were
// scheduled, a core's first load after another core's write is given the old value, as it may be on a device. A core
// that then loads the same bytes again, with no write between, is polling, and learns all that the writer knew. A core
// that does not has raced.
//
// Only a small write of integers can be a flag. Everything here lasts until the next SyncAll.
class GlobalFlags {
 public:
  static constexpr uint64_t kMaxFlagBytes = 256;

  void Reset();

  // Before `write` lands at `host`. `known` is what is over on its core by then.
  void RecordWrite(uint32_t core, const Access& write, const uint8_t* host, const VectorClock& known);

  // Adds the instructions of `pipe` up to which other cores know, or may yet learn, that this core has come.
  void AddSyncPoints(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers);

  // False if no flag can have been written there.
  bool Near(Range bytes) const { return bytes.begin < highest_ && lowest_ < bytes.end; }

  struct LoadTime {
    uint64_t number;  // of the instruction
    uint64_t pass;    // loads in the same pass count as one
    uint64_t writes;  // how many the core has made to global memory
  };
  // `data` has just been loaded from `bytes`. Either
  // turns `data` back to its old value, or returns true because the core has learnt something.
  bool Load(uint32_t core, LoadTime now, Range bytes, uint8_t* data);

  // The rest are for when no core is running.
  bool AnyPolled() const { return !polled_.Empty(); }
  bool Polled(Range bytes) const { return polled_.FirstNotIn(bytes) == bytes.end; }
  bool Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, const Access& late) const;

 private:
  static constexpr size_t kMaxWritesPerCore = 1024;  // remembered for each core
  static constexpr uint32_t kMaxStalePasses = 4;     // so that a loop that writes as it spins still ends

  struct KnownProgress {
    uint64_t lastWrite = 0;
    VectorClock clock;
  };
  using Knowledge = std::shared_ptr<const std::map<uint32_t, KnownProgress>>;  // by core

  struct FlagWrite {
    uint32_t core;
    uint64_t number;
    uint64_t order;  // among all signals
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
    std::vector<std::pair<uint64_t, Knowledge>> history;  // from which instruction on it knew what
    std::map<uint64_t, StaleLoad> staleLoads;             // by address
    std::deque<Table::iterator> writes;
    std::vector<VectorClock> polledClocks;  // of its posts that were polled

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
