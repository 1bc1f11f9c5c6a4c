// The names and conventions that all kernels share.
//
// The vector pipe does not order its own instructions, so a barrier must stand between two that touch the same bytes.
// A function ends with such a barrier, so that its caller may use its results at once. A comment that starts with
// "Sync:" states every exception, and everything that concerns the other pipes.
#pragma once

// No kernel here gives its tensors a shape. The vendor's guide says to define this first, so that each tensor takes 64
// bytes less of the 32 KiB stack.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 0
#endif

#include "kernel_operator.h"
#include "shared/element_info.h"
#include "shared/tiling_field.h"

namespace ascend_reduce::kernel {

using namespace AscendC;

using Bytes = LocalTensor<uint8_t>;
using Ints = LocalTensor<int32_t>;
using Floats = LocalTensor<float>;

template <class Lane>
constexpr uint32_t kBlockLanes = kBlockBytes / sizeof(Lane);
template <class Lane>
constexpr uint32_t kRepeatLanes = kRepeatBytes / sizeof(Lane);

template <bool kFirst, class First, class Second>
struct ConditionalType {
  using Type = First;
};
template <class First, class Second>
struct ConditionalType<false, First, Second> {
  using Type = Second;
};
template <bool kFirst, class First, class Second>
using Conditional = typename ConditionalType<kFirst, First, Second>::Type;

// The integer type and the float type of the same width as a lane of 16 or 32 bits.
template <class Lane>
using BitsOf = Conditional<sizeof(Lane) == 2, int16_t, int32_t>;
template <class Lane>
using FloatOf = Conditional<sizeof(Lane) == 2, half, float>;

template <class T>
constexpr ElementInfo kInfo{};
#define ASCEND_REDUCE_INFO(Type, code, kind, bytes) \
  template <>                                       \
  inline constexpr ElementInfo kInfo<Type>{NumberKind::kind, bytes};
ASCEND_REDUCE_ELEMENT_TYPES(ASCEND_REDUCE_INFO)
#undef ASCEND_REDUCE_INFO

template <class Lane>
constexpr bool kIsFloat = !kInfo<Lane>.IsInteger();

template <class To, class From>
__aicore__ inline LocalTensor<To> As(const LocalTensor<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

__aicore__ inline float FloatFromBits(int32_t bits) {
  union {
    int32_t bits;
    float value;
  } both{bits};
  return both.value;
}

__aicore__ inline bool IsNan(float value) { return !(value <= 0 || value > 0); }

// Rows that start `pitch` lanes apart. A source with a pitch of 0 is one row, repeated.
template <class Lane>
struct Rows {
  LocalTensor<Lane> data;
  uint32_t pitch;

  // The same rows, from lane `lane` on.
  __aicore__ Rows From(uint32_t lane) const { return {data[lane], pitch}; }
  __aicore__ LocalTensor<Lane> Row(uint32_t row) const { return data[row * pitch]; }
  __aicore__ uint32_t PitchBlocks() const { return pitch / kBlockLanes<Lane>; }
};

// One array of lanes or, for 64-bit elements, two: the low words, and `gap` lanes later the high words.
template <class Lane>
struct Planes {
  LocalTensor<Lane> low;
  uint32_t gap = 0;

  __aicore__ LocalTensor<Lane> operator[](uint32_t plane) const { return low[plane * gap]; }
  __aicore__ Planes From(uint32_t lane) const { return {low[lane], gap}; }
};

// The lanes of a repeat that an instruction works on, with one bit for each.
struct LaneSelection {
  uint64_t bits[2];
};

constexpr uint64_t kAllLanes = ~uint64_t{0};
constexpr uint64_t kOddLanes = 0xAAAAAAAAAAAAAAAA;  // Among 64-bit elements, these are the high words.

// The lowest `count` bits of a word, for any count.
__aicore__ inline uint64_t BitsBelow(int32_t count) {
  return count <= 0 ? 0 : count >= 64 ? kAllLanes : (uint64_t{1} << count) - 1;
}

// Those of the lanes [begin, end) that `pattern` has. `begin` is less than 64.
__aicore__ inline LaneSelection LaneRange(int32_t begin, int32_t end, uint64_t pattern = kAllLanes) {
  return {{BitsBelow(end) & ~BitsBelow(begin) & pattern, BitsBelow(end - 64) & pattern}};
}

}  // namespace ascend_reduce::kernel

// For the event A_B: later work on pipe B starts after all earlier work on pipe A has finished. It is a macro so that
// reports and profiles name the line that asked.
#define SYNC_PIPES(event)                                                                     \
  do {                                                                                        \
    const AscendC::TEventID awaited = GetTPipePtr()->FetchEventID(AscendC::HardEvent::event); \
    AscendC::SetFlag<AscendC::HardEvent::event>(awaited);                                     \
    AscendC::WaitFlag<AscendC::HardEvent::event>(awaited);                                    \
  } while (false)
