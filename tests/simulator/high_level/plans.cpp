// Asks the host's tiling calls for a case's scratch and tiling.
#include <cstring>
#include <vector>

#include "case.h"
#include "tiling/tiling_api.h"

using namespace AscendC;

namespace {

class Planner {
 public:
  Planner(Case& call, bool takesMost) : c(call), wantsMost(takesMost) {}

  void Run() {
    Elementwise();
    AlongAxes();
    Tilings();
    Chosen();
  }

 private:
  bool Has(const char* part) const { return std::strstr(c.name, part) != nullptr; }
  uint32_t Chosen() { return c.scratchBytes = wantsMost ? most : least; }
  template <class Tiling>
  void Save(Tiling& tiling) {
    tiling.SaveToBuffer(c.tiling, sizeof(c.tiling));
  }

  void Elementwise() {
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
    if (Has("Clamp")) GetClampMaxMinTmpSize(shape, bytes, false, most, least);
    if (Has("Gelu")) GetGeluMaxMinTmpSize(shape, bytes, most, least);
    if (Has("Power"))
      GetPowerMaxMinTmpSize(Has("Of") ? one : shape, Has("To") ? one : shape, Has("Whole"), bytes, false, most, least);
    if (Has("Select"))
      GetSelectWithBytesMaskMaxMinTmpSize(shape, one, bytes, ge::Shape({rows, c.inputs[1].rowBytes}), 1, true, most,
                                          least);
  }

  void AlongAxes() {
    const ge::DataType type = bytes == 1 ? ge::DT_UINT8 : bytes == 2 ? ge::DT_FLOAT16 : ge::DT_FLOAT;
#define REDUCTION(call)                                                                                            \
  if (Has(#call))                                                                                                  \
    Get##call##MaxMinTmpSize(shape, type, Has("AR") ? ReducePattern::AR : ReducePattern::RA, true, Has("Reusing"), \
                             most, least);
    // clang-format off
  REDUCTION(ReduceMax) REDUCTION(ReduceMin) REDUCTION(ReduceSum) REDUCTION(ReduceMean) REDUCTION(ReduceProd)
  REDUCTION(ReduceAny) REDUCTION(ReduceAll)
  if (c.Is("Sum")) GetSumMaxMinTmpSize(c.width, bytes, false, most, least);
    // clang-format on
    if (c.Is("Mean")) GetMeanMaxMinTmpSize(c.width, bytes, 4, false, most, least);
    if (Has("CumSum")) GetCumSumMaxMinTmpSize(padded, bytes, !Has("Down"), false, most, least);
    if (Has("Broadcast")) {
      const ge::Shape source({Has("Row") || Has("One") ? 1 : rows, Has("Row") ? width : 1});
      GetBroadCastMaxMinTmpSize(platform, source, shape, bytes, false, most, least);
    }
    if (c.Is("Sort"))
      most = least = GetSortTmpSize(platform, c.width, bytes) + GetConcatTmpSize(platform, c.width, bytes);
  }

  void Tilings() {
    if (Has("TopK")) {
      const TopKMode mode = Has("Small") ? TopKMode::TOPK_NSMALL : TopKMode::TOPK_NORMAL;
      const auto inner = static_cast<int32_t>(width);
      const auto outer = static_cast<int32_t>(rows);
      GetTopKMaxMinTmpSize(platform, inner, outer, false, Has("Given"), mode, c.scalar > 0, bytes, most, least);
      optiling::TopkTiling tiling;
      TopKTilingFunc(platform, inner, outer, c.k, bytes, Has("Given"), mode, c.scalar > 0, tiling);
      Save(tiling);
    } else if (c.Is("LogSoftMax")) {
      most = GetLogSoftMaxMaxTmpSize(padded, bytes, false);
      least = GetLogSoftMaxMinTmpSize(padded, bytes, false);
      optiling::LogSoftMaxTiling tiling;
      LogSoftMaxTilingFunc(padded, bytes, Chosen(), tiling);
      Save(tiling);
    } else if (Has("Soft")) {
      optiling::SoftMaxTiling tiling;
      if (Has("Grad")) {
        most = GetSoftMaxGradMaxTmpSize(padded, bytes, Has("Front"), false);
        least = GetSoftMaxGradMinTmpSize(padded, bytes, Has("Front"), false);
        SoftMaxGradTilingFunc(padded, bytes, Chosen(), tiling, Has("Front"));
      } else if (Has("Flash")) {
        most = GetSoftMaxFlashV2MaxTmpSize(padded, bytes, bytes, true);
        least = GetSoftMaxFlashV2MinTmpSize(padded, bytes, bytes, true);
        SoftMaxFlashV2TilingFunc(padded, bytes, bytes, Chosen(), tiling, true);
      } else {
        most = GetSoftMaxMaxTmpSize(padded, bytes, false);
        least = GetSoftMaxMinTmpSize(padded, bytes, false);
        SoftMaxTilingFunc(padded, bytes, Chosen(), tiling);
      }
      Save(tiling);
    } else if (c.Is("RmsNorm")) {
      const ge::Shape stored({1, rows, pitch});
      GetRmsNormMaxMinTmpSize(stored, bytes, most, least);
      optiling::RmsNormTiling tiling;
      GetRmsNormTilingInfo(stored, ge::Shape({1, rows, width}), Chosen(), bytes, tiling);
      Save(tiling);
    } else if (c.Is("LayerNorm")) {
      const ge::Shape stored({1, rows, pitch, width});
      GetLayerNormMaxMinTmpSize(stored, bytes, false, most, least);
      optiling::LayerNormTiling tiling;
      GetLayerNormNDTilingInfo(stored, Chosen(), bytes, false, tiling);
      Save(tiling);
    } else if (c.Is("LayerNormRstd")) {
      GetLayerNormMaxMinTmpSize(shape, bytes, false, true, false, most, least);
      optiling::LayerNormSeparateTiling tiling;
      GetLayerNormNDTilingInfo(shape, Chosen(), bytes, false, true, tiling);
      Save(tiling);
    }
  }

  Case& c;
  bool wantsMost;
  const platform_ascendc::PlatformAscendC& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  uint32_t bytes = c.typeBytes;
  int64_t rows = c.rows;
  int64_t width = c.width;
  int64_t pitch = ((width * bytes) + 31) / 32 * 32 / bytes;
  ge::Shape shape{{rows, width}};
  ge::Shape padded{{rows, pitch}};
  ge::Shape one{std::vector<int64_t>{1}};
  uint32_t most = 0;
  uint32_t least = 0;
};

}  // namespace

// Fills in the least scratch that the call accepts, or the most that it can use.
extern "C" [[gnu::visibility("default")]] void Plan(Case& call, bool wantsMost) { Planner(call, wantsMost).Run(); }
