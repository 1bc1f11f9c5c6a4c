// Finds races between cores. Each core logs its accesses to global memory. The logs are compared at each SyncAll and at
// the end of the launch.
#pragma once

#include <vector>

#include "checker/races/address_space.h"
#include "checker/races/global_flags.h"
#include "checker/races/scalar_cache.h"
#include "state/fault_log.h"

namespace ascend_sim::checker {

// The log of one core. While cores are running, only that core touches it.
struct alignas(64) CoreLog {
  std::vector<Access> accesses;  // since the last barrier
  size_t published = 0;          // how many of them CoreRaces::Publish has seen
  ScalarCache cache;
  ScalarCache unflushed;  // the cache lines that it had written but not flushed at the last barrier
  CoreOrder order;
  std::vector<Range> polled;  // the global flags that it has polled, which other cores may write at any time
  // The flags of a loop that may be a poll, or may only be long. They count as polled unless the loop went on although
  // it had got their new values.
  std::vector<Range> perhapsPolled;
  bool loopWentOn = false;
  bool atBarrier = false;
  ReportedInstruction last{};  // A report names this instruction if no access of the core is involved.

  // Forgets what lasts only until the next barrier.
  void ClearSinceBarrier();
};

// Writes the report for a conflict in a scalar cache.
Report Describe(const CacheConflict& conflict, const AddressSpace& addresses);

class CoreRaces {
 public:
  void Start(const Launch& launch, FaultLog& faults);

  const AddressSpace& Addresses() const { return addresses_; }
  CoreLog& Log(uint32_t core) { return logs_[core]; }
  GlobalFlags& Flags() { return globalFlags_; }
  // Returns the bytes of outputs and of the workspace that were written before the last barrier.
  const ByteSet& Written() const { return written_; }
  // Returns those that were written since then, in earlier rounds. It is kept only while cores wait for each other.
  const ByteSet& Published() const { return published_; }

  // No core may be running while these are called.
  void Publish(const Access& write);
  void PublishLogs();
  void AtBarrier();
  void AtEnd();

 private:
  // One write of one core. `reach` is the highest end of the entries up to this one.
  struct IndexedWrite {
    Range bounds;
    uint64_t reach;
    uint32_t core;
    const Access* access;
  };

  void CompareCores();
  void CompareWithEarlier(uint32_t core, bool backwards);
  void IndexWrites();
  void FindRaces(uint32_t core, const Access& access, bool backwards);
  bool Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, uint64_t lateNumber) const;
  void CompareCaches(ScalarCache CoreLog::* lines);
  void KeepWrites();
  void ReportUse(const Access& access) const;
  void CheckWritten(uint16_t output);
  Report DescribeRace(uint32_t core, const Access& access, uint32_t otherCore, const Access& other, Range bytes,
                      bool onlyLine) const;

  const Launch* launch_ = nullptr;
  FaultLog* faults_ = nullptr;
  uint32_t cores_ = 0;
  uint64_t occasions_ = 0;  // numbers the accesses that have been searched for races
  bool anyWrite_ = false;
  AddressSpace addresses_;
  std::vector<CoreLog> logs_;
  GlobalFlags globalFlags_;
  ByteSet written_;
  ByteSet published_;
  ByteSet polled_;  // During a comparison, this holds the flags that any core has polled.
  ByteSet plain_;   // This holds the ordinary writes of the cores so far.
  ByteSet atomic_;  // This holds their atomic writes.
  ByteSet scratch_;
  std::vector<IndexedWrite> index_;  // sorted by address; built only when two cores have touched the same bytes
  bool mixedAtomics_ = false;
};

}  // namespace ascend_sim::checker
