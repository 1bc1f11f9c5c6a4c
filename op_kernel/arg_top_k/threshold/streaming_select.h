// The first pass for rows that are much longer than k. Only the elements that may beat a threshold become candidates.
// Whenever the buffer of candidates is full, it shrinks to the best k, and the k-th becomes the threshold.
//
// The safe first threshold is the k-th of the segment's head. A threshold that is guessed from a sample lets far fewer
// elements pass. It was right if k elements beat it in the end. Otherwise the segment is read again, with a safe one.
#pragma once

#include "candidate_buffer.h"
#include "segment_reader.h"
#include "threshold_filter.h"

namespace ascend_reduce::kernel::top_k {

class StreamingSelectPass {
 public:
  __aicore__ StreamingSelectPass(const PassContext& context, const Source& source, const IndexedArrays& dst,
                                 const StreamingSelectTiling& tiling, uint32_t cores)
      : context_(context),
        tiling_(tiling),
        pass_(tiling.pass),
        reader_(context, source, pass_.reader, cores, SampleOf::kSegment),
        scratch_(context.pipe, pass_.scratch),
        payloads_(context.pipe, pass_.payloads),
        topK_(context.info, context.order, payloads_),
        output_(context.pipe, pass_.output, dst),
        candidates_(context, tiling.candidates),
        filter_(context, payloads_, pass_.filter) {}

  __aicore__ void Run() {
    for (; reader_.HasMore(); reader_.Advance()) {
      const Chunk chunk = reader_.Current();
      Scratch scratch = scratch_;
      const Bytes elements = reader_.Begin(scratch);
      if (chunk.start == 0) {
        k_ = static_cast<uint32_t>(context_.segments.ListLength(reader_.SegmentOf(chunk.task)));
        candidates_.Clear();
      }
      if (chunk.isSample) {
        GuessThreshold(elements, scratch);
      } else if (chunk.start > 0 || guessed_) {
        Filter(elements, chunk, scratch);
      } else {
        AddBestOf(elements, 0, chunk.length, scratch);
      }
      if (reader_.End() && !Finish(chunk.task, scratch_)) reader_.RestartAt(reader_.HeadOf(chunk.task));
    }
    output_.Close();
    reader_.Close();
  }

 private:
  // The offsets of the best of one row, in scratch.
  __aicore__ Ints SelectBest(const Bytes& elements, uint32_t length, uint32_t k, uint32_t levels, Scratch& scratch,
                             Precision precision = Precision::kExact) {
    const Ints winners = scratch.Take<int32_t>(WinnerPitch(k));
    topK_.Select(winners, elements, {1, length, k, levels}, scratch, precision);
    return winners;
  }

  // The winner of rank `rank`, counted from 1.
  __aicore__ Threshold AtRank(const Bytes& elements, const Ints& winners, uint32_t rank, Scratch scratch) const {
    SYNC_PIPES(V_S);
    return ReadThreshold(context_.info, elements, winners.GetValue(rank - 1) >> kOffsetShift, scratch);
  }

  // Among many ties the k-th would hardly beat the guess, and the safe threshold lets few elements pass anyway. But if
  // the ties all come from the sample's last burst, the row is rising, and the safe threshold would let all of it pass.
  __aicore__ void GuessThreshold(const Bytes& sample, Scratch scratch) {
    const uint32_t length = pass_.reader.sampleLength;
    const Ints winners =
        SelectBest(sample, length, pass_.sampleRank, pass_.sampleLevels, scratch, Precision::kNanFirst);
    filter_.SetThreshold(AtRank(sample, winners, pass_.sampleRank, scratch));
    guess_ = filter_.GetThreshold().key;
    guessed_ = context_.order.Beats(AtRank(sample, winners, tiling_.expectedRank, scratch).key, guess_);
    if (guessed_) return;
    const uint32_t lastBurst = length - kSampleBurstBytes / context_.info.bytes;
    guessed_ = static_cast<uint32_t>(winners.GetValue(tiling_.expectedRank - 1)) >> kOffsetShift >= lastBurst;
    SYNC_PIPES(S_V);
  }

