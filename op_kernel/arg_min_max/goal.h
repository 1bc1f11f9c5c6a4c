// What a search is after, and the buffers that it works in.
#pragma once

#include "../common/tile/index_math.h"
#include "../common/tile/reduce_vertical.h"
#include "tiling.h"

namespace ascend_reduce::kernel::arg {

// Both choices are made at run time: they cost one scalar branch an instruction, and the code exists once.
struct SearchMode {
  bool max;   // the greatest key wins, not the least
  bool last;  // of equal keys, the one at the greatest position wins
};

// A picker for the folds of fold.h whose direction is a value.
template <class L>
struct EitherPicker : LanePicker<L, Greatest> {
  using Tile = LocalTensor<L>;

  __aicore__ explicit EitherPicker(bool takesMax) : max(takesMax) {}

  __aicore__ void Repeats(const Tile& dst, const Tile& a, const Tile& b, uint32_t lanes, uint32_t repeats,
                          const AscendC::BinaryRepeatParams& strides) const {
    if (max) {
      LanePicker<L, Greatest>::Repeats(dst, a, b, lanes, repeats, strides);
    } else {
      LanePicker<L, Least>::Repeats(dst, a, b, lanes, repeats, strides);
    }
  }

  __aicore__ void Flat(const Tile& dst, const Tile& a, const Tile& b, uint32_t count) const {
    if (max) {
      LanePicker<L, Greatest>::Flat(dst, a, b, count);
    } else {
      LanePicker<L, Least>::Flat(dst, a, b, count);
    }
  }

  // The bits of what never beats anything.
  __aicore__ typename LaneTraits<L>::Bits Worst() const {
    return max ? LaneTraits<L>::template kWorst<Greatest> : LaneTraits<L>::template kWorst<Least>;
  }

  bool max;
};

// The buffers of one pass. None is synchronised.
class Buffers {
 public:
  __aicore__ Buffers(AscendC::TPipe& pipe, const ArgPass& pass)
      : maskBytes_(pass.bufferBytes[kArgMasks] / kArgMaskCount) {
    for (uint32_t name = 0; name < kArgBufferCount; ++name) {
      if (pass.bufferBytes[name] > 0) buffers_[name] = Allocate(pipe, pass.bufferBytes[name]);
    }
  }

  template <class T = uint8_t>
  __aicore__ LocalTensor<T> Get(ArgBuffer name) const {
    return As<T>(buffers_[name]);
  }

  __aicore__ Bytes Mask(uint32_t which) const { return buffers_[kArgMasks][which * maskBytes_]; }

 private:
  Bytes buffers_[kArgBufferCount];
  uint32_t maskBytes_;
};

// Arithmetic on positions and offsets. Sync: finished on return.
__aicore__ inline void Sum(const Positions& dst, const Positions& a, const Positions& b, uint32_t count) {
  AscendC::Add(dst, a, b, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void Difference(const Positions& dst, const Positions& a, const Positions& b, uint32_t count) {
  AscendC::Sub(dst, a, b, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void AddTo(const Positions& dst, const Positions& other, uint32_t count) {
  Sum(dst, dst, other, count);
}

__aicore__ inline void ShiftUp(const Positions& dst, const Positions& src, uint32_t bits, uint32_t count) {
  AscendC::ShiftLeft(As<uint32_t>(dst), As<uint32_t>(src), bits, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void ShiftDown(const Positions& dst, const Positions& src, uint32_t bits, uint32_t count) {
  AscendC::ShiftRight(As<uint32_t>(dst), As<uint32_t>(src), bits, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

// Of an element's size.
__aicore__ inline uint32_t Log2(uint32_t bytes) { return bytes == 8 ? 3 : bytes / 2; }

// One block for each of `count` lanes, rounded up to 8. Sync: finished on return.
template <class Lane>
__aicore__ inline void Spread(const LocalTensor<Lane>& blocks, const LocalTensor<Lane>& lanes, uint32_t count) {
  AscendC::Brcb(blocks, lanes, static_cast<uint8_t>(CeilDiv(count, kRepeatBlocks)),
                AscendC::BrcbRepeatParams(1, kRepeatBlocks));
  AscendC::PipeBarrier<PIPE_V>();
}

// The axis position at which a step starts.
__aicore__ inline uint64_t StepStart(const ArgPass& pass, uint64_t step) {
  return ScalarMin(step * pass.rows, pass.length - pass.rows);
}

// The steps of one part of the axis. Its positions count from `origin`.
struct Part {
  uint64_t firstStep;
  uint32_t steps;
  uint64_t origin;
};

__aicore__ inline Part PartOf(const ArgPass& pass, uint64_t part) {
  const uint64_t first = part * pass.partSteps;
  const uint64_t left = CeilDiv(pass.length, pass.rows) - first;
  return {first, static_cast<uint32_t>(ScalarMin(left, pass.partSteps)), StepStart(pass, first)};
}

// Turns step numbers into the positions at which they start, up to `lastStart`. Sync: finished on return.
__aicore__ inline void StepsToStarts(const Positions& steps, uint32_t count, uint32_t rows, uint64_t lastStart) {
  AscendC::Muls(steps, steps, static_cast<int32_t>(rows), static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Mins(steps, steps, static_cast<int32_t>(ScalarMin(lastStart, kArgMarkLimit)), static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::arg
