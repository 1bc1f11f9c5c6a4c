// The second pass: it merges a line's sorted runs four at a time, cut to k, through a window in the buffer.
//
// Where a window starts and ends in each run comes from samples. So any core can start at any rank, and the cost does
// not depend on how the runs interleave.
// Ties: runs are in order of position and the merge is stable.
#pragma once

#include "../../common/cores.h"
#include "../output.h"
#include "../tile/tile_top_k.h"

namespace ascend_reduce::kernel::top_k {

class MergePass {
 public:
  // `job` describes the runs in `runs`. The sink gets those of segments four times as long, or if the window holds all
  // runs at once, the result.
  __aicore__ MergePass(TPipe& pipe, const Job& job, const Sink& runs, const Sink& sink, const TopKMergePass& pass)
      : job_(job),
        pass_(pass),
        runs_(runs),
        granule_(ScalarMax(kBlockBytes / job.format.bytes, kBlockLanes<int32_t>)),
        window_(Allocate(pipe, pass.buffers.input)),
        held_(AllocateIfAny(pipe, pass.buffers.elements)),
        indices_(Allocate(pipe, pass.buffers.extra[0])),
        samples_(AllocateIfAny(pipe, pass.buffers.extra[1])),
        ranker_(pipe, job.format, job.getMax, pass.buffers),
        results_(pipe, job, sink, pass.buffers) {}

  __aicore__ void Run(uint64_t lines) {
    if (pass_.reach == 0) {
      const uint64_t length = job_.RunStart(1, 0);
      SortSegments({job_.format, job_.getMax, length, job_.k, length}, lines);
    } else {
      MergeQuads(lines);
      results_.Close();
    }
  }

  // Instead of Run: takes the elements in any order, as the lines of `job`, and gives the sink the run of each segment.
  __aicore__ void SortSegments(const Job& job, uint64_t lines) {
    const Range share = CoreShare(lines * job.Runs(), static_cast<uint32_t>(GetBlockNum()));
    for (uint64_t task = share.begin; task < share.end; ++task) {
      const uint64_t line = task / job.Runs();
      const uint64_t run = task % job.Runs();
      const auto length = static_cast<uint32_t>(job.SegmentLength(run));
      const auto k = static_cast<uint32_t>(job.RunLength(run));
      LoadWindow({{line * job.length + run * job.segment}, {}, 0}, {{}, {length}});
      Emit(OneLine(length, k, pass_.levels), 0, k, job.RunStart(line, run));
    }
    results_.Close();
  }

 private:
  static constexpr uint32_t kStep = kBlockLanes<int32_t>;  // ranks move by whole blocks of offsets

  // What is left of up to four runs: their next elements in the workspace, and how many follow.
  struct Quad {
    uint64_t at[kMergeWays];
    uint64_t left[kMergeWays];
    uint64_t rank;  // all that came before; they are among the best, but the next best may have come too
  };

  // How many of each run's next elements are surely among the best `need`, and how many hold all of those.
  struct Bounds {
    uint64_t sure[kMergeWays];
    uint64_t enough[kMergeWays];
  };

  // The cores share the output evenly, in units of a line of global memory or more.
  __aicore__ void MergeQuads(uint64_t lines) {
    constexpr uint64_t kUnit = kLineBytes;
    Job merged = job_;
    merged.segment *= kMergeWays;
    const uint64_t quadUnits = CeilDiv(merged.RunLength(0), kUnit);
    const uint64_t lineUnits = (merged.Runs() - 1) * quadUnits + CeilDiv(merged.RunLength(merged.Runs() - 1), kUnit);
    const Range share = CoreShare(lines * lineUnits, static_cast<uint32_t>(GetBlockNum()));
    for (uint64_t unit = share.begin; unit < share.end;) {
      const uint64_t line = unit / lineUnits;
      const uint64_t run = unit % lineUnits / quadUnits;
      const uint64_t begin = unit % lineUnits % quadUnits * kUnit;
      const uint64_t end = ScalarMin(merged.RunLength(run), begin + (share.end - unit) * kUnit);
      Quad quad{};
      for (uint32_t way = 0; way < kMergeWays && run * kMergeWays + way < job_.Runs(); ++way) {
        quad.at[way] = job_.RunStart(line, run * kMergeWays + way);
        quad.left[way] = job_.RunLength(run * kMergeWays + way);
      }
      MergeRanks(quad, {begin, end}, merged.RunStart(line, run));
      unit += CeilDiv(end - begin, kUnit);
    }
  }

