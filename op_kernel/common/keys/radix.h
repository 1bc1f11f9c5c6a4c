// Sort keys. The sorts take floats, so every element becomes one to three float digits, most significant first, whose
// order is exactly the element's. Values never travel this way: they are fetched by position afterwards.
// Sync: finished on return, unless stated.
#pragma once

#include "../tile/gather.h"

namespace ascend_reduce::kernel::top_k {

enum class Family : uint8_t { kFloat, kBfloat, kSigned, kUnsigned, kBool };

// An element type as a value, so that all the rest is written, and compiled, once.
struct Format {
  Family family;
  uint32_t bytes;

  // Gather cannot move single bytes, so in the buffer 8-bit elements are held as halves.
  __aicore__ uint32_t HeldBytes() const { return ScalarMax(bytes, 2); }
  __aicore__ bool IsInteger() const { return family != Family::kFloat && family != Family::kBfloat; }
  __aicore__ bool IsDouble() const { return family == Family::kFloat && bytes == 8; }
  __aicore__ uint32_t Digits() const { return bytes == 8 ? 3 : bytes == 4 && IsInteger() ? 2 : 1; }

  // The bits of the last number in this direction, repeated.
  __aicore__ uint64_t Worst(bool getMax) const {
    const uint64_t sign = uint64_t{1} << (8 * bytes - 1);
    uint64_t worst = getMax ? 0 : 2 * sign - 1;
    if (family == Family::kSigned) worst ^= sign;
    if (!IsInteger()) {
      const uint32_t exponentBits = bytes == 8 ? 11 : bytes == 2 && family == Family::kFloat ? 5 : 8;
      worst = (getMax ? sign : 0) + sign - (sign >> exponentBits);
    }
    return worst * (~uint64_t{0} / (2 * sign - 1));
  }
};

template <class T>
constexpr Family kFamily = static_cast<T>(-1) < static_cast<T>(0) ? Family::kSigned : Family::kUnsigned;
template <>
inline constexpr Family kFamily<half> = Family::kFloat;
template <>
inline constexpr Family kFamily<float> = Family::kFloat;
template <>
inline constexpr Family kFamily<double> = Family::kFloat;
template <>
inline constexpr Family kFamily<bfloat16_t> = Family::kBfloat;
template <>
inline constexpr Family kFamily<bool> = Family::kBool;

// The first `count` elements of `raw` as they are held: `raw` itself, or `room`, filled.
__aicore__ inline Bytes Hold(Format format, const Bytes& room, const Bytes& raw, uint32_t count) {
  if (format.bytes > 1) return raw;
  if (format.family == Family::kSigned) {
    Cast(As<half>(room), As<int8_t>(raw), RoundMode::CAST_NONE, count);
  } else {
    Cast(As<half>(room), raw, RoundMode::CAST_NONE, count);
  }
  PipeBarrier<PIPE_V>();
  return room;
}

// The inverse of Hold, for 8-bit elements. Sync: none.
__aicore__ inline void Release(Format format, const Bytes& dst, const Bytes& held, uint32_t count) {
  if (format.family == Family::kSigned) {
    Cast(As<int8_t>(dst), As<half>(held), RoundMode::CAST_RINT, count);
  } else {
    Cast(dst, As<half>(held), RoundMode::CAST_RINT, count);
  }
}

// The digits of a tile. The first may be the tile itself; the others are `gap` lanes apart in `room`.
struct Digits {
  Floats first;
  Floats room;
  uint32_t gap;
  uint32_t count;

  __aicore__ Floats operator[](uint32_t digit) const { return digit == 0 ? first : room[digit * gap]; }
};

// Makes digits. Counts are rounded up to a repeat in every buffer, and lanes past them hold garbage.
class Keys {
 public:
  // `work` holds, for each element, 2 bytes for uint16, 4 for uint32 and 8 for the 64-bit types.
  __aicore__ Keys(Format format, const Bytes& room, uint32_t roomBytes, const Bytes& work, const Bytes& bits)
      : format_(format),
        room_(As<float>(room)),
        gap_(roomBytes / kRepeatBytes / format.Digits() * kLanes),
        work_(As<int32_t>(work)),
        bits_(bits) {}

  __aicore__ Floats Room(uint32_t digit) const { return room_[digit * gap_]; }
  __aicore__ Digits With(const Floats& first, uint32_t count) const { return {first, room_, gap_, count}; }

