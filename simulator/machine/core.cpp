#include "machine/core.h"

#include <memory>
#include <stdexcept>

namespace ascend_sim {

void ThrowOutsideKernel() { throw std::logic_error("an Ascend C call was made outside a kernel launch"); }

void Core::Start(LaunchContext& context, uint32_t block) {
  fiber_.Abandon();
  context_ = &context;
  device_ = context.device;
  Reset(context.launch, context.options, block, fiber_.Top());
  wrote_ = false;
  clock_ = context.clock ? &context.clock->ForBlock(block) : nullptr;
  mutator_ = context.options.mutator;
  observed_ = context.checker || clock_ != nullptr || mutator_ != nullptr;
  onlyChecked_ = clock_ == nullptr && mutator_ == nullptr;
  if (context.checker) checker_.Start(*this, *context.checker);
}

StopReason Core::Resume() {
  static thread_local const auto kDecoded = std::make_unique<DecodedCalls>();
  decoded_ = GetOptions().fastPaths.decodedCalls ? kDecoded.get() : nullptr;
  if (device_ != nullptr) device_->running.lock_shared();
  running_ = this;
  fiber_.Resume();
  running_ = nullptr;
  if (device_ != nullptr) {
    RestoreShown();
    std::exchange(alone_, false) ? device_->running.unlock() : device_->running.unlock_shared();
  }
  return stop_;
}

void Core::RunKernel(void* self) {
  Core& core = *static_cast<Core*>(self);
  core.SetOutermostFrame(__builtin_frame_address(0));
  try {
    core.GetLaunch().kernel();
    core.RecordLeaks();
    if (core.Checker() != nullptr) core.checker_.Finish();
    core.stop_ = StopReason::kEnded;
  } catch (...) {
    core.SetError(std::current_exception());
  }
}

void Core::Pause(StopReason reason, const Instruction& at) {
  if (EndsRound(reason) && Checker() != nullptr) checker_.BeforeWait();
  stop_ = reason;
  awaitedFlag_ = at.flag;
  paused_ = {"wait", at.pipe, at.op, WithCallers(at.site), Block(), Issued()};
  fiber_.Pause();
}

void Core::AwaitEarlierBlocks(const Instruction& at) {
  if (!registers.earlierBlocksStopped) Pause(StopReason::kWaitingForEarlierBlocks, at);
  registers.earlierBlocksStopped = true;
}

void Core::YieldToScheduler() {
  stop_ = StopReason::kYielded;
  fiber_.Pause();
}

// A report shows the callers of an access to memory. Only a profile needs those of other instructions.
void Core::BeforeUsersAccess(const Instruction& instruction) {
  RestoreShown();
  FindCallers(instruction);
}

bool Core::NotifyAllObservers(const Instruction& instruction) {
  if (mutator_ != nullptr && mutator_->Suppresses(instruction)) return false;
  RestoreShown();
  FindCallers(instruction);
  if (context_->checker) checker_.OnInstruction(instruction);
  if (clock_ != nullptr) clock_->OnInstruction(instruction);
  return true;
}

void Core::SetError(std::exception_ptr error) noexcept {
  error_ = std::move(error);
  stop_ = StopReason::kFailed;
}

void Core::Abort() { fiber_.Exit(); }

void Core::ExamineLoop(uint64_t address, const Instruction& instruction) {
  const bool shared = instruction.reads.size == 0 || IsShared(instruction.reads[0]);
  const LoopWatch::Finding finding = loop.Examine({address, shared, Issued(), callFrame, fiber_.Top()});
  if (finding == LoopWatch::Finding::kRepeats || finding == LoopWatch::Finding::kLong)
    Pause(StopReason::kPolling, instruction);
  if (finding == LoopWatch::Finding::kGoesOn && Checker() != nullptr) checker_.OnLoopGoesOn();
}

}  // namespace ascend_sim
