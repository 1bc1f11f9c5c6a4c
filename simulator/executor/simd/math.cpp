// The routines that compute in float: division, roots, exponentials, fused operations and sums. Each repeat is widened
// into an array of floats, computed there, and rounded once when it is stored. So one line defines an operation for all
// its types.
#include <cmath>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

constexpr uint32_t kMaxLanes = 128;
using Row = float[kMaxLanes];

uint8_t* ByteAt(const View& view, uint32_t row, uint32_t byte) {
  return view.data + (row * view.pitch) + (byte / kBlock * view.blockPitch) + (byte % kBlock);
}

constexpr uint32_t kRepeatFloats = kRepeatBytes / sizeof(float);

bool IsDenseRepeatOfFloats(const View& view, Type type, uint32_t lanes) {
  return type == Type::kFloat && lanes == kRepeatFloats && view.blockPitch == kBlock;
}

// Reads whole blocks.
void ReadRow(const View& view, uint32_t row, Type type, uint32_t lanes, Row values) {
  if (IsDenseRepeatOfFloats(view, type, lanes)) {
    for (uint32_t lane = 0; lane < kRepeatFloats; lane += kFloatLanes) {
      Store(values + lane, Load<Floats>(ByteAt(view, row, 0) + (lane * sizeof(float))));
    }
    return;
  }
  const uint32_t size = SizeOf(type);
  alignas(64) uint8_t bytes[kRepeatBytes] = {};
  for (uint32_t at = 0; at < lanes * size; at += kBlock) std::memcpy(bytes + at, ByteAt(view, row, at), kBlock);
  for (size_t lane = 0; lane < lanes; lane += kFloatLanes) {
    const uint8_t* at = bytes + (lane * size);
    if (type == Type::kHalf) {
      Store(values + lane, FromHalves(Load<Narrow<int16_t>>(at)));
    } else if (type == Type::kFloat) {
      Store(values + lane, Load<Floats>(at));
    } else {
      Store(values + lane,
            __builtin_convertvector(size == 2 ? Widen(Load<Narrow<int16_t>>(at)) : Load<Ints>(at), Floats));
    }
  }
}

// Rounds to the nearest integer and saturates. NaN becomes 0.
Ints ToIntegers(Floats values, float lowest, float highest) {
  constexpr float kDropsFraction = 0x1.8p23F;
  const Floats clamped = Lesser(Greater(values, Floats{} + lowest), Floats{} + highest);
  const Floats numbers = As<Ints>(OneNan(values)) == kMagnitude<float> ? Floats{} : clamped;
  return __builtin_convertvector(numbers + kDropsFraction - kDropsFraction, Ints);
}

void WriteRow(const View& view, uint32_t row, Type type, uint32_t lanes, Mask mask, const Row values) {
  if (IsDenseRepeatOfFloats(view, type, lanes) && mask == FirstLanes(kRepeatFloats)) {
    for (uint32_t lane = 0; lane < kRepeatFloats; lane += kFloatLanes) {
      Store(ByteAt(view, row, 0) + (lane * sizeof(float)), OneNan(Load<Floats>(values + lane)));
    }
    return;
  }
  const uint32_t size = SizeOf(type);
  alignas(64) uint8_t bytes[kRepeatBytes];
  for (size_t lane = 0; lane < lanes; lane += kFloatLanes) {
    const auto some = Load<Floats>(values + lane);
    uint8_t* at = bytes + (lane * size);
    if (type == Type::kHalf) {
      Store(at, ToHalves(OneNan(some)));
    } else if (type == Type::kFloat) {
      Store(at, OneNan(some));
    } else if (type == Type::kInt16) {
      Store(at, Truncate<int16_t>(ToIntegers(some, INT16_MIN, INT16_MAX)));
    } else {
      Store(at, Truncate<int8_t>(type == Type::kInt8 ? ToIntegers(some, INT8_MIN, INT8_MAX)
                                                     : ToIntegers(some, 0, UINT8_MAX)));
    }
  }
  const uint32_t whole = mask == FirstLanes(lanes) ? lanes * size / kBlock * kBlock : 0;
  for (uint32_t at = 0; at < whole; at += kBlock) std::memcpy(ByteAt(view, row, at), bytes + at, kBlock);
  for (uint32_t at = whole; at < lanes * size; at += size) {
    if ((mask >> (at / size) & 1) != 0) std::memcpy(ByteAt(view, row, at), bytes + at, size);
  }
}

