// The compiler's intrinsics that copy, and those that set the registers of copies. The parameter after the two pointers
// is a stream id, which changes no result.
#pragma once

#include "ascendc/intrinsics/operands.h"

namespace ascend_sim::intrinsics {

// Returns the type of the elements that a copy of whole blocks moves.
template <class T>
constexpr Type Moved() {
  return TypeOf<std::conditional_t<std::is_arithmetic_v<T> || kIsAny<T, Half, Bfloat16>, T, uint8_t>>();
}

// Returns the type of the elements that a copy moves if its name says that they are of type `Named`.
template <class T, class Named>
constexpr Type MovedAs() {
  return SizeOf(Moved<T>()) == sizeof(Named) ? Moved<T>() : TypeOf<Named>();
}

inline namespace names {

// ---- Copies whose lengths and gaps count blocks

#define ASCEND_SIM_COPY(name, ...)                                                                         \
  template <class T>                                                                                       \
  void name(T* dst, const void* src, uint8_t /*stream*/, uint16_t count, uint16_t length, uint16_t srcGap, \
            uint16_t dstGap, ASCEND_SIM_SITE) {                                                            \
    constexpr uint64_t kBlock = kBlockBytes;                                                               \
    const Bursts bursts{count, length * kBlock, srcGap * kBlock, dstGap * kBlock, false};                  \
    __VA_ARGS__;                                                                                           \
  }
ASCEND_SIM_COPY(copy_gm_to_ubuf, CopyIn(Moved<T>(), At(dst), GlobalAt(src), bursts, {}, site))
ASCEND_SIM_COPY(copy_ubuf_to_gm, CopyOut(Moved<T>(), GlobalAt(dst), At(src), bursts, site))
ASCEND_SIM_COPY(copy_ubuf_to_ubuf, CopyLocal(Moved<T>(), At(dst), At(src), bursts, site))
#undef ASCEND_SIM_COPY

// ---- Copies whose length and global gap count bytes. The padding counts elements, and an outbound copy has none.

#define ASCEND_SIM_COPIES(width, Named)                                                                                \
  template <class T>                                                                                                   \
  void copy_gm_to_ubuf_align_##width(T* dst, const void* src, uint8_t /*stream*/, uint16_t count, uint32_t bytes,      \
                                     uint8_t left, uint8_t right, uint32_t srcGap, uint32_t dstGap, ASCEND_SIM_SITE) { \
    CopyIn(MovedAs<T, Named>(), At(dst), GlobalAt(src), {count, bytes, srcGap, uint64_t{dstGap} * kBlockBytes, true},  \
           {false, left, right, 0}, site);                                                                             \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void copy_ubuf_to_gm_align_##width(T* dst, const void* src, uint8_t /*stream*/, uint16_t count, uint32_t bytes,      \
                                     uint8_t /*left*/, uint8_t /*right*/, uint32_t srcGap, uint32_t dstGap,            \
                                     ASCEND_SIM_SITE) {                                                                \
    CopyOut(MovedAs<T, Named>(), GlobalAt(dst), At(src), {count, bytes, uint64_t{srcGap} * kBlockBytes, dstGap, true}, \
            site);                                                                                                     \
  }
ASCEND_SIM_COPIES(b8, uint8_t)
ASCEND_SIM_COPIES(b16, uint16_t)
ASCEND_SIM_COPIES(b32, uint32_t)
#undef ASCEND_SIM_COPIES

inline void set_mov_pad_val(uint64_t bits, ASCEND_SIM_SITE) { SetPadValue(bits, site); }

// ---- Atomic copies

#define ASCEND_SIM_SETTER(name, setter, value) \
  inline void set_atomic_##name(ASCEND_SIM_SITE) { setter(value, site); }
ASCEND_SIM_SETTER(none, SetAtomicOperation, Atomic::kNone)
ASCEND_SIM_SETTER(add, SetAtomicOperation, Atomic::kAdd)
ASCEND_SIM_SETTER(max, SetAtomicOperation, Atomic::kMax)
ASCEND_SIM_SETTER(min, SetAtomicOperation, Atomic::kMin)
ASCEND_SIM_SETTER(s8, SetAtomicType, Type::kInt8)
ASCEND_SIM_SETTER(s16, SetAtomicType, Type::kInt16)
ASCEND_SIM_SETTER(s32, SetAtomicType, Type::kInt32)
ASCEND_SIM_SETTER(f16, SetAtomicType, Type::kHalf)
ASCEND_SIM_SETTER(bf16, SetAtomicType, Type::kBfloat16)
ASCEND_SIM_SETTER(f32, SetAtomicType, Type::kFloat)
#undef ASCEND_SIM_SETTER

}  // namespace names
}  // namespace ascend_sim::intrinsics
