// One vector core running one block of a launch. Cores are pooled, and each has a fiber of its own.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "arch/instruction.h"
#include "ascend_sim/launch.h"
#include "checker/checker.h"
#include "executor/execute.h"
#include "executor/local_memory.h"
#include "machine/decoded_calls.h"
#include "state/registers.h"
#include "state/report.h"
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

// The checker keeps garbage from reaching any result, so only an unchecked launch can tell one garbage from another.
inline bool RefillsGarbage(const Launch& launch, const Options& options) {
  return launch.repeatableGarbage && !options.check;
}

// Why a core gave its thread back.
enum class StopReason : uint8_t {
  kEnded,
  kFailed,
  kAtBarrier,
  kPolling,                  // keeps reading global memory that only another core can change
  kWaitingForEarlierBlocks,  // wants every earlier block to stop first
  kYielded,                  // only lets the scheduler look for a reason to cancel
};

class Core {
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
    if ((!observed_ || NotifyObservers(instruction)) && instruction.writes.size != 0) Execute(instruction, memory_);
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

  // Reports a fault in the instruction that is being built.
  [[noreturn, gnu::cold]] void Fail(FaultKind kind, Op op, Site site, const std::string& headline,
                                    const std::string& help, const std::string& place = {}) const;
  [[noreturn, gnu::cold]] void Fail(const Report& report) const;
  [[gnu::cold]] void SetError(std::exception_ptr error) noexcept;
  // Ends the kernel with that error. No exception may be in flight.
  [[noreturn, gnu::cold]] void Abort();

  uint32_t Block() const { return block_; }
  uint64_t Issued() const { return issued_; }
  Site LastSite() const { return lastSite_; }
  const Launch& GetLaunch() const { return context_->launch; }
  const Options& GetOptions() const { return context_->options; }
  CoreChecker* Checker() { return context_->checker ? &checker_ : nullptr; }
  DecodedCalls& Decoded() { return *decoded_; }
  LocalMemory& Memory() { return memory_; }
  // The unified buffer's first byte, with the bytes of `region` in place.
  const uint8_t* Read(const Region& region) { return memory_.Materialized(region.address, region.end); }
  // Names bytes [begin, end) of the unified buffer by the buffer that holds `inside`, by default the first of them.
  std::string DescribeLocal(uint64_t begin, uint64_t end, std::optional<uint64_t> inside = {}) const;

  Registers registers;
  Flags flags;
  IssuePoint flagSet[kEvents][kFlagsPerEvent];  // valid while the flag is raised
  Buffers buffers;
  Buffer buffer[kMaxBuffers];  // valid below buffers.count

  static constexpr uint32_t kPollsPerPause = 256;

 private:
  static constexpr uint64_t kYieldPeriod = 1024;

  // The span of global memory read in small pieces since the last write, and how often it was read again.
  struct Polled {
    uint64_t lowest = ~uint64_t{0};
    uint64_t highest = 0;
    uint32_t repeats = 0;
  };

  [[gnu::always_inline]] void Count(const Site& site) {
    lastSite_ = CopySite(site);
    ++issued_;
  }
  // It comes last, because the thread may then run other kernels, which change its decoded calls.
  [[gnu::always_inline]] void YieldPeriodically() {
    if (issued_ % kYieldPeriod == 0) YieldToScheduler();
  }
  [[gnu::cold]] void YieldToScheduler();

  static void RunKernel(void* self);
  void RequireNoLeaks() const;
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
  uint32_t block_ = 0;
  uint64_t issued_ = 0;
  Site lastSite_;
  Polled polled_;
  ReportedInstruction paused_{};
  std::exception_ptr error_;
  LocalMemory memory_;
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