// ---- Lane by lane

struct Operands {
  float a;
  float b;  // the second source, or the scalar
  float dst;
};

// The result's type is in work.mode.
template <float (*kFunction)(Operands), int kSources, bool kReadsDst>
void Evaluate(const Work& work, Type from) {
  const auto to = static_cast<Type>(work.mode);
  Row a = {};
  Row b;
  Row dst = {};
  const float scalar =
      from == Type::kFloat ? FromBits<float>(work.scalar) : static_cast<float>(FromBits<Half>(work.scalar));
  for (float& lane : b) lane = scalar;
  for (uint32_t row = 0; row < work.rows; ++row) {
    ReadRow(work.src[0], row, from, work.lanes, a);
    if (kSources == 2) ReadRow(work.src[1], row, from, work.lanes, b);
    if (kReadsDst) ReadRow(work.src[kSources], row, to, work.lanes, dst);
    for (size_t first = 0; first < work.lanes; first += kFloatLanes) {
      for (size_t lane = first; lane < first + kFloatLanes; ++lane)
        dst[lane] = kFunction({a[lane], b[lane], dst[lane]});
    }
    WriteRow(work.dst, row, to, work.lanes, work.mask, dst);
  }
}

// On the chip, Reciprocal and Rsqrt are approximations. Here they use 8 and 7 bits of the argument's fraction, and
// return 8 bits. This reproduces the examples in CANN's documents. Apart from those, the documents say only that the
// error exceeds one part in a thousand.
float Estimate(float value, uint32_t bitsSeen, float (*exact)(float)) {
  if (!std::isnormal(value)) return exact(value);
  const uint32_t half = 1U << (22 - bitsSeen);
  const float result = exact(As<float>((As<uint32_t>(value) & ~((2 * half) - 1)) | half));
  return std::isnormal(result) ? As<float>((As<uint32_t>(result) + 0x4000) & ~0x7FFFU) : result;
}

float Rectified(float value) { return value <= 0 ? 0 : value; }
float Wrapped(float value) { return static_cast<int16_t>(static_cast<int32_t>(value)); }

float Div(Operands x) { return x.a / x.b; }
float Ln(Operands x) { return std::log(x.a); }
float Sqrt(Operands x) { return std::sqrt(x.a); }
float Rsqrt(Operands x) {
  return Estimate(x.a, 7, [](float a) { return 1 / std::sqrt(a); });
}
float Reciprocal(Operands x) {
  return Estimate(x.a, 8, [](float a) { return 1 / a; });
}
float LeakyRelu(Operands x) { return x.a < 0 ? x.a * x.b : x.a; }
float AddRelu(Operands x) { return Rectified(x.a + x.b); }
float SubRelu(Operands x) { return Rectified(x.a - x.b); }
float WrappingAddRelu(Operands x) { return Rectified(Wrapped(x.a + x.b)); }
float WrappingSubRelu(Operands x) { return Rectified(Wrapped(x.a - x.b)); }
float Mul(Operands x) { return x.a * x.b; }
float MulAddDst(Operands x) { return std::fma(x.a, x.b, x.dst); }
float FusedMulAdd(Operands x) { return std::fma(x.a, x.dst, x.b); }
float MulAddRelu(Operands x) { return Rectified(FusedMulAdd(x)); }

