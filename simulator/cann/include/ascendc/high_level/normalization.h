// LayerNorm and RmsNorm along the last axis. All compute in float.
#pragma once

#include "ascendc/high_level/tile.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

// aLength rows of rLength elements.
struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

namespace detail {

// What a call reports beside its result: nothing, or the mean and one more statistic of each row.
enum class Statistics : uint8_t { kNone, kVariance, kReciprocalDeviation };

// T is the type of the rows, U that of gamma and beta, and S that of the statistics. A null tensor is left out.
template <class T, class U, class S>
struct Normalization {
  static constexpr bool kWidens = std::is_same_v<T, half>;

  // The scratch holds a value for each row of a pass, room for the rows, and for halves also the rows as floats.
  void Run(const char* name, uint32_t rows, uint32_t rowsPerPass, const Scratch& scratch) const {
    ASCEND_SIM_TYPE_SET(a normalization, T, ASCEND_SIM_FLOATS);
    const Routine routine(name, site);
    routine.Require(rowsPerPass != 0, "the tiling was made with enough scratch for one row");
    routine.Require(pitch % kPerBlock<T> == 0, "a row with its padding is a whole number of blocks");
    const auto sums = scratch.ReinterpretCast<float>();
    const LocalTensor<float> work = sums[AlignUp(rowsPerPass, kPerBlock<float>)];
    const uint32_t floats = AlignUp(rowsPerPass, kPerBlock<float>) + (rowsPerPass * pitch * (kWidens ? 2 : 1));
    routine.RequireScratch(scratch, floats * sizeof(float));
    routine.RequireOwnScratch({sums, floats}, Span(dst, rows * pitch), Span(src, rows * pitch));
    if (gamma != nullptr) routine.RequireApart({dst, rows * pitch}, {*gamma, width});
    ForEachPiece(rows, rowsPerPass, [&](uint32_t first, uint32_t count) {
      const auto own = [&](const LocalTensor<T>& tensor) {
        return Vec<float>{kWidens ? work[rowsPerPass * pitch] : tensor[first * pitch].template ReinterpretCast<float>(),
                          count * pitch, site};
      };
      if constexpr (kWidens) own(src).Convert(src[first * pitch]);
      Pass(first, {count, pitch, site}, own(dst), own(src), {work, count * pitch, site}, sums);
      if constexpr (kWidens) Vec<T>{dst[first * pitch], count * pitch, site}.Convert(own(dst).tensor);
    });
  }

  void Pass(uint32_t first, const Rows<float>& size, const Vec<float>& y, Vec<float> x, const Vec<float>& work,
            const LocalTensor<float>& sums) const {
    // Sums each row of `work`, and calls use(row, its first element, sum) on the scalar pipe.
    const auto withSums = [&](uint32_t columns, const auto& use) {
      const Tile<float> tile{work.tensor, pitch};
      if (statistics != Statistics::kNone) size.Narrowed(columns).ReduceAlongRows(kRowSum, sums, tile, tile);
      for (uint32_t row = 0; statistics == Statistics::kNone && row < size.rows; ++row)
        Rows<float>{1, columns, site}.SumByLevels(sums[row], tile.From(row), tile.From(row));
      Order<HardEvent::V_S>(site);
      for (uint32_t row = 0; row < size.rows; ++row) {
        use(first + row, row * pitch, sums.GetValue(row, site));
        if (statistics != Statistics::kNone) size.Barrier();
      }
      Order<HardEvent::S_V>(site);
      size.Barrier();
    };
    if (statistics != Statistics::kNone) {
      work.Muls(x, 1.0 / width);
      // The form with the variance needs zeros as padding.
      withSums(statistics == Statistics::kVariance ? pitch : width, [&](uint32_t row, uint32_t at, float average) {
        mean.SetValue(row, average, site);
        Order<HardEvent::V_S>(site);  // CANN waits twice for each row.
        Adds(y.tensor[at], x.tensor[at], -average, pitch, site);
      });
      x = y;
    }
    work.Mul(x, x).Muls(1.0 / width);
    withSums(width, [&](uint32_t row, uint32_t at, float variance) {
      const float reciprocal = 1 / __builtin_sqrtf(variance + epsilon);
      if (statistics != Statistics::kNone)
        spread.SetValue(row, statistics == Statistics::kVariance ? variance : reciprocal, site);
      statistics == Statistics::kVariance ? Duplicate(work.tensor[at], variance, pitch, site)
                                          : Muls(y.tensor[at], x.tensor[at], reciprocal, pitch, site);
    });
    if (statistics == Statistics::kVariance) y.Div(work.Adds(epsilon).Sqrt());
    Combine(Op::kMul, size, y.tensor, gamma, work.tensor);
    Combine(Op::kAdd, size, y.tensor, beta, work.tensor);
  }

