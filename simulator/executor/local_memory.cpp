#include "executor/local_memory.h"

#include <algorithm>

namespace ascend_sim {
namespace {

// A copy below the first size is made at once, because tracking it would cost more. The second size applies to a copy
// at the input's end, of which only the last part must be made at once.
constexpr uint32_t kMinDeferredBytes = 512;
constexpr uint32_t kMinSplitBytes = 8192;

}  // namespace

void LocalMemory::FetchBlocks(const Region& span, uint64_t base, const uint8_t* offsets, uint32_t count) {
  for (uint32_t i = 0; i < deferred_; ++i) {
    const DeferredCopy& copy = copies_[i];
    if (span.address < copy.end && copy.begin < span.end) copy.CopyBlocksNow(bytes_, base, offsets, count);
  }
}

void LocalMemory::Materialize(uint64_t begin, uint64_t end) {
  for (uint32_t i = deferred_; i-- > 0;) {
    DeferredCopy& copy = copies_[i];
    if (begin >= copy.end || copy.begin >= end) continue;
    // A deferred copy cannot have a hole. So the longer of the parts before and after [begin, end) stays deferred, and
    // the rest is copied now.
    const uint32_t from = copy.PieceStart(std::max<uint64_t>(begin, copy.begin));
    const uint32_t to = end >= copy.end ? copy.end : copy.PieceStart(end - 1) + copy.PieceBytes();
    const bool keepHead = to >= copy.end || from - copy.begin > copy.end - to;
    const uint32_t first = keepHead ? from : copy.begin;
    const uint32_t beyond = keepHead ? copy.end : to;
    copy.CopyNow(bytes_, first, beyond);
    const bool mostOfIt = 2 * (beyond - first) >= std::max(copy.end - copy.begin, kMinDeferredConversionBytes);
    if (copy.Converts() && mostOfIt) defersConversions_ = false;
    if (!(keepHead ? copy.KeepBefore(from) : copy.KeepFrom(to))) RemoveDeferred(i);
  }
}

// Bytes that are overwritten without being read never have to be copied. So this drops the start or the end of each
// deferred copy that `region` covers, and materialises whatever else it overlaps.
void LocalMemory::InvalidateForWrite(const Region& region, Slice<Region> reads) {
  const bool read =
      std::any_of(reads.begin(), reads.end(), [&](const Region& one) { return BoundsOverlap(one, region); });
  for (uint32_t i = deferred_; i-- > 0 && !read;) {
    DeferredCopy& copy = copies_[i];
    if (region.address > copy.begin && region.end >= copy.end && region.dense) {
      const uint32_t firstCovered = copy.PieceStart(region.address + copy.PieceBytes() - 1);
      if (firstCovered < copy.end) copy.KeepBefore(firstCovered);
    }
    if (region.address > copy.begin || region.end <= copy.begin) continue;
    const bool sameBursts = region.address == copy.begin && region.pitch == copy.pitch && !region.masked &&
                            region.blockPitch == kBlockBytes && region.lastRowBytes >= copy.paddedBytes;
    if (!region.dense && !sameBursts) continue;
    if (region.end >= copy.end) {
      RemoveDeferred(i);
    } else if (!copy.KeepFrom(copy.PieceStart(region.end + (sameBursts ? copy.pitch - copy.paddedBytes : 0)))) {
      RemoveDeferred(i);
    }
  }
  Materialize(region.address, region.end);
}

void LocalMemory::ResolveDeferred(const Region& region, uint32_t row, View& view, Segment& segment, bool mayConvert) {
  const uint64_t start = region.address + (row * region.pitch);
  for (uint32_t i = 0; i < deferred_; ++i) {
    if (start < copies_[i].begin || start >= copies_[i].end) continue;
    if ((mayConvert || !copies_[i].Converts()) && copies_[i].TryAlias(region, row, view, segment)) return;
  }
  Materialized(start, region.end);
}

uint64_t LocalMemory::Element(const Region& region) {
  View view{reinterpret_cast<uint8_t*>(region.address), 0, 0, nullptr, 0};
  Segment unused;
  if (region.space == Space::kLocal) Resolve(region, 0, view, unused, false);
  return LoadElement(view.data, region.laneBytes);
}

void LocalMemory::AddDeferred(const DeferredCopy& copy) {
  spanBegin_ = deferred_ == 0 ? copy.begin : std::min<uint64_t>(spanBegin_, copy.begin);
  spanEnd_ = std::max<uint64_t>(deferred_ == 0 ? 0 : spanEnd_, copy.end);
  copies_[deferred_++] = copy;
  converts_ = converts_ || copy.Converts();
}

// Handles a conversion that runs across the bursts of a copy whose repeats do not line up with those bursts. Returns
// false if its source is not such a copy.
bool LocalMemory::ConvertBursts(const Region& dst, const Region& src, const Conversion& conversion) {
  const auto* const found =
      std::find_if(copies_, copies_ + deferred_, [&](const auto& copy) { return copy.begin == src.address; });
  if (found == copies_ + deferred_ || found->pitch == 0 || found->Converts()) return false;
  const DeferredCopy copy = *found;
  const bool linesUp = copy.dataBytes == copy.pitch && copy.pitch % src.pitch == 0;
  const auto end = static_cast<uint32_t>(src.end);
  if (linesUp || copy.dataBytes < kMinDeferredBytes || end < copy.begin + copy.dataBytes) return false;
  const uint32_t bursts = std::min(copy.Bursts(), ((end - copy.begin - copy.dataBytes) / copy.pitch) + 1);
  const uint32_t rest = copy.begin + ((bursts - 1) * copy.pitch) + copy.paddedBytes;
  if (rest < end) Materialized(rest, end);
  const DeferredCopy converted =
      copy.ConvertGapsNow(bytes_, conversion, bursts, end, static_cast<uint32_t>(dst.address));
  if (defersConversions_ && deferred_ < kMaxDeferred) {
    AddDeferred(converted);
  } else {
    converted.CopyNow(bytes_, converted.begin, converted.end);
  }
  return true;
}

uint32_t LocalMemory::DeferConversion(const Instruction& instruction, Routine routine) {
  const Region& dst = instruction.writes[0];
  const Region& src = instruction.reads[0];
  const uint32_t growth = dst.laneBytes > src.laneBytes ? 1 : 0;
  const bool flat = dst.dense && dst.rowBytes == kRepeatBytes && dst.pitch == kRepeatBytes && src.dense &&
                    src.rowBytes == kRepeatBytes >> growth && src.pitch == src.rowBytes;
  if (!flat || !fastPaths_.deferredConversions || !OverlapsDeferred(src.address, src.address + 1) ||
      BoundsOverlap(dst, src))
    return 0;
  PrepareWrite(dst, {});
  const Conversion conversion = Conversion::Of(instruction, routine, fastPaths_.simdShortcuts);
  if (ConvertBursts(dst, src, conversion)) return dst.rows;
  if (!defersConversions_) return 0;
  View view;
  Segment segment;
  Resolve(src, 0, view, segment, false);
  if (Contains(view) || deferred_ == kMaxDeferred) return 0;
  const DeferredCopy copy = DeferredCopy::OfConversion(instruction, conversion, view, segment);
  if (copy.end - copy.begin < kMinDeferredConversionBytes) return 0;
  AddDeferred(copy);
  return (copy.end - copy.begin) / kRepeatBytes;
}

void LocalMemory::CopyIn(const Instruction& instruction) {
  const Region& from = instruction.reads[0];
  const DeferredCopy copy = DeferredCopy::OfCopy(instruction);
  PrepareWrite(instruction.writes[0], {});
  const Allocation& input = allocations_[from.allocation];
  if (fastPaths_.prefetch && (copy.dataBytes >= kMinDeferredBytes || copy.pitch != 0)) prefetcher_.OnCopy(copy, input);
  // Routines may read a little beyond their operands. At the end of the input that is not safe, so the last bytes are
  // always copied.
  const bool last = from.end + kOverreadBytes > reinterpret_cast<uint64_t>(input.data) + input.bytes;
  if (!fastPaths_.deferredCopies || input.role != Role::kInput || copy.leftPadBytes != 0 ||
      copy.end - copy.begin < (last ? kMinSplitBytes : kMinDeferredBytes) || deferred_ == kMaxDeferred) {
    return copy.CopyNow(bytes_, copy.begin, copy.end);
  }
  AddDeferred(copy);
  if (last) {
    const uint32_t lastBursts = copy.pitch * static_cast<uint32_t>(kOverreadBytes / std::max<uint64_t>(from.pitch, 1));
    const uint32_t tail = (copy.pitch == 0 ? 4 * kBlockBytes : lastBursts + copy.paddedBytes);
    Materialize(copy.end - std::min(tail, copy.end - copy.begin), copy.end);
  }
}

}  // namespace ascend_sim
