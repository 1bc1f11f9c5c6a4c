// The first pass for rows, columns or segments that fit a tile. It takes many at a time, along any axis.
#pragma once

#include "iterative_arg_max.h"
#include "tile_reader.h"

namespace ascend_reduce::kernel::top_k {

class TilePass {
 public:
  __aicore__ TilePass(const PassContext& context, const Source& source, const IndexedArrays& dst,
                      const TilePassTiling& pass, uint32_t cores)
      : context_(context),
        source_(source),
        pass_(pass),
        tile_(pass.tile),
        reorders_(pass.ReordersWinners(FullK())),
        scratch_(context.pipe, pass.scratch),
        reader_(context.pipe, context.info, source, pass.tile, cores, scratch_),
        payloads_(context.pipe, pass.payloads),
        topK_(context.info, context.order, payloads_),
        iterative_(context.pipe, context.info, context.order, pass),
        output_(context.pipe, pass.output, dst),
        winnerOffsets_(Allocate<int32_t>(context.pipe, pass.winnerOffsets)),
        rowStarts_(Allocate<int32_t>(context.pipe, pass.rowStarts)) {}

  __aicore__ void Run() {
    if (tile_.HasLanePerRow()) iterative_.NumberPositions();
    if (pass_.HasResultTables()) MakeResultTables(scratch_);
    for (uint64_t index = reader_.Share().begin; index < reader_.Share().end; ++index) {
      const TileCoord at = reader_.CoordOf(index);
      const auto k = static_cast<uint32_t>(context_.segments.ListLength(source_.firstSegment + at.segment));
      Scratch scratch = scratch_;
      const Bytes arranged = scratch.Take(tile_.ArrangedBytes(context_.info));
      const Bytes elements = reader_.Begin(index, arranged, scratch);
      const Ints winners =
          scratch.Take<int32_t>(tile_.HasLanePerRow() ? k * tile_.pitch : tile_.RowCount() * WinnerPitch(k));
      if (tile_.HasLanePerRow()) {
        iterative_.Select(winners, elements, at.RowCount(), k, scratch);
      } else {
        topK_.Select(winners, elements, {at.RowCount(), at.length, k, pass_.levels}, scratch);
        // The tables also name the columns that the last tile lacks.
        if (at.inner < tile_.inner)
          FillBits(winners[at.inner * WinnerPitch(k)], 0, (tile_.inner - at.inner) * WinnerPitch(k));
      }
      Store(elements, winners, at, k, scratch);
    }
    output_.Close();
    reader_.Close();
  }

 private:
  __aicore__ uint32_t FullK() const { return static_cast<uint32_t>(context_.segments.ListLength(0)); }

  // Results leave as [outer, k, loadPitch]. The coordinates of result i are quotients and remainders of i, and each
  // table is a sum of multiples of them. With `rank` counted on through all outer positions:
  //
  //   rowStarts      =  column x rowGap   +  outer x (inner x rowGap)
  //   winnerOffsets  =  column x rowStep  +  outer x (inner x rowStep - k x rankStep)  +  rank x rankStep
  __aicore__ void MakeResultTables(Scratch scratch) const {
    const uint32_t k = FullK();
    const uint32_t count = pass_.ResultCount(k);
    const bool hasColumns = tile_.loadPitch > 1;
    const uint32_t rowGap = tile_.HasLanePerRow() ? 1 : tile_.pitch;
    const uint32_t rowStep = tile_.HasLanePerRow() ? 1 : WinnerPitch(k);
    const uint32_t rankStep = tile_.HasLanePerRow() ? tile_.pitch : 1;
    // These offsets become those of the columns. If there are no columns, they are the offsets of the ranks.
    const Ints offsets = scratch.Take<int32_t>(count);
    const Ints outers = scratch.Take<int32_t>(count);
    const Ints ranks = scratch.Take<int32_t>(count);
    payloads_.WriteOffsets(offsets, count);
    if (tile_.outer > 1) DivideBy(outers, offsets, k * tile_.loadPitch * kWordBytes, count);
    if (hasColumns) {
      DivideBy(ranks, offsets, tile_.loadPitch * kWordBytes, count);
      AddMultiple(offsets, offsets, ranks, -tile_.loadPitch * kWordBytes, count, scratch);
      if (tile_.loadPitch > tile_.inner) LimitTo(offsets, offsets, (tile_.inner - 1) * kWordBytes, count);
    }
    const uint32_t outerGap = tile_.inner * rowGap * kWordBytes;
    if (reorders_) Muls(winnerOffsets_, offsets, static_cast<int32_t>(hasColumns ? rowStep : rankStep), count);
    MultiplyBy(rowStarts_, hasColumns ? offsets : outers, hasColumns ? rowGap : outerGap, count);
    if (hasColumns && tile_.outer > 1) AddMultiple(rowStarts_, rowStarts_, outers, outerGap, count, scratch);
    if (!reorders_) return;
    if (hasColumns) AddMultiple(winnerOffsets_, winnerOffsets_, ranks, rankStep * kWordBytes, count, scratch);
    const uint32_t outerStep = (tile_.inner * rowStep - k * rankStep) * kWordBytes;
    if (tile_.outer > 1) AddMultiple(winnerOffsets_, winnerOffsets_, outers, outerStep, count, scratch);
  }

  // TileTopK gives the offsets of the winners, and IterativeArgMax their positions. The results need both.
  __aicore__ void Store(const Bytes& elements, const Ints& winners, const TileCoord& at, uint32_t k, Scratch scratch) {
    const uint32_t count = at.outer * k * tile_.loadPitch;
    const Ints found = reorders_ ? scratch.Take<int32_t>(count) : winners;
    if (reorders_) GatherElements(As<uint8_t>(found), As<uint8_t>(winners), winnerOffsets_, count, kWordBytes, scratch);
    const Ints offsets = tile_.HasLanePerRow() ? scratch.Take<int32_t>(count) : found;
    if (tile_.HasLanePerRow()) {
      MultiplyBy(offsets, found, tile_.pitch * kWordBytes, count);
      AddLanes(offsets, offsets, rowStarts_, count);
    }
    GatherValues(output_, context_.info, elements, offsets, count, scratch);
    reader_.End();
    if (!tile_.HasLanePerRow()) {
      if (pass_.HasResultTables()) SubtractLanes(found, found, rowStarts_, count);
      ShiftDown(found, found, kOffsetShift, count);
    }
    const Segments& segments = context_.segments;
    const uint64_t segment = source_.firstSegment + at.segment;
    output_.PutIndices(found, count, segment * segments.segmentLength);
    output_.Store(segments.ListStart(at.firstOuter, segment) * source_.innerPitch + at.firstInner, at.inner,
                  at.outer * k, source_.innerPitch, tile_.loadPitch);
  }

  PassContext context_;
  Source source_;
  const TilePassTiling& pass_;
  const TileReaderTiling& tile_;
  bool reorders_;
  Scratch scratch_;
  TileReader reader_;
  PayloadTable payloads_;
  TileTopK topK_;
  IterativeArgMax iterative_;
  IndexedOutput output_;
  Ints winnerOffsets_;
  Ints rowStarts_;
};

}  // namespace ascend_reduce::kernel::top_k
