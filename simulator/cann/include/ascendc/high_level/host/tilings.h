// The tiling structs as the host sees them, and the calls that fill them.
#pragma once

#include <cstring>

#include "ascendc/high_level/host/axes.h"

// Each class adds the usual accessors to the kernel's struct.
#define ASCEND_SIM_ANY_FIELD(Type, name)          \
  void set_##name(Type value) { (name) = value; } \
  Type get_##name() const { return name; }
#define ASCEND_SIM_UNSIGNED_FIELD(name) ASCEND_SIM_ANY_FIELD(uint32_t, name)
#define ASCEND_SIM_CLASS(Name, FIELDS)                              \
  struct Name : AscendC::tiling::Name {                             \
    FIELDS(ASCEND_SIM_UNSIGNED_FIELD, ASCEND_SIM_ANY_FIELD)         \
    size_t GetDataSize() const { return sizeof(*this); }            \
    void SaveToBuffer(void* buffer, size_t capacity) const {        \
      std::memcpy(buffer, this, std::min(sizeof(*this), capacity)); \
    }                                                               \
  };
namespace optiling {
ASCEND_SIM_TILING_STRUCTS(ASCEND_SIM_CLASS)
}  // namespace optiling
#undef ASCEND_SIM_CLASS
#undef ASCEND_SIM_UNSIGNED_FIELD
#undef ASCEND_SIM_ANY_FIELD

namespace AscendC {

// ---- Softmax. The least scratch holds one row, and the most all rows.

#define ASCEND_SIM_SOFTMAX_SCRATCH(name, row, ...)                             \
  inline uint32_t Get##name##MinTmpSize(const ge::Shape& shape, __VA_ARGS__) { \
    const detail::Matrix size(shape);                                          \
    return detail::SoftMaxRow::row.Bytes();                                    \
  }                                                                            \
  inline uint32_t Get##name##MaxTmpSize(const ge::Shape& shape, __VA_ARGS__) { \
    const detail::Matrix size(shape);                                          \
    return size.rows * detail::SoftMaxRow::row.Bytes();                        \
  }
ASCEND_SIM_SOFTMAX_SCRATCH(SoftMax, Plain(size.width, typeBytes), uint32_t typeBytes, bool /*isReuseSource*/)
ASCEND_SIM_SOFTMAX_SCRATCH(LogSoftMax, Plain(size.width, typeBytes), uint32_t typeBytes, bool /*isReuseSource*/)
ASCEND_SIM_SOFTMAX_SCRATCH(SoftMaxGrad, Grad(size.width, typeBytes, isFront), uint32_t typeBytes, bool isFront,
                           bool /*isReuseSource*/)
ASCEND_SIM_SOFTMAX_SCRATCH(SoftMaxFlashV2, Flash(size.width, typeBytes, statisticBytes), uint32_t typeBytes,
                           uint32_t statisticBytes, bool /*isUpdate*/, bool /*isBasicBlock*/ = false,
                           bool /*isFlashOutputBrc*/ = false)
#undef ASCEND_SIM_SOFTMAX_SCRATCH

inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeBytes, uint32_t scratchBytes,
                              SoftMaxTiling& tiling) {
  const detail::Matrix size(shape);
  tiling = detail::SoftMaxRow::Plain(size.width, typeBytes).Tile(size.rows, scratchBytes);
}
inline void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeBytes, uint32_t scratchBytes,
                                 LogSoftMaxTiling& tiling) {
  const detail::Matrix size(shape);
  tiling = detail::SoftMaxRow::Plain(size.width, typeBytes).Tile<LogSoftMaxTiling>(size.rows, scratchBytes);
}
inline void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t typeBytes, uint32_t scratchBytes,
                                  SoftMaxTiling& tiling, bool isFront = false) {
  const detail::Matrix size(shape);
  tiling = detail::SoftMaxRow::Grad(size.width, typeBytes, isFront).Tile(size.rows, scratchBytes);
}
inline void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t typeBytes, uint32_t statisticBytes,
                                     uint32_t scratchBytes, SoftMaxTiling& tiling, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/ = false, bool /*isFlashOutputBrc*/ = false) {
  const detail::Matrix size(shape);
  tiling = detail::SoftMaxRow::Flash(size.width, typeBytes, statisticBytes).Tile(size.rows, scratchBytes);
}
inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t typeBytes = 2) {
  return tiling.tailM == 0 && tiling.srcK % 64 == 0 && tiling.srcK * typeBytes >= 256 && tiling.srcK < 2048;
}

