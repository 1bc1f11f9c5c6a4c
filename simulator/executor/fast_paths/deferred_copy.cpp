#include "executor/fast_paths/deferred_copy.h"

#include <algorithm>
#include <cstring>

#include "support/raw_bytes.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kMinSteppedBytes = 512;  // Reading shorter bursts in place is slower than copying them.

// A Cast to a floating-point type is monotonic: it may round, but it never swaps two values, and NaN stays NaN. A Cast
// to an integer type is not, because it turns NaN into 0. Routines::best has the source types that this lets through.
bool IsMonotonicCast(const Instruction& instruction) {
  const Type from = instruction.sourceType;
  const bool widens = SizeOf(instruction.type) > SizeOf(from);
  return instruction.op == Op::kCast && IsFloat(instruction.type) &&
         (widens || (from == Type::kInt32 && instruction.type == Type::kFloat));
}

}  // namespace

Conversion Conversion::Of(const Instruction& instruction, Routine routine, bool shortcuts) {
  const uint8_t laneBytes = instruction.writes[0].laneBytes;
  return {routine,
          instruction.scalar,
          instruction.mode,
          laneBytes,
          static_cast<uint8_t>(laneBytes > instruction.reads[0].laneBytes),
          instruction.sourceType,
          instruction.type,
          IsMonotonicCast(instruction),
          shortcuts};
}

void Conversion::ApplyToRun(const uint8_t* from, ptrdiff_t ahead, uint32_t bytes, uint8_t* into) const {
  const ptrdiff_t step = kRepeatBytes >> growth;
  const uint32_t rows = bytes / kRepeatBytes;
  View view{const_cast<uint8_t*>(from), step, kBlockBytes, from + ahead, step};
  if (rows != 0) Apply(view, rows, kRepeatBytes, into);
  view.data += rows * step;
  if (bytes % kRepeatBytes != 0) Apply(view, 1, bytes % kRepeatBytes, into + (size_t{rows} * kRepeatBytes));
}

DeferredCopy DeferredCopy::OfCopy(const Instruction& copy) {
  const Region& to = copy.writes[0];
  const Region& from = copy.reads[0];
  const bool joined = to.rows == 1 || (to.dense && from.dense && from.rowBytes == to.rowBytes);
  DeferredCopy result;
  result.source = result.firstElement = reinterpret_cast<const uint8_t*>(from.address);
  result.sourcePitch = from.pitch;
  result.padValue = copy.scalar;
  result.begin = static_cast<uint32_t>(to.address);
  result.end = static_cast<uint32_t>(to.end);
  result.pitch = joined ? 0 : static_cast<uint32_t>(to.pitch);
  result.dataBytes = from.rowBytes * (joined ? to.rows : 1);
  result.paddedBytes = to.rowBytes * (joined ? to.rows : 1);
  result.leftPadBytes = copy.leftPadBytes;
  result.padBytes = PadBytes(copy.type);
  result.padding = copy.padding;
  return result;
}

DeferredCopy DeferredCopy::OfConversion(const Instruction& instruction, const Conversion& conversion, const View& view,
                                        const Segment& segment) {
  const Region& dst = instruction.writes[0];
  const Region& src = instruction.reads[0];
  const uint32_t whole = dst.rows - (dst.lastRowBytes == kRepeatBytes ? 0 : 1);
  const uint32_t rows = std::min(segment.rows, whole);
  const uint32_t bursts = std::min(segment.again + 1, whole / rows);
  DeferredCopy result;
  result.source = view.data;
  result.begin = static_cast<uint32_t>(dst.address);
  result.end = result.begin + (bursts * rows * kRepeatBytes);
  if (view.pitch != static_cast<ptrdiff_t>(src.pitch)) {  // Each row of the source is in a burst of its own.
    result.pitch = kRepeatBytes;
    result.sourcePitch = view.pitch;
  } else if (bursts > 1) {
    result.pitch = rows * kRepeatBytes;
    result.sourcePitch = (rows * src.pitch) + segment.skip;
  }
  result.dataBytes = result.paddedBytes = result.pitch != 0 ? result.pitch : rows * kRepeatBytes;
  result.conversion = conversion;
  return result;
}

