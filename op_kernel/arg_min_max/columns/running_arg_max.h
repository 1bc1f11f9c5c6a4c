// A running element-wise argmax: each lane keeps its best element so far, and the step that it came from.
#pragma once

#include "../keys.h"
#include "../pass_context.h"

namespace ascend_reduce::kernel::arg {

// Marks the lanes where `a` is at least as good as `b`. NaN is as good as anything.
template <uint32_t kPlanes, class Key>
__aicore__ inline void MarkAtLeastAsGood(Order order, const Bytes& mask, const Planes<Key>& a, const Planes<Key>& b,
                                         uint32_t count, Scratch scratch) {
  const Bytes other = scratch.TakeMask(count);
  if constexpr (kIsFloat<Key>) {
    CompareLanes(mask, a[0], order.Better(/*orEqual=*/true), b[0], count);
    CompareLanes(other, a[0], CMPMODE::EQ, a[0], count);
    PipeBarrier<PIPE_V>();
    OrNotMask(mask, other, count);
  } else {
    // Integers can only be compared for equality, so this asks whether `a` equals the better of the two.
    const Planes<Key> better = scratch.TakePlanes<Key>(kPlanes, count);
    const Bytes highsAreEqual = scratch.TakeMask(count);
    for (uint32_t plane = 0; plane < kPlanes; ++plane) order.Combine(better[plane], a[plane], b[plane], count);
    PipeBarrier<PIPE_V>();
    CompareLanes(mask, better[0], CMPMODE::EQ, a[0], count);
    if constexpr (kPlanes == 2) {
      CompareLanes(other, better[1], CMPMODE::EQ, a[1], count);
      CompareLanes(highsAreEqual, a[1], CMPMODE::EQ, b[1], count);
    }
    PipeBarrier<PIPE_V>();
    if constexpr (kPlanes == 2) {
      OrNotMask(mask, highsAreEqual, count);  // The low words count only where the high words are equal.
      AndMask(mask, other, count);
    }
  }
}

// The first tile starts the search, rather than the identity, so a lane that holds only the worst value has a real
// step. Steps arrive in order. So on a tie, a lane keeps its element for the first index and takes the new one for the
// last.
template <class T>
class RunningArgMax {
 public:
  __aicore__ RunningArgMax(TPipe& pipe, const RunningArgMaxBuffers& buffers, SearchMode mode)
      : mode_(mode),
        best_{AllocatePlanes<Key>(pipe, buffers.keys), AllocatePlanes<Value>(pipe, buffers.values)},
        steps_(Allocate<int32_t>(pipe, buffers.steps)) {
    if constexpr (!kSeparateValues) best_.values = best_.keys;
  }

  __aicore__ const KeyTile<T>& Best() const { return best_; }
  __aicore__ const Ints& Steps() const { return steps_; }

  __aicore__ void Start(const KeyTile<T>& tile, uint32_t count) const {
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      CopyLanes(best_.keys[plane], tile.keys[plane], count);
      if constexpr (kSeparateValues) CopyLanes(best_.values[plane], tile.values[plane], count);
    }
    FillBits(steps_, 0, count);
  }

  // The lanes that the tile wins take `step`. Float keys may use a `singleCompare`, with Max or Min keeping the best
  // key. That is right for a lane unless its best key ends as NaN or as a zero.
  __aicore__ void Update(const KeyTile<T>& tile, int32_t step, uint32_t count, bool singleCompare,
                         Scratch scratch) const {
    const Bytes keep = scratch.TakeMask(count);
    if (singleCompare) {
      UpdateKeysBySingleCompare(keep, tile.keys.low, count);
    } else {
      UpdateKeys(keep, tile.keys, count, scratch);
    }
    for (uint32_t plane = 0; kSeparateValues && plane < kPlanes; ++plane) {
      SelectLanes(best_.values[plane], keep, best_.values[plane], tile.values[plane], count);
    }
    SelectOrBits(steps_, keep, steps_, step, count);
    PipeBarrier<PIPE_V>();
  }

 private:
  using Key = KeyOf<T>;
  using Value = ValueOf<T>;
  static constexpr uint32_t kPlanes = kInfo<T>.Planes();
  static constexpr bool kSeparateValues = HasSeparateValues(kInfo<T>);

  // These two also mark in `keep` the lanes that keep their element. Sync: no barrier follows the new keys.
  __aicore__ void UpdateKeys(const Bytes& keep, const Planes<Key>& keys, uint32_t count, Scratch scratch) const {
    const bool last = mode_.SelectsLast();
    MarkAtLeastAsGood<kPlanes>(mode_.keys, keep, last ? keys : best_.keys, last ? best_.keys : keys, count, scratch);
    if (last) InvertMask(keep, count);
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      SelectLanes(best_.keys[plane], keep, best_.keys[plane], keys[plane], count);
    }
  }

  __aicore__ void UpdateKeysBySingleCompare(const Bytes& keep, const LocalTensor<Key>& keys, uint32_t count) const {
    if constexpr (kIsFloat<Key>) {
      CompareLanes(keep, best_.keys.low, mode_.keys.Better(/*orEqual=*/!mode_.SelectsLast()), keys, count);
      PipeBarrier<PIPE_V>();
      mode_.keys.Combine(best_.keys.low, keys, best_.keys.low, count);
    }
  }

  SearchMode mode_;
  KeyTile<T> best_;
  Ints steps_;
};

}  // namespace ascend_reduce::kernel::arg
