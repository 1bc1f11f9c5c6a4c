// A task's vector work, in lanes: its tiles are wrapped onto an accumulator, which is then folded into the results.
// Sync: every call is finished on return.
#pragma once

#include "../common/lane_fold.h"
#include "walk.h"

namespace ascend_reduce::kernel::reduce {

template <class Picker>
class Folder {
 public:
  using Lanes = typename Picker::Tile;

  __aicore__ Folder(const Picker& picker, const ReducePass& pass, const uint64_t* sizes, const Lanes& scratch)
      : picker_(picker), pass_(pass), sizes_(sizes), scratch_(scratch) {}

  __aicore__ Lanes Best() const { return scratch_[pass_.buffers.best]; }

  // Wraps a tile of `layers` steps onto the accumulator, from its run `firstRun` on. The tile may be lost.
  __aicore__ void Absorb(const Lanes& tile, const Extent& step, uint32_t layers, uint32_t firstRun) const {
    const uint32_t layer = LayerLanes(step);
    const RowsOf<Picker> best{Best()[firstRun * pass_.period], pass_.period};
    // Reduced strips are folded together in the end, so the strips that a step lacks must not reach the accumulator.
    if (layers > 1 && pass_.strategy != ReduceStrategy::kReducedStrips) {
      if constexpr (!Picker::kAccumulates) {
        FoldInPlace(picker_, {tile, layer}, {tile, layer}, {1, layers * layer, layer});
        layers = 1;
      }
      Accumulate(picker_, best, {tile, 0}, {1, (layers - 1) * layer + step.Lanes(), layer});
      return;
    }
    for (uint32_t i = 0; i < layers; ++i) {
      Accumulate(picker_, best, {tile[i * layer], step.pitch}, {step.count, step.length, pass_.period});
    }
  }

  // What the accumulator holds for the task of `tile`, whose steps are like `step`.
  __aicore__ Extent BestExtent(const Tile& tile, const Extent& step) const {
    return {pass_.strategy == ReduceStrategy::kRows ? tile.taskGroups : step.count, pass_.period, pass_.period};
  }

  // Reduces `src`, the accumulator or a task's only tile, to the task's results. `src` is only read.
  __aicore__ void Finish(const Lanes& results, const Lanes& src, const Extent& extent, uint32_t groups) const {
    const Lanes work = scratch_[pass_.buffers.work];
    const Lanes spare = scratch_[pass_.buffers.spare];
    if (pass_.strategy == ReduceStrategy::kRows) {
      BestOfEachRow(picker_, results, {src, extent.pitch}, groups, Smaller(extent.length, pass_.tileRows), work, spare);
    } else if (pass_.strategy == ReduceStrategy::kPackedRows) {
      if constexpr (LaneTraits<typename Picker::Lane>::kIsFloat) {
        BestOfPackedRows(picker_, results, {src, groups, pass_.tileRows}, pass_.windows == 1, work);
      }
    } else if (pass_.strategy == ReduceStrategy::kColumns) {
      Fold(picker_, {results, pass_.pitch}, {src, extent.pitch}, {groups, extent.length, pass_.pitch}, spare);
    } else {
      FinishStrips(results, src, work, spare);
    }
  }

 private:
  // Once transposed, an element is a whole vector, so any axis within a strip can be folded lane by lane.
  // Strips that a short tile lacks are garbage, and stay in lanes of their own.
  __aicore__ void FinishStrips(const Lanes& results, const Lanes& src, Lanes vectors, Lanes other) const {
    const bool kept = pass_.strategy == ReduceStrategy::kKeptStrips;
    uint32_t groups = kept ? pass_.stripItems : 1;
    uint32_t rows = kept ? pass_.tileRows : pass_.stripItems;
    uint32_t inner = pass_.tileWidth;
    for (uint32_t plane = 0; plane < Picker::kPlanes; ++plane) {
      StripsToVectors(Plane(vectors, plane), Plane(src, plane), pass_.pitch, groups * rows * inner);
    }
    for (uint32_t axis = pass_.rowAxis;; axis += 2) {
      if (rows > 1) {
        const uint32_t period = inner * kStrips;
        FoldInPlace(picker_, {other, period}, {vectors, rows * period}, {groups, rows * period, period});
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
    if (!kept) FoldInPlace(picker_, {results, pitch}, {other, pitch}, {1, kStrips * pitch, pitch});
  }

  __aicore__ Lanes Plane(const Lanes& lanes, uint32_t plane) const { return lanes[plane * picker_.PlaneGap()]; }

  Picker picker_;
  const ReducePass& pass_;
  const uint64_t* sizes_;
  Lanes scratch_;
};

}  // namespace ascend_reduce::kernel::reduce
