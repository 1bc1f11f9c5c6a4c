// Reductions within a repeat or a block.
#pragma once

#include "ascendc/operands.h"

namespace AscendC {
namespace detail {

template <class T>
void Reduce(Op op, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Extent& extent, uint32_t dstRepeatStride,
            uint32_t srcBlockStride, uint32_t srcRepeatStride, ReduceOrder order, Site site) {
  ASCEND_SIM_TYPE_SET(a reduction, T, ASCEND_SIM_FLOATS);
  VectorCall call = Unary(op, dst, src, 0, extent, {}, site, order);
  call.dst.repeatStride = dstRepeatStride;
  call.src[0] = {src.At(), srcBlockStride, srcRepeatStride};
  ascend_sim::Reduce(call);
}

}  // namespace detail

#define ASCEND_SIM_REDUCTIONS(name)                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void WholeReduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int32_t repeats, \
                         int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                             \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCEND_SIM_SITE) {                        \
    detail::Reduce(detail::Op::kWholeReduce##name, dst, src, mask.Over(repeats, isSetMask), dstRepStride,              \
                   srcBlkStride, srcRepStride, order, site);                                                           \
  }                                                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void BlockReduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, detail::LaneMask mask, \
                         int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, ASCEND_SIM_SITE) {          \
    detail::Reduce(detail::Op::kBlockReduce##name, dst, src, mask.Over(repeats, isSetMask), dstRepStride,              \
                   srcBlkStride, srcRepStride, ReduceOrder::ORDER_ONLY_VALUE, site);                                   \
  }
ASCEND_SIM_REDUCTIONS(Max)
ASCEND_SIM_REDUCTIONS(Min)
#undef ASCEND_SIM_REDUCTIONS

}  // namespace AscendC