  // Writes the quad's elements of these ranks to the sink, where rank 0 is element `at`.
  __aicore__ void MergeRanks(Quad quad, Range ranks, uint64_t at) {
    while (ranks.begin < ranks.end) {
      const uint64_t behind = ranks.begin - quad.rank;
      const bool seeks = behind > kMergeWays * StepFor(pass_.reach);
      Bounds bounds = Prefixes(quad, ranks.end - quad.rank);
      const bool fits = !seeks && Fits(bounds);
      const uint64_t need = seeks ? behind : ScalarMin(ranks.end - quad.rank, fits ? pass_.window : pass_.reach);
      if (!fits) Probe(bounds, quad, need);
      if (!seeks) {
        Emit(LoadWindow(quad, bounds), static_cast<uint32_t>(behind), static_cast<uint32_t>(need), at + ranks.begin);
        ranks.begin = quad.rank + need;
      }
      for (uint32_t way = 0; way < kMergeWays; ++way) {
        quad.at[way] += bounds.sure[way];
        quad.left[way] -= bounds.sure[way];
        quad.rank += bounds.sure[way];
      }
    }
  }

  // The bounds that need no look at the data.
  __aicore__ static Bounds Prefixes(const Quad& quad, uint64_t need) {
    Bounds bounds{};
    for (uint32_t way = 0; way < kMergeWays; ++way) bounds.enough[way] = ScalarMin(quad.left[way], need);
    return bounds;
  }

  __aicore__ bool Fits(const Bounds& bounds) const {
    uint64_t lanes = 0;
    for (uint32_t way = 0; way < kMergeWays; ++way) lanes += RoundUp(bounds.enough[way], granule_);
    return lanes <= pass_.window && lanes <= kMaxMergeList;
  }

  __aicore__ uint64_t StepFor(uint64_t need) const { return RoundUp(CeilDiv(need, pass_.samples), kStep); }

