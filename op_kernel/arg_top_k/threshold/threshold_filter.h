// Finds the *candidates* of a chunk, which are the elements that pass a threshold, in the order of their positions.
//
// GatherMask is slow, so it packs positions of only 16 bits. If few elements pass, the filter first packs the words of
// the mask that are not 0, and then only the 16 positions of each such word.
#pragma once

#include "threshold.h"

namespace ascend_reduce::kernel::top_k {

class ThresholdFilter {
 public:
  __aicore__ ThresholdFilter(const PassContext& context, const ThresholdPassTiling& pass)
      : marker_(context.info, context.order, WordPieceLength(pass.reader.chunkLength)),
        packsWords_(pass.filter.packsWords),
        table_(Allocate<int16_t>(context.pipe, pass.filter.table)),
        found_(Allocate<int16_t>(context.pipe, pass.filter.found)) {
    Iota(table_, pass.filter.table.bytes / sizeof(int16_t));
  }

  // Returns the number of candidates among `length` widened elements. Sync: the scalar pipe waits for it.
  __aicore__ uint32_t Find(const Bytes& elements, uint32_t length, const Threshold& threshold, Scratch scratch) const {
    const Bytes mask = scratch.TakeMask(length);
    marker_.Mark(mask, elements, length, threshold, scratch);
    return packsWords_ ? PackByWords(As<int16_t>(mask), length, scratch) : PackMarked(found_, table_, mask, length);
  }

  // The positions of `count` of the last candidates that were found, in scratch. `first` is a multiple of 16.
  __aicore__ Ints Positions(uint32_t first, uint32_t count, Scratch& scratch) const {
    const Floats positions = scratch.Take<float>(count);
    Cast(positions, found_[first], RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    Cast(As<int32_t>(positions), positions, RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
    return As<int32_t>(positions);
  }

 private:
  using Shorts = LocalTensor<int16_t>;

  // Packs the marked lanes of `src`, and returns their number.
  __aicore__ static uint32_t PackMarked(const Shorts& dst, const Shorts& src, const Bytes& mask, uint32_t count) {
    uint64_t kept = 0;
    GatherMask(As<uint16_t>(dst), As<uint16_t>(src), As<uint16_t>(mask), true, count, GatherMaskParams(1, 1, 0, 0),
               kept);
    SYNC_PIPES(V_S);
    return static_cast<uint32_t>(kept);
  }

  // Clears the bits of the mask's last word that belong to no element.
  __aicore__ static void ClearSpareBits(const Shorts& mask, uint32_t length, Scratch scratch) {
    const uint32_t word = length / kMaskWordBits;
    const uint32_t lane = word % kBlockLanes<int16_t>;
    const Shorts used = scratch.Take<int16_t>(kBlockLanes<int16_t>);
    FillBits(used, static_cast<int16_t>(BitsBelow(length % kMaskWordBits)), kBlockLanes<int16_t>);
    LaneSelection last = LaneRange(lane, lane + 1);
    And(mask[word - lane], mask[word - lane], used, last.bits, 1, BinaryRepeatParams());
    PipeBarrier<PIPE_V>();
  }

  __aicore__ uint32_t PackByWords(const Shorts& mask, uint32_t length, Scratch scratch) const {
    const uint32_t words = MaskWords(length);
    if (length % kMaskWordBits != 0) ClearSpareBits(mask, length, scratch);
    const Floats numbers = scratch.Take<float>(words);
    const Bytes hasAny = scratch.TakeMask(words);
    Cast(numbers, mask, RoundMode::CAST_NONE, words);
    PipeBarrier<PIPE_V>();
    CompareLanes(hasAny, numbers, CMPMODE::NE, 0.0F, words);
    PipeBarrier<PIPE_V>();
    const Shorts starts = scratch.Take<int16_t>(words);
    const uint32_t kept = PackMarked(starts, table_, hasAny, words);
    if (kept == 0) return 0;
    const Shorts keptWords = scratch.Take<int16_t>(words);
    Muls(starts, starts, int16_t{kMaskWordBits}, kept);
    PackMarked(keptWords, mask, hasAny, words);
    const Shorts members = scratch.Take<int16_t>(kept * kMaskWordBits);
    BroadcastToBlocks(members, starts, kept);
    Add(members, members, table_, uint64_t{kRepeatLanes<int16_t>}, static_cast<uint8_t>(CeilDiv(kept, kRepeatBlocks)),
        BinaryRepeatParams(1, 1, 0, kRepeatBlocks, kRepeatBlocks, 0));
    PipeBarrier<PIPE_V>();
    return PackMarked(found_, members, As<uint8_t>(keptWords), kept * kMaskWordBits);
  }

  Marker marker_;
  bool packsWords_;
  Shorts table_;  // This has the numbers 0, 1, 2 and so on.
  Shorts found_;
};

}  // namespace ascend_reduce::kernel::top_k
