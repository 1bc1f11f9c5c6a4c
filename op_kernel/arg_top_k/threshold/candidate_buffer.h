// The candidates of a scan: the best so far, in order, and then batches of newcomers, by position or stably sorted. So
// equal keys stay in order of position, and one stable sort finds the best of all.
// Sync: finished on return, unless stated.
#pragma once

#include "threshold_filter.h"

namespace ascend_reduce::kernel::top_k {

class CandidateBuffer {
 public:
  __aicore__ CandidateBuffer(TPipe& pipe, Format format, TileTopK& ranker, const TopKSelectPass& pass)
      : ranker_(ranker),
        bytes_(format.HeldBytes()),
        capacity_(pass.pool),
        elements_(Allocate(pipe, pass.buffers.extra[0])),
        positions_(As<int32_t>(Allocate(pipe, pass.buffers.extra[1]))) {}

  __aicore__ Bytes Elements() const { return elements_; }
  __aicore__ Ints Positions() const { return positions_; }
  __aicore__ uint32_t Size() const { return size_; }
  __aicore__ bool HasRoomFor(uint32_t count) const { return RoundUp(size_, kPoolGranule) + count <= capacity_; }
  __aicore__ void Clear() { size_ = 0; }

  // Adds the elements of `tile` at `offsets`, which are lost; the tile starts at position `start`. They begin on a new
  // block. The gap is filled with copies of `filler`, which must not end up among the best.
  // Sync: `offsets` and the positions are busy until the next barrier.
  __aicore__ void Add(const Bytes& tile, uint32_t start, const Ints& offsets, uint32_t count, uint64_t filler) {
    if (bytes_ == 2) {
      FillUp<uint16_t>(filler);
    } else {
      FillUp<uint32_t>(filler);
    }
    Pick(elements_[size_ * bytes_], tile, offsets, count, bytes_, ranker_.Work());
    ShiftRight(offsets, offsets, kOffsetShift, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    Adds(positions_[size_], offsets, static_cast<int32_t>(start), static_cast<int32_t>(count));
    size_ += count;
  }

  // The offsets of the best `k`, in order.
  __aicore__ Ints Best(uint32_t k) const { return ranker_.Rank(elements_, OneLine(size_, k, 0), k, 0); }

  __aicore__ void CutBack(uint32_t k) {
    const Ints offsets = Best(k);
    const Bytes kept = As<uint8_t>(ranker_.Work());
    Pick(kept, As<uint8_t>(positions_), offsets, k, sizeof(int32_t), ranker_.Work());
    CopyBlocks(As<uint8_t>(positions_), kept, k * sizeof(int32_t));
    Pick(kept, elements_, offsets, k, bytes_, As<int32_t>(kept[RoundUp(k, kLanes) * bytes_]));
    CopyBlocks(elements_, kept, k * bytes_);
    size_ = k;
  }

  // Element `index` of `elements`, which are readable for a repeat past it. The scalar pipe waits for the answer.
  __aicore__ Threshold Read(const Bytes& elements, uint32_t index) const {
    const uint32_t lane = index % kPoolGranule;
    const Bytes block = elements[(index - lane) * bytes_];
    const Floats coarse = ranker_.KeyMaker().Coarse(block, kPoolGranule);
    SYNC_PIPES(V_S);
    Threshold threshold{coarse.GetValue(lane), 0};
    if (bytes_ == 2) {
      threshold.bits = As<uint16_t>(block).GetValue(lane) * uint64_t{0x0001000100010001};
    } else if (bytes_ == 4) {
      threshold.bits = As<uint32_t>(block).GetValue(lane) * uint64_t{0x0000000100000001};
    } else {
      threshold.bits = As<uint64_t>(block).GetValue(lane);
    }
    SYNC_PIPES(S_V);
    return threshold;
  }

 private:
  // One masked fill for each word of an element. Sync: none.
  template <class Word>
  __aicore__ void FillUp(uint64_t filler) {
    const uint32_t used = size_ % kPoolGranule;
    if (used == 0) return;
    const uint32_t words = bytes_ / sizeof(Word);
    const LocalTensor<Word> block = As<Word>(elements_)[(size_ - used) * words];
    const uint64_t unused = (~uint64_t{0} << (used * words)) & (~uint64_t{0} >> (64 - kPoolGranule * words));
    const uint64_t firstWords = ~uint64_t{0} / ((1U << words) - 1);
    for (uint32_t word = 0; word < words; ++word) {
      uint64_t mask[2] = {unused & (firstWords << word), 0};
      Duplicate(block, static_cast<Word>(filler >> (8 * sizeof(Word) * word)), mask, 1, 1, kRepeatBlocks);
    }
    size_ += kPoolGranule - used;
  }

  TileTopK& ranker_;
  uint32_t bytes_;
  uint32_t capacity_;
  Bytes elements_;
  Ints positions_;  // in their segment
  uint32_t size_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
