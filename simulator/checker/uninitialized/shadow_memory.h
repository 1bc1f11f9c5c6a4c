// The shadow memory records which bits of the unified buffer hold garbage.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "checker/geometry/regions.h"
#include "checker/uninitialized/row_bytes.h"
#include "support/serials.h"

namespace ascend_sim::checker {

// The garbage in 32 bytes. Bit i stands for byte i.
struct Garbage {
  uint32_t bytes = 0;   // the bytes with at least one garbage bit
  uint32_t partly = 0;  // those of these bytes that also have initialised bits

  Garbage operator&(uint32_t mask) const { return {bytes & mask, partly & mask}; }
};

using BlockWords = std::array<uint64_t, kBlockBytes / 8>;

// The garbage bits of up to one block, together with their summary by byte.
struct BlockBits {
  BlockWords words = {};
  Garbage garbage;

  // Neighbouring blocks usually have the same garbage. With `reuse`, the summary is then not computed again.
  void Set(const BlockWords& next, bool reuse) {
    uint64_t differ = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < words.size(); ++i) differ |= words[i] ^ next[i];
    if (reuse && differ == 0) return;
    words = next;
    garbage = {};
#pragma GCC unroll 4
    for (size_t i = 0; i < words.size(); ++i) {
      garbage.bytes |= NonzeroBytes(words[i]) << (8 * i);
      garbage.partly |= NonzeroBytes(~words[i]) << (8 * i);
    }
    garbage.partly &= garbage.bytes;
  }
};

// It has three levels of detail. A lower level is read only where the one above it is not enough.
//
//   dirty_            one bit for each block    "this block may hold garbage"
//   bytes_, partly_   one bit for each byte     valid only in a group of 64 blocks that has been expanded
//   bits_             one bit for each bit      valid only for a byte that is partly garbage
class ShadowMemory {
 public:
  using Origin = uint8_t;  // says where a block's garbage came from; the caller defines the values
  static constexpr Origin kNeverWritten = 0;

  // Makes everything garbage.
  void Reset();

  // Most groups of blocks change from all garbage to all clean in one step, and only the top level records that. This
  // function fills in the lower levels for `range`. Call it before any other function except MayBeNear, MayHold, Clean,
  // MarkBytes and MarkBits.
  void Expand(Range range) {
    for (uint64_t group = range.begin / kGroupBytes; group * kGroupBytes < range.end; ++group) {
      if (!expanded_[group]) ExpandGroup(group);
    }
  }

  // Returns false only if there is no garbage within the region's bounds.
  [[gnu::always_inline]] bool MayBeNear(const Region& region) const {
    return AnyBit(dirty_, region.address / kBlockBytes, (region.end - 1) / kBlockBytes);
  }

  // Returns false only if the region holds no garbage. It is slower than MayBeNear, and exact for a dense region.
  bool MayHold(const Region& region) const;

  // Returns the region's first chunk that has garbage. Its `bytes` are only the garbage bytes.
  std::optional<Chunk> First(const Region& region) const;

  // Calls visit(chunk, garbage) for each chunk of the region that holds any.
  template <class Visit>
  void ForEach(const Region& region, Visit&& visit) const {
    Walk(region, [&](const Chunk& chunk, Garbage garbage) {
      visit(chunk, garbage);
      return true;
    });
  }

  Garbage OfBlock(uint64_t block) const { return {bytes_[block], partly_[block]}; }
  // Returns the Garbage::bytes of all blocks.
  const uint32_t* Blocks() const { return bytes_; }
  // Returns a large range around a region that has no garbage. MayBeNear(region) must be false.
  Range CleanAround(const Region& region) const;

  Garbage At(uint64_t address) const {
    const Garbage low = OfBlock(address / kBlockBytes);
    const uint32_t shift = address % kBlockBytes;
    if (shift == 0) return low;
    const Garbage high = OfBlock((address / kBlockBytes) + 1);
    return {low.bytes >> shift | high.bytes << (32 - shift), low.partly >> shift | high.partly << (32 - shift)};
  }

  uint8_t BitsAt(uint64_t address) const { return static_cast<uint8_t>(Word(address & ~7ULL) >> (8 * (address % 8))); }
  Origin OriginAt(uint64_t address) const { return origins_[address / kBlockBytes]; }

  // Returns the garbage bits of 8 aligned bytes.
  uint64_t Word(uint64_t address) const {
    const Garbage block = OfBlock(address / kBlockBytes);
    const uint32_t shift = address % kBlockBytes;
    uint64_t bits = SpreadToBytes(block.bytes >> shift);
    if (block.partly != 0) bits &= LoadWord(bits_ + address) | ~SpreadToBytes(block.partly >> shift);
    return bits;
  }

