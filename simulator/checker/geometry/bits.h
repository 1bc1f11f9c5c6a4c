// Helpers for bitmaps, and for converting between masks of bytes and masks of lanes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace ascend_sim::checker {

constexpr uint32_t LowBits(uint64_t count) { return count >= 32 ? ~0U : (1U << count) - 1; }

// Sets bits [begin, end) to kValue. The range must not be empty.
template <bool kValue>
[[gnu::always_inline]] inline void FillBits(uint64_t* words, uint64_t begin, uint64_t end) {
  const auto apply = [](uint64_t& word, uint64_t bits) { word = kValue ? word | bits : word & ~bits; };
  const uint64_t first = begin / 64;
  const uint64_t last = (end - 1) / 64;
  const uint64_t head = ~uint64_t{0} << (begin % 64);
  const uint64_t tail = ~uint64_t{0} >> (63 - ((end - 1) % 64));
  if (first == last) return apply(words[first], head & tail);
  apply(words[first], head);
  std::fill(words + first + 1, words + last, kValue ? ~uint64_t{0} : 0);
  apply(words[last], tail);
}

// Returns the first bit of [begin, end) that equals kValue, or `end`. The range must not be empty.
template <bool kValue>
[[gnu::always_inline]] inline uint64_t FindBit(const uint64_t* words, uint64_t begin, uint64_t end) {
  const uint64_t last = (end - 1) / 64;
  uint64_t i = begin / 64;
  uint64_t found = (kValue ? words[i] : ~words[i]) & (~uint64_t{0} << (begin % 64));
  while (found == 0) {
    if (++i > last) return end;
    found = kValue ? words[i] : ~words[i];
  }
  return std::min(end, (i * 64) + __builtin_ctzll(found));
}

// Whether any bit from `first` to `last`, both included, is set.
[[gnu::always_inline]] inline bool AnyBit(const uint64_t* words, uint64_t first, uint64_t last) {
  const uint64_t* word = words + (first / 64);
  uint64_t bits = *word & (~uint64_t{0} << (first % 64));
  for (; word != words + (last / 64); bits = *++word) {
    if (bits != 0) return true;
  }
  return bits << (63 - (last % 64)) != 0;
}

// Calls visit(position) for each set bit, lowest first.
template <class Visit>
void ForEachBit(uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<uint32_t>(__builtin_ctz(bits)));
}

// Converts a mask with one bit for each byte into a mask with one bit for each lane. A lane's bit is set if any of its
// bytes is. With 2-byte lanes, 0b00'10'00'11 becomes 0b0101.
// Here and below, `Bits` is uint32_t or a vector of them.
template <class Bits>
constexpr Bits LanesOf(Bits bits, uint32_t laneBytes) {
#pragma GCC unroll 4
  for (; laneBytes > 1; laneBytes /= 2) {
    bits = (bits | bits >> 1) & 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    bits = (bits | bits >> 8) & 0x0000FFFF;
  }
  return bits;
}

inline uint64_t LoadWord(const uint8_t* at) {
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof(word));
  return word;
}

// Returns a bit for each byte of `word` that is not 0. For example, 0x0500FF gives 0b101.
constexpr uint32_t NonzeroBytes(uint64_t word) {
  constexpr uint64_t kLow = 0x7F7F7F7F7F7F7F7F;
  return ((((word & kLow) + kLow) | word) & ~kLow) * 0x0002040810204081 >> 56;
}

// Turns each of the low 8 bits into a whole byte. For example, 0b101 gives 0xFF00FF.
inline uint64_t SpreadToBytes(uint32_t bits) {
  static constexpr std::array<uint64_t, 256> kWords = [] {
    std::array<uint64_t, 256> words = {};
    for (size_t i = 1; i < words.size(); ++i) words[i] = words[i / 2] << 8 | (i % 2 * 0xFF);
    return words;
  }();
  return kWords[bits & 0xFF];
}

// Extends a mask of bytes to whole lanes. With 2-byte lanes, 0b00'10'00'11 becomes 0b00'11'00'11.
template <class Bits>
constexpr Bits WholeLanes(Bits bytes, uint32_t laneBytes) {
  if (laneBytes >= 2) bytes |= (bytes & 0x55555555) << 1 | (bytes >> 1 & 0x55555555);
  if (laneBytes >= 4) bytes |= (bytes & 0x33333333) << 2 | (bytes >> 2 & 0x33333333);
  if (laneBytes >= 8) bytes |= (bytes & 0x0F0F0F0F) << 4 | (bytes >> 4 & 0x0F0F0F0F);
  return bytes;
}

// Converts a mask of lanes into a mask of bytes. With 2-byte lanes, 0b0101 becomes 0b00'11'00'11. Lanes beyond the
// first block are dropped.
template <class Bits>
constexpr Bits BytesOf(Bits bits, uint32_t laneBytes) {
#pragma GCC unroll 4
  for (; laneBytes > 1; laneBytes /= 2) {
    bits &= 0x0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    bits = (bits | bits << 1) & 0x55555555;
    bits |= bits << 1;
  }
  return bits;
}

}  // namespace ascend_sim::checker