// ---- Normalization

namespace detail {

// The scratch holds some floats for each row of the tensor, and `copies` of the rows of one pass as floats.
struct NormScratch {
  uint32_t Bytes(uint32_t pass) const { return 4 * ((statistics * RoundUp(rows, 8)) + (copies * pass * pitch)); }
  uint32_t RowsPerPass(uint32_t bytes) const {
    return bytes < Bytes(1) || pitch == 0 ? 0 : std::min(rows, (bytes - Bytes(0)) / (4 * copies * pitch));
  }

  // Fills the fields that both structs of LayerNorm have.
  template <class Tiling>
  void Describe(uint32_t bytes, Tiling& tiling) const {
    const uint32_t pass = RowsPerPass(bytes);
    const uint32_t tail = pass == 0 ? 0 : rows % pass;
    tiling.inputXSize = rows * pitch;
    tiling.meanVarSize = rows;
    tiling.numberOfTmpBuf = copies;
    tiling.tmpBufSize = bytes / 4;
    tiling.oneTmpSize = tiling.inputRoundSize = pass * pitch;
    tiling.loopRound = pass == 0 ? 0 : rows / pass;
    tiling.meanVarRoundSize = pass;
    tiling.meanVarTailSize = tail;
    tiling.meanVarTailPos = rows - tail;
    tiling.inputTailSize = tail * pitch;
    tiling.inputTailPos = (rows - tail) * pitch;
  }

  uint32_t rows;
  uint32_t pitch;
  uint32_t copies;
  uint32_t statistics;
};

// The shape is B, S, H with padding, and H without.
inline NormScratch LayerNormScratch(const ge::Shape& shape, uint32_t typeBytes, bool isReuseSource) {
  return {static_cast<uint32_t>(shape.GetDim(0) * shape.GetDim(1)), static_cast<uint32_t>(shape.GetDim(2)),
          isReuseSource && typeBytes == 4 ? 2U : 3U, 2};
}
// The shape is the rows and their length without padding.
inline NormScratch SeparateScratch(const ge::Shape& shape, uint32_t typeBytes) {
  const Matrix size(shape);
  return {size.rows, RoundUp(size.width, 32 / typeBytes), 2, 1};
}
inline bool IsBasicBlock(const Matrix& size) { return size.width % 64 == 0 && size.width < 2048 && size.rows % 8 == 0; }

}  // namespace detail

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool isReuseSource, uint32_t& most,
                                      uint32_t& least) {
  const detail::NormScratch scratch = detail::LayerNormScratch(shape, typeBytes, isReuseSource);
  most = scratch.Bytes(scratch.rows);
  least = scratch.Bytes(1);
}
inline void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t scratchBytes, uint32_t typeBytes,
                                     bool isReuseSource, LayerNormTiling& tiling) {
  tiling = {static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1)),
            static_cast<uint32_t>(shape.GetDim(2)), static_cast<uint32_t>(shape.GetDim(3))};
  detail::LayerNormScratch(shape, typeBytes, isReuseSource).Describe(scratchBytes, tiling);
  tiling.lastDimValueBack = 1 / static_cast<float>(tiling.originalHLength);
}
inline constexpr void (&GetLayerNormNDTillingInfo)(const ge::Shape&, uint32_t, uint32_t, bool,
                                                   LayerNormTiling&) = GetLayerNormNDTilingInfo;

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t gammaBytes, uint32_t typeBytes,
                                      bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                                      uint32_t& most, uint32_t& least) {
  const detail::NormScratch size = detail::SeparateScratch(shape, typeBytes);
  least = 4 * std::max(detail::RoundUp(size.rows, 8), size.pitch * (gammaBytes == 4 ? 2 : 4));
  most = 4 * 2 * size.pitch * (1 + detail::RoundUp(size.rows, 8));
}
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, bool isReuseSource,
                                      bool isComputeRstd, bool isOnlyOutput, uint32_t& most, uint32_t& least) {
  GetNormalizeMaxMinTmpSize(shape, typeBytes, typeBytes, isReuseSource, isComputeRstd, isOnlyOutput, most, least);
  const uint32_t statistics = detail::SeparateScratch(shape, typeBytes).Bytes(0);
  most += statistics;
  least += statistics;
}
inline void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t scratchBytes, uint32_t typeBytes,
                                     bool /*isReuseSource*/, bool /*isComputeRstd*/, LayerNormSeparateTiling& tiling) {
  const detail::Matrix size(shape);
  tiling = {size.rows, size.width};
  detail::SeparateScratch(shape, typeBytes).Describe(scratchBytes, tiling);
  tiling.rValueBack = 1 / static_cast<float>(size.width);
}

