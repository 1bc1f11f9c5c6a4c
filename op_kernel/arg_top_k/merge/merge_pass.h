// Joins the sorted lists of each row. If they all fit the window, it selects among them at once. Otherwise it merges
// them four at a time, one window after another, and cuts each result to k.
//
// Samples say where a window starts and ends in each list. So any core can start at any rank, and the cost does not
// depend on how the lists interleave. Ties: the lists are in the order of their positions, and the merge is stable.
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

class MergePass {
 public:
  __aicore__ MergePass(const PassContext& context, const IndexedArrays& src, const IndexedArrays& dst,
                       const MergeTiling& pass)
      : context_(context),
        pass_(pass),
        src_(src),
        values_(Allocate(context.pipe, pass.values)),
        indices_(Allocate(context.pipe, pass.indices)),
        samples_(Allocate(context.pipe, pass.samples)),
        scratch_(context.pipe, pass.scratch),
        payloads_(context.pipe, pass.payloads),
        topK_(context.info, context.order, payloads_),
        output_(context.pipe, pass.output, dst) {}

  // `src` has the context's lists. `dst` gets the lists of the Merged segments, or the results if it selects at once.
  __aicore__ void Run(uint64_t rows) {
    const uint64_t listed = context_.segments.ListedPerRow();
    if (pass_.selectsAtOnce) return SortSegments({listed, listed, context_.segments.k}, rows);
    MergeInFours(rows);
    output_.Close();
  }

  // `src` has rows in any order, which are cut into `segments`. `dst` gets the list of each segment.
  __aicore__ void SortSegments(const Segments& segments, uint64_t rows) {
    const Range share = CoreShare(rows * segments.Count(), GetBlockNum());
    for (uint64_t task = share.begin; task < share.end; ++task) {
      const uint64_t row = task / segments.Count();
      const uint64_t segment = task % segments.Count();
      const auto length = static_cast<uint32_t>(segments.LengthOf(segment));
      LoadWindow({{row * segments.rowLength + segment * segments.segmentLength}, {}, 0}, {{}, {length}});
      StoreRanks(length, {}, 0, static_cast<uint32_t>(segments.ListLength(segment)), segments.ListStart(row, segment));
    }
    output_.Close();
  }

 private:
  // What is left of up to four lists.
  struct MergeCursor {
    uint64_t next[kMergeWays];  // This is where each list's next element lies in `src`.
    uint64_t left[kMergeWays];
    uint64_t passed;  // So many elements lie before the cursor. All of them have been written, but so may later ones.
  };

  // For the best `need` elements after a cursor: how many of each list are surely among them, and how many hold them
  // all.
  struct Bounds {
    uint64_t sure[kMergeWays];
    uint64_t enough[kMergeWays];
  };

  // The cores share the output evenly, in units of at least one cache line.
  __aicore__ void MergeInFours(uint64_t rows) {
    constexpr uint64_t kUnit = kLineBytes;
    const Segments& lists = context_.segments;
    const Segments merged = lists.Merged();
    const uint64_t listUnits = CeilDiv(merged.ListLength(0), kUnit);
    const uint64_t rowUnits = (merged.Count() - 1) * listUnits + CeilDiv(merged.ListLength(merged.Count() - 1), kUnit);
    const Range share = CoreShare(rows * rowUnits, GetBlockNum());
    for (uint64_t unit = share.begin; unit < share.end;) {
      const uint64_t row = unit / rowUnits;
      const uint64_t list = unit % rowUnits / listUnits;
      const uint64_t begin = unit % rowUnits % listUnits * kUnit;
      const uint64_t end = ScalarMin(merged.ListLength(list), begin + (share.end - unit) * kUnit);
      MergeCursor cursor{};
      for (uint32_t way = 0; way < kMergeWays && list * kMergeWays + way < lists.Count(); ++way) {
        cursor.next[way] = lists.ListStart(row, list * kMergeWays + way);
        cursor.left[way] = lists.ListLength(list * kMergeWays + way);
      }
      MergeRanks(cursor, {begin, end}, merged.ListStart(row, list));
      unit += CeilDiv(end - begin, kUnit);
    }
  }

