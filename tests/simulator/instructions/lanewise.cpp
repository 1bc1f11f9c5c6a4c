// Element-wise arithmetic, Cast, Compare and Select, lane by lane.
#include "harness.h"

namespace harness {
namespace {

template <class T>
T Extreme(T a, T b, bool max) {
  const Real x = Value(a);
  const Real y = Value(b);
  if (std::isnan(x) || std::isnan(y)) return Element<T>(NAN);
  return (x == y ? std::signbit(y) : x > y) == max ? a : b;
}

template <class T, class Operator>
T Compute(T a, T b, Operator apply) {
  if constexpr (kIsFloat<T>) {
    return Element<T>(apply(Value(a), Value(b)));
  } else {
    return static_cast<T>(apply(int64_t{a}, int64_t{b}));
  }
}

template <class T>
T Left(T a, T bits) {
  const auto shifted = static_cast<T>(static_cast<uint64_t>(a) << bits);
  return std::is_signed_v<T> ? (shifted & std::numeric_limits<T>::max()) | (a & std::numeric_limits<T>::min())
                             : shifted;
}

// The operands of one trial, and the model's answer.
template <class T, class U = T>
struct Trial {
  explicit Trial(bool mayCount = true) : form(256 / std::max(sizeof(T), sizeof(U)), mayCount) {
    before.Fill<U>(kSrc0);
    before.Fill<U>(kSrc1);
  }

  // The model reads what earlier lanes wrote, as an accumulator does.
  void Check(const std::function<T(U, U, uint32_t, uint32_t)>& lane, const std::function<void()>& calls) const {
    Image after = before;
    form.ForEachLane([&](uint32_t r, uint32_t i) {
      after.Set(d.At(r, i * sizeof(T)),
                lane(after.Get<U>(a.At(r, i * sizeof(U))), after.Get<U>(b.At(r, i * sizeof(U))), r, i));
    });
    Expect(before, calls, after);
  }

  LocalTensor<T> Dst() const { return Tensor<T>(d.base); }
  LocalTensor<U> A() const { return Tensor<U>(a.base); }
  LocalTensor<U> B() const { return Tensor<U>(b.base); }
  UnaryRepeatParams Unary() const { return {d.block, a.block, d.repeat, a.repeat}; }
  BinaryRepeatParams Binary() const { return {d.block, a.block, b.block, d.repeat, a.repeat, b.repeat}; }

