// The candidates of a segment. First come the best so far, in order, and then later batches. Each batch is in the order
// of its positions, or stably sorted. So equal keys stay in the order of their positions, and one stable sort finds the
// best of all.
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

class CandidateBuffer {
 public:
  __aicore__ CandidateBuffer(const PassContext& context, const CandidateBufferTiling& tiling)
      : bytes_(WidenedBytes(context.info)),
        capacity_(tiling.capacity),
        elements_(Allocate(context.pipe, tiling.elements)),
        positions_(Allocate(context.pipe, tiling.positions)) {}

  __aicore__ const Bytes& Elements() const { return elements_; }
  __aicore__ const Bytes& Positions() const { return positions_; }
  __aicore__ uint32_t Size() const { return size_; }
  __aicore__ uint32_t Room() const { return capacity_ - RoundUp(size_, kCandidateUnit); }
  __aicore__ void Clear() { size_ = 0; }

  // Adds the elements of `chunk` at `positions`, which it overwrites. The chunk starts at position `start`. The new
  // elements begin on a block, and the gap before them gets copies of `filler`, which must not end up among the best.
  __aicore__ void Add(const Bytes& chunk, uint32_t start, const Ints& positions, uint32_t count, uint64_t filler,
                      Scratch scratch) {
    bytes_ == 2 ? FillGap<uint16_t>(filler) : FillGap<uint32_t>(filler);
    AddScalar(As<int32_t>(positions_)[size_], positions, static_cast<int32_t>(start), count);
    GatherAtPositions(elements_[size_ * bytes_], chunk, positions, count, bytes_, scratch);
    size_ += count;
  }

  // Keeps only the `count` candidates at `offsets`, in that order.
  __aicore__ void ShrinkTo(const Ints& offsets, uint32_t count, Scratch scratch) {
    Rearrange(positions_, kWordBytes, offsets, count, scratch);
    Rearrange(elements_, bytes_, offsets, count, scratch);
    size_ = count;
  }

 private:
  __aicore__ static void Rearrange(const Bytes& entries, uint32_t bytes, const Ints& offsets, uint32_t count,
                                   Scratch scratch) {
    const Bytes kept = scratch.Take(RoundUp(count, kRepeatWords) * bytes);
    GatherAtOffsets(kept, entries, offsets, count, bytes, scratch);
    CopyLanes(entries, kept, count * bytes);
    PipeBarrier<PIPE_V>();
  }

  // It takes one instruction for each word of an element. Sync: no barrier follows.
  template <class Word>
  __aicore__ void FillGap(uint64_t filler) {
    const uint32_t used = size_ % kCandidateUnit;
    if (used == 0) return;
    const uint32_t words = bytes_ / sizeof(Word);
    for (uint32_t word = 0; word < words; ++word) {
      LaneSelection gap =
          LaneRange(used * words, kCandidateUnit * words, words == 1 ? kAllLanes : kOddLanes >> (1 - word));
      Duplicate(As<Word>(elements_)[(size_ - used) * words], static_cast<Word>(filler >> (32 * word)), gap.bits, 1, 1,
                kRepeatBlocks);
    }
    size_ += kCandidateUnit - used;
  }

  uint32_t bytes_;
  uint32_t capacity_;
  Bytes elements_;
  Bytes positions_;
  uint32_t size_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
