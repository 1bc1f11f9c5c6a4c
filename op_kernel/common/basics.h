// Scalar arithmetic, buffers and one-off synchronisation, for all kernels.
#pragma once

// No kernel here gives its tensors a shape. The vendor's guide says to define this first, so that each tensor takes 64
// bytes less of the 32 KiB stack.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 0
#endif

#include "kernel_operator.h"
#include "shared/hardware.h"

namespace ascend_reduce::kernel {

using AscendC::HardEvent;
using AscendC::LocalTensor;
using Bytes = LocalTensor<uint8_t>;

template <class T>
constexpr uint32_t kBlockLanes = kBlockBytes / sizeof(T);
template <class T>
constexpr uint32_t kRepeatLanes = kRepeatBytes / sizeof(T);

// Keeps a parameter out of template deduction, so that the first argument alone sets the type.
template <class T>
struct Same {
  using Type = T;
};

template <class T, class U>
constexpr bool kIsSame = false;
template <class T>
constexpr bool kIsSame<T, T> = true;

template <bool kFirst, class First, class Second>
struct Choice : Same<First> {};
template <class First, class Second>
struct Choice<false, First, Second> : Same<Second> {};
template <bool kFirst, class First, class Second>
using Conditional = typename Choice<kFirst, First, Second>::Type;

template <class T>
__aicore__ inline T ScalarMin(T a, typename Same<T>::Type b) {
  return a < b ? a : b;
}

template <class T>
__aicore__ inline T ScalarMax(T a, typename Same<T>::Type b) {
  return a < b ? b : a;
}

template <class T>
__aicore__ inline T CeilDiv(T value, typename Same<T>::Type divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
__aicore__ inline T RoundUp(T value, typename Same<T>::Type unit) {
  return CeilDiv(value, unit) * unit;
}

// Bits [0, count) of a mask's word, for any count.
__aicore__ inline uint64_t BitsBelow(int32_t count) {
  return count <= 0 ? 0 : count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

__aicore__ inline float FloatOf(int32_t bits) {
  union {
    int32_t bits;
    float value;
  } both{bits};
  return both.value;
}

__aicore__ inline bool IsNan(float value) { return !(value <= 0 || value > 0); }

template <class To, class From>
__aicore__ inline LocalTensor<To> As(const LocalTensor<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

// A new buffer, which lives until the pipe is reset. It holds garbage and is not synchronised.
__aicore__ inline Bytes Allocate(AscendC::TPipe& pipe, uint32_t bytes) {
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, bytes);
  return buffer.Get<uint8_t>();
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
