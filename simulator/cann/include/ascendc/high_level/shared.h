// What the kernel's calls and the host's tiling calls both need. The sizes are those that CANN asks for, so that an
// operator divides its work here as it does on a device.
#pragma once

#include <cstdint>

#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

enum class TopKMode : uint8_t { TOPK_NORMAL, TOPK_NSMALL };

namespace detail {

// The largest power of two below `count`, or 1. A pairwise reduction first brings the count down to it.
constexpr uint32_t KeptRows(uint32_t count) {
  uint32_t kept = 1;
  while (2 * kept < count) kept *= 2;
  return kept;
}

constexpr uint32_t TopKScratch(uint32_t inner, uint32_t rows, bool hasIndexes, TopKMode mode, bool isLargest) {
  const uint32_t indexBytes = hasIndexes ? 0 : 4;
  if (mode == TopKMode::TOPK_NORMAL) return inner * (16 + indexBytes);
  return (inner * rows * (8 + (isLargest ? 0 : 4) + indexBytes)) + 64;
}

// The scratch of the softmax calls, in bytes for each row of `width` elements.
struct SoftMaxRow {
  static constexpr SoftMaxRow Plain(uint32_t width, uint32_t typeBytes) { return {width, 32 / typeBytes, 1, 1}; }
  static constexpr SoftMaxRow Grad(uint32_t width, uint32_t typeBytes, bool isFront) {
    return {width, 32 / typeBytes, typeBytes == 2 ? 3U : 1U, typeBytes == 2 || !isFront ? 2U : 1U};
  }
  static constexpr SoftMaxRow Flash(uint32_t width, uint32_t typeBytes, uint32_t statisticBytes) {
    return {width, 32 / statisticBytes, typeBytes == 2 ? 1U : 0U, typeBytes == 2 ? 2U : 1U};
  }

  constexpr uint32_t Bytes() const { return 4 * ((copies * width) + (statistics * perBlock) + 64); }

  // A pass takes as many rows as the scratch holds. If there are several passes, it takes a multiple of 8 if it can.
  template <class Tiling = SoftMaxTiling>
  constexpr Tiling Tile(uint32_t rows, uint32_t scratchBytes) const {
    const uint32_t room = scratchBytes / Bytes();
    const uint32_t pass = room >= rows ? rows : room > 8 ? room / 8 * 8 : room;
    const uint32_t passes = pass == 0 ? 0 : rows / pass;
    const uint32_t tail = pass == 0 ? 0 : rows % pass;
    return {rows, width,    rows * width,    rows,   perBlock, rows * perBlock, pass,           width, pass * width,
            pass, perBlock, pass * perBlock, passes, tail,     tail * width,    tail * perBlock};
  }

  uint32_t width;
  uint32_t perBlock;  // the elements in one row of a sum or a maximum
  uint32_t copies;
  uint32_t statistics;
};

}  // namespace detail
}  // namespace AscendC
