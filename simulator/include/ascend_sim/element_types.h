// The one table of element types. Every other list of types, names or sizes in the simulator is derived from it.
// Operators' host code includes this file too, so it is C++11.
#pragma once

#include <cstdint>

// X(enumerator, NumPy's name, Ascend C's name, CANN's name after "DT_", CANN's code, bytes, kind, fraction bits)
// clang-format off
#define ASCEND_SIM_ELEMENT_TYPES(X)                            \
  X(kInt8,     int8,     int8_t,     INT8,     2, 1, kSigned,    0) \
  X(kUint8,    uint8,    uint8_t,    UINT8,    4, 1, kUnsigned,  0) \
  X(kInt16,    int16,    int16_t,    INT16,    6, 2, kSigned,    0) \
  X(kUint16,   uint16,   uint16_t,   UINT16,   7, 2, kUnsigned,  0) \
  X(kInt32,    int32,    int32_t,    INT32,    3, 4, kSigned,    0) \
  X(kUint32,   uint32,   uint32_t,   UINT32,   8, 4, kUnsigned,  0) \
  X(kInt64,    int64,    int64_t,    INT64,    9, 8, kSigned,    0) \
  X(kUint64,   uint64,   uint64_t,   UINT64,  10, 8, kUnsigned,  0) \
  X(kHalf,     float16,  half,       FLOAT16,  1, 2, kFloat,    10) \
  X(kBfloat16, bfloat16, bfloat16_t, BF16,    27, 2, kFloat,     7) \
  X(kFloat,    float32,  float,      FLOAT,    0, 4, kFloat,    23) \
  X(kDouble,   float64,  double,     DOUBLE,  11, 8, kFloat,    52) \
  X(kBool,     bool,     bool,       BOOL,    12, 1, kBool,      0)
// clang-format on

namespace ascend_sim {

// No instruction has the type kBool. The chip moves bools as kUint8.
enum class Type : uint8_t {
#define ASCEND_SIM_ROW(enumerator, ...) enumerator,
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
};

enum class TypeKind : uint8_t { kSigned, kUnsigned, kFloat, kBool };

struct TypeInfo {
  const char* numpyName;    // "float16"
  const char* ascendCName;  // "half"
  const char* cannName;     // "DT_FLOAT16"
  uint8_t cannCode;         // the value of that ge::DataType
  uint8_t bytes;
  TypeKind kind;
  uint8_t fractionBits;  // 0 unless it is a floating-point type
};

constexpr TypeInfo kTypeInfo[] = {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, bytes, kind, fraction) \
  {#numpy, #ascendC, "DT_" #cann, code, bytes, TypeKind::kind, fraction},
    ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
};
constexpr int kTypes = sizeof(kTypeInfo) / sizeof(kTypeInfo[0]);

constexpr TypeInfo Info(Type type) { return kTypeInfo[static_cast<int>(type)]; }
constexpr uint32_t SizeOf(Type type) { return kTypeInfo[static_cast<int>(type)].bytes; }
constexpr bool IsFloat(Type type) { return Info(type).kind == TypeKind::kFloat; }
constexpr bool IsSignedInteger(Type type) { return Info(type).kind == TypeKind::kSigned; }

}  // namespace ascend_sim
