// Passes each instruction of one core to the checks that apply to it.
#pragma once

#include <optional>

#include "checker/launch_state.h"
#include "checker/sharing/shared_checks.h"
#include "state/loop_watch.h"

namespace ascend_sim::checker {

// CoreChecker describes the public members.
class CoreCheckerImpl {
 public:
  CoreCheckerImpl();

  void Start(CoreState& core, LaunchState& launch);
  void OnInstruction(const Instruction& instruction);
  uint64_t OnScalarLoad(const Instruction& instruction, uint64_t bits);
  void RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome);
  bool HoldsGarbage(const Region& region);
  void Finish();
  std::shared_ptr<const Release> MakeRelease(Pipe pipe);
  void Acquire(const std::vector<const Release*>& releases);
  void BeforeWait() { shared_.Abandon(); }
  void OnLoopGoesOn() { log_->loopWentOn = true; }
  void BetweenRounds();

 private:
  // A load that may have read a global flag.
  struct FlagLoad {
    GlobalFlags::Load load;
    LoopWatch::Poll poll;
  };
  // An inbound copy of that kind, and the address in the unified buffer that it went to.
  struct FlagCopy {
    FlagLoad from;
    uint64_t to;
  };

  void OnControl(const Instruction& instruction);
  void FinishFlagCopyFirst(const Instruction& instruction);
  void OnSync(const Instruction& instruction);
  void OnLocalAccess(const Instruction& instruction);
  void OnTransfer(const Instruction& instruction);
  void OnGlobalAccess(const Instruction& instruction, const Region& host, bool write);
  void FlushCache(const Instruction& instruction);
  // Returns this core's own record of garbage, for a use that other cores cannot share.
  Propagation& OwnGarbage() {
    shared_.Abandon();
    return local_.propagation;
  }

  // These are in global_garbage.cpp.
  void CheckUnwritten(const Instruction& instruction, const Access& access);
  Range FirstUnwritten(Range bytes);
  void LoadFromWorkspace(const Instruction& instruction, const Region& host, const Access& access);
  void StoreToWorkspace(const Instruction& instruction, const Region& host);
  void RecordGlobalGarbage(const Access& access, Range bytes, bool stored);

  // These are in core_waits.cpp.
  bool MayBeFlag(const Instruction& instruction, const Region& region, uint64_t largest);
  FlagLoad DescribeLoad(const Region& host, uint64_t loadedAt) const;
  void Load(const FlagLoad& flag, uint8_t* data);

  CoreState* core_ = nullptr;
  CoreRaces* launch_ = nullptr;
  WorkspaceGarbage* workspace_ = nullptr;
  CoreLog* log_ = nullptr;
  std::optional<FlagCopy> flagCopy_;
  uint64_t globalWrites_ = 0;
  uint64_t garbageLoad_ = 0;    // the number of the latest instruction that has read garbage in global memory
  uint64_t publishedUpTo_ = 0;  // the latest instruction whose writes BetweenRounds has seen
  // The global memory that this core has written, up to instruction writtenUpTo_. It is updated only when it is needed.
  ByteSet written_;
  uint64_t writtenUpTo_ = 0;
  LocalChecks local_;
  SharedChecks shared_{local_};
};

}  // namespace ascend_sim::checker
