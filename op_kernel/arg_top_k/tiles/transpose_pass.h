// Columns that are too long for a tile become rows in the workspace, and their results become columns again.
#pragma once

#include "tile_reader.h"

namespace ascend_reduce::kernel::top_k {

// Rows in global memory that are `pitch` elements apart.
struct RowsInMemory {
  GM_ADDR data;
  uint32_t bytes;
  uint64_t pitch;
};

// Copies [outer, length, inner] to `dst` as [outer, inner, length]. Indices of 4 bytes may become ones of 8.
__aicore__ inline void RunTransposePass(TPipe& pipe, uint32_t bytes, const Source& source, const RowsInMemory& dst,
                                        const TransposePassTiling& pass) {
  const ElementInfo info{NumberKind::kUnsigned, bytes};
  Scratch scratch(pipe, pass.scratch);
  TileReader reader(pipe, info, source, pass.tile, GetBlockNum(), scratch);
  OutputBuffer output(pipe, pass.output);
  const bool converts = dst.bytes != WidenedBytes(info);
  const Bytes arranged = scratch.Take(converts ? pass.tile.ArrangedBytes(info) : 0);
  for (uint64_t index = reader.Share().begin; index < reader.Share().end; ++index) {
    const TileCoord at = reader.CoordOf(index);
    const Bytes slot = output.BeginProduce();
    reader.Begin(index, converts ? arranged : slot, scratch);
    reader.End();
    if (bytes == 1) FromLanes(info, slot, arranged, at.inner * pass.tile.pitch);
    if (dst.bytes > bytes) {
      Cast(As<int64_t>(slot), As<int32_t>(arranged), RoundMode::CAST_NONE, at.inner * pass.tile.pitch);
      PipeBarrier<PIPE_V>();
    }
    output.EndProduce();
    const uint64_t first = (at.firstOuter * source.inner + at.firstInner) * dst.pitch + at.segment * pass.tile.length;
    CopyOut(
        dst.data + first * dst.bytes, output.BeginConsume(),
        {at.inner, RoundUp(at.length, pass.burstUnit) * dst.bytes, dst.pitch * dst.bytes, pass.tile.pitch * dst.bytes});
    output.EndConsume();
  }
  output.Close();
  reader.Close();
}

}  // namespace ascend_reduce::kernel::top_k
