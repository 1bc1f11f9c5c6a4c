// The checker finds races and uses of garbage, which is data that nothing has written. It logs them, and the
// kernel goes on.
#pragma once

#include <memory>
#include <vector>

#include "arch/instruction.h"
#include "ascend_sim/launch.h"

namespace ascend_sim {

class CoreState;
class FaultLog;

namespace checker {
struct LaunchState;
struct Release;
class CoreCheckerImpl;
}  // namespace checker

// The checker's state that all cores of one launch share. Its memory is reused for the thread's next launch.
class LaunchChecker {
 public:
  // Races between cores go to `faults`. The launch runs on `threads` threads of the host.
  LaunchChecker(const Launch& launch, const Options& options, unsigned threads, FaultLog& faults);
  ~LaunchChecker();

  // No core may be running while these are called.
  void BetweenRounds();  // some cores wait for others, and are about to go on
  void AtBarrier();      // every core has reached SyncAll
  void AtEnd();          // every core has ended

 private:
  friend class CoreChecker;
  std::unique_ptr<checker::LaunchState> state_;
};

// The checker's state for one core. It is reused together with its core, so Start allocates nothing.
class CoreChecker {
 public:
  CoreChecker();
  ~CoreChecker();

  void Start(CoreState& core, LaunchChecker& launch);
  // Called before the instruction runs.
  void OnInstruction(const Instruction& instruction);
  // Called after a GetValue has read `bits`. Returns the value that the kernel gets. That may be an older one; see
  // races/global_flags.h.
  uint64_t OnScalarLoad(const Instruction& instruction, uint64_t bits);
  // Checks data that steers an instruction, such as the offsets of a gather, before it is used. `instruction` has no
  // regions yet. The report says "garbage" and then `outcome`.
  void RequireInitialized(const Instruction& instruction, const Region& region,
                          const char* outcome = "is used as an offset");
  // Whether any bit of these bytes is garbage. The region must be one row.
  bool HoldsGarbage(const Region& region);
  void Finish();

  // ---- Waits for other cores

  // Called before the core stops for the rest of a round.
  void BeforeWait();
  // Called after a CrossCoreSet. Returns what the cores that wait for it must pass to Acquire.
  std::shared_ptr<const checker::Release> MakeRelease(Pipe pipe);
  void Acquire(const std::vector<const checker::Release*>& releases);
  // Called when a loop that may have been a poll goes on, although it has got the new values.
  void OnLoopGoesOn();
  // Called for a core that waits, together with LaunchChecker::BetweenRounds.
  void BetweenRounds();

 private:
  std::unique_ptr<checker::CoreCheckerImpl> impl_;
};

}  // namespace ascend_sim
