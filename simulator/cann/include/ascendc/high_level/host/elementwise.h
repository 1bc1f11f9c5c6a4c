// The scratch sizes of the calls that work element by element.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ascend_sim/basics.h"
#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

namespace detail {

using Platform = platform_ascendc::PlatformAscendC;

inline uint32_t Elements(const ge::Shape& shape) {
  uint32_t count = 1;
  for (const int64_t size : shape.GetDims()) count *= static_cast<uint32_t>(size);
  return count;
}

constexpr uint32_t RoundUp(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }

// The scratch is `copies` times the size of a piece. A piece is at least a repeat, and at most the whole source.
inline void Copies(uint32_t copies, uint32_t sourceBytes, uint32_t& most, uint32_t& least) {
  least = copies * ascend_sim::kRepeatBytes;
  most = std::max(least, copies * sourceBytes);
}

}  // namespace detail

// The columns are the copies for 16-bit types, for floats, and for floats whose source may be overwritten.
#define ASCEND_SIM_SCRATCH(name, narrow, wide, reusing)                                                                \
  inline bool Get##name##MaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool isReuseSource, uint32_t& most, \
                                       uint32_t& least) {                                                              \
    const uint32_t copies[] = {narrow, wide, reusing};                                                                 \
    detail::Copies(copies[typeBytes != 4  ? 0                                                                          \
                          : isReuseSource ? 2                                                                          \
                                          : 1],                                                                        \
                   detail::Elements(shape) * typeBytes, most, least);                                                  \
    return true;                                                                                                       \
  }                                                                                                                    \
  inline void Get##name##TmpBufferFactorSize(uint32_t typeBytes, uint32_t& factor, uint32_t& extraBytes) {             \
    const uint32_t copies[] = {narrow, wide};                                                                          \
    factor = copies[typeBytes != 4 ? 0 : 1];                                                                           \
    extraBytes = 0;                                                                                                    \
  }
// clang-format off
ASCEND_SIM_SCRATCH(Acos,     6, 2, 2)
ASCEND_SIM_SCRATCH(Acosh,    2, 1, 1)
ASCEND_SIM_SCRATCH(Asin,     6, 2, 2)
ASCEND_SIM_SCRATCH(Asinh,    3, 3, 3)
ASCEND_SIM_SCRATCH(Atan,    12, 5, 5)
ASCEND_SIM_SCRATCH(Atanh,    4, 1, 1)
ASCEND_SIM_SCRATCH(Axpy,     4, 0, 0)
ASCEND_SIM_SCRATCH(Ceil,     2, 1, 1)
ASCEND_SIM_SCRATCH(Cos,      8, 3, 2)
ASCEND_SIM_SCRATCH(Cosh,     6, 2, 2)
ASCEND_SIM_SCRATCH(Erf,      8, 3, 3)
ASCEND_SIM_SCRATCH(Erfc,    16, 7, 7)
ASCEND_SIM_SCRATCH(Exp,      8, 3, 2)
ASCEND_SIM_SCRATCH(Floor,    2, 0, 0)
ASCEND_SIM_SCRATCH(Fmod,     8, 1, 1)
ASCEND_SIM_SCRATCH(Frac,     4, 0, 0)
ASCEND_SIM_SCRATCH(GeGLU,    4, 0, 0)
ASCEND_SIM_SCRATCH(Log,      0, 0, 0)
ASCEND_SIM_SCRATCH(Log2,     2, 0, 0)
ASCEND_SIM_SCRATCH(Log10,    0, 0, 0)
ASCEND_SIM_SCRATCH(ReGlu,    6, 0, 0)
ASCEND_SIM_SCRATCH(Round,    1, 0, 0)
ASCEND_SIM_SCRATCH(Sigmoid,  1, 1, 1)
ASCEND_SIM_SCRATCH(Sign,     3, 3, 3)
ASCEND_SIM_SCRATCH(Sin,      8, 3, 2)
ASCEND_SIM_SCRATCH(Sinh,     4, 1, 1)
ASCEND_SIM_SCRATCH(SwiGLU,   6, 0, 0)
ASCEND_SIM_SCRATCH(Tan,     10, 4, 4)
ASCEND_SIM_SCRATCH(Tanh,     4, 1, 1)
ASCEND_SIM_SCRATCH(Trunc,    2, 1, 1)
ASCEND_SIM_SCRATCH(Xor,      1, 1, 1)
// clang-format on
#undef ASCEND_SIM_SCRATCH

// ---- The calls whose parameters or sizes differ from the table's