// Operators ask for these two sizes even where their kernel for the Atlas A2 does not make the calls.
inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, uint32_t /*statisticBytes*/,
                                          bool isReuseSource, bool /*isInplace*/, uint32_t& most, uint32_t& least) {
  detail::Copies(typeBytes == 2  ? 3
                 : isReuseSource ? 1
                                 : 2,
                 4 * detail::RoundUp(detail::Elements(shape), 64), most, least);
}
inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeBytes*/, bool /*isReuseSource*/,
                                            uint32_t& most, uint32_t& least) {
  least = 1024;
  most = std::max(least, 512 + (8 * static_cast<uint32_t>(shape.GetDim(0))));
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeBytes, uint32_t& most, uint32_t& least,
                                    bool isBasicBlock = false) {
  const detail::Matrix size(shape);
  const uint32_t copies = typeBytes == 2 ? 2 : 1;
  least = detail::NormScratch{1, size.width, copies, 1}.Bytes(1);
  most = 4 * ((size.rows * size.width * copies) + detail::RoundUp(size.rows, 32 / typeBytes));
  return !isBasicBlock || detail::IsBasicBlock(size);
}
inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t scratchBytes,
                                 uint32_t typeBytes, RmsNormTiling& tiling, bool isBasicBlock = false) {
  const detail::Matrix size(shape);
  const detail::Matrix data(original);
  if (shape.GetDimNum() != 3 || data.rows != size.rows || data.width > size.width || size.width * typeBytes % 32 != 0)
    return false;
  uint32_t pass = std::min(size.rows, 255U);
  while (pass != 0 && detail::NormScratch{pass, size.width, typeBytes == 2 ? 2U : 1U, 1}.Bytes(pass) > scratchBytes)
    --pass;
  if (pass == 0 || (isBasicBlock && !detail::IsBasicBlock(size))) return false;
  const uint32_t tail = size.rows % pass;
  tiling = {static_cast<uint32_t>(shape.GetDim(0)),
            static_cast<uint32_t>(shape.GetDim(1)),
            size.width,
            data.width,
            1 / static_cast<float>(data.width),
            pass * size.width,
            pass,
            detail::RoundUp(pass, 8),
            size.rows / pass,
            (size.rows - tail) * size.width,
            tail * size.width,
            tail};
  return true;
}

// ---- TopK

inline bool GetTopKMaxMinTmpSize(const detail::Platform& /*platform*/, int32_t inner, int32_t rows,
                                 bool /*isReuseSource*/, bool isInitIndex, TopKMode mode, bool isLargest,
                                 uint32_t /*typeBytes*/, uint32_t& most, uint32_t& least) {
  most = least = detail::TopKScratch(inner, rows, isInitIndex, mode, isLargest);
  return true;
}
// The simulator's TopK needs no tiling, so this fills only the sizes.
inline bool TopKTilingFunc(const detail::Platform& /*platform*/, int32_t inner, int32_t rows, int32_t k,
                           uint32_t typeBytes, bool isInitIndex, TopKMode mode, bool isLargest, TopkTiling& tiling) {
  if (typeBytes == 0) return false;
  tiling = {static_cast<int32_t>(detail::TopKScratch(inner, rows, isInitIndex, mode, isLargest) / typeBytes),
            inner * rows};
  tiling.kAlignFourBytes = static_cast<int32_t>(detail::RoundUp(k, 8));
  tiling.kAlignTwoBytes = static_cast<int32_t>(detail::RoundUp(k, 16));
  return true;
}

}  // namespace AscendC
