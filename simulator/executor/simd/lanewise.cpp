// Routines whose every result lane comes from the same lane of their sources.
#include <functional>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

// Max(acc, x, acc) with repeat stride 0: the accumulator stays in registers, as keys.
template <class T, bool kMax>
void Accumulate(const Work& work) {
  using V = Bits<T>;
  using By = Order<T, kMax>;
  WithPieces<V>(work, Contiguous(work.dst, work.src[0]), [&](const auto pieces) {
    const CursorFor<decltype(pieces)> dst(work.dst);
    CursorFor<decltype(pieces)> src(work.src[0]);
    V best[kVectors] = {};
    pieces.ForEach([&](int index, uint64_t lanes) { best[index] = By::Key(dst.template Read<V>(index, lanes)); });
    for (uint32_t rows = work.rows; rows != 0; --rows, src.Next()) {
      pieces.ForEach([&](int index, uint64_t lanes) {
        best[index] = By::Best(best[index], By::Key(src.template Read<V>(index, lanes)));
      });
    }
    pieces.ForEach([&](int index, uint64_t lanes) { dst.Write(index, lanes, By::Value(best[index])); });
  });
}

// An array rarely starts on one of the host's cache lines, and loads that straddle two are slow to stream. So a long,
// contiguous source is read on those lines, into an accumulator that is turned round by as much, and its first and last
// repeats are taken again as they lie. Meeting an element twice does no harm.
template <class T, bool kMax>
void AccumulateOnLines(const Work& work) {
  const View& src = work.src[0];
  const auto offset = static_cast<ptrdiff_t>(reinterpret_cast<uintptr_t>(src.data) % kWidth);
  const bool flat =
      src.pitch == kRepeatBytes && Contiguous(work.dst, src) && work.mask == FirstLanes(kRepeatBytes / sizeof(T));
  if (work.rows < 16 || !flat || offset == 0 || offset % sizeof(T) != 0) return Accumulate<T, kMax>(work);
  using V = Bits<T>;
  using By = Order<T, kMax>;
  const Pieces<true, V> pieces(work);
  const uint8_t* last = src.data + ((work.rows - 1) * src.pitch);
  Cursor<true> lines({src.data + kRepeatBytes - offset, kRepeatBytes, kBlock, src.prefetch, src.prefetchPitch});
  V turned[kVectors];
  pieces.ForEach([&](int index, uint64_t /*lanes*/) { turned[index] = Splat<V>(By::kWorst); });
  for (uint32_t rows = work.rows - 1; rows != 0; --rows, lines.Next()) {
    pieces.ForEach([&](int index, uint64_t lanes) {
      turned[index] = By::Best(turned[index], By::Key(lines.Read<V>(index, lanes)));
    });
  }
  alignas(kWidth) uint8_t ring[kRepeatBytes + kWidth];
  pieces.ForEach([&](int index, uint64_t /*lanes*/) { Store(ring + (index * kWidth), turned[index]); });
  Store(ring + kRepeatBytes, turned[0]);
  pieces.ForEach([&](int index, uint64_t /*lanes*/) {
    const auto key = [&](const uint8_t* row) { return By::Key(Load<V>(row + (index * kWidth))); };
    const V ends = By::Best(By::Best(key(src.data), key(last)), key(work.dst.data));
    Store(work.dst.data + (index * kWidth), By::Value(By::Best(ends, Load<V>(ring + offset + (index * kWidth)))));
  });
}

template <class T, int kSources, bool kMax>
void Extreme(const Work& work) {
  using By = Order<T, kMax>;
  if constexpr (kSources == 2) {
    if (work.rows > 1 && work.dst.pitch == 0 && work.src[1].pitch == 0 && work.dst.data == work.src[1].data)
      return AccumulateOnLines<T, kMax>(work);
  }
  Map<T, kSources>(work, [](auto a, auto b) { return By::Winner(a, b); });
}

// Integers wrap.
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

// A shift by the whole width, which the host lacks, is done in two steps. A signed value keeps its sign bit.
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
  routines.Add(Op::kMax, kType, Extreme<T, 2, true>);
  routines.Add(Op::kMin, kType, Extreme<T, 2, false>);
  routines.Add(Op::kMaxs, kType, Extreme<T, 1, true>);
  routines.Add(Op::kMins, kType, Extreme<T, 1, false>);
  routines.Add(Op::kRelu, kType, Extreme<T, 1, true>);  // its scalar is 0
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