// exp(x) is 2^n exp(r), where n is the integer nearest to x / ln 2. A Taylor series in double gives exp(r) to 3e-10, so
// the result is off by at most 0.51 units in the last place of a float.
ASCEND_SIM_INLINE HalfOf<Floats> ExpOf(HalfOf<Floats> narrow) {
  using Doubles = Vec<double>;
  constexpr double kLn2 = 0.693147180559945309;
  constexpr double kDropsFraction = 0x1.8p52;  // A sum with this has the rounded integer in its low bits.
  constexpr int kFractionBits = 52;
  const Doubles x = __builtin_convertvector(narrow, Doubles);
  const Doubles shifted = (x * (1 / kLn2)) + kDropsFraction;
  const Doubles r = x - ((shifted - kDropsFraction) * kLn2);
  const Doubles square = r * r;
  const Doubles low = (1 + r) + (square * ((1.0 / 2) + (r * (1.0 / 6))));
  const Doubles high =
      ((1.0 / 24) + (r * (1.0 / 120))) + (square * ((1.0 / 720) + (r * (1.0 / 5040)) + (square * (1.0 / 40320))));
  const Doubles series = low + (square * square * high);
  const auto scaled = As<Vec<uint64_t>>(series) + (As<Vec<uint64_t>>(shifted) << kFractionBits);
  return __builtin_convertvector(As<Doubles>(scaled), HalfOf<Floats>);
}

void Exp(const Work& work, Type type) {
  // Beyond these limits the result is 0 or infinite. A result that underflows takes the host very long.
  const Floats lowest = Floats{} - 104;
  const Floats highest = Floats{} + 89;
  Row values = {};
  for (uint32_t row = 0; row < work.rows; ++row) {
    ReadRow(work.src[0], row, type, work.lanes, values);
    for (size_t lane = 0; lane < work.lanes; lane += kFloatLanes) {
      const auto x = Load<Floats>(values + lane);
      const Floats limited = x > lowest ? Lesser(x, highest) : Floats{};
      const auto result = Join<Floats>(ExpOf(Part<0>(limited)), ExpOf(Part<1>(limited)));
      Store(values + lane, x > lowest ? result : (x <= lowest ? Floats{} : x));
    }
    WriteRow(work.dst, row, type, work.lanes, work.mask, values);
  }
}

// ---- Sums

void RoundToType(Type type, Row values, uint32_t lanes) {
  for (size_t lane = 0; type == Type::kHalf && lane < lanes; lane += kFloatLanes) {
    Store(values + lane, FromHalves(ToHalves(Load<Floats>(values + lane))));
  }
}

// Sums each `group` lanes of a row, and leaves the sums at the start of `values`. Like the chip, it adds neighbours in
// a tree and rounds at every level.
void SumGroups(const View& src, uint32_t row, Type type, uint32_t lanes, Mask mask, uint32_t group, Row values) {
  const uint32_t perRepeat = type == Type::kFloat ? kRepeatFloats : 2 * kRepeatFloats;
  ReadRow(src, row, type, lanes, values);
  for (uint32_t lane = 0; mask != FirstLanes(perRepeat) && lane < perRepeat; ++lane) {
    if ((mask >> lane & 1) == 0) values[lane] = 0;
  }
  for (uint32_t sums = perRepeat / 2; sums * group >= perRepeat; sums /= 2) {
    for (size_t i = 0; i < sums; i += kFloatLanes) {
      const auto first = Load<Floats>(values + (2 * i));
      const auto second = Load<Floats>(values + (2 * i) + kFloatLanes);
      Store(values + i, Shuffle<EveryOther<0>>(first, second) + Shuffle<EveryOther<1>>(first, second));
    }
    RoundToType(type, values, sums);
  }
}

// A group with no enabled lane leaves its result unwritten.
template <uint32_t kGroupBytes>
void Sum(const Work& work, Type type) {
  const uint32_t group = kGroupBytes == 0 ? 2 : kGroupBytes / SizeOf(type);
  const uint32_t results = (work.lanes + group - 1) / group;
  Mask written = 0;
  for (uint32_t i = 0; i < results; ++i) written |= Mask{(work.mask >> (i * group) & FirstLanes(group)) != 0} << i;
  Row values = {};
  for (uint32_t row = 0; row < work.rows; ++row) {
    SumGroups(work.src[0], row, type, work.lanes, work.mask, group, values);
    WriteRow(work.dst, row, type, results, written, values);
  }
}

// Adds each repeat's sum to the one element of dst, in order.
void SumAll(const Work& work, Type type) {
  Row total = {};
  Row values = {};
  ReadRow(work.dst, 0, type, 1, total);
  for (uint32_t row = 0; row < work.rows; ++row) {
    SumGroups(work.src[0], row, type, work.lanes, work.mask, kRepeatBytes / SizeOf(type), values);
    total[0] += values[0];
    RoundToType(type, total, 1);
  }
  WriteRow(work.dst, 0, type, 1, 1, total);
}

