// A bitmap with one bit for each of the 256 bytes of a repeat.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "checker/geometry/regions.h"

namespace ascend_sim::checker {

// Each 32-bit word is one block.
struct RowBytes {
  static constexpr uint32_t kBlocks = kRepeatBytes / kBlockBytes;
  using Half = uint32_t __attribute__((vector_size(16)));
  Half low = {};
  Half high = {};

  template <class Block>
  [[gnu::always_inline]] static RowBytes Of(Block&& block) {
    return {Half{block(0), block(1), block(2), block(3)}, Half{block(4), block(5), block(6), block(7)}};
  }
  static RowBytes Load(const uint32_t* from) {
    RowBytes row;
    std::memcpy(&row.low, from, sizeof(Half));
    std::memcpy(&row.high, from + 4, sizeof(Half));
    return row;
  }
  void Store(uint32_t* to) const {
    std::memcpy(to, &low, sizeof(Half));
    std::memcpy(to + 4, &high, sizeof(Half));
  }

  uint32_t operator[](uint32_t block) const { return block < 4 ? low[block] : high[block - 4]; }
  RowBytes operator|(const RowBytes& other) const { return {low | other.low, high | other.high}; }
  RowBytes operator&(const RowBytes& other) const { return {low & other.low, high & other.high}; }
  RowBytes operator^(const RowBytes& other) const { return {low ^ other.low, high ^ other.high}; }
  RowBytes operator~() const { return {~low, ~high}; }
  bool Any() const {
    uint64_t words[2];
    const Half both = low | high;
    std::memcpy(words, &both, sizeof(words));
    return (words[0] | words[1]) != 0;
  }
};

inline RowBytes EnabledBytes(const Region& region, uint32_t rowBytes) {
  if (!region.masked && rowBytes == kRepeatBytes) return ~RowBytes{};
  const ChunkMasks masks(region);
  return RowBytes::Of([&](uint32_t i) { return i * kBlockBytes < rowBytes ? masks.At(i * kBlockBytes, rowBytes) : 0; });
}

// Whether RowBytes can describe the region's rows. Each must start on a block and be at most one repeat long.
inline bool HasRepeatRows(const Region& region) {
  return (region.address | region.pitch) % kBlockBytes == 0 && region.rowBytes <= kRepeatBytes;
}

// Describes which blocks the rows of a region lie in, for rows of one length.
struct RowShape {
  RowShape(const Region& region, uint32_t rowBytes)
      : enabled(EnabledBytes(region, rowBytes)),
        first(region.address / kBlockBytes),
        rowStep(region.pitch / kBlockBytes),
        blockStep(region.blockPitch / kBlockBytes),
        blocks((rowBytes + kBlockBytes - 1) / kBlockBytes),
        reached(RowBytes::Of([&](uint32_t block) { return block < blocks ? ~0U : 0; })) {
    for (uint32_t i = 0; blockStep != 1 && i < RowBytes::kBlocks; ++i) offsets[i] = std::min(i, blocks - 1) * blockStep;
  }

  uint64_t Block(uint32_t row, uint32_t i) const {
    return first + (uint64_t{row} * rowStep) + (uint64_t{i} * blockStep);
  }

  RowBytes enabled;
  uint32_t first;
  uint32_t rowStep;
  uint32_t blockStep;
  uint32_t blocks;
  RowBytes reached;  // every byte of those blocks
  // For strided blocks, the distance of each from the first. Unused entries repeat the last one.
  uint32_t offsets[RowBytes::kBlocks] = {};
};

}  // namespace ascend_sim::checker
