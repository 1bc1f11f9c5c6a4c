// The core's identity, its modes, and scalar bit counting.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = ascend_sim::kBlockBytes;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = ascend_sim::kRepeatBytes;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t MAX_REPEAT_TIMES = 255;

inline int64_t GetBlockIdx() { return ascend_sim::BlockIndex(); }
inline int64_t GetBlockNum() { return ascend_sim::BlockCount(); }
// The device ignores the argument too.
inline GM_ADDR GetUserWorkspace(GM_ADDR /*workspace*/) { return ascend_sim::Workspace(); }

template <int bit>
int64_t ScalarGetSFFValue(uint64_t value, ASCEND_SIM_SITE) {
  ascend_sim::ScalarOp(site);
  return __builtin_ffsll(static_cast<int64_t>(bit != 0 ? value : ~value)) - 1;
}

template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value, ASCEND_SIM_SITE) {
  ascend_sim::ScalarOp(site);
  return __builtin_popcountll(bit != 0 ? value : ~value);
}

inline int64_t ScalarCountLeadingZero(uint64_t value, ASCEND_SIM_SITE) {
  ascend_sim::ScalarOp(site);
  return value == 0 ? 64 : __builtin_clzll(value);
}

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline void SetMaskCount(ASCEND_SIM_SITE) { ascend_sim::SetCounterMode(true, site); }
inline void SetMaskNorm(ASCEND_SIM_SITE) { ascend_sim::SetCounterMode(false, site); }
inline void ResetMask(ASCEND_SIM_SITE) { ascend_sim::SetMask(~uint64_t{0}, ~uint64_t{0}, site); }

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ASCEND_SIM_SITE) {
  ascend_sim::SetMask(high, low, site);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t length, ASCEND_SIM_SITE) {
  const auto first = [](int32_t lanes) {
    return lanes <= 0 ? 0 : lanes >= 64 ? ~uint64_t{0} : (uint64_t{1} << lanes) - 1;
  };
  if constexpr (mode == MaskMode::COUNTER) {
    ascend_sim::SetMask(0, length, site);
  } else {
    ascend_sim::SetMask(first(length - 64), first(length), site);
  }
}

#define ASCEND_SIM_ATOMIC(name)                                                              \
  template <class T>                                                                         \
  void SetAtomic##name(ASCEND_SIM_SITE) {                                                    \
    ASCEND_SIM_TYPES(SetAtomic##name, T, int8_t, int16_t, int32_t, half, bfloat16_t, float); \
    ascend_sim::SetAtomic(ascend_sim::Atomic::k##name, ascend_sim::TypeOf<T>(), site);       \
  }
ASCEND_SIM_ATOMIC(Add)
ASCEND_SIM_ATOMIC(Max)
ASCEND_SIM_ATOMIC(Min)
#undef ASCEND_SIM_ATOMIC

inline void SetAtomicNone(ASCEND_SIM_SITE) {
  ascend_sim::SetAtomic(ascend_sim::Atomic::kNone, ascend_sim::Type::kFloat, site);
}

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine lines, DcciDst target = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ASCEND_SIM_SITE) {
  ascend_sim::FlushCache(tensor.At(), lines == CacheLine::ENTIRE_DATA_CACHE, site);
}

}  // namespace AscendC
