// ArgTopK: which passes run, and what they hand each other through the workspace.
//
//   transpose -> first pass -> merge ... -> transpose back
//             \-> sample selection -> compact -> sort -> merge ...      (this is tried first, if the plan has it)
#pragma once

#include "../common/basics.h"
#include "merge/merge_pass.h"
#include "network/network_pass.h"
#include "threshold/compact_pass.h"
#include "threshold/sample_select.h"
#include "threshold/streaming_select.h"
#include "tiles/tile_pass.h"
#include "tiles/transpose_pass.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

class TopK {
 public:
  __aicore__ TopK(TPipe& pipe, ElementInfo info, const TopKTiling& tiling)
      : context_{pipe, info, {tiling.findMax}, {tiling.length, tiling.firstPass.segmentLength, tiling.k}},
        tiling_(tiling) {}

  // For a plan whose cores need nothing from each other.
  __aicore__ void RunOnePass(GM_ADDR x, const IndexedArrays& results) const {
    RunFirstPass({x, tiling_.outer, tiling_.length, tiling_.inner, tiling_.inner, tiling_.length * tiling_.inner},
                 results);
  }

  // Every core takes part in every pass, if only to wait for the others.
  __aicore__ void RunPasses(GM_ADDR x, const IndexedArrays& results, GM_ADDR workspace) {
    const TopKTiling& t = tiling_;
    workspace_ = workspace;
    for (uint64_t outer = 0; outer < t.outer; outer += t.roundOuter) {
      for (uint64_t inner = 0; inner < t.inner; inner += t.roundInner) {
        if (outer > 0 || inner > 0) NextPass();
        const Source source{x + (outer * t.length * t.inner + inner) * results.valueBytes,
                            ScalarMin(t.outer - outer, t.roundOuter),
                            t.length,
                            ScalarMin(t.inner - inner, t.roundInner),
                            t.inner,
                            t.length * t.inner};
        RunRound(source, results.From(outer * t.k * t.inner + inner));
      }
    }
  }

 private:
  __aicore__ void NextPass() const { NextPassOfAllCores(context_.pipe); }

  __aicore__ PassContext With(const Segments& segments) const {
    return {context_.pipe, context_.info, context_.order, segments};
  }

  __aicore__ IndexedArrays InWorkspace(const ArrayOffsets& offsets, uint32_t indexBytes) const {
    return {workspace_ + offsets.values, workspace_ + offsets.indices, context_.info.bytes, indexBytes};
  }

  // The set of lists that merge number `level` reads.
  __aicore__ IndexedArrays ListsAt(uint32_t level) const {
    const TopKWorkspace& parts = tiling_.workspace;
    return InWorkspace(level % 2 == 0 ? parts.evenLists : parts.oddLists, context_.segments.ListIndexBytes());
  }

  // Where the lists of `segments` go. The list of a whole row is its result.
  __aicore__ IndexedArrays DestinationOf(const Segments& segments, uint32_t level, const IndexedArrays& results) const {
    return segments.Count() == 1 ? results : ListsAt(level);
  }

  __aicore__ void RunFirstPass(const Source& source, const IndexedArrays& dst) const {
    const FirstPassTiling& pass = tiling_.firstPass;
    if (GetBlockIdx() >= pass.cores) return;
    if (pass.streams) {
      StreamingSelectPass(context_, source, dst, pass.streaming, pass.cores).Run();
    } else if (pass.UsesNetwork()) {
      NetworkPass(context_, source, dst, pass.network, pass.cores).Run();
    } else {
      TilePass(context_, source, dst, pass.tiles, pass.cores).Run();
    }
  }

