#include "timing/replay.h"

#include <algorithm>
#include <optional>

#include "timing/core_replay.h"
#include "timing/memory.h"

namespace ascend_sim::timing {
namespace {

// The next piece of a copy.
struct Piece {
  double time;
  uint32_t core;
  Pipe pipe;
};

// A priority queue of pieces by time. Pieces with equal times leave in the order of their arrival. A new piece usually
// belongs near the back, so a sorted list that is searched from the back is faster than a heap.
class PieceQueue {
 public:
  bool Empty() const { return front_ == pieces_.size(); }

  void Add(Piece piece) {
    pieces_.push_back(piece);
    size_t at = pieces_.size() - 1;
    for (; at > front_ && pieces_[at - 1].time > piece.time; --at) pieces_[at] = pieces_[at - 1];
    pieces_[at] = piece;
  }

  Piece Take() {
    constexpr ptrdiff_t kSpent = 1024;
    if (front_ == kSpent) {
      pieces_.erase(pieces_.begin(), pieces_.begin() + kSpent);
      front_ = 0;
    }
    return pieces_[front_++];
  }

 private:
  std::vector<Piece> pieces_;
  size_t front_ = 0;
};

// If there are more blocks than cores, core c runs blocks c, c + cores, and so on.
class ChipReplay {
 public:
  ChipReplay(const LaunchLog& log, LaunchProfile& profile, std::vector<TraceSlice>* trace)
      : log_(log),
        profile_(profile),
        trace_(trace),
        memory_(log),
        cores_(std::min<size_t>(log.blocks.size(), log.model.cores)) {}

  void Run() {
    constexpr uint32_t kStartTogether = 4;
    profile_.cores.assign(cores_.size(), {});
    for (uint32_t core = 0; core < cores_.size(); ++core) {
      const uint32_t late = std::max(core + 1, kStartTogether) - kStartTogether;
      const double start = log_.model.launch + (late * log_.model.launch_per_core);
      profile_.cores[core].startUs = log_.model.Microseconds(start);
      Begin(core, core, start);
      Advance(core);
    }
    do MoveCopies();
    while (PassSyncAll());
    profile_.memory = memory_.Totals();
  }

 private:
  struct Core {
    uint32_t block = 0;
    std::optional<CoreReplay> replay;  // empty once the core has run all its blocks
  };

  void Begin(uint32_t core, uint32_t block, double time) {
    cores_[core].block = block;
    cores_[core].replay.emplace(log_.blocks[block], log_.model, core, time, trace_);
  }

  void Collect(uint32_t block, const CoreReplay& replay) {
    CoreProfile& core = profile_.cores[block % cores_.size()];
    replay.AddTo(core);
    profile_.timeUs = std::max(profile_.timeUs, core.endUs);
    const std::vector<LoggedLine>& lines = log_.blocks[block].lines;
    for (size_t i = 0; i < lines.size(); ++i) {
      double& pipeUs = profile_.lines[lines[i].merged].pipeUs;
      pipeUs = std::max(pipeUs, log_.model.Microseconds(replay.LineCycles()[i]));
    }
  }

  void Advance(uint32_t core) {
    for (auto& [block, replay] = cores_[core]; replay;) {
      replay->Advance();
      const uint32_t started = replay->TakeStartedCopies();
      for (const Pipe pipe : {Pipe::kMte2, Pipe::kMte3}) {
        if ((started & PipeBit(pipe)) != 0) pieces_.Add({replay->NextPiece(pipe), core, pipe});
      }
      if (replay->AtSyncAll() || !replay->Ended()) return;
      Collect(block, *replay);
      const double end = replay->Time();
      replay.reset();
      if (block + cores_.size() < log_.blocks.size()) {
        Begin(core, block + cores_.size(), end + log_.model.launch_per_core);
      }
    }
  }

  void MoveCopies() {
    while (!pieces_.Empty()) {
      const Piece piece = pieces_.Take();
      CoreReplay& replay = *cores_[piece.core].replay;  // NOLINT(bugprone-unchecked-optional-access)
      if (replay.MovePiece(piece.pipe, memory_)) {
        Advance(piece.core);
      } else {
        pieces_.Add({replay.NextPiece(piece.pipe), piece.core, piece.pipe});
      }
    }
  }

  // Call this when no copy is in progress. Then every core that has not ended waits at SyncAll. Returns whether there
  // was such a core.
  bool PassSyncAll() {
    double last = -1;
    for (const Core& core : cores_) {
      if (core.replay) last = std::max(last, core.replay->Time());
    }
    for (uint32_t core = 0; core < cores_.size(); ++core) {
      if (auto& replay = cores_[core].replay) replay->LeaveSyncAll(last + log_.model.sync_all);
      Advance(core);
    }
    return last >= 0;
  }

  const LaunchLog& log_;
  LaunchProfile& profile_;
  std::vector<TraceSlice>* trace_;
  SharedMemory memory_;
  std::vector<Core> cores_;
  PieceQueue pieces_;
};

}  // namespace

void Replay(const LaunchLog& log, LaunchProfile& profile, std::vector<TraceSlice>* trace) {
  ChipReplay(log, profile, trace).Run();
}

}  // namespace ascend_sim::timing
