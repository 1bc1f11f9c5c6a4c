// The host's vectors, with the few operations that the compilers' vector extensions lack or compile badly. Every file
// in this folder is compiled once for each instruction set, into a namespace named after that set. kWidth is the size
// of its vectors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __x86_64__
#pragma GCC diagnostic push
#ifndef __clang__  // g++ 12 warns about its own AVX-512 header
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <arm_neon.h>
#endif

#define ASCEND_SIM_INLINE [[gnu::always_inline]] inline

// NOLINTBEGIN(portability-simd-intrinsics)
namespace ascend_sim::ASCEND_SIM_SET {

#ifdef __AVX512BW__
constexpr int kWidth = 64;
#elif defined(__AVX2__)
constexpr int kWidth = 32;
#else
constexpr int kWidth = 16;
#endif

template <class T, int kCount>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kCount * sizeof(T))));  // NOLINT(modernize-use-using)
};
template <class T, int kCount = kWidth / sizeof(T)>
using Vec = typename VectorOf<T, kCount>::Type;

template <class V>
using LaneOf = std::decay_t<decltype(V{}[0])>;
template <class V>
constexpr int kLanesOf = sizeof(V) / sizeof(LaneOf<V>);

template <int kBytes>
using Int =
    std::conditional_t<kBytes == 1, int8_t,
                       std::conditional_t<kBytes == 2, int16_t, std::conditional_t<kBytes == 4, int32_t, int64_t>>>;
template <class V>
using SignedOf = Vec<Int<sizeof(LaneOf<V>)>, kLanesOf<V>>;
template <class V>
using UnsignedOf = Vec<std::make_unsigned_t<Int<sizeof(LaneOf<V>)>>, kLanesOf<V>>;

// Prefetches into the host's L2 cache, because a tile is larger than its L1 cache.
ASCEND_SIM_INLINE void PrefetchLine(const void* at) { __builtin_prefetch(at, 0, 2); }

template <class To, class From>
ASCEND_SIM_INLINE To As(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

template <class V>
ASCEND_SIM_INLINE V Load(const void* at) {
  V value;
  std::memcpy(&value, at, sizeof(value));
  return value;
}

// Loads a vector and keeps it in a register. On x86 the compiler would load it again for each use, which is slow if it
// crosses a cache line.
template <class V>
ASCEND_SIM_INLINE V LoadOnce(const void* at) {
  V value = Load<V>(at);
#ifdef __AVX2__
  if constexpr (sizeof(V) == kWidth) asm("" : "+v"(value));
#endif
  return value;
}

template <class V>
ASCEND_SIM_INLINE void Store(void* at, V value) {
  std::memcpy(at, &value, sizeof(value));
}

// Returns a vector with the low bits of `bits` in every lane.
template <class V>
ASCEND_SIM_INLINE V Splat(uint64_t bits) {
  return As<V>(SignedOf<V>{} + static_cast<Int<sizeof(LaneOf<V>)>>(bits));
}

template <class V>
ASCEND_SIM_INLINE V Greater(V a, V b) {
  return a > b ? a : b;
}

template <class V>
ASCEND_SIM_INLINE V Lesser(V a, V b) {
  return a < b ? a : b;
}

// Lane i of the result is lane Pick::At(i, lanes) of the concatenation of a and b.
template <class Pick, class V, int... kLane>
ASCEND_SIM_INLINE V Shuffle(V a, V b, std::integer_sequence<int, kLane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Pick::At(kLane, sizeof...(kLane))...);
#else
  return __builtin_shuffle(a, b, SignedOf<V>{Pick::At(kLane, sizeof...(kLane))...});
#endif
}

template <class Pick, class V>
ASCEND_SIM_INLINE V Shuffle(V a, V b) {
  return Shuffle<Pick>(a, b, std::make_integer_sequence<int, kLanesOf<V>>());
}

template <int kFirst>
struct EveryOther {
  static constexpr int At(int lane, int /*lanes*/) { return (2 * lane) + kFirst; }
};

// Interleaves the low or the high halves of each 16 bytes of two vectors.
template <int kPerPart, int kHigh>
struct Zip {
  static constexpr int At(int lane, int lanes) {
    return (lane % 2 * lanes) + (lane / kPerPart * kPerPart) + (kHigh * kPerPart / 2) + (lane % kPerPart / 2);
  }
};

template <class V>
using HalfOf = Vec<LaneOf<V>, kLanesOf<V> / 2>;

