#include "timing/replay.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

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
    profile_.cores.assign(cores_.size(), {});
    const double firstStart = log_.model.launch + ColdStart();
    for (uint32_t core = 0; core < cores_.size(); ++core) {
      const double start = firstStart + (LateCores(core + 1) * log_.model.launch_per_core);
      profile_.cores[core].startUs = log_.model.Microseconds(start);
      Begin(core, core, start);
      Advance(core);
    }
    do MoveCopies();
    while (PassFlags() || PassSyncAll());
    profile_.memory = memory_.Totals();
  }

 private:
  struct Core {
    uint32_t block = 0;
    std::optional<CoreReplay> replay;  // empty once the core has run all its blocks
  };

  // The first four cores start together.
  static double LateCores(size_t cores) { return static_cast<double>(std::max<size_t>(cores, 4) - 4); }

  // With a cold cache, all cores fetch the same code and tiling, and the chip serves them in turn. The published times
  // show no such delay for kernels that have almost no set-up code, nor for any kernel with a warm cache.
  double ColdStart() const {
    const bool setsUp =
        std::any_of(log_.blocks.begin(), log_.blocks.end(), [](const BlockLog& block) { return block.setsUp; });
    return setsUp && !log_.model.warm ? LateCores(cores_.size()) * log_.model.cold_start : 0;
  }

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
      anyFlags_ = anyFlags_ || replay->AwaitedFlag() != nullptr;
      if (replay->Waits() || !replay->Ended()) return;
      if (!log_.blocks[block].crossCoreSets.empty()) raisedByEnded_[block] = replay->Raised();
      Collect(block, *replay);
      const double end = replay->Time();
      replay.reset();
      if (block + cores_.size() < log_.blocks.size()) {
        Begin(core, block + cores_.size(), end + log_.model.launch_per_core);
      }
    }
  }

  void MoveCopies() {
    PassFlags();
    while (!pieces_.Empty()) {
      const Piece piece = pieces_.Take();
      CoreReplay& replay = *cores_[piece.core].replay;  // NOLINT(bugprone-unchecked-optional-access)
      if (replay.MovePiece(piece.pipe, memory_)) {
        Advance(piece.core);
        PassFlags();
      } else {
        pieces_.Add({replay.NextPiece(piece.pipe), piece.core, piece.pipe});
      }
    }
  }

  // Returns when the last set that a wait needs is made, or a negative time if that is not known yet.
  double TimeOfSets(const LoggedWait& wait) const {
    double last = 0;
    for (uint32_t block = wait.group.first; block < wait.group.end; ++block) {
      const Core& core = cores_[block % cores_.size()];
      const auto ended = raisedByEnded_.find(block);
      if (ended == raisedByEnded_.end() && (core.block != block || !core.replay)) return -1;
      const std::vector<double>& raised = ended != raisedByEnded_.end()
                                              ? ended->second
                                              : core.replay->Raised();  // NOLINT(bugprone-unchecked-optional-access)
      const double time = raised[log_.blocks[block].crossCoreSets.at(wait.flag)[wait.ordinal]];
      if (time < 0) return -1;
      last = std::max(last, time);
    }
    return last;
  }

  // Ends the waits for cross-core flags that have been set. SyncAll is such a flag on the chip, so they have its cost.
  // Returns whether any wait has ended.
  bool PassFlags() {
    bool any = false;
    for (bool again = anyFlags_; std::exchange(again, false);) {
      for (uint32_t core = 0; core < cores_.size(); ++core) {
        auto& replay = cores_[core].replay;
        const LoggedWait* const wait = replay ? replay->AwaitedFlag() : nullptr;
        const double time = wait != nullptr ? TimeOfSets(*wait) : -1;
        if (!replay || time < 0) continue;
        replay->EndWait(time + log_.model.sync_all);
        Advance(core);
        any = again = true;
      }
    }
    return any;
  }

  // Call this when no copy is in progress. Then every core that has not ended waits at SyncAll. Returns whether there
  // was such a core.
  bool PassSyncAll() {
    double last = -1;
    for (const Core& core : cores_) {
      if (core.replay) last = std::max(last, core.replay->Time());
    }
    for (uint32_t core = 0; core < cores_.size(); ++core) {
      if (auto& replay = cores_[core].replay) replay->EndWait(last + log_.model.sync_all);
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
  bool anyFlags_ = false;                                  // whether any core has waited for a cross-core flag
  std::map<uint32_t, std::vector<double>> raisedByEnded_;  // by block
};

}  // namespace

void Replay(const LaunchLog& log, LaunchProfile& profile, std::vector<TraceSlice>* trace) {
  ChipReplay(log, profile, trace).Run();
}

}  // namespace ascend_sim::timing
