// How a tiling struct declares its fields and the sizes of its buffers.
//
// A kernel has two kinds of memory in the unified buffer:
// - A *buffer* belongs to one component and keeps its contents between calls. It is a field of that component's
//   `...Buffers` struct.
// - *Scratch* is one more buffer, which all components of a pass share as a stack. See Scratch in ../scratch.h.
// A `Size...` function beside each component fills its struct and counts the scratch that it takes.
#pragma once

#include "hardware.h"

namespace ascend_reduce {

// Declares one field with its meaning, which `ascend-reduce plan --tiling` prints. On the host it also declares one
// step of a visit to all fields, which first visits the fields on earlier lines. See op_host/planner/fields.h.
#ifdef __aicore__
#define TILING_FIELD(Type, name, meaning) Type name
#else
template <int kLine>
struct UpToLine : UpToLine<kLine - 1> {};
template <>
struct UpToLine<0> {};
constexpr int kLastTilingLine = 160;

#define TILING_FIELD(Type, name, meaning)                                      \
  static_assert(__LINE__ <= kLastTilingLine, "a visit would miss this field"); \
  template <class Visitor>                                                     \
  void Accept(Visitor& visitor, UpToLine<__LINE__>) const {                    \
    visitor.Visit(*this, UpToLine<__LINE__ - 1>());                            \
    visitor.Field(#name, name, meaning);                                       \
  }                                                                            \
  Type name
#endif

// Every buffer, and everything taken from scratch, is whole repeats. Compare and the transpositions touch whole
// repeats, and Sort32 needs operands that start on one. The limit keeps the sums of absurd sizes from overflowing.
HOST_DEVICE uint32_t Padded(uint64_t bytes) {
  return static_cast<uint32_t>(RoundUp(ScalarMin(bytes, 1U << 24U), kRepeatBytes));
}

struct BufferSize {
  uint32_t bytes;
};

struct DoubleBufferSize {
  uint32_t slotBytes;
};

// Follows a kernel's use of scratch, to find the most that it needs at one time. Like Scratch, it is passed by
// reference to a function whose results stay in scratch.
struct ScratchCount {
  uint32_t taken = 0;
  uint32_t peak = 0;

  // Counts a call that frees its `bytes` when it returns.
  HOST_DEVICE void Borrow(uint64_t bytes) { peak = ScalarMax(peak, taken + Padded(bytes)); }

  HOST_DEVICE void Take(uint64_t bytes) {
    Borrow(bytes);
    taken += Padded(bytes);
  }
};

// The lanes from the first plane of `count` 64-bit elements to the second. An odd number of repeats puts the two
// planes in different banks. That does not matter for short planes, where it would waste the most.
HOST_DEVICE uint32_t PlaneGap(uint32_t count) {
  return count <= 2 * kRepeatWords ? RoundUp(count, kRepeatWords) : RoundUpToOdd(count, kRepeatWords);
}

HOST_DEVICE uint32_t PlanesBytes(uint32_t planes, uint64_t count, uint32_t laneBytes) {
  return Padded(planes == 1 ? count * laneBytes : uint64_t{2} * kWordBytes * PlaneGap(static_cast<uint32_t>(count)));
}

// The bytes of a mask with one bit for each of `count` lanes.
HOST_DEVICE uint32_t MaskBytes(uint64_t count) { return Padded(CeilDiv(count, 8U)); }

}  // namespace ascend_reduce
