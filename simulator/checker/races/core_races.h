// What the cores of a launch did to global memory, compared once for each SyncAll and once at the end.
#pragma once

#include <vector>

#include "checker/races/address_space.h"
#include "checker/races/global_flags.h"
#include "checker/races/scalar_cache.h"

namespace ascend_sim::checker {

// One core's share. Only that core touches it while any is running.
struct alignas(64) CoreLog {
  std::vector<Access> accesses;  // since the last barrier
  ScalarCache cache;
  ScalarCache unflushed;  // its changed lines at the last barrier
  bool atBarrier = false;
  ReportedInstruction last{};  // stands for the core where no access of its is to blame
};

class CoreRaces {
 public:
  void Start(const Launch& launch);

  const AddressSpace& Addresses() const { return addresses_; }
  CoreLog& Log(uint32_t core) { return logs_[core]; }
  GlobalFlags& Flags() { return globalFlags_; }
  // What was written before the last barrier.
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
  void RequireWritten(uint16_t output) const;
  [[noreturn, gnu::cold]] void Fail(uint32_t core, const Access& access, uint32_t otherCore, const Access& other,
                                    Range bytes, bool onlyLine) const;

  const Launch* launch_ = nullptr;
  uint32_t cores_ = 0;
  AddressSpace addresses_;
  std::vector<CoreLog> logs_;
  GlobalFlags globalFlags_;
  ByteSet written_;
  ByteSet plain_;   // while comparing: the cores' ordinary writes so far
  ByteSet atomic_;  // and their atomic ones
  ByteSet scratch_;
  bool mixedAtomics_ = false;
};

}  // namespace ascend_sim::checker
