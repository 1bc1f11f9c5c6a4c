// CANN's element types and formats. The numbers are CANN's, since attributes and saved graphs hold them.
#pragma once

#include <cstdint>

#include "graph/c_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

// clang-format off
enum DataType {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, ...) DT_##cann = code,
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
#define ASCEND_SIM_ROW(cann, code, size) DT_##cann = code,
  ASCEND_SIM_TYPES_WITHOUT_ARRAYS(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
};

enum Format {
#define ASCEND_SIM_ROW(cann) FORMAT_##cann,
  ASCEND_SIM_FORMATS(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
  FORMAT_MAX = 0xFF,
};
// clang-format on

// A format's low byte is its kind. The two bytes above it are a subformat, and the next four bits give the size of C0.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
inline int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
inline int32_t GetC0Format(int32_t format) { return (format >> 24) & 0xF; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }

constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;  // the only size in a shape whose rank is unknown

// The bytes of one element, or -1 for a type that has no size. A type smaller than a byte gives
// kDataTypeSizeBitOffset plus its bits.
inline int GetSizeByDataType(DataType type) {
  switch (type) {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, bytes, ...) \
  case code:                                                               \
    return bytes;
    ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
#define ASCEND_SIM_ROW(cann, code, size) \
  case code:                             \
    return size;
    ASCEND_SIM_TYPES_WITHOUT_ARRAYS(ASCEND_SIM_ROW)  // NOLINT(bugprone-branch-clone)
#undef ASCEND_SIM_ROW
    default:
      return -1;
  }
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int size = GetSizeByDataType(type);
  if (count < 0 || size < 0) return -1;
  return size > kDataTypeSizeBitOffset ? ((count * (size - kDataTypeSizeBitOffset)) + 7) / 8 : count * size;
}

}  // namespace ge
