// Transpositions in the unified buffer. They move bits, of 16- or 32-bit lanes, at about a cycle per repeat.
// Sync: finished on return. No destination may overlap its source.
#pragma once

#include "../basics.h"

namespace ascend_reduce::kernel {

template <class Lane>
using WordOf = Conditional<sizeof(Lane) == 2, int16_t, int32_t>;

// Where the 16 blocks of a transposition lie: block i is i / split x outer + i % split x inner blocks from the start,
// and all of them move on by `step` blocks for each repeat.
struct BlockPattern {
  uint32_t split;
  uint32_t outer;
  uint32_t inner;
  uint32_t step;
  uint32_t jumpBit = 0;  // the blocks whose i has this bit set lie `jump` blocks further
  uint32_t jump = 0;

  // `split` is 1, 2, 4 or 8.
  __aicore__ uint32_t Block(uint32_t i) const {
    const uint32_t shift = split / 2 - split / 8;
    return (i >> shift) * outer + (i & (split - 1)) * inner + ((i & jumpBit) != 0 ? jump : 0);
  }
};

__aicore__ inline BlockPattern EvenlySpaced(uint32_t pitch, uint32_t step) { return {1, pitch, 0, step}; }

// One transposition of the blocks kBlock..., which are all 16. Flattened, making the lists is a few additions.
template <uint32_t... kBlock, class Word>
__attribute__((flatten)) __aicore__ inline void TransposeListed(const LocalTensor<Word>& dst, const BlockPattern& to,
                                                                const LocalTensor<Word>& src, const BlockPattern& from,
                                                                const AscendC::TransDataTo5HDParams& params) {
  const LocalTensor<Word> dstList[] = {dst[to.Block(kBlock) * kBlockLanes<Word>]...};
  const LocalTensor<Word> srcList[] = {src[from.Block(kBlock) * kBlockLanes<Word>]...};
  AscendC::TransDataTo5HD<Word>(dstList, srcList, params);
}

// With 16-bit lanes, destination block j gets lane j of the 16 source blocks. With 32-bit lanes, blocks 2j and 2j + 1
// share them. Sync: none.
template <class Word>
__aicore__ inline void StartTransposing(const LocalTensor<Word>& dst, const BlockPattern& to,
                                        const LocalTensor<Word>& src, const BlockPattern& from, uint32_t repeats) {
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    const auto count = static_cast<uint8_t>(ScalarMin(repeats - done, kMaxRepeats));
    // A lone repeat would add its strides before it starts.
    const auto dstStep = static_cast<uint16_t>(count > 1 ? to.step : 0);
    const auto srcStep = static_cast<uint16_t>(count > 1 ? from.step : 0);
    TransposeListed<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>(
        dst[done * to.step * kBlockLanes<Word>], to, src[done * from.step * kBlockLanes<Word>], from,
        {false, false, count, dstStep, srcStep});
  }
}

template <class Word>
__aicore__ inline void TransposeBlocks(const LocalTensor<Word>& dst, const BlockPattern& to,
                                       const LocalTensor<Word>& src, const BlockPattern& from, uint32_t repeats) {
  StartTransposing(dst, to, src, from, repeats);
  AscendC::PipeBarrier<PIPE_V>();
}

// [16, pitch] to [length, 16]: each position of the 16 strips becomes one aligned vector. `length` is rounded up to a
// block. A pitch of an odd number of blocks avoids bank conflicts.
template <class Lane>
__aicore__ inline void StripsToVectors(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t pitch,
                                       uint32_t length) {
  using Word = WordOf<Lane>;
  TransposeBlocks(As<Word>(dst), EvenlySpaced(1, kStrips), As<Word>(src), EvenlySpaced(pitch / kBlockLanes<Lane>, 1),
                  CeilDiv(length, kBlockLanes<Lane>));
}

// [length, 16] to [16, pitch]: the inverse of StripsToVectors.
template <class Lane>
__aicore__ inline void VectorsToStrips(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t pitch,
                                       uint32_t length) {
  using Word = WordOf<Lane>;
  const uint32_t blocks = pitch / kBlockLanes<Lane>;
  const uint32_t repeats = CeilDiv(length, kBlockLanes<Lane>);
  if constexpr (sizeof(Lane) == 2) {
    TransposeBlocks(As<Word>(dst), EvenlySpaced(blocks, 1), As<Word>(src), EvenlySpaced(1, kStrips), repeats);
  } else {
    // A vector is two blocks: the first halves of 8 vectors make strips 0 to 7, the second halves strips 8 to 15.
    TransposeBlocks(As<Word>(dst), {2, blocks, 8 * blocks, 1}, As<Word>(src), {8, 1, 2, kStrips}, repeats);
  }
}

