#include "timing/core_replay.h"

#include <algorithm>
#include <utility>

namespace ascend_sim::timing {
namespace {

using Kind = LogEntry::Kind;

}  // namespace

CoreReplay::CoreReplay(const BlockLog& log, const Model& model, uint32_t core, double start,
                       std::vector<TraceSlice>* trace)
    : log_(log),
      model_(model),
      core_(core),
      trace_(trace),
      next_(log.entries.data()),
      end_(next_ + log.entries.size()),
      raised_(log.flags + 1, -1),
      lineCycles_(log.lines.size()),
      depth_(static_cast<uint32_t>(model.queue_depth)) {
  // A wait without a SetFlag has the index 0. It happens only when the mutator hides the SetFlag.
  raised_[0] = 0;
  Of(Pipe::kS).free = start;
  for (const Pipe pipe : kQueuedPipes) Of(pipe).queue.resize(depth_);
}

bool CoreReplay::Idle(uint32_t pipes) const {
  return std::none_of(std::begin(kQueuedPipes), std::end(kQueuedPipes), [&](Pipe pipe) {
    return (pipes & PipeBit(pipe)) != 0 && (Of(pipe).queued > 0 || Of(pipe).copy != nullptr);
  });
}

double CoreReplay::Complete(uint32_t pipes) const {
  double time = 0;
  for (const Pipe pipe : kQueuedPipes) {
    if ((pipes & PipeBit(pipe)) != 0) time = std::max({time, Of(pipe).done, Of(pipe).free});
  }
  return time;
}

double CoreReplay::Time() const { return std::max(Of(Pipe::kS).free, Complete(kOtherPipes)); }

void CoreReplay::Record(const LogEntry& entry, Pipe pipe, double start, double end) {
  trace_->push_back({model_.Microseconds(start), model_.Microseconds(end), core_, log_.lines[entry.line].merged, pipe});
}

// Work that overlaps earlier work on its pipe is charged only for the time that it adds.
[[gnu::always_inline]] inline void CoreReplay::Charge(PipeState& state, const LogEntry& entry, double start,
                                                      double end) {
  const double from = std::max(start, state.done);
  if (end <= from) return;
  state.done = end;
  state.active += end - from;
  lineCycles_[entry.line] += end - from;
  if (trace_ != nullptr) Record(entry, entry.pipe, from, end);
}

// Returns false if the time at which the scalar pipe can continue is not known yet.
[[gnu::always_inline]] inline bool CoreReplay::Issue(const LogEntry& entry) {
  PipeState& scalar = Of(Pipe::kS);
  double start = scalar.free;
  if (entry.pipe != Pipe::kS) {
    PipeState& state = Of(entry.pipe);
    if (state.queued == depth_) return false;
    Slot& slot = state.queue[state.back];
    start = std::max(start, slot.time);
    slot = {&entry, start + entry.issue};
    if (++state.back == depth_) state.back = 0;
    ++state.queued;
  } else if (entry.kind == Kind::kSetFlag) {
    raised_[entry.index] = start + entry.issue + model_.flag;
  } else if (entry.kind == Kind::kWaitFlag) {
    if (raised_[entry.index] < 0) return false;
    start = std::max(start, raised_[entry.index] + model_.scalar_wake);
  } else if (entry.kind == Kind::kCrossCoreWait) {
    waits_ = true;
  } else if (entry.kind != Kind::kScalar) {
    if (!Idle(entry.index)) return false;
    start = std::max(start, Complete(entry.index) + model_.scalar_wake);
    waits_ = entry.kind == Kind::kSyncAll;
  }
  scalar.free = start + entry.issue;
  scalar.active += entry.issue;
  if (trace_ != nullptr && entry.issue > model_.control_issue) Record(entry, Pipe::kS, start, scalar.free);
  return true;
}

// Starts the entry at the front of a queue, no earlier than `time`. Returns false if it waits for a flag whose time is
// not known yet.
[[gnu::always_inline]] inline bool CoreReplay::Start(PipeState& state, const LogEntry& entry, double time) {
  switch (entry.kind) {
    case Kind::kVectorAfterEarlier:
      time = std::max(time, state.done);
      [[fallthrough]];
    case Kind::kVector:
      state.free = time + entry.busy;
      Charge(state, entry, time, state.free + entry.latency);
      break;
    case Kind::kCopy:
      state.transfer = {&log_.copies[entry.index], entry.pipe == Pipe::kMte3, core_};
      state.copy = &entry;
      state.free = state.copyStart = time;
      startedCopies_ |= PipeBit(entry.pipe);
      break;
    case Kind::kSetFlag:
      state.free = time;
      raised_[entry.index] = std::max(time, state.done) + model_.flag;
      break;
    case Kind::kWaitFlag:
      if (raised_[entry.index] < 0) return false;
      state.free = time = std::max(time, raised_[entry.index]);
      break;
    default:
      time = std::max(time, state.done);
      state.free = time + model_.barrier;
      Charge(state, entry, time, state.free);
  }
  state.queue[state.front].time = time;
  return true;
}

[[gnu::always_inline]] inline bool CoreReplay::RunPipe(PipeState& state) {
  const uint32_t before = state.queued;
  while (state.queued > 0 && state.copy == nullptr) {
    const Slot& slot = state.queue[state.front];
    if (!Start(state, *slot.entry, std::max(slot.time, state.free))) break;
    if (++state.front == depth_) state.front = 0;
    --state.queued;
  }
  return state.queued != before;
}

void CoreReplay::Advance() {
  for (bool moved = true; moved;) {
    while (next_ != end_ && !waits_ && Issue(*next_)) ++next_;
    moved = false;
    for (const Pipe pipe : kQueuedPipes) moved |= RunPipe(Of(pipe));
  }
}

uint32_t CoreReplay::TakeStartedCopies() { return std::exchange(startedCopies_, 0); }

bool CoreReplay::MovePiece(Pipe pipe, SharedMemory& memory) {
  PipeState& state = Of(pipe);
  const Transfer& transfer = state.transfer;
  state.free = memory.MovePiece(state.transfer, state.free);
  if (!transfer.Done()) return false;
  const double latency = transfer.write ? model_.write_head : transfer.missed ? model_.miss_head : model_.hit_head;
  Charge(state, *state.copy, state.copyStart, state.free + latency);
  state.free = std::max(state.free, state.copyStart + (transfer.write ? model_.write_copy : model_.read_copy));
  state.copy = nullptr;
  return true;
}

void CoreReplay::EndWait(double time) {
  const LogEntry& entry = next_[-1];
  double& now = Of(Pipe::kS).free;
  time = std::max(time, now);
  if (trace_ != nullptr) Record(entry, Pipe::kS, now, time);
  barrier_ += time - now;
  lineCycles_[entry.line] += time - now;
  now = time;
  waits_ = false;
}

void CoreReplay::AddTo(CoreProfile& core) const {
  core.endUs = model_.Microseconds(Time());
  core.barrierUs += model_.Microseconds(barrier_);
  for (int pipe = 0; pipe < kPipes; ++pipe) core.activeUs[pipe] += model_.Microseconds(pipes_[pipe].active);
}

}  // namespace ascend_sim::timing
