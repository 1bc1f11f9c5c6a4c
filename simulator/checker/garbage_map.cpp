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
    if (anyPartly_) std::memset(partly_ + first, 0, count * sizeof(uint32_t));
    std::memset(origins_ + first, kNeverWritten, count);
    from = std::find(to, end, true);
  }
  std::memset(dirty_, 0xFF, sizeof(dirty_));
  std::fill_n(touched_, kGroups, false);
  anyPartly_ = false;
}

void GarbageMap::CleanDirty(const Region& region) {
  if (region.dense || (!region.masked && region.blockPitch == kBlockBytes && region.rowBytes > 2 * kBlockBytes)) {
    return ForEachRun(region, [&](uint64_t address, uint64_t bytes) { CleanRun({address, address + bytes}); });
  }
  ForEach(region, [&](const Chunk& chunk, Garbage garbage) {
    SplitByBlock(chunk.address, garbage.bytes,
                 [&](uint64_t block, uint32_t bytes) { PutBlock(block, bytes, {}, kNeverWritten); });
  });
}

void GarbageMap::CleanRun(Range run) {
  const auto clean = [&](uint64_t block, uint32_t bytes) { PutBlock(block, bytes, {}, kNeverWritten); };
  const uint64_t begin = std::max(run.begin, NextDirty(run.begin, run.end));
  if (begin >= run.end) return;
  const uint64_t first = begin / kBlockBytes;
  const uint64_t last = (run.end - 1) / kBlockBytes;
  const uint32_t head = ~LowBits(begin % kBlockBytes);
  const uint32_t tail = LowBits(run.end - (last * kBlockBytes));
  if (first == last) return clean(first, head & tail);
  clean(first, head);
  clean(last, tail);
  if (first + 1 == last) return;
  FillBits<false>(dirty_, first + 1, last);
  const size_t between = (last - first - 1) * sizeof(uint32_t);
  std::memset(bytes_ + first + 1, 0, between);
  if (anyPartly_) std::memset(partly_ + first + 1, 0, between);
  std::fill(touched_ + (first / kGroupBlocks), touched_ + (last / kGroupBlocks), true);
}

void GarbageMap::MarkBlocks(uint64_t block, uint32_t count, uint64_t step, uint32_t bytes, Origin origin) {
  for (; count != 0; --count, block += step) {
    bytes_[block] |= bytes;
    origins_[block] = origin;
    dirty_[block / 64] |= uint64_t{1} << (block % 64);
  }
}

void GarbageMap::MarkBytes(uint64_t address, uint32_t bytes, Origin origin) {
  SplitByBlock(address, bytes, [&](uint64_t block, uint32_t inBlock) { PutBlock(block, inBlock, {~0U, 0}, origin); });
}

void GarbageMap::MarkBits(uint64_t address, uint8_t bits, Origin origin) {
  bits_[address] = bits | BitsAt(address);
  anyPartly_ = true;
  PutBlock(address / kBlockBytes, 1U << (address % kBlockBytes), {~0U, bits_[address] == 0xFF ? 0 : ~0U}, origin);
}

void GarbageMap::PutRow(const Region& region, uint32_t row, const RowBytes& enabled, const RowBytes& bytes,
                        Origin origin) {
  constexpr uint32_t kCount = RowBytes::kBlocks;
  const uint64_t first = AddressOf(region, row, 0) / kBlockBytes;
  if (region.blockPitch != kBlockBytes || BytesInRow(region, row) < kRepeatBytes) {
    for (uint32_t i = 0; i < kCount; ++i) {
      if (enabled[i] != 0) PutBlock(first + (i * (region.blockPitch / kBlockBytes)), enabled[i], {bytes[i], 0}, origin);
    }
    return;
  }
  const RowBytes now = (RowBytes::Load(bytes_ + first) & ~enabled) | (bytes & enabled);
  now.Store(bytes_ + first);
  if (anyPartly_) (RowBytes::Load(partly_ + first) & ~enabled).Store(partly_ + first);
  if ((bytes & enabled).Any()) std::memset(origins_ + first, origin, kCount);
  now.Any() ? FillBits<true>(dirty_, first, first + kCount) : FillBits<false>(dirty_, first, first + kCount);
  Touch(first);
  Touch(first + kCount - 1);
}

}  // namespace ascend_sim::checker
