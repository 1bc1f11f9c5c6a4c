// Transpositions in the unified buffer. They move lanes of 16 or 32 bits, bit for bit, at about one cycle a repeat.
// No destination may overlap its source.
//
// The instruction, TransDataTo5HD, reads 16 blocks and writes 16 blocks, each at an address of its own. With 16-bit
// lanes, destination block j gets lane j of all 16 source blocks. With 32-bit lanes, those 16 lanes fill destination
// blocks 2j and 2j + 1. Every function here is one choice of the addresses.
#pragma once

#include "../scratch.h"

namespace ascend_reduce::kernel {

// Where the 16 blocks lie, counted in blocks. They form groups of `groupSize`, which is 1, 2, 4 or 8. For example,
// {2, 10, 1, ...} gives the blocks 0, 1, 10, 11, 20, 21 and so on.
struct BlockPattern {
  uint32_t groupSize;
  uint32_t groupPitch;
  uint32_t memberPitch;
  uint32_t repeatStep;  // Each repeat moves all 16 blocks on by this much.

  __aicore__ uint32_t Block(uint32_t i) const {
    const uint32_t shift = groupSize / 2 - groupSize / 8;  // This is the logarithm of groupSize.
    return (i >> shift) * groupPitch + (i & (groupSize - 1)) * memberPitch;
  }
};

__aicore__ inline BlockPattern EvenlySpaced(uint32_t pitch, uint32_t repeatStep) { return {1, pitch, 0, repeatStep}; }

// Blocks 2j and 2j + 1 are `pairGap` apart, and the pairs are `pairPitch` apart.
__aicore__ inline BlockPattern InPairs(uint32_t pairPitch, uint32_t pairGap, uint32_t repeatStep) {
  return {2, pairPitch, pairGap, repeatStep};
}

// Within each half of the 16 blocks, they are `pitch` apart. The second half starts `halfGap` after the first.
__aicore__ inline BlockPattern InHalves(uint32_t halfGap, uint32_t pitch, uint32_t repeatStep) {
  return {8, halfGap, pitch, repeatStep};
}

// `kBlock` is 0 to 15. With everything inlined, the two lists take only a few additions.
template <uint32_t... kBlock, class Bits>
__attribute__((flatten)) __aicore__ inline void TransposeListed(const LocalTensor<Bits>& dst, const BlockPattern& to,
                                                                const LocalTensor<Bits>& src, const BlockPattern& from,
                                                                const TransDataTo5HDParams& params) {
  const LocalTensor<Bits> dstList[] = {dst[to.Block(kBlock) * kBlockLanes<Bits>]...};
  const LocalTensor<Bits> srcList[] = {src[from.Block(kBlock) * kBlockLanes<Bits>]...};
  TransDataTo5HD<Bits>(dstList, srcList, params);
}

// Sync: no barrier follows.
template <class Lane>
__aicore__ inline void StartTransposing(const LocalTensor<Lane>& dst, const BlockPattern& to,
                                        const LocalTensor<Lane>& src, const BlockPattern& from, uint32_t repeats) {
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    const auto count = static_cast<uint8_t>(ScalarMin(repeats - done, kMaxRepeats));
    // An instruction of one repeat adds its strides before it starts, so it must have none.
    const auto dstStep = static_cast<uint16_t>(count > 1 ? to.repeatStep : 0);
    const auto srcStep = static_cast<uint16_t>(count > 1 ? from.repeatStep : 0);
    TransposeListed<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>(
        As<BitsOf<Lane>>(dst)[done * to.repeatStep * kBlockLanes<Lane>], to,
        As<BitsOf<Lane>>(src)[done * from.repeatStep * kBlockLanes<Lane>], from,
        {false, false, count, dstStep, srcStep});
  }
}

template <class Lane>
__aicore__ inline void TransposeBlocks(const LocalTensor<Lane>& dst, const BlockPattern& to,
                                       const LocalTensor<Lane>& src, const BlockPattern& from, uint32_t repeats) {
  StartTransposing(dst, to, src, from, repeats);
  PipeBarrier<PIPE_V>();
}

// Transposes 16 strips into vectors of 16 lanes. `length` is rounded up to a block. Afterwards every element of a strip
// starts on a block, however the rows within the strips were aligned:
//
//   strip 0:   a0 a1 a2 ...          vector 0:  a0 b0 ... p0
//   strip 1:   b0 b1 b2 ...    ->    vector 1:  a1 b1 ... p1
//   ...                              vector 2:  a2 b2 ... p2
//   strip 15:  p0 p1 p2 ...          ...
template <class Lane>
__aicore__ inline void StripsToVectors(const LocalTensor<Lane>& dst, const Rows<Lane>& strips, uint32_t length) {
  TransposeBlocks(dst, EvenlySpaced(1, kStrips), strips.data, EvenlySpaced(strips.PitchBlocks(), 1),
                  CeilDiv(length, kBlockLanes<Lane>));
}

