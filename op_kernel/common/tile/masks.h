// Masks have one bit for each lane. These functions make them, combine them and choose lanes by them.
// `count` is always a number of lanes.
#pragma once

#include "../basics.h"

namespace ascend_reduce::kernel {

// Comparisons read whole repeats, so their sources must be readable to the end of the last one. Integers have only EQ.
// Sync: no barrier follows.
template <class Lane>
__aicore__ inline void CompareLanes(const Bytes& mask, const LocalTensor<Lane>& a, CMPMODE mode,
                                    const LocalTensor<Lane>& b, uint32_t count) {
  Compare(mask, a, b, mode, RoundUp(count, kRepeatLanes<Lane>));
}

// Sync: no barrier follows.
template <class Lane>
__aicore__ inline void CompareLanes(const Bytes& mask, const LocalTensor<Lane>& a, CMPMODE mode, Lane b,
                                    uint32_t count) {
  CompareScalar(mask, a, b, mode, RoundUp(count, kRepeatLanes<Lane>));
}

__aicore__ inline int32_t MaskWords(uint32_t count) { return CeilDiv(count, 16U); }

__aicore__ inline void InvertMask(const Bytes& mask, uint32_t count) {
  Not(As<uint16_t>(mask), As<uint16_t>(mask), MaskWords(count));
  PipeBarrier<PIPE_V>();
}

// mask = mask AND other.
__aicore__ inline void AndMask(const Bytes& mask, const Bytes& other, uint32_t count) {
  And(As<uint16_t>(mask), As<uint16_t>(mask), As<uint16_t>(other), MaskWords(count));
  PipeBarrier<PIPE_V>();
}

// mask = mask OR other.
__aicore__ inline void OrMask(const Bytes& mask, const Bytes& other, uint32_t count) {
  Or(As<uint16_t>(mask), As<uint16_t>(mask), As<uint16_t>(other), MaskWords(count));
  PipeBarrier<PIPE_V>();
}

// mask = mask OR NOT other. It overwrites `other`.
__aicore__ inline void OrNotMask(const Bytes& mask, const Bytes& other, uint32_t count) {
  InvertMask(other, count);
  OrMask(mask, other, count);
}

// dst = mask ? a : b. Select takes only half and float, but it moves any bits unchanged. Sync: no barrier follows.
template <class Lane>
__aicore__ inline void SelectLanes(const LocalTensor<Lane>& dst, const Bytes& mask, const LocalTensor<Lane>& a,
                                   const LocalTensor<Lane>& b, uint32_t count) {
  using Float = FloatOf<Lane>;
  Select(As<Float>(dst), mask, As<Float>(a), As<Float>(b), SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

// dst = mask ? a : the value with the bits `otherwise`, for lanes of 32 bits. Sync: no barrier follows.
template <class Lane>
__aicore__ inline void SelectOrBits(const LocalTensor<Lane>& dst, const Bytes& mask, const LocalTensor<Lane>& a,
                                    int32_t otherwise, uint32_t count) {
  Select(As<float>(dst), mask, As<float>(a), FloatFromBits(otherwise), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
}

}  // namespace ascend_reduce::kernel
