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

GarbageMap::Detail& GarbageMap::Open(uint64_t block) {
  if (!TestBit(dirty_, block) || !TestBit(detailed_, block)) {
    details_[block] = {OfBlock(block).bytes, 0, kNeverWritten};
    SetBit(dirty_, block);
    SetBit(detailed_, block);
  }
  return details_[block];
}

void GarbageMap::CleanInBlock(uint64_t block, uint32_t bytes) {
  if ((OfBlock(block).bytes & ~bytes) == 0) return ClearBit(dirty_, block);
  Detail& detail = Open(block);
  detail.bytes &= ~bytes;
  detail.partly &= ~bytes;
}

void GarbageMap::CleanDirty(const Region& region) {
  if (!region.dense) {
    return ForEach(region, [&](const Chunk& chunk, Garbage garbage) {
      SplitByBlock(chunk.address, garbage.bytes, [&](uint64_t block, uint32_t bytes) { CleanInBlock(block, bytes); });
    });
  }
  const uint64_t first = region.address / kBlockBytes;
  const uint64_t last = (region.end - 1) / kBlockBytes;
  const uint32_t head = ~LowBits(region.address % kBlockBytes);
  const uint32_t tail = LowBits(region.end - (last * kBlockBytes));
  if (first == last) return CleanInBlock(first, head & tail);
  CleanInBlock(first, head);
  CleanInBlock(last, tail);
  if (first + 1 < last) FillBits<false>(dirty_, first + 1, last);
}

void GarbageMap::MarkInBlock(uint64_t block, uint32_t bytes, Origin origin) {
  Detail& detail = Open(block);
  detail = {detail.bytes | bytes, detail.partly & ~bytes, origin};
}

void GarbageMap::MarkBytes(uint64_t address, uint32_t bytes, Origin origin) {
  SplitByBlock(address, bytes, [&](uint64_t block, uint32_t inBlock) { MarkInBlock(block, inBlock, origin); });
}

void GarbageMap::MarkBits(uint64_t address, uint8_t bits, Origin origin) {
  bits |= BitsAt(address);
  const uint32_t byte = 1U << (address % kBlockBytes);
  MarkInBlock(address / kBlockBytes, byte, origin);
  if (bits == 0xFF) return;
  details_[address / kBlockBytes].partly |= byte;
  bits_[address] = bits;
}

}  // namespace ascend_sim::checker
