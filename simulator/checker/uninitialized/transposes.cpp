// Propagates garbage through Transpose and TransDataTo5HD.
#include <array>

#include "checker/uninitialized/row_propagation.h"

namespace ascend_sim::checker {
namespace {

constexpr uint32_t kTileRows = 16;
using Tile = std::array<uint32_t, kTileRows>;

// Transposes the garbage masks of 16 blocks as the instruction transposes their elements. Element j of source i becomes
// element i of result j. For 32-bit elements, 16 of them need two blocks, which are results 2j and 2j + 1.
template <uint32_t kSize>
Tile Transposed(Tile tile) {
  if constexpr (kSize == 4) {
    Tile mixed;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kTileRows; ++i) mixed[i] = tile[(i / 2) + (i % 2 * 8)];
    tile = mixed;
  }
  // This is the usual transpose of a bit matrix. It swaps the quarters B and C, and then does the same inside each
  // quarter:
  //   A B      A C
  //   C D  ->  B D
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

void PropagateThroughTranspose(ShadowMemory& shadow, const Instruction& instruction, Slice<Region> writes,
                               uint32_t firstRow, ShadowMemory::Origin origin, bool reuse) {
  const Region& result = instruction.writes[0];
  const bool lists = instruction.reads.size == kTileRows;
  const uint32_t size = SizeOf(instruction.type);
  const uint32_t all = LowBits(size == 1 ? kTileRows : kBlockBytes);  // bytes move half a block at a time
  Tile to;
  Tile from;
  for (uint32_t i = 0; i < kTileRows; ++i) {
    to[i] = lists ? instruction.writes[i].address / kBlockBytes : (result.address / kBlockBytes) + i;
    from[i] = lists ? instruction.reads[i].address / kBlockBytes : (instruction.reads[0].address / kBlockBytes) + i;
  }
  // All sources are read before any result is written, because a tile may be transposed in place.
  // These list the rows that have garbage.
  Tile results[UINT8_MAX + 1];
  uint32_t rows[UINT8_MAX + 1];
  uint32_t count = 0;
  Tile lastSources = {};
  const uint64_t sourceStep = instruction.reads[0].pitch / kBlockBytes;
  const uint32_t sourceShift = instruction.reads[0].address % kBlockBytes;
  for (uint32_t row = firstRow; row < result.rows; ++row) {
    Tile sources;
    uint32_t any = 0;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kTileRows; ++i) {
      sources[i] = shadow.OfBlock(from[i] + (row * sourceStep)).bytes >> sourceShift & all;
      any |= sources[i];
    }
    if (any == 0) continue;
    const bool repeats = reuse && count != 0 && sources == lastSources;
    results[count] = repeats     ? results[count - 1]
                     : size == 4 ? Transposed<4>(sources)
                     : size == 2 ? Transposed<2>(sources)
                                 : Transposed<1>(sources);
    rows[count++] = row;
    lastSources = sources;
  }
  for (const Region& write : writes) shadow.Clean(write);
  const uint64_t step = result.pitch / kBlockBytes;
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t j = 0; j < kTileRows; ++j) {
      const uint32_t bytes = results[i][j] << (result.address % kBlockBytes);
      if (bytes != 0) shadow.PutBlock(to[j] + (rows[i] * step), bytes, {bytes, 0}, origin);
    }
  }
}

}  // namespace ascend_sim::checker