  BlockWords Words(uint64_t block) const {
    const Garbage garbage = OfBlock(block);
    BlockWords words;
#pragma GCC unroll 4
    for (size_t i = 0; i < words.size(); ++i) words[i] = SpreadToBytes(garbage.bytes >> (8 * i));
    if (garbage.partly == 0) return words;
#pragma GCC unroll 4
    for (size_t i = 0; i < words.size(); ++i) {
      words[i] &= LoadWord(bits_ + (block * kBlockBytes) + (8 * i)) | ~SpreadToBytes(garbage.partly >> (8 * i));
    }
    return words;
  }

  // Returns the garbage in the enabled lanes of a row.
  [[gnu::always_inline]] RowBytes Row(const RowShape& shape, uint32_t row) const {
    const uint32_t* first = bytes_ + shape.Block(row, 0);
    if (shape.blockStep == 1) return RowBytes::Load(first) & shape.enabled;
    return RowBytes::Of([&](uint32_t i) { return first[shape.offsets[i]]; }) & shape.enabled;
  }

  // These three support CheckCache::cleanAt. Now returns a time that is later than all earlier ones.
  uint64_t Now() { return times_.Next(); }
  // Call this after adding garbage to these regions.
  void NoteAdded(Slice<Region> regions);
  // Whether no garbage has been added near the regions since `time`. It is false if `time` came from another core's
  // shadow memory.
  bool NoneAddedSince(uint64_t time, Slice<Region> regions) const;

  // Calls visit(shape, row, bytes) for each row that has garbage, until it returns false. HasRepeatRows(region) must be
  // true.
  template <class Visit>
  [[gnu::always_inline]] void ForEachRow(const Region& region, Visit&& visit) const {
    RowShape shape(region, region.rowBytes);
    for (uint32_t row = 0; row < region.rows; ++row) {
      if (row + 1 == region.rows && region.lastRowBytes != region.rowBytes) shape = {region, region.lastRowBytes};
      const RowBytes bytes = Row(shape, row);
      if (bytes.Any() && !visit(shape, row, bytes)) return;
    }
  }

  // ---- Changes

  void Clean(const Region& region) {
    if (MayBeNear(region)) CleanDirty(region);
  }
  // These two add garbage. The first takes a mask of 32 bytes, and the second a mask of the bits of one byte.
  void MarkBytes(uint64_t address, uint32_t bytes, Origin origin);
  void MarkBits(uint64_t address, uint8_t bits, Origin origin);

  // PutBlock, PutRow and PutBits replace the state of the enabled bytes.
  void PutBlock(uint64_t block, uint32_t enabled, Garbage garbage, Origin origin) {
    const uint32_t bytes = (bytes_[block] & ~enabled) | (garbage.bytes & enabled);
    const uint64_t bit = uint64_t{1} << (block % 64);
    bytes_[block] = bytes;
    partly_[block] = (partly_[block] & ~enabled) | (garbage.partly & enabled);
    dirty_[block / 64] = (dirty_[block / 64] & ~bit) | (bytes != 0 ? bit : 0);
    if ((garbage.bytes & enabled) != 0) origins_[block] = origin;
  }
  [[gnu::always_inline]] void PutRow(const RowShape& shape, uint32_t row, const RowBytes& bytes, Origin origin) {
    const uint64_t first = shape.Block(row, 0);
    const RowBytes added = bytes & shape.enabled;
    if (shape.blockStep != 1) return PutSpreadRow(shape, first, added, origin);
    const RowBytes held = RowBytes::Load(bytes_ + first);
    if (!((held & shape.enabled) | added).Any()) return;
    const RowBytes now = (held & ~shape.enabled) | added;
    now.Store(bytes_ + first);
    if (anyPartly_) (RowBytes::Load(partly_ + first) & ~shape.enabled).Store(partly_ + first);
    if (added.Any()) {
      const uint64_t reached = ~uint64_t{0} >> (64 - (8 * shape.blocks));
      const uint64_t origins =
          (LoadWord(origins_ + first) & ~reached) | (uint64_t{origin} * 0x0101010101010101 & reached);
      std::memcpy(origins_ + first, &origins, sizeof(origins));
    }
    (now & shape.reached).Any() ? FillBits<true>(dirty_, first, first + shape.blocks)
                                : FillBits<false>(dirty_, first, first + shape.blocks);
  }
  // `address` must be a multiple of 8. Bit 0 of `enabled` stands for that address, and all enabled bytes must lie in
  // its block.
  void PutBits(uint64_t address, uint32_t enabled, const BlockBits& bits, Origin origin) {
    anyPartly_ = true;
    if (enabled == ~0U) {
      std::memcpy(bits_ + address, bits.words.data(), kBlockBytes);
    } else if ((bits.garbage.partly & enabled) != 0) {
      for (uint32_t i = 0, left = enabled; left != 0; ++i, left >>= 8) {
        uint8_t* at = bits_ + address + (size_t{8} * i);
        const uint64_t word = (LoadWord(at) & ~SpreadToBytes(left)) | (bits.words[i] & SpreadToBytes(left));
        std::memcpy(at, &word, sizeof(word));
      }
    }
    const uint32_t shift = address % kBlockBytes;
    PutBlock(address / kBlockBytes, enabled << shift, {bits.garbage.bytes << shift, bits.garbage.partly << shift},
             origin);
  }

