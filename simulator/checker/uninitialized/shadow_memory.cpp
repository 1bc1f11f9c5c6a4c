#include "checker/uninitialized/shadow_memory.h"

namespace ascend_sim::checker {
namespace {

// `bytes` is a mask of the 32 bytes from `address`. Calls visit(block, bytes) for each of the one or two blocks that
// they lie in.
template <class Visit>
void SplitByBlock(uint64_t address, uint32_t bytes, Visit&& visit) {
  const uint64_t both = uint64_t{bytes} << (address % kBlockBytes);
  if (static_cast<uint32_t>(both) != 0) visit(address / kBlockBytes, static_cast<uint32_t>(both));
  if (both >> 32 != 0) visit((address / kBlockBytes) + 1, static_cast<uint32_t>(both >> 32));
}

}  // namespace

void ShadowMemory::Reset() {
  std::memset(dirty_, 0xFF, sizeof(dirty_));
  std::fill_n(expanded_, kGroups, false);
  anyPartly_ = false;
  resetAt_ = Now();
}

void ShadowMemory::NoteAdded(Slice<Region> regions) {
  const uint64_t now = Now();
  for (const Region& region : regions) {
    std::fill(addedAt_ + (region.address / kGroupBytes), addedAt_ + ((region.end - 1) / kGroupBytes) + 1, now);
  }
}

bool ShadowMemory::NoneAddedSince(uint64_t time, Slice<Region> regions) const {
  if (time < resetAt_ || !times_.GaveRecently(time)) return false;
  return std::all_of(regions.begin(), regions.end(), [&](const Region& region) {
    return std::all_of(addedAt_ + (region.address / kGroupBytes), addedAt_ + ((region.end - 1) / kGroupBytes) + 1,
                       [&](uint64_t added) { return added < time; });
  });
}

void ShadowMemory::ExpandGroup(uint64_t group) {
  const uint64_t first = group * kGroupBlocks;
  std::fill_n(bytes_ + first, kGroupBlocks, static_cast<uint32_t>(dirty_[group]));
  std::fill_n(partly_ + first, kGroupBlocks, 0);
  std::fill_n(origins_ + first, kGroupBlocks, kNeverWritten);
  expanded_[group] = true;
}

bool ShadowMemory::MayHold(const Region& region) const {
  if (!region.dense) return MayBeNear(region);
  for (uint64_t begin = NextDirty(region.address, region.end); begin < region.end;) {
    if (!expanded_[begin / kGroupBytes]) return true;
    const uint64_t end = std::min(region.end, ((begin / kGroupBytes) + 1) * kGroupBytes);
    const uint64_t last = (end - 1) / kBlockBytes;
    uint32_t any = 0;
    uint32_t bytes = bytes_[begin / kBlockBytes] & ~LowBits(region.address - std::min(region.address, begin));
    for (uint64_t block = begin / kBlockBytes; block != last; bytes = bytes_[++block]) any |= bytes;
    if ((any | (bytes & LowBits(end - (last * kBlockBytes)))) != 0) return true;
    begin = end < region.end ? NextDirty(end, region.end) : end;
  }
  return false;
}

Range ShadowMemory::CleanAround(const Region& region) const {
  const uint64_t block = region.address / kBlockBytes;
  uint64_t group = block / kGroupBlocks;
  uint64_t below = dirty_[group] & ((uint64_t{1} << (block % kGroupBlocks)) - 1);
  while (below == 0 && group != 0) below = dirty_[--group];
  return {(group * kGroupBytes) + (uint64_t{LanesUpToHighest(below)} * kBlockBytes),
          NextDirty(region.address, kUbBytes)};
}

std::optional<Chunk> ShadowMemory::First(const Region& region) const {
  std::optional<Chunk> first;
  if (!MayBeNear(region)) return first;
  if (!region.dense && HasRepeatRows(region)) {
    ForEachRow(region, [&](const RowShape& /*shape*/, uint32_t row, const RowBytes& bytes) {
      uint32_t block = 0;
      while (bytes[block] == 0) ++block;
      first = {row, block * kBlockBytes, AddressOf(region, row, block * kBlockBytes), bytes[block]};
      return false;
    });
    return first;
  }
  Walk(region, [&](Chunk chunk, Garbage garbage) {
    chunk.bytes = garbage.bytes;
    first = chunk;
    return false;
  });
  return first;
}

void ShadowMemory::CleanDirty(const Region& region) {
  if (region.dense) return CleanRange(BoundsOf(region));
  if (!region.masked && region.blockPitch == kBlockBytes && region.rowBytes > 2 * kBlockBytes) {
    return ForEachRange(region, [&](uint64_t address, uint64_t bytes) { CleanRange({address, address + bytes}); });
  }
  Expand(BoundsOf(region));
  if (!region.masked && region.lastRowBytes == region.rowBytes &&
      (region.address | region.pitch | region.rowBytes) % kBlockBytes == 0)
    return CleanBlocks(region);
  if (region.rowBytes <= kBlockBytes && region.lastRowBytes == region.rowBytes) return CleanShortRows(region);
  if (HasRepeatRows(region)) {
    return ForEachRow(region, [&](const RowShape& shape, uint32_t row, const RowBytes& /*bytes*/) {
      PutRow(shape, row, {}, kNeverWritten);
      return true;
    });
  }
  ForEach(region, [&](const Chunk& chunk, Garbage garbage) {
    SplitByBlock(chunk.address, garbage.bytes,
                 [&](uint64_t block, uint32_t bytes) { PutBlock(block, bytes, {}, kNeverWritten); });
  });
}

// Cleans rows of equal length that are at most one block long, such as a reduction's results.
void ShadowMemory::CleanShortRows(const Region& region) {
  const uint32_t enabled = ChunkMasks(region).At(0, region.rowBytes);
  uint64_t address = region.address;
  for (uint32_t rows = region.rows; rows != 0; --rows, address += region.pitch) {
    SplitByBlock(address, enabled, [&](uint64_t block, uint32_t bytes) {
      if ((bytes_[block] & bytes) != 0) PutBlock(block, bytes, {}, kNeverWritten);
    });
  }
}

// Cleans a region that consists of whole blocks.
void ShadowMemory::CleanBlocks(const Region& region) {
  const uint64_t step = region.pitch / kBlockBytes;
  for (uint32_t offset = 0; offset < region.rowBytes; offset += kBlockBytes) {
    uint64_t block = AddressOf(region, 0, offset) / kBlockBytes;
    for (uint32_t rows = region.rows; rows != 0; --rows, block += step) {
      bytes_[block] = partly_[block] = 0;
      dirty_[block / 64] &= ~(uint64_t{1} << (block % 64));
    }
  }
}

void ShadowMemory::CleanRange(Range range) {
  for (uint64_t begin = range.begin; begin < range.end;) {
    const uint64_t group = begin / kGroupBytes;
    const uint64_t end = std::min(range.end, (group + 1) * kGroupBytes);
    if (!expanded_[group] && end - begin == kGroupBytes) {
      dirty_[group] = 0;
    } else if (AnyBit(dirty_, begin / kBlockBytes, (end - 1) / kBlockBytes)) {
      if (!expanded_[group]) ExpandGroup(group);
      CleanWithinGroup({begin, end});
    }
    begin = end;
  }
}

void ShadowMemory::CleanWithinGroup(Range range) {
  const auto clean = [&](uint64_t block, uint32_t bytes) { PutBlock(block, bytes, {}, kNeverWritten); };
  const uint64_t first = (range.begin + kBlockBytes - 1) / kBlockBytes;  // of the whole blocks
  const uint64_t end = range.end / kBlockBytes;
  const uint32_t head = ~LowBits(range.begin % kBlockBytes);
  const uint32_t tail = LowBits(range.end % kBlockBytes);
  if (first > end) return clean(end, head & tail);
  if (head != ~0U) clean(first - 1, head);
  if (tail != 0) clean(end, tail);
  if (first == end) return;
  FillBits<false>(dirty_, first, end);
  std::memset(bytes_ + first, 0, (end - first) * sizeof(uint32_t));
  if (anyPartly_) std::memset(partly_ + first, 0, (end - first) * sizeof(uint32_t));
}

void ShadowMemory::MarkBytes(uint64_t address, uint32_t bytes, Origin origin) {
  SplitByBlock(address, bytes, [&](uint64_t block, uint32_t inBlock) {
    Expand({block * kBlockBytes, (block + 1) * kBlockBytes});
    PutBlock(block, inBlock, {~0U, 0}, origin);
  });
}

void ShadowMemory::MarkBits(uint64_t address, uint8_t bits, Origin origin) {
  Expand({address, address + 1});
  bits_[address] = bits | BitsAt(address);
  anyPartly_ = true;
  PutBlock(address / kBlockBytes, 1U << (address % kBlockBytes), {~0U, bits_[address] == 0xFF ? 0 : ~0U}, origin);
}

void ShadowMemory::PutSpreadRow(const RowShape& shape, uint64_t first, const RowBytes& bytes, Origin origin) {
  for (uint32_t i = 0; i < shape.blocks; ++i) {
    const uint64_t block = first + (uint64_t{i} * shape.blockStep);
    if (((bytes_[block] & shape.enabled[i]) | bytes[i]) != 0) PutBlock(block, shape.enabled[i], {bytes[i], 0}, origin);
  }
}

}  // namespace ascend_sim::checker
