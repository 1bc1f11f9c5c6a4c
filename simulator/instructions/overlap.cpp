// Checks the hardware's rules for a destination that shares memory with a source. They apply to whole blocks.
#include <algorithm>
#include <bitset>

#include "instructions/call.h"

namespace ascend_sim {
namespace {

using Blocks = std::bitset<kUbBytes / kBlockBytes>;

constexpr const char* kHelp =
    "write to another buffer. Only Max(acc, x, acc) and its kin may accumulate across repeats, "
    "with repeat stride 0, on half, float or int32.";

// Calls visit(block) for each block that a row touches.
template <class Visit>
void ForEachBlock(const Region& region, uint32_t row, Visit&& visit) {
  const uint64_t start = region.address + (row * region.pitch);
  const uint32_t bytes = row + 1 == region.rows ? region.lastRowBytes : region.rowBytes;
  const uint32_t perBlock = kBlockBytes / region.laneBytes;
  for (uint32_t block = 0; block * kBlockBytes < bytes; ++block) {
    if (region.masked && (region.mask >> (block * perBlock) & FirstLanes(perBlock)) == 0) continue;
    visit((start + (uint64_t{block} * region.blockPitch)) / kBlockBytes);
  }
}

// Whether two regions alternate in memory without sharing a block, as two groups of columns of one tile do:
//
//   row 0: a a a b b    row 1: a a a b b    ...
bool Interleaved(const Region& a, const Region& b) {
  if (a.pitch != b.pitch || a.pitch == 0) return false;
  if (a.blockPitch == b.blockPitch && a.blockPitch > kBlockBytes && a.pitch % a.blockPitch == 0 &&
      a.address % a.blockPitch / kBlockBytes != b.address % b.blockPitch / kBlockBytes) {
    return true;  // Single blocks of a and b alternate.
  }
  const uint64_t distance = (b.address + (a.pitch * kUbBytes) - a.address) % a.pitch;
  return distance >= RowExtent(a.rowBytes, a.blockPitch) && distance + RowExtent(b.rowBytes, b.blockPitch) <= a.pitch;
}

// Recognises the common legal overlaps, without visiting single blocks.
bool IsSimpleLegalOverlap(const Region& dst, const Region& src) {
  const uint64_t reach = RowExtent(dst.rowBytes, dst.blockPitch);
  const bool sameStart = dst.address == src.address && dst.blockPitch == src.blockPitch && dst.rowBytes <= src.rowBytes;
  const bool trails = dst.address + reach <= src.address;
  const bool staysBehind = dst.rows == 1 || (dst.pitch <= src.pitch && (trails || reach <= src.pitch));
  return ((sameStart || trails) && staysBehind) || Interleaved(dst, src);
}

struct PartialOverlap {
  uint32_t row;
  uint64_t address;
};

// Returns the first block that a row both reads and writes, unless that row works exactly in place.
std::optional<PartialOverlap> FindPartialOverlap(const Region& dst, const Region& src) {
  std::optional<PartialOverlap> found;
  for (uint32_t row = 0; row < dst.rows && !found; ++row) {
    const bool sameStart = dst.address + (row * dst.pitch) == src.address + (row * src.pitch);
    if (sameStart && dst.rowBytes <= src.rowBytes && (dst.blockPitch == src.blockPitch || dst.rowBytes <= kBlockBytes))
      continue;
    ForEachBlock(dst, row, [&](size_t written) {
      ForEachBlock(src, row, [&](size_t read) {
        if (read == written && !found) found = {row, read * kBlockBytes};
      });
    });
  }
  return found;
}

}  // namespace

std::optional<uint64_t> SharedBlock(const Region& dst, const Region& src) {
  if (Interleaved(dst, src)) return std::nullopt;
  Blocks written;
  for (uint32_t row = 0; row < dst.rows; ++row) ForEachBlock(dst, row, [&](size_t block) { written.set(block); });
  std::optional<uint64_t> shared;
  for (uint32_t row = 0; row < src.rows && !shared; ++row) {
    ForEachBlock(src, row, [&](size_t block) {
      if (written[block] && !shared) shared = block * kBlockBytes;
    });
  }
  return shared;
}

void InstructionBuilder::RequireNoSharedBlock(const Region& dst, const Region& src) const {
  if (const std::optional<uint64_t> block = SharedBlock(dst, src)) {
    Fail(FaultKind::kBadParameter, "the destination overlaps a source", "this call cannot work in place.",
         core.DescribeLocal(*block, *block + kBlockBytes));
  }
}

void InstructionBuilder::RequireSameOrApart(const Region& dst, const Region& src, bool acrossRepeats) const {
  if (IsSimpleLegalOverlap(dst, src)) return;
  if (const std::optional<PartialOverlap> overlap = FindPartialOverlap(dst, src)) {
    Fail(FaultKind::kBadParameter, Text("in repeat ", overlap->row, " the destination overlaps a source in part"),
         kHelp, core.DescribeLocal(overlap->address, overlap->address + kBlockBytes));
  }
  if (acrossRepeats) RequireNoReadOfEarlierRepeat({&dst, 1}, {&src, 1});
}

bool InstructionBuilder::WarnOfPartialOverlap(const Region& dst, const Region& src) {
  if (IsSimpleLegalOverlap(dst, src)) return false;
  RequireNoReadOfEarlierRepeat({&dst, 1}, {&src, 1});
  if (!FindPartialOverlap(dst, src)) return false;
  cacheKey_ = nullptr;
  core.Warn(FaultKind::kBadParameter, instruction.op, instruction.site,
            Text("a repeat of ", Info(instruction.op).name, " overwrites a part of its own source"),
            "the vendor's documents say that the result may be wrong, but its kernels do it; to be safe, write to "
            "another buffer.");
  return true;
}

void InstructionBuilder::RequireNoReadOfEarlierRepeat(Slice<Region> writes, Slice<Region> reads) const {
  Blocks written;
  for (uint32_t row = 0; row < writes[0].rows; ++row) {
    for (const Region& src : reads) {
      ForEachBlock(src, row, [&](size_t block) {
        if (!written[block]) return;
        Fail(FaultKind::kBadParameter, Text("repeat ", row, " reads what an earlier repeat wrote"), kHelp,
             core.DescribeLocal(block * kBlockBytes, (block + 1) * kBlockBytes));
      });
    }
    for (const Region& dst : writes) ForEachBlock(dst, row, [&](size_t block) { written.set(block); });
  }
}

}  // namespace ascend_sim
