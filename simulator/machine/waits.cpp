#include "machine/waits.h"

#include <algorithm>
#include <string_view>

namespace ascend_sim {
namespace {

// A loop that counts its iterations cannot be proved endless. It is reported after this many reads of the same few
// addresses, summed over all cores, during which no core has written anything. A device would need seconds for them.
constexpr uint64_t kMaxWaitingReads = uint64_t{1} << 28;

uint64_t HashOfState(Core& core) {
  const auto* const buffer = reinterpret_cast<const char*>(core.Memory().Materialized(0, kUbBytes));
  return core.loop.StateHash() + std::hash<std::string_view>()({buffer, kUbBytes});
}

}  // namespace

Block* Waits::Find(StopReason stop) {
  const auto found =
      std::find_if(blocks_.begin(), blocks_.end(), [&](const Block& block) { return block.stop == stop; });
  return found == blocks_.end() ? nullptr : &*found;
}

bool Waits::Wake() {
  const auto waitsForSome = [](const Block& block) {
    return block.stop == StopReason::kPolling || block.stop == StopReason::kAtCrossCoreFlag;
  };
  const auto first = std::find_if(blocks_.begin(), blocks_.end(), waitsForSome);
  if (first == blocks_.end()) {
    const Block* const waiting = Find(StopReason::kAtBarrier);
    if (waiting != nullptr) PassBarrier(*waiting);
    return waiting != nullptr;
  }
  const bool memoryChanged =
      std::any_of(blocks_.begin(), blocks_.end(), [](const Block& block) { return block.wrote; });
  if (memoryChanged) waitingReads_ = 0;
  if (context_.checker) context_.checker->BetweenRounds();
  bool woken = false;
  for (uint32_t index = 0; index < blocks_.size(); ++index) {
    Block& block = blocks_[index];
    if (block.stop != StopReason::kPolling) block.states.clear();
    if (waitsForSome(block)) {
      if (context_.checker) block.core->Checker()->BetweenRounds();
      block.runnable = block.stop == StopReason::kPolling ? WakePoller(block, memoryChanged) : WakeAtFlag(index);
      woken = woken || block.runnable;
    }
    block.ran = block.wrote = false;
  }
  if (woken) return true;
  if (const Block* const poller = Find(StopReason::kPolling)) FailPoll(*poller->core);
  FailFlag(*first->core);
}

// A block whose whole state has come back, while no core wrote anything, would only go round again.
bool Waits::WakePoller(Block& block, bool memoryChanged) {
  constexpr size_t kMaxStates = 64;
  Core& core = *block.core;
  if (memoryChanged) block.states.clear();
  if (memoryChanged || !block.ran) return memoryChanged;
  waitingReads_ += core.loop.WaitingReads();
  if (waitingReads_ > kMaxWaitingReads) FailPoll(core);
  if (!core.loop.Repeats()) return true;
  const uint64_t state = HashOfState(core);
  if (std::find(block.states.begin(), block.states.end(), state) != block.states.end()) return false;
  if (block.states.size() == kMaxStates) block.states.clear();
  block.states.push_back(state);
  return true;
}

bool Waits::WakeAtFlag(uint32_t index) {
  Core& core = *blocks_[index].core;
  if (context_.crossCore.Collect(index, core.AwaitedFlag(), releases_)) return false;
  if (context_.checker) core.Checker()->Acquire(releases_);
  return true;
}

void Waits::PassBarrier(const Block& waiting) {
  if (const Block* const ended = Find(StopReason::kEnded)) {
    waiting.core->Fail({FaultKind::kDeadlock,
                        "SyncAll waits for a core that has ended",
                        {},
                        {waiting.core->Paused()},
                        Text("Core ", ended - blocks_.data(), " returned without reaching this barrier."),
                        "let every block call SyncAll equally often, also a block that has no work.",
                        {}});
  }
  if (context_.checker) context_.checker->AtBarrier();
  for (Block& block : blocks_) block.runnable = true;
}

void Waits::FailPoll(const Core& poller) {
  poller.Fail(
      {FaultKind::kDeadlock,
       poller.loop.ReadsShared() ? "a core polls global memory that no core will change"
                                 : "a core keeps reading memory that nothing will change",
       {},
       {poller.Paused()},
       Text(poller.loop.Repeats() ? "The loop keeps coming back to the same state."
                                  : Text("Loops have read the same few addresses ", kMaxWaitingReads, " times."),
            " Every other core has ended or waits too, and none has written anything."),
       "check that some core writes the awaited value to this very address. The loop must fetch it from global memory "
       "each "
       "time: with a copy, with ReadGmByPassDCache, or after DataCacheCleanAndInvalid.",
       {}});
}

void Waits::FailFlag(const Core& waiter) {
  const uint32_t missing = context_.crossCore.Collect(waiter.Block(), waiter.AwaitedFlag(), releases_).value_or(0);
  waiter.Fail({FaultKind::kDeadlock,
               Text("a wait for cross-core flag ", +waiter.AwaitedFlag(), ", which another core never sets"),
               {},
               {waiter.Paused()},
               Text("Core ", missing,
                    missing >= blocks_.size()                     ? " is not part of the launch."
                    : blocks_[missing].stop == StopReason::kEnded ? " has ended."
                                                                  : " waits too."),
               "let every core that takes part set the flag equally often, also a core that has no work.",
               {}});
}

}  // namespace ascend_sim
