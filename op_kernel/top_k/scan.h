// The first pass for rows that are much longer than k. Only elements that may beat a threshold join a pool. Whenever
// that is full it is cut back to k, and the k-th becomes the threshold.
//
// The safe first threshold is the k-th of the segment's head. A guess from a sample lets far fewer through, and holds
// if in the end k have beaten it. Otherwise the segment is scanned again, safely.
#pragma once

#include "../common/cores.h"
#include "../common/stream.h"
#include "pool.h"
#include "results.h"

namespace ascend_reduce::kernel::top_k {

class ScanPass {
 public:
  __aicore__ ScanPass(TPipe& pipe, const Job& job, const Source& source, const Sink& sink, const TopKSelectPass& pass)
      : job_(job),
        pass_(pass),
        source_(source),
        runs_(CeilDiv(source.length, job.segment)),
        bytes_(job.format.HeldBytes()),
        tasks_(CoreShare(source.outer * runs_, pass.cores)),
        stream_(pipe, pass.buffers.input),
        held_(AllocateIfAny(pipe, pass.buffers.elements)),
        ranker_(pipe, job.format, job.getMax, pass.buffers),
        results_(pipe, job, sink, pass.buffers),
        pool_(pipe, job.format, ranker_, pass),
        groups_(As<int32_t>(Allocate(pipe, pass.buffers.extra[2]))),
        hits_(As<int32_t>(Allocate(pipe, pass.buffers.extra[3]))) {}

  __aicore__ void Run() {
    Piece piece = First(tasks_.begin);
    Load(piece);
    while (piece.task < tasks_.end) {
      Piece next = After(piece);
      Load(next);
      Use(Hold(job_.format, held_, stream_.BeginUse(), piece.length), piece);
      stream_.EndUse();
      if (next.task != piece.task && !Finish(piece.task)) {
        if (next.task < tasks_.end) {  // the next task's first piece must make way
          stream_.BeginUse();
          stream_.EndUse();
        }
        next = Head(piece.task);
        Load(next);
      }
      piece = next;
    }
    results_.Close();
    stream_.Close();
  }

 private:
  // One tile of a task's segment, or its sample.
  struct Piece {
    uint64_t task;
    uint32_t start;
    uint32_t length;
    bool isSample;
  };

  __aicore__ uint64_t RunOf(uint64_t task) const { return source_.firstRun + task % runs_; }

  __aicore__ uint32_t LengthOf(uint64_t task) const { return static_cast<uint32_t>(job_.SegmentLength(RunOf(task))); }

  __aicore__ uint64_t StartOf(uint64_t task) const {
    return task / runs_ * source_.length + task % runs_ * job_.segment;
  }

  // If it can, the head ends on a line of global memory, since the tiles after it then load faster.
  __aicore__ Piece Head(uint64_t task) const {
    const auto over = static_cast<uint32_t>((StartOf(task) + pass_.head) % (kLineBytes / job_.format.bytes));
    const bool aligns = LengthOf(task) > pass_.head + pass_.tile.length && pass_.head >= job_.k + over;
    return {task, 0, aligns ? pass_.head - over : Smaller(LengthOf(task), pass_.head), false};
  }

  __aicore__ Piece First(uint64_t task) const {
    const bool samples = pass_.guess.sample > 0 && LengthOf(task) >= pass_.guess.shortest;
    return samples ? Piece{task, 0, pass_.guess.sample, true} : Head(task);
  }

  __aicore__ Piece After(const Piece& piece) const {
    if (piece.isSample) return Head(piece.task);
    const uint32_t start = piece.start + piece.length;
    const uint32_t left = LengthOf(piece.task) - start;
    return left == 0 ? First(piece.task + 1) : Piece{piece.task, start, Smaller(left, pass_.tile.length), false};
  }

