// Finds the winner of each column of a tile that has several positions of the axis. It finds the best key first, and
// then the best packed index among the lanes that have that key.
//
//   packed index = (the lane's step << stepShift) + the byte offset of its key in the tile
//
// Within a column, packed indices rise with the position on the axis, so they decide ties. The winning one tells both
// where the value lies in the tile and what its position is.
#pragma once

#include "../keys.h"
#include "../pass_context.h"

namespace ascend_reduce::kernel::arg {

// The lanes that pad a row are uninitialized, and stay in columns of their own.
template <class T>
class ColumnArgReduce {
 public:
  using Key = KeyOf<T>;

  struct Winners {
    Planes<Key> keys;
    Ints packedIndices;
  };

  __aicore__ explicit ColumnArgReduce(const PassContext& context)
      : pass_(context.pass),
        tiling_(context.pass.columns),
        mode_(context.mode),
        outputLanes_(RoundUp(pass_.taskOuter * pass_.taskInner, kBlockLanes<Key>)),
        laneOffsets_(Allocate<int32_t>(context.pipe, tiling_.reduce.laneOffsets)),
        gatherOffsets_(Allocate<int32_t>(context.pipe, tiling_.reduce.gatherOffsets)) {}

  // Call it once, and best while the first tile is on its way.
  __aicore__ void BuildTables(Scratch scratch) const {
    if (tiling_.alignedRows > 1) Iota(laneOffsets_, pass_.outerPitch, sizeof(Key));
    if (tiling_.gatheredRows > 1) BuildGatherOffsets(scratch);
  }

  // The winners of all outputs, in scratch. `steps` has each lane's step, shifted, and it overwrites them. Without
  // `hasSteps` all steps are 0.
  __aicore__ Winners Run(const Planes<Key>& keys, const Ints& steps, bool hasSteps, Scratch& scratch) const {
    if (tiling_.alignedRows == 1) return GatherAndReduce({keys, steps}, hasSteps, scratch);
    if (hasSteps) AddLanes(steps, steps, laneOffsets_, pass_.outerPitch);
    const Winners winners = ReduceColumns({keys, hasSteps ? steps : laneOffsets_}, tiling_.alignedRows,
                                          tiling_.gatheredRows * tiling_.positionPitch, scratch);
    return tiling_.gatheredRows > 1 ? GatherAndReduce(winners, true, scratch) : winners;
  }

  // Gives the positions, within `part`, of the first `count` winners. It leaves only the offsets in `packedIndices`.
  __aicore__ void Unpack(const Ints& positions, const Ints& packedIndices, const Part& part, uint32_t count,
                         Scratch scratch) const {
    const Ints steps = scratch.Take<int32_t>(count);
    if (part.steps > 1) {
      ShiftDown(steps, packedIndices, tiling_.stepShift, count);
      AddMultiple(packedIndices, packedIndices, steps, -(1 << tiling_.stepShift), count, scratch);
    }
    if (pass_.taskOuter > 1) SubtractLanes(positions, packedIndices, gatherOffsets_, count);
    DivideBy(positions, pass_.taskOuter > 1 ? positions : packedIndices, tiling_.positionPitch * sizeof(Key), count);
    if (part.steps > 1) {
      StepsToStarts(steps, count, pass_.stepLength, pass_.length - pass_.stepLength - part.origin);
      AddLanes(positions, positions, steps, count);
    }
  }

 private:
  static constexpr uint32_t kPlanes = kInfo<T>.Planes();

  // Entry (row, output) is the offset of that output's key in that row. The lanes past the last output repeat it.
  __aicore__ void BuildGatherOffsets(Scratch scratch) const {
    const uint32_t columns = pass_.taskInner;
    Iota(gatherOffsets_, outputLanes_, (columns == 1 ? pass_.outerPitch : 1) * sizeof(Key));
    if (pass_.taskOuter > 1 && columns > 1) {
      const Ints outer = scratch.Take<int32_t>(outputLanes_);
      DivideBy(outer, gatherOffsets_, columns * sizeof(Key), outputLanes_);
      AddMultiple(gatherOffsets_, gatherOffsets_, outer, (pass_.outerPitch - columns) * sizeof(Key), outputLanes_,
                  scratch);
    }
    LimitTo(gatherOffsets_, gatherOffsets_, ((pass_.taskOuter - 1) * pass_.outerPitch + columns - 1) * sizeof(Key),
            outputLanes_);
    ExtendTable(gatherOffsets_, outputLanes_, tiling_.gatheredRows * outputLanes_, tiling_.positionPitch * sizeof(Key));
  }

