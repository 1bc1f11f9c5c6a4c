// The vector work of a task. Its tiles are accumulated, and the accumulator is then reduced to the results. A task of
// only one tile needs no accumulator.
#pragma once

#include "../common/tile/reduce_horizontal.h"
#include "int64_min_max.h"
#include "scratch.h"

namespace ascend_reduce::kernel::reduce {

template <class T>
class TileReducer {
 public:
  using Lane = LaneOf<T>;
  using Keys = Planes<Lane>;

  __aicore__ TileReducer(TPipe& pipe, Order order, const ReducePass& pass, const uint64_t* sizes)
      : order_(order), pass_(pass), sizes_(sizes), accumulator_(AllocatePlanes<Lane>(pipe, pass.buffers.accumulator)) {}

  __aicore__ const Keys& Accumulator() const { return accumulator_; }

  // The shape of the accumulator for a task of `items`, whose steps are like `step`.
  __aicore__ StepShape AccumulatorShape(uint32_t items, const StepShape& step) const {
    return {pass_.IsByRows() ? items : step.rows, pass_.accumulatorWidth, pass_.accumulatorWidth};
  }

  // Accumulates a tile of `steps` steps, from row `firstRow` of the accumulator on. It may overwrite the tile.
  __aicore__ void Accumulate(const Keys& tile, const StepShape& step, uint32_t steps, uint32_t firstRow,
                             Scratch scratch) const {
    const Keys best = accumulator_.From(firstRow * pass_.accumulatorWidth);
    // All reduced strips are combined in the end, so the padding between their steps must not reach the accumulator.
    if (steps == 1 || pass_.method == ReduceMethod::kReducedStrips) {
      for (uint32_t i = 0; i < steps; ++i) {
        AccumulateInto(best, tile.From(i * step.Span()), step.pitch, {step.rows, step.length, pass_.accumulatorWidth},
                       scratch);
      }
      return;
    }
    if (!kIsFloat<Lane> && sizeof(Lane) == 2) {  // One instruction cannot accumulate many repeats of int16.
      ReduceInPlace(tile, tile, 0, {1, steps * step.Span(), step.Span()}, scratch);
      steps = 1;
    }
    AccumulateInto(best, tile, 0, {1, step.LanesOfSteps(steps), step.Span()}, scratch);
  }

  // Reduces `src`, which is the accumulator or the only tile of a task of `items`, to the results. It may overwrite
  // `src`, unless that is still the input.
  __aicore__ void Finalize(const Keys& results, const Keys& src, const StepShape& shape, uint32_t items,
                           Scratch scratch) const {
    if (pass_.IsByStrips()) {
      FinalizeStrips(results, src, scratch);
    } else if (pass_.method == ReduceMethod::kColumns) {
      ReduceInto(results, src, shape.pitch, {items, shape.length, pass_.pitch}, scratch);
    } else if constexpr (kPlanes == 2) {
      FinalizeWordRows(results, src, {items, ScalarMin(shape.length, pass_.tileLength), shape.pitch}, scratch);
    } else if (pass_.IsByRows()) {
      ReduceRows(order_, results.low, {src.low, shape.pitch}, items, ScalarMin(shape.length, pass_.tileLength),
                 scratch);
    } else if constexpr (kIsFloat<Lane>) {
      ReducePackedRows(order_, results.low, {src.low, items, pass_.tileLength}, scratch);
    }
  }

 private:
  static constexpr uint32_t kPlanes = kInfo<T>.Planes();
  using WordReduction = Int64MinMax<kInfo<T>.IsDouble()>;

  // The three vertical reductions, for keys of one plane or two. The rows of `src` are `pitch` apart.
  __aicore__ void AccumulateInto(const Keys& dst, const Keys& src, uint32_t pitch, const ReduceShape& shape,
                                 Scratch scratch) const {
    if constexpr (kPlanes == 2)
      WordReduction(order_, shape, true, scratch).Run(dst, src, pitch);
    else
      AccumulateSlices<Lane>(order_, {dst.low, shape.width}, {src.low, pitch}, shape);
  }

