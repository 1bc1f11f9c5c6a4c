#include "machine/core.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace ascend_sim {

void ThrowOutsideKernel() { throw std::logic_error("an Ascend C call was made outside a kernel launch"); }

void Core::Start(LaunchContext& context, uint32_t block) {
  fiber_.Abandon();
  context_ = &context;
  Reset(context.launch, context.options, block, fiber_.Top());
  polled_ = {};
  clock_ = context.clock ? &context.clock->ForBlock(block) : nullptr;
  mutator_ = context.options.mutator;
  observed_ = context.checker || clock_ != nullptr || mutator_ != nullptr;
  findsCallers_ = context.options.usersKernel || clock_ != nullptr;
  onlyChecked_ = !findsCallers_ && mutator_ == nullptr;
  if (context.checker) checker_.Start(*this, *context.checker);
}

StopReason Core::Resume() {
  progressed_ = progressed_ && stop_ == StopReason::kYielded;
  static thread_local const auto kDecoded = std::make_unique<DecodedCalls>();
  decoded_ = GetOptions().fastPaths.decodedCalls ? kDecoded.get() : nullptr;
  running_ = this;
  fiber_.Resume();
  running_ = nullptr;
  return stop_;
}

void Core::RunKernel(void* self) {
  Core& core = *static_cast<Core*>(self);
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
  stop_ = reason;
  paused_ = {"wait", at.pipe, at.op, at.site, Block(), Issued()};
  fiber_.Pause();
}

void Core::YieldToScheduler() {
  stop_ = StopReason::kYielded;
  fiber_.Pause();
}

bool Core::NotifyAllObservers(const Instruction& instruction) {
  if (mutator_ != nullptr && mutator_->Suppresses(instruction)) return false;
  if (findsCallers_) instruction.site = WithCallers(instruction.site);
  if (context_->checker) checker_.OnInstruction(instruction);
  if (clock_ != nullptr) clock_->OnInstruction(instruction);
  return true;
}

void Core::SetError(std::exception_ptr error) noexcept {
  error_ = std::move(error);
  stop_ = StopReason::kFailed;
}

void Core::Abort() { fiber_.Exit(); }

void Core::NoteGlobalRead(const Instruction& instruction) {
  const Region& read = instruction.reads[0];
  if (GetLaunch().memory[read.allocation].role == Role::kInput || read.end - read.address > kMaxPollBytes) return;
  if (read.address < polled_.lowest || read.address > polled_.highest) {
    polled_ = {std::min(polled_.lowest, read.address), std::max(polled_.highest, read.address), 0};
    progressed_ = true;
  } else if (++polled_.repeats % kPollsPerPause == 0) {
    Pause(StopReason::kPolling, instruction);
  }
}

}  // namespace ascend_sim
