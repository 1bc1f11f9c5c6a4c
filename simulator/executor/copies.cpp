#include "executor/copies.h"

#include <cmath>
#include <cstring>

#include "ascend_sim/small_floats.h"
#include "executor/segments.h"

namespace ascend_sim {
namespace {

// From this size on, memmove is faster. It writes whole cache lines without reading them first.
constexpr uint32_t kLongBurstBytes = 2048;

// Returns the result of an atomic write. The documents say that NaN wins an atomic Max or Min only for half. So the
// simulator is pessimistic, and for other types NaN loses.
uint64_t Combine(Atomic atomic, Type type, uint64_t heldBits, uint64_t newBits) {
  constexpr auto kMode = AscendC::RoundMode::CAST_RINT;
  const auto held = FromBits<double>(Convert(Type::kDouble, type, heldBits, kMode));
  const auto incoming = FromBits<double>(Convert(Type::kDouble, type, newBits, kMode));
  if (atomic == Atomic::kAdd) {
    return !IsFloat(type) ? heldBits + newBits : Convert(type, Type::kDouble, ToBits(held + incoming), kMode);
  }
  if (std::isnan(held) || std::isnan(incoming)) return std::isnan(held) == (type == Type::kHalf) ? heldBits : newBits;
  return (incoming > held) == (atomic == Atomic::kMax) ? newBits : heldBits;
}

}  // namespace

void CopyRows(const Instruction& instruction, LocalMemory& memory) {
  const uint32_t bytes = instruction.writes[0].rowBytes;
  const uint32_t size = SizeOf(instruction.type);
  const auto atomic = static_cast<Atomic>(instruction.mode);
  // The routine for short bursts may write a byte before it has read all earlier ones.
  const bool overlaps = instruction.op == Op::kCopyLocal && BoundsOverlap(instruction.writes[0], instruction.reads[0]);
  Work work;
  ForEachSegment<1>(instruction, memory, work, [&](const Work& segment) {
    if (atomic == Atomic::kNone && bytes < kLongBurstBytes && !overlaps) {
      return ActiveRoutines().copy(
          {segment.dst.data, segment.src[0].data, segment.dst.pitch, segment.src[0].pitch,
           segment.src[0].prefetchPitch == 0 ? 0 : segment.src[0].prefetch - segment.src[0].data, segment.rows, bytes,
           bytes, 0, nullptr, 0, 0});
    }
    for (uint32_t row = 0; row < segment.rows; ++row) {
      uint8_t* to = segment.dst.data + (row * segment.dst.pitch);
      const uint8_t* from = segment.src[0].data + (row * segment.src[0].pitch);
      if (atomic == Atomic::kNone) {
        std::memmove(to, from, bytes);
        continue;
      }
      for (uint32_t at = 0; at + size <= bytes; at += size) {
        const uint64_t bits =
            Combine(atomic, instruction.type, LoadElement(to + at, size), LoadElement(from + at, size));
        StoreElement(to + at, bits, size);
      }
    }
  });
}

void WriteElement(const Instruction& instruction, LocalMemory& memory) {
  const Region& element = instruction.writes[0];
  if (element.space == Space::kLocal) memory.PrepareWrite(element, {});
  StoreElement(Writable(element, memory).data, instruction.scalar, element.laneBytes);
}

}  // namespace ascend_sim
