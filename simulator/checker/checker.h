// Finds races and garbage. Every member may throw Fault.
#pragma once

#include <memory>

#include "arch/instruction.h"
#include "ascend_sim/launch.h"

namespace ascend_sim {

class CoreState;

namespace checker {
class CoreRaces;
class CoreCheckerImpl;
}  // namespace checker

// What all the cores of one launch share. Its memory is kept for the thread's next launch.
class LaunchChecker {
 public:
  LaunchChecker(const Launch& launch, const Options& options);
  ~LaunchChecker();

  // No core is running during these two.
  void AtBarrier();  // every core has reached SyncAll
  void AtEnd();      // every core has ended

 private:
  friend class CoreChecker;
  std::unique_ptr<checker::CoreRaces> races_;
};

// One core's state. It is pooled with its core, so Start is cheap.
class CoreChecker {
 public:
  CoreChecker();
  ~CoreChecker();

  void Start(CoreState& core, LaunchChecker& launch);
  // Called before the instruction runs.
  void OnInstruction(const Instruction& instruction);
  // Called after a GetValue. Gives the value that the kernel gets, which may be an older one.
  uint64_t OnScalarLoad(const Instruction& instruction, uint64_t bits);
  // The lanes of `region` are about to steer `instruction`, which has no regions yet.
  void RequireInitialized(const Instruction& instruction, const Region& region);
  void Finish();

 private:
  std::unique_ptr<checker::CoreCheckerImpl> impl_;
};

}  // namespace ascend_sim
