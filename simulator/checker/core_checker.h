// Passes each instruction of one core to the checks that apply to it.
#pragma once

#include <optional>

#include "checker/races/core_races.h"
#include "checker/races/pipe_races.h"
#include "checker/uninitialized/propagation.h"

namespace ascend_sim::checker {

// CoreChecker describes the public members.
class CoreCheckerImpl {
 public:
  CoreCheckerImpl();

  void Start(CoreState& core, CoreRaces& launch);
  void OnInstruction(const Instruction& instruction);
  uint64_t OnScalarLoad(const Instruction& instruction, uint64_t bits);
  void RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome);
  void Finish();

 private:
  // An inbound copy that may have read a global flag.
  struct FlagCopy {
    Range from;
    Range to;
    uint64_t number;
  };

  void OnControl(const Instruction& instruction);
  void OnTransposeRows(const Instruction& instruction);
  void FinishFlagCopyFirst(const Instruction& instruction);
  void OnVector(const Instruction& instruction);
  void OnVector(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads);
  void OnTransfer(const Instruction& instruction);
  void OnGlobalAccess(const Instruction& instruction, const Region& host, bool write);
  void FlushCache(const Instruction& instruction);
  void CheckUnwrittenGlobal(const Instruction& instruction, const Access& access);
  Range FirstUnwritten(Range bytes);
  bool MayBeFlag(const Instruction& instruction, const Region& region, uint64_t largest);
  void Load(uint64_t number, uint64_t pass, Range bytes, uint8_t* data);

  CoreState* core_ = nullptr;
  CoreRaces* launch_ = nullptr;
  CoreLog* log_ = nullptr;
  std::optional<FlagCopy> flagCopy_;
  uint64_t scalarReads_ = 0;
  uint64_t globalWrites_ = 0;
  bool polled_ = false;  // whether the core has polled a global flag since the last SyncAll
  // The global memory that this core has written, up to instruction writtenUpTo_. It is updated only when it is needed.
  ByteSet written_;
  uint64_t writtenUpTo_ = 0;
  PipeRaces races_;
  Propagation propagation_;
};

}  // namespace ascend_sim::checker