  // Writes the elements of these ranks to `dst`, where rank 0 is element `at`. A cursor that is far behind first seeks.
  __aicore__ void MergeRanks(MergeCursor cursor, Range ranks, uint64_t at) {
    while (!ranks.IsEmpty()) {
      const uint64_t behind = ranks.begin - cursor.passed;
      const bool seeks = behind > kMergeWays * SampleSpacing(pass_.windowRanks);
      Bounds bounds{};
      for (uint32_t way = 0; way < kMergeWays; ++way)
        bounds.enough[way] = ScalarMin(cursor.left[way], ranks.end - cursor.passed);
      const bool fits = !seeks && FitsWindow(bounds);
      const uint64_t need =
          seeks ? behind : ScalarMin(ranks.end - cursor.passed, fits ? pass_.window : pass_.windowRanks);
      if (!fits) NarrowBySamples(bounds, cursor, need);
      if (!seeks) {
        const SortedLists lists = LoadWindow(cursor, bounds);
        StoreRanks(lists.End(), lists, static_cast<uint32_t>(behind), static_cast<uint32_t>(need), at + ranks.begin);
        ranks.begin = cursor.passed + need;
      }
      for (uint32_t way = 0; way < kMergeWays; ++way) {
        cursor.next[way] += bounds.sure[way];
        cursor.left[way] -= bounds.sure[way];
        cursor.passed += bounds.sure[way];
      }
    }
  }

  __aicore__ bool FitsWindow(const Bounds& bounds) const {
    uint64_t lanes = 0;
    for (const uint64_t count : bounds.enough) lanes += RoundUp(count, MergedListUnit(context_.info));
    return lanes <= pass_.window && lanes <= kMaxMergeList;
  }

  // The spacing is whole blocks of offsets, so the first rank that is written from a window starts on a block too.
  __aicore__ uint64_t SampleSpacing(uint64_t need) const {
    return RoundUp(CeilDiv(need, pass_.listSamples), kBlockWords);
  }

