// Reads a core's share of an array tile by tile, and arranges each tile as rows, whatever axis they lie along.
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

// Where a tile starts in the source, and its size. At the edges of the source it is smaller than planned.
struct TileCoord {
  uint64_t firstOuter;
  uint64_t segment;
  uint64_t firstInner;
  uint32_t outer;
  uint32_t length;
  uint32_t inner;

  __aicore__ uint32_t RowCount() const { return outer * inner; }
};

// For each tile of Share(), in order: call Begin, work on the rows, and call End. The next tile is always on its way.
class TileReader {
 public:
  __aicore__ TileReader(TPipe& pipe, ElementInfo info, const Source& source, const TileReaderTiling& tile,
                        uint32_t cores, Scratch scratch)
      : info_(info),
        source_(source),
        tile_(tile),
        segments_(CeilDiv(source.length, tile.length)),
        innerTiles_(CeilDiv(source.inner, tile.inner)),
        share_(CoreShare(CeilDiv(source.outer, tile.outer) * segments_ * innerTiles_, cores)),
        input_(pipe, tile.input),
        gatherOffsets_(Allocate<int32_t>(pipe, tile.gatherOffsets)) {
    if (share_.IsEmpty()) return;
    Load(share_.begin);
    if (tile.IsGathered()) MakeGatherOffsets(scratch);
  }

  __aicore__ Range Share() const { return share_; }

  __aicore__ TileCoord CoordOf(uint64_t index) const {
    const uint64_t outer = index / (innerTiles_ * segments_) * tile_.outer;
    const uint64_t segment = index / innerTiles_ % segments_;
    const uint64_t inner = index % innerTiles_ * tile_.inner;
    return {outer,
            segment,
            inner,
            static_cast<uint32_t>(ScalarMin(source_.outer - outer, tile_.outer)),
            static_cast<uint32_t>(ScalarMin(source_.length - segment * tile_.length, tile_.length)),
            static_cast<uint32_t>(ScalarMin(source_.inner - inner, tile_.inner))};
  }

  // The widened elements of a tile. They are in `dst`, unless ArrangedBytes is 0. Rows end in uninitialized lanes.
  __aicore__ Bytes Begin(uint64_t index, const Bytes& dst, Scratch scratch) {
    if (index + 1 < share_.end) Load(index + 1);
    const TileCoord at = CoordOf(index);
    const uint32_t count = (tile_.HasLanePerRow() ? at.length : at.RowCount()) * tile_.pitch;
    const Bytes loaded = input_.BeginConsume();
    if (!tile_.IsRearranged()) return info_.bytes == 1 ? ConvertToLanes(info_, dst, loaded, count) : loaded;
    const Bytes widened = WidenBytes(info_, loaded, at.outer * at.length * tile_.loadPitch, scratch);
    if (tile_.IsGathered()) {
      GatherElements(dst, widened, gatherOffsets_, count, WidenedBytes(info_), scratch);
    } else if (WidenedBytes(info_) == 2) {
      Transpose(As<int16_t>(dst), As<int16_t>(widened), at);
    } else {
      Transpose(As<int32_t>(dst), As<int32_t>(widened), at);
    }
    return dst;
  }

  __aicore__ void End() { input_.EndConsume(); }
  __aicore__ void Close() { input_.Close(); }

 private:
  __aicore__ void Load(uint64_t index) {
    const TileCoord at = CoordOf(index);
    const uint32_t bytes = info_.bytes;
    const uint64_t first = at.firstOuter * source_.outerPitch + at.segment * tile_.length * source_.innerPitch;
    const Bursts rows{at.outer, at.length * bytes, source_.outerPitch * bytes, tile_.pitch * bytes};
    const Bursts positions{at.outer * at.length, at.inner * bytes, source_.innerPitch * bytes, tile_.loadPitch * bytes};
    input_.Load(source_.data + (first + at.firstInner) * bytes,
                tile_.arrangement == TileArrangement::kLoadedRows ? rows : positions);
  }

  template <class Lane>
  __aicore__ void Transpose(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, const TileCoord& at) const {
    TransposeRows<Lane>({dst, tile_.pitch}, {src, tile_.loadPitch}, at.length, at.inner,
                        {at.outer, tile_.inner * tile_.pitch, tile_.length * tile_.loadPitch});
  }

  // Turns `count` numbers i into the offsets (i % run) x step + (i / run) x jump.
  __aicore__ static void NumbersToOffsets(const Ints& table, uint32_t count, uint32_t run, uint32_t step, uint32_t jump,
                                          Scratch scratch) {
    const Ints runs = scratch.Take<int32_t>(count);
    DivideBy(runs, table, run, count);
    Muls(table, table, static_cast<int32_t>(step), count);
    AddMultiple(table, table, runs, static_cast<int32_t>(jump - run * step), count, scratch);
  }

  // This makes the offsets of the first lanes, and continues them. Padding repeats the last real lane.
  __aicore__ void MakeGatherOffsets(Scratch scratch) const {
    const Ints& table = gatherOffsets_;
    const uint32_t bytes = WidenedBytes(info_);
    const uint32_t pitch = tile_.pitch;
    const uint32_t positionBytes = tile_.loadPitch * bytes;
    if (tile_.HasPackedRows()) {
      Iota(table, tile_.FirstOffsets());
      NumbersToOffsets(table, tile_.FirstOffsets(), pitch, positionBytes, bytes, scratch);
      return ExtendTable(table, tile_.FirstOffsets(), pitch * tile_.inner, kBlockWords * bytes);
    }
    const bool lanePerRow = tile_.HasLanePerRow();
    const uint32_t step = lanePerRow ? 1 : positionBytes;
    const uint32_t used = lanePerRow ? tile_.RowCount() : tile_.length;
    Iota(table, pitch, step);
    if (used < pitch) LimitTo(table, table, (used - 1) * step, pitch);
    if (lanePerRow) {
      // The columns of each outer position start after all positions of the one before.
      NumbersToOffsets(table, pitch, tile_.inner, bytes, tile_.length * positionBytes, scratch);
      ExtendTable(table, pitch, pitch * tile_.length, positionBytes);
    } else {
      ExtendTable(table, pitch, pitch * tile_.inner, bytes);
      ExtendTable(table, pitch * tile_.inner, pitch * tile_.RowCount(), tile_.length * positionBytes);
    }
  }

  ElementInfo info_;
  Source source_;
  const TileReaderTiling& tile_;
  uint64_t segments_;
  uint64_t innerTiles_;
  Range share_;
  InputBuffer input_;
  Ints gatherOffsets_;
};

}  // namespace ascend_reduce::kernel::top_k
