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
  ScalarCache cache;
  ScalarCache unflushed;  // the cache lines that it had written but not flushed at the last barrier
  bool atBarrier = false;
  ReportedInstruction last{};  // A report names this instruction if no access of the core is involved.
};

class CoreRaces {
 public:
  void Start(const Launch& launch, FaultLog& faults);

  const AddressSpace& Addresses() const { return addresses_; }
  CoreLog& Log(uint32_t core) { return logs_[core]; }
  GlobalFlags& Flags() { return globalFlags_; }
  // Returns the bytes of outputs and of the workspace that were written before the last barrier.
  const ByteSet& Written() const { return written_; }

  void AtBarrier();
  void AtEnd();

  [[noreturn, gnu::cold]] void Fail(const CacheConflict& conflict) const;

 private:
  void CompareCores();
  void CompareWithEarlier(uint32_t core, bool backwards);
  void RequireNoRace(uint32_t core, const Access& access);
  void CompareCaches(ScalarCache CoreLog::* lines);
  void KeepWrites();
  void ReportUse(const Access& access) const;
  void RequireWritten(uint16_t output) const;
  [[noreturn, gnu::cold]] void Fail(uint32_t core, const Access& access, uint32_t otherCore, const Access& other,
                                    Range bytes, bool onlyLine) const;

  const Launch* launch_ = nullptr;
  uint32_t cores_ = 0;
  AddressSpace addresses_;
  std::vector<CoreLog> logs_;
  GlobalFlags globalFlags_;
  ByteSet written_;
  ByteSet plain_;   // During a comparison, this holds the ordinary writes of the cores so far.
  ByteSet atomic_;  // This holds their atomic writes.
  ByteSet scratch_;
  bool mixedAtomics_ = false;
};

}  // namespace ascend_sim::checker
