// The core's identity, its modes, and scalar bit counting.
#pragma once

#include "ascend_sim/register_calls.h"
#include "ascendc/operands.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = ascend_sim::kBlockBytes;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = ascend_sim::kRepeatBytes;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t MAX_REPEAT_TIMES = 255;

constexpr uint8_t DEFAULT_BLK_NUM = 8;
constexpr uint32_t TOTAL_UB_SIZE = ascend_sim::kUbBytes;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = ascend_sim::kUbBytes - ascend_sim::kLibraryUbBytes;

enum CoreType : uint8_t { MIX, AIC, AIV };
constexpr CoreType g_coreType = AIV;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr int64_t GetSubBlockIdx() { return 0; }
constexpr int64_t GetSubBlockNum() { return 1; }
constexpr int64_t GetTaskRatio() { return 1; }
constexpr int64_t GetTaskRation() { return 1; }
// Time is estimated only after a launch, so this counts the core's instructions instead.
inline int64_t GetSystemCycle() { return static_cast<int64_t>(ascend_sim::InstructionCount()); }

inline int64_t GetBlockIdx() { return ascend_sim::BlockIndex(); }
inline int64_t GetBlockNum() { return ascend_sim::BlockCount(); }
// The device ignores the argument too.
inline GM_ADDR GetUserWorkspace(GM_ADDR /*workspace*/) {
  return reinterpret_cast<GM_ADDR>(reinterpret_cast<uintptr_t>(ascend_sim::Workspace()));
}
// Only the high-level library uses the system's 16 MiB, so a kernel may not touch them here.
inline GM_ADDR GetSysWorkSpacePtr() {
  return reinterpret_cast<GM_ADDR>(reinterpret_cast<uintptr_t>(ascend_sim::Workspace()) - (16U << 20));
}
inline void SetSysWorkspace(GM_ADDR /*workspace*/) {}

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

template <int bit>
int64_t GetSFFValue(uint64_t value, ASCEND_SIM_SITE) {
  return ScalarGetSFFValue<bit>(value, site);
}
template <int bit>
int64_t GetBitCount(uint64_t value, ASCEND_SIM_SITE) {
  return ScalarGetCountOfValue<bit>(value, site);
}
inline int64_t CountLeadingZero(uint64_t value, ASCEND_SIM_SITE) { return ScalarCountLeadingZero(value, site); }

inline int64_t CountBitsCntSameAsSignBit(int64_t value, ASCEND_SIM_SITE) {
  ascend_sim::ScalarOp(site);
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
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
void SetVectorMask(detail::Field<int32_t> length, ASCEND_SIM_SITE) {
  detail::Fitting("the length of the mask", length, detail::Op::kSetMode, site);
  const auto first = [](int32_t lanes) {
    return lanes <= 0 ? 0 : lanes >= 64 ? ~uint64_t{0} : (uint64_t{1} << lanes) - 1;
  };
  if constexpr (mode == MaskMode::COUNTER) {
    ascend_sim::SetMask(0, length, site);
  } else if (sizeof(T) == 8 && length == ascend_sim::kRepeatBytes / sizeof(T)) {
    ResetMask(site);
  } else {
    ascend_sim::SetMask(first(length - 64), first(length), site);
  }
}

template <class T>
void SetAtomicType(ASCEND_SIM_SITE) {
  // Shipped kernels name other types in branches that never run, so this is not a compile error.
  if constexpr (ascend_sim::kIsAny<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>) {
    ascend_sim::SetAtomicType(ascend_sim::TypeOf<T>(), site);
  } else {
    RefuseCall(detail::Op::kSetMode, "an Atlas A2 has no atomic writes of this type",
               "use int8_t, int16_t, int32_t, half, bfloat16_t or float.", site);
  }
}

#define ASCEND_SIM_ATOMIC(name)                                        \
  template <class T>                                                   \
  void SetAtomic##name(ASCEND_SIM_SITE) {                              \
    ascend_sim::SetAtomicOperation(ascend_sim::Atomic::k##name, site); \
    SetAtomicType<T>(site);                                            \
  }
ASCEND_SIM_ATOMIC(Add)
ASCEND_SIM_ATOMIC(Max)
ASCEND_SIM_ATOMIC(Min)
#undef ASCEND_SIM_ATOMIC

inline void SetAtomicNone(ASCEND_SIM_SITE) { ascend_sim::SetAtomicOperation(ascend_sim::Atomic::kNone, site); }

inline void DisableDmaAtomic(ASCEND_SIM_SITE) { SetAtomicNone(site); }

inline void InitSocState(ASCEND_SIM_SITE) {
  SetAtomicNone(site);
  SetMaskNorm(site);
  ResetMask(site);
}

template <class T>
void SetPadValue(T value, ASCEND_SIM_SITE) {
  ascend_sim::SetPadValue(ascend_sim::ToBits(value), site);
}
inline void SetDeqScale(half scale, ASCEND_SIM_SITE) { ascend_sim::SetDeqScale(scale.bits, site); }

// Hints, which change no result.
inline void ICachePreLoad(int64_t /*length*/) {}
template <class Offset>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, Offset /*offset*/) {}

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine lines, DcciDst target = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ASCEND_SIM_SITE) {
  ascend_sim::FlushCache(tensor.At(), lines == CacheLine::ENTIRE_DATA_CACHE, site);
}

}  // namespace AscendC
