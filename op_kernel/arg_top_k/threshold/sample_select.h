// For a large k on long rows: it shortens the rows to their candidates, which the second pass then sorts.
//
// All cores take the same threshold from the same sample of a row, and keep the elements of their segments that pass
// it. Each of those ranks above all that fail, so the best k are among them if they are k or more. If a row has too
// few, or too many for the workspace, the cores all see that and fall back on the plan's other passes.
#pragma once

#include "segment_reader.h"
#include "threshold_filter.h"

namespace ascend_reduce::kernel::top_k {

// Each task leaves its candidates in a region of its own, and a tally of them as two words.
struct Tally {
  uint32_t kept;
  uint32_t sure;  // all of them but doubles whose coarse key is NaN, which pass whatever they are
};

class SampleSelectPass {
 public:
  // `job` has the sieve's segments, and a k of 0 since their heads are not ranked.
  __aicore__ SampleSelectPass(TPipe& pipe, const Job& job, const Source& source, const Sink& regions, GM_ADDR tallies,
                              const TopKSievePass& pass)
      : job_(job),
        pass_(pass),
        tallies_(tallies),
        feed_(pipe, job, source, pass.sift, Sampled::kRow),
        ranker_(pipe, job.format, job.getMax, pass.sift.buffers),
        results_(pipe, job, regions, pass.sift.buffers),
        sifter_(pipe, ranker_, pass.sift),
        outgoing_(Allocate(pipe, pass.sift.buffers.extra[0])) {}

  __aicore__ void Run() {
    for (; feed_.More(); feed_.Advance()) {
      const Piece piece = feed_.Current();
      const Bytes elements = feed_.Begin();
      const bool fits = piece.isSample ? Guess(elements) : Sift(elements, piece);
      const bool last = feed_.End();
      if (!fits && !last) feed_.GoOnWith(feed_.First(piece.task + 1));
      if (!fits || last) Report(piece.task, fits ? tally_ : Tally{pass_.capacity + 1, 0});
    }
    results_.Close();
    feed_.Close();
  }

 private:
  __aicore__ uint32_t CountPassing(const Bytes& sample, Ties ties) {
    uint32_t count = 0;
    for (sifter_.Start(sample, pass_.sift.guess.sample, ties); sifter_.More();) count += sifter_.Next();
    return count;
  }

  // Sets the threshold, and gives whether what passes is likely to fit. Ties go to the earliest, so where they are
  // many, only those in a first part of the row need pass.
  __aicore__ bool Guess(const Bytes& sample) {
    const TopKGuess& guess = pass_.sift.guess;
    tally_ = {};
    tiesEnd_ = job_.length;
    sifter_.SetBar({ranker_.KeyAtRank(sample, guess.sample, guess.rank, guess.levels), 0});
    uint32_t passing = CountPassing(sample, Ties::kPass);
    if (2 * passing > 3 * guess.rank && sifter_.BarIsExact()) {
      const uint32_t better = CountPassing(sample, Ties::kFail);
      // The sample may overstate those that are better, so they count for half.
      const uint32_t wanted = guess.rank - ScalarMin(better, guess.rank) / 2;
      tiesEnd_ = job_.length * wanted / ScalarMax(passing - better / 2, wanted);
      passing = better + wanted;
    }
    return passing * job_.length <= uint64_t{pass_.capacity} * guess.sample;
  }

  // Gives whether the tile's candidates fit.
  __aicore__ bool Sift(const Bytes& elements, const Piece& piece) {
    const uint64_t start = feed_.RunOf(piece.task) * job_.segment + piece.start;
    const uint64_t early = RoundUp(ScalarMax(tiesEnd_, start) - start, kLanes);
    if (early == 0 || early >= piece.length) {
      return Keep(elements, piece.task, start, piece.length, early == 0 ? Ties::kFail : Ties::kPass);
    }
    const auto cut = static_cast<uint32_t>(early);
    return Keep(elements, piece.task, start, cut, Ties::kPass) &&
           Keep(elements[cut * job_.format.HeldBytes()], piece.task, start + cut, piece.length - cut, Ties::kFail);
  }

