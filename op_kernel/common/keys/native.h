// Lanes: the elements of a type of up to 32 bits, as a type that Max and Min take. The conversion keeps the order
// exactly, and can be undone. ElementInfo says which type of lane each element type has.
#pragma once

#include "../order.h"
#include "../tile/gather.h"
#include "scratch.h"

namespace ascend_reduce::kernel {

template <class T>
using LaneOf = Conditional<kInfo<T>.LaneBytes() == 2, Conditional<kInfo<T>.HasFloatLanes(), half, int16_t>,
                           Conditional<kInfo<T>.HasFloatLanes(), float, int32_t>>;

// Turns the order of unsigned integers into that of signed ones, or back. Adding the lowest integer wraps around, which
// flips the top bit. Sync: no barrier follows.
template <class Lane>
__aicore__ inline void FlipTopBit(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t count) {
  Adds(dst, src, MaxOrder().Identity<Lane>(), count);
}

// Turns the halves that bools were converted to into 0 and 1. Halves that are not negative order like their bits.
__aicore__ inline void ClampBools(const LocalTensor<half>& dst, const LocalTensor<half>& src, uint32_t count) {
  constexpr int16_t kOneBits = 0x3C00;
  Mins(As<int16_t>(dst), As<int16_t>(src), kOneBits, count);
  PipeBarrier<PIPE_V>();
}

// Converts `count` elements of a type that is not native. A bool keeps the value of its byte.
__aicore__ inline Bytes ConvertToLanes(ElementInfo info, const Bytes& lanes, const Bytes& elements, uint32_t count) {
  if (info.kind == NumberKind::kBfloat) {
    Cast(As<float>(lanes), As<bfloat16_t>(elements), RoundMode::CAST_NONE, count);
  } else if (info.kind == NumberKind::kSigned) {
    Cast(As<half>(lanes), As<int8_t>(elements), RoundMode::CAST_NONE, count);
  } else if (info.bytes == 1) {
    Cast(As<half>(lanes), elements, RoundMode::CAST_NONE, count);
  } else if (info.bytes == 2) {
    FlipTopBit(As<int16_t>(lanes), As<int16_t>(elements), count);
  } else {
    FlipTopBit(As<int32_t>(lanes), As<int32_t>(elements), count);
  }
  PipeBarrier<PIPE_V>();
  return lanes;
}

// The lanes of `count` elements. For a native type they are the elements themselves, and otherwise they are in scratch.
__aicore__ inline Bytes ToLanes(ElementInfo info, const Bytes& elements, uint32_t count, Scratch& scratch) {
  return info.IsNative() ? elements : ConvertToLanes(info, scratch.Take(count * info.LaneBytes()), elements, count);
}

// The inverse of ToLanes. An infinite half saturates to the end of an 8-bit type's range.
__aicore__ inline void FromLanes(ElementInfo info, const Bytes& elements, const Bytes& lanes, uint32_t count) {
  if (info.IsNative()) {
    CopyLanes(elements, lanes, count * info.bytes);
  } else if (info.kind == NumberKind::kBfloat) {
    Cast(As<bfloat16_t>(elements), As<float>(lanes), RoundMode::CAST_RINT, count);
  } else if (info.kind == NumberKind::kSigned) {
    Cast(As<int8_t>(elements), As<half>(lanes), RoundMode::CAST_RINT, count);
  } else if (info.bytes == 1) {
    Cast(elements, As<half>(lanes), RoundMode::CAST_RINT, count);
  } else if (info.bytes == 2) {
    FlipTopBit(As<int16_t>(elements), As<int16_t>(lanes), count);
  } else {
    FlipTopBit(As<int32_t>(elements), As<int32_t>(lanes), count);
  }
  PipeBarrier<PIPE_V>();
}

// Gather cannot move single bytes. So a kernel that moves elements around first widens 8-bit ones to half, in scratch.
// It takes at least `capacity` lanes, for a caller that reads past the elements.
__aicore__ inline Bytes WidenBytes(ElementInfo info, const Bytes& elements, uint32_t count, Scratch& scratch,
                                   uint32_t capacity = 0) {
  if (info.bytes > 1) return elements;
  return ConvertToLanes(info, scratch.Take(ScalarMax(count, capacity) * sizeof(half)), elements, count);
}

}  // namespace ascend_reduce::kernel