// [rows, srcPitch] to [length, dstPitch]. `rows` is rounded up to 16, and `length` to a block.
// With a `planeGap`, neighbouring lanes are the words of one element: the result is a plane [length / 2, dstPitch] of
// low words, and one of high words `planeGap` lanes later. In each column, bands of 16 rows start `bandLanes` apart.
template <class Lane>
__aicore__ inline void RowsToColumns(const LocalTensor<Lane>& dst, uint32_t dstPitch, const LocalTensor<Lane>& src,
                                     uint32_t srcPitch, uint32_t rows, uint32_t length, uint32_t planeGap = 0,
                                     uint32_t bandLanes = kStrips) {
  using Word = WordOf<Lane>;
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kVectorBlocks = kStrips / kBlock;
  const uint32_t bands = CeilDiv(rows, kStrips);
  const uint32_t blocks = CeilDiv(length, kBlock);
  const uint32_t planes = planeGap > 0 ? 2 : 1;
  // From one tile of 16 blocks to the next, on each side: to the next band of rows, and along the band.
  const uint32_t down[] = {bandLanes / kBlock, kStrips * srcPitch / kBlock};
  const uint32_t along[] = {dstPitch / planes, 1};
  const bool byBands = bands <= blocks;
  const uint32_t* repeat = byBands ? along : down;
  const uint32_t* call = byBands ? down : along;
  const BlockPattern to{planes * kVectorBlocks, dstPitch / kBlock,    1, repeat[0],
                        2 * (planes - 1),       planeGap / kBlock - 2};
  for (uint32_t i = 0; i < ScalarMin(bands, blocks); ++i) {
    StartTransposing(As<Word>(dst[i * call[0] * kBlock]), to, As<Word>(src[i * call[1] * kBlock]),
                     EvenlySpaced(srcPitch / kBlock, repeat[1]), ScalarMax(bands, blocks));
  }
  AscendC::PipeBarrier<PIPE_V>();
}

enum class Parity : uint8_t { kEven = 1, kOdd = 2 };  // GatherMask's patterns

// One lane of each of `pairs` pairs, packed. It takes 14 cycles a repeat, so it is for few lanes. Sync: none.
template <class Lane>
__aicore__ inline void TakeEverySecond(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, Parity parity,
                                       uint32_t pairs) {
  uint64_t kept = 0;
  AscendC::GatherMask(dst, src, static_cast<uint8_t>(parity), true, 2 * pairs,
                      AscendC::GatherMaskParams(1, 1, kRepeatBlocks, 0), kept);
}

// Splits 64-bit elements into a plane of low words at `planes` and one of high words `planeGap` lanes later, both in
// element order. Two transpositions do it in a seventh of the time of GatherMask.
// `count` is rounded up to kSplitGranule, and `spare` holds as many elements.
__aicore__ inline void SplitWords(const LocalTensor<int32_t>& planes, uint32_t planeGap, const Bytes& src,
                                  uint32_t count, const LocalTensor<int32_t>& spare) {
  const uint32_t repeats = CeilDiv(count, kSplitGranule);
  // Block 8h + w of `spare` gets word w of every second source block, starting from block h.
  TransposeBlocks(spare, {2, 1, 8, kStrips}, As<int32_t>(src), {8, 1, 2, kStrips}, repeats);
  TransposeBlocks(planes, {2, 1, planeGap / kBlockLanes<int32_t>, kRepeatBlocks}, spare, {8, 1, 2, kStrips}, repeats);
}

// The same in one transposition, which shuffles the elements of each granule, alike in both planes.
__aicore__ inline void SplitWordsInAnyOrder(const LocalTensor<int32_t>& planes, uint32_t planeGap, const Bytes& src,
                                            uint32_t count) {
  TransposeBlocks(planes, {4, 2, 1, kRepeatBlocks, 2, planeGap / kBlockLanes<int32_t> - 2}, As<int32_t>(src),
                  EvenlySpaced(1, kStrips), CeilDiv(count, kSplitGranule));
}

// The inverse of SplitWordsInAnyOrder.
__aicore__ inline void JoinShuffledWords(const Bytes& dst, const LocalTensor<int32_t>& planes, uint32_t planeGap,
                                         uint32_t count) {
  TransposeBlocks(As<int32_t>(dst), {2, 1, 8, kStrips}, planes,
                  {8, 1, 1, kRepeatBlocks, 1, planeGap / kBlockLanes<int32_t> - 1}, CeilDiv(count, kSplitGranule));
}

// The inverse of SplitWords.
__aicore__ inline void JoinWords(const Bytes& dst, const LocalTensor<int32_t>& planes, uint32_t planeGap,
                                 uint32_t count, const LocalTensor<int32_t>& spare) {
  const uint32_t repeats = CeilDiv(count, kSplitGranule);
  TransposeBlocks(spare, EvenlySpaced(1, kStrips), planes, {8, planeGap / kBlockLanes<int32_t>, 1, kRepeatBlocks},
                  repeats);
  TransposeBlocks(As<int32_t>(dst), EvenlySpaced(1, kStrips), spare, EvenlySpaced(1, kStrips), repeats);
}

}  // namespace ascend_reduce::kernel
