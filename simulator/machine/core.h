// One vector core running one block of a launch. Cores are pooled, and each has a fiber of its own.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "arch/instruction.h"
#include "ascend_sim/launch.h"
#include "ascend_sim/mutator.h"
#include "checker/checker.h"
#include "executor/execute.h"
#include "machine/decoded_calls.h"
#include "state/core_state.h"
#include "support/fiber.h"
#include "timing/clock.h"

namespace ascend_sim {

// What the cores of one launch have in common.
struct LaunchContext {
  const Launch& launch;
  const Options& options;
  std::optional<LaunchChecker> checker;
  std::optional<LaunchClock> clock;
};

// Why a core gave its thread back.
enum class StopReason : uint8_t {
  kEnded,
  kFailed,
  kAtBarrier,
  kPolling,                  // keeps reading global memory that only another core can change
  kWaitingForEarlierBlocks,  // wants every earlier block to stop first
  kYielded,                  // only lets the scheduler look for a reason to cancel
};

// Whether a core that has stopped for this reason runs no more until the next round.
constexpr bool EndsRound(StopReason reason) {
  return reason != StopReason::kWaitingForEarlierBlocks && reason != StopReason::kYielded;
}

class Core : public CoreState {
 public:
  // The core that is running on this thread, or null.
  static Core* Running() { return running_; }

  // ---- For the scheduler

  void Start(LaunchContext& context, uint32_t block);
  StopReason Resume();
  std::exception_ptr TakeError() { return std::exchange(error_, nullptr); }
  // Whether the core wrote global memory or read a new part of it since it was last resumed.
  bool Progressed() const { return progressed_; }
  // The instruction at which it is paused.
  const ReportedInstruction& Paused() const { return paused_; }

  // ---- For the calls

  // The one point that every instruction passes.
  [[gnu::always_inline]] void Issue(const Instruction& instruction) {
    Count(instruction.site);
    if ((!observed_ || NotifyObservers(instruction)) && instruction.writes.size != 0) Execute(instruction, Memory());
    YieldPeriodically();
  }

  // The same for an instruction with no operands, such as a flag, which needs no describing unless it is watched.
  [[gnu::always_inline]] void IssueSync(Op op, Pipe pipe, Pipe otherPipe, uint8_t flag, Site site) {
    Count(site);
    if (observed_) {
      Instruction instruction(op, site);
      instruction.pipe = pipe;
      instruction.otherPipe = otherPipe;
      instruction.flag = flag;
      NotifyObservers(instruction);
    }
    YieldPeriodically();
  }

  void Pause(StopReason reason, const Instruction& at);
  // These two let a core that polls make way for the core that it waits for.
  void NoteGlobalRead(const Instruction& instruction);
  void NoteGlobalWrite() {
    progressed_ = true;
    polled_ = {};
  }

  [[gnu::cold]] void SetError(std::exception_ptr error) noexcept;
  // Ends the kernel with that error. No exception may be in flight.
  [[noreturn, gnu::cold]] void Abort();

  // Returns null in an unchecked launch.
  CoreChecker* Checker() { return context_->checker ? &checker_ : nullptr; }
  // Returns the cache of the host thread that runs this core now, or null if that fast path is off.
  DecodedCalls* Decoded() { return decoded_; }

  // A core that polls gives up its thread after this many reads of the same memory.
  static constexpr uint32_t kPollsPerPause = 256;

 private:
  static constexpr uint64_t kYieldPeriod = 1024;

  // The span of global memory read in small pieces since the last write, and how often it was read again.
  struct Polled {
    uint64_t lowest = ~uint64_t{0};
    uint64_t highest = 0;
    uint32_t repeats = 0;
  };

  // It comes last, because the thread may then run other kernels, which change its decoded calls.
  [[gnu::always_inline]] void YieldPeriodically() {
    if (Issued() % kYieldPeriod == 0) YieldToScheduler();
  }
  [[gnu::cold]] void YieldToScheduler();

  static void RunKernel(void* self);
  // False if the instruction is to be left out.
  [[gnu::always_inline]] bool NotifyObservers(const Instruction& instruction) {
    if (!onlyChecked_) return NotifyAllObservers(instruction);
    checker_.OnInstruction(instruction);
    return true;
  }
  bool NotifyAllObservers(const Instruction& instruction);

  static inline thread_local Core* running_ = nullptr;

  LaunchContext* context_ = nullptr;
  CoreClock* clock_ = nullptr;
  Mutator* mutator_ = nullptr;
  DecodedCalls* decoded_ = nullptr;
  bool observed_ = false;
  bool onlyChecked_ = false;
  bool progressed_ = false;
  StopReason stop_ = StopReason::kEnded;
  Polled polled_;
  ReportedInstruction paused_{};
  std::exception_ptr error_;
  CoreChecker checker_;
  Fiber fiber_{RunKernel, this};
};

[[noreturn, gnu::cold]] void ThrowOutsideKernel();

// The body of every call from a kernel. An exception stops here, because the kernel may be in a destructor.
template <class Call>
[[gnu::always_inline]] inline auto OnCore(Call&& call) {
  Core* const core = Core::Running();
  if (core == nullptr) ThrowOutsideKernel();
  try {
    return call(*core);
  } catch (...) {
    core->SetError(std::current_exception());
  }
  core->Abort();
}

}  // namespace ascend_sim