  __aicore__ bool Keep(const Bytes& elements, uint64_t task, uint64_t start, uint32_t length, Ties ties) {
    for (sifter_.Start(elements, length, ties); sifter_.More();) {
      const uint32_t count = sifter_.Next();
      if (count == 0) continue;
      if (tally_.kept + count > pass_.region) return false;
      const Ints hits = sifter_.Hits();
      const Bytes values = results_.PutValues(elements, hits, count, ranker_.Work());
      ShiftRight(hits, hits, kOffsetShift, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      results_.PutIndices(hits, count, start);
      results_.Store(task * pass_.region + tally_.kept, count);
      tally_.kept += count;
      tally_.sure +=
          job_.format.IsDouble() ? sifter_.CountNumbers(ranker_.KeyMaker().Coarse(values, count), count) : count;
    }
    return true;
  }

  __aicore__ void Report(uint64_t task, const Tally& tally) {
    if (reported_) SYNC_PIPES(MTE3_S);
    reported_ = true;
    As<uint64_t>(outgoing_).SetValue(0, uint64_t{tally.sure} << 32 | tally.kept);
    SYNC_PIPES(S_MTE3);
    CopyOut(tallies_ + task * kTallyBytes, outgoing_, Contiguous(kTallyBytes));
  }

  Job job_;
  const TopKSievePass& pass_;
  GM_ADDR tallies_;
  SegmentReader feed_;
  TileTopK ranker_;
  Results results_;
  ThresholdFilter sifter_;
  Bytes outgoing_;
  Tally tally_{};
  uint64_t tiesEnd_ = 0;  // ties pass up to about this position
  bool reported_ = false;
};

// Closes up the regions of each row, in order, and fills all rows to one length with the worst element.
class CompactPass {
 public:
  __aicore__ CompactPass(TPipe& pipe, const Job& job, uint64_t rows, GM_ADDR tallies, const TopKSievePass& pass)
      : job_(job),
        pass_(pass),
        rows_(rows),
        parts_(CeilDiv(job.length, pass.segment)),
        tallies_(Allocate(pipe, pass.sift.buffers.work)),
        filler_(Allocate(pipe, pass.sift.buffers.indices)),
        relay_(pipe, pass.sift.buffers.input) {
    CopyIn(tallies_, tallies, Contiguous(static_cast<uint32_t>(rows * parts_ * kTallyBytes)));
    SYNC_PIPES(MTE2_S);
  }

  // Gives the length of the rows in `dense`, the same on every core; or 0 if the sieve has failed.
  __aicore__ uint64_t Run(const Sink& regions, const Sink& dense) {
    const Range tasks = CoreShare(rows_ * parts_, pass_.sift.cores);
    uint64_t at = 0;
    const uint64_t length = Survey(tasks.begin, at);
    for (uint64_t task = tasks.begin; task < tasks.end && length > 0; ++task) {
      if (task % parts_ == 0) at = 0;
      const uint64_t from = task * pass_.region;
      const uint64_t to = task / parts_ * length + at;
      const uint32_t kept = TallyOf(task).kept;
      const uint32_t bytes = job_.format.bytes;
      Move(dense.values + to * bytes, regions.values + from * bytes, uint64_t{kept} * bytes);
      Move(dense.indices + to * kKeyBytes, regions.indices + from * kKeyBytes, uint64_t{kept} * kKeyBytes);
      at += kept;
      if ((task + 1) % parts_ > 0) continue;
      Fill(dense.values + (to + kept) * bytes, (length - at) * bytes);
      Fill(dense.indices + (to + kept) * kKeyBytes, (length - at) * kKeyBytes);
    }
    relay_.Close();
    return length;
  }

 private:
  __aicore__ Tally TallyOf(uint64_t task) const {
    const uint64_t words = As<uint64_t>(tallies_).GetValue(static_cast<uint32_t>(task));
    return {static_cast<uint32_t>(words), static_cast<uint32_t>(words >> 32)};
  }

  // The most candidates in a row, or 0. It also finds how many come `before` those of task `first` in its row.
  __aicore__ uint64_t Survey(uint64_t first, uint64_t& before) const {
    uint64_t most = 0;
    for (uint64_t row = 0; row < rows_; ++row) {
      uint64_t kept = 0;
      uint64_t sure = 0;
      for (uint64_t task = row * parts_; task < (row + 1) * parts_; ++task) {
        if (task == first) before = kept;
        const Tally tally = TallyOf(task);
        kept += tally.kept;
        sure += tally.sure;
      }
      if (kept > pass_.capacity || sure < job_.k) return 0;
      most = ScalarMax(most, kept);
    }
    return most;
  }

  __aicore__ void Move(GM_ADDR dst, GM_ADDR src, uint64_t bytes) {
    for (uint64_t done = 0; done < bytes; done += pass_.sift.buffers.input) {
      Relay(relay_, dst + done, src + done, static_cast<uint32_t>(ScalarMin(bytes - done, pass_.sift.buffers.input)));
    }
  }

  // Filler comes last and so never ranks among the best k. Its indices may be anything.
  __aicore__ void Fill(GM_ADDR dst, uint64_t bytes) {
    const uint32_t room = pass_.sift.buffers.indices;
    if (bytes > 0 && !filled_) {
      const uint64_t worst = job_.format.Worst(job_.getMax);
      FillBits(As<int32_t>(filler_), static_cast<int32_t>(worst), room / kKeyBytes);
      FillHighWords(As<int32_t>(filler_), static_cast<int32_t>(worst >> 32), room / sizeof(worst));
      SYNC_PIPES(V_MTE3);
      filled_ = true;
    }
    for (uint64_t done = 0; done < bytes; done += room) {
      CopyOut(dst + done, filler_, Contiguous(static_cast<uint32_t>(ScalarMin(bytes - done, room))));
    }
  }

  Job job_;
  const TopKSievePass& pass_;
  uint64_t rows_;
  uint64_t parts_;  // of each row
  Bytes tallies_;
  Bytes filler_;
  RelayBuffer relay_;
  bool filled_ = false;
};

}  // namespace ascend_reduce::kernel::top_k
