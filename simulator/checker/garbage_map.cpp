#include "checker/garbage_map.h"

namespace ascend_sim::checker {
namespace {

// Calls visit(block, bytes) for the one or two blocks that a mask of 32 bytes from `address` falls in.
template <class Visit>
void SplitByBlock(uint64_t address, uint32_t bytes, Visit&& visit) {
  const uint64_t both = uint64_t{bytes} << (address % kBlockBytes);
  if (static_cast<uint32_t>(both) != 0) visit(address / kBlockBytes, static_cast<uint32_t>(both));
  if (both >> 32 != 0) visit((address / kBlockBytes) + 1, static_cast<uint32_t>(both >> 32));
}

}  // namespace

GarbageMap::GarbageMap() { std::fill_n(touched_, kGroups, true); }

void GarbageMap::Reset() {
  const bool* const end = touched_ + kGroups;
  for (const bool* from = std::find(+touched_, touched_ + kGroups, true); from != end;) {
    const bool* to = std::find(from, end, false);
    const size_t first = (from - touched_) * kGroupBlocks;
    const size_t count = (to - from) * kGroupBlocks;
    std::memset(bytes_ + first, 0xFF, count * sizeof(uint32_t));
    std::memset(partly_ + first, 0, count * sizeof(uint32_t));
    std::memset(origins_ + first, kNeverWritten, count);
    from = std::find(to, end, true);
  }
  std::memset(dirty_, 0xFF, sizeof(dirty_));
  std::fill_n(touched_, kGroups, false);
}

void GarbageMap::CleanDirty(const Region& region) {
  const auto clean = [&](uint64_t block, uint32_t bytes) { PutBlock(block, bytes, {}, kNeverWritten); };
  if (!region.dense) {
    return ForEach(region,
                   [&](const Chunk& chunk, Garbage garbage) { SplitByBlock(chunk.address, garbage.bytes, clean); });
  }
  const uint64_t begin = std::max(region.address, NextDirty(region.address, region.end));
  const uint64_t first = begin / kBlockBytes;
  const uint64_t last = (region.end - 1) / kBlockBytes;
  const uint32_t head = ~LowBits(begin % kBlockBytes);
  const uint32_t tail = LowBits(region.end - (last * kBlockBytes));
  if (first == last) return clean(first, head & tail);
  clean(first, head);
  clean(last, tail);
  if (first + 1 == last) return;
  FillBits<false>(dirty_, first + 1, last);
  std::fill(bytes_ + first + 1, bytes_ + last, 0);
  std::fill(partly_ + first + 1, partly_ + last, 0);
  std::fill(touched_ + (first / kGroupBlocks), touched_ + (last / kGroupBlocks), true);
}

void GarbageMap::MarkBytes(uint64_t address, uint32_t bytes, Origin origin) {
  SplitByBlock(address, bytes, [&](uint64_t block, uint32_t inBlock) { PutBlock(block, inBlock, {~0U, 0}, origin); });
}

void GarbageMap::MarkBits(uint64_t address, uint8_t bits, Origin origin) {
  bits_[address] = bits | BitsAt(address);
  PutBlock(address / kBlockBytes, 1U << (address % kBlockBytes), {~0U, bits_[address] == 0xFF ? 0 : ~0U}, origin);
}

void GarbageMap::PutRow(const Region& region, uint32_t row, const RowBytes& enabled, const RowBytes& bytes,
                        Origin origin) {
  constexpr uint32_t kCount = std::tuple_size_v<RowBytes>;
  const uint64_t first = AddressOf(region, row, 0) / kBlockBytes;
  if (region.blockPitch != kBlockBytes || BytesInRow(region, row) < kRepeatBytes) {
    for (uint32_t i = 0; i < kCount; ++i) {
      if (enabled[i] != 0) PutBlock(first + (i * (region.blockPitch / kBlockBytes)), enabled[i], {bytes[i], 0}, origin);
    }
    return;
  }
  RowBytes now;
  RowBytes partly;
  std::memcpy(now.data(), bytes_ + first, sizeof(now));
  std::memcpy(partly.data(), partly_ + first, sizeof(partly));
  uint32_t added = 0;
  uint32_t any = 0;
  for (uint32_t i = 0; i < kCount; ++i) {
    now[i] = (now[i] & ~enabled[i]) | (bytes[i] & enabled[i]);
    partly[i] &= ~enabled[i];
    added |= bytes[i] & enabled[i];
    any |= now[i];
  }
  std::memcpy(bytes_ + first, now.data(), sizeof(now));
  std::memcpy(partly_ + first, partly.data(), sizeof(partly));
  if (added != 0) std::memset(origins_ + first, origin, kCount);
  any != 0 ? FillBits<true>(dirty_, first, first + kCount) : FillBits<false>(dirty_, first, first + kCount);
  Touch(first);
  Touch(first + kCount - 1);
}

void GarbageMap::PutWords(uint64_t address, uint32_t enabled, const uint64_t* words, uint32_t count, Origin origin) {
  Garbage garbage;
  for (uint32_t i = 0; i < count; ++i) {
    uint8_t* at = bits_ + address + (size_t{8} * i);
    const uint64_t mask = enabled == ~0U ? ~uint64_t{0} : SpreadToBytes(enabled >> (8 * i));
    const uint64_t word = (LoadWord(at) & ~mask) | (words[i] & mask);
    std::memcpy(at, &word, sizeof(word));
    garbage.bytes |= NonzeroBytes(words[i]) << (8 * i);
    garbage.partly |= NonzeroBytes(~words[i]) << (8 * i);
  }
  const uint32_t shift = address % kBlockBytes;
  PutBlock(address / kBlockBytes, (enabled & LowBits(uint64_t{8} * count)) << shift,
           {garbage.bytes << shift, (garbage.bytes & garbage.partly) << shift}, origin);
}

}  // namespace ascend_sim::checker
