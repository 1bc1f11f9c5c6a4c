#include "timing/core_replay.h"

#include <algorithm>
#include <utility>

namespace ascend_sim::timing {
namespace {

using Kind = Event::Kind;

constexpr Pipe kQueuedPipes[] = {Pipe::kMte2, Pipe::kV, Pipe::kMte3};

}  // namespace

CoreReplay::CoreReplay(const BlockLog& log, const Model& model, uint32_t core, double start,
                       std::vector<TraceSlice>* trace)
    : log_(log),
      model_(model),
      core_(core),
      trace_(trace),
      next_(log.events.data()),
      end_(next_ + log.events.size()),
      raised_(log.flags + 1, -1),
      lineCycles_(log.lines.size()),
      depth_(static_cast<uint32_t>(model.queue_depth)) {
  raised_[0] = 0;  // for a wait that nothing has set, which only an unchecked kernel gets past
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

void CoreReplay::Record(const Event& event, Pipe pipe, double start, double end) {
  trace_->push_back({model_.Microseconds(start), model_.Microseconds(end), core_, log_.lines[event.line].merged, pipe});
}

// Work that overlaps earlier work on its pipe is charged only for the time that it adds.
[[gnu::always_inline]] inline void CoreReplay::Account(Lane& lane, const Event& event, double start, double end) {
  const double from = std::max(start, lane.done);
  if (end <= from) return;
  lane.done = end;
  lane.active += end - from;
  lineCycles_[event.line] += end - from;
  if (trace_ != nullptr) Record(event, event.pipe, from, end);
}

// Returns false if the scalar pipe cannot yet know when it may go on.
[[gnu::always_inline]] inline bool CoreReplay::Issue(const Event& event) {
  Lane& scalar = Of(Pipe::kS);
  double start = scalar.free;
  if (event.pipe != Pipe::kS) {
    Lane& lane = Of(event.pipe);
    if (lane.queued == depth_) return false;
    Slot& slot = lane.queue[lane.back];
    start = std::max(start, slot.time);
    slot = {&event, start + event.issue};
    if (++lane.back == depth_) lane.back = 0;
    ++lane.queued;
  } else if (event.kind == Kind::kSetFlag) {
    raised_[event.index] = start + event.issue + model_.flag;
  } else if (event.kind == Kind::kWaitFlag) {
    if (raised_[event.index] < 0) return false;
    start = std::max(start, raised_[event.index] + model_.scalar_wake);
  } else if (event.kind != Kind::kScalar) {
    if (!Idle(event.index)) return false;
    start = std::max(start, Complete(event.index) + model_.scalar_wake);
    atSyncAll_ = event.kind == Kind::kSyncAll;
  }
  scalar.free = start + event.issue;
  scalar.active += event.issue;
  if (trace_ != nullptr && event.issue > model_.control_issue) Record(event, Pipe::kS, start, scalar.free);
  return true;
}

// Starts the event at the front of a queue, no earlier than `time`. Returns false if its flag's time is not yet known.
[[gnu::always_inline]] inline bool CoreReplay::Start(Lane& lane, const Event& event, double time) {
  switch (event.kind) {
    case Kind::kVectorAfterEarlier:
      time = std::max(time, lane.done);
      [[fallthrough]];
    case Kind::kVector:
      lane.free = time + event.busy;
      Account(lane, event, time, lane.free + event.head);
      break;
    case Kind::kCopy:
      lane.transfer = {&log_.copies[event.index], event.pipe == Pipe::kMte3};
      lane.copy = &event;
      lane.free = lane.copyStart = time;
      startedCopies_ |= PipeBit(event.pipe);
      break;
    case Kind::kSetFlag:
      lane.free = time;
      raised_[event.index] = std::max(time, lane.done) + model_.flag;
      break;
    case Kind::kWaitFlag:
      if (raised_[event.index] < 0) return false;
      lane.free = time = std::max(time, raised_[event.index]);
      break;
    default:
      time = std::max(time, lane.done);
      lane.free = time + model_.barrier;
      Account(lane, event, time, lane.free);
  }
  lane.queue[lane.front].time = time;
  return true;
}

[[gnu::always_inline]] inline bool CoreReplay::RunLane(Lane& lane) {
  const uint32_t before = lane.queued;
  while (lane.queued > 0 && lane.copy == nullptr) {
    const Slot& slot = lane.queue[lane.front];
    if (!Start(lane, *slot.event, std::max(slot.time, lane.free))) break;
    if (++lane.front == depth_) lane.front = 0;
    --lane.queued;
  }
  return lane.queued != before;
}

void CoreReplay::Advance() {
  for (bool moved = true; moved;) {
    while (next_ != end_ && !atSyncAll_ && Issue(*next_)) ++next_;
    moved = false;
    for (const Pipe pipe : kQueuedPipes) moved |= RunLane(Of(pipe));
  }
}

uint32_t CoreReplay::TakeStartedCopies() { return std::exchange(startedCopies_, 0); }

bool CoreReplay::MovePiece(Pipe pipe, SharedMemory& memory) {
  Lane& lane = Of(pipe);
  const Transfer& transfer = lane.transfer;
  lane.free = memory.MovePiece(lane.transfer, lane.free);
  if (!transfer.Done()) return false;
  const double head = transfer.write ? model_.write_head : transfer.missed ? model_.miss_head : model_.hit_head;
  Account(lane, *lane.copy, lane.copyStart, lane.free + head);
  lane.free = std::max(lane.free, lane.copyStart + (transfer.write ? model_.write_copy : model_.read_copy));
  lane.copy = nullptr;
  return true;
}

void CoreReplay::LeaveSyncAll(double time) {
  const Event& event = next_[-1];
  double& now = Of(Pipe::kS).free;
  if (trace_ != nullptr) Record(event, Pipe::kS, now, time);
  barrier_ += time - now;
  lineCycles_[event.line] += time - now;
  now = time;
  atSyncAll_ = false;
}

void CoreReplay::AddTo(CoreProfile& core) const {
  core.endUs = model_.Microseconds(Time());
  core.barrierUs += model_.Microseconds(barrier_);
  for (int pipe = 0; pipe < kPipes; ++pipe) core.activeUs[pipe] += model_.Microseconds(lanes_[pipe].active);
}

}  // namespace ascend_sim::timing
