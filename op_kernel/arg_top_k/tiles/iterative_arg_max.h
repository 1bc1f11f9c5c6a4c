// A selection for rows so short, or a k so small, that even one Sort32 for each row costs too much. The rows lie side
// by side, one in each lane. Each of k rounds finds the best key of every row, then the first position that has this
// key, and removes that position.
#pragma once

#include "../select/key_builder.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

class IterativeArgMax {
 public:
  __aicore__ IterativeArgMax(TPipe& pipe, ElementInfo info, Order order, const TilePassTiling& pass)
      : order_(order),
        builder_(info, order),
        positions_(Allocate<float>(pipe, pass.positions)),
        length_(pass.tile.length),
        pitch_(pass.tile.pitch) {}

  // Call it once, first. Sync: no barrier follows.
  __aicore__ void NumberPositions() const {
    FillBits(positions_, 0, pitch_);
    ExtendTable(As<int32_t>(positions_), pitch_, Lanes(), 1);
    IntsToFloats(As<int32_t>(positions_), Lanes());
  }

  // Row r of `winners` gets the position of the r-th best in the first `rows` lanes, and some position in the others.
  __aicore__ void Select(const Ints& winners, const Bytes& elements, uint32_t rows, uint32_t k, Scratch scratch) {
    const TileKeys tile = builder_.Build(elements, {length_, pitch_, rows}, 0, Precision::kExact, scratch);
    RadixKeys keys = tile.levels[0];
    const Bytes mask = scratch.TakeMask(Lanes());
    const Floats contenders = scratch.Take<float>(Lanes());
    // A removed position becomes infinite here. The worst key alone would not remove it, because others may have it
    // too.
    const Floats alive = scratch.Take<float>(Lanes());
    for (uint32_t round = 0; round < k; ++round) {
      const Floats best = As<float>(winners[round * pitch_]);
      const Floats& positions = round == 0 ? positions_ : alive;
      for (uint32_t digit = 0; digit < keys.count; ++digit) {
        if (digit > 0) KeepMarked(contenders, mask, keys.digits[digit], order_);
        CompareWithBest(mask, order_, best, digit > 0 ? contenders : keys.digits[0], CMPMODE::EQ, scratch);
      }
      KeepMarked(contenders, mask, positions, MinOrder());
      if (round + 1 == k) {
        ReduceLanes(MinOrder(), best, contenders, scratch);
        break;
      }
      CompareWithBest(mask, MinOrder(), best, contenders, CMPMODE::GT, scratch);
      KeepMarked(alive, mask, positions, MinOrder());
      KeepMarked(tile.editable, mask, keys.digits[0], order_);
      keys.digits[0] = tile.editable;
    }
    Cast(winners, As<float>(winners), RoundMode::CAST_RINT, k * pitch_);
    PipeBarrier<PIPE_V>();
  }

 private:
  __aicore__ uint32_t Lanes() const { return length_ * pitch_; }

  __aicore__ void ReduceLanes(Order order, const Floats& best, const Floats& keys, Scratch scratch) const {
    ReduceStrided<float>(order, {best, pitch_}, {keys, Lanes()}, {1, Lanes(), pitch_}, scratch);
  }

  // Finds the best of each row, and marks the keys that stand in the relation `mode` to it.
  __aicore__ void CompareWithBest(const Bytes& mask, Order order, const Floats& best, const Floats& keys, CMPMODE mode,
                                  Scratch scratch) const {
    ReduceLanes(order, best, keys, scratch);
    const Floats repeated = scratch.Take<float>(Lanes());
    Combine2D<float>(order, {repeated, pitch_}, {keys, pitch_}, {best, 0}, length_, pitch_);
    CompareLanes(mask, keys, mode, repeated, Lanes());
    PipeBarrier<PIPE_V>();
  }

  // dst = the marked lanes of `src`, and elsewhere the worst value of `order`.
  __aicore__ void KeepMarked(const Floats& dst, const Bytes& mask, const Floats& src, Order order) const {
    SelectOrBits(dst, mask, src, order.Identity<float>(), Lanes());
    PipeBarrier<PIPE_V>();
  }

  Order order_;
  KeyBuilder builder_;
  Floats positions_;
  uint32_t length_;
  uint32_t pitch_;
};

}  // namespace ascend_reduce::kernel::top_k