template <class V>
ASCEND_SIM_INLINE V Join(HalfOf<V> low, HalfOf<V> high) {
#ifdef __AVX512BW__
  if constexpr (sizeof(V) == 64)
    return As<V>(_mm512_inserti64x4(_mm512_castsi256_si512(As<__m256i>(low)), As<__m256i>(high), 1));
#endif
#ifdef __AVX2__
  if constexpr (sizeof(V) == 32) return As<V>(_mm256_set_m128i(As<__m128i>(high), As<__m128i>(low)));
#endif
  if constexpr (sizeof(V) == 16) return As<V>(Vec<int64_t, 2>{As<int64_t>(low), As<int64_t>(high)});
}

template <int kWhich, class V>
ASCEND_SIM_INLINE HalfOf<V> Part(V whole) {
#ifdef __AVX512BW__
  if constexpr (sizeof(V) == 64) return As<HalfOf<V>>(_mm512_extracti64x4_epi64(As<__m512i>(whole), kWhich));
#endif
#ifdef __AVX2__
  if constexpr (sizeof(V) == 32) return As<HalfOf<V>>(_mm256_extracti128_si256(As<__m256i>(whole), kWhich));
#endif
  if constexpr (sizeof(V) == 16) return As<HalfOf<V>>(As<Vec<int64_t, 2>>(whole)[kWhich]);
}

template <class V, int... kLane>
ASCEND_SIM_INLINE V PowersOfTwo(std::integer_sequence<int, kLane...> /*lanes*/) {
  return V{static_cast<LaneOf<V>>(uint64_t{1} << kLane)...};
}

// Returns `chosen` in the lanes whose bit is set, and `other` in the rest. Lanes must have at least 16 bits.
template <class V>
ASCEND_SIM_INLINE V Blend(uint64_t bits, V chosen, V other) {
#ifdef __AVX512BW__
  constexpr int kSize = sizeof(LaneOf<V>);
  if constexpr (kSize == 2) return As<V>(_mm512_mask_blend_epi16(bits, As<__m512i>(other), As<__m512i>(chosen)));
  if constexpr (kSize == 4) return As<V>(_mm512_mask_blend_epi32(bits, As<__m512i>(other), As<__m512i>(chosen)));
  return As<V>(_mm512_mask_blend_epi64(bits, As<__m512i>(other), As<__m512i>(chosen)));
#else
  const auto lanes = PowersOfTwo<SignedOf<V>>(std::make_integer_sequence<int, kLanesOf<V>>());
  return (Splat<SignedOf<V>>(bits) & lanes) == lanes ? chosen : other;
#endif
}

// Stores the lanes whose bit is set. It may also store the other lanes' old values again.
template <class V>
ASCEND_SIM_INLINE void StoreSome(uint8_t* at, V value, uint64_t bits) {
  constexpr int kSize = sizeof(LaneOf<V>);
#ifdef __AVX512BW__
  if constexpr (sizeof(V) == 64 && kSize == 2) return _mm512_mask_storeu_epi16(at, bits, As<__m512i>(value));
  if constexpr (sizeof(V) == 64 && kSize == 4) return _mm512_mask_storeu_epi32(at, bits, As<__m512i>(value));
  if constexpr (sizeof(V) == 64 && kSize == 8) return _mm512_mask_storeu_epi64(at, bits, As<__m512i>(value));
  if constexpr (sizeof(V) == 32 && kSize == 2) return _mm256_mask_storeu_epi16(at, bits, As<__m256i>(value));
  if constexpr (sizeof(V) == 32 && kSize == 4) return _mm256_mask_storeu_epi32(at, bits, As<__m256i>(value));
#else
  if constexpr (sizeof(V) == kWidth && kSize > 1) return Store(at, Blend(bits, value, Load<V>(at)));
#endif
  for (int lane = 0; lane < kLanesOf<V>; ++lane) {
    if ((bits >> lane & 1) != 0) Store<LaneOf<V>>(at + (lane * kSize), value[lane]);
  }
}

// Copies less than a vector, and touches nothing beyond it.
ASCEND_SIM_INLINE void CopyFew(uint8_t* dst, const uint8_t* src, uint32_t bytes) {
#ifdef __AVX512BW__
  const uint64_t mask = (uint64_t{1} << bytes) - 1;
  _mm512_mask_storeu_epi8(dst, mask, _mm512_maskz_loadu_epi8(mask, src));
#else
  std::memmove(dst, src, bytes);
#endif
}

enum class Test : uint8_t { kEqual, kGreater, kGreaterOrEqual };