  void Combine(Op op, const Rows<float>& size, const LocalTensor<float>& y, const LocalTensor<U>* row,
               const LocalTensor<float>& work) const {
    if (row == nullptr) return;
    if constexpr (std::is_same_v<U, half>) Vec<float>{work, pitch, site}.Convert(*row);
    const LocalTensor<float> factors = std::is_same_v<U, half> ? work : row->template ReinterpretCast<float>();
    ForEachPiece(size.rows, statistics == Statistics::kReciprocalDeviation ? 1 : size.rows,
                 [&](uint32_t first, uint32_t count) {
                   const Tile<float> own{y[first * pitch], pitch};
                   Rows<float>{count, pitch, site}.Apply(op, own, own, {factors, 0});
                 });
  }

  LocalTensor<T> dst;
  LocalTensor<T> src;
  const LocalTensor<U>* gamma;
  const LocalTensor<U>* beta;
  float epsilon;
  uint32_t width;
  uint32_t pitch;
  Site site;
  Statistics statistics = Statistics::kNone;
  LocalTensor<S> mean{};
  LocalTensor<S> spread{};
};

}  // namespace detail

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const detail::Scratch& scratch, T epsilon, const RmsNormTiling& tiling, ASCEND_SIM_SITE) {
  detail::Normalization<T, T, T>{dst, src, &gamma, nullptr, epsilon, tiling.originalHLength, tiling.hLength, site}.Run(
      "RmsNorm", tiling.bLength * tiling.sLength, tiling.mainBsLength, scratch);
}
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, T epsilon,
             const RmsNormTiling& tiling, ASCEND_SIM_SITE) {
  RmsNorm(dst, src, gamma, detail::FreeMemory(), epsilon, tiling, site);
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const detail::Scratch& scratch, T epsilon, const LayerNormTiling& tiling, ASCEND_SIM_SITE) {
  detail::Normalization<T, T, T>{dst,
                                 src,
                                 &gamma,
                                 &beta,
                                 epsilon,
                                 tiling.originalHLength,
                                 tiling.hLength,
                                 site,
                                 detail::Statistics::kVariance,
                                 mean,
                                 variance}
      .Run("LayerNorm", tiling.bLength * tiling.sLength, tiling.meanVarRoundSize, scratch);
}
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const LayerNormTiling& tiling, ASCEND_SIM_SITE) {
  LayerNorm(dst, mean, variance, src, gamma, beta, detail::FreeMemory(), epsilon, tiling, site);
}

// This form gives the reciprocal of the standard deviation in place of the variance.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& reciprocal,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const detail::Scratch& scratch, const LayerNormPara& shape, const LayerNormSeparateTiling& tiling,
               ASCEND_SIM_SITE) {
  detail::Normalization<T, U, float>{dst,
                                     src,
                                     config.isNoGamma ? nullptr : &gamma,
                                     config.isNoBeta ? nullptr : &beta,
                                     epsilon,
                                     shape.rLength,
                                     shape.rLengthWithPadding,
                                     site,
                                     detail::Statistics::kReciprocalDeviation,
                                     mean,
                                     reciprocal}
      .Run("LayerNorm", shape.aLength, Std::min(shape.aLength, tiling.meanVarRoundSize), scratch);
}
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& reciprocal,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& shape, const LayerNormSeparateTiling& tiling, ASCEND_SIM_SITE) {
  LayerNorm<U, T, isReuseSource, config>(dst, mean, reciprocal, src, gamma, beta, epsilon, detail::FreeMemory(), shape,
                                         tiling, site);
}

}  // namespace AscendC
