// Replays the log of one block on the four pipes of a core.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "timing/log.h"
#include "timing/memory.h"

namespace ascend_sim::timing {

// The scalar pipe issues every log entry in order. It stops when it must wait, or when a pipe's queue is full. Each
// other pipe starts the entries of its queue in order.
//
// Only the duration of a copy depends on other cores. So Advance runs as far as it can without knowing that. The caller
// then moves the copies of all cores piece by piece, in order of time. All times are in cycles.
class CoreReplay {
 public:
  // `trace` may be null.
  CoreReplay(const BlockLog& log, const Model& model, uint32_t core, double start, std::vector<TraceSlice>* trace);

  // Runs until everything that is left waits for a copy or for other cores.
  void Advance();

  // Returns the PipeBit of each pipe that has started a copy since the last call.
  uint32_t TakeStartedCopies();
  // Returns the time at which the next piece of a pipe's copy begins.
  double NextPiece(Pipe pipe) const { return Of(pipe).free; }
  // Moves that piece. Returns whether it was the last.
  bool MovePiece(Pipe pipe, SharedMemory& memory);

  bool Ended() const { return next_ == end_ && Idle(kOtherPipes); }
  // Whether the core waits at SyncAll or for a cross-core flag.
  bool Waits() const { return waits_; }
  // Returns the cross-core flag that the core waits for, or null.
  const LoggedWait* AwaitedFlag() const {
    return waits_ && next_[-1].kind == LogEntry::Kind::kCrossCoreWait ? &log_.crossCoreWaits[next_[-1].index] : nullptr;
  }
  // Returns when each SetFlag's flag arrives. A time is negative until it is known.
  const std::vector<double>& Raised() const { return raised_; }
  // Returns when the core reached SyncAll or, if it has ended, when its last work was complete.
  double Time() const;
  // Ends the wait for other cores, no earlier than `time`.
  void EndWait(double time);

  void AddTo(CoreProfile& core) const;
  // Returns the time that each of the log's source lines has spent on its own pipe.
  const std::vector<double>& LineCycles() const { return lineCycles_; }

 private:
  struct Slot {
    const LogEntry* entry = nullptr;
    double time = 0;  // When the entry was issued. After it has left the queue, this is when it left.
  };

  struct PipeState {
    std::vector<Slot> queue;  // a ring buffer
    uint32_t front = 0;
    uint32_t back = 0;
    uint32_t queued = 0;
    double free = 0;    // when the next entry can start
    double done = 0;    // when all started work is complete
    double active = 0;  // for how long work was in flight
    Transfer transfer;
    const LogEntry* copy = nullptr;  // the copy in progress, or null
    double copyStart = 0;
  };

  PipeState& Of(Pipe pipe) { return pipes_[static_cast<int>(pipe)]; }
  const PipeState& Of(Pipe pipe) const { return pipes_[static_cast<int>(pipe)]; }
  bool Idle(uint32_t pipes) const;
  double Complete(uint32_t pipes) const;

  bool Issue(const LogEntry& entry);
  bool Start(PipeState& state, const LogEntry& entry, double time);
  bool RunPipe(PipeState& state);
  void Charge(PipeState& state, const LogEntry& entry, double start, double end);
  void Record(const LogEntry& entry, Pipe pipe, double start, double end);

  const BlockLog& log_;
  const Model& model_;
  uint32_t core_;
  std::vector<TraceSlice>* trace_;
  const LogEntry* next_;
  const LogEntry* end_;
  std::array<PipeState, kPipes> pipes_;
  std::vector<double> raised_;
  std::vector<double> lineCycles_;
  uint32_t depth_;
  double barrier_ = 0;
  uint32_t startedCopies_ = 0;
  bool waits_ = false;
};

}  // namespace ascend_sim::timing
