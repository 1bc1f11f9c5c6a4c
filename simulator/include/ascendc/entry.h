// The macros of a custom operator's entry function.
#pragma once

#include "ascendc/language.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_AIC_ONLY ASCEND_SIM_CUBE,
  KERNEL_TYPE_MIX_AIC_1_1 ASCEND_SIM_CUBE,
  KERNEL_TYPE_MIX_AIC_1_2 ASCEND_SIM_CUBE,
};

#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascend_sim::DeclareKernelType((type) == KERNEL_TYPE_MIX_AIV_1_0)
#define KERNEL_TASK_TYPE(key, type) (TILING_KEY_IS(key) ? KERNEL_TASK_TYPE_DEFAULT(type) : void())
#define TILING_KEY_IS(key) (::ascend_sim::TilingKey() == (key))

#define REGISTER_TILING_DEFAULT(Struct) using AscendSimTiling [[maybe_unused]] = Struct
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  Struct name;                                            \
  ::ascend_sim::ReadTiling(&name, tiling, sizeof(Struct), ::ascend_sim::Site::Here())
#define __tiling_data_ptr__ const __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
  const __gm__ Struct* name = reinterpret_cast<const __gm__ Struct*>(tiling)
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct) static_cast<void>(0)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(AscendSimTiling, name, tiling)
