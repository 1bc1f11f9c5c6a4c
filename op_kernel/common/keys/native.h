// Element types as traits: which lanes stand in for a type that the vector unit cannot compare, and the way there
// and back. The mapping keeps order exactly.
#pragma once

#include "../order.h"

namespace ascend_reduce::kernel {

enum class Coding : uint8_t {
  kNative,    // the lanes are the elements
  kCast,      // a wider float holds every value
  kBool,      // cast as bytes; any nonzero result becomes 1
  kUnsigned,  // flipping the top bit gives signed order
  kWords,     // 64 bits, as two planes of 32-bit words; see word_keys.h
};

template <class L, Coding kHow, class S = L>
struct ElementAs {
  using Lane = L;
  using Stored = S;  // the type that instructions read the element as
  static constexpr Coding kCoding = kHow;
};

template <class T>
struct Element : ElementAs<T, Coding::kNative> {};  // half, float, int16_t and int32_t
template <>
struct Element<bfloat16_t> : ElementAs<float, Coding::kCast, bfloat16_t> {};
template <>
struct Element<int8_t> : ElementAs<half, Coding::kCast, int8_t> {};
template <>
struct Element<uint8_t> : ElementAs<half, Coding::kCast, uint8_t> {};
template <>
struct Element<bool> : ElementAs<half, Coding::kBool, uint8_t> {};
template <>
struct Element<uint16_t> : ElementAs<int16_t, Coding::kUnsigned> {};
template <>
struct Element<uint32_t> : ElementAs<int32_t, Coding::kUnsigned> {};
template <>
struct Element<int64_t> : ElementAs<int32_t, Coding::kWords> {};
template <>
struct Element<uint64_t> : ElementAs<int32_t, Coding::kWords> {};
template <>
struct Element<double> : ElementAs<int32_t, Coding::kWords> {};

template <class T>
using LaneOf = typename Element<T>::Lane;

constexpr float kExactIntegers = 0x1p24F;  // a float holds every integer of smaller magnitude

// Whether only one integer rounds to `key`.
__aicore__ inline bool IsExactInteger(float key) { return key > -kExactIntegers && key < kExactIntegers; }

// Adding the lowest integer wraps, which flips the top bit. Sync: none.
template <class Lane>
__aicore__ inline void FlipTopBit(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t count) {
  AscendC::Adds(dst, src, Lane{LaneTraits<Lane>::template kWorst<Greatest>}, static_cast<int32_t>(count));
}

// Turns the halves that bools were cast to into 0 and 1. Sync: finished on return.
__aicore__ inline void ClampBools(const LocalTensor<half>& dst, const LocalTensor<half>& src, uint32_t count) {
  constexpr int16_t kHalfOne = 0x3C00;  // halves that are not negative order like their bits
  AscendC::Mins(As<int16_t>(dst), As<int16_t>(src), kHalfOne, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
}

// The lanes for `count` elements of up to 32 bits: `src` itself for a native type, and otherwise `room`, filled.
// A bool keeps the value of its byte. Sync: finished on return.
template <class T>
__aicore__ inline LocalTensor<LaneOf<T>> Widen(const LocalTensor<LaneOf<T>>& room, const Bytes& src, uint32_t count) {
  static_assert(Element<T>::kCoding != Coding::kWords, "64-bit elements take two planes");
  const auto elements = As<typename Element<T>::Stored>(src);
  if constexpr (Element<T>::kCoding == Coding::kNative) {
    return elements;
  } else {
    if constexpr (Element<T>::kCoding == Coding::kUnsigned) {
      FlipTopBit(room, elements, count);
    } else {
      AscendC::Cast(room, elements, AscendC::RoundMode::CAST_NONE, count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return room;
  }
}

// The inverse of Widen, for a type that is not native. It may change `lanes`. An infinite half saturates to the end of
// an 8-bit type's range. Sync: none at the end, where a flag hands `dst` to the copy.
template <class T>
__aicore__ inline void Narrow(const Bytes& dst, const LocalTensor<LaneOf<T>>& lanes, uint32_t count) {
  const auto elements = As<typename Element<T>::Stored>(dst);
  if constexpr (Element<T>::kCoding == Coding::kBool) ClampBools(lanes, lanes, count);
  if constexpr (Element<T>::kCoding == Coding::kUnsigned) {
    FlipTopBit(elements, lanes, count);
  } else {
    AscendC::Cast(elements, lanes, AscendC::RoundMode::CAST_RINT, count);
  }
}

}  // namespace ascend_reduce::kernel
