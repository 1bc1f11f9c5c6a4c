// The buffers and the scratch of the passes in this folder. Each function follows the component that it is named after.
#pragma once

#include "tiling.h"

namespace ascend_reduce {

HOST_DEVICE void SizeTileReader(ScratchCount& scratch, ElementInfo info, TileReaderTiling& tile) {
  // A transposition reads whole groups of 16 positions.
  const uint32_t beyond = tile.IsGathered() ? 0 : RoundUp(tile.length, kStrips) - tile.length;
  const uint32_t loaded = tile.IsRearranged() ? (tile.outer * tile.length + beyond) * tile.loadPitch : tile.Lanes(info);
  tile.input = {Padded(uint64_t{loaded} * info.bytes)};
  tile.gatherOffsets = {tile.IsGathered() ? Padded(tile.Lanes(info) * kWordBytes) : 0};
  ScratchCount inner;
  if (tile.IsGathered()) inner.Borrow(2 * Padded(tile.FirstOffsets() * kWordBytes));
  if (tile.IsRearranged()) CountWidenBytes(inner, info, loaded);
  if (tile.IsGathered()) inner.Borrow(GatherElementsScratch(tile.Lanes(info), info.bytes));
  scratch.Borrow(inner.peak);
}

HOST_DEVICE void CountIterativeArgMax(ScratchCount& scratch, ElementInfo info, const TileReaderTiling& tile,
                                      uint32_t k) {
  const uint32_t lanes = tile.Lanes(info);
  scratch.Take(k * tile.pitch * kWordBytes);
  ScratchCount inner;
  CountBuildKeys(inner, info, lanes, 0);
  inner.Borrow(MaskBytes(lanes) + 3 * Padded(lanes * kWordBytes));
  scratch.Borrow(inner.peak);
}

// Sets all buffers of a pass whose tile and levels are chosen. `k` is at most the tile's length.
HOST_DEVICE void SizeTilePass(ElementInfo info, uint32_t indexBytes, uint32_t k, TilePassTiling& pass) {
  TileReaderTiling& tile = pass.tile;
  const SelectShape shape{tile.RowCount(), tile.length, k, pass.levels};
  const uint32_t resultBytes = Padded(pass.ResultCount(k) * kWordBytes);
  ScratchCount scratch;
  if (pass.HasResultTables()) scratch.Borrow(4 * resultBytes);
  scratch.Take(tile.ArrangedBytes(info));
  SizeTileReader(scratch, info, tile);
  tile.HasLanePerRow() ? CountIterativeArgMax(scratch, info, tile, k) : CountSelect(scratch, info, shape);
  pass.payloads = tile.HasLanePerRow() ? BufferSize{kRepeatBytes} : SizePayloadTable(shape);
  pass.winnerOffsets = {pass.ReordersWinners(k) ? resultBytes : 0};
  pass.rowStarts = {pass.HasResultTables() ? resultBytes : 0};
  pass.positions = {tile.HasLanePerRow() ? Padded(tile.Lanes(info) * kWordBytes) : 0};
  scratch.Take(pass.winnerOffsets.bytes + (tile.HasLanePerRow() ? resultBytes : 0));
  pass.output = SizeResults(scratch, info, pass.ResultCount(k), indexBytes);
  pass.scratch = {scratch.peak};
}

HOST_DEVICE void SizeTransposePass(ElementInfo info, uint32_t dstBytes, TransposePassTiling& pass) {
  ScratchCount scratch;
  if (dstBytes != WidenedBytes(info)) scratch.Take(pass.tile.ArrangedBytes(info));
  SizeTileReader(scratch, info, pass.tile);
  pass.scratch = {ScalarMax(scratch.peak, kRepeatBytes)};
  pass.output = {Padded(pass.tile.Lanes(info) * dstBytes)};
}

}  // namespace ascend_reduce
