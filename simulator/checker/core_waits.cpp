// The part of CoreCheckerImpl that follows a core's waits for other cores.
#include "checker/core_checker.h"
#include "state/core_state.h"

namespace ascend_sim::checker {

// A global flag is a few integers that some core is known to have initialised, or that were initialised before the
// launch.
bool CoreCheckerImpl::MayBeFlag(const Instruction& instruction, const Region& region, uint64_t largest) {
  if (region.end - region.address > largest || IsFloat(instruction.type) || !region.dense) return false;
  if (core_->GetLaunch().blockDim == 1) return false;
  return launch_->Addresses().Get(region.allocation).role == Role::kGeneral ||
         launch_->Written().FirstNotIn(BoundsOf(region)) == region.end ||
         launch_->Published().FirstNotIn(BoundsOf(region)) == region.end;
}

// `loadedAt` is the instruction that fetched the bytes from memory. For a read from the scalar cache it is an earlier
// one, so a loop that never flushes the cache never sees a new value.
CoreCheckerImpl::FlagLoad CoreCheckerImpl::DescribeLoad(const Region& host, uint64_t loadedAt) const {
  const LoopWatch::Poll poll = core_->loop.PollOf(core_->WatchKey(host), loadedAt);
  const Range bytes = BoundsOf(launch_->Addresses().FromHost(host));
  return {{core_->Block(), core_->Issued(), bytes, poll == LoopWatch::Poll::kNo ? 0 : core_->round}, poll};
}

void CoreCheckerImpl::Load(const FlagLoad& flag, uint8_t* data) {
  const Range bytes = flag.load.bytes;
  const bool acquired = launch_->Flags().Near(bytes) && launch_->Flags().OnLoad(flag.load, log_->order, data);
  if (acquired) {
    local_.races.NoteAcquire(flag.load.number);
    log_->loopWentOn = false;
    core_->loop.NoteOtherState();  // The loop may now go on to another flag, which it has not seen yet.
  }
  if (flag.poll == LoopWatch::Poll::kNo || (flag.poll == LoopWatch::Poll::kPerhaps && !acquired)) return;
  std::vector<Range>& flags = flag.poll == LoopWatch::Poll::kYes ? log_->polled : log_->perhapsPolled;
  if (flags.empty() || flags.back().begin != bytes.begin || flags.back().end != bytes.end) flags.push_back(bytes);
}

// The previous instruction was a copy that may have read a global flag. It has been executed by now, and nothing has
// used its data yet. So this is the moment to replace that data with an older value.
void CoreCheckerImpl::FinishFlagCopyFirst(const Instruction& instruction) {
  const FlagCopy copy = std::exchange(flagCopy_, std::nullopt).value_or(FlagCopy{});
  const Range from = copy.from.load.bytes;
  Load(copy.from, core_->Memory().Materialized(copy.to, copy.to + (from.end - from.begin)) + copy.to);
  OnInstruction(instruction);
}

uint64_t CoreCheckerImpl::OnScalarLoad(const Instruction& instruction, uint64_t bits) {
  const Region& host = instruction.reads[0];
  if (host.space == Space::kLocal || launch_->Addresses().Get(host.allocation).role == Role::kInput) return bits;
  // What garbage holds depends on the host, and the rest of the launch must not.
  if (garbageLoad_ == core_->Issued()) return 0;
  const Range bytes = BoundsOf(launch_->Addresses().FromHost(host));
  if (!launch_->Flags().Near(bytes) && !core_->loop.Polling()) return bits;
  Load(DescribeLoad(host, instruction.bypassesCache ? core_->Issued() : log_->cache.LoadedAt(bytes.begin)),
       reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

std::shared_ptr<const Release> CoreCheckerImpl::MakeRelease(Pipe pipe) {
  const uint64_t number = core_->Issued();
  return std::make_shared<Release>(
      log_->order.MakeRelease(core_->Block(), number, local_.races.OnCrossCoreSet(pipe, number)));
}

void CoreCheckerImpl::Acquire(const std::vector<const Release*>& releases) {
  log_->order.Acquire(core_->Issued(), releases);
  local_.races.NoteAcquire(core_->Issued());
}

void CoreCheckerImpl::BetweenRounds() {
  for (const Pipe pipe : {Pipe::kS, Pipe::kMte3}) {
    const Slice<Access> writes = local_.races.GlobalWrites(pipe);
    for (uint32_t i = writes.size; i > 0 && writes[i - 1].number > publishedUpTo_; --i) launch_->Publish(writes[i - 1]);
  }
  publishedUpTo_ = core_->Issued();
}

}  // namespace ascend_sim::checker
