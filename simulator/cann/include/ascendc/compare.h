// Comparisons, which give one bit a lane, and selection by such bits.
#pragma once

#include "ascend_sim/register_calls.h"
#include "ascendc/lanewise.h"

namespace AscendC {
namespace detail {

template <class T, class U>
void CompareTo(const VectorCall& call) {
  ASCEND_SIM_TYPES(Compare, T, half, float, int32_t);
  if (!std::is_same_v<U, uint8_t> && (!std::is_same_v<U, int8_t> || call.op != Op::kCompare)) {
    WarnOfCall(call.op, "the result of a comparison has a type that the documents do not allow",
               "a device writes the same bits, but the vendor's debug build refuses the call; use uint8_t.", call.site);
  }
  ascend_sim::Compare(call);
}

template <class T, class U>
void SelectBy(const LocalTensor<U>& bits, const VectorCall& call) {
  ASCEND_SIM_TYPE_SET(Select, T, ASCEND_SIM_FLOATS);
  ASCEND_SIM_TYPES(the mask of Select, U, int8_t, uint8_t, uint16_t, uint32_t, uint64_t);
  ascend_sim::Select(call, bits.At());
}

// Select sets its mask even if isSetMask is false.
template <bool isSetMask>
Extent SelectExtent(const LaneMask& mask, int64_t repeats, const Site& site) {
  const Extent extent = mask.Over(repeats, true);
  if (!isSetMask && extent.low == MASK_PLACEHOLDER && extent.high == MASK_PLACEHOLDER) {
    RefuseCall(Op::kSelect, "Select ignores isSetMask, so MASK_PLACEHOLDER makes it write nothing",
               "pass the mask, or call SetCmpMask and use the form of Select that has no mask.", site);
  }
  return extent;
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
             int64_t count, ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Binary(detail::Op::kCompare, dst, src0, src1, detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, detail::LaneMask mask,
                   int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Unary(detail::Op::kCompareScalar, dst, src, ascend_sim::ToBits(scalar),
                                        mask.Over(repeats, isSetMask), params, site, mode));
}

template <class T, class U>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, int64_t count,
                   ASCEND_SIM_SITE) {
  detail::CompareTo<T, U>(detail::Unary(detail::Op::kCompareScalar, dst, src, ascend_sim::ToBits(scalar),
                                        detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, detail::LaneMask mask, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Binary(detail::Op::kSelect, dst, src0, src1,
                                           detail::SelectExtent<isSetMask>(mask, repeats, site), params, site, mode));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, int64_t count, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Binary(detail::Op::kSelect, dst, src0, src1, detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, T scalar, SELMODE mode,
            detail::LaneMask mask, int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Strided(detail::Op::kSelect, dst, {params.dstBlkStride, params.dstRepStride}, src,
                                            {params.src0BlkStride, params.src0RepStride}, ascend_sim::ToBits(scalar),
                                            detail::SelectExtent<isSetMask>(mask, repeats, site), site, mode));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, T scalar, SELMODE mode,
            int64_t count, ASCEND_SIM_SITE) {
  detail::SelectBy<T>(bits, detail::Unary(detail::Op::kSelect, dst, src, ascend_sim::ToBits(scalar),
                                          detail::Count(count), {}, site, mode));
}

template <class T, class U, bool isSetMask = true>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, detail::LaneMask mask,
              int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {
  CompareScalar<T, U, isSetMask>(dst, src, scalar, mode, mask, repeats, params, site);
}

template <class T, class U>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, int64_t count,
              ASCEND_SIM_SITE) {
  CompareScalar(dst, src, scalar, mode, count, site);
}

// ---- The compare-mask register

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, detail::LaneMask mask,
             const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Compare into the register, T, ASCEND_SIM_FLOATS);
  CompareIntoRegister(detail::Binary(detail::Op::kCompare, LocalTensor<uint8_t>(), src0, src1, mask.Over(1, isSetMask),
                                     params, site, mode));
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, ASCEND_SIM_SITE) {
  LoadCompareRegister(src.At(), site);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, ASCEND_SIM_SITE) {
  StoreCompareRegister(dst.At(), site);
}

// The register holds the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Select, T, ASCEND_SIM_FLOATS);
  static_assert(mode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "in this mode, Select takes the bits and one source");
  SelectByRegister(
      detail::Binary(detail::Op::kSelect, dst, src0, src1, detail::UnderCurrentMask(repeats), params, site, mode));
}

// The register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Select, T, ASCEND_SIM_FLOATS);
  SelectByRegister(detail::Binary(detail::Op::kSelect, dst, src, bits.template ReinterpretCast<T>(),
                                  detail::UnderCurrentMask(repeats), params, site, SELMODE::VSEL_TENSOR_SCALAR_MODE));
}

}  // namespace AscendC
