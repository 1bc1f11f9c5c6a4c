// Iterates over regions, and answers simple questions about them.
#pragma once

#include <cstdint>

#include "arch/instruction.h"
#include "checker/geometry/bits.h"

namespace ascend_sim::checker {

struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool Empty() const { return begin >= end; }
  Range operator|(Range other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
  Range operator&(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
};

// This overlaps nothing, and `kEmptyBounds | range` equals `range`.
constexpr Range kEmptyBounds = {UINT64_MAX, 0};

inline Range BoundsOf(const Region& region) { return {region.address, region.end}; }

// Returns a copy of `like` that covers exactly the bytes of `range`.
inline Region DenseRegion(Region like, Range range) {
  like.address = range.begin;
  like.end = range.end;
  like.rows = 1;
  like.rowBytes = like.lastRowBytes = static_cast<uint32_t>(range.end - range.begin);
  like.blockPitch = kBlockBytes;
  like.masked = false;
  like.dense = true;
  return like;
}

inline uint32_t BytesInRow(const Region& region, uint32_t row) {
  return row + 1 == region.rows ? region.lastRowBytes : region.rowBytes;
}

inline uint64_t AddressOf(const Region& region, uint32_t row, uint32_t offset) {
  return region.address + (row * region.pitch) + (uint64_t{offset / kBlockBytes} * region.blockPitch) +
         (offset % kBlockBytes);
}

// Returns the distance from the start of a whole row to the end of its highest byte.
inline uint64_t RowSpan(const Region& region) {
  const uint64_t lastByte = AddressOf(region, 0, region.rowBytes - 1) - region.address;
  return std::max<uint64_t>(lastByte + 1, std::min(region.rowBytes, kBlockBytes));
}

// Up to 32 bytes of one row, starting at a multiple of 32 bytes from the row's start.
struct Chunk {
  uint32_t row;
  uint32_t offset;  // in the row
  uint64_t address;
  uint32_t bytes;  // bit i stands for address + i
};

// Which bytes of each chunk a region touches.
class ChunkMasks {
 public:
  explicit ChunkMasks(const Region& region) : masked_(region.masked) {
    if (!masked_) return;
    for (uint32_t i = 0; i < kBlocks; ++i) {
      const uint32_t lane = i * kBlockBytes / region.laneBytes;
      masks_[i] = lane < 128 ? BytesOf(static_cast<uint32_t>(region.mask >> lane), region.laneBytes) : 0;
    }
  }

  uint32_t At(uint32_t offset, uint32_t rowBytes) const {
    return LowBits(rowBytes - offset) & (masked_ ? masks_[offset / kBlockBytes] : ~0U);
  }

 private:
  static constexpr uint32_t kBlocks = 16;  // the 128 offsets of a 16-bit Gather fill two repeats
  bool masked_;
  uint32_t masks_[kBlocks];
};

template <class Visit>
void ForEachChunk(const Region& region, Visit&& visit) {
  const ChunkMasks masks(region);
  for (uint32_t row = 0; row < region.rows; ++row) {
    const uint32_t rowBytes = BytesInRow(region, row);
    for (uint32_t offset = 0; offset < rowBytes; offset += kBlockBytes) {
      const uint32_t bytes = masks.At(offset, rowBytes);
      if (bytes != 0) visit(Chunk{row, offset, AddressOf(region, row, offset), bytes});
    }
  }
}

// Estimates how many steps it takes to visit a region.
inline uint64_t CountPieces(const Region& region) {
  if (region.dense) return 1;
  const bool wholeRows = !region.masked && region.blockPitch == kBlockBytes;
  return uint64_t{region.rows} * (wholeRows ? 1 : (region.rowBytes + kBlockBytes - 1) / kBlockBytes);
}

inline bool SameBytes(const Region& a, const Region& b) {
  if (a.address != b.address || a.end != b.end || a.dense != b.dense) return false;
  return a.dense || (a.pitch == b.pitch && a.rows == b.rows && a.rowBytes == b.rowBytes &&
                     a.lastRowBytes == b.lastRowBytes && a.blockPitch == b.blockPitch && a.masked == b.masked &&
                     (!a.masked || (a.mask == b.mask && a.laneBytes == b.laneBytes)));
}

// A quick test for regions that take different columns of the same matrix. If it returns true, they share no byte. If
// it returns false, they may or may not.
bool Interleaved(const Region& a, const Region& b);

// Each side of a TransDataTo5HD is a list of 16 regions. They are usually evenly spaced, and then this returns the same
// bytes as one or two regions, which it puts in `storage`. Otherwise it returns `rows`.
//
// For example, 16 regions of one block each, at addresses 0, 64, 128 and so on, become one region whose rows have 16
// blocks with a block pitch of 64.
Slice<Region> MergeRowRegions(Slice<Region> rows, Region (&storage)[2]);

}  // namespace ascend_sim::checker
