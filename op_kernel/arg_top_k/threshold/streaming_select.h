// The first pass for rows that are much longer than k. Only elements that may beat a threshold join a pool. Whenever
// that is full it is cut back to k, and the k-th becomes the threshold.
//
// The safe first threshold is the k-th of the segment's head. A guess from a sample lets far fewer through, and holds
// if in the end k have beaten it. Otherwise the segment is scanned again, safely.
#pragma once

#include "candidate_buffer.h"
#include "segment_reader.h"

namespace ascend_reduce::kernel::top_k {

class StreamingSelectPass {
 public:
  __aicore__ StreamingSelectPass(TPipe& pipe, const Job& job, const Source& source, const Sink& sink,
                                 const TopKSelectPass& pass)
      : job_(job),
        pass_(pass),
        feed_(pipe, job, source, pass, Sampled::kSegment),
        ranker_(pipe, job.format, job.getMax, pass.buffers),
        results_(pipe, job, sink, pass.buffers),
        pool_(pipe, job.format, ranker_, pass),
        sifter_(pipe, ranker_, pass) {}

  __aicore__ void Run() {
    for (; feed_.More(); feed_.Advance()) {
      const Piece piece = feed_.Current();
      Use(feed_.Begin(), piece);
      if (feed_.End() && !Finish(piece.task)) feed_.GoOnWith(feed_.Head(piece.task));
    }
    results_.Close();
    feed_.Close();
  }

 private:
  __aicore__ void Use(const Bytes& elements, const Piece& piece) {
    if (piece.start == 0) {
      k_ = static_cast<uint32_t>(job_.RunLength(feed_.RunOf(piece.task)));
      pool_.Clear();
    }
    if (piece.isSample) {
      Guess(elements);
    } else if (piece.start > 0 || guessed_) {
      Sift(elements, piece);
    } else {
      AdmitBest(elements, 0, piece.length);
    }
  }

  // Where most of a batch passes, as in a rising row, the pool would be sorted over and over. So the stretch that
  // starts with it is ranked by groups, like the head.
  __aicore__ void Sift(const Bytes& elements, const Piece& piece) {
    constexpr uint32_t kUnit = kSortLanes * kGroupLanes;
    for (sifter_.Start(elements, piece.length, Ties::kFail); sifter_.More();) {
      const uint32_t from = sifter_.Reached();
      const uint32_t stretch = ScalarMin(piece.length - from, pass_.head) / kUnit * kUnit;
      const uint32_t hits = sifter_.Next();
      if (pass_.levels > 0 && 2 * hits > pass_.batch * kGroupLanes && stretch >= k_ * kGroupLanes) {
        AdmitBest(elements[from * job_.format.HeldBytes()], piece.start + from, stretch);
        sifter_.SkipTo(from + stretch);
      } else if (hits > 0) {
        MakeRoom(hits);
        pool_.Add(elements, piece.start, sifter_.Hits(), hits, sifter_.Bar().bits);
      }
    }
  }

  __aicore__ bool Beats(float a, float b) const { return job_.getMax ? a > b : a < b; }

  // The element of this rank, counted from 1.
  __aicore__ Threshold AtRank(const Bytes& elements, const Ints& offsets, uint32_t rank) const {
    SYNC_PIPES(V_S);
    return pool_.Read(elements, static_cast<uint32_t>(offsets.GetValue(rank - 1)) / kKeyBytes);
  }

  // Among many ties, the k-th would hardly beat the guess; and then the safe threshold lets few through anyway.
  // But ties that all come from the last burst are those of a rising row, where it would let everything through.
  __aicore__ void Guess(const Bytes& sample) {
    const TopKGuess& guess = pass_.guess;
    const Layout layout = OneLine(guess.sample, guess.rank, guess.levels);
    const Ints offsets = ranker_.Rank(sample, layout, guess.rank, guess.levels, Precision::kCoarse);
    sifter_.SetBar(AtRank(sample, offsets, guess.rank));
    guess_ = sifter_.Bar().coarse;
    guessed_ = Beats(AtRank(sample, offsets, guess.expected).coarse, guess_);
    if (guessed_) return;
    const uint32_t lastBurst = guess.sample - kSampleBurstBytes / job_.format.bytes;
    guessed_ = static_cast<uint32_t>(offsets.GetValue(guess.expected - 1)) / kKeyBytes >= lastBurst;
    SYNC_PIPES(S_V);
  }

  // The pool's gaps can hold copies of the threshold: one comes after the k-th and so cannot displace it, and a guess
  // that holds is worse than the k-th.
  __aicore__ void MakeRoom(uint32_t count) {
    if (pool_.HasRoomFor(count)) return;
    pool_.CutBack(k_);
    sifter_.SetBar(pool_.Read(pool_.Elements(), k_ - 1));
  }

  // Pools the best k of these elements. The last of them is a safe threshold.
  __aicore__ void AdmitBest(const Bytes& elements, uint32_t start, uint32_t length) {
    MakeRoom(k_);
    const Ints offsets = ranker_.Rank(elements, OneLine(length, k_, pass_.levels), k_, pass_.levels);
    pool_.Add(elements, start, offsets, k_, sifter_.Bar().bits);
    sifter_.SetBar(pool_.Read(pool_.Elements(), pool_.Size() - 1));
  }

  // Stores the task's results, unless its guess has failed.
  __aicore__ bool Finish(uint64_t task) {
    const bool guessed = guessed_;
    guessed_ = false;
    if (pool_.Size() < k_) return false;
    const Ints offsets = pool_.Best(k_);
    if (guessed && !Beats(AtRank(pool_.Elements(), offsets, k_).coarse, guess_)) return false;
    const uint64_t run = feed_.RunOf(task);
    const Ints room = ranker_.Work();
    results_.PutValues(pool_.Elements(), offsets, k_, room);
    results_.PickIndices(As<uint8_t>(pool_.Positions()), sizeof(int32_t), offsets, k_, room, run * job_.segment);
    results_.Store(job_.RunStart(feed_.RowOf(task), run), k_);
    return true;
  }

  Job job_;
  const TopKSelectPass& pass_;
  SegmentReader feed_;
  TileTopK ranker_;
  Results results_;
  CandidateBuffer pool_;
  ThresholdFilter sifter_;
  uint32_t k_ = 0;
  bool guessed_ = false;
  float guess_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
