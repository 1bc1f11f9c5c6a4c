// Columns that are too long for a tile become rows in the workspace, and their results become columns again.
#pragma once

#include "tile_reader.h"

namespace ascend_reduce::kernel::top_k {

// Copies [outer, length, inner] to `dst` as [outer, inner, length], with rows `dstPitch` elements apart.
__aicore__ inline void RunTransposePass(TPipe& pipe, uint32_t bytes, const Source& source, GM_ADDR dst,
                                        uint64_t dstPitch, const TransposePassTiling& pass) {
  const ElementInfo info{NumberKind::kUnsigned, bytes};
  Scratch scratch(pipe, pass.scratch);
  TileReader reader(pipe, info, source, pass.tile, GetBlockNum(), scratch);
  OutputBuffer output(pipe, pass.output);
  const Bytes widened = bytes == 1 ? scratch.Take(pass.tile.ArrangedBytes(info)) : Bytes();
  for (uint64_t index = reader.Share().begin; index < reader.Share().end; ++index) {
    const TileCoord at = reader.CoordOf(index);
    const Bytes slot = output.BeginProduce();
    reader.Begin(index, bytes == 1 ? widened : slot, scratch);
    reader.End();
    if (bytes == 1) FromLanes(info, slot, widened, at.inner * pass.tile.pitch);
    output.EndProduce();
    const uint64_t first = (at.firstOuter * source.inner + at.firstInner) * dstPitch + at.segment * pass.tile.length;
    CopyOut(dst + first * bytes, output.BeginConsume(),
            {at.inner, at.length * bytes, dstPitch * bytes, pass.tile.pitch * bytes});
    output.EndConsume();
  }
  output.Close();
  reader.Close();
}

}  // namespace ascend_reduce::kernel::top_k
