// Names that CANN does not document, but which its headers make visible and which shipped kernels use.
#pragma once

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
};

}  // namespace AscendC