  // Rearranges rows that do not start on blocks, or belong to several outer positions, into [rows, outputs], and
  // reduces them. The packed indices of `src` still lack their offsets, unless aligned rows have been reduced.
  __aicore__ Winners GatherAndReduce(const Winners& src, bool hasIndices, Scratch& scratch) const {
    const uint32_t count = tiling_.gatheredRows * outputLanes_;
    const Winners gathered{scratch.TakePlanes<Key>(kPlanes, count),
                           hasIndices ? scratch.Take<int32_t>(count) : gatherOffsets_};
    for (uint32_t plane = 0; plane < kPlanes; ++plane)
      GatherLanes(gathered.keys[plane], src.keys[plane], gatherOffsets_, count);
    if (hasIndices) {
      const Ints wordOffsets = sizeof(Key) == 2 ? As<int32_t>(scratch.Rest()) : gatherOffsets_;
      if constexpr (sizeof(Key) == 2) ShiftUp(wordOffsets, gatherOffsets_, 1, count);
      GatherLanes(gathered.packedIndices, src.packedIndices, wordOffsets, count);
    }
    PipeBarrier<PIPE_V>();
    if (hasIndices && tiling_.alignedRows == 1)
      AddLanes(gathered.packedIndices, gathered.packedIndices, gatherOffsets_, count);
    return ReduceColumns(gathered, tiling_.gatheredRows, outputLanes_, scratch);
  }

  // Reduces [rows, width] to one row, in scratch. `width` is whole blocks.
  __aicore__ Winners ReduceColumns(const Winners& src, uint32_t rows, uint32_t width, Scratch& resultScratch) const {
    const ReduceShape shape{1, rows * width, width};
    const Winners best{resultScratch.TakePlanes<Key>(kPlanes, width), resultScratch.Take<int32_t>(width)};
    Scratch scratch = resultScratch;
    const Bytes matches = scratch.TakeMask(shape.length);
    const Bytes other = scratch.TakeMask(shape.length);
    const LocalTensor<Key> highest = src.keys[kPlanes - 1];
    ReduceStrided<Key>(mode_.keys, {best.keys[kPlanes - 1], 0}, {highest, 0}, shape, scratch);
    MarkEqualToBest(matches, highest, best.keys[kPlanes - 1], shape, scratch);
    if constexpr (KeysMayBeNan(kInfo<T>)) CompareLanes(other, highest, CMPMODE::EQ, highest, shape.length);
    PipeBarrier<PIPE_V>();
    // A NaN makes the best key NaN, which equals nothing, so the NaNs themselves are the matches.
    if constexpr (KeysMayBeNan(kInfo<T>)) OrNotMask(matches, other, shape.length);
    if constexpr (kPlanes == 2) {
      ReduceMatches(mode_.keys, best.keys[0], src.keys[0], matches, shape, scratch);
      MarkEqualToBest(other, src.keys[0], best.keys[0], shape, scratch);
      PipeBarrier<PIPE_V>();
      AndMask(matches, other, shape.length);
    }
    ReduceMatches(mode_.positions, best.packedIndices, src.packedIndices, matches, shape, scratch);
    return best;
  }

  // Reduces only the lanes that are marked in `matches`.
  __aicore__ static void ReduceMatches(Order order, const Ints& dst, const Ints& src, const Bytes& matches,
                                       const ReduceShape& shape, Scratch scratch) {
    const Ints matching = scratch.Take<int32_t>(shape.length);
    SelectOrBits(matching, matches, src, order.Identity<int32_t>(), shape.length);
    PipeBarrier<PIPE_V>();
    ReduceStrided<int32_t>(order, {dst, 0}, {matching, 0}, shape, scratch);
  }

  // Marks the lanes that equal the best key of their column. Sync: no barrier follows.
  __aicore__ static void MarkEqualToBest(const Bytes& mask, const LocalTensor<Key>& keys, const LocalTensor<Key>& best,
                                         const ReduceShape& shape, Scratch scratch) {
    const LocalTensor<Key> repeated = scratch.Take<Key>(shape.length);
    BroadcastRow(repeated, best, shape.length / shape.width, shape.width);
    CompareLanes(mask, keys, CMPMODE::EQ, repeated, shape.length);
  }

  const ArgPass& pass_;
  const ColumnsTiling& tiling_;
  SearchMode mode_;
  uint32_t outputLanes_;
  Ints laneOffsets_;
  Ints gatherOffsets_;
};

}  // namespace ascend_reduce::kernel::arg
