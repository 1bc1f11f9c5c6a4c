// Tile operations that move and fill lanes without looking at them.
// Sync: finished on return, unless stated.
#pragma once

#include "../../arg_top_k/tiling.h"
#include "../keys/words.h"
#include "index_math.h"

namespace ascend_reduce::kernel::top_k {

using namespace AscendC;

using Floats = LocalTensor<float>;
using Ints = LocalTensor<int32_t>;

constexpr uint32_t kLanes = kRepeatLanes<float>;
constexpr uint32_t kKeyBytes = sizeof(float);
constexpr int32_t kOffsetShift = 2;        // from a position to its offset
constexpr int32_t kMarkBase = 0x5B000000;  // the bits of 2^55, whose mantissa counts in units of 2^32

__aicore__ inline Bytes AllocateIfAny(TPipe& pipe, uint32_t bytes) {
  return bytes > 0 ? Allocate(pipe, bytes) : Bytes();
}

// Fills lanes [begin, end) of `rows` rows, at most kMaxRepeats. Sync: none.
__aicore__ inline void FillLanes(const Ints& dst, uint32_t rows, uint32_t pitch, uint32_t begin, uint32_t end,
                                 int32_t bits) {
  if (begin == end) return;
  const uint32_t start = begin - begin % kBlockLanes<int32_t>;
  const uint32_t blocks = pitch / kBlockLanes<int32_t>;
  const bool byColumns = blocks <= kMaxStrideBlocks && end - start <= 2 * rows * kLanes;
  const uint32_t repeats = byColumns ? rows : 1;
  const uint32_t maskedEnd = byColumns ? end : ScalarMin(end, start + kLanes);
  for (uint32_t row = 0; row < rows; row += repeats) {
    for (uint32_t lane = start; lane < maskedEnd; lane += kLanes) {
      const uint64_t below = ~uint64_t{0} >> (kLanes - ScalarMin(end - lane, kLanes));
      uint64_t mask[2] = {below & (~uint64_t{0} << (ScalarMax(begin, lane) - lane)), 0};
      Duplicate(dst[row * pitch + lane], bits, mask, static_cast<uint8_t>(repeats), 1,
                static_cast<uint8_t>(byColumns ? blocks : 0));
    }
    if (maskedEnd < end) Duplicate(dst[row * pitch + maskedEnd], bits, static_cast<int32_t>(end - maskedEnd));
  }
}

// Sets the high words of `count` 64-bit elements, rounded up to a repeat. Sync: none.
__aicore__ inline void FillHighWords(const Ints& dst, int32_t bits, uint32_t count) {
  uint64_t oddLanes[2] = {kOddLanes, 0};
  const uint32_t repeats = CeilDiv(2 * count, kLanes);
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    Duplicate(dst[done * kLanes], bits, oddLanes, static_cast<uint8_t>(ScalarMin(repeats - done, kMaxRepeats)), 1,
              kRepeatBlocks);
  }
}

// dst = src / divisor, rounded down, for numbers below 2^15, as offsets in a table of results are.
__aicore__ inline void Divide(const Ints& dst, const Ints& src, uint32_t divisor, uint32_t count) {
  int32_t shift = 15;
  while ((1U << (shift - 15)) < divisor) ++shift;
  Muls(dst, src, static_cast<int32_t>(CeilDiv(1U << shift, divisor)), static_cast<int32_t>(count));
  PipeBarrier<PIPE_V>();
  ShiftRight(dst, dst, shift, static_cast<int32_t>(count));
  PipeBarrier<PIPE_V>();
}

// dst = base + factor x src. The product goes through `spare`, which may be `src`.
__aicore__ inline void AddMultiple(const Ints& dst, const Ints& base, const Ints& src, uint32_t factor, uint32_t count,
                                   const Ints& spare) {
  Muls(spare, src, static_cast<int32_t>(factor), static_cast<int32_t>(count));
  PipeBarrier<PIPE_V>();
  Add(dst, base, spare, static_cast<int32_t>(count));
  PipeBarrier<PIPE_V>();
}

// What Gather needs to fetch the elements of `bytes` bytes (2, 4 or 8) at `offsets`: one address for each 2- or 4-byte
// word. They start at `room`, which holds 4 bytes for each element, or 16 for 64-bit ones, rounded up to a repeat.
__aicore__ inline Ints Addresses(const Ints& room, const Ints& offsets, uint32_t count, uint32_t bytes) {
  const auto lanes = static_cast<int32_t>(count);
  if (bytes == kKeyBytes) return offsets;
  if (bytes == 2) {
    ShiftRight(room, offsets, 1, lanes);
    PipeBarrier<PIPE_V>();
    return room;
  }
  // Widening puts an offset in the low word. The next word's lands in the high word by way of a float: as the mantissa
  // of 2^55, less 2^55.
  const Floats next = As<float>(room);
  const Ints high = room[2 * RoundUp(count, kLanes)];
  Adds(room, offsets, kMarkBase + 2, lanes);
  PipeBarrier<PIPE_V>();
  Adds(next, next, -FloatOf(kMarkBase), lanes);
  PipeBarrier<PIPE_V>();
  Cast(As<int64_t>(high), next, RoundMode::CAST_RINT, count);
  PipeBarrier<PIPE_V>();
  Cast(As<int64_t>(room), offsets, RoundMode::CAST_NONE, count);
  PipeBarrier<PIPE_V>();
  Add(room, room, high, 2 * lanes);
  PipeBarrier<PIPE_V>();
  ShiftLeft(room, room, 1, 2 * lanes);
  PipeBarrier<PIPE_V>();
  return room;
}

__aicore__ inline void Fetch(const Bytes& dst, const Bytes& src, const Ints& addresses, uint32_t count,
                             uint32_t bytes) {
  if (bytes == 2) {
    Gather(As<uint16_t>(dst), As<uint16_t>(src), As<uint32_t>(addresses), 0, count);
  } else {
    Gather(As<uint32_t>(dst), As<uint32_t>(src), As<uint32_t>(addresses), 0, count * (bytes / kKeyBytes));
  }
  PipeBarrier<PIPE_V>();
}

// dst = the elements of `src` at `offsets`, bit for bit. `room` is as for Addresses.
__aicore__ inline void Pick(const Bytes& dst, const Bytes& src, const Ints& offsets, uint32_t count, uint32_t bytes,
                            const Ints& room) {
  Fetch(dst, src, Addresses(room, offsets, count, bytes), count, bytes);
}

// Copies `bytes`, rounded up to a block.
__aicore__ inline void CopyBlocks(const Bytes& dst, const Bytes& src, uint32_t bytes) {
  DataCopy(dst, src, RoundUp(bytes, kBlockBytes));
  PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::top_k
