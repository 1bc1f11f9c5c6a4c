// A task's vector work, in lanes: its tiles are wrapped onto an accumulator, which is then folded into the results.
// Sync: every call is finished on return.
#pragma once

#include "../common/tile/reduce_horizontal.h"
#include "int64_min_max.h"
#include "tile_layout.h"

namespace ascend_reduce::kernel::reduce {

template <class Picker>
class TileReducer {
 public:
  using Lanes = typename Picker::Tile;

  __aicore__ TileReducer(const Picker& picker, const ReducePass& pass, const uint64_t* sizes, const Lanes& scratch)
      : picker_(picker), pass_(pass), sizes_(sizes), scratch_(scratch) {}

  __aicore__ Lanes Best() const { return scratch_[pass_.buffers.best]; }

  // Wraps a tile of `layers` steps onto the accumulator, from its run `firstRun` on. The tile may be lost.
  __aicore__ void Absorb(const Lanes& tile, const Extent& step, uint32_t layers, uint32_t firstRun) const {
    const uint32_t layer = LayerLanes(step);
    const RowsOf<Picker> best{Best()[firstRun * pass_.period], pass_.period};
    // Reduced strips are folded together in the end, so the strips that a step lacks must not reach the accumulator.
    if (layers > 1 && pass_.strategy != ReduceStrategy::kReducedStrips) {
      if constexpr (!Picker::kAccumulates) {
        TreeReduceInPlace(picker_, {tile, layer}, {tile, layer}, {1, layers * layer, layer});
        layers = 1;
      }
      Meet(best, {tile, 0}, {1, (layers - 1) * layer + step.Lanes(), layer});
      return;
    }
    for (uint32_t i = 0; i < layers; ++i) {
      Meet(best, {tile[i * layer], step.pitch}, {step.count, step.length, pass_.period});
    }
  }

  // What the accumulator holds for the task of `tile`, whose steps are like `step`.
  __aicore__ Extent BestExtent(const Tile& tile, const Extent& step) const {
    return {pass_.strategy == ReduceStrategy::kRows ? tile.taskGroups : step.count, pass_.period, pass_.period};
  }

  // Reduces `src`, the accumulator or a task's only tile, to the task's results. `src` may be lost, unless it is still
  // the input.
  __aicore__ void Finish(const Lanes& results, const Lanes& src, const Extent& extent, uint32_t groups) const {
    const Lanes work = scratch_[pass_.buffers.work];
    const Lanes spare = scratch_[pass_.buffers.spare];
    if (pass_.strategy == ReduceStrategy::kRows) {
      FinishRows(results, {src, extent.pitch}, groups, ScalarMin(extent.length, pass_.tileRows), work, spare);
    } else if (pass_.strategy == ReduceStrategy::kPackedRows) {
      if constexpr (LaneTraits<typename Picker::Lane>::kIsFloat) {
        BestOfPackedRows(picker_, results, {src, groups, pass_.tileRows}, pass_.windows == 1, work);
      }
    } else if (pass_.strategy == ReduceStrategy::kColumns) {
      Keep({results, pass_.pitch}, {src, extent.pitch}, {groups, extent.length, pass_.pitch}, spare);
    } else if (pass_.strategy == ReduceStrategy::kTurnedRows) {
      Keep({results, TurnedWidth(pass_)}, {src, extent.pitch}, {1, extent.length, TurnedWidth(pass_)}, spare);
    } else {
      FinishStrips(results, src, work, spare);
    }
  }

 private:
  static constexpr bool kWords = Picker::kPlanes > 1;

  // Accumulate, ReduceStrided and TreeReduceInPlace, for either kind of picker.
  __aicore__ void Meet(const RowsOf<Picker>& best, const RowsOf<Picker>& src, const ReduceShape& wrap) const {
    if constexpr (kWords) {
      picker_.ReduceStrided(best.data, src, wrap, true);
    } else {
      Accumulate(picker_, best, src, wrap);
    }
  }

