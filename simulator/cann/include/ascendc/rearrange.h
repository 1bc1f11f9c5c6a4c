// Calls that move elements between lanes.
#pragma once

#include <utility>

#include "ascend_sim/register_calls.h"
#include "ascendc/operands.h"
#include "ascendc/sync.h"

namespace AscendC {

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(detail::Field<uint16_t> dstBlock, detail::Field<uint16_t> dstRepeat)
      : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  detail::Field<uint16_t> dstBlkStride = 1;
  detail::Field<uint16_t> dstRepStride = 8;
};

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& params,
          ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Brcb, T, ASCEND_SIM_WORDS);
  Broadcast(detail::Strided(detail::Op::kBrcb, dst, {params.dstBlkStride, params.dstRepStride}, src, {1, 8}, 0,
                            detail::UnderFullMask(repeats), site));
}

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(detail::Field<uint8_t> src0Block, detail::Field<uint16_t> repeats,
                             detail::Field<uint16_t> src0Repeat, detail::Field<uint8_t> src1Repeat)
      : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}

  detail::Field<uint8_t> src0BlockStride = 1;
  detail::Field<uint16_t> repeatTimes = 0;
  detail::Field<uint16_t> src0RepeatStride = 8;
  detail::Field<uint8_t> src1RepeatStride = 8;
};

namespace detail {

template <class T>
void GatherBy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
              Field<uint32_t> base, const Extent& extent, Field<uint16_t> dstRepeatStride, Site site) {
  ASCEND_SIM_TYPE_SET(Gather, T, ASCEND_SIM_WORDS);
  VectorCall call = Strided(Op::kGather, dst, {1, dstRepeatStride}, offsets, {1, 8},
                            Fitting("the base", base, Op::kGather, site), extent, site);
  call.src[1].at = src.At();
  ascend_sim::Gather(call);
}

// The mask is a count of elements, which only counter mode uses.
template <class T>
VectorCall GatherMaskCall(const LocalTensor<T>& dst, const LocalTensor<T>& src, Field<uint8_t> pattern,
                          bool counterMode, Field<uint32_t> mask, const GatherMaskParams& params, Site site) {
  ASCEND_SIM_TYPE_SET(GatherMask, T, ASCEND_SIM_WORDS);
  if (counterMode) Fitting("the mask", mask, Op::kGatherMask, site);
  const Extent extent = LaneMask(mask).Over(Fitting("repeatTimes", params.repeatTimes, Op::kGatherMask, site), true);
  return Strided(Op::kGatherMask, dst, {1, 8}, src, {params.src0BlockStride, params.src0RepeatStride}, 0, extent, site,
                 Fitting("the pattern", pattern, Op::kGatherMask, site));
}

}  // namespace detail

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
            detail::Field<uint32_t> base, detail::LaneMask mask, int64_t repeats, detail::Field<uint16_t> dstRepStride,
            ASCEND_SIM_SITE) {
  detail::GatherBy(dst, src, offsets, base, mask.Over(repeats, true), dstRepStride, site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
            detail::Field<uint32_t> base, int64_t count, ASCEND_SIM_SITE) {
  detail::GatherBy(dst, src, offsets, base, detail::Count(count), 8, site);
}

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  constexpr GatherRepeatParams(detail::Field<uint8_t> dstBlock, detail::Field<uint8_t> dstRepeat)
      : dstBlkStride(dstBlock), dstRepStride(dstRepeat), constructedWith(dstRepeat) {}

  detail::Field<uint8_t> dstBlkStride = 1;
  detail::Field<uint16_t> dstRepStride = 8;
  // The constructor takes the repeat stride in fewer bits than the member has, so it is kept here too.
  detail::Field<uint8_t> constructedWith = 8;
};

