// Selection by a mask that has a whole element for each lane.
#pragma once

#include "ascendc/compare.h"
#include "ascendc/high_level/tile.h"

namespace AscendC {

// The mask's rows may be longer than the source's.
struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

namespace detail {

// Keeps src where the mask compares to 0 as `keeps` says, and writes the scalar elsewhere. The scratch holds a repeat
// for the scalar, and then a piece of the mask as halves, which the comparison replaces by bits.
template <class T, class U>
void SelectByElements(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, const LocalTensor<U>& mask,
                      CMPMODE keeps, const Scratch& scratch, const SelectWithBytesMaskShapeInfo& shape, Site site) {
  ASCEND_SIM_TYPE_SET(SelectWithBytesMask, T, ASCEND_SIM_FLOATS);
  using Number = std::conditional_t<sizeof(U) == 1, uint8_t, std::conditional_t<sizeof(U) == 2, int16_t, float>>;
  const Routine routine("SelectWithBytesMask", site);
  routine.RequireScratch(scratch, 4 * ascend_sim::kRepeatBytes);
  routine.Require(shape.maskLastAxis >= shape.srcLastAxis, "maskLastAxis is at least srcLastAxis");
  const uint32_t piece =
      Std::min((scratch.GetSize() / ascend_sim::kRepeatBytes) - 1, MAX_REPEAT_TIMES / 2) * kPerRepeat<half>;
  const auto halves = scratch[ascend_sim::kRepeatBytes].ReinterpretCast<half>();
  const auto bits = halves.ReinterpretCast<uint8_t>();
  Vec<T>{scratch.ReinterpretCast<T>(), kPerBlock<T>, site}.Fill(scalar);
  const uint32_t rows = shape.maskLastAxis == shape.srcLastAxis ? 1 : shape.firstAxis;
  const uint32_t width = rows == 1 ? shape.firstAxis * shape.srcLastAxis : shape.srcLastAxis;
  for (uint32_t row = 0; row < rows; ++row) {
    ForEachPiece(width, piece, [&](uint32_t column, uint32_t count) {
      // Rounding to odd keeps even the smallest number apart from 0.
      Cast(halves, mask[(row * shape.maskLastAxis) + column].template ReinterpretCast<Number>(),
           sizeof(U) == 4 ? RoundMode::CAST_ODD : RoundMode::CAST_NONE, count, site);
      routine.Barrier();
      CompareScalar(bits, halves, half{0}, keeps, AlignUp(count, kPerRepeat<half>), site);
      routine.Barrier();
      SetCmpMask(scratch.ReinterpretCast<T>(), site);
      SetMaskCount(site);
      SetVectorMask<T, MaskMode::COUNTER>(0, count, site);
      Select(dst[(row * width) + column], bits, src[(row * width) + column], 1, {}, site);
      SetMaskNorm(site);
      routine.Barrier();
    });
  }
}

}  // namespace detail

// The result is the first source where the mask is 0, and the second elsewhere. Select is the newer name.
#define ASCEND_SIM_SELECT(name)                                                                           \
  template <class T, class U, bool isReuseMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1, const LocalTensor<U>& mask,    \
            const detail::Scratch& scratch, const SelectWithBytesMaskShapeInfo& shape, ASCEND_SIM_SITE) { \
    detail::SelectByElements(dst, src0, src1, mask, CMPMODE::EQ, scratch, shape, site);                   \
  }                                                                                                       \
  template <class T, class U, bool isReuseMask = true>                                                    \
  void name(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,    \
            const detail::Scratch& scratch, const SelectWithBytesMaskShapeInfo& shape, ASCEND_SIM_SITE) { \
    detail::SelectByElements(dst, src1, src0, mask, CMPMODE::NE, scratch, shape, site);                   \
  }
ASCEND_SIM_SELECT(SelectWithBytesMask)
ASCEND_SIM_SELECT(Select)
#undef ASCEND_SIM_SELECT

}  // namespace AscendC