// The inverse of StripsToVectors.
template <class Lane>
__aicore__ inline void VectorsToStrips(const Rows<Lane>& strips, const LocalTensor<Lane>& src, uint32_t length) {
  const uint32_t pitch = strips.PitchBlocks();
  const uint32_t repeats = CeilDiv(length, kBlockLanes<Lane>);
  if constexpr (sizeof(Lane) == 2) {
    TransposeBlocks(strips.data, EvenlySpaced(pitch, 1), src, EvenlySpaced(1, kStrips), repeats);
  } else {
    // A vector is two blocks. The first blocks of 8 vectors make strips 0 to 7, and their second blocks strips 8 to 15.
    TransposeBlocks(strips.data, InPairs(pitch, 8 * pitch, 1), src, InHalves(1, 2, kStrips), repeats);
  }
}

// `count` matrices of the same shape, which are `srcPitch` lanes apart in the source and `dstPitch` in the destination.
struct MatrixStack {
  uint32_t count = 1;
  uint32_t dstPitch = 0;
  uint32_t srcPitch = 0;
};

// Transposes [rows, length] into [length, rows]. `rows` is rounded up to 16, and `length` to a block.
template <class Lane>
__aicore__ inline void TransposeRows(const Rows<Lane>& dst, const Rows<Lane>& src, uint32_t rows, uint32_t length,
                                     const MatrixStack& stack = {}) {
  // One repeat takes 16 rows of one block. The repeats of an instruction run along the axis that has the most steps.
  struct Axis {
    uint32_t steps;
    uint32_t dstBlocks;
    uint32_t srcBlocks;
  };
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  const Axis axes[] = {{CeilDiv(rows, kStrips), kStrips / kBlock, kStrips * src.PitchBlocks()},
                       {CeilDiv(length, kBlock), dst.pitch, 1},
                       {stack.count, stack.dstPitch / kBlock, stack.srcPitch / kBlock}};
  uint32_t longest = axes[1].steps > axes[0].steps ? 1 : 0;
  if (axes[2].steps > axes[longest].steps) longest = 2;
  const Axis& along = axes[longest];
  const Axis& a = axes[(longest + 1) % 3];
  const Axis& b = axes[(longest + 2) % 3];
  const BlockPattern to{kStrips / kBlock, dst.PitchBlocks(), 1, along.dstBlocks};
  const BlockPattern from = EvenlySpaced(src.PitchBlocks(), along.srcBlocks);
  for (uint32_t i = 0; i < a.steps; ++i) {
    for (uint32_t j = 0; j < b.steps; ++j) {
      StartTransposing(dst.data[(i * a.dstBlocks + j * b.dstBlocks) * kBlock], to,
                       src.data[(i * a.srcBlocks + j * b.srcBlocks) * kBlock], from, along.steps);
    }
  }
  PipeBarrier<PIPE_V>();
}

// Splits 64-bit elements into two planes: L0 H0 L1 H1 ... becomes L0 L1 ... and H0 H1 ... It works on whole groups of
// 64 elements, and takes scratch for as many. Two transpositions do this in a seventh of the time of GatherMask.
__aicore__ inline void SplitWords(const Planes<int32_t>& words, const Bytes& src, uint32_t count, Scratch scratch) {
  const uint32_t repeats = CeilDiv(count, kRepeatWords);
  // Block 8h + w of `halfway` gets word w of every second source block, starting with block h.
  const Ints halfway = scratch.Take<int32_t>(2 * repeats * kRepeatWords);
  TransposeBlocks(halfway, InPairs(1, 8, kStrips), As<int32_t>(src), InHalves(1, 2, kStrips), repeats);
  TransposeBlocks(words.low, InPairs(1, words.gap / kBlockWords, kRepeatBlocks), halfway, InHalves(1, 2, kStrips),
                  repeats);
}

// The inverse of SplitWords.
__aicore__ inline void JoinWords(const Bytes& dst, const Planes<int32_t>& words, uint32_t count, Scratch scratch) {
  const uint32_t repeats = CeilDiv(count, kRepeatWords);
  const Ints halfway = scratch.Take<int32_t>(2 * repeats * kRepeatWords);
  TransposeBlocks(halfway, EvenlySpaced(1, kStrips), words.low, InHalves(words.gap / kBlockWords, 1, kRepeatBlocks),
                  repeats);
  TransposeBlocks(As<int32_t>(dst), EvenlySpaced(1, kStrips), halfway, EvenlySpaced(1, kStrips), repeats);
}

}  // namespace ascend_reduce::kernel
