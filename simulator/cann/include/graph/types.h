// CANN's element types and formats. The numbers are CANN's, since attributes and saved graphs hold them.
#pragma once

#include <cstdint>

#include "ascend_sim/element_types.h"

namespace ge {

// clang-format off
enum DataType {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, ...) DT_##cann = code,
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
#define ASCEND_SIM_ROW(name, cann, code, bytes) DT_##cann = code,
  ASCEND_SIM_HOST_ONLY_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
  DT_UNDEFINED = 28,
};
// clang-format on

enum Format {
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
};

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;  // the only size in a shape whose rank is unknown

// The bytes of one element, or -1 for a type that has no size.
inline int GetSizeByDataType(DataType type) {
  switch (type) {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, bytes, ...) \
  case code:                                                               \
    return bytes;
    ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
#define ASCEND_SIM_ROW(name, cann, code, bytes) \
  case code:                                    \
    return bytes;
    ASCEND_SIM_HOST_ONLY_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
    default:
      return -1;
  }
}

}  // namespace ge