  Image before;
  Form form;
  Strides d = form.Destination(sizeof(T));
  Strides a = form.Source(kSrc0, sizeof(U));
  Strides b = form.Source(kSrc1, sizeof(U));
};

template <class T>
void Vary(Trial<T>& t, bool mayAccumulate) {
  const uint32_t variant = Between(0, 3);
  if (variant == 0 && t.d.repeat >= 8 * t.d.block) t.a = t.d;
  if (variant == 1 && mayAccumulate && t.form.kind != Form::kCount) {
    t.d.repeat = 0;
    t.b = t.d;
    if (t.a.block == 1 && t.a.repeat <= 8) t.form.repeats *= 3;
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRY(T, name, expected, operands, params, mayAccumulate)                                            \
  {                                                                                                        \
    Trial<T> t;                                                                                            \
    Vary(t, mayAccumulate);                                                                                \
    t.Check([&]([[maybe_unused]] T a, [[maybe_unused]] T b, uint32_t, uint32_t) -> T { return expected; }, \
            [&] {                                                                                          \
              t.form.Call([&](int32_t count) { name(operands, count); },                                   \
                          [&](auto mask) { name(operands, mask, t.form.repeats, t.params()); });           \
            });                                                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define ONE t.Dst(), t.A()
#define TWO t.Dst(), t.A(), t.B()
#define SCALAR t.Dst(), t.A(), s

template <class T>
void Numbers() {
  constexpr bool kAccumulates = !std::is_same_v<T, int16_t>;
  const T s = Hostile<T>();
  TRY(T, Max, Extreme(a, b, true), TWO, Binary, kAccumulates)
  TRY(T, Min, Extreme(a, b, false), TWO, Binary, kAccumulates)
  TRY(T, Add, Compute(a, b, std::plus()), TWO, Binary, kAccumulates)
  TRY(T, Sub, Compute(a, b, std::minus()), TWO, Binary, kAccumulates)
  TRY(T, Mul, Compute(a, b, std::multiplies()), TWO, Binary, kAccumulates)
  TRY(T, Maxs, Extreme(a, s, true), SCALAR, Unary, false)
  TRY(T, Mins, Extreme(a, s, false), SCALAR, Unary, false)
  TRY(T, Adds, Compute(a, s, std::plus()), SCALAR, Unary, false)
  TRY(T, Muls, Compute(a, s, std::multiplies()), SCALAR, Unary, false)
  if constexpr (kAccumulates) TRY(T, Relu, Extreme(a, Element<T>(0), true), ONE, Unary, false)
  if constexpr (kIsFloat<T>)
    TRY(T, Abs, ascend_sim::FromBits<T>(ascend_sim::ToBits(a) & (~0U >> (33 - (8 * sizeof(T))))), ONE, Unary, false)
}

template <class T>
void Logic() {
  const auto s = static_cast<T>(Between(0, 8 * sizeof(T)));
  TRY(T, ShiftLeft, Left(a, s), SCALAR, Unary, false)
  TRY(T, ShiftRight, int64_t{a} >> s, SCALAR, Unary, false)
  if constexpr (sizeof(T) == 2) {
    TRY(T, And, a & b, TWO, Binary, false)
    TRY(T, Or, a | b, TWO, Binary, false)
    TRY(T, Not, ~a, ONE, Unary, false)
  }
  const Trial<T> t(false);
  t.Check(
      [&](T a, T, uint32_t, uint32_t) { return (int64_t{a} + (std::is_signed_v<T> ? (int64_t{1} << s) / 2 : 0)) >> s; },
      [&] {
        t.form.Call([](int32_t) {}, [&](auto mask) { ShiftRight(SCALAR, mask, t.form.repeats, t.Unary(), true); });
      });
}

template <class T>
void Moves() {
  const T s = Hostile<T>();
  const Trial<T> t;
  t.Check([&](T, T, uint32_t, uint32_t) { return s; },
          [&] {
            t.form.Call([&](int32_t count) { Duplicate(t.Dst(), s, count); },
                        [&](auto mask) { Duplicate(t.Dst(), s, mask, t.form.repeats, t.d.block, t.d.repeat); });
          });
  t.Check([&](T a, T, uint32_t, uint32_t) { return a; },
          [&] {
            const CopyRepeatParams params(t.d.block, t.a.block, t.d.repeat, t.a.repeat);
            t.form.Call(
                [&](int32_t count) {
                  SetMaskCount();
                  SetVectorMask<T, MaskMode::COUNTER>(count);
                  Copy<T, false>(ONE, MASK_PLACEHOLDER, 1, params);
                  SetMaskNorm();
                },
                [&](auto mask) { Copy(ONE, mask, t.form.repeats, params); });
          });
}

template <class T, class U>
void CastTo() {
  auto mode = RoundMode::CAST_NONE;
  do {
    mode = static_cast<RoundMode>(Between(0, 6));
  } while ((ascend_sim::CastModes(ascend_sim::TypeOf<T>(), ascend_sim::TypeOf<U>()) >> static_cast<int>(mode) & 1) ==
           0);
  const Trial<T, U> t;
  t.Check(
      [&](U a, U, uint32_t, uint32_t) {
        return Element<T>(std::is_same_v<T, U> ? RoundToWhole(Value(a), mode) + 0 : Value(a), mode);
      },
      [&] {
        t.form.Call([&](uint32_t count) { Cast(ONE, mode, count); },
                    [&](auto mask) { Cast(ONE, mode, mask, t.form.repeats, t.Unary()); });
      });
}

template <class U, class... T>
void CastFrom() {
  (CastTo<T, U>(), ...);
}

template <class T>
void Comparisons() {
  const auto mode = kIsFloat<T> ? static_cast<CMPMODE>(Between(0, 5)) : CMPMODE::EQ;
  Trial<T> t;
  if (Between(0, 3) == 0) t.b = t.a;
  const T s = t.before.template Get<T>(kSrc0);
  const bool scalar = Coin();
  const uint32_t perRepeat = t.form.perRepeat;
  Image after = t.before;
  const uint32_t repeats = t.form.kind == Form::kCount ? t.form.count / perRepeat : t.form.repeats;
  for (uint32_t bit = 0; bit < repeats * perRepeat; ++bit) {
    const auto read = [&](const Strides& from) {
      return Value(after.Get<T>(from.At(bit / perRepeat, bit % perRepeat * sizeof(T))));
    };
    const Real a = read(t.a);
    const Real b = scalar ? Value(s) : read(t.b);
    const bool holds[] = {(a < b), (a > b), a == b, a <= b, a >= b, a < b || a > b};
    uint8_t& byte = after.bytes[t.d.base + (bit / 8)];
    byte = (byte & ~(1 << bit % 8)) | (holds[static_cast<int>(mode)] ? 1 << bit % 8 : 0);
  }
  const auto bits = [&] { return Tensor<uint8_t>(t.d.base); };
  Expect(
      t.before,
      [&] {
        t.form.Call(
            [&](uint32_t count) {
              scalar ? CompareScalar(bits(), t.A(), s, mode, count) : Compare(bits(), t.A(), t.B(), mode, count);
            },
            [&](auto mask) {
              scalar ? CompareScalar(bits(), t.A(), s, mode, mask, repeats, t.Unary())
                     : Compare(bits(), t.A(), t.B(), mode, mask, repeats, t.Binary());
            });
      },
      after);
}

template <class T>
void Selections() {
  const auto mode = static_cast<SELMODE>(Between(0, 2));
  const bool scalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  const T s = Hostile<T>();
  Trial<T> t;
  Vary(t, false);
  if (Coin()) std::swap(t.a, t.b);
  const auto bits = [] { return Tensor<uint8_t>(kSrc2); };
  t.Check(
      [&](T a, T b, uint32_t repeat, uint32_t lane) {
        const uint32_t bit = (mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : repeat * t.form.perRepeat) + lane;
        if ((t.before.bytes[kSrc2 + (bit / 8)] >> bit % 8 & 1) != 0) return a;
        return scalar ? s : b;
      },
      [&] {
        t.form.Call(
            [&](uint32_t count) {
              scalar ? Select(t.Dst(), bits(), t.A(), s, mode, count)
                     : Select(t.Dst(), bits(), t.A(), t.B(), mode, count);
            },
            [&](auto mask) {
              scalar ? Select(t.Dst(), bits(), t.A(), s, mode, mask, t.form.repeats, t.Binary())
                     : Select(t.Dst(), bits(), t.A(), t.B(), mode, mask, t.form.repeats, t.Binary());
            });
      });
}

const Test kTests[] = {
    {"arithmetic half", Numbers<half>},
    {"arithmetic float", Numbers<float>},
    {"arithmetic int16", Numbers<int16_t>},
    {"arithmetic int32", Numbers<int32_t>},
    {"logic int16", Logic<int16_t>},
    {"logic uint16", Logic<uint16_t>},
    {"logic int32", Logic<int32_t>},
    {"logic uint32", Logic<uint32_t>},
    {"moves 16-bit", Moves<bfloat16_t>},
    {"moves 32-bit", Moves<float>},
    {"Cast from int8", CastFrom<int8_t, half>},
    {"Cast from uint8", CastFrom<uint8_t, half>},
    {"Cast from int16", CastFrom<int16_t, half, float>},
    {"Cast from int32", CastFrom<int32_t, int16_t, int64_t, float>},
    {"Cast from int64", CastFrom<int64_t, int32_t, float>},
    {"Cast from half", CastFrom<half, float, int8_t, uint8_t, int16_t, int32_t>},
    {"Cast from bfloat16", CastFrom<bfloat16_t, float, int32_t>},
    {"Cast from float", CastFrom<float, half, bfloat16_t, int16_t, int32_t, int64_t, float>},
    {"Compare half", Comparisons<half>},
    {"Compare float", Comparisons<float>},
    {"Compare int32", Comparisons<int32_t>},
    {"Select half", Selections<half>},
    {"Select float", Selections<float>},
};

}  // namespace
}  // namespace harness
