// The buffers and the scratch of a search by columns. Each function follows the component that it is named after.
#pragma once

#include "../key_info.h"
#include "../tiling.h"

namespace ascend_reduce {

HOST_DEVICE RunningArgMaxBuffers SizeRunningArgMax(ScratchCount& scratch, ElementInfo info, uint32_t lanes) {
  const ElementInfo key = KeyLaneOf(info);
  const uint32_t keyBytes = PlanesBytes(info.Planes(), lanes, key.bytes);
  scratch.Borrow(2 * MaskBytes(lanes) + (key.IsInteger() ? keyBytes + MaskBytes(lanes) : 0));
  return {{keyBytes},
          {HasSeparateValues(info) ? PlanesBytes(info.Planes(), lanes, ValueLaneBytes(info)) : 0},
          {Padded(lanes * kWordBytes)}};
}

HOST_DEVICE void CountReduceColumns(ScratchCount& scratch, ElementInfo info, uint32_t rows, uint32_t width) {
  scratch.Take(PlanesBytes(info.Planes(), width, KeyLaneOf(info).bytes) + width * kWordBytes);
  scratch.Borrow(2 * MaskBytes(rows * width) + Padded(rows * width * kWordBytes) +
                 ReduceStridedScratch({1, rows * width, width}, kWordBytes));
}

HOST_DEVICE ColumnArgReduceBuffers SizeColumnArgReduce(ScratchCount& scratch, ElementInfo info, const ArgPass& pass) {
  const ColumnsTiling& tiling = pass.columns;
  const uint32_t keyBytes = KeyLaneOf(info).bytes;
  const uint32_t outputLanes = RoundUp(pass.taskOuter * pass.taskInner, kBlockBytes / keyBytes);
  const uint32_t gathered = tiling.gatheredRows > 1 ? tiling.gatheredRows * outputLanes : 0;
  if (tiling.alignedRows > 1)
    CountReduceColumns(scratch, info, tiling.alignedRows, tiling.gatheredRows * tiling.positionPitch);
  if (gathered > 0) {
    scratch.Take(PlanesBytes(info.Planes(), gathered, keyBytes));
    if (pass.partSteps > 1 || tiling.alignedRows > 1) scratch.Take(gathered * kWordBytes);
    CountReduceColumns(scratch, info, tiling.gatheredRows, outputLanes);
  }
  scratch.Take(outputLanes * kWordBytes);
  scratch.Borrow(2 * Padded(outputLanes * kWordBytes));
  return {{tiling.alignedRows > 1 ? Padded(pass.outerPitch * kWordBytes) : 0}, {Padded(gathered * kWordBytes)}};
}

// Sets `tileLanes`, `input` and the buffers in `columns`. It leaves in `scratch` what is still taken when the results
// are written, and returns the lanes of those.
HOST_DEVICE uint32_t SizeColumnSearch(ScratchCount& scratch, ElementInfo info, ArgPass& pass) {
  const ElementInfo key = KeyLaneOf(info);
  ColumnsTiling& tiling = pass.columns;
  pass.tileLanes = RoundUp(pass.taskOuter * pass.outerPitch, kRepeatBytes / key.bytes);
  pass.input = {Padded(uint64_t{tiling.stepsPerLoad} * pass.tileLanes * info.bytes)};
  CountToKeyTile(scratch, info, pass.tileLanes);
  const bool checksResults = KeysMayBeNan(info) && tiling.triesSingleCompare;
  if (pass.stepLength == 1 || pass.partSteps > 1) {
    tiling.running = SizeRunningArgMax(scratch, info, pass.tileLanes);
    if (checksResults) scratch.Borrow(AllNonzeroNumbersScratch(key, kRepeatBytes / key.bytes));
    scratch.taken = 0;
  }
  const uint32_t results = pass.stepLength == 1 ? pass.tileLanes : pass.taskOuter * pass.taskInner;
  if (pass.stepLength > 1) {
    tiling.reduce = SizeColumnArgReduce(scratch, info, pass);
    scratch.Take(PlanesBytes(info.Planes(), results, ValueLaneBytes(info)));
  }
  if (checksResults) scratch.Borrow(AllNonzeroNumbersScratch(key, results));
  if (info.Planes() == 2) scratch.Borrow(SplitWordsScratch(results));
  return results;
}

}  // namespace ascend_reduce