  // A float for each element that is NaN, or never falls as the element rises. That is the first digit, or the
  // high word of a double. Types of one digit lose nothing in it, nor do integers below kExactIntegers.
  __aicore__ Floats Coarse(const Bytes& elements, uint32_t count) const {
    if (format_.IsDouble()) {
      HighWords(elements, count);
      return As<float>(High());
    }
    if (format_.bytes == 4 && !format_.IsInteger()) return As<float>(elements);
    if (format_.bytes <= 2) {
      WidenShort(elements, count);
    } else {
      RoundDown(elements, count);
    }
    return room_;
  }

  // The coarse keys of the elements at `offsets`. `work` holds what Pick needs, and then those elements.
  __aicore__ Floats CoarseAt(const Bytes& elements, const Ints& offsets, uint32_t count) const {
    if (format_.IsDouble()) {
      ShiftLeft(work_, offsets, 1, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      Gather(High(), As<int32_t>(elements), As<uint32_t>(work_), kKeyBytes, count);
      PipeBarrier<PIPE_V>();
      return As<float>(High());
    }
    const Bytes picked = As<uint8_t>(work_[(format_.bytes == 8 ? 4 : 1) * RoundUp(count, kLanes)]);
    Pick(picked, elements, offsets, count, format_.HeldBytes(), work_);
    return Coarse(picked, count);
  }

  // The digits after the first, for integers of 32 and 64 bits. Integers that round down to one float differ only in
  // their low 8 or 40 bits.
  __aicore__ void LowDigits(const Bytes& elements, uint32_t count) const {
    if (format_.bytes == 4) {
      Field(As<int32_t>(Room(1)), As<int32_t>(elements), 24, 24, count);
    } else {
      Split(elements, count);
      CutLowBits(count);
    }
    for (uint32_t digit = 1; digit < format_.Digits(); ++digit) ToFloat(Room(digit), count);
    PipeBarrier<PIPE_V>();
  }

  // The digits of a double are those of its magnitude, each with its sign. All three are greatest for a NaN.
  __aicore__ void DoubleDigits(const Bytes& elements, uint32_t count) const {
    constexpr float kInfinite = 0x7FF << 13;  // as a first digit
    const auto lanes = static_cast<int32_t>(count);
    const Ints signs = work_;
    const Ints beyond = work_[RoundUp(count, kLanes)];
    Split(elements, count);
    Field(As<int32_t>(room_), High(), 1, 8, count);
    ShiftRight(signs, High(), 31, lanes);
    CutLowBits(count, RoundUp(count, kLanes));
    Add(beyond, High(), Low(), lanes);
    Muls(signs, signs, 2, lanes);
    PipeBarrier<PIPE_V>();
    Mins(beyond, beyond, 1, lanes);
    Adds(signs, signs, 1, lanes);
    PipeBarrier<PIPE_V>();
    Add(beyond, beyond, As<int32_t>(room_), lanes);  // above kInfinite only for a NaN
    PipeBarrier<PIPE_V>();
    ToFloat(As<float>(beyond), count);
    ToFloat(As<float>(signs), count);
    for (uint32_t digit = 0; digit < 3; ++digit) ToFloat(Room(digit), count);
    PipeBarrier<PIPE_V>();
    CompareScalar(bits_, As<float>(beyond), kInfinite, CMPMODE::LE, RoundUp(count, kLanes));
    for (uint32_t digit = 0; digit < 3; ++digit) Mul(Room(digit), Room(digit), As<float>(signs), lanes);
    PipeBarrier<PIPE_V>();
    for (uint32_t digit = 0; digit < 3; ++digit) {
      Select(Room(digit), bits_, Room(digit), kExactIntegers, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    }
    PipeBarrier<PIPE_V>();
  }

  // Also sets, in `marks`, the bits of those elements of 32 or 64 bits that are exactly `wanted`.
  __aicore__ void MarkCopies(const Bytes& marks, const Bytes& elements, uint32_t count, uint64_t wanted) const {
    const uint32_t lanes = RoundUp(count, kLanes);
    const auto words = static_cast<int32_t>(lanes / 16);
    const LocalTensor<uint16_t> same = As<uint16_t>(work_);
    const LocalTensor<uint16_t> sameHigh = As<uint16_t>(work_[lanes]);
    if (format_.bytes == 8) {
      Split(elements, count);
      CompareScalar(As<uint8_t>(same), Low(), static_cast<int32_t>(wanted), CMPMODE::EQ, lanes);
      CompareScalar(As<uint8_t>(sameHigh), High(), static_cast<int32_t>(wanted >> 32), CMPMODE::EQ, lanes);
      PipeBarrier<PIPE_V>();
      And(same, same, sameHigh, words);
    } else {
      CompareScalar(As<uint8_t>(same), As<int32_t>(elements), static_cast<int32_t>(wanted), CMPMODE::EQ, lanes);
    }
    PipeBarrier<PIPE_V>();
    Or(As<uint16_t>(marks), As<uint16_t>(marks), same, words);
    PipeBarrier<PIPE_V>();
  }

 private:
  __aicore__ Ints Low() const { return As<int32_t>(Room(1)); }
  __aicore__ Ints High() const { return As<int32_t>(Room(2)); }

  // Sync: none.
  __aicore__ static void ToFloat(const Floats& lanes, uint32_t count) {
    Cast(lanes, As<int32_t>(lanes), RoundMode::CAST_NONE, count);
  }

  // dst = src << left >> right, unsigned.
  __aicore__ static void Field(const Ints& dst, const Ints& src, uint32_t left, uint32_t right, uint32_t count) {
    ShiftLeft(As<uint32_t>(dst), As<uint32_t>(src), left, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    ShiftRight(As<uint32_t>(dst), As<uint32_t>(dst), right, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Split(const Bytes& elements, uint32_t count) const {
    SplitWords(Low(), gap_, elements, count, work_);
  }

  // GatherMask is slow, but for a few elements it beats two transpositions.
  __aicore__ void HighWords(const Bytes& elements, uint32_t count) const {
    constexpr uint32_t kFew = 4 * kLanes;
    if (count > kFew) return Split(elements, count);
    TakeEverySecond(High(), As<int32_t>(elements), Parity::kOdd, count);
    PipeBarrier<PIPE_V>();
  }

  // Replaces the two words with bits 20 to 39, then bits 0 to 19. It leaves the first `busy` lanes of work_ alone.
  __aicore__ void CutLowBits(uint32_t count, uint32_t busy = 0) const {
    const Ints upper = work_[busy];
    Field(upper, High(), 24, 12, count);
    Field(High(), Low(), 12, 12, count);
    ShiftRight(As<uint32_t>(Low()), As<uint32_t>(Low()), 20U, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    Add(Low(), Low(), upper, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void WidenShort(const Bytes& elements, uint32_t count) const {
    if (format_.bytes == 1 || format_.family == Family::kFloat) {
      Cast(room_, As<half>(elements), RoundMode::CAST_NONE, count);
    } else if (format_.family == Family::kBfloat) {
      Cast(room_, As<bfloat16_t>(elements), RoundMode::CAST_NONE, count);
    } else if (format_.family == Family::kSigned) {
      Cast(room_, As<int16_t>(elements), RoundMode::CAST_NONE, count);
    } else {
      Cast(room_, Widen<uint16_t>(As<int16_t>(work_), elements, count), RoundMode::CAST_NONE, count);
    }
    PipeBarrier<PIPE_V>();
    if (format_.family != Family::kBool) return;
    Mins(room_, room_, 1.0F, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
  }

  // Cast reads the upper half of an unsigned type as negative. Mirroring those floats' bits moves them, in order, to
  // 2^63 and above, past all the rest.
  __aicore__ void RoundDown(const Bytes& elements, uint32_t count) const {
    constexpr int32_t kMirror = 0x3E000000;  // the bits of -2^63 plus those of 2^63
    if (format_.bytes == 4) {
      Cast(room_, As<int32_t>(elements), RoundMode::CAST_FLOOR, count);
    } else {
      Cast(room_, As<int64_t>(elements), RoundMode::CAST_FLOOR, count);
    }
    PipeBarrier<PIPE_V>();
    if (format_.family == Family::kSigned) return;
    CompareScalar(bits_, room_, 0.0F, CMPMODE::GE, RoundUp(count, kLanes));
    Muls(work_, As<int32_t>(room_), -1, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    Adds(work_, work_, kMirror, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    Select(room_, bits_, room_, As<float>(work_), SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    PipeBarrier<PIPE_V>();
  }

  Format format_;
  Floats room_;
  uint32_t gap_;
  Ints work_;
  Bytes bits_;
};

}  // namespace ascend_reduce::kernel::top_k
