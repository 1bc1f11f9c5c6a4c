// Turns a kernel's crash or endless loop into a fault, so that the process survives.
#pragma once

#include "ascend_sim/basics.h"

namespace ascend_sim {

// While a Guard exists, a launch ends with a Fault if its kernel gets a fatal signal, or runs for seconds without
// issuing an instruction. A signal outside a kernel goes to the handler that was installed before. The guard uses the
// timer ITIMER_VIRTUAL.
class ASCEND_SIM_API Guard {
 public:
  static constexpr int kTicksPerSecond = 10;

  Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  // Call it at the start of each block, so that a stack overflow can be reported too.
  static void PrepareThread();

  // `open` is called first for each access to a protected page. If it returns true, the access is tried again.
  static void SetPageOpener(bool (*open)(const void* address));
};

}  // namespace ascend_sim
