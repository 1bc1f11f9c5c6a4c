// Max and Min over each repeat or each block of a deferred Cast. They work on the unconverted elements; see
// executor/conversions.h.
#include "executor/simd/pairing.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

// The number of host vectors of T that one repeat of the result is converted from.
template <class T>
constexpr int kSourceVectors = sizeof(T) == 4 ? kVectors : kVectors / 2;

template <class T, bool kMax>
void BestOfRepeats(const ElementWork& work) {
  using V = Bits<T>;
  using By = Order<T, kMax>;
  Cursor<true> src(work.src);
  uint8_t* values = work.values;
  uint32_t* lanes = work.lanes;
  for (auto left = static_cast<int>(work.rows); left > 0; left -= kLanesOf<V>, values += kWidth) {
    const int rows = std::min(left, kLanesOf<V>);
    auto again = src;
    V keys[kLanesOf<V>];
    for (int row = 0; row < rows; ++row, src.Next()) {
      V best = By::Key(src.Read<V>(0, 0));
#pragma GCC unroll 8
      for (int index = 1; index < kSourceVectors<T>; ++index) best = By::Best(best, By::Key(src.Read<V>(index, 0)));
      keys[row] = best;
    }
    Collapse<By>(keys, rows);
    Store(values, keys[0]);
    if constexpr (sizeof(T) == 2) {
      for (int row = 0; lanes != nullptr && row < rows; ++row, again.Next()) {
        const auto value = Load<int16_t>(values + (row * sizeof(T)));
        const auto matches = [&](int index) {
          return CompareLanes<Test::kEqual>(again.Reread<V>(index, 0), V{} + value);
        };
        *lanes++ =
            kIsFloat<T> && value == kMagnitude<T> ? kMagnitude<float> : FirstMatch<V, kSourceVectors<T>>(matches);
      }
    }
  }
}

template <class T, bool kMax>
void BestOfBlocks(const ElementWork& work) {
  using V = Bits<T>;
  using By = Order<T, kMax>;
  constexpr int kCount = kSourceVectors<T>;
  constexpr int kGroupLanes = kCount * kLanesOf<V> / 8;
  constexpr int kRows = std::max(kGroupLanes / kCount, 1);  // for a vector of results
  Cursor<true> src(work.src);
  uint8_t* values = work.values;
  NanCheck<By> nanCheck;
  const auto leaf = [&](int index) {
    auto row = src;
    row.Next(index / kCount);
    return By::Key(row.template Read<V>(index % kCount, 0));
  };
  auto left = static_cast<int>(work.rows);
  for (; left >= kRows; left -= kRows, src.Next(kRows)) {
#pragma GCC unroll 2
    for (int first = 0; first < kRows * kCount; first += kGroupLanes, values += kWidth)
      Store(values, BestOfGroups<By, kGroupLanes>(leaf, first, kRows * kCount, nanCheck));
  }
  if (kRows > 1 && left != 0) Store(values, BestOfGroups<By, kGroupLanes>(leaf, 0, left * kCount, nanCheck));
}

template <class T>
void AddFor(Routines& routines) {
  const auto type = static_cast<int>(TypeOf<T>());
  routines.bestOfRepeats[0][type] = BestOfRepeats<T, false>;
  routines.bestOfRepeats[1][type] = BestOfRepeats<T, true>;
  routines.bestOfBlocks[0][type] = BestOfBlocks<T, false>;
  routines.bestOfBlocks[1][type] = BestOfBlocks<T, true>;
}

}  // namespace

void AddElementReductions(Routines& routines) {
  AddFor<int8_t>(routines);
  AddFor<uint8_t>(routines);
  AddFor<int16_t>(routines);
  AddFor<int32_t>(routines);
  AddFor<Half>(routines);
  AddFor<Bfloat16>(routines);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