// Returns a bit for each lane of `among` in which the test is true. Lanes must be int16, int32 or float.
template <Test kTest, class V>
ASCEND_SIM_INLINE uint64_t CompareLanes(V a, V b, uint64_t among = ~uint64_t{0}) {
  constexpr int kSize = sizeof(LaneOf<V>);
#ifdef __AVX512BW__
  constexpr int kFloat = kTest == Test::kEqual ? _CMP_EQ_OQ : kTest == Test::kGreater ? _CMP_GT_OQ : _CMP_GE_OQ;
  constexpr int kInteger = kTest == Test::kEqual     ? _MM_CMPINT_EQ
                           : kTest == Test::kGreater ? _MM_CMPINT_NLE
                                                     : _MM_CMPINT_NLT;
  if constexpr (std::is_same_v<LaneOf<V>, float>)
    return _mm512_mask_cmp_ps_mask(among, As<__m512>(a), As<__m512>(b), kFloat);
  if constexpr (kSize == 4) return _mm512_mask_cmp_epi32_mask(among, As<__m512i>(a), As<__m512i>(b), kInteger);
  return _mm512_mask_cmp_epi16_mask(among, As<__m512i>(a), As<__m512i>(b), kInteger);
#else
  const SignedOf<V> held = kTest == Test::kEqual ? a == b : kTest == Test::kGreater ? a > b : a >= b;
#ifdef __AVX2__
  if constexpr (kSize == 4) return among & _mm256_movemask_ps(As<__m256>(held));
  const auto words = As<__m256i>(held);
  return among & _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
#elif defined(__x86_64__)
  if constexpr (kSize == 4) return among & _mm_movemask_ps(As<__m128>(held));
  return among & _mm_movemask_epi8(_mm_packs_epi16(As<__m128i>(held), _mm_setzero_si128()));
#else
  const auto bits = held & PowersOfTwo<SignedOf<V>>(std::make_integer_sequence<int, kLanesOf<V>>());
  return among & (kSize == 4 ? vaddvq_u32(As<uint32x4_t>(bits)) : vaddvq_u16(As<uint16x8_t>(bits)));
#endif
#endif
}

// Returns the first lane of `kCount` vectors whose bit is set in matches(index). There must be one.
template <class V, int kCount, class Matches>
ASCEND_SIM_INLINE uint32_t FirstMatch(Matches&& matches) {
  uint64_t words[2] = {};
#ifdef __AVX512BW__  // The masks are joined in the mask registers, because moving each out of them is slow.
  if constexpr (kCount == 1) {
    words[0] = matches(0);
  } else if constexpr (kCount == 2) {
    words[0] = kLanesOf<V> == 16 ? _mm512_kunpackw(matches(1), matches(0)) : _mm512_kunpackd(matches(1), matches(0));
  } else if constexpr (kLanesOf<V> == 16) {
    words[0] = _mm512_kunpackd(_mm512_kunpackw(matches(3), matches(2)), _mm512_kunpackw(matches(1), matches(0)));
  } else {
    words[0] = _mm512_kunpackd(matches(1), matches(0));
    words[1] = _mm512_kunpackd(matches(3), matches(2));
  }
#else
#pragma GCC unroll 16
  for (int index = 0; index < kCount; ++index)
    words[index * kLanesOf<V> / 64] |= matches(index) << (index * kLanesOf<V> % 64);
#endif
  if constexpr (kCount * kLanesOf<V> <= 64) return __builtin_ctzll(words[0]);
  const uint64_t late = words[0] == 0 ? ~uint64_t{0} : 0;  // A branch here would often be mispredicted.
  return (late & 64) + __builtin_ctzll(words[0] | (words[1] & late));
}

// Stores the lanes whose bit is set contiguously at `at`, and returns their end. It writes nothing beyond that.
template <class V>
ASCEND_SIM_INLINE uint8_t* StorePacked(uint8_t* at, V value, uint64_t bits) {
#ifdef __AVX512BW__
  if constexpr (sizeof(LaneOf<V>) == 4) {
    const int count = __builtin_popcountll(bits);
    _mm512_mask_storeu_epi32(at, (1U << count) - 1, _mm512_maskz_compress_epi32(bits, As<__m512i>(value)));
    return at + (ptrdiff_t{4} * count);
  } else {
    const int count = __builtin_popcountll(bits);
    _mm512_mask_storeu_epi16(at, (uint64_t{1} << count) - 1, _mm512_maskz_compress_epi16(bits, As<__m512i>(value)));
    return at + (ptrdiff_t{2} * count);
  }
#else
  for (; bits != 0; bits &= bits - 1, at += sizeof(LaneOf<V>)) Store<LaneOf<V>>(at, value[__builtin_ctzll(bits)]);
  return at;
#endif
}

}  // namespace ascend_sim::ASCEND_SIM_SET
// NOLINTEND(portability-simd-intrinsics)
