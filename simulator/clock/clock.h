// Logs what each core issues, to estimate the launch's time afterwards.
#pragma once

#include "ascend_sim/launch.h"
#include "machine/instruction.h"

namespace ascend_sim {

// One block's log.
class CoreClock {
 public:
  void See(const Instruction& /*instruction*/) {}
};

// Exists only while a launch runs with Options::profiler set.
class LaunchClock {
 public:
  LaunchClock(const Launch& /*launch*/, const Options& /*options*/) {}

  CoreClock& ForBlock(uint32_t /*block*/) { return core_; }
  // Every block has ended without a fault: replays the logs and gives the profiler the result.
  void Finish() {}

 private:
  CoreClock core_;
};

}  // namespace ascend_sim
