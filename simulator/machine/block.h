// What the scheduler knows about one block of a launch.
#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "machine/core.h"

namespace ascend_sim {

struct alignas(64) Block {
  std::unique_ptr<Core> core;        // null before the block starts and after it ends
  std::atomic<bool> runnable{true};  // The block has not stopped yet in this round.
  StopReason stop = StopReason::kYielded;
  bool ran = false;    // in this round
  bool wrote = false;  // to global memory, in this round
  std::exception_ptr error;
  FaultLog faults;                       // of this round
  std::optional<IssuePoint> untakenKey;  // as it was when the block ended

  // While the block polls, these are the hashes of its states since global memory last changed.
  std::vector<uint64_t> states;
};

}  // namespace ascend_sim
