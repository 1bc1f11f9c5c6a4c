// How a tile and its results lie in the buffer, and the copies that bring it in and take them out. Nothing here depends
// on the element type but through its size.
#pragma once

#include "../common/copy.h"
#include "tile_iterator.h"

namespace ascend_reduce::kernel::reduce {

// A step in the buffer: `count` runs of `length` lanes, `pitch` apart. Each run has its own row of the accumulator.
// A run may include padding, which only ever meets padding.
struct Extent {
  uint32_t count;
  uint32_t length;
  uint32_t pitch;

  __aicore__ uint32_t Lanes() const { return (count - 1) * pitch + length; }
};

__aicore__ inline Extent InputExtent(const ReducePass& pass, const Tile& tile) {
  const uint32_t items = pass.stripItems;
  switch (pass.strategy) {
    case ReduceStrategy::kRows:
    case ReduceStrategy::kTurnedRows:
      return {tile.groups, tile.rows, pass.pitch};
    case ReduceStrategy::kPackedRows:
      return {1, tile.groups * tile.rows, pass.pitch};
    case ReduceStrategy::kColumns:
      return {tile.groups, tile.rows * pass.pitch, pass.tileRows * pass.pitch};
    case ReduceStrategy::kKeptStrips:
      return {CeilDiv(tile.groups, items), items * tile.rows * tile.width, pass.pitch};
    default:
      return {1, tile.rows / items * pass.pitch + tile.rows % items * tile.width, pass.period};
  }
}

// Whether the rows to be turned are loaded as they lie, although they do not start on blocks.
__aicore__ inline bool TurnsPacked(const ReducePass& pass) {
  return pass.strategy == ReduceStrategy::kTurnedRows && pass.pitch % kWordClasses != 0;
}

// The lanes that the rows or strips of a transposed tile take side by side.
__aicore__ inline uint32_t TurnedWidth(const ReducePass& pass) {
  return pass.strategy == ReduceStrategy::kTurnedRows
             ? RoundUp(pass.taskGroups, TurnsPacked(pass) ? kSplitGranule : kStrips)
             : kStrips;
}

// Layers lie one after another, each laid out like the accumulator, so together they are one run that wraps onto it.
__aicore__ inline uint32_t LayerLanes(const Extent& step) { return step.count * step.pitch; }

// The lanes that a task's results span, with their padding.
__aicore__ inline uint32_t ResultLanes(const ReducePass& pass, const Tile& tile) {
  if (pass.strategy == ReduceStrategy::kKeptStrips) return CeilDiv(tile.groups, pass.stripItems) * pass.resultPitch;
  return tile.taskGroups * pass.resultPitch;
}

__aicore__ inline void LoadStep(const Bytes& dst, GM_ADDR src, const ReducePass& pass, const Tile& tile,
                                uint32_t size) {
  const uint32_t rowBytes = tile.width * size;
  const uint32_t groupBytes = tile.rows * rowBytes;
  const uint32_t pitch = pass.pitch * size;
  if (pass.strategy == ReduceStrategy::kColumns) {
    CopyIn(dst, src, {tile.groups * tile.rows, rowBytes, pass.rowStride * size, pitch});
  } else if (pass.strategy == ReduceStrategy::kReducedStrips) {
    CopyPieces<CopyDirection::kBuffer>(dst, src, groupBytes, pass.stripItems * rowBytes, pitch);
  } else if (pass.strategy == ReduceStrategy::kPackedRows) {
    CopyIn(dst, src, Contiguous(tile.groups * groupBytes));
  } else if (pass.stripItems > 1) {
    CopyPieces<CopyDirection::kBuffer>(dst, src, tile.groups * groupBytes, pass.stripItems * groupBytes, pitch);
  } else {
    CopyIn(dst, src, {tile.groups, groupBytes, pass.rows * rowBytes, pitch});
  }
}

__aicore__ inline void StoreResults(GM_ADDR y, const Bytes& src, const ReducePass& pass, const Tile& tile,
                                    uint32_t size) {
  GM_ADDR dst = y + tile.output * size;
  const uint32_t pitch = pass.resultPitch * size;
  if (pass.strategy == ReduceStrategy::kColumns) {
    CopyOut(dst, src, {tile.groups, tile.width * size, pass.groupOutputs * size, pitch});
    return;
  }
  const uint32_t groupBytes = static_cast<uint32_t>(pass.groupOutputs) * size;
  if (pass.strategy == ReduceStrategy::kKeptStrips) {
    CopyPieces<CopyDirection::kGlobal>(src, dst, tile.groups * groupBytes, pass.stripItems * groupBytes, pitch);
  } else {
    CopyOut(dst, src, Contiguous(tile.taskGroups * groupBytes));
  }
}

}  // namespace ascend_reduce::kernel::reduce
