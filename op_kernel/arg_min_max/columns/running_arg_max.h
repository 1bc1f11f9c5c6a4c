// Tiles meet lane by lane: each lane keeps its best element so far and the step that brought it.
#pragma once

#include "../keys.h"

namespace ascend_reduce::kernel::arg {

// Mask 0 = the lanes where `a` is at least as good as `b`. NaN is as good as anything. Sync: finished on return.
template <class Key, uint32_t kPlanes>
__aicore__ inline void AtLeastAsGood(const Planes<Key>& a, const Planes<Key>& b, uint32_t count, bool max,
                                     const Buffers& buffers) {
  constexpr auto kEqual = AscendC::CMPMODE::EQ;
  const Bytes result = buffers.Mask(0);
  if constexpr (LaneTraits<Key>::kIsFloat) {
    CompareLanes(result, a[0], b[0], max ? AscendC::CMPMODE::GE : AscendC::CMPMODE::LE, count);
    CompareLanes(buffers.Mask(1), a[0], a[0], kEqual, count);
    AscendC::PipeBarrier<PIPE_V>();
    AddMissing(result, buffers.Mask(1), count);
  } else {
    // Integers have only EQ, so ask whether `a` is the better of the two.
    const Planes<Key> better{buffers.Get<Key>(kArgSpare), a.gap};
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      EitherPicker<Key>(max).Flat(better[plane], a[plane], b[plane], count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      CompareLanes(buffers.Mask(plane), better[plane], a[plane], kEqual, count);
    }
    if constexpr (kPlanes == 2) CompareLanes(buffers.Mask(2), a[1], b[1], kEqual, count);
    AscendC::PipeBarrier<PIPE_V>();
    if constexpr (kPlanes == 2) {
      AddMissing(result, buffers.Mask(2), count);  // the low words count only if the high words tie
      Intersect(result, buffers.Mask(1), count);
    }
  }
}

// Start: the first tile seeds the race, not a sentinel, so a lane that holds only the worst value has a real step.
// Ties: steps arrive in order, so a tie keeps the holder for the first index and takes the newcomer for the last.
// Sync: tiles are only read. Everything is finished on return.
template <class T>
class RunningArgMax {
 public:
  __aicore__ RunningArgMax(uint32_t gap, SearchMode goal, const Buffers& buffers)
      : best_{{buffers.Get<Key>(kArgBestKeys), gap},
              {buffers.Get<Value>(Keys<T>::kValuesApart ? kArgBestValues : kArgBestKeys), gap}},
        steps_(buffers.Get<int32_t>(kArgSteps)),
        goal_(goal),
        buffers_(buffers) {}

  __aicore__ const Tile<T>& Best() const { return best_; }
  __aicore__ const Positions& Steps() const { return steps_; }

  __aicore__ void Start(const Tile<T>& tile, int32_t step, uint32_t count) const {
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      AscendC::DataCopy(best_.keys[plane], tile.keys[plane], RoundUp(count, kBlockLanes<Key>));
      if constexpr (Keys<T>::kValuesApart) {
        AscendC::DataCopy(best_.values[plane], tile.values[plane], RoundUp(count, kBlockLanes<Value>));
      }
    }
    FillBits(steps_, step, count);
  }

  // Lanes that the tile wins take `step`. Half and float keys may race `quickly`: by one comparison, with Max or Min
  // keeping the best key. That is right for a lane unless its best key ends as NaN, or as one of two zeros.
  __aicore__ void Meet(const Tile<T>& tile, int32_t step, uint32_t count, bool quickly) const {
    const Bytes keep = buffers_.Mask(0);
    if (quickly) {
      MeetKeysQuickly(tile.keys.low, count);
    } else {
      MeetKeys(tile.keys, count);
    }
    if constexpr (Keys<T>::kValuesApart) {
      for (uint32_t plane = 0; plane < kPlanes; ++plane) {
        Choose(best_.values[plane], keep, best_.values[plane], tile.values[plane], count);
      }
    }
    ChooseOr(steps_, keep, steps_, step, count);
    AscendC::PipeBarrier<PIPE_V>();
  }

 private:
  using Key = typename Keys<T>::Key;
  using Value = typename Keys<T>::Value;
  static constexpr uint32_t kPlanes = Keys<T>::kPlanes;

  // Both leave mask 0, finished, on the lanes that keep their holder.
  __aicore__ void MeetKeys(const Planes<Key>& keys, uint32_t count) const {
    const Bytes keep = buffers_.Mask(0);
    AtLeastAsGood<Key, kPlanes>(goal_.last ? keys : best_.keys, goal_.last ? best_.keys : keys, count, goal_.max,
                                buffers_);
    if (goal_.last) Invert(keep, count);
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      Choose(best_.keys[plane], keep, best_.keys[plane], keys[plane], count);
    }
  }

  __aicore__ void MeetKeysQuickly(const LocalTensor<Key>& keys, uint32_t count) const {
    if constexpr (LaneTraits<Key>::kIsFloat) {
      const LocalTensor<Key> best = best_.keys.low;
      CompareLanes(buffers_.Mask(0), goal_.max ? best : keys, goal_.max ? keys : best,
                   goal_.last ? AscendC::CMPMODE::GT : AscendC::CMPMODE::GE, count);
      AscendC::PipeBarrier<PIPE_V>();
      EitherPicker<Key>(goal_.max).Flat(best, keys, best, count);
    }
  }

  Tile<T> best_;
  Positions steps_;
  SearchMode goal_;
  const Buffers& buffers_;
};

}  // namespace ascend_reduce::kernel::arg