  // Where most of a batch passes, as in a rising row, the candidates would be sorted again and again. So the part of
  // the chunk that starts with such a batch is ranked by groups, like the head.
  __aicore__ void Filter(const Bytes& elements, const Chunk& chunk, Scratch scratch) {
    for (filter_.Start(elements, chunk.length, Ties::kFail, scratch); filter_.HasMore();) {
      const uint32_t from = filter_.Position();
      const uint32_t length = RoundDown(ScalarMin(chunk.length - from, pass_.reader.headLength), kChunkUnit);
      const uint32_t count = filter_.Next(scratch);
      if (tiling_.headLevels > 0 && 2 * count > pass_.filter.batch && length >= k_ * kGroupLanes) {
        AddBestOf(elements[from * WidenedBytes(context_.info)], chunk.start + from, length, scratch);
        filter_.SkipTo(from + length);
      } else if (count > 0) {
        MakeRoomFor(count, scratch);
        Add(elements, chunk.start, filter_.Candidates(), count, scratch);
      }
    }
  }

  // Gaps can hold copies of the threshold. A safe one comes after the k-th, and a right guess is worse than the k-th.
  __aicore__ void Add(const Bytes& elements, uint32_t start, const Ints& offsets, uint32_t count, Scratch scratch) {
    candidates_.Add(elements, start, offsets, count, filter_.GetThreshold().bits, scratch);
  }

  __aicore__ void RaiseThresholdToLast(Scratch scratch) {
    filter_.SetThreshold(ReadThreshold(context_.info, candidates_.Elements(), candidates_.Size() - 1, scratch));
  }

  __aicore__ void MakeRoomFor(uint32_t count, Scratch scratch) {
    if (candidates_.HasRoomFor(count)) return;
    const Ints winners = SelectBest(candidates_.Elements(), candidates_.Size(), k_, 0, scratch);
    candidates_.ShrinkTo(winners, k_, scratch);
    RaiseThresholdToLast(scratch);
  }

  // Adds the best k of these elements. The last of them is a safe threshold.
  __aicore__ void AddBestOf(const Bytes& elements, uint32_t start, uint32_t length, Scratch scratch) {
    MakeRoomFor(k_, scratch);
    const Ints winners = SelectBest(elements, length, k_, tiling_.headLevels, scratch);
    Add(elements, start, winners, k_, scratch);
    RaiseThresholdToLast(scratch);
  }

  // Stores the results of a task. It returns false instead if the guess was wrong.
  __aicore__ bool Finish(uint64_t task, Scratch scratch) {
    const bool guessed = guessed_;
    guessed_ = false;
    if (candidates_.Size() < k_) return false;
    const Bytes& elements = candidates_.Elements();
    const Ints winners = SelectBest(elements, candidates_.Size(), k_, 0, scratch);
    if (guessed && !context_.order.Beats(AtRank(elements, winners, k_, scratch).key, guess_)) return false;
    const uint64_t segment = reader_.SegmentOf(task);
    GatherValues(output_, context_.info, elements, winners, k_, scratch);
    GatherIndices(output_, candidates_.Positions(), kWordBytes, winners, k_, scratch,
                  segment * context_.segments.segmentLength);
    output_.Store(context_.segments.ListStart(reader_.RowOf(task), segment), k_);
    return true;
  }

  PassContext context_;
  const StreamingSelectTiling& tiling_;
  const ThresholdPassTiling& pass_;
  SegmentReader reader_;
  Scratch scratch_;
  PayloadTable payloads_;
  TileTopK topK_;
  IndexedOutput output_;
  CandidateBuffer candidates_;
  ThresholdFilter filter_;
  uint32_t k_ = 0;        // The last segment of a row may have fewer elements than the operator's k.
  bool guessed_ = false;  // The current task started with a guessed threshold, whose key is `guess_`.
  float guess_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
