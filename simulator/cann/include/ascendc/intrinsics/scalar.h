// The compiler's intrinsics that run on the scalar pipe: the core's identity, its modes, and bit counting.
// ascendc/sync.h has those for flags and barriers.
#pragma once

#include "ascend_sim/cross_core.h"
#include "ascend_sim/pointers.h"
#include "ascendc/intrinsics/operands.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/utility.h"

namespace ascend_sim::intrinsics {
inline namespace names {

// ---- The core

inline int64_t get_block_idx() { return BlockIndex(); }
inline int64_t get_block_num() { return BlockCount(); }
inline int64_t get_coreid() { return BlockIndex(); }
constexpr int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
constexpr int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline int64_t get_sys_cnt() { return AscendC::GetSystemCycle(); }
// Kernels turn the result into a __ubuf__ pointer.
inline uint64_t get_imm(uint32_t address) { return reinterpret_cast<uint64_t>(UbPointer(address)); }
inline void trap(ASCEND_SIM_SITE) { FailAssertion("trap()", "", nullptr, 0, site); }

// ---- Modes

inline void set_vector_mask(uint64_t high, uint64_t low, ASCEND_SIM_SITE) { SetMask(high, low, site); }
inline void set_mask_count(ASCEND_SIM_SITE) { SetCounterMode(true, site); }
inline void set_mask_norm(ASCEND_SIM_SITE) { SetCounterMode(false, site); }
inline void set_deqscale(uint64_t bits, ASCEND_SIM_SITE) { SetDeqScale(bits, site); }
template <class T, class = std::enable_if_t<std::is_same_v<T, half>>>
void set_deqscale(T scale, ASCEND_SIM_SITE) {
  SetDeqScale(scale.bits, site);
}
inline int64_t get_ctrl(ASCEND_SIM_SITE) { return static_cast<int64_t>(Control(site)); }
inline void set_ctrl(uint64_t bits, ASCEND_SIM_SITE) { SetControl(bits, site); }

// ---- Flags between cores

// In `message`, bits 4 and 5 are the mode of CrossCoreSetFlag, and bits 8 to 11 the flag.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, ASCEND_SIM_SITE) {
  if (pipe == PIPE_S || pipe >= PIPE_ALL) {
    RefuseCall(Op::kCrossCoreSet, "this pipe cannot set a cross-core flag", "use PIPE_V, PIPE_MTE2 or PIPE_MTE3.",
               site);
  }
  CrossCoreSet(message >> 4 & 3, static_cast<Pipe>(pipe), static_cast<int64_t>(message >> 8 & 0xF), site);
}
inline void wait_flag_dev(int64_t flag, ASCEND_SIM_SITE) { CrossCoreWait(flag, site); }

// ---- Bits and conversions

#define ASCEND_SIM_BITS(name, call) \
  inline int64_t name(uint64_t value, ASCEND_SIM_SITE) { return AscendC::call(value, site); }
ASCEND_SIM_BITS(sff0, GetSFFValue<0>)
ASCEND_SIM_BITS(sff1, GetSFFValue<1>)
ASCEND_SIM_BITS(bcnt0, GetBitCount<0>)
ASCEND_SIM_BITS(bcnt1, GetBitCount<1>)
ASCEND_SIM_BITS(clz, CountLeadingZero)
#undef ASCEND_SIM_BITS

inline int64_t sflbits(int64_t value, ASCEND_SIM_SITE) { return AscendC::CountBitsCntSameAsSignBit(value, site); }
constexpr uint64_t sbitset0(uint64_t value, int64_t bit) { return value & ~(uint64_t{1} << (bit & 63)); }
constexpr uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << (bit & 63); }

#define ASCEND_SIM_CONVERSION(name, To, mode) \
  inline To conv_##name(float value) { return AscendC::ScalarCast<float, To, AscendC::RoundMode::CAST_##mode>(value); }
ASCEND_SIM_CONVERSION(f322s32r, int32_t, RINT)
ASCEND_SIM_CONVERSION(f322s32f, int32_t, FLOOR)
ASCEND_SIM_CONVERSION(f322s32c, int32_t, CEIL)
ASCEND_SIM_CONVERSION(f322s32a, int32_t, ROUND)
ASCEND_SIM_CONVERSION(f322f16o, half, ODD)
#undef ASCEND_SIM_CONVERSION

// ---- Global memory and the scalar cache

enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, uint64_t lines, uint64_t target = CACHELINE_OUT, ASCEND_SIM_SITE) {
  if (target == CACHELINE_UB) return ScalarOp(site);
  FlushCache(GlobalAt(const_cast<const void*>(address)), lines == ENTIRE_DATA_CACHE, site);
}

// The scalar pipe's own accesses are already made in order here.
inline void dsb(mem_dsb_t /*memory*/, ASCEND_SIM_SITE) { ScalarOp(site); }

// These two bypass the scalar cache. `offset` counts bytes.
template <class T>
uint64_t ld_dev(const T* address, int16_t offset, ASCEND_SIM_SITE) {
  return GetValue(TypeOf<T>(), GlobalAt(reinterpret_cast<const uint8_t*>(address) + offset, true), site);
}
template <class T>
void st_dev(Converted<T> value, T* address, int16_t offset, ASCEND_SIM_SITE) {
  SetValue(TypeOf<T>(), GlobalAt(reinterpret_cast<const uint8_t*>(address) + offset, true), ToBits(value), site);
}

// Hints and setup, which change no result.
inline void dc_preload(const uint64_t* /*address*/, int64_t /*offset*/) {}
inline void preload(const void* /*code*/, int64_t /*length*/ = 0) {}
inline void set_ffts_base_addr(uint64_t /*address*/) {}

}  // namespace names
}  // namespace ascend_sim::intrinsics
