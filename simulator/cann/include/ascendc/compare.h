// Comparisons, which give one bit a lane, and selection by such bits.
#pragma once

#include "ascendc/lanewise.h"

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
  ASCEND_SIM_TYPES(the mask of Select, U, int8_t, uint8_t, uint16_t, uint32_t, uint64_t);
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
  detail::SelectBy<T>(
      bits, detail::Binary(detail::Op::kSelect, dst, src0, src1, mask.Over(repeats, isSetMask), params, site, mode));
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
                                            mask.Over(repeats, isSetMask), site, mode));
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

// ---- The compare-mask register. Its 128 bits are kept in the library's part of the unified buffer, where the checker
// can follow them.

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, detail::LaneMask mask,
             const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  const LocalTensor<uint8_t> bits(ascend_sim::LibraryMemory(site));
  Compare<T, uint8_t, isSetMask>(bits, src0, src1, mode, mask, 1, params, site);
  const ascend_sim::Local at = bits.At();
  ascend_sim::SetCompareMask(
      {at.address, at.begin, static_cast<uint32_t>(at.begin + (ascend_sim::kBlockBytes / sizeof(T)))}, site);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, ASCEND_SIM_SITE) {
  ascend_sim::SetCompareMask(src.At(), site);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, ASCEND_SIM_SITE) {
  const LocalTensor<uint16_t> bits(ascend_sim::CompareMask(site));
  Copy(dst.template ReinterpretCast<uint16_t>(), bits, bits.GetSize() == 4 ? 4 : 8, 1, {}, site);
}

// The register holds the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  LocalTensor<uint32_t> bits(ascend_sim::CompareMask(site));
  if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE)
    bits = LocalTensor<uint32_t>(ascend_sim::BufferAt(bits.GetValue(0, site)));
  Select<T, uint32_t, false>(dst, bits, src0, src1, mode, MASK_PLACEHOLDER, repeats, params, site);
}

// The register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, int64_t repeats,
            const BinaryRepeatParams& params, ASCEND_SIM_SITE) {
  const T scalar = LocalTensor<T>(ascend_sim::CompareMask(site)).GetValue(0, site);
  Select<T, U, false>(dst, bits, src, scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, MASK_PLACEHOLDER, repeats, params,
                      site);
}

}  // namespace AscendC
