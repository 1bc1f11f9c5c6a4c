// Arithmetic, logic and moves, lane by lane.
#include <functional>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

// Integer arithmetic wraps around on overflow.
template <class T, int kSources, class Operator>
void Arithmetic(const Work& work) {
  using V = Bits<T>;
  Map<T, kSources>(work, [](V a, V b) {
    if constexpr (kIsFloat<T>) return AsFloats<T>(a, b, Operator());
    return As<V>(Operator()(As<UnsignedOf<V>>(a), As<UnsignedOf<V>>(b)));
  });
}

template <class T, int kSources>
void Move(const Work& work) {
  Map<T, kSources>(work, [](auto a, auto /*unused*/) { return a; });
}

void Invert(const Work& work) {
  Map<int16_t, 1>(work, [](auto a, auto /*unused*/) { return ~a; });
}

template <class T>
void Absolute(const Work& work) {
  Map<T, 1>(work, [](auto a, auto /*unused*/) { return a & kMagnitude<T>; });
}

// The chip can shift by the whole width of a lane, but the host cannot, so the shift takes two steps. A signed value
// keeps its sign bit.
template <class T>
void ShiftLeft(const Work& work) {
  using V = Bits<T>;
  const int second = work.scalar == 0 ? 0 : 1;
  const int first = static_cast<int>(work.scalar) - second;
  Map<T, 1>(work, [=](V a, V /*unused*/) {
    const V shifted = As<V>(As<UnsignedOf<V>>(a) << first << second);
    return std::is_signed_v<T> ? (shifted & kMagnitude<T>) | (a & static_cast<LaneOf<V>>(~kMagnitude<T>)) : shifted;
  });
}

// Rounding adds the last bit shifted out, for signed types.
template <class T>
void ShiftRight(const Work& work) {
  using V = Bits<T>;
  const int second = work.scalar == 0 ? 0 : 1;
  const int first = static_cast<int>(work.scalar) - second;
  const auto round = Splat<Vec<T>>(std::is_signed_v<T> && work.mode != 0 ? second : 0);
  Map<T, 1>(work, [=](V a, V /*unused*/) {
    const Vec<T> almost = As<Vec<T>>(a) >> first;
    return As<V>((almost >> second) + (almost & round));
  });
}

template <class T>
void AddNumber(Routines& routines) {
  constexpr Type kType = TypeOf<T>();
  routines.Add(Op::kAdd, kType, Arithmetic<T, 2, std::plus<>>);
  routines.Add(Op::kSub, kType, Arithmetic<T, 2, std::minus<>>);
  routines.Add(Op::kMul, kType, Arithmetic<T, 2, std::multiplies<>>);
  routines.Add(Op::kAdds, kType, Arithmetic<T, 1, std::plus<>>);
  routines.Add(Op::kMuls, kType, Arithmetic<T, 1, std::multiplies<>>);
  if constexpr (kIsFloat<T>) routines.Add(Op::kAbs, kType, Absolute<T>);
}

template <class T>
void AddShifts(Routines& routines) {
  routines.Add(Op::kShiftLeft, TypeOf<T>(), ShiftLeft<T>);
  routines.Add(Op::kShiftRight, TypeOf<T>(), ShiftRight<T>);
}

}  // namespace

void AddLanewise(Routines& routines) {
  AddNumber<Half>(routines);
  AddNumber<float>(routines);
  AddNumber<int16_t>(routines);
  AddNumber<int32_t>(routines);
  AddShifts<int16_t>(routines);
  AddShifts<uint16_t>(routines);
  AddShifts<int32_t>(routines);
  AddShifts<uint32_t>(routines);
  for (const Type type : {Type::kInt16, Type::kUint16}) {
    routines.Add(Op::kAnd, type, Arithmetic<int16_t, 2, std::bit_and<>>);
    routines.Add(Op::kOr, type, Arithmetic<int16_t, 2, std::bit_or<>>);
    routines.Add(Op::kNot, type, Invert);
  }
  routines.AddBySize(Op::kCopy, Move<int16_t, 1>, Move<int32_t, 1>);
  routines.AddBySize(Op::kDuplicate, Move<int16_t, 0>, Move<int32_t, 0>);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
