// The element types. Registration, the build, the planners, the kernels and Python all take them from this table.
#pragma once

#include "arithmetic.h"

// One row for each type: its name in Ascend C, its name in CANN, its NumberKind, and its size in bytes.
#define ASCEND_REDUCE_ELEMENT_TYPES(ROW) \
  ROW(half, DT_FLOAT16, kFloat, 2)       \
  ROW(bfloat16_t, DT_BF16, kBfloat, 2)   \
  ROW(float, DT_FLOAT, kFloat, 4)        \
  ROW(double, DT_DOUBLE, kFloat, 8)      \
  ROW(int8_t, DT_INT8, kSigned, 1)       \
  ROW(uint8_t, DT_UINT8, kUnsigned, 1)   \
  ROW(int16_t, DT_INT16, kSigned, 2)     \
  ROW(uint16_t, DT_UINT16, kUnsigned, 2) \
  ROW(int32_t, DT_INT32, kSigned, 4)     \
  ROW(uint32_t, DT_UINT32, kUnsigned, 4) \
  ROW(int64_t, DT_INT64, kSigned, 8)     \
  ROW(uint64_t, DT_UINT64, kUnsigned, 8) \
  ROW(bool, DT_BOOL, kBool, 1)

namespace ascend_reduce {

enum class NumberKind : uint8_t { kFloat, kBfloat, kSigned, kUnsigned, kBool };

// An element type as a value. A kernel may use it as a constant or at run time.
struct ElementInfo {
  NumberKind kind;
  uint32_t bytes;

  HOST_DEVICE constexpr bool IsInteger() const { return kind != NumberKind::kFloat && kind != NumberKind::kBfloat; }
  HOST_DEVICE constexpr bool IsUnsigned() const { return kind == NumberKind::kUnsigned; }
  HOST_DEVICE constexpr bool IsBool() const { return kind == NumberKind::kBool; }
  HOST_DEVICE constexpr bool IsFloat32() const { return kind == NumberKind::kFloat && bytes == 4; }
  HOST_DEVICE constexpr bool IsDouble() const { return kind == NumberKind::kFloat && bytes == 8; }

  // Max and Min take only half, float, int16 and int32. Those types are native. Every other type becomes lanes of a
  // native type: 8-bit types become half, bfloat16 becomes float, unsigned integers become signed, and a 64-bit element
  // becomes one int32 lane in each of two planes.
  HOST_DEVICE constexpr bool IsNative() const {
    return (bytes == 2 || bytes == 4) && (kind == NumberKind::kFloat || kind == NumberKind::kSigned);
  }
  HOST_DEVICE constexpr bool HasFloatLanes() const { return bytes == 1 || (bytes < 8 && !IsInteger()); }
  HOST_DEVICE constexpr uint32_t LaneBytes() const { return bytes >= 4 || kind == NumberKind::kBfloat ? 4 : 2; }
  HOST_DEVICE constexpr uint32_t Planes() const { return bytes == 8 ? 2 : 1; }
};

}  // namespace ascend_reduce
