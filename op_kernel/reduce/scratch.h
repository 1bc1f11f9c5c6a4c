// The buffers and the scratch of a reduction's pass. Each function follows the component that it is named after.
#pragma once

#include "../common/keys/scratch.h"
#include "tiling.h"

namespace ascend_reduce {

// The lanes of a task's results. ReduceRows and the transpositions write those of whole groups of 16 rows.
HOST_DEVICE uint32_t ResultCapacity(const ReducePass& pass) {
  if (pass.method == ReduceMethod::kKeptStrips) return kStrips * pass.resultPitch;
  return pass.IsByRows() ? RoundUpToOdd(pass.taskItems, kStrips) : ResultLanes(pass, pass.taskItems);
}

// The lanes that the vectors of 16 transposed strips take, if each strip has `length` elements.
HOST_DEVICE uint32_t VectorLanes(uint32_t length) { return kStrips * RoundUp(length, kStrips); }

// For one call of TileReducer's Reduce, ReduceInPlace or Accumulate. Int64MinMax has three temporary results, and its
// masks may take a block for each block of the source.
HOST_DEVICE uint32_t CombineScratch(ElementInfo info, const ReduceShape& shape, bool inPlace) {
  if (info.Planes() == 1) return inPlace ? 0 : ReduceStridedScratch(shape, info.LaneBytes());
  const uint32_t sourceBytes = shape.rows * RoundUp(ScalarMax(shape.length, shape.width), kBlockWords) * kWordBytes;
  return 3 * Padded(shape.rows * shape.width * kWordBytes) + Padded(sourceBytes + sourceBytes / 32);
}

HOST_DEVICE void CountFinalizeWordRows(ScratchCount& scratch, ElementInfo info, const ReducePass& pass,
                                       uint32_t length) {
  const uint32_t width = RoundUp(pass.taskItems, kStrips);
  const uint32_t shortLength = RoundUp(ScalarMin(length, pass.wordRowLength), kBlockWords);
  if (length > shortLength) {
    scratch.Take(PlanesBytes(2, width * shortLength, kWordBytes));
    scratch.Borrow(CombineScratch(info, {pass.taskItems, length, shortLength}, false));
  }
  scratch.Take(PlanesBytes(2, width * shortLength, kWordBytes));
  scratch.Borrow(CombineScratch(info, {1, width * shortLength, width}, false));
}

HOST_DEVICE void CountFinalizeStrips(ScratchCount& scratch, ElementInfo info, const ReducePass& pass) {
  scratch.Take(PlanesBytes(info.Planes(), VectorLanes(pass.pitch), info.LaneBytes()));
  scratch.Take(PlanesBytes(info.Planes(), VectorLanes(pass.pitch / 2), info.LaneBytes()));
  scratch.Borrow(CombineScratch(info, {1, kStrips * pass.pitch, kStrips * pass.pitch / 2}, true));
  if (pass.method == ReduceMethod::kKeptStrips) return;
  scratch.Take(PlanesBytes(info.Planes(), kStrips * pass.resultPitch, info.LaneBytes()));
  scratch.Borrow(CombineScratch(info, {1, kStrips * pass.resultPitch, pass.resultPitch}, true));
}

// From the accumulator, or from the keys of a task's only tile, to the output buffer.
HOST_DEVICE void CountFinalize(ScratchCount& scratch, ElementInfo info, const ReducePass& pass, const StepShape& step) {
  const uint32_t length = pass.Accumulates() ? pass.accumulatorWidth : step.length;
  if (!info.IsNative()) scratch.Take(PlanesBytes(info.Planes(), ResultCapacity(pass), info.LaneBytes()));
  if (info.Planes() == 2) scratch.Borrow(SplitWordsScratch(ResultCapacity(pass)));
  if (pass.IsByStrips()) {
    CountFinalizeStrips(scratch, info, pass);
  } else if (pass.method == ReduceMethod::kColumns) {
    scratch.Borrow(CombineScratch(info, {pass.taskItems, length, pass.pitch}, false));
  } else if (pass.method == ReduceMethod::kPackedRows) {
    scratch.Borrow(ReducePackedRowsScratch(pass.taskItems, pass.tileLength, info.LaneBytes()));
  } else if (info.Planes() == 2) {
    CountFinalizeWordRows(scratch, info, pass, ScalarMin(length, pass.tileLength));
  } else {
    scratch.Borrow(ReduceRowsScratch(info, pass.taskItems, ScalarMin(length, pass.tileLength)));
  }
}

HOST_DEVICE uint32_t PrefilterScratch(ElementInfo info, const ReducePass& pass) {
  ScratchCount scratch;
  CountToSparseKeys(scratch, info, pass.tileLanes);
  scratch.Take(pass.tileItems * (kRepeatWords + kPrefilterRowRepeats) * kWordBytes);
  scratch.Borrow(2 * kRepeatBytes);
  return scratch.peak;
}

// The lanes that instructions may touch of `rows` rows of the accumulator, or of a task's only tile.
HOST_DEVICE uint32_t LanesToFinalize(ElementInfo info, const ReducePass& pass, uint32_t rows, uint32_t pitch) {
  const uint32_t transposable = info.Planes() == 2 ? pass.wordRowLength : kBlockBytes / info.LaneBytes();
  const bool transposed = pass.method == ReduceMethod::kKeptStrips || (pass.IsByRows() && pitch <= transposable);
  return (transposed ? RoundUp(rows, kStrips) : rows) * pitch;
}

// Sets `tileLanes` and `buffers` of a pass whose tiles are chosen.
HOST_DEVICE void SizeReduceBuffers(ElementInfo info, ReducePass& pass) {
  if (pass.method == ReduceMethod::kCopy) {
    pass.buffers.input = {Padded(uint64_t{pass.tileInner} * info.bytes)};
    return;
  }
  const StepShape step = ShapeOfStep(pass, pass.tileItems, pass.tileLength, pass.tileInner);
  pass.tileLanes = RoundUp(ScalarMax((pass.tileSteps - 1) * step.Span() + RoundUp(step.Lanes(), kBlockBytes),
                                     pass.Accumulates() ? 1 : LanesToFinalize(info, pass, step.rows, step.pitch)),
                           kRepeatWords);
  ScratchCount keys;
  if (!info.IsNative()) keys.Take(PlanesBytes(info.Planes(), pass.tileLanes, info.LaneBytes()));
  if (info.Planes() == 2) keys.Borrow(SplitWordsScratch(pass.tileLanes));
  ScratchCount results = pass.Accumulates() ? ScratchCount() : keys;
  CountFinalize(results, info, pass, step);

  const uint32_t rows = pass.IsByRows() ? pass.taskItems : step.rows;
  // Compare reads to the end of the repeat in which the last row of 64-bit keys ends.
  const uint32_t accumulated =
      LanesToFinalize(info, pass, rows, pass.accumulatorWidth) + (info.Planes() - 1) * kRepeatWords;
  keys.Borrow(CombineScratch(info, {1, pass.tileLanes, step.rows * pass.accumulatorWidth}, true));
  const bool prefilters = pass.method == ReduceMethod::kPrefilteredRows;
  pass.buffers = {{Padded(uint64_t{pass.tileLanes} * info.bytes)},
                  {Padded(RoundUp(ResultCapacity(pass), kRepeatWords) * info.bytes)},
                  {pass.Accumulates() ? PlanesBytes(info.Planes(), accumulated, info.LaneBytes()) : 0},
                  {prefilters ? kPrefilterRowRepeats * kWordBytes : 0},
                  {ScalarMax(keys.peak, results.peak, prefilters ? PrefilterScratch(info, pass) : 0)}};
}

}  // namespace ascend_reduce
