// Describes exactly which bytes an operand of an instruction touches.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"

namespace ascend_sim {

// A bit for each lane of one repeat. Lane 0 is bit 0.
using Mask = unsigned __int128;

constexpr Mask FirstLanes(uint32_t count) {
  constexpr uint64_t kAll = ~uint64_t{0};
  if (count < 64) return (uint64_t{1} << count) - 1;
  return Mask{count < 128 ? (uint64_t{1} << (count - 64)) - 1 : kAll} << 64 | kAll;
}

constexpr uint32_t LanesUpToHighest(Mask mask) {
  const auto high = static_cast<uint64_t>(mask >> 64);
  const auto low = static_cast<uint64_t>(mask);
  if (high != 0) return 128 - __builtin_clzll(high);
  return low != 0 ? 64 - __builtin_clzll(low) : 0;
}

// The memories that an instruction can address: the core's unified buffer, and global memory.
enum class Space : uint8_t { kLocal, kGlobal };

// One row for each Space. Reports use these names.
constexpr const char* kSpaceNames[] = {"UB", "GM"};
constexpr int kSpaces = sizeof(kSpaceNames) / sizeof(kSpaceNames[0]);
constexpr const char* Name(Space space) { return kSpaceNames[static_cast<int>(space)]; }

// The registers that vector instructions write have addresses just beyond the unified buffer. So they are operands like
// any other, and the checker follows garbage through them.
constexpr uint32_t kCompareRegister = kUbBytes;
constexpr uint32_t kCompareRegisterBytes = 16;
constexpr uint32_t kSumRegister = kCompareRegister + kBlockBytes;
constexpr uint32_t kExtremeRegister = kSumRegister + kBlockBytes;

// GetValue and SetValue reach global memory through a cache in each core, which has lines of this size.
constexpr uint64_t kCacheLineBytes = 64;

// A read of global memory counts as a poll only up to this size, which is one block for each of 64 cores.
constexpr uint64_t kMaxPollBytes = 2048;

// The bytes that one operand touches: `rows` rows that start `pitch` bytes apart. A row is one repeat of a vector
// instruction, or one burst of a copy. Byte i of a row lies (i / 32) * blockPitch + i % 32 bytes after the row's start.
//
// For example, rows = 2, rowBytes = 96, blockPitch = 64 and pitch = 256 give this, where each cell is a block:
//
//   address                         address + pitch     end
//   v                               v                   v
//   [##][  ][##][  ][##][  ][  ][  ][##][  ][##][  ][##]
struct Region {
  uint64_t address;  // an offset into the unified buffer, or a host address
  uint64_t end;      // one past the highest byte touched
  uint64_t pitch;
  uint32_t rows;
  uint32_t rowBytes;      // up to and including the highest enabled lane
  uint32_t lastRowBytes;  // less than rowBytes if a count ends inside the last repeat
  uint32_t blockPitch;    // 32 if a row is contiguous
  Mask mask;              // if `masked`, the only lanes of each row that are touched
  uint16_t allocation;    // in global memory, an index into Launch::memory
  uint8_t laneBytes;      // 1 where the lanes are bits
  Space space;
  bool masked;  // False if the enabled lanes are the first ones of the row, so that rowBytes describes them.
  bool dense;   // every byte of [address, end) is touched
};

// Returns the distance from the start of a row to the end of its highest byte.
inline uint64_t RowExtent(uint32_t bytes, uint32_t blockPitch) {
  if (blockPitch == kBlockBytes || bytes <= kBlockBytes) return bytes;
  if (blockPitch == 0) return kBlockBytes;
  return (uint64_t{(bytes - 1) / kBlockBytes} * blockPitch) + ((bytes - 1) % kBlockBytes) + 1;
}

// Compares only [address, end). Regions with gaps may pass this test and still share no byte.
inline bool BoundsOverlap(const Region& a, const Region& b) { return a.address < b.end && b.address < a.end; }

template <class T>
struct Slice {
  const T* data = nullptr;
  uint32_t size = 0;

  const T* begin() const { return data; }       // NOLINT(readability-identifier-naming)
  const T* end() const { return data + size; }  // NOLINT(readability-identifier-naming)
  const T& operator[](uint32_t i) const { return data[i]; }
};

// Returns one dense row from the lowest byte of `regions` to the highest.
inline Region BoundingRegion(Slice<Region> regions) {
  uint64_t address = regions[0].address;
  uint64_t end = regions[0].end;
  for (const Region& region : regions) {
    address = region.address < address ? region.address : address;
    end = region.end > end ? region.end : end;
  }
  const auto bytes = static_cast<uint32_t>(end - address);
  return {address, end, 0, 1, bytes, bytes, kBlockBytes, 0, 0, 1, Space::kLocal, false, true};
}

// Calls visit(address, bytes) for each contiguous range of a region, row by row.
template <class Visit>
void ForEachRange(const Region& region, Visit&& visit) {
  if (region.dense) return visit(region.address, region.end - region.address);
  for (uint32_t row = 0; row < region.rows; ++row) {
    const uint64_t start = region.address + (row * region.pitch);
    const uint32_t bytes = row + 1 == region.rows ? region.lastRowBytes : region.rowBytes;
    const uint32_t step = region.masked ? region.laneBytes : region.blockPitch == kBlockBytes ? bytes : kBlockBytes;
    for (uint32_t i = 0; i < bytes; i += step) {
      if (region.masked && (region.mask >> (i / step) & 1) == 0) continue;
      visit(start + (uint64_t{i / kBlockBytes} * region.blockPitch) + (i % kBlockBytes),
            uint64_t{step < bytes - i ? step : bytes - i});
    }
  }
}

}  // namespace ascend_sim
