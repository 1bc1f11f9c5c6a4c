#include "machine/core.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace ascend_sim {

void ThrowOutsideKernel() { throw std::logic_error("an Ascend C call was made outside a kernel launch"); }

void Core::Start(LaunchContext& context, uint32_t block) {
  fiber_.Drop();
  context_ = &context;
  block_ = block;
  issued_ = 0;
  lastSite_ = {};
  polled_ = {};
  registers = {};
  flags = {};
  buffers = {};
  clock_ = context.clock ? &context.clock->ForBlock(block) : nullptr;
  mutator_ = context.options.mutator;
  observed_ = context.checker || clock_ != nullptr || mutator_ != nullptr;
  onlyChecked_ = clock_ == nullptr && mutator_ == nullptr;
  memory_.Reset(RefillsGarbage(context.launch, context.options), context.launch.memory.data(),
                context.options.eagerCopies);
  if (context.checker) checker_.Start(*this, *context.checker);
}

StopReason Core::Resume() {
  progressed_ = progressed_ && stop_ == StopReason::kYielded;
  static thread_local const auto kDecoded = std::make_unique<DecodedCalls>();
  decoded_ = kDecoded.get();
  running_ = this;
  fiber_.Resume();
  running_ = nullptr;
  return stop_;
}

void Core::RunKernel(void* self) {
  Core& core = *static_cast<Core*>(self);
  try {
    core.GetLaunch().kernel();
    core.RequireNoLeaks();
    if (core.Checker() != nullptr) core.checker_.Finish();
    core.stop_ = StopReason::kEnded;
  } catch (...) {
    core.SetError(std::current_exception());
  }
}

void Core::Pause(StopReason reason, const Instruction& at) {
  stop_ = reason;
  paused_ = {"wait", at.pipe, at.op, at.site, block_, issued_};
  fiber_.Pause();
}

void Core::YieldToScheduler() {
  stop_ = StopReason::kYielded;
  fiber_.Pause();
}

bool Core::NotifyAllObservers(const Instruction& instruction) {
  if (mutator_ != nullptr && mutator_->Suppresses(instruction)) return false;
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
  constexpr uint64_t kLargestPoll = 2048;
  const Region& read = instruction.reads[0];
  if (GetLaunch().memory[read.allocation].role == Role::kInput || read.end - read.address > kLargestPoll) return;
  if (read.address < polled_.lowest || read.address > polled_.highest) {
    polled_ = {std::min(polled_.lowest, read.address), std::max(polled_.highest, read.address), 0};
    progressed_ = true;
  } else if (++polled_.repeats % kPollsPerPause == 0) {
    Pause(StopReason::kPolling, instruction);
  }
}

void Core::Fail(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                const std::string& place) const {
  Fail({kind, headline, place, {{"call", Info(op).pipe, op, site, block_, issued_ + 1}}, {}, help, {}});
}

void Core::Fail(const Report& report) const { throw MakeFault(GetLaunch(), report); }

void Core::RequireNoLeaks() const {
  const auto leak = [&](Pipe pipe, Op op, const IssuePoint& point, const std::string& what, const std::string& help) {
    Fail({FaultKind::kLeak,
          Text("the kernel ends with ", what),
          {},
          {{"set", pipe, op, point.site, block_, point.instruction}},
          "The core keeps that state, and the next kernel on it misbehaves.",
          help,
          {}});
  };
  for (int event = 0; event < kEvents; ++event) {
    if (flags.raised[event] == 0) continue;
    const int id = __builtin_ctz(flags.raised[event]);
    const auto from = static_cast<Pipe>(event / kPipes);
    leak(from, Op::kSetFlag, flagSet[event][id],
         Text("flag ", Name(from), '_', Name(static_cast<Pipe>(event % kPipes)), ' ', id, " still raised"),
         "pair every SetFlag with one WaitFlag, the last one of a loop too.");
  }
  if (registers.counterMode) {
    leak(Pipe::kS, Op::kSetMode, registers.counterModeSet, "the mask in counter mode",
         "call SetMaskNorm() afterwards.");
  }
  if (registers.atomic != Atomic::kNone) {
    leak(Pipe::kS, Op::kSetMode, registers.atomicSet, "atomic writes switched on", "call SetAtomicNone() afterwards.");
  }
}

std::string Core::DescribeLocal(uint64_t begin, uint64_t end, std::optional<uint64_t> inside) const {
  const uint64_t probe = inside.value_or(begin);
  for (uint32_t i = 0; i < buffers.count; ++i) {
    const Buffer& one = buffer[i];
    if (probe < one.begin || probe >= one.end) continue;
    return Text("UB buffer made at ", one.made.file, ':', one.made.line, one.slot < 0 ? "" : Text(" slot ", +one.slot),
                ", bytes [", static_cast<int64_t>(begin - one.begin), ", ", static_cast<int64_t>(end - one.begin),
                ") of ", one.end - one.begin);
  }
  return Text("UB bytes [", begin, ", ", end, ")");
}

}  // namespace ascend_sim