  // Cuts the runs into slices of `step`, and ranks the slices by their last elements. Up to the j-th of those come the
  // first j slices, whole, and less than one more slice of each other run.
  __aicore__ void Probe(Bounds& bounds, const Quad& quad, uint64_t need) {
    const uint64_t step = StepFor(need);
    const uint32_t bytes = job_.format.bytes;
    Lists pieces;
    uint32_t ways[kMergeWays] = {};
    uint32_t total = 0;
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      const auto count = static_cast<uint32_t>(ScalarMin(quad.left[way] / step, pass_.samples));
      if (count == 0) continue;
      const uint32_t start = RoundUp(End(pieces), kStep);
      CopyIn(samples_[start * kBlockBytes], runs_.values + (quad.at[way] + step - 1) * bytes,
             {count, bytes, step * bytes, kBlockBytes});
      ways[pieces.count] = way;
      pieces.Add(start, count);
      total += count;
    }
    const uint64_t partial = (kMergeWays - 1) * (step - 1);
    const auto enough = static_cast<uint32_t>(ScalarMin(CeilDiv(need, step), total));
    const auto sure = static_cast<uint32_t>(ScalarMin((ScalarMax(need, partial) - partial) / step, total));
    if (total == 0) return;
    const Ints order = RankSamples(pieces, enough);
    uint64_t counts[kMergeWays] = {};
    CountByPiece(counts, order, enough, pieces, ways);
    CountByPiece(bounds.sure, order, sure, pieces, ways);
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      bounds.sure[way] *= step;
      bounds.enough[way] = ScalarMin(ScalarMin(quad.left[way], need), (counts[way] + 1) * step);
    }
    SYNC_PIPES(S_V);
  }

  __aicore__ static uint32_t End(const Lists& pieces) {
    return pieces.count == 0 ? 0 : pieces.starts[pieces.count - 1] + pieces.lengths[pieces.count - 1];
  }

  __aicore__ static Layout LayoutOf(const Lists& pieces) {
    return {1, RoundUp(End(pieces), kSortLanes), End(pieces), pieces};
  }

  // Each sample has arrived in a block of its own. The scalar pipe may read the result.
  __aicore__ Ints RankSamples(const Lists& pieces, uint32_t k) {
    const Format format = job_.format;
    const uint32_t count = End(pieces);
    const uint32_t spacing = kBlockBytes / format.bytes;
    const Ints offsets = ranker_.Order();
    const Bytes packed = format.bytes == 1 ? held_ : window_;
    ranker_.FirstOffsets(offsets, count);
    Muls(offsets, offsets, static_cast<int32_t>(spacing), static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    SYNC_PIPES(MTE2_V);
    const Bytes room = As<uint8_t>(ranker_.Work()[RoundUp(count, kLanes)]);
    Pick(packed, Hold(format, room, samples_, count * spacing), offsets, count, format.HeldBytes(), ranker_.Work());
    const Ints order = ranker_.Rank(packed, LayoutOf(pieces), k, 0);
    SYNC_PIPES(V_S);
    return order;
  }

  // How many of the first `count` in `order` each piece has. Its last one tells, and those are near the end.
  __aicore__ static void CountByPiece(uint64_t* counts, const Ints& order, uint32_t count, const Lists& pieces,
                                      const uint32_t* ways) {
    for (uint32_t rank = count, known = 0; known < count;) {
      const uint32_t position = static_cast<uint32_t>(order.GetValue(--rank)) / kKeyBytes;
      uint32_t piece = pieces.count - 1;
      while (position < pieces.starts[piece]) --piece;
      if (counts[ways[piece]] > 0) continue;
      counts[ways[piece]] = position - pieces.starts[piece] + 1;
      known += position - pieces.starts[piece] + 1;
    }
  }

  __aicore__ Layout LoadWindow(const Quad& quad, const Bounds& bounds) const {
    const uint32_t bytes = job_.format.bytes;
    const uint32_t wide = runs_.indexBytes;
    Lists pieces;
    SYNC_PIPES(V_MTE2);
    for (uint32_t way = 0; way < kMergeWays; ++way) {
      const auto count = static_cast<uint32_t>(bounds.enough[way]);
      if (count == 0) continue;
      const uint32_t start = RoundUp(End(pieces), granule_);
      CopyIn(window_[start * bytes], runs_.values + quad.at[way] * bytes, Contiguous(count * bytes));
      CopyIn(indices_[start * wide], runs_.indices + quad.at[way] * wide, Contiguous(count * wide));
      pieces.Add(start, count);
    }
    SYNC_PIPES(MTE2_V);
    return LayoutOf(pieces);
  }

  // Writes the window's elements of ranks [begin, end) to the sink, from element `at` on.
  __aicore__ void Emit(const Layout& layout, uint32_t begin, uint32_t end, uint64_t at) {
    const Bytes elements = Hold(job_.format, held_, window_, layout.length);
    const Ints offsets = ranker_.Rank(elements, layout, end, pass_.levels)[begin];
    results_.PutValues(elements, offsets, end - begin, ranker_.Work());
    results_.PickIndices(indices_, runs_.indexBytes, offsets, end - begin, ranker_.Work());
    results_.Store(at, end - begin);
  }

  Job job_;
  const TopKMergePass& pass_;
  Sink runs_;
  uint32_t granule_;  // pieces start at multiples of this, so that values and indices both start on a block
  Bytes window_;
  Bytes held_;
  Bytes indices_;
  Bytes samples_;
  TileTopK ranker_;
  Results results_;
};

}  // namespace ascend_reduce::kernel::top_k
