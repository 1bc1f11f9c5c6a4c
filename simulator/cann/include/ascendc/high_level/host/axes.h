// The scratch sizes of the calls that work along an axis and have no tiling struct.
#pragma once

#include "ascendc/high_level/host/elementwise.h"
#include "ascendc/high_level/shared.h"

namespace AscendC {

enum class ReducePattern : uint8_t { AR, RA };

namespace detail {

// A shape as rows of its last axis.
struct Matrix {
  explicit Matrix(const ge::Shape& shape)
      : width(shape.GetDimNum() == 0 ? 1 : shape.GetDim(shape.GetDimNum() - 1)),
        rows(width == 0 ? 0 : Elements(shape) / width) {}

  uint32_t width;
  uint32_t rows;
};

// The scratch for the pattern AR.
inline uint32_t ExtremeScratch(const Matrix& size, uint32_t typeBytes) {
  const uint32_t bytes = size.width * typeBytes;
  if (typeBytes == 1) return (2 * RoundUp(bytes, 32)) + (32 * size.rows);
  return size.rows * (bytes <= 32 ? 0 : bytes < 256 ? 32 : 256);
}
inline uint32_t SumScratch(const Matrix& size, uint32_t typeBytes) {
  return size.width <= 64 ? 0 : size.rows * KeptRows(size.width + (size.rows == 1 ? 1 : 0)) * typeBytes;
}
inline uint32_t ProductScratch(const Matrix& size, uint32_t typeBytes) {
  return ((std::max(8U, KeptRows(size.width + (size.rows == 1 ? 1 : 0))) + (8 * size.rows)) * typeBytes) + 256;
}

}  // namespace detail

#define ASCEND_SIM_REDUCTION_SCRATCH(name, AlongRows)                                                            \
  inline void Get##name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,         \
                                       bool /*isPadded*/, bool isReuseSource, uint32_t& most, uint32_t& least) { \
    const detail::Matrix size(shape);                                                                            \
    const uint32_t typeBytes = type == ge::DT_UINT8 ? 1 : type == ge::DT_FLOAT16 ? 2 : 4;                        \
    const bool alongRows = pattern == ReducePattern::AR;                                                         \
    most = alongRows ? detail::AlongRows(size, typeBytes)                                                        \
                     : detail::KeptRows(size.rows) * detail::RoundUp(size.width * typeBytes, 32);                \
    if (isReuseSource && !(alongRows && typeBytes == 1)) most = 0;                                               \
    least = most;                                                                                                \
  }
ASCEND_SIM_REDUCTION_SCRATCH(ReduceMax, ExtremeScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceMin, ExtremeScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceAny, ExtremeScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceAll, ExtremeScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceSum, SumScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceMean, SumScratch)
ASCEND_SIM_REDUCTION_SCRATCH(ReduceProd, ProductScratch)
#undef ASCEND_SIM_REDUCTION_SCRATCH

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeBytes, bool /*isReuseSource*/, uint32_t& most,
                                uint32_t& least) {
  most = least = detail::RoundUp(detail::RoundUp(n * typeBytes, 256) / 256 * typeBytes, 32);
}
inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeBytes, uint32_t totalBytes, bool isReuseSource,
                                 uint32_t& most, uint32_t& least) {
  GetSumMaxMinTmpSize(n, totalBytes, isReuseSource, most, least);
  if (totalBytes != typeBytes) most = least += detail::RoundUp(n, 16) * totalBytes;
}

inline void GetCumSumMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool isLastAxis, bool /*isReuseSource*/,
                                   uint32_t& most, uint32_t& least) {
  const detail::Matrix size(shape);
  const uint32_t rowBytes = size.width * (isLastAxis ? typeBytes + 4 : typeBytes == 2 ? 4 : 0);
  most = rowBytes * (isLastAxis ? detail::RoundUp(size.rows, 16) : size.rows);
  least = isLastAxis ? rowBytes * 16 : most;
}

inline void GetBroadCastMaxMinTmpSize(const detail::Platform& /*platform*/, const ge::Shape& src, const ge::Shape& dst,
                                      uint32_t typeBytes, bool /*isReuseSource*/, uint32_t& most, uint32_t& least) {
  const detail::Matrix size(dst);
  const uint32_t count = detail::Elements(src);
  const uint32_t asHalves =
      typeBytes == 1 ? 2 * (detail::RoundUp(count, 16) + detail::RoundUp(size.rows * size.width, 16)) : 0;
  const uint32_t wordBytes = std::max(typeBytes, 2U);
  if (count == 1 || count == size.rows * size.width) {
    most = least = typeBytes == 1 ? asHalves + 32 : 0;
  } else if (detail::Matrix(src).width != 1) {
    most = least = asHalves + 32;
  } else {
    const uint32_t padded = size.width * wordBytes % 32 == 0 ? 0 : detail::RoundUp(size.width * wordBytes, 32);
    least = asHalves + (32 / wordBytes * (32 + padded));
    most = asHalves + (32 * detail::RoundUp(size.rows, 8)) + (size.rows * padded);
  }
}

// Operators ask for these two sizes even where their kernel for the Atlas A2 does not make the calls.
inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeBytes*/, uint32_t& most,
                                        uint32_t& least) {
  detail::Copies(2, detail::RoundUp(detail::Elements(shape), 16), most, least);
}
inline void GetAscendDequantMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeBytes*/, uint32_t& most,
                                          uint32_t& least) {
  const detail::Matrix size(shape);
  least = 4 * (72 + (2 * size.width));
  most = 4 * (72 + ((size.rows + 1) * size.width));
}

inline uint32_t GetConcatTmpSize(const detail::Platform& /*platform*/, uint32_t /*count*/, uint32_t /*typeBytes*/) {
  return 0;
}
inline uint32_t GetSortTmpSize(const detail::Platform& /*platform*/, uint32_t count, uint32_t /*typeBytes*/) {
  return 8 * count;
}

}  // namespace AscendC