inline void GetRoundMaxMinTmpSize(const detail::Platform& /*platform*/, const ge::Shape& shape, uint32_t typeBytes,
                                  bool isReuseSource, uint32_t& most, uint32_t& least) {
  GetRoundMaxMinTmpSize(shape, typeBytes, isReuseSource, most, least);
}
inline void GetRoundTmpBufferFactorSize(const detail::Platform& /*platform*/, uint32_t typeBytes, uint32_t& factor,
                                        uint32_t& extraBytes) {
  GetRoundTmpBufferFactorSize(typeBytes, factor, extraBytes);
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, uint32_t& most, uint32_t& least,
                                   bool isReuseSource) {
  GetSwiGLUMaxMinTmpSize(shape, typeBytes, isReuseSource, most, least);
}

inline void GetSiluTmpSize(const ge::Shape& /*shape*/, uint32_t /*typeBytes*/, bool /*isReuseSource*/, uint32_t& most,
                           uint32_t& least) {
  most = least = 0;
}
inline void GetSwishTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool isReuseSource, uint32_t& most,
                            uint32_t& least) {
  GetSiluTmpSize(shape, typeBytes, isReuseSource, most, least);
}
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline void GetClampMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool /*isReuseSource*/, uint32_t& most,
                                  uint32_t& least) {
  least = typeBytes == 4 ? 64 : 128;
  most = std::max(least, detail::Elements(shape));
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*typeBytes*/) {
  return 3 * ascend_sim::kRepeatBytes;
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeBytes) {
  return std::max(GetGeluMinTmpSize(shape, typeBytes), 3 * 4 * detail::Elements(shape));
}
inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, uint32_t& most, uint32_t& least) {
  most = GetGeluMaxTmpSize(shape, typeBytes);
  least = GetGeluMinTmpSize(shape, typeBytes);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger, uint32_t typeBytes,
                                        uint32_t& factor, uint32_t& extraBytes) {
  factor = typeBytes == 2 ? 14 : (isInteger ? 6 : 4) + (baseIsTensor && exponentIsTensor ? 0 : 1);
  extraBytes = isInteger ? 0 : ascend_sim::kRepeatBytes;
}
// A scalar has the shape {1}.
inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool isInteger, uint32_t typeBytes,
                                  bool /*isReuseSource*/, uint32_t& most, uint32_t& least) {
  const auto isTensor = [](const ge::Shape& shape) { return shape.GetDimNum() != 1 || shape.GetDim(0) != 1; };
  uint32_t factor = 0;
  uint32_t extraBytes = 0;
  GetPowerTmpBufferFactorSize(isTensor(base), isTensor(exponent), isInteger, typeBytes, factor, extraBytes);
  least = (factor * 64 * typeBytes) + extraBytes;
  most = std::max(least, (factor * detail::Elements(isTensor(base) ? base : exponent) * typeBytes) + extraBytes);
}

// One of the two sources is a scalar.
#define ASCEND_SIM_SELECT_SCRATCH(name)                                                                             \
  inline void Get##name##MaxMinTmpSize(const ge::Shape& src0, const ge::Shape& src1, uint32_t /*typeBytes*/,        \
                                       const ge::Shape& mask, uint32_t maskBytes, bool isReuseMask, uint32_t& most, \
                                       uint32_t& least) {                                                           \
    const uint32_t count = std::max(detail::Elements(src0), detail::Elements(src1));                                \
    const uint32_t packed =                                                                                         \
        isReuseMask || detail::Elements(mask) <= count ? 0 : detail::RoundUp(count * maskBytes, 32);                \
    most = packed + std::max(1024U, 512 + (2 * detail::RoundUp(count, 32)));                                        \
    least = std::min(most, packed + 512 + (2 * 4096));                                                              \
  }                                                                                                                 \
  template <class... Arguments>                                                                                     \
  uint32_t Get##name##MaxTmpSize(const Arguments&... arguments) {                                                   \
    uint32_t sizes[2] = {};                                                                                         \
    Get##name##MaxMinTmpSize(arguments..., sizes[0], sizes[1]);                                                     \
    return sizes[0];                                                                                                \
  }                                                                                                                 \
  template <class... Arguments>                                                                                     \
  uint32_t Get##name##MinTmpSize(const Arguments&... arguments) {                                                   \
    uint32_t sizes[2] = {};                                                                                         \
    Get##name##MaxMinTmpSize(arguments..., sizes[0], sizes[1]);                                                     \
    return sizes[1];                                                                                                \
  }
ASCEND_SIM_SELECT_SCRATCH(SelectWithBytesMask)
ASCEND_SIM_SELECT_SCRATCH(Select)
#undef ASCEND_SIM_SELECT_SCRATCH

}  // namespace AscendC
