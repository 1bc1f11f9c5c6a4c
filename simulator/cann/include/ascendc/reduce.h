// Reductions within a repeat or a block.
#pragma once

#include "ascendc/operands.h"

namespace AscendC {
namespace detail {

template <class T>
void Reduce(Op op, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Extent& extent,
            Field<int32_t> dstRepeatStride, Field<int32_t> srcBlockStride, Field<int32_t> srcRepeatStride,
            ReduceOrder order, const Site& site) {
  ASCEND_SIM_TYPE_SET(a reduction, T, ASCEND_SIM_FLOATS);
  ascend_sim::Reduce(Strided(op, dst, {1, dstRepeatStride}, src, {srcBlockStride, srcRepeatStride}, 0, extent, site,
                             op == Op::kWholeReduceSum ? ReduceOrder::ORDER_ONLY_VALUE : order));
}

}  // namespace detail

#define ASCEND_SIM_REDUCTIONS(name)                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void WholeReduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats, \
                         detail::Field<int32_t> dstRepStride, detail::Field<int32_t> srcBlkStride,                     \
                         detail::Field<int32_t> srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX,      \
                         ASCEND_SIM_SITE) {                                                                            \
    detail::Reduce(detail::Op::kWholeReduce##name, dst, src, mask.Over(repeats, isSetMask), dstRepStride,              \
                   srcBlkStride, srcRepStride, order, site);                                                           \
  }                                                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void BlockReduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, detail::LaneMask mask, \
                         detail::Field<int32_t> dstRepStride, detail::Field<int32_t> srcBlkStride,                     \
                         detail::Field<int32_t> srcRepStride, ASCEND_SIM_SITE) {                                       \
    detail::Reduce(detail::Op::kBlockReduce##name, dst, src, mask.Over(repeats, isSetMask), dstRepStride,              \
                   srcBlkStride, srcRepStride, ReduceOrder::ORDER_ONLY_VALUE, site);                                   \
  }
ASCEND_SIM_REDUCTIONS(Max)
ASCEND_SIM_REDUCTIONS(Min)
ASCEND_SIM_REDUCTIONS(Sum)
#undef ASCEND_SIM_REDUCTIONS

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, int64_t mask,
                     int32_t /*dstBlkStride*/, detail::Field<int32_t> srcBlkStride, detail::Field<int32_t> dstRepStride,
                     detail::Field<int32_t> srcRepStride, ASCEND_SIM_SITE) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride, {}, site);
}

// dstRepStride counts the 128 bytes that a repeat writes.
template <class T, bool isSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, detail::LaneMask mask,
                   detail::Field<uint16_t> dstRepStride, detail::Field<uint16_t> srcBlkStride,
                   detail::Field<uint16_t> srcRepStride, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(PairReduceSum, T, ASCEND_SIM_FLOATS);
  detail::VectorCall call = detail::Strided(detail::Op::kPairReduceSum, dst, {1, dstRepStride}, src,
                                            {srcBlkStride, srcRepStride}, 0, mask.Over(repeats, isSetMask), site);
  call.dst.repeatStride *= 4;
  Pairwise(call);
}

// ---- The newer spellings

enum class ReduceType : uint8_t { SUM, MAX, MIN };

template <ReduceType type, class T, class U = T, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats,
                  detail::Field<int32_t> dstRepStride, detail::Field<int32_t> srcBlkStride,
                  detail::Field<int32_t> srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX,
                  ASCEND_SIM_SITE) {
  constexpr detail::Op kOps[] = {detail::Op::kWholeReduceSum, detail::Op::kWholeReduceMax, detail::Op::kWholeReduceMin};
  detail::Reduce(kOps[static_cast<int>(type)], dst, src, mask.Over(repeats, isSetMask), dstRepStride, srcBlkStride,
                 srcRepStride, order, site);
}

template <ReduceType type, class T, class U = T, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats,
                     detail::Field<int32_t> dstRepStride, detail::Field<int32_t> srcBlkStride,
                     detail::Field<int32_t> srcRepStride, ASCEND_SIM_SITE) {
  constexpr detail::Op kOps[] = {detail::Op::kBlockReduceSum, detail::Op::kBlockReduceMax, detail::Op::kBlockReduceMin};
  detail::Reduce(kOps[static_cast<int>(type)], dst, src, mask.Over(repeats, isSetMask), dstRepStride, srcBlkStride,
                 srcRepStride, ReduceOrder::ORDER_ONLY_VALUE, site);
}

template <ReduceType type, class T, class U = T, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats,
                    detail::Field<uint16_t> dstRepStride, detail::Field<uint16_t> srcBlkStride,
                    detail::Field<uint16_t> srcRepStride, ASCEND_SIM_SITE) {
  static_assert(type == ReduceType::SUM, "ReducePairElem can only sum");
  PairReduceSum<T, isSetMask>(dst, src, repeats, mask, dstRepStride, srcBlkStride, srcRepStride, site);
}

}  // namespace AscendC