// Each repeat fetches eight blocks, by their offsets in bytes. A block stride of 0 counts as 1.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(Gatherb, T, uint16_t, uint32_t);
  detail::VectorCall call = detail::Strided(detail::Op::kGatherb, dst, {params.dstBlkStride, params.dstRepStride},
                                            offsets, {1, 8}, 0, detail::UnderFullMask(repeats), site);
  if (params.dstRepStride == params.constructedWith) RequireStrides(call, "dst", 1, params.constructedWith);
  call.src[1].at = src.At();
  GatherBlocks(call);
}

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Field<uint8_t> pattern, bool counterMode,
                detail::Field<uint32_t> mask, const GatherMaskParams& params, uint64_t& kept, ASCEND_SIM_SITE) {
  kept =
      ascend_sim::GatherMask(detail::GatherMaskCall(dst, src, pattern, counterMode, mask, params, site), counterMode);
}

template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counterMode,
                detail::Field<uint32_t> mask, const GatherMaskParams& params, uint64_t& kept, ASCEND_SIM_SITE) {
  static_assert(std::is_same_v<U, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>,
                "GatherMask's pattern is uint16_t for 16-bit elements and uint32_t for 32-bit elements");
  detail::VectorCall call = detail::GatherMaskCall(dst, src, 0, counterMode, mask, params, site);
  detail::AddSecondSource(call, pattern, {1, params.src1RepeatStride});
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
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, detail::Field<uint8_t> repeats,
                                 detail::Field<uint16_t> dstRepeat, detail::Field<uint16_t> srcRepeat)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  detail::Field<uint8_t> repeatTimes = 1;
  detail::Field<uint16_t> dstRepStride = 0;
  detail::Field<uint16_t> srcRepStride = 0;
};

namespace detail {

inline ascend_sim::Local PlaceOf(uint64_t address) { return ascend_sim::BufferAt(address); }

// Checks the parameters, and returns the bits that choose the halves of the blocks.
template <class T>
uint8_t CheckedHalves(const TransDataTo5HDParams& params, const Site& site) {
  ASCEND_SIM_TYPES(TransDataTo5HD, T, int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float);
  Fitting("repeatTimes", params.repeatTimes, Op::kTransDataTo5HD, site);
  Fitting("dstRepStride", params.dstRepStride, Op::kTransDataTo5HD, site);
  Fitting("srcRepStride", params.srcRepStride, Op::kTransDataTo5HD, site);
  return static_cast<uint8_t>((params.srcHighHalf ? 1 : 0) | (params.dstHighHalf ? 2 : 0));
}

template <class T, class Item, int32_t... kBlock>
void TransposeLists(const Item* dst, const Item* src, const TransDataTo5HDParams& params, Site site,
                    std::integer_sequence<int32_t, kBlock...> /*blocks*/) {
  ascend_sim::TransposeRows({TypeOf<T>(),
                             CheckedHalves<T>(params, site),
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

// The lists are in the unified buffer. The call overwrites the first four words of each with 16-bit block numbers,
// which the vector pipe then loads.
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, ASCEND_SIM_SITE) {
  constexpr uint32_t kInWord = 4;
  const LocalTensor<uint64_t> lists[] = {dst, src};
  for (const LocalTensor<uint64_t>& list : lists) {
    for (uint32_t word = 0; word < NCHW_CONV_ADDR_LIST_SIZE / kInWord; ++word) {
      uint64_t numbers = 0;
      for (uint32_t i = 0; i < kInWord; ++i)
        numbers |= (list.GetValue((word * kInWord) + i, site) / ascend_sim::kBlockBytes & 0x1FFF) << (16 * i);
      list.SetValue(word, numbers, site);
    }
  }
  detail::Order<HardEvent::S_V>(site);
  for (uint32_t which = 0; which < 4; ++which) LoadAddressRegister(which, lists[which / 2][which % 2 * 2].At(), site);
  ascend_sim::TransposeByRegisters({ascend_sim::TypeOf<T>(),
                                    detail::CheckedHalves<T>(params, site),
                                    params.repeatTimes,
                                    params.dstRepStride,
                                    params.srcRepStride,
                                    {},
                                    {},
                                    site},
                                   0, 2);
}

}  // namespace AscendC