  // A sample is a burst from the middle of each of many equal parts, so that trends in the data do not mislead it.
  __aicore__ void Load(const Piece& piece) {
    if (piece.task >= tasks_.end) return;
    const uint32_t bytes = job_.format.bytes;
    uint64_t at = StartOf(piece.task) + piece.start;
    Runs runs = OneRun(piece.length * bytes);
    if (piece.isSample) {
      const uint32_t burst = kSampleBurstBytes / bytes;
      const uint32_t part = LengthOf(piece.task) / (piece.length / burst);
      runs = {piece.length / burst, kSampleBurstBytes, uint64_t{part} * bytes, kSampleBurstBytes};
      at += (part - burst) / 2;
    }
    CopyIn(stream_.BeginFill(), source_.data + at * bytes, runs);
    stream_.EndFill();
  }

  __aicore__ void Use(const Bytes& elements, const Piece& piece) {
    if (piece.start == 0) {
      k_ = static_cast<uint32_t>(job_.RunLength(RunOf(piece.task)));
      pool_.Clear();
    }
    if (piece.isSample) {
      Guess(elements);
    } else if (piece.start > 0 || guessed_) {
      Scan(elements, piece);
    } else {
      pool_.Add(elements, 0, ranker_.Rank(elements, OneLine(piece.length, k_, pass_.levels), k_, pass_.levels), k_, 0);
      threshold_ = pool_.Read(pool_.Elements(), k_ - 1);
    }
  }

  __aicore__ bool Beats(float a, float b) const { return job_.getMax ? a > b : a < b; }

  // The element of this rank, counted from 1.
  __aicore__ Threshold AtRank(const Bytes& elements, const Ints& offsets, uint32_t rank) const {
    AWAIT(V_S);
    return pool_.Read(elements, static_cast<uint32_t>(offsets.GetValue(rank - 1)) / kKeyBytes);
  }

  // Among many ties, the k-th would hardly beat the guess; and then the safe threshold lets few through anyway.
  __aicore__ void Guess(const Bytes& sample) {
    const TopKGuess& guess = pass_.guess;
    const Layout layout = OneLine(guess.sample, guess.rank, guess.levels);
    const Ints offsets = ranker_.Rank(sample, layout, guess.rank, guess.levels, Precision::kCoarse);
    threshold_ = AtRank(sample, offsets, guess.rank);
    guess_ = threshold_.coarse;
    guessed_ = Beats(AtRank(sample, offsets, guess.expected).coarse, guess_);
  }

  // Whether an element whose coarse key ties with the threshold's ties with it.
  __aicore__ bool CoarseIsExact() const {
    const float bar = threshold_.coarse;
    return job_.format.Digits() == 1 || (job_.format.IsInteger() && bar > -kExactIntegers && bar < kExactIntegers);
  }

  // Marks the coarse keys that cannot beat the threshold. A NaN on either side may.
  __aicore__ void MarkLosers(const Floats& coarse, uint32_t count) const {
    const bool exact = CoarseIsExact();
    const CMPMODE loses = job_.getMax ? (exact ? CMPMODE::LE : CMPMODE::LT) : (exact ? CMPMODE::GE : CMPMODE::GT);
    CompareScalar(ranker_.Bits(), coarse, threshold_.coarse, loses, RoundUp(count, kLanes));
    PipeBarrier<PIPE_V>();
  }

  // Packs the `names` of the unmarked lanes, and returns how many.
  __aicore__ uint32_t Sift(const Ints& dst, const Ints& names, uint32_t count) const {
    const Bytes bits = ranker_.Bits();
    Not(As<uint16_t>(bits), As<uint16_t>(bits), static_cast<int32_t>(RoundUp(count, kLanes) / 16));
    PipeBarrier<PIPE_V>();
    uint64_t kept = 0;
    GatherMask(As<uint32_t>(dst), As<uint32_t>(names), As<uint32_t>(bits), true, count, GatherMaskParams(1, 1, 0, 0),
               kept);
    AWAIT(V_S);
    return static_cast<uint32_t>(kept);
  }

