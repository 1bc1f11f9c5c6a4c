// What the search knows about a row's threshold.
//
// k and p ask the same question: which is the highest cut that has at least a *target* weight above it? For k the
// weight of some elements is their number, and the target is k. For p it is their *mass*, which is the sum of
// exp(x - reference), and the target is p times the mass of all that k has kept.
#pragma once

#include "cut.h"

namespace ascend_reduce::kernel::top_p {

// A count, or a mass in fixed point. One type serves both, and it keeps a count exact however long the row is.
using Weight = int64_t;
constexpr Weight kTotalMass = Weight{1} << 40U;

// A band whose low cut has enough weight above it, and whose high cut has too little.
struct Bracket {
  Band band;
  Weight aboveLow;
  Weight aboveHigh;
  Weight target;
  Weight total;  // of the whole row, as far as it is known
  bool byMass;
  float reference;  // These two are only for masses.
  float unitMass;   // This is the mass that has a weight of 1.

  __aicore__ static Bracket ForCount(int64_t k, int64_t length) {
    return {{BelowAll(), AboveFinite()}, length, 0, k, length, false, 0, 0};
  }

  // `total` is the mass above `floor`.
  __aicore__ static Bracket ForMass(float p, Cut floor, float total, float reference) {
    constexpr auto kTotal = static_cast<float>(kTotalMass);
    const Weight target = p > 0 ? ScalarMax(static_cast<Weight>(p * kTotal), 1) : 1;
    const Weight ofRow =
        floor.value > -Infinity() ? 2 * kTotalMass : kTotalMass;  // This is only a guess below a floor.
    return {{floor, AboveFinite()}, kTotalMass, 0, target, ofRow, true, reference, total / kTotal};
  }

  __aicore__ Weight WeightOf(float mass) const { return static_cast<Weight>(mass / unitMass); }
  __aicore__ float MassOf(Weight weight) const { return static_cast<float>(weight) * unitMass; }

  // The weight within the band that is above the threshold, and the weight that is below it.
  __aicore__ Weight Missing() const { return target - aboveHigh; }
  __aicore__ Weight Excess() const { return aboveLow - target; }

  // Moves one end of the band to a cut, unless the cut is already outside.
  __aicore__ void Narrow(Cut cut, Weight above) {
    if (!band.low.IsBelow(cut) || !cut.IsBelow(band.high)) return;
    (above >= target ? band.low : band.high) = cut;
    (above >= target ? aboveLow : aboveHigh) = above;
  }
};

}  // namespace ascend_reduce::kernel::top_p
