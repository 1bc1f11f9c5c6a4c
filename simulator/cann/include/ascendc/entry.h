// The macros of a custom operator's entry function.
#pragma once

#include "ascend_sim/cross_core.h"
#include "ascendc/language.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  // These four are for other chips. On an Atlas A2, declaring one changes nothing.
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MIX_AIC_1_0 ASCEND_SIM_CUBE,
  KERNEL_TYPE_AIC_ONLY ASCEND_SIM_CUBE,
  KERNEL_TYPE_MIX_AIC_1_1 ASCEND_SIM_CUBE,
  KERNEL_TYPE_MIX_AIC_1_2 ASCEND_SIM_CUBE,
};

#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascend_sim::DeclareKernelType((type) != KERNEL_TYPE_AIV_ONLY)
#define KERNEL_TASK_TYPE(key, type) (::ascend_sim::TilingKey() == (key) ? KERNEL_TASK_TYPE_DEFAULT(type) : void())
#define TILING_KEY_IS(key) (::ascend_sim::TilingKeyIs(key))

// The loader defines TILING_KEY_VAR as a number, so that these two work in #if.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::ascend_sim::TilingKey())
#endif
#define TILING_KEY_LIST(...) \
  ASCEND_SIM_KEY_IN(TILING_KEY_VAR, __VA_ARGS__, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL)
#define ASCEND_SIM_KEY_IN(key, a, b, c, d, e, f, g, h, ...)                                                        \
  ((key) == (a) || (key) == (b) || (key) == (c) || (key) == (d) || (key) == (e) || (key) == (f) || (key) == (g) || \
   (key) == (h))

namespace ascend_sim {

template <class Struct, class Pointer>
Struct LoadTiling(Pointer tiling, ASCEND_SIM_SITE) {
  Struct data;
  ReadTiling(&data, tiling, sizeof(Struct), site);
  return data;
}

}  // namespace ascend_sim

#define REGISTER_TILING_DEFAULT(Struct) using AscendSimTiling [[maybe_unused]] = Struct

// CANN's build for dynamic shapes binds GET_TILING_DATA to the default struct. Its build for one static shape binds it
// to the struct that is registered for that shape's tiling key, and makes the data constant. The loader replaces the
// two names below that start with `ascendSim`.
#ifdef ASCEND_SIM_STATIC_SHAPE
#define ASCEND_SIM_TILING_CONST const
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) ascendSimRegisterTiling(condition, __VA_ARGS__)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(ascendSimTilingOfKey, name, tiling)
#else
#define ASCEND_SIM_TILING_CONST
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_cast<void>(0)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(AscendSimTiling, name, tiling)
#endif

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  [[maybe_unused]] ASCEND_SIM_TILING_CONST auto name = ::ascend_sim::LoadTiling<Struct>(tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(decltype(Struct::member), name, (tiling) + offsetof(Struct, member))
#define __tiling_data_ptr__ const __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
  const __gm__ Struct* name = reinterpret_cast<const __gm__ Struct*>(tiling)
