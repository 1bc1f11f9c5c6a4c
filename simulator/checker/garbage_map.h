// Which bits of the unified buffer hold garbage.
#pragma once

#include <cstdint>
#include <cstring>

#include "checker/geometry.h"

namespace ascend_sim::checker {

// The garbage among 32 bytes; bit i stands for byte i.
struct Garbage {
  uint32_t bytes = 0;   // those with any garbage bit
  uint32_t partly = 0;  // those of them that also have good bits

  Garbage operator&(uint32_t mask) const { return {bytes & mask, partly & mask}; }
};

// Three levels, each consulted only where the one above is not enough: a bit a block, a bit a byte, a bit a bit.
class GarbageMap {
 public:
  using Origin = uint32_t;  // the caller's note on where some garbage came from
  static constexpr Origin kNeverWritten = 0;

  // Makes everything garbage.
  void Reset() {
    std::memset(dirty_, 0xFF, sizeof(dirty_));
    std::memset(detailed_, 0, sizeof(detailed_));
  }

  // False only if the region holds no garbage.
  bool Near(const Region& region) const { return NextDirty(region.address, region.end) < region.end; }

  bool Holds(const Region& region) const {
    bool any = false;
    ForEach(region, [&](const Chunk& /*chunk*/, Garbage /*garbage*/) { any = true; });
    return any;
  }
  bool BlockIsDirty(uint64_t address) const { return TestBit(dirty_, address / kBlockBytes); }

  Garbage At(uint64_t address) const {
    const Garbage low = OfBlock(address / kBlockBytes);
    const uint32_t shift = address % kBlockBytes;
    if (shift == 0) return low;
    const Garbage high = OfBlock((address / kBlockBytes) + 1);
    return {low.bytes >> shift | high.bytes << (32 - shift), low.partly >> shift | high.partly << (32 - shift)};
  }

  uint8_t BitsAt(uint64_t address) const {
    const Garbage byte = OfBlock(address / kBlockBytes) & (1U << (address % kBlockBytes));
    if (byte.partly != 0) return bits_[address];
    return byte.bytes != 0 ? 0xFF : 0;
  }

  Origin OriginAt(uint64_t address) const {
    const uint64_t block = address / kBlockBytes;
    return TestBit(detailed_, block) ? details_[block].origin : kNeverWritten;
  }

  // Calls visit(chunk, garbage) for each chunk of the region that holds any.
  template <class Visit>
  void ForEach(const Region& region, Visit&& visit) const;

  void Clean(const Region& region) {
    if (Near(region)) CleanDirty(region);
  }
  void MarkBytes(uint64_t address, uint32_t bytes, Origin origin);
  void MarkBits(uint64_t address, uint8_t bits, Origin origin);

 private:
  static constexpr uint32_t kBlocks = (kUbBytes / kBlockBytes) + 64;  // At looks one block past the end

  struct Detail {
    uint32_t bytes;
    uint32_t partly;
    Origin origin;
  };

  // The start of the first block with garbage that meets [begin, end), or something no less than `end`.
  uint64_t NextDirty(uint64_t begin, uint64_t end) const {
    return FindBit<true>(dirty_, begin / kBlockBytes, (end + kBlockBytes - 1) / kBlockBytes) * kBlockBytes;
  }

  Garbage OfBlock(uint64_t block) const {
    if (!TestBit(dirty_, block)) return {};
    if (!TestBit(detailed_, block)) return {~0U, 0};
    return {details_[block].bytes, details_[block].partly};
  }

  Detail& Open(uint64_t block);
  void CleanDirty(const Region& region);
  void CleanInBlock(uint64_t block, uint32_t bytes);
  void MarkInBlock(uint64_t block, uint32_t bytes, Origin origin);

  uint64_t dirty_[kBlocks / 64];     // the block has garbage
  uint64_t detailed_[kBlocks / 64];  // if so, details_ says where; otherwise nothing has written to it
  Detail details_[kBlocks];
  uint8_t bits_[kUbBytes];  // valid for bytes that are partly garbage
};

template <class Visit>
void GarbageMap::ForEach(const Region& region, Visit&& visit) const {
  uint64_t dirty = NextDirty(region.address, region.end);
  if (dirty >= region.end) return;
  const ChunkMasks masks(region);
  const uint64_t span = RowSpan(region);
  uint64_t start = region.address;
  for (uint32_t row = 0; row < region.rows && start < region.end; ++row, start += region.pitch) {
    if (dirty + kBlockBytes <= start) dirty = NextDirty(start, region.end);
    if (dirty >= region.end) return;
    if (dirty >= start + span) continue;
    const uint32_t rowBytes = BytesInRow(region, row);
    const bool skip = region.blockPitch == kBlockBytes && dirty > start;
    for (uint32_t offset = skip ? (dirty - start) & -kBlockBytes : 0; offset < rowBytes; offset += kBlockBytes) {
      const uint64_t address = start + (uint64_t{offset / kBlockBytes} * region.blockPitch);
      const uint32_t bytes = masks.At(offset, rowBytes);
      if (bytes == 0) continue;
      const Garbage garbage = At(address) & bytes;
      if (garbage.bytes != 0) visit(Chunk{row, offset, address, bytes}, garbage);
    }
  }
}

}  // namespace ascend_sim::checker