DeferredCopy DeferredCopy::ConvertGapsNow(uint8_t* bytes, const Conversion& by, uint32_t bursts, uint32_t sourceEnd,
                                          uint32_t dst) const {
  const uint32_t wholeBlocks = dataBytes / kBlockBytes * kBlockBytes;
  for (uint32_t burst = 0; burst < bursts; ++burst) {
    const uint32_t from = begin + (burst * pitch) + wholeBlocks;
    const uint32_t to = burst + 1 < bursts ? begin + ((burst + 1) * pitch) : sourceEnd;
    for (uint32_t at = wholeBlocks; at < paddedBytes; at += kBlockBytes) CopyPieceNow(bytes, from + at - wholeBlocks);
    by.ApplyToRun(bytes + from, 0, (to - from) << by.growth, bytes + dst + ((from - begin) << by.growth));
  }
  DeferredCopy result;
  result.source = source;
  result.sourcePitch = sourcePitch;
  result.pitch = pitch << by.growth;
  result.dataBytes = result.paddedBytes = dataBytes << by.growth;
  result.begin = dst;
  result.end = dst + ((bursts - 1) * result.pitch) + result.dataBytes;
  result.conversion = by;
  return result;
}

// Returns the distance from a byte that is being read to the byte that should be prefetched.
ptrdiff_t DeferredCopy::PrefetchDistance() const {
  if (pitch == 0) return kPrefetchBytes;
  return static_cast<ptrdiff_t>(sourcePitch * (((kPrefetchBytes - 1) / std::max(SourceBytes(), 128U)) + 1));
}

bool DeferredCopy::KeepBefore(uint32_t at) {
  end = at;
  if (pitch == 0) {
    paddedBytes = at - begin;
    dataBytes = std::min(dataBytes, paddedBytes);
  } else if (at > begin) {
    end -= pitch - paddedBytes;
  }
  return at > begin;
}

bool DeferredCopy::KeepFrom(uint32_t at) {
  if (at >= end) return false;
  const uint32_t cut = at - begin;
  if (pitch == 0) {
    const uint32_t data = std::min(cut, dataBytes);
    source += data >> conversion.growth;
    dataBytes -= data;
    paddedBytes -= cut;
  } else {
    source += cut / pitch * sourcePitch;
  }
  begin = at;
  return true;
}

bool DeferredCopy::TryAlias(const Region& region, uint32_t row, View& view, Segment& segment) const {
  const auto offset = static_cast<uint32_t>(region.address + (row * region.pitch) - begin);
  const uint32_t burst = pitch == 0 ? 0 : offset / pitch;
  const uint32_t within = offset - (burst * pitch);
  const uint32_t left = region.rows - row;
  const uint64_t reach = RowExtent(left == 1 ? region.lastRowBytes : region.rowBytes, region.blockPitch);
  if (within + reach > dataBytes) return false;
  const auto step = static_cast<uint32_t>(region.pitch);
  ptrdiff_t sourceStep = view.pitch >> conversion.growth;
  ptrdiff_t ahead = PrefetchDistance();
  if (region.end > begin + offset - within + dataBytes) {
    if (pitch != 0 && step % pitch == 0) {  // Each row of the region lies in a different burst.
      segment.rows = std::min(left, ((end - begin - offset - 1) / step) + 1);
      sourceStep = static_cast<ptrdiff_t>(step / pitch * sourcePitch);
      ahead = sourceStep * (kPrefetchBytes / kRepeatBytes);
    } else {
      if (pitch != 0 && dataBytes < kMinSteppedBytes) return false;
      segment.rows = std::min(left, static_cast<uint32_t>((dataBytes - within - reach) / step) + 1);
      if (segment.rows * step == pitch) {
        segment.again = (end - begin - offset - 1) / pitch;
        segment.skip = static_cast<ptrdiff_t>(sourcePitch - (pitch >> conversion.growth));
      }
    }
  }
  view.data = const_cast<uint8_t*>(source) + (burst * sourcePitch) + (within >> conversion.growth);
  view.pitch = sourceStep;
  if (Converts()) segment.conversion = &conversion;
  if (region.dense || !IsNearlyContiguous()) PrefetchAlong(view, ahead);
  return true;
}