  __aicore__ void Keep(const RowsOf<Picker>& dst, const RowsOf<Picker>& src, const ReduceShape& wrap,
                       const Lanes& spare) const {
    if constexpr (kWords) {
      picker_.ReduceStrided(dst.data, src, wrap, false);
    } else {
      ReduceStrided(picker_, dst, src, wrap, spare);
    }
  }

  __aicore__ void Halve(const RowsOf<Picker>& dst, const RowsOf<Picker>& src, const ReduceShape& wrap) const {
    if constexpr (kWords) {
      picker_.ReduceStrided(dst.data, src, wrap, false);
    } else {
      TreeReduceInPlace(picker_, dst, src, wrap);
    }
  }

  // Every fold of 64-bit keys takes many calls, so their rows are transposed while they are still long.
  __aicore__ void FinishRows(const Lanes& results, RowsOf<Picker> src, uint32_t rows, uint32_t length,
                             const Lanes& work, const Lanes& spare) const {
    if constexpr (kWords) {
      const uint32_t most = pass_.turnedLength;
      const Lanes turned = length > most || pass_.period > 0 ? scratch_ : work;  // the tile's place, if it is free
      if (length > most) {
        picker_.ReduceStrided(work, src, {rows, length, most}, false);
        src = {work, most};
        length = most;
      }
      const uint32_t width = RoundUp(rows, kStrips);
      for (uint32_t plane = 0; plane < Picker::kPlanes; ++plane) {
        RowsToColumns(Plane(turned, plane), width, Plane(src.data, plane), src.pitch, rows, length);
      }
      picker_.ReduceStrided(results, {turned, 0}, {1, length * width, width}, false);
    } else {
      ReduceRows(picker_, results, {src, rows, length}, work, spare);
    }
  }

  // Once transposed, an element is a whole vector, so any axis within a strip can be folded lane by lane.
  // Strips that a short tile lacks are garbage, and stay in lanes of their own.
  __aicore__ void FinishStrips(const Lanes& results, const Lanes& src, Lanes vectors, Lanes other) const {
    const bool kept = pass_.strategy == ReduceStrategy::kKeptStrips;
    uint32_t groups = kept ? pass_.stripItems : 1;
    uint32_t rows = kept ? pass_.tileRows : pass_.stripItems;
    uint32_t inner = pass_.tileWidth;
    if (pass_.turns) {
      vectors = src;
    } else {
      for (uint32_t plane = 0; plane < Picker::kPlanes; ++plane) {
        StripsToVectors(Plane(vectors, plane), Plane(src, plane), pass_.pitch, groups * rows * inner);
      }
    }
    for (uint32_t axis = pass_.rowAxis;; axis += 2) {
      if (rows > 1) {
        const uint32_t period = inner * kStrips;
        Halve({other, period}, {vectors, rows * period}, {groups, rows * period, period});
        const Lanes folded = other;
        other = vectors;
        vectors = folded;
      }
      if (axis + 2 >= pass_.rank) break;
      const auto between = static_cast<uint32_t>(sizes_[axis + 1]);
      rows = static_cast<uint32_t>(sizes_[axis + 2]);
      groups *= between;
      inner /= between * rows;
    }
    const uint32_t pitch = pass_.resultPitch;
    for (uint32_t plane = 0; plane < Picker::kPlanes; ++plane) {
      VectorsToStrips(Plane(kept ? results : other, plane), Plane(vectors, plane), pitch, groups * inner);
    }
    if (!kept) Halve({results, pitch}, {other, pitch}, {1, kStrips * pitch, pitch});
  }

  __aicore__ Lanes Plane(const Lanes& lanes, uint32_t plane) const { return lanes[plane * picker_.PlaneGap()]; }

  Picker picker_;
  const ReducePass& pass_;
  const uint64_t* sizes_;
  Lanes scratch_;
};

}  // namespace ascend_reduce::kernel::reduce
