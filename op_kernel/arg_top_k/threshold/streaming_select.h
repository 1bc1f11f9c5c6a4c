// The first pass for rows that are longer than k. Only the elements that pass a threshold become candidates, and only
// those are sorted. The threshold comes from four places:
//
// - A segment of several chunks starts with a guess from a sample of the whole segment. The guess was right if k
//   elements pass. Otherwise the segment is read again, without one.
// - A segment without a sample first tries the threshold of the segment before, as long as that mostly works.
// - If far more than k elements of one chunk pass, a sample of that chunk gives a better threshold.
// - Whenever the buffer of candidates is full, it shrinks to the best k, and the k-th becomes the threshold.
#pragma once

#include "candidate_buffer.h"
#include "threshold_pass.h"

namespace ascend_reduce::kernel::top_k {

class StreamingSelectPass {
 public:
  __aicore__ StreamingSelectPass(const PassContext& context, const Source& source, const IndexedArrays& dst,
                                 const StreamingSelectTiling& tiling, uint32_t cores)
      : context_(context),
        tiling_(tiling),
        parts_(context, source, dst, tiling.pass, SampleOf::kSegment,
               CoreShare(source.outer * CeilDiv(source.length, context.segments.segmentLength), cores)),
        topK_(context.info, context.order, parts_.payloads),
        candidates_(context, tiling.candidates),
        guess_(parts_.sampler.LetAllPass()) {}

  __aicore__ void Run() {
    for (SegmentReader& reader = parts_.reader; reader.HasMore(); reader.Advance()) {
      chunk_ = reader.Current();
      Scratch scratch = parts_.scratch;
      elements_ = reader.Begin(scratch);
      if (chunk_.start == 0) {
        k_ = missing_ = static_cast<uint32_t>(context_.segments.ListLength(reader.SegmentOf(chunk_.task)));
        candidates_.Clear();
      }
      if (chunk_.isSample) {
        guess_ = parts_.sampler.FromBursts(elements_, tiling_.pass, scratch);
      } else {
        Filter(scratch);
      }
      if (!reader.End()) continue;
      missing_ == 0 ? Store(parts_.scratch) : reader.RestartAt(reader.HeadOf(chunk_.task));
      guess_ = parts_.sampler.LetAllPass();
    }
    parts_.Close();
  }

 private:
  __aicore__ uint32_t Find(const Threshold& threshold, Scratch scratch) const {
    return parts_.filter.Find(elements_, chunk_.length, threshold, scratch);
  }

  // The ties come first. If they are the worst element, the fillers equal them, but the first chunk then has all the
  // ties that are needed.
  __aicore__ void Filter(Scratch scratch) {
    if (guess_.HasManyTies() && missing_ > 0) Add(ScalarMin(Find(guess_.Ties(), scratch), missing_), scratch);
    const bool allPass = guess_.threshold.passing == Passing::kAll;
    const bool searches = allPass && chunk_.length > tiling_.tooMany;
    uint32_t count = searches ? TryLastThreshold(scratch) : Find(guess_.threshold, scratch);
    if (count > tiling_.tooMany) count = RaiseThreshold(count, scratch);
    if (searches) last_ = guess_;
    Add(count, scratch);
  }

  // Rows are often alike. Returns the number of candidates that the filter has, or else the length of the chunk.
  __aicore__ uint32_t TryLastThreshold(Scratch scratch) {
    if (last_.threshold.passing == Passing::kAll || !reuse_.IsWorthTrying()) return chunk_.length;
    const uint32_t count = Find(last_.threshold, scratch);
    const bool works = count >= k_ && count <= ScalarMin(tiling_.tooMany, candidates_.Room());
    reuse_.Note(works);
    if (!works) return chunk_.length;
    guess_ = last_;
    missing_ = 0;
    return count;
  }

  // Looks for a threshold that fewer than `passing` elements of the chunk pass, but at least k with the ties. Returns
  // the number of candidates that the filter then has.
  __aicore__ uint32_t RaiseThreshold(uint32_t passing, Scratch scratch) {
    const uint32_t size = tiling_.searchLength;
    const uint32_t margin = tiling_.searchMargin;
    uint32_t rank = k_ * size / chunk_.length + margin;
    Scratch rest = scratch;
    const RankedSample sample =
        parts_.sampler.RankSpread(elements_, chunk_.length, size, RankBeyond(rank + 2 * margin), rest);
    while (rank <= sample.count) {
      const Guess guess = parts_.sampler.At(sample, rank, rest);
      const uint32_t count = Find(guess.threshold, rest);
      if (count >= passing) break;
      if (count >= k_ || (guess.HasManyTies() && count + Find(guess.Ties(), rest) >= k_)) {
        guess_ = guess;
        missing_ = 0;
        if (count >= k_) return count;
        Add(k_ - count, scratch);
        break;
      }
      rank += (k_ - count) * size / chunk_.length + margin;
    }
    return Find(guess_.threshold, scratch);
  }

  // Adds the first `count` candidates that the filter has.
  __aicore__ void Add(uint32_t count, Scratch scratch) {
    for (uint32_t done = 0; done < count;) {
      if (candidates_.Room() < count - done && candidates_.Size() > k_) Shrink(scratch);
      const uint32_t batch = ScalarMin(count - done, candidates_.Room());
      Scratch rest = scratch;
      const Ints positions = parts_.filter.Positions(done, batch, rest);
      candidates_.Add(elements_, chunk_.start, positions, batch, guess_.filler, rest);
      missing_ -= ScalarMin(missing_, batch);
      done += batch;
    }
  }

  // The offsets of the best k candidates, in scratch.
  __aicore__ Ints SelectBest(Scratch& scratch) {
    const Ints winners = scratch.Take<int32_t>(WinnerPitch(k_));
    topK_.Select(winners, candidates_.Elements(), {1, candidates_.Size(), k_, 0}, scratch);
    return winners;
  }

  // While candidates are missing, the k-th is a filler.
  __aicore__ void Shrink(Scratch scratch) {
    const Ints winners = SelectBest(scratch);
    candidates_.ShrinkTo(winners, k_, scratch);
    if (missing_ > 0) return;
    const int64_t level = ReadElement(context_.info, candidates_.Elements(), k_ - 1, scratch).level;
    const Threshold& old = guess_.threshold;
    if (old.passing == Passing::kAll || !context_.order.Beats(old.level, level))
      guess_.threshold = {level, Passing::kBetter, old.rounds};
  }

  __aicore__ void Store(Scratch scratch) {
    const Ints winners = SelectBest(scratch);
    const uint64_t segment = parts_.reader.SegmentOf(chunk_.task);
    GatherValues(parts_.output, context_.info, candidates_.Elements(), winners, k_, scratch);
    GatherIndices(parts_.output, candidates_.Positions(), kWordBytes, winners, k_, scratch,
                  segment * context_.segments.segmentLength);
    parts_.output.Store(context_.segments.ListStart(parts_.reader.RowOf(chunk_.task), segment), k_);
  }

  PassContext context_;
  const StreamingSelectTiling& tiling_;
  ThresholdParts parts_;
  TileTopK topK_;
  CandidateBuffer candidates_;
  Guess guess_;
  Guess last_{};  // This is the threshold that the last search has found.
  ShortcutBudget reuse_;
  Chunk chunk_{};
  Bytes elements_;        // These are the chunk's widened elements.
  uint32_t k_ = 0;        // The last segment of a row may have fewer elements than the operator's k.
  uint32_t missing_ = 0;  // So many more candidates would prove the threshold right.
};

}  // namespace ascend_reduce::kernel::top_k
