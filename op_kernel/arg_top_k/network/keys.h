// The keys of the selection network, for elements of 8 and 16 bits. The least key wins.
//
// The high half of a key is the element's *grade*, and the low half is its position. Equal elements have equal grades,
// and so do all NaNs. So the keys of a row all differ, and their order is exactly that of the results.
#pragma once

#include "../../common/keys/native.h"
#include "../../common/tile/index_math.h"
#include "network.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

using Grades = LocalTensor<int16_t>;

// Grades that fall as floats of 16 bits rise. It overwrites `spare`, which has room for twice as many and a repeat.
__aicore__ inline void GradeFloats(const Grades& grades, const Grades& bits, int16_t infinity, uint32_t count,
                                   const Grades& spare) {
  // Each of these two is the magnitude for the floats of one sign, and 0 for the others.
  const Grades positive = spare;
  const Grades negative = spare[RoundUpToOdd(count, kRepeatLanes<int16_t>)];
  FlipTopBit(grades, bits, count);
  Maxs(positive, bits, int16_t{0}, count);
  PipeBarrier<PIPE_V>();
  Maxs(negative, grades, int16_t{0}, count);
  PipeBarrier<PIPE_V>();
  Sub(grades, negative, positive, count);
  PipeBarrier<PIPE_V>();
  // This moves -inf to the greatest integer, so the negative NaNs wrap around. All NaNs are then below +inf.
  Adds(grades, grades, static_cast<int16_t>(INT16_MAX - infinity), count);
  PipeBarrier<PIPE_V>();
  Maxs(grades, grades, static_cast<int16_t>(INT16_MAX - 2 * infinity - 1), count);
  PipeBarrier<PIPE_V>();
}

class NetworkKeys {
 public:
  __aicore__ NetworkKeys(TPipe& pipe, ElementInfo info, Order order, const NetworkPassTiling& pass,
                         const NetworkPhase& first)
      : info_(info),
        order_(order),
        pass_(pass),
        first_(first),
        pairNumbers_(Allocate<int32_t>(pipe, pass.pairNumbers)) {}

  // Call it once, and best while the first tile is on its way.
  __aicore__ void BuildTable() const {
    FillBits(pairNumbers_, 0, first_.rows);
    ExtendTable(pairNumbers_, first_.rows, first_.Width(), pass_.takesColumns ? 1 : 2);
  }

  // Writes the two vectors of the first phase, for a tile of widened elements. It overwrites `spare`.
  __aicore__ void Build(const Ints& keys, const Bytes& elements, const Ints& spare) const {
    const Rows<int32_t> vectors{keys, first_.Pitch()};
    Grade(As<int16_t>(spare), As<int16_t>(elements), As<int16_t>(keys));
    pass_.takesColumns ? SpreadColumns(vectors, As<int16_t>(spare)) : SpreadRows(vectors, spare);
    SetPositions(vectors.Row(0), 0);
    SetPositions(vectors.Row(1), pass_.takesColumns ? first_.lists : 1);
    PipeBarrier<PIPE_V>();
  }

 private:
  __aicore__ void Grade(const Grades& grades, const Grades& bits, const Grades& spare) const {
    constexpr int16_t kBfloatInfinity = kInfinityBits >> 16;
    const uint32_t count = pass_.LoadedLanes();
    const bool areFloats = info_.HasFloatLanes();
    if (areFloats) {
      const bool isBfloat = info_.kind == NumberKind::kBfloat;
      GradeFloats(grades, bits, isBfloat ? kBfloatInfinity : MinOrder().Identity<half>(), count, spare);
    } else {
      Adds(grades, bits, static_cast<int16_t>(info_.IsUnsigned() ? INT16_MIN : 0), count);
      PipeBarrier<PIPE_V>();
    }
    if (order_.max == areFloats) return;
    Not(grades, grades, count);
    PipeBarrier<PIPE_V>();
  }

  // The first vector gets the first half of the positions, and the second vector the rest.
  __aicore__ void SpreadColumns(const Rows<int32_t>& vectors, const Grades& grades) const {
    const uint32_t width = first_.Width();
    const uint32_t count = vectors.pitch + width;
    if (pass_.length % 2 != 0) FillBits(grades[pass_.LoadedLanes()], INT16_MAX, first_.rows);
    for (uint32_t half = 0; half < 2; ++half) {
      Cast(As<float>(vectors.Row(half)), grades[half * width], RoundMode::CAST_NONE, width);
    }
    PipeBarrier<PIPE_V>();
    Cast(vectors.data, As<float>(vectors.data), RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
    ShiftUp(vectors.data, vectors.data, 16, count);
  }

  // Two grades are transposed as one word. Its high half is already in place for the second vector, which gets the odd
  // positions. The first vector gets the even ones.
  __aicore__ void SpreadRows(const Rows<int32_t>& vectors, const Ints& pairs) const {
    const Rows<int32_t> src{pairs, pass_.loadPitch / 2};
    if (pass_.length % 2 != 0) PadRows({As<int16_t>(pairs), pass_.loadPitch});
    if (first_.rows == kBlockWords) {
      // Two neighbouring blocks of each row take the place of 16 rows.
      TransposeBlocks(vectors.Row(1), InPairs(1, kBlockWords, kStrips), pairs, InHalves(1, src.PitchBlocks(), 2),
                      CeilDiv(first_.lists, kStrips));
    } else {
      TransposeRows<int32_t>({vectors.Row(1), first_.rows}, src, first_.rows, first_.lists);
    }
    ShiftUp(vectors.Row(0), vectors.Row(1), 16, first_.Width());
  }

  // Adds one lane with the worst grade to each row.
  __aicore__ void PadRows(const Rows<int16_t>& grades) const {
    const uint32_t lane = pass_.length % kBlockLanes<int16_t>;
    LaneSelection padding = LaneRange(lane, lane + 1);
    for (uint32_t row = 0; row < first_.rows; row += kMaxRepeats) {
      Duplicate(grades.Row(row)[pass_.length - lane], int16_t{INT16_MAX}, padding.bits,
                ScalarMin(first_.rows - row, kMaxRepeats), 1, grades.PitchBlocks());
    }
    PipeBarrier<PIPE_V>();
  }

  // Sync: no barrier follows.
  __aicore__ void SetPositions(const Ints& keys, uint32_t start) const {
    LaneSelection lowHalves = LaneRange(0, kRepeatLanes<int16_t>, ~kOddLanes);
    Adds(As<int16_t>(keys), As<int16_t>(pairNumbers_), static_cast<int16_t>(start), lowHalves.bits,
         CeilDiv(first_.Width(), kRepeatWords), UnaryRepeatParams(1, 1, kRepeatBlocks, kRepeatBlocks));
  }

  ElementInfo info_;
  Order order_;
  const NetworkPassTiling& pass_;
  NetworkPhase first_;
  Ints pairNumbers_;
};

}  // namespace ascend_reduce::kernel::top_k
