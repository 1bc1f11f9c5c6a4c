// The numbers of graph/types.h, under the names that kernels and hosts share in a template tiling key.
#pragma once

#include "ascend_sim/element_types.h"

enum C_DataType {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, ...) C_DT_##cann = code,
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
};

enum C_Format { C_FORMAT_NCHW = 0, C_FORMAT_NHWC = 1, C_FORMAT_ND = 2 };
