// For a large k on long rows. It shortens each row to its candidates, which later passes sort.
//
// All cores take the same threshold from the same sample of a row, and keep the elements of their segments that pass
// it. If those are k or more, the best k are among them. If a row has too few candidates, or too many for the
// workspace, all cores see that and fall back on the plan's other passes.
//
// The first reading only counts the ties with the threshold, and the candidates that overflow a task's region. Once all
// counts are known, a task that has any of those reads its segment again, and writes them straight to the dense row.
#pragma once

#include "candidate_counts.h"
#include "threshold_pass.h"

namespace ascend_reduce::kernel::top_k {

class SampleSelectPass {
 public:
  __aicore__ SampleSelectPass(const PassContext& context, const Source& source, const IndexedArrays& dst,
                              const SampleSelectTiling& tiling, Range tasks)
      : context_(context),
        tiling_(tiling),
        tasks_(tasks),
        parts_(context, source, dst, tiling.pass, SampleOf::kRow, tasks),
        outgoingCount_(Allocate<uint64_t>(context.pipe, tiling.count)) {}

  // Each task writes its candidates to a region of its own, and its CandidateCount to `counts`.
  __aicore__ void FillRegions(GM_ADDR counts) {
    for (uint64_t task = tasks_.begin; task < tasks_.end; ++task) {
      Collection passing{task * tiling_.taskCapacity, tiling_.taskCapacity, UINT32_MAX};
      Collection ties{0, 0, static_cast<uint32_t>(context_.segments.k)};
      ReadSegment(passing, ties);
      if (task > tasks_.begin) SYNC_PIPES(MTE3_S);
      outgoingCount_.SetValue(0, uint64_t{ties.found} << 32U | passing.found);
      SYNC_PIPES(S_MTE3);
      CopyOut(counts + task * sizeof(CandidateCount), As<uint8_t>(outgoingCount_), Contiguous(sizeof(CandidateCount)));
    }
    parts_.Close();
  }

  // Writes what the regions lack to the dense rows, which have `length` elements.
  __aicore__ void CompleteRows(const CandidateCounts& counts, uint64_t length) {
    for (uint64_t task = tasks_.begin; task < tasks_.end; ++task) {
      const Placement place = counts.PlacementOf(task);
      const uint64_t at = parts_.reader.RowOf(task) * length + place.start;
      const uint32_t lost = place.passing > tiling_.taskCapacity ? place.passing : 0;
      Collection passing{at, lost, lost};
      Collection ties{at + place.passing, place.ties, place.ties};
      ReadSegment(passing, ties);
    }
    parts_.Close();
  }

 private:
  // The first `room` elements that are found are written from element `at` on.
  struct Collection {
    uint64_t at;
    uint32_t room;
    uint32_t wanted;
    uint32_t found = 0;

    __aicore__ bool IsComplete() const { return found >= wanted; }
  };

  __aicore__ void ReadSegment(Collection& passing, Collection& ties) {
    SegmentReader& reader = parts_.reader;
    Guess guess{};
    for (bool last = false; !last; reader.Advance()) {
      const Chunk chunk = reader.Current();
      Scratch scratch = parts_.scratch;
      const Bytes elements = reader.Begin(scratch);
      if (!chunk.isSample) {
        Collect(passing, elements, chunk, guess.threshold, scratch);
        if (guess.HasManyTies()) Collect(ties, elements, chunk, guess.Ties(), scratch);
      } else if (!passing.IsComplete() || !ties.IsComplete()) {
        guess = parts_.sampler.FromBursts(elements, tiling_.pass, scratch);
      }
      last = reader.End();
      if (!last && passing.IsComplete() && ties.IsComplete()) {
        reader.RestartAt(reader.FirstOf(chunk.task + 1));
        last = true;
      }
    }
  }

  __aicore__ void Collect(Collection& collection, const Bytes& elements, const Chunk& chunk, const Threshold& threshold,
                          Scratch scratch) {
    if (collection.IsComplete()) return;
    const uint32_t found = parts_.filter.Find(elements, chunk.length, threshold, scratch);
    const uint32_t kept = ScalarMin(found, collection.room - ScalarMin(collection.found, collection.room));
    for (uint32_t done = 0; done < kept; done += tiling_.batch) {
      const uint32_t count = ScalarMin(kept - done, tiling_.batch);
      Scratch rest = scratch;
      const Ints positions = parts_.filter.Positions(done, count, rest);
      const Ints offsets = rest.Take<int32_t>(count);
      ShiftUp(offsets, positions, kOffsetShift, count);
      GatherValues(parts_.output, context_.info, elements, offsets, count, rest);
      parts_.output.PutIndices(positions, count,
                               parts_.reader.SegmentOf(chunk.task) * tiling_.segmentLength + chunk.start);
      parts_.output.Store(collection.at + collection.found + done, count);
    }
    collection.found += found;
  }

  PassContext context_;
  const SampleSelectTiling& tiling_;
  Range tasks_;
  ThresholdParts parts_;
  LocalTensor<uint64_t> outgoingCount_;
};

}  // namespace ascend_reduce::kernel::top_k