  __aicore__ void RunRound(const Source& source, const IndexedArrays& results) const {
    const TopKTiling& t = tiling_;
    TPipe& pipe = context_.pipe;
    const uint32_t bytes = results.valueBytes;
    const uint64_t rowCount = source.outer * source.inner;
    const IndexedArrays rowResults =
        t.transposes ? InWorkspace(t.workspace.transposedResults, context_.segments.ListIndexBytes()) : results;
    bool done = false;
    for (uint64_t start = 0; start < t.length; start += t.transposedLength) {
      const uint64_t length = ScalarMin(t.length - start, t.transposedLength);
      if (start > 0) NextPass();
      if (t.transposes) {
        Source columns = source;
        columns.data += start * t.inner * bytes;
        columns.length = length;
        RunTransposePass(pipe, bytes, columns, {workspace_, bytes, t.rowPitch}, t.transposeInput);
        NextPass();
      }
      const Source rows{t.transposes ? workspace_ : source.data, rowCount, length, 1, 1, t.rowPitch,
                        start / t.firstPass.segmentLength};
      done = t.triesSampleSelect && TrySampleSelect(rows, rowResults);
      if (!done) RunFirstPass(rows, DestinationOf(context_.segments, 0, rowResults));
    }
    if (!done) MergeLists(context_.segments, rowCount, rowResults, t.merge);
    if (!t.transposes) return;
    NextPass();
    Source lists{rowResults.values, source.outer, source.inner, t.k, t.k, source.inner * t.k};
    RunTransposePass(pipe, bytes, lists, {results.values, bytes, t.inner}, t.transposeValues);
    NextPassOfThisCore(pipe);
    lists.data = rowResults.indices;
    RunTransposePass(pipe, rowResults.indexBytes, lists, {results.indices, results.indexBytes, t.inner},
                     t.transposeIndices);
  }

  // Leaves rows of candidates among the odd lists, and returns their length. That is 0 if a threshold was wrong.
  __aicore__ uint64_t CollectCandidates(const PassContext& context, const Source& rows) const {
    const SampleSelectTiling& pass = tiling_.sampleSelect;
    const Range tasks = CoreShare(rows.outer * context.segments.Count(), pass.cores);
    GM_ADDR reports = workspace_ + tiling_.workspace.candidateCounts;
    if (!tasks.IsEmpty()) SampleSelectPass(context, rows, ListsAt(0), pass, tasks).FillRegions(reports);
    NextPass();
    const CandidateCounts counts(context, rows.outer, reports, tiling_.compact.counts);
    const uint64_t length = counts.LongestRow(pass.rowCapacity);
    if (length > 0 && CompactPass(context, pass, tiling_.compact).Run(tasks, counts, ListsAt(0), ListsAt(1), length))
      return length;
    NextPassOfThisCore(context.pipe);
    if (length > 0) {
      SampleSelectPass(context, rows, ListsAt(1), pass, tasks)
          .CompleteRows({context, rows.outer, reports, pass.counts}, length);
    }
    return length;
  }

  // Returns whether it has found the results.
  __aicore__ bool TrySampleSelect(const Source& rows, const IndexedArrays& results) const {
    const SampleSelectTiling& pass = tiling_.sampleSelect;
    const PassContext context = With({rows.length, pass.segmentLength, tiling_.k});
    const uint64_t length = CollectCandidates(context, rows);
    if (length == 0) return false;
    // The candidates are cut into as many segments as the fewest merges can take.
    Segments segments{length, length, tiling_.k};
    while (segments.segmentLength > tiling_.candidateMerge.window)
      segments.segmentLength = CeilDiv(segments.segmentLength, kMergeWays);
    NextPass();
    MergePass(context, ListsAt(1), DestinationOf(segments, 0, results), tiling_.candidateMerge)
        .SortSegments(segments, rows.outer);
    MergeLists(segments, rows.outer, results, tiling_.candidateMerge);
    return true;
  }

  __aicore__ void MergeLists(Segments segments, uint64_t rows, const IndexedArrays& results,
                             const MergeTiling& pass) const {
    for (uint32_t level = 0; segments.Count() > 1; ++level) {
      const Segments merged =
          pass.selectsAtOnce ? Segments{segments.rowLength, segments.rowLength, segments.k} : segments.Merged();
      NextPass();
      MergePass(With(segments), ListsAt(level), DestinationOf(merged, level + 1, results), pass).Run(rows);
      segments = merged;
    }
  }

  PassContext context_;
  const TopKTiling& tiling_;
  GM_ADDR workspace_ = nullptr;
};

}  // namespace ascend_reduce::kernel::top_k
