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
    RunFirstPass({x, tiling_.outer, tiling_.length, tiling_.inner, tiling_.inner}, results);
  }

  // Every core takes part in every pass, if only to wait for the others.
  __aicore__ void RunPasses(GM_ADDR x, const IndexedArrays& results, GM_ADDR workspace) {
    const TopKTiling& t = tiling_;
    workspace_ = workspace;
    for (uint64_t outer = 0; outer < t.outer; outer += t.roundOuter) {
      for (uint64_t inner = 0; inner < t.inner; inner += t.roundInner) {
        if (outer > 0 || inner > 0) NextPass();
        const Source source{x + (outer * t.length * t.inner + inner) * results.valueBytes,
                            ScalarMin(t.outer - outer, t.roundOuter), t.length,
                            ScalarMin(t.inner - inner, t.roundInner), t.inner};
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
        t.transposes ? InWorkspace(t.workspace.transposedResults, results.indexBytes) : results;
    bool done = false;
    for (uint64_t start = 0; start < t.length; start += t.transposedLength) {
      const uint64_t length = ScalarMin(t.length - start, t.transposedLength);
      if (start > 0) NextPass();
      if (t.transposes) {
        const Source columns{source.data + start * t.inner * bytes, source.outer, length, source.inner, t.inner};
        RunTransposePass(pipe, bytes, columns, workspace_, length, t.transposeInput);
        NextPass();
      }
      const Source rows{t.transposes ? workspace_ : source.data, rowCount, length, 1, 1,
                        start / t.firstPass.segmentLength};
      done = t.triesSampleSelect && TrySampleSelect(rows, rowResults);
      if (!done) RunFirstPass(rows, DestinationOf(context_.segments, 0, rowResults));
    }
    if (!done) MergeLists(context_.segments, rowCount, rowResults, t.merge);
    if (!t.transposes) return;
    NextPass();
    RunTransposePass(pipe, bytes, {rowResults.values, source.outer, source.inner, t.k, t.k}, results.values, t.inner,
                     t.transposeValues);
    NextPassOfThisCore(pipe);
    RunTransposePass(pipe, results.indexBytes, {rowResults.indices, source.outer, source.inner, t.k, t.k},
                     results.indices, t.inner, t.transposeIndices);
  }

  // Returns whether it has found the results.
  __aicore__ bool TrySampleSelect(const Source& rows, const IndexedArrays& results) const {
    const SampleSelectTiling& pass = tiling_.sampleSelect;
    const PassContext context = With({rows.length, pass.segmentLength, tiling_.k});
    GM_ADDR counts = workspace_ + tiling_.workspace.candidateCounts;
    if (GetBlockIdx() < pass.cores) SampleSelectPass(context, rows, ListsAt(0), counts, pass).Run();
    NextPass();
    const uint64_t length = CompactPass(context, rows.outer, counts, pass, tiling_.compact).Run(ListsAt(0), ListsAt(1));
    if (length == 0) {
      NextPassOfThisCore(context.pipe);
      return false;
    }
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
