// The flow of garbage through Transpose and TransDataTo5HD.
#include <array>

#include "checker/uninitialized/row_propagation.h"

namespace ascend_sim::checker {
namespace {

constexpr uint32_t kTileRows = 16;
using Tile = std::array<uint32_t, kTileRows>;

bool Differ(const Tile& a, const Tile& b) {
  uint32_t bits = 0;
#pragma GCC unroll 16
  for (uint32_t i = 0; i < kTileRows; ++i) bits |= a[i] ^ b[i];
  return bits != 0;
}

// Element j of source i becomes element i of the 16 that result j starts, or results 2j and 2j + 1 if they are 32-bit.
template <uint32_t kSize>
Tile Transposed(Tile tile) {
  if constexpr (kSize == 4) {
    Tile mixed;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kTileRows; ++i) mixed[i] = tile[(i / 2) + (i % 2 * 8)];
    tile = mixed;
  }
  // Swaps the off-diagonal quarters of ever smaller squares.
  constexpr uint32_t kRowsPerLane = kSize == 4 ? 2 : 1;
#pragma GCC unroll 4
  for (uint32_t apart = kTileRows / 2; apart >= kRowsPerLane; apart /= 2) {
    const uint32_t shift = apart / kRowsPerLane * kSize;
    const uint32_t mask = ~0U / ((1U << shift) + 1);
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kTileRows; ++i) {
      if ((i & apart) != 0) continue;
      const uint32_t swapped = ((tile[i] >> shift) ^ tile[i + apart]) & mask;
      tile[i] ^= swapped << shift;
      tile[i + apart] ^= swapped;
    }
  }
  return tile;
}

}  // namespace

// Neighbouring repeats mostly have the same garbage, so it is worked out for each stretch of them.
void PropagateThroughTranspose(ShadowMemory& shadow, const Instruction& instruction, Slice<Region> writes,
                               uint32_t firstRow, ShadowMemory::Origin origin) {
  const Region& result = instruction.writes[0];
  struct Stretch {
    uint32_t firstRow;
    Tile results;
  };
  const bool lists = instruction.reads.size == kTileRows;
  const uint32_t size = SizeOf(instruction.type);
  const uint32_t all = LowBits(size == 1 ? kTileRows : kBlockBytes);  // bytes move half a block at a time
  Tile to;
  Tile from;
  for (uint32_t i = 0; i < kTileRows; ++i) {
    to[i] = lists ? instruction.writes[i].address / kBlockBytes : (result.address / kBlockBytes) + i;
    from[i] = lists ? instruction.reads[i].address / kBlockBytes : (instruction.reads[0].address / kBlockBytes) + i;
  }
  Stretch stretches[UINT8_MAX + 1];
  uint32_t count = 0;
  Tile last = {};
  const uint64_t sourceStep = instruction.reads[0].pitch / kBlockBytes;
  for (uint32_t row = firstRow; row < result.rows; ++row) {
    Tile sources;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kTileRows; ++i) sources[i] = shadow.OfBlock(from[i] + (row * sourceStep)).bytes;
    if (!Differ(sources, last)) continue;
    last = sources;
    for (uint32_t& bytes : sources) bytes = bytes >> (instruction.reads[0].address % kBlockBytes) & all;
    stretches[count++] = {row, size == 4   ? Transposed<4>(sources)
                               : size == 2 ? Transposed<2>(sources)
                                           : Transposed<1>(sources)};
  }
  stretches[count].firstRow = result.rows;
  for (const Region& write : writes) shadow.Clean(write);
  const uint64_t step = result.pitch / kBlockBytes;
  for (uint32_t i = 0; i < count; ++i) {
    const auto& [row, results] = stretches[i];
    for (uint32_t j = 0; j < kTileRows; ++j) {
      if (results[j] == 0) continue;
      shadow.MarkBlocks(to[j] + (row * step), stretches[i + 1].firstRow - row, step,
                        results[j] << (result.address % kBlockBytes), origin);
    }
  }
}

}  // namespace ascend_sim::checker
