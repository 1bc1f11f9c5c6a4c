// One vector core that runs one block of a launch. Each core has its own fiber. Cores are kept in a pool and reused.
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
#include "machine/cross_core_flags.h"
#include "machine/decoded_calls.h"
#include "machine/device_memory.h"
#include "state/core_state.h"
#include "support/fiber.h"
#include "timing/clock.h"

namespace ascend_sim {

// The state that all cores of one launch share.
struct LaunchContext {
  const Launch& launch;
  const Options& options;
  DeviceMemory* device;  // null unless the kernel is a user's
  std::optional<LaunchChecker> checker;
  std::optional<LaunchClock> clock;
  CrossCoreFlags crossCore{launch.blockDim};
};

// Why a core has returned control to the scheduler.
enum class StopReason : uint8_t {
  kEnded,
  kFailed,
  kAtBarrier,
  kAtCrossCoreFlag,
  kPolling,                  // It is in a loop that seems to wait for memory to change. See LoopWatch.
  kWaitingForEarlierBlocks,  // It must print or write atomically, which blocks do in order.
  kYielded,                  // It only lets the scheduler check whether the launch is cancelled.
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
  // Whether the core has written global memory since the last call.
  bool TakeWrote() { return std::exchange(wrote_, false); }
  // Returns the instruction at which the core is paused.
  const ReportedInstruction& Paused() const { return paused_; }
  uint8_t AwaitedFlag() const { return awaitedFlag_; }

  // ---- For the calls

  // Every instruction passes through this function, which shows it to the checker and the timing model and then
  // executes it.
  [[gnu::always_inline]] void Issue(const Instruction& instruction) {
    Count(instruction.site);
    if ((!observed_ || NotifyObservers(instruction)) && instruction.writes.size != 0) Execute(instruction, Memory());
    YieldPeriodically();
  }

  // Issues an instruction that has no operands, such as a flag. It builds the Instruction only if something will look
  // at it.
  [[gnu::always_inline]] void IssueSync(Op op, Pipe pipe, Pipe otherPipe, uint8_t flag, Site site) {
    Count(site);
    if (observed_) NotifyObservers(SyncInstruction(op, pipe, otherPipe, flag, site));
    YieldPeriodically();
  }

  void Pause(StopReason reason, const Instruction& at);
  // Blocks print, and write atomically, in order. This waits until every earlier block has stopped in this round.
  void AwaitEarlierBlocks(const Instruction& at);
  // Call one of these after each instruction that accesses global memory or reads a scalar. A core that polls is
  // paused, so that the core that it waits for can run.
  [[gnu::always_inline]] void NoteRead(uint64_t address, const Instruction& instruction) {
    if (loop.OnRead(address)) ExamineLoop(address, instruction);
  }
  void NoteGlobalRead(const Instruction& copy) {
    if (copy.reads[0].end - copy.reads[0].address > kMaxPollBytes || !IsShared(copy.reads[0])) return;
    Region read = copy.reads[0];
    Follow(read);
    NoteRead(WatchKey(read), copy);
  }
  void NoteGlobalWrite() {
    wrote_ = true;
    untakenKey.reset();
  }

  // ---- For a user's kernel. See DeviceMemory.

  DeviceMemory* Device() const { return device_; }
  // Returns where the bytes of an address that the kernel has given are now.
  Global Translated(Global at) const {
    if (device_ == nullptr) return at;
    const int window = device_->WindowAt(at.origin);
    const uint64_t distance =
        (window >= 0 ? device_->FromWindow(window, at.origin) : device_->Follow(at.origin)) - at.origin;
    return {at.address + distance, at.origin + distance, at.bypassesCache};
  }
  // An argument may move whenever the core pauses, which it can do in Issue. Call this to use a region after that.
  void Follow(Region& region) const {
    if (device_ != nullptr) device_->Follow(region);
  }
  // Stops the other cores until this one pauses. Returns false if they were stopped already.
  bool RunAlone();
  // Makes the memory at `address` hold the bytes of `loaded`, for one read through a plain pointer.
  void ShowLoaded(char* address);
  void RestoreShown() {
    if (shownAt_ != nullptr) Restore();
  }
  std::string loaded;
  // Call this after a crash at `address`. Returns true if the kernel can try the access again.
  bool RepairAccess(const void* address);

  [[gnu::cold]] void SetError(std::exception_ptr error) noexcept;
  // Ends the kernel with the error from SetError. No exception may be in flight.
  [[noreturn, gnu::cold]] void Abort();

  // Returns null in an unchecked launch.
  CoreChecker* Checker() { return context_->checker ? &checker_ : nullptr; }
  // Returns the cache of the host thread that runs this core now, or null if that fast path is off.
  DecodedCalls* Decoded() { return decoded_; }
  CrossCoreFlags& CrossCore() { return context_->crossCore; }

 private:
  static constexpr uint64_t kYieldPeriod = 1024;

  // Call this only after an instruction is complete. While the core is paused, its thread may run other kernels, and
  // they may overwrite a cached instruction.
  [[gnu::always_inline]] void YieldPeriodically() {
    if (Issued() % kYieldPeriod == 0) YieldToScheduler();
  }
  [[gnu::cold]] void YieldToScheduler();

  // Whether another core can write these bytes.
  bool IsShared(const Region& region) const {
    return region.space == Space::kGlobal && GetLaunch().memory[region.allocation].role != Role::kInput;
  }
  [[gnu::cold]] void ExamineLoop(uint64_t address, const Instruction& instruction);

  void Restore();

  static void RunKernel(void* self);
  // Returns false if the mutator hides the instruction.
  [[gnu::always_inline]] bool NotifyObservers(const Instruction& instruction) {
    if (!onlyChecked_) return NotifyAllObservers(instruction);
    if (device_ != nullptr && instruction.reads.size + instruction.writes.size != 0) BeforeUsersAccess(instruction);
    checker_.OnInstruction(instruction);
    return true;
  }
  bool NotifyAllObservers(const Instruction& instruction);
  void BeforeUsersAccess(const Instruction& instruction);

  static inline thread_local Core* running_ = nullptr;

  LaunchContext* context_ = nullptr;
  DeviceMemory* device_ = nullptr;
  bool alone_ = false;
  char* shownAt_ = nullptr;
  std::string shown_;
  std::string replaced_;  // what the memory held before ShowLoaded
  CoreClock* clock_ = nullptr;
  Mutator* mutator_ = nullptr;
  DecodedCalls* decoded_ = nullptr;
  bool observed_ = false;
  bool onlyChecked_ = false;
  bool wrote_ = false;
  uint8_t awaitedFlag_ = 0;
  StopReason stop_ = StopReason::kEnded;
  ReportedInstruction paused_{};
  std::exception_ptr error_;
  CoreChecker checker_;
  Fiber fiber_{RunKernel, this};
};

[[noreturn, gnu::cold]] void ThrowOutsideKernel();

// Every call from a kernel runs inside this function. It stops the core if the call throws. The exception must not
// reach the kernel, because the kernel may be inside a destructor.
template <class Call>
[[gnu::always_inline]] inline auto OnCore(Call&& call) {
  Core* const core = Core::Running();
  if (core == nullptr) ThrowOutsideKernel();
  core->callFrame = static_cast<const Frame*>(__builtin_frame_address(0));
  try {
    return call(*core);
  } catch (...) {
    core->SetError(std::current_exception());
  }
  core->Abort();
}

}  // namespace ascend_sim