  // Cuts the lists into intervals of equal length, and ranks the intervals by their last elements, which are the
  // samples. Before the j-th best sample come the best j intervals, and less than one more interval of each other list:
  //
  //   list 0:  9 8 |7| 6 5 |4|        The best two samples are 7 and 5. They end one interval of each list.
  //   list 1:  8 6 |5| 3 2 |1|        So the best 6 elements lie within the first two intervals of each list.
  __aicore__ void NarrowBySamples(Bounds& bounds, const MergeCursor& cursor, uint64_t need) {
    const uint64_t spacing = SampleSpacing(need);
    const uint32_t bytes = context_.info.bytes;
    SortedLists lists;
    uint32_t wayOf[kMergeWays] = {};
    uint32_t total = 0;
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      const auto count = static_cast<uint32_t>(ScalarMin(cursor.left[way] / spacing, pass_.listSamples));
      if (count == 0) continue;
      const uint32_t start = RoundUp(lists.End(), kBlockWords);
      CopyIn(samples_[start * kBlockBytes], src_.From(cursor.next[way] + spacing - 1).values,
             {count, bytes, spacing * bytes, kBlockBytes});
      wayOf[lists.count] = way;
      lists.Add(start, count);
      total += count;
    }
    if (total == 0) return;
    const uint64_t partial = (kMergeWays - 1) * (spacing - 1);
    const auto enough = static_cast<uint32_t>(ScalarMin(CeilDiv(need, spacing), total));
    const auto sure = static_cast<uint32_t>(ScalarMin((ScalarMax(need, partial) - partial) / spacing, total));
    Scratch scratch = scratch_;
    const Ints ranked = scratch.Take<int32_t>(enough);
    RankSamples(ranked, lists, enough, scratch);
    uint64_t intervals[kMergeWays] = {};
    CountByList(intervals, ranked, enough, lists, wayOf);
    CountByList(bounds.sure, ranked, sure, lists, wayOf);
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      bounds.sure[way] *= spacing;
      bounds.enough[way] = ScalarMin(ScalarMin(cursor.left[way], need), (intervals[way] + 1) * spacing);
    }
    SYNC_PIPES(S_V);
  }

  // Each sample arrives in a block of its own. Sync: the scalar pipe may read `ranked`.
  __aicore__ void RankSamples(const Ints& ranked, const SortedLists& lists, uint32_t k, Scratch scratch) {
    const ElementInfo info = context_.info;
    const uint32_t count = lists.End();
    const uint32_t spacing = kBlockBytes / info.bytes;
    const Ints byteOffsets = scratch.Take<int32_t>(count);
    const Bytes packed = scratch.Take(RoundUp(count, kRepeatWords) * WidenedBytes(info));
    payloads_.WriteOffsets(byteOffsets, count);
    MultiplyBy(byteOffsets, byteOffsets, spacing * WidenedBytes(info) / kWordBytes, count);
    SYNC_PIPES(MTE2_V);
    const Bytes widened = WidenBytes(info, samples_, count * spacing, scratch);
    GatherElements(packed, widened, byteOffsets, count, WidenedBytes(info), scratch);
    topK_.Select(ranked, packed, {1, count, k, 0}, scratch, lists);
    SYNC_PIPES(V_S);
  }

  // How many of the best `count` samples each list has. The last sample of each list says that, and it is near the end.
  __aicore__ static void CountByList(uint64_t* counts, const Ints& ranked, uint32_t count, const SortedLists& lists,
                                     const uint32_t* wayOf) {
    for (uint32_t rank = count, known = 0; known < count;) {
      const uint32_t position = static_cast<uint32_t>(ranked.GetValue(--rank)) >> kOffsetShift;
      uint32_t list = lists.count - 1;
      while (position < lists.starts[list]) --list;
      if (counts[wayOf[list]] > 0) continue;
      counts[wayOf[list]] = position - lists.starts[list] + 1;
      known += position - lists.starts[list] + 1;
    }
  }

  __aicore__ SortedLists LoadWindow(const MergeCursor& cursor, const Bounds& bounds) const {
    SortedLists lists;
    SYNC_PIPES(V_MTE2);
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      const auto count = static_cast<uint32_t>(bounds.enough[way]);
      if (count == 0) continue;
      const IndexedArrays from = src_.From(cursor.next[way]);
      const uint32_t start = RoundUp(lists.End(), MergedListUnit(context_.info));
      CopyIn(values_[start * from.valueBytes], from.values, Contiguous(count * from.valueBytes));
      CopyIn(indices_[start * from.indexBytes], from.indices, Contiguous(count * from.indexBytes));
      lists.Add(start, count);
    }
    SYNC_PIPES(MTE2_V);
    return lists;
  }

  // Writes the elements of ranks [begin, end) among the first `length` of the window, from element `at` of `dst` on.
  __aicore__ void StoreRanks(uint32_t length, const SortedLists& lists, uint32_t begin, uint32_t end, uint64_t at) {
    const SelectShape shape{1, length, end, pass_.levels};
    Scratch scratch = scratch_;
    const Bytes elements = WidenBytes(context_.info, values_, length, scratch, shape.Lanes());
    const Ints winners = scratch.Take<int32_t>(WinnerPitch(end));
    topK_.Select(winners, elements, shape, scratch, lists);
    GatherValues(output_, context_.info, elements, winners[begin], end - begin, scratch);
    GatherIndices(output_, indices_, src_.indexBytes, winners[begin], end - begin, scratch);
    output_.Store(at, end - begin);
  }

  PassContext context_;
  const MergeTiling& pass_;
  IndexedArrays src_;
  Bytes values_;
  Bytes indices_;
  Bytes samples_;
  Scratch scratch_;
  PayloadTable payloads_;
  TileTopK topK_;
  IndexedOutput output_;
};

}  // namespace ascend_reduce::kernel::top_k