  // GatherMask is slow, so it sifts the groups first. If few remain, it then sifts only their members.
  __aicore__ void Scan(const Bytes& elements, const Piece& piece) {
    const uint32_t all = piece.length / kGroupLanes;
    uint32_t groups = 0;
    if (all > 0) {
      MarkLosers(ranker_.BestOfCoarseGroups(elements, piece.length), all);
      groups = Sift(groups_, ranker_.Tags(), all);
    }
    uint32_t done = 0;
    if (2 * groups <= all) {
      for (uint32_t group = 0; group < groups; group += pass_.batch) {
        Admit(elements, piece.start, SiftMembers(elements, groups_[group], Smaller(groups - group, pass_.batch)));
      }
      done = all * kGroupLanes;
    }
    for (; done < piece.length; done += pass_.batch * kGroupLanes) {
      const uint32_t count = Smaller(piece.length - done, pass_.batch * kGroupLanes);
      Admit(elements, piece.start, SiftAll(elements, done, count));
    }
  }

  // These two leave the offsets of the elements that may win in hits_, and return how many.
  __aicore__ uint32_t SiftMembers(const Bytes& elements, const Ints& groups, uint32_t count) const {
    const uint32_t members = count * kGroupLanes;
    const Ints offsets = ranker_.Order();
    const Bytes picked = As<uint8_t>(ranker_.Work()[(bytes_ == 8 ? 4 : 1) * RoundUp(members, kLanes)]);
    ExpandGroups(offsets, groups, kTagBase, 1, count, ranker_.Tags(), ranker_.Work());
    Pick(picked, elements, offsets, members, bytes_, ranker_.Work());
    MarkLosers(ranker_.KeyMaker().Coarse(picked, members), members);
    return Sift(hits_, offsets, members);
  }

  __aicore__ uint32_t SiftAll(const Bytes& elements, uint32_t first, uint32_t count) const {
    const uint32_t early = first % kPoolGranule;  // 16-bit groups are half a block
    const Floats coarse = ranker_.KeyMaker().Coarse(elements[(first - early) * bytes_], early + count);
    MarkLosers(coarse[early], count);
    // A row full of one value, such as a mask, would otherwise pass whole.
    if (!CoarseIsExact())
      ranker_.KeyMaker().MarkCopies(ranker_.Bits(), elements[first * bytes_], count, threshold_.bits);
    const uint32_t hits = Sift(hits_, ranker_.Tags(), count);
    if (hits == 0) return 0;
    Adds(hits_, hits_, static_cast<int32_t>(first * kKeyBytes) - kTagBase, static_cast<int32_t>(hits));
    PipeBarrier<PIPE_V>();
    return hits;
  }

  // A copy of the threshold comes after the k-th and so cannot displace it. A guess that holds is worse than the k-th.
  __aicore__ void Admit(const Bytes& elements, uint32_t start, uint32_t hits) {
    if (hits == 0) return;
    if (!pool_.HasRoomFor(hits)) {
      pool_.CutBack(k_);
      threshold_ = pool_.Read(pool_.Elements(), k_ - 1);
    }
    pool_.Add(elements, start, hits_, hits, threshold_.bits);
  }

  // Stores the task's results, unless its guess has failed.
  __aicore__ bool Finish(uint64_t task) {
    const bool guessed = guessed_;
    guessed_ = false;
    if (pool_.Size() < k_) return false;
    const Ints offsets = pool_.Best(k_);
    if (guessed && !Beats(AtRank(pool_.Elements(), offsets, k_).coarse, guess_)) return false;
    const uint64_t run = RunOf(task);
    const Ints room = ranker_.Work();
    results_.PutValues(pool_.Elements(), offsets, k_, room);
    results_.PickIndices(As<uint8_t>(pool_.Positions()), sizeof(int32_t), offsets, k_, room, run * job_.segment);
    results_.Store(job_.RunStart(task / runs_, run), k_);
    return true;
  }

  Job job_;
  const TopKSelectPass& pass_;
  Source source_;
  uint64_t runs_;  // of each row of the source
  uint32_t bytes_;
  Range tasks_;
  InputStream stream_;
  Bytes held_;
  Ranker ranker_;
  Results results_;
  Pool pool_;
  Ints groups_;
  Ints hits_;
  uint32_t k_ = 0;
  Threshold threshold_{};
  bool guessed_ = false;
  float guess_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
