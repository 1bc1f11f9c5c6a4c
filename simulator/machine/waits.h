// Decides, between two rounds, which of the blocks that wait may go on. It also finds deadlocks between blocks.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/block.h"

namespace ascend_sim {

class Waits {
 public:
  Waits(LaunchContext& context, std::vector<Block>& blocks) : context_(context), blocks_(blocks) {}

  // Makes blocks runnable for the next round. Returns false if every block has ended. Throws a Fault if blocks wait,
  // but none can go on.
  bool Wake();

 private:
  bool WakePoller(Block& block, bool memoryChanged);
  bool WakeAtFlag(uint32_t index);
  void PassBarrier(const Block& waiting);
  Block* Find(StopReason stop);
  [[noreturn]] static void FailPoll(const Core& poller);
  [[noreturn]] void FailFlag(const Core& waiter);

  LaunchContext& context_;
  std::vector<Block>& blocks_;
  uint64_t waitingReads_ = 0;  // of loops that may be polls, since global memory last changed
  std::vector<const checker::Release*> releases_;
};

}  // namespace ascend_sim