// ---- The rest

void ToInt4(const Work& work) {
  for (uint32_t row = 0; row < work.rows; ++row) {
    for (uint32_t lane = 0; lane < work.lanes; lane += 2) {
      uint32_t pair = 0;
      for (uint32_t side = 0; side < 2; ++side) {
        const auto bits = Load<uint16_t>(ByteAt(work.src[0], row, 2 * (lane + side)));
        const auto wide =
            static_cast<int8_t>(Convert(Type::kInt8, Type::kHalf, bits, static_cast<AscendC::RoundMode>(work.mode)));
        pair |= (Lesser<int32_t>(Greater<int32_t>(wide, -8), 7) & 0xF) << (4 * side);
      }
      *ByteAt(work.dst, row, lane / 2) = static_cast<uint8_t>(pair);
    }
  }
}

void FromInt4(const Work& work) {
  Row values = {};
  for (uint32_t row = 0; row < work.rows; ++row) {
    for (uint32_t lane = 0; lane < work.lanes; ++lane) {
      values[lane] = static_cast<float>(((*ByteAt(work.src[0], row, lane / 2) >> (4 * (lane % 2)) & 0xF) ^ 8) - 8);
    }
    WriteRow(work.dst, row, Type::kHalf, work.lanes, work.mask, values);
  }
}

template <void (*kRoutine)(const Work&, Type), Type kType>
void On(const Work& work) {
  kRoutine(work, kType);
}

template <void (*kRoutine)(const Work&, Type)>
void AddForFloats(Routines& routines, Op op) {
  routines.Add(op, Type::kHalf, On<kRoutine, Type::kHalf>);
  routines.Add(op, Type::kFloat, On<kRoutine, Type::kFloat>);
}

}  // namespace

void AddMath(Routines& routines) {
  AddForFloats<Evaluate<Div, 2, false>>(routines, Op::kDiv);
  AddForFloats<Exp>(routines, Op::kExp);
  AddForFloats<Evaluate<Ln, 1, false>>(routines, Op::kLn);
  AddForFloats<Evaluate<Sqrt, 1, false>>(routines, Op::kSqrt);
  AddForFloats<Evaluate<Rsqrt, 1, false>>(routines, Op::kRsqrt);
  AddForFloats<Evaluate<Reciprocal, 1, false>>(routines, Op::kReciprocal);
  AddForFloats<Evaluate<LeakyRelu, 1, false>>(routines, Op::kLeakyRelu);
  AddForFloats<Evaluate<AddRelu, 2, false>>(routines, Op::kAddRelu);
  AddForFloats<Evaluate<SubRelu, 2, false>>(routines, Op::kSubRelu);
  AddForFloats<Evaluate<Mul, 2, false>>(routines, Op::kMulCast);
  AddForFloats<Evaluate<MulAddDst, 1, true>>(routines, Op::kAxpy);
  AddForFloats<Evaluate<MulAddDst, 2, true>>(routines, Op::kMulAddDst);
  AddForFloats<Evaluate<FusedMulAdd, 2, true>>(routines, Op::kFusedMulAdd);
  AddForFloats<Evaluate<MulAddRelu, 2, true>>(routines, Op::kMulAddRelu);
  AddForFloats<Sum<0>>(routines, Op::kPairReduceSum);
  AddForFloats<Sum<kBlockBytes>>(routines, Op::kBlockReduceSum);
  AddForFloats<Sum<kRepeatBytes>>(routines, Op::kWholeReduceSum);
  AddForFloats<SumAll>(routines, Op::kAccumulate);
  routines.Add(Op::kAddRelu, Type::kInt16, On<Evaluate<WrappingAddRelu, 2, false>, Type::kInt16>);
  routines.Add(Op::kSubRelu, Type::kInt16, On<Evaluate<WrappingSubRelu, 2, false>, Type::kInt16>);
  routines.Add(Op::kCastDeq, Type::kInt32, On<Evaluate<Mul, 1, false>, Type::kInt32>);
  routines.Add(Op::kCastToInt4, Type::kHalf, ToInt4);
  routines.Add(Op::kCastFromInt4, Type::kInt8, FromInt4);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