 private:
  static constexpr uint32_t kGroupBlocks = 64;
  static constexpr uint32_t kGroupBytes = kGroupBlocks * kBlockBytes;
  static constexpr uint32_t kGroups = (kUbBytes / kGroupBytes) + 1;  // one more, because Row reads past the end
  static constexpr uint32_t kBlocks = kGroups * kGroupBlocks;

  // Returns the address of the first dirty block that overlaps [begin, end). If there is none, the result is at least
  // `end`.
  uint64_t NextDirty(uint64_t begin, uint64_t end) const {
    return FindBit<true>(dirty_, begin / kBlockBytes, (end + kBlockBytes - 1) / kBlockBytes) * kBlockBytes;
  }

  template <class Visit>
  void Walk(const Region& region, Visit&& visit) const;
  void ExpandGroup(uint64_t group);
  void PutSpreadRow(const RowShape& shape, uint64_t first, const RowBytes& bytes, Origin origin);
  void CleanDirty(const Region& region);
  void CleanShortRows(const Region& region);
  void CleanBlocks(const Region& region);
  void CleanRange(Range run);
  void CleanWithinGroup(Range run);

  uint64_t dirty_[kGroups];  // set for each block with garbage, and for some clean blocks beside them
  // A group that is not expanded is all garbage or all clean, as its word of dirty_ says.
  bool expanded_[kGroups];
  bool anyPartly_;  // If this is false, partly_ is 0 in all expanded groups.
  SerialNumbers times_;
  uint64_t resetAt_ = 0;
  uint64_t addedAt_[kGroups] = {};
  uint32_t bytes_[kBlocks];
  uint32_t partly_[kBlocks];
  Origin origins_[kBlocks];
  uint8_t bits_[kUbBytes + kRepeatBytes];  // valid for bytes that are partly garbage
};

// Calls visit(chunk, garbage) for each chunk that has garbage, until it returns false.
template <class Visit>
void ShadowMemory::Walk(const Region& region, Visit&& visit) const {
  uint64_t dirty = NextDirty(region.address, region.end);
  if (dirty >= region.end) return;
  const ChunkMasks masks(region);
  const uint64_t span = RowSpan(region);
  const bool spread = region.blockPitch != kBlockBytes && (region.address | region.pitch) % kBlockBytes == 0;
  uint32_t row = 0;
  if (region.pitch != 0 && dirty > region.address + span) row = (dirty - region.address - span) / region.pitch;
  for (uint64_t start = AddressOf(region, row, 0); row < region.rows && start < region.end;
       ++row, start += region.pitch) {
    if (dirty + kBlockBytes <= start) dirty = NextDirty(start, region.end);
    if (dirty >= region.end) return;
    if (dirty >= start + span) continue;
    const uint32_t rowBytes = BytesInRow(region, row);
    if (spread) {
      uint32_t any = 0;
      const uint32_t* block = bytes_ + (start / kBlockBytes);
      for (uint32_t offset = 0; offset < rowBytes; offset += kBlockBytes, block += region.blockPitch / kBlockBytes)
        any |= *block;
      if (any == 0) continue;
    }
    const bool skip = region.blockPitch == kBlockBytes && dirty > start;
    for (uint32_t offset = skip ? (dirty - start) & -kBlockBytes : 0; offset < rowBytes; offset += kBlockBytes) {
      const uint64_t address = start + (uint64_t{offset / kBlockBytes} * region.blockPitch);
      const Garbage garbage = At(address);
      if (garbage.bytes == 0) continue;
      const uint32_t bytes = masks.At(offset, rowBytes);
      if ((garbage.bytes & bytes) != 0 && !visit(Chunk{row, offset, address, bytes}, garbage & bytes)) return;
    }
  }
}

}  // namespace ascend_sim::checker
