// Asks the host's tiling calls for a case's scratch and tiling.
#include <cstring>
#include <string>

#include "case.h"
#include "tiling/tiling_api.h"

using namespace AscendC;

// Fills in the least scratch that the call accepts, or the most that it can use.
extern "C" [[gnu::visibility("default")]] void Plan(Case& c, bool wantsMost) {
  const platform_ascendc::PlatformAscendC& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  const uint32_t bytes = c.typeBytes;
  const int64_t rows = c.rows;
  const int64_t width = c.width;
  const int64_t pitch = ((width * bytes) + 31) / 32 * 32 / bytes;
  const ge::Shape shape({rows, width}), padded({rows, pitch}), one({1});
  const std::string name = c.name;
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  uint32_t most = 0;
  uint32_t least = 0;
  const auto chosen = [&] { return c.scratchBytes = wantsMost ? most : least; };
  const auto save = [&](auto& tiling) { tiling.SaveToBuffer(c.tiling, sizeof(c.tiling)); };

#define USUAL(call) \
  if (c.Is(#call)) Get##call##MaxMinTmpSize(shape, bytes, false, most, least);
  // clang-format off
  USUAL(Floor) USUAL(Ceil) USUAL(Trunc) USUAL(Frac) USUAL(Sign) USUAL(Log) USUAL(Log2) USUAL(Log10) USUAL(Sinh)
  USUAL(Cosh) USUAL(Tanh) USUAL(Asinh) USUAL(Acosh) USUAL(Atanh) USUAL(Sin) USUAL(Cos) USUAL(Tan) USUAL(Asin)
  USUAL(Acos) USUAL(Atan) USUAL(Erf) USUAL(Erfc) USUAL(Sigmoid) USUAL(Exp) USUAL(Axpy) USUAL(Fmod) USUAL(ReGlu)
  USUAL(GeGLU) USUAL(Xor)
      // clang-format on
      if (c.Is("Round")) GetRoundMaxMinTmpSize(platform, shape, bytes, false, most, least);
  if (c.Is("SwiGLU")) GetSwiGLUMaxMinTmpSize(shape, bytes, most, least, false);
  if (has("Clamp")) GetClampMaxMinTmpSize(shape, bytes, false, most, least);
  if (has("Gelu")) GetGeluMaxMinTmpSize(shape, bytes, most, least);
  if (has("Power"))
    GetPowerMaxMinTmpSize(has("Of") ? one : shape, has("To") ? one : shape, has("Whole"), bytes, false, most, least);
  if (has("Select"))
    GetSelectWithBytesMaskMaxMinTmpSize(shape, one, bytes, ge::Shape({rows, c.inputs[1].rowBytes}), 1, true, most,
                                        least);

  const ge::DataType type = bytes == 1 ? ge::DT_UINT8 : bytes == 2 ? ge::DT_FLOAT16 : ge::DT_FLOAT;
#define REDUCTION(call)                                                                                            \
  if (has(#call))                                                                                                  \
    Get##call##MaxMinTmpSize(shape, type, has("AR") ? ReducePattern::AR : ReducePattern::RA, true, has("Reusing"), \
                             most, least);
  // clang-format off
  REDUCTION(ReduceMax) REDUCTION(ReduceMin) REDUCTION(ReduceSum) REDUCTION(ReduceMean) REDUCTION(ReduceProd)
  REDUCTION(ReduceAny) REDUCTION(ReduceAll)
  if (c.Is("Sum")) GetSumMaxMinTmpSize(c.width, bytes, false, most, least);
  // clang-format on
  if (c.Is("Mean")) GetMeanMaxMinTmpSize(c.width, bytes, 4, false, most, least);
  if (has("CumSum")) GetCumSumMaxMinTmpSize(padded, bytes, !has("Down"), false, most, least);
  if (has("Broadcast")) {
    const ge::Shape source({has("Row") || has("One") ? 1 : rows, has("Row") ? width : 1});
    GetBroadCastMaxMinTmpSize(platform, source, shape, bytes, false, most, least);
  }
  if (c.Is("Sort"))
    most = least = GetSortTmpSize(platform, c.width, bytes) + GetConcatTmpSize(platform, c.width, bytes);

  if (has("TopK")) {
    const TopKMode mode = has("Small") ? TopKMode::TOPK_NSMALL : TopKMode::TOPK_NORMAL;
    const auto inner = static_cast<int32_t>(width);
    const auto outer = static_cast<int32_t>(rows);
    GetTopKMaxMinTmpSize(platform, inner, outer, false, has("Given"), mode, c.scalar > 0, bytes, most, least);
    optiling::TopkTiling tiling;
    TopKTilingFunc(platform, inner, outer, c.k, bytes, has("Given"), mode, c.scalar > 0, tiling);
    save(tiling);
  } else if (c.Is("LogSoftMax")) {
    most = GetLogSoftMaxMaxTmpSize(padded, bytes, false);
    least = GetLogSoftMaxMinTmpSize(padded, bytes, false);
    optiling::LogSoftMaxTiling tiling;
    LogSoftMaxTilingFunc(padded, bytes, chosen(), tiling);
    save(tiling);
  } else if (has("Soft")) {
    optiling::SoftMaxTiling tiling;
    if (has("Grad")) {
      most = GetSoftMaxGradMaxTmpSize(padded, bytes, has("Front"), false);
      least = GetSoftMaxGradMinTmpSize(padded, bytes, has("Front"), false);
      SoftMaxGradTilingFunc(padded, bytes, chosen(), tiling, has("Front"));
    } else if (has("Flash")) {
      most = GetSoftMaxFlashV2MaxTmpSize(padded, bytes, bytes, true);
      least = GetSoftMaxFlashV2MinTmpSize(padded, bytes, bytes, true);
      SoftMaxFlashV2TilingFunc(padded, bytes, bytes, chosen(), tiling, true);
    } else {
      most = GetSoftMaxMaxTmpSize(padded, bytes, false);
      least = GetSoftMaxMinTmpSize(padded, bytes, false);
      SoftMaxTilingFunc(padded, bytes, chosen(), tiling);
    }
    save(tiling);
  } else if (c.Is("RmsNorm")) {
    const ge::Shape stored({1, rows, pitch});
    GetRmsNormMaxMinTmpSize(stored, bytes, most, least);
    optiling::RmsNormTiling tiling;
    GetRmsNormTilingInfo(stored, ge::Shape({1, rows, width}), chosen(), bytes, tiling);
    save(tiling);
  } else if (c.Is("LayerNorm")) {
    const ge::Shape stored({1, rows, pitch, width});
    GetLayerNormMaxMinTmpSize(stored, bytes, false, most, least);
    optiling::LayerNormTiling tiling;
    GetLayerNormNDTilingInfo(stored, chosen(), bytes, false, tiling);
    save(tiling);
  } else if (c.Is("LayerNormRstd")) {
    GetLayerNormMaxMinTmpSize(shape, bytes, false, true, false, most, least);
    optiling::LayerNormSeparateTiling tiling;
    GetLayerNormNDTilingInfo(shape, chosen(), bytes, false, true, tiling);
    save(tiling);
  }
  chosen();
}
