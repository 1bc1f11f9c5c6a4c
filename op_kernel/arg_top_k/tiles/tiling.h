// The tilings of the passes that take many short rows or columns in each tile.
#pragma once

#include "../select/scratch.h"

namespace ascend_reduce {

// Every column of [outer, length, inner] is selected from as a row. This says how the rows of a tile come to lie in the
// unified buffer: one after another, or side by side with one lane for each.
enum class TileArrangement : uint8_t {
  kLoadedRows,      // `inner` is 1, so the copy brings rows.
  kTransposedRows,  // A transposition turns the columns into rows.
  kGatheredRows,    // A Gather does that. It is slower, but it takes any alignment and any type.
  kLoadedLanes,     // The copy brings the columns side by side.
  kGatheredLanes,   // A Gather brings those of several outer positions side by side.
};

struct TileReaderTiling {
  TILING_FIELD(uint32_t, outer, "the outer positions of a tile");
  TILING_FIELD(uint32_t, length, "its positions along the axis");
  TILING_FIELD(uint32_t, inner, "its inner positions");
  TILING_FIELD(uint32_t, loadPitch, "the elements from one position of the axis to the next, as they are loaded");
  TILING_FIELD(uint32_t, pitch, "the lanes from one row to the next, or with a lane for each row, from one position");
  TILING_FIELD(TileArrangement, arrangement, "the position of the arrangement in TileArrangement");
  TILING_FIELD(DoubleBufferSize, input, "a tile of elements");
  TILING_FIELD(BufferSize, gatherOffsets, "the byte offsets that rearrange a tile");

  HOST_DEVICE bool HasLanePerRow() const {
    return arrangement == TileArrangement::kLoadedLanes || arrangement == TileArrangement::kGatheredLanes;
  }
  HOST_DEVICE bool IsGathered() const {
    return arrangement == TileArrangement::kGatheredRows || arrangement == TileArrangement::kGatheredLanes;
  }
  HOST_DEVICE bool IsRearranged() const { return IsGathered() || arrangement == TileArrangement::kTransposedRows; }
  HOST_DEVICE uint32_t RowCount() const { return outer * inner; }
  // Whether gathered rows follow each other without padding, and so do not start on blocks. `outer` is then 1.
  HOST_DEVICE bool HasPackedRows() const { return IsGathered() && pitch % kBlockWords != 0; }
  // The offsets of a Gather that are computed. The others repeat their pattern.
  HOST_DEVICE uint32_t FirstOffsets() const { return HasPackedRows() ? pitch * ScalarMin(inner, kBlockWords) : pitch; }

  // The lanes that the reader may write of an arranged tile. A transposition writes whole blocks of columns.
  HOST_DEVICE uint32_t Lanes(ElementInfo info) const {
    const uint32_t columns = arrangement == TileArrangement::kTransposedRows ? kBlockBytes / WidenedBytes(info) : 1;
    return RoundUp((HasLanePerRow() ? length : outer * RoundUp(inner, columns)) * pitch, kRepeatWords);
  }
  // The bytes that an arranged tile needs. They are 0 if it stays in the input buffer.
  HOST_DEVICE uint32_t ArrangedBytes(ElementInfo info) const {
    return IsRearranged() || info.bytes == 1 ? Lanes(info) * WidenedBytes(info) : 0;
  }
};

struct TilePassTiling {
  TILING_FIELD(TileReaderTiling, tile, "");
  TILING_FIELD(uint32_t, levels, "the levels of groups");
  TILING_FIELD(BufferSize, payloads, "the payloads of the positions in a tile");
  TILING_FIELD(BufferSize, winnerOffsets, "where each result lies among the winners");
  TILING_FIELD(BufferSize, rowStarts, "the offset at which each result's row starts");
  TILING_FIELD(BufferSize, positions, "the position of each lane along the axis, for the iterative argmax");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(OutputBuffers, output, "");

  // Whether a tile has more than one row of results, or padding among them.
  HOST_DEVICE bool HasResultTables() const { return tile.outer > 1 || tile.loadPitch > 1; }
  // Whether the winners lie in another order than the results.
  HOST_DEVICE bool ReordersWinners(uint32_t k) const {
    return HasResultTables() &&
           (tile.HasLanePerRow() ? tile.IsRearranged() && k > 1 : tile.IsRearranged() || k != WinnerPitch(k));
  }
  // The results of a tile, with their padding.
  HOST_DEVICE uint32_t ResultCount(uint32_t k) const { return tile.outer * k * tile.loadPitch; }
};

struct TransposePassTiling {
  TILING_FIELD(TileReaderTiling, tile, "");
  TILING_FIELD(uint32_t, burstUnit, "each row is written in multiples of this, so it may end in padding");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(DoubleBufferSize, output, "a transposed tile");
};

}  // namespace ascend_reduce
