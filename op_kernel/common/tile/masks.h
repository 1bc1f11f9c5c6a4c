// Masks of one bit a lane: making them, combining them and moving lanes by them. `count` is always lanes.
// Sync: none, unless a function says so.
#pragma once

#include "../../arg_min_max/goal.h"

namespace ascend_reduce::kernel::arg {

// Select takes only half and float, but moves any bits unchanged.
template <class Lane>
using MoverOf = Conditional<sizeof(Lane) == 2, half, float>;

// Compare takes whole repeats only, so the sources must be readable to the end of the last one.
template <class Key>
__aicore__ inline void CompareLanes(const Bytes& mask, const LocalTensor<Key>& a, const LocalTensor<Key>& b,
                                    AscendC::CMPMODE mode, uint32_t count) {
  AscendC::Compare(mask, a, b, mode, RoundUp(count, kRepeatLanes<Key>));
}

__aicore__ inline int32_t MaskWords(uint32_t count) { return static_cast<int32_t>(CeilDiv(count, 16)); }

// These three are finished on return.
__aicore__ inline void Invert(const Bytes& mask, uint32_t count) {
  AscendC::Not(As<uint16_t>(mask), As<uint16_t>(mask), MaskWords(count));
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void Intersect(const Bytes& mask, const Bytes& other, uint32_t count) {
  AscendC::And(As<uint16_t>(mask), As<uint16_t>(mask), As<uint16_t>(other), MaskWords(count));
  AscendC::PipeBarrier<PIPE_V>();
}

// Also sets the lanes that are clear in `other`, which is lost.
__aicore__ inline void AddMissing(const Bytes& mask, const Bytes& other, uint32_t count) {
  Invert(other, count);
  AscendC::Or(As<uint16_t>(mask), As<uint16_t>(mask), As<uint16_t>(other), MaskWords(count));
  AscendC::PipeBarrier<PIPE_V>();
}

// dst = mask ? a : b.
template <class Lane>
__aicore__ inline void Choose(const LocalTensor<Lane>& dst, const Bytes& mask, const LocalTensor<Lane>& a,
                              const LocalTensor<Lane>& b, uint32_t count) {
  using Mover = MoverOf<Lane>;
  AscendC::Select(As<Mover>(dst), mask, As<Mover>(a), As<Mover>(b), AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

// dst = mask ? a : otherwise.
__aicore__ inline void ChooseOr(const Positions& dst, const Bytes& mask, const Positions& a, int32_t otherwise,
                                uint32_t count) {
  AscendC::Select(As<float>(dst), mask, As<float>(a), FloatOf(otherwise), AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                  count);
}

// dst[i] = the lane of `src` at byte offsets[i].
template <class Lane>
__aicore__ inline void GatherLanes(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, const Positions& offsets,
                                   uint32_t count) {
  AscendC::Gather(dst, src, As<uint32_t>(offsets), 0, count);
}

}  // namespace ascend_reduce::kernel::arg