  __aicore__ void ReduceInto(const Keys& dst, const Keys& src, uint32_t pitch, const ReduceShape& shape,
                             Scratch scratch) const {
    if constexpr (kPlanes == 2)
      WordReduction(order_, shape, false, scratch).Run(dst, src, pitch);
    else
      ReduceStrided<Lane>(order_, {dst.low, shape.width}, {src.low, pitch}, shape, scratch);
  }

  __aicore__ void ReduceInPlace(const Keys& dst, const Keys& src, uint32_t pitch, const ReduceShape& shape,
                                Scratch scratch) const {
    if constexpr (kPlanes == 2)
      ReduceInto(dst, src, pitch, shape, scratch);
    else
      TreeReduceInPlace<Lane>(order_, {dst.low, shape.width}, {src.low, pitch}, shape);
  }

  // Each reduction of 64-bit keys takes many instructions, so rows are transposed while they are still long.
  __aicore__ void FinalizeWordRows(const Keys& results, Keys src, StepShape shape, Scratch scratch) const {
    const uint32_t width = RoundUp(shape.rows, kStrips);
    if (shape.length > pass_.wordRowLength) {
      const Keys shortened = scratch.TakePlanes<Lane>(kPlanes, width * pass_.wordRowLength);
      ReduceInto(shortened, src, shape.pitch, {shape.rows, shape.length, pass_.wordRowLength}, scratch);
      src = shortened;
      shape.length = shape.pitch = pass_.wordRowLength;
    }
    const Keys transposed = scratch.TakePlanes<Lane>(kPlanes, width * RoundUp(shape.length, kBlockWords));
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      TransposeRows<Lane>({transposed[plane], width}, {src[plane], shape.pitch}, shape.rows, shape.length);
    }
    ReduceInto(results, transposed, 0, {1, shape.length * width, width}, scratch);
  }

  // After the transposition each element is a whole vector, so every axis within a strip can be reduced vertically.
  // The strips that a short tile lacks are uninitialized, and stay in lanes of their own.
  __aicore__ void FinalizeStrips(const Keys& results, const Keys& src, Scratch scratch) const {
    const bool kept = pass_.method == ReduceMethod::kKeptStrips;
    uint32_t items = kept ? pass_.stripItems : 1;
    uint32_t length = kept ? pass_.tileLength : pass_.stripItems;
    uint32_t inner = pass_.tileInner;
    Keys vectors = scratch.TakePlanes<Lane>(kPlanes, VectorLanes(pass_.pitch));
    Keys other = scratch.TakePlanes<Lane>(kPlanes, VectorLanes(pass_.pitch / 2));
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      StripsToVectors(vectors[plane], {src[plane], pass_.pitch}, items * length * inner);
    }
    for (uint32_t axis = pass_.axis;; axis += 2) {
      if (length > 1) {
        const Keys reduced = other;
        ReduceInPlace(reduced, vectors, length * inner * kStrips, {items, length * inner * kStrips, inner * kStrips},
                      scratch);
        other = vectors;
        vectors = reduced;
      }
      if (axis + 2 >= pass_.rank) break;
      items *= sizes_[axis + 1];
      length = sizes_[axis + 2];
      inner /= sizes_[axis + 1] * length;
    }
    const uint32_t pitch = pass_.resultPitch;
    const Keys strips = kept ? results : scratch.TakePlanes<Lane>(kPlanes, kStrips * pitch);
    for (uint32_t plane = 0; plane < kPlanes; ++plane)
      VectorsToStrips({strips[plane], pitch}, vectors[plane], items * inner);
    if (!kept) ReduceInPlace(results, strips, pitch, {1, kStrips * pitch, pitch}, scratch);
  }

  Order order_;
  const ReducePass& pass_;
  const uint64_t* sizes_;
  Keys accumulator_;
};

}  // namespace ascend_reduce::kernel::reduce
