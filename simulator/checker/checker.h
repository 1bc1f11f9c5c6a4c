// Finds races and garbage. Every member may throw Fault.
#pragma once

#include <memory>

#include "ascend_sim/launch.h"
#include "machine/instruction.h"

namespace ascend_sim {

class Core;

// What all the cores of one launch share.
class LaunchChecker {
 public:
  LaunchChecker(const Launch& /*launch*/, const Options& /*options*/) {}

  // No core is running during these two.
  void AtBarrier() {}  // every core has reached SyncAll
  void AtEnd() {}      // every core has ended
};

// One core's state. It is pooled with its core, so Start must be cheap.
class CoreChecker {
 public:
  void Start(Core& /*core*/, LaunchChecker& /*launch*/) {}
  // Called before the instruction runs.
  void See(const Instruction& /*instruction*/) {}
  // The lanes of `region` are about to steer `instruction`, which has no regions yet: offsets, or a pattern.
  void RequireInitialized(const Instruction& /*instruction*/, const Region& /*region*/) {}
  uint64_t Observe(const Instruction& /*instruction*/, uint64_t bits) { return bits; }
  void Finish() {}
};

// Hides chosen instructions from the checker, the clock and the executor. Flags and barriers still keep their books,
// so a hidden wait loses its ordering and nothing else.
class Mutator {
 public:
  bool Suppresses(const Instruction& /*instruction*/) { return false; }
};

}  // namespace ascend_sim
