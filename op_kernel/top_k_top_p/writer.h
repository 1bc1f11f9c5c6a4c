// Writes a core's segment of the result. The elements are filtered in the slot that the reader has loaded them into.
#pragma once

#include "../common/keys/approximate.h"
#include "cut.h"
#include "row_reader.h"

namespace ascend_reduce::kernel::top_p {

class Writer {
 public:
  __aicore__ Writer(TPipe& pipe, ElementInfo info, RowReader& reader, GM_ADDR y, BufferSize dropped)
      : info_(info), reader_(reader), y_(y), dropped_(Allocate<int32_t>(pipe, dropped)) {
    // These are the bits of two elements of -inf.
    constexpr uint32_t kHalves = 0xFC00FC00;
    constexpr uint32_t kBfloats = 0xFF80FF80;
    const auto pair = static_cast<int32_t>(info.kind == NumberKind::kBfloat ? kBfloats : kHalves);
    FillBits(dropped_, info.IsFloat32() ? MaxOrder().Identity<float>() : pair, kRepeatWords);
  }

  // `maximum` is that of the row. It is not needed if the cut is below all elements.
  __aicore__ void Write(Cut cut, float maximum, Scratch scratch) {
    // The bits of a bfloat16 order like a half, unless its magnitude is so large that they are NaN as a half. Such an
    // element fails every comparison, so it is dropped. That is right only if it is negative and below the cut.
    constexpr float kLargestAsHalf = 0x1p120F;
    const bool comparesHalves = !info_.IsFloat32() && cut.value > -kLargestAsHalf && maximum < kLargestAsHalf;
    const Halves threshold = comparesHalves ? ToThreshold(cut, scratch) : Halves();
    for (Chunk chunk = reader_.First(); chunk.length > 0; chunk = reader_.After(chunk)) {
      const Bytes elements = reader_.Begin(chunk, /*isLastPass=*/true);
      if (comparesHalves) {
        FilterHalves(As<half>(elements), chunk.length, threshold, cut.includes, scratch);
      } else if (!(cut == BelowAll())) {
        Filter(elements, chunk.length, cut, scratch);
      }
      SYNC_PIPES(V_MTE3);
      CopyOut(y_ + chunk.start * info_.bytes, elements, Contiguous(chunk.length * info_.bytes));
      SYNC_PIPES(MTE3_MTE2);  // The load of the next chunk was issued earlier, so only the one after it waits.
      reader_.End();
    }
  }

 private:
  using Halves = LocalTensor<half>;

  // One repeat of the cut's value in the elements' type, rounded so that the same elements are above it.
  __aicore__ Halves ToThreshold(Cut cut, Scratch& scratch) const {
    const Halves threshold = scratch.Take<half>(kRepeatLanes<half>);
    const Floats wide = scratch.Take<float>(kRepeatLanes<half>);
    const RoundMode mode = cut.includes ? RoundMode::CAST_CEIL : RoundMode::CAST_FLOOR;
    Duplicate(wide, cut.value, kRepeatLanes<half>);
    PipeBarrier<PIPE_V>();
    info_.kind == NumberKind::kBfloat ? Cast(As<bfloat16_t>(threshold), wide, mode, kRepeatLanes<half>)
                                      : Cast(threshold, wide, mode, kRepeatLanes<half>);
    PipeBarrier<PIPE_V>();
    return threshold;
  }

  __aicore__ void FilterHalves(const Halves& elements, uint32_t count, const Halves& threshold, bool includes,
                               Scratch scratch) const {
    const Bytes stays = scratch.TakeMask(count);
    const uint32_t repeats = CeilDiv(count, kRepeatLanes<half>);
    const BinaryRepeatParams secondIsFixed(1, 1, 1, kRepeatBlocks, kRepeatBlocks, 0);
    Compare(stays, elements, threshold, MaxOrder().Better(includes), uint64_t{kRepeatLanes<half>}, repeats,
            secondIsFixed);
    PipeBarrier<PIPE_V>();
    Select(elements, stays, elements, As<half>(dropped_), SELMODE::VSEL_TENSOR_TENSOR_MODE,
           uint64_t{kRepeatLanes<half>}, repeats, secondIsFixed);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Filter(const Bytes& elements, uint32_t count, Cut cut, Scratch scratch) const {
    const Bytes drops = scratch.TakeMask(count);
    MarkBelow(drops, ToApproximateKeys(info_, elements, count, scratch), cut, count);
    PipeBarrier<PIPE_V>();
    info_.IsFloat32() ? Drop(As<float>(elements), drops, count) : Drop(As<half>(elements), drops, count);
  }

  template <class Lane>
  __aicore__ void Drop(const LocalTensor<Lane>& elements, const Bytes& drops, uint32_t count) const {
    Select(elements, drops, As<Lane>(dropped_), elements, SELMODE::VSEL_TENSOR_TENSOR_MODE,
           uint64_t{kRepeatLanes<Lane>}, CeilDiv(count, kRepeatLanes<Lane>),
           BinaryRepeatParams(1, 1, 1, kRepeatBlocks, 0, kRepeatBlocks));
    PipeBarrier<PIPE_V>();
  }

  ElementInfo info_;
  RowReader& reader_;
  GM_ADDR y_;
  Ints dropped_;  // one repeat of -inf
};

}  // namespace ascend_reduce::kernel::top_p