void DeferredCopy::CopyNow(uint8_t* bytes, uint32_t from, uint32_t to) const {
  DeferredCopy part = *this;
  if (!part.KeepFrom(from) || (to < end && !part.KeepBefore(to))) return;
  const ptrdiff_t ahead = PrefetchDistance();
  if (Converts()) {
    for (uint32_t at = part.begin; at < part.end; at += std::max(pitch, part.dataBytes), part.source += sourcePitch)
      conversion.ApplyToRun(part.source, ahead, part.dataBytes, bytes + at);
    return;
  }
  BurstWork work = {bytes + part.begin,
                    part.source,
                    pitch,
                    static_cast<ptrdiff_t>(sourcePitch),
                    ahead,
                    part.Bursts(),
                    part.dataBytes,
                    part.paddedBytes,
                    leftPadBytes,
                    reinterpret_cast<const uint8_t*>(&padValue),
                    0,
                    padBytes};
  if (padding == Padding::kFirstElement) {
    work.pad = pitch == 0 ? firstElement : part.source;
    work.padPitch = work.srcPitch;
  } else if (padding == Padding::kGarbage) {
    work.pad = reinterpret_cast<const uint8_t*>(&kGarbageWord);
    work.padBytes = sizeof(uint32_t);
  }
  ActiveRoutines().copy(work);
}

// Copies the smallest part of one burst that contains `address`.
void DeferredCopy::CopyPieceNow(uint8_t* bytes, uint32_t address) const {
  DeferredCopy burst = *this;
  if (pitch != 0) {
    const uint32_t start = PieceStart(address);
    if (address >= start + paddedBytes) return;
    burst.KeepFrom(start);
    burst.firstElement = burst.source;
    burst.pitch = 0;
    burst.end = start + paddedBytes;
  }
  burst.CopyNow(bytes, burst.PieceStart(address), burst.PieceStart(address) + burst.PieceBytes());
}

void DeferredCopy::CopyBlocksNow(uint8_t* bytes, uint64_t base, const uint8_t* offsets, uint32_t count) const {
  // The stores below cannot change a local copy, so the compiler keeps it in registers.
  const DeferredCopy is = *this;
  // Multiplying by this and shifting right by 40 divides by `pitch`. It is exact for offsets below 2^20.
  const uint64_t reciprocal = pitch == 0 ? 0 : ((uint64_t{1} << 40) / pitch) + 1;
  const uint32_t plainBytes = Converts() ? 0 : dataBytes;
  const uint32_t pieceBytes = Converts() ? kRepeatBytes : kBlockBytes;
  uint64_t lastPiece = UINT64_MAX;
  for (uint32_t lane = 0; lane < count; ++lane) {
    const uint64_t address = (base + LoadElement(offsets + (size_t{4} * lane), 4)) / kBlockBytes * kBlockBytes;
    const uint64_t offset = address - is.begin;
    if (offset >= is.end - is.begin) continue;
    const uint64_t burst = offset * reciprocal >> 40;
    const uint64_t within = offset - (burst * is.pitch);
    if (within + kBlockBytes <= plainBytes) {
      std::memcpy(bytes + address, is.source + (burst * is.sourcePitch) + within, kBlockBytes);
    } else if (const uint64_t piece = offset - (within % pieceBytes); piece != lastPiece) {
      CopyPieceNow(bytes, static_cast<uint32_t>(address));
      lastPiece = piece;
    }
  }
}

}  // namespace ascend_sim
