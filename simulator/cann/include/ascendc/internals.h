// Names that CANN does not document, but which its headers make visible and which shipped kernels use.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/intrinsics/all.h"
#include "ascendc/lanewise.h"
#include "ascendc/rearrange.h"
#include "ascendc/system.h"

namespace AscendC {

constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr int32_t FULL_MASK_LEN = 128;
constexpr int32_t HALF_MASK_LEN = 64;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;

constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint8_t B8_BYTE_SIZE = 1;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t HALF_REPEAT_SIZE = 128;
constexpr uint32_t FLOAT_REPEAT_SIZE = 64;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = 128 * MAX_REPEAT_TIMES;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = 64 * MAX_REPEAT_TIMES;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;

constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t DEFAULT_C0_SIZE = ascend_sim::kBlockBytes;
constexpr int32_t DEFAULT_BLOCK_SIZE = ascend_sim::kRepeatBytes;
constexpr uint32_t CACHE_LINE_SIZE = 64;
constexpr uint32_t TMP_UB_SIZE = ascend_sim::kLibraryUbBytes;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr size_t RESERVED_WORKSPACE = size_t{16} << 20;

constexpr uint32_t F32_INF = 0x7F800000;
constexpr uint32_t F32_NEG_INF = 0xFF800000;
constexpr uint32_t F32_NAN = 0x7FC00000;

constexpr int32_t HALF_FACTOR = 2;
constexpr uint32_t EIGHT = 8;
constexpr uint32_t SIXTEEN = 16;

struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
  static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, ASCEND_SIM_SITE) {
    if constexpr (isSetMask) SetVectorMask<T>(high, low, site);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t lanes, ASCEND_SIM_SITE) {
    if constexpr (isSetMask) SetVectorMask<T>(lanes, site);
  }
  template <bool isSetMask = true>
  static void ResetMask(ASCEND_SIM_SITE) {
    if constexpr (isSetMask) AscendC::ResetMask(site);
  }
  template <class T>
  static void SetMaskCount(ASCEND_SIM_SITE) {
    AscendC::SetMaskCount(site);
  }
  template <class T>
  static void SetMaskNorm(ASCEND_SIM_SITE) {
    AscendC::SetMaskNorm(site);
  }

  static int64_t GetRsvdCnt(ASCEND_SIM_SITE) { return get_rsvd_cnt(site); }
  static void SetOverflow(uint64_t on, ASCEND_SIM_SITE) {
    constexpr uint64_t kBit = uint64_t{1} << 48;
    set_ctrl(on == 1 ? get_ctrl(site) | kBit : get_ctrl(site) & ~kBit, site);
  }
};

// The bits of the last sum by count.
inline int64_t GetAccVal(ASCEND_SIM_SITE) { return get_acc_val(site); }
inline int64_t GetReduceRepeatSumSpr(ASCEND_SIM_SITE) { return get_acc_val(site); }

// ---- CANN's own implementations of some calls. They take pointers in place of tensors.

namespace detail {

template <class T>
LocalTensor<T> LocalAt(__ubuf__ T* pointer) {
  return LocalTensor<T>(ascend_sim::intrinsics::At(pointer));
}
template <class T>
GlobalTensor<std::remove_const_t<T>> GlobalAt(__gm__ T* pointer) {
  return GlobalTensor<std::remove_const_t<T>>(
      {reinterpret_cast<uint64_t>(pointer), reinterpret_cast<uint64_t>(pointer)});
}

}  // namespace detail

template <class T>
void DataCopyGM2UBImpl(__ubuf__ T* dst, __gm__ T* src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  DataCopy(detail::LocalAt(dst), detail::GlobalAt(src), params, site);
}
template <class T>
void DataCopyUB2GMImpl(__gm__ T* dst, __ubuf__ T* src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  DataCopy(detail::GlobalAt(dst), detail::LocalAt(src), params, site);
}
template <class T, class Params = DataCopyExtParams, class Pad = DataCopyPadExtParams<T>>
void DataCopyPadGm2UBImpl(__ubuf__ T* dst, __gm__ T* src, const Params& params, const Pad& pad, ASCEND_SIM_SITE) {
  DataCopyPad(detail::LocalAt(dst), detail::GlobalAt(src), params, pad, site);
}
template <class T, class Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(__gm__ T* dst, __ubuf__ T* src, const Params& params, ASCEND_SIM_SITE) {
  DataCopyPad(detail::GlobalAt(dst), detail::LocalAt(src), params, site);
}
template <class T>
void DuplicateImpl(__ubuf__ T* dst, const T& value, int32_t count, ASCEND_SIM_SITE) {
  Duplicate(detail::LocalAt(dst), value, count, site);
}
template <class T>
void TransDataTo5HDImpl(__ubuf__ T* dst[], __ubuf__ T* src[], const TransDataTo5HDParams& params, ASCEND_SIM_SITE) {
  LocalTensor<T> to[NCHW_CONV_ADDR_LIST_SIZE];
  LocalTensor<T> from[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    to[i] = detail::LocalAt(dst[i]);
    from[i] = detail::LocalAt(src[i]);
  }
  TransDataTo5HD(to, from, params, site);
}

// These take the mask that is already set.
#define ASCEND_SIM_ROW(name, intrinsic)                                                                             \
  template <class T>                                                                                                \
  void name##IntrinsicsImpl(__ubuf__ T* dst, __ubuf__ T* src, int32_t repeats, int32_t dstRepeat, int32_t srcBlock, \
                            int32_t srcRepeat, ASCEND_SIM_SITE) {                                                   \
    intrinsic(dst, src, repeats, dstRepeat, srcBlock, srcRepeat, site);                                             \
  }
ASCEND_SIM_ROW(BlockReduceMax, vcgmax)
ASCEND_SIM_ROW(BlockReduceMin, vcgmin)
ASCEND_SIM_ROW(BlockReduceSum, vcgadd)
#undef ASCEND_SIM_ROW
template <class T>
void DuplicateIntrinsicsImpl(__ubuf__ T* dst, T value, uint8_t repeats, uint16_t block, uint8_t repeat,
                             ASCEND_SIM_SITE) {
  vector_dup(dst, value, repeats, block, 1, repeat, 0, site);
}

}  // namespace AscendC
