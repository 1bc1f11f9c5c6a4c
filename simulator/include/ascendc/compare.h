// Comparisons, which give one bit a lane, and selection by such bits.
#pragma once

#include "ascendc/operands.h"

namespace AscendC {
namespace detail {

template <class T, class U>
void CompareTo(const VectorCall& call) {
  ASCEND_SIM_TYPES(Compare, T, half, float, int32_t);
  ASCEND_SIM_TYPES(the result of Compare, U, int8_t, uint8_t);
  ascend_sim::Compare(call);
}

template <class T, class U>
void SelectBy(const LocalTensor<U>& bits, const VectorCall& call) {
  ASCEND_SIM_TYPE_SET(Select, T, ASCEND_SIM_FLOATS);
  ASCEND_SIM_TYPES(the mask of Select, U, uint8_t, uint16_t, uint32_t, uint64_t);
  ascend_sim::Select(call, bits.At());
}

}  // namespace detail

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             detail::LaneMask mask, int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(
      detail::Binary(detail::Op::kCompare, dst, src0, src1, mask.Over(repeats, isSetMask), params, site, mode));
}

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count, ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Binary(detail::Op::kCompare, dst, src0, src1, detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, detail::LaneMask mask,
                   int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Unary(detail::Op::kCompareScalar, dst, src, ascend_sim::ToBits(scalar),
                                        mask.Over(repeats, isSetMask), params, site, mode));
}

template <class T, class U>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, uint32_t count,
                   ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Unary(detail::Op::kCompareScalar, dst, src, ascend_sim::ToBits(scalar),
                                        detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, detail::LaneMask mask, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(
      bits, detail::Binary(detail::Op::kSelect, dst, src0, src1, mask.Over(repeats, isSetMask), params, site, mode));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Binary(detail::Op::kSelect, dst, src0, src1, detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, T scalar, SELMODE mode,
            detail::LaneMask mask, int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  const UnaryRepeatParams strides(params.dstBlkStride, params.src0BlkStride, params.dstRepStride, params.src0RepStride);
  detail::SelectBy<T>(bits, detail::Unary(detail::Op::kSelect, dst, src, ascend_sim::ToBits(scalar),
                                          mask.Over(repeats, isSetMask), strides, site, mode));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, T scalar, SELMODE mode,
            uint32_t count, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Unary(detail::Op::kSelect, dst, src, ascend_sim::ToBits(scalar),
                                          detail::Count(count), {}, site, mode));
}

}  // namespace AscendC
