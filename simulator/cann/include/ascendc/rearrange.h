// Calls that move elements between lanes.
#pragma once

#include <utility>

#include "ascendc/operands.h"

namespace AscendC {

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  uint16_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& params,
          ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Brcb, T, ASCEND_SIM_WORDS);
  detail::VectorCall call =
      detail::Unary(detail::Op::kBrcb, dst, src, 0, detail::LaneMask(0).Over(repeats, false), {}, site);
  call.dst = {dst.At(), params.dstBlkStride, params.dstRepStride};
  Broadcast(call);
}

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
      : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

namespace detail {

template <class T>
void GatherBy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
              const Extent& extent, uint32_t dstRepeatStride, Site site) {
  ASCEND_SIM_TYPE_SET(Gather, T, ASCEND_SIM_WORDS);
  VectorCall call = Unary(Op::kGather, dst, offsets, base, extent, {}, site);
  call.dst.repeatStride = dstRepeatStride;
  call.src[1].at = src.At();
  ascend_sim::Gather(call);
}

template <class T>
VectorCall Compress(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, uint32_t mask,
                    const GatherMaskParams& params, Site site) {
  ASCEND_SIM_TYPE_SET(GatherMask, T, ASCEND_SIM_WORDS);
  VectorCall call =
      Unary(Op::kGatherMask, dst, src, 0, LaneMask(mask).Over(params.repeatTimes, true), {}, site, pattern);
  call.src[0] = {src.At(), params.src0BlockStride, params.src0RepeatStride};
  return call;
}

}  // namespace detail

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            detail::LaneMask mask, int64_t repeats, uint16_t dstRepStride, ASCEND_SIM_SITE) {
  detail::GatherBy(dst, src, offsets, base, mask.Over(repeats, true), dstRepStride, site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, ASCEND_SIM_SITE) {
  detail::GatherBy(dst, src, offsets, base, detail::Count(count), 8, site);
}

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint8_t dstBlock, uint8_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

// Each repeat fetches eight blocks, by their offsets in bytes. A block stride of 0 counts as 1.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(Gatherb, T, uint16_t, uint32_t);
  detail::VectorCall call =
      detail::Unary(detail::Op::kGatherb, dst, offsets, 0, detail::LaneMask(0).Over(repeats, false), {}, site);
  call.dst = {dst.At(), params.dstBlkStride == 0 ? 1U : params.dstBlkStride, params.dstRepStride};
  call.src[1].at = src.At();
  GatherBlocks(call);
}

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counterMode, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept, ASCEND_SIM_SITE) {
  kept = ascend_sim::GatherMask(detail::Compress(dst, src, pattern, mask, params, site), counterMode);
}

template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counterMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& kept, ASCEND_SIM_SITE) {
  static_assert(std::is_same_v<U, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>,
                "GatherMask's pattern is uint16_t for 16-bit elements and uint32_t for 32-bit elements");
  detail::VectorCall call = detail::Compress(dst, src, 0, mask, params, site);
  call.sources = 2;
  call.src[1] = {pattern.At(), 1, params.src1RepeatStride};
  kept = ascend_sim::GatherMask(call, counterMode);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(Transpose, T, int16_t, uint16_t, half);
  ascend_sim::Transpose(ascend_sim::TypeOf<T>(), dst.At(), src.At(), site);
}

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

namespace detail {

inline ascend_sim::Local PlaceOf(uint64_t address) { return ascend_sim::BufferAt(address); }

template <class T, class Item, int32_t... kBlock>
void TransposeLists(const Item* dst, const Item* src, const TransDataTo5HDParams& params, Site site,
                    std::integer_sequence<int32_t, kBlock...> /*blocks*/) {
  ASCEND_SIM_TYPES(TransDataTo5HD, T, int8_t, uint8_t, int16_t, uint16_t, half, int32_t, uint32_t, float);
  const auto halves = static_cast<uint8_t>((params.srcHighHalf ? 1 : 0) | (params.dstHighHalf ? 2 : 0));
  ascend_sim::TransposeRows({TypeOf<T>(),
                             halves,
                             params.repeatTimes,
                             params.dstRepStride,
                             params.srcRepStride,
                             {PlaceOf(dst[kBlock])...},
                             {PlaceOf(src[kBlock])...},
                             site});
}

using EveryBlock = std::make_integer_sequence<int32_t, NCHW_CONV_ADDR_LIST_SIZE>;

}  // namespace detail

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    ASCEND_SIM_SITE) {
  detail::TransposeLists<T>(dst, src, params, site, detail::EveryBlock());
}

template <class T>
void TransDataTo5HD(uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], uint64_t src[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params, ASCEND_SIM_SITE) {
  detail::TransposeLists<T>(dst, src, params, site, detail::EveryBlock());
}

}  // namespace AscendC
