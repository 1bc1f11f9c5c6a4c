// The scratch that the components in this folder take. Each function follows the one that it is named after.
#pragma once

#include "../../common/shared/output_buffers.h"
#include "shape.h"

namespace ascend_reduce {

HOST_DEVICE uint32_t ReduceKeysToScalarScratch(uint32_t count) {
  return ReduceToScalarScratch({NumberKind::kFloat, kWordBytes}, count);
}

HOST_DEVICE uint32_t GatherAtOffsetsScratch(uint32_t count, uint32_t elementBytes) {
  return (elementBytes == kWordBytes ? 0 : Padded(count * kWordBytes)) + GatherElementsScratch(count, elementBytes);
}

HOST_DEVICE uint32_t SortBuffersBytes(uint32_t records) { return 2 * RoundUp(records, kRepeatWords) * sizeof(int64_t); }

// For KeyBuilder.
HOST_DEVICE void CountBuildKeys(ScratchCount& scratch, ElementInfo info, uint32_t lanes, uint32_t levels) {
  const uint32_t digits = DigitCount(info);
  const uint32_t keyBytes = Padded(lanes * kWordBytes);
  if (digits == 1) {
    CountToApproximateKeys(scratch, info, lanes);
    if (!info.IsInteger() && info.bytes > 2) scratch.Take(keyBytes);
  } else {
    scratch.Borrow(2 * keyBytes + ReduceKeysToScalarScratch(lanes));
    CountRadixKeys(scratch, info, lanes);
  }
  for (uint32_t level = 1; level <= levels; ++level) scratch.Take(digits * Padded(keyBytes >> (kGroupShift * level)));
  // A try has as much in scratch as the exact keys have, when it calls ReplaceHugeDoubles.
  if (info.IsDouble()) scratch.Borrow(PlanesBytes(2, lanes, kWordBytes) + SplitWordsScratch(lanes));
  if (levels > 0 && digits > 1) scratch.Borrow(MaskBytes(lanes) + 2 * keyBytes);
  if (!info.IsInteger()) {
    scratch.Borrow(MaskBytes(lanes) +
                   ReduceKeysToScalarScratch(info.bytes == 2 ? lanes >> (kGroupShift * levels) : lanes));
  }
}

// For TileTopK's Select, with the winners that its caller takes first.
HOST_DEVICE void CountSelect(ScratchCount& scratch, ElementInfo info, const SelectShape& shape) {
  const uint32_t digits = DigitCount(info);
  const uint32_t topLanes = shape.TopLevelOf(shape.Lanes());
  const uint32_t keep = RecordsKept(shape.k + (shape.TriesApproximateKeys(info) ? 1 : 0));
  scratch.Take(shape.rows * WinnerPitch(shape.k) * kWordBytes);
  ScratchCount inner;
  CountBuildKeys(inner, info, shape.Lanes(), shape.levels);
  if (digits > 1) {
    // A try uses one digit, so its extra offsets fit in the place of the others.
    const uint32_t compared = shape.rows * WinnerPitch(ScalarMin(shape.k + 1, kMaxGroupsKept));
    inner.Borrow(4 * Padded((compared + 1) * kWordBytes) + Padded(RoundUpToOdd(shape.rows, kStrips) * kWordBytes) +
                 ScalarMax(ReduceKeysToScalarScratch(compared),
                           ReduceRowsScratch({NumberKind::kFloat, kWordBytes}, shape.rows, compared / shape.rows)));
    if (info.IsDouble()) inner.Take(compared * kWordBytes);
  }
  if (shape.levels > 0) {
    inner.Take(shape.rows * WinnerPitch(keep) * kGroupLanes * kWordBytes);
    inner.Borrow(SortBuffersBytes(shape.rows * keep * kGroupLanes));
  }
  // Merge takes a repeat more than a sort does, for the gap between its planes.
  inner.Borrow(SortBuffersBytes(topLanes) + (digits > 1 ? topLanes * kWordBytes : 0) + 2 * kRepeatBytes);
  scratch.Borrow(inner.peak);
}

HOST_DEVICE BufferSize SizePayloadTable(const SelectShape& shape) {
  return {Padded(shape.TopLevelOf(shape.Lanes()) * kWordBytes)};
}

// For GatherValues and GatherIndices.
HOST_DEVICE OutputBuffers SizeResults(ScratchCount& scratch, ElementInfo info, uint32_t count, uint32_t indexBytes) {
  scratch.Borrow((info.bytes == 1 ? Padded(count * WidenedBytes(info)) : 0) +
                 GatherAtOffsetsScratch(count, WidenedBytes(info)));
  scratch.Borrow(count * kWordBytes);
  return SizeOutput(RoundUp(count, kRepeatWords), info.bytes, indexBytes);
}

}  // namespace ascend_reduce
