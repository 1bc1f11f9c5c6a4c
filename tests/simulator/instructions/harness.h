// Runs a few calls on a random unified buffer and holds the outcome against a model of that buffer.
#pragma once

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "ascend_sim/fast_paths.h"
#include "kernel_operator.h"

namespace harness {

using namespace AscendC;  // NOLINT(google-build-using-namespace)

constexpr uint32_t kArea = 16 * 1024;  // each operand has an area of its own
constexpr uint32_t kDst = 0;
constexpr uint32_t kSrc0 = kArea;
constexpr uint32_t kSrc1 = 2 * kArea;
constexpr uint32_t kSrc2 = 3 * kArea;
constexpr uint32_t kImageBytes = 4 * kArea;

uint64_t Bits();
// From `lowest` to `highest`, both included.
uint32_t Between(uint32_t lowest, uint32_t highest);
inline bool Coin() { return Between(0, 1) == 1; }

// ---- Numbers, by a route that shares nothing with the simulator's

using Real = long double;

template <class T>
constexpr bool kIsFloat = !std::is_integral_v<T>;
template <class T>
constexpr int kFraction = std::is_same_v<T, half>         ? 10
                          : std::is_same_v<T, bfloat16_t> ? 7
                                                          : 23;

Real DecodeFloat(uint64_t bits, int width, int fraction);
uint64_t EncodeFloat(Real value, int width, int fraction, RoundMode mode);
Real RoundToWhole(Real value, RoundMode mode);

template <class T>
Real Value(T element) {
  if constexpr (kIsFloat<T>) {
    return DecodeFloat(ascend_sim::ToBits(element), 8 * sizeof(T), kFraction<T>);
  } else {
    return element;
  }
}

// Integers saturate and take NaN as 0.
template <class T>
T Element(Real value, RoundMode mode = RoundMode::CAST_RINT) {
  if constexpr (kIsFloat<T>) {
    return ascend_sim::FromBits<T>(EncodeFloat(value, 8 * sizeof(T), kFraction<T>, mode));
  } else {
    if (std::isnan(value)) return 0;
    const Real whole = RoundToWhole(value, mode);
    if (whole >= static_cast<Real>(std::numeric_limits<T>::max())) return std::numeric_limits<T>::max();
    return whole <= std::numeric_limits<T>::min() ? std::numeric_limits<T>::min() : static_cast<T>(whole);
  }
}

// Random bits, small numbers that tie, and the values at each type's edges. `tame` leaves out NaN and -0.
template <class T>
T Hostile(bool tame = false) {
  const uint64_t sign = uint64_t{1} << ((8 * sizeof(T)) - 1);
  const uint64_t edges[] = {0, sign, 1, sign + 1, sign - 1, ~uint64_t{0}};
  const uint32_t kind = Between(0, 99);
  T element = ascend_sim::FromBits<T>(kind < 30 ? Bits() : Bits() >> Between(0, 63));
  if (kind >= 50) element = Element<T>((Real{1} * Between(0, 40) - 20) / 2);
  if (kind >= 94) element = Element<T>(Coin() ? INFINITY : -INFINITY);
  if (kind >= 97) element = ascend_sim::FromBits<T>(edges[Between(0, 5)]);
  return tame && (std::isnan(Value(element)) || Value(element) == 0) ? Element<T>(0) : element;
}

// ---- The model

class Image {
 public:
  Image();

  template <class T>
  T Get(uint32_t address) const {
    T element;
    std::memcpy(static_cast<void*>(&element), &bytes.at(address), sizeof(T));
    return element;
  }
  template <class T>
  void Set(uint32_t address, T element) {
    std::memcpy(&bytes.at(address), &element, sizeof(T));
  }
  // Fills an area from a pool of hostile values.
  template <class T>
  void Fill(uint32_t area, bool tame = false) {
    std::vector<T> pool(Between(1, 3) == 1 ? 4 : 128);
    for (T& element : pool) element = Hostile<T>(tame);
    for (uint32_t at = area; at < area + kArea; at += sizeof(T)) Set(at, pool[Bits() % pool.size()]);
  }

  std::vector<uint8_t> bytes;
};

struct Strides {
  uint32_t base;
  uint8_t block;
  uint8_t repeat;

  uint32_t At(uint32_t repeatIndex, uint32_t byte) const {
    return base + (32 * ((repeatIndex * repeat) + (byte / 32 * block))) + (byte % 32);
  }
};

// A random one of a call's three forms, with the lanes that it covers.
struct Form {
  explicit Form(uint32_t lanesPerRepeat, bool mayCount = true);

  Strides Source(uint32_t area, uint32_t laneBytes) const;
  Strides Destination(uint32_t laneBytes) const;
  bool On(uint32_t repeat, uint32_t lane) const;
  void ForEachLane(const std::function<void(uint32_t repeat, uint32_t lane)>& visit) const;

  // Calls one of the two with the count, or with the mask in either spelling.
  template <class Counted, class Masked>
  void Call(Counted counted, Masked masked) const {
    if (kind == kCount) return counted(count);
    kind == kLanes ? masked(uint64_t{count}) : masked(mask);
  }

  enum Kind : uint8_t { kCount, kLanes, kBits } kind;
  uint32_t perRepeat;
  uint32_t repeats;
  uint32_t count;
  uint64_t mask[2];
};

template <class T>
LocalTensor<T> Tensor(uint32_t address) {
  return LocalTensor<uint8_t>(TPosition::VECCALC, 0, kImageBytes)[address].template ReinterpretCast<T>();
}

// Loads `before` in a random pattern of bursts, runs `calls`, and throws unless the buffer then equals `after`.
void Expect(const Image& before, const std::function<void()>& calls, const Image& after);
// Returns the switches with every fast path off.
ascend_sim::FastPaths NoFastPaths();
// Loads `before` and runs `calls` as Expect does, and returns the buffer.
Image Run(const Image& before, const std::function<void()>& calls, const ascend_sim::FastPaths& fastPaths = {});

// Inside `calls`, returns global memory of kImageBytes bytes that they may write. It starts as a copy of `before`.
void* GlobalMemory();

// Made at namespace scope, once for each test.
struct Test {
  Test(const char* name, void (*trial)()) noexcept;
};

}  // namespace harness
