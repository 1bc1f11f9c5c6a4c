// For a large k on long rows. It shortens each row to its candidates, which later passes sort.
//
// All cores take the same threshold from the same sample of a row, and keep the elements of their segments that pass
// it. Each of those ranks above all that fail. So if they are k or more, the best k are among them. If a row has too
// few candidates, or too many for the workspace, all cores see that and fall back on the plan's other passes.
#pragma once

#include "segment_reader.h"
#include "threshold_filter.h"

namespace ascend_reduce::kernel::top_k {

class SampleSelectPass {
 public:
  // Each task writes its candidates to a region of its own in `regions`, and its CandidateCount to `counts`.
  __aicore__ SampleSelectPass(const PassContext& context, const Source& source, const IndexedArrays& regions,
                              GM_ADDR counts, const SampleSelectTiling& tiling)
      : context_(context),
        tiling_(tiling),
        pass_(tiling.pass),
        counts_(counts),
        reader_(context, source, pass_.reader, tiling.cores, SampleOf::kRow),
        scratch_(context.pipe, pass_.scratch),
        payloads_(context.pipe, pass_.payloads),
        topK_(context.info, context.order, payloads_),
        output_(context.pipe, pass_.output, regions),
        filter_(context, payloads_, pass_.filter),
        outgoingCount_(Allocate<uint64_t>(context.pipe, tiling.count)) {}

  __aicore__ void Run() {
    for (; reader_.HasMore(); reader_.Advance()) {
      const Chunk chunk = reader_.Current();
      Scratch scratch = scratch_;
      const Bytes elements = reader_.Begin(scratch);
      const bool fits = chunk.isSample ? GuessThreshold(elements, scratch) : Filter(elements, chunk, scratch);
      const bool last = reader_.End();
      if (!fits && !last) reader_.RestartAt(reader_.FirstOf(chunk.task + 1));
      if (!fits || last) Report(chunk.task, fits ? count_ : CandidateCount{tiling_.rowCapacity + 1, 0});
    }
    output_.Close();
    reader_.Close();
  }

 private:
  __aicore__ uint32_t CountPassing(const Bytes& sample, Ties ties, Scratch scratch) {
    uint32_t count = 0;
    for (filter_.Start(sample, pass_.reader.sampleLength, ties, scratch); filter_.HasMore();)
      count += filter_.Next(scratch);
    return count;
  }

  // Returns whether the elements that pass are likely to fit. Ties go to the earliest position. So where they are many,
  // only those in a first part of the row need to pass.
  __aicore__ bool GuessThreshold(const Bytes& sample, Scratch scratch) {
    const uint64_t rowLength = context_.segments.rowLength;
    const uint32_t rank = pass_.sampleRank;
    count_ = {};
    tiesEnd_ = rowLength;
    filter_.SetThreshold(
        {topK_.GroupKeyAtRank(sample, {1, pass_.reader.sampleLength, 1, pass_.sampleLevels}, rank, scratch), 0});
    uint32_t passing = CountPassing(sample, Ties::kPass, scratch);
    if (2 * passing > 3 * rank && filter_.ThresholdIsExact()) {
      const uint32_t better = CountPassing(sample, Ties::kFail, scratch);
      // The sample may overstate those that are better, so only half of them count.
      const uint32_t wanted = rank - ScalarMin(better, rank) / 2;
      tiesEnd_ = rowLength * wanted / ScalarMax(passing - better / 2, wanted);
      passing = better + wanted;
    }
    return passing * rowLength <= uint64_t{tiling_.rowCapacity} * pass_.reader.sampleLength;
  }

  // These two return whether the candidates fit.
  __aicore__ bool Filter(const Bytes& elements, const Chunk& chunk, Scratch scratch) {
    const uint64_t start = reader_.SegmentOf(chunk.task) * tiling_.segmentLength + chunk.start;
    const auto early =
        static_cast<uint32_t>(ScalarMin(RoundUp(ScalarMax(tiesEnd_, start) - start, kRepeatWords), chunk.length));
    if (!Keep(elements, chunk.task, start, early, Ties::kPass, scratch)) return false;
    if (early == chunk.length) return true;
    return Keep(elements[early * WidenedBytes(context_.info)], chunk.task, start + early, chunk.length - early,
                Ties::kFail, scratch);
  }

  __aicore__ bool Keep(const Bytes& elements, uint64_t task, uint64_t start, uint32_t length, Ties ties,
                       Scratch scratch) {
    for (filter_.Start(elements, length, ties, scratch); filter_.HasMore();) {
      const uint32_t count = filter_.Next(scratch);
      if (count == 0) continue;
      if (count_.kept + count > tiling_.taskCapacity) return false;
      const Ints& offsets = filter_.Candidates();
      const Bytes values = GatherValues(output_, context_.info, elements, offsets, count, scratch);
      ShiftDown(offsets, offsets, kOffsetShift, count);
      output_.PutIndices(offsets, count, start);
      output_.Store(task * tiling_.taskCapacity + count_.kept, count);
      count_.kept += count;
      count_.sure += context_.info.IsDouble() ? filter_.CountNumbers(values, count, scratch) : count;
    }
    return true;
  }

  __aicore__ void Report(uint64_t task, const CandidateCount& count) {
    if (reported_) SYNC_PIPES(MTE3_S);
    reported_ = true;
    outgoingCount_.SetValue(0, uint64_t{count.sure} << 32U | count.kept);
    SYNC_PIPES(S_MTE3);
    CopyOut(counts_ + task * sizeof(CandidateCount), As<uint8_t>(outgoingCount_), Contiguous(sizeof(CandidateCount)));
  }

  PassContext context_;
  const SampleSelectTiling& tiling_;
  const ThresholdPassTiling& pass_;
  GM_ADDR counts_;
  SegmentReader reader_;
  Scratch scratch_;
  PayloadTable payloads_;
  TileTopK topK_;
  IndexedOutput output_;
  ThresholdFilter filter_;
  LocalTensor<uint64_t> outgoingCount_;
  CandidateCount count_{};
  uint64_t tiesEnd_ = 0;  // Ties pass up to about this position of the row.
  bool reported_ = false;
};

}  // namespace ascend_reduce::kernel::top_k
