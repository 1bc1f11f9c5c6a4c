// Keeps a kernel that crashes or spins from taking its process with it.
#pragma once

#include "ascend_sim/basics.h"

namespace ascend_sim {

// While one lives, a kernel that gets a fatal signal, or computes for seconds without one instruction, ends its launch
// with a Fault. Signals outside kernels go to the handlers that were there before. It uses ITIMER_VIRTUAL.
class ASCEND_SIM_API Guard {
 public:
  Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  // Call it at the start of each block, so that a stack overflow can be reported too.
  static void PrepareThread();
};

}  // namespace ascend_sim
