// Softmax along the last axis, and the calls that are derived from it. All compute in float.
#pragma once

#include "ascendc/high_level/shared.h"
#include "ascendc/high_level/tile.h"

namespace AscendC {

// The shape with its padding, and then without. Zeros mean the shape that SetShapeInfo has given to the source.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

enum class SoftmaxMode : uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

// The first three fields only help CANN's compiler.
struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t typeBytes,
                                                 uint32_t statisticBytes, uint32_t scratchBytes,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  return detail::SoftMaxRow::Flash(shape.srcK, typeBytes, statisticBytes).Tile(shape.srcM, scratchBytes);
}

namespace detail {

// Some consecutive rows of a softmax. A statistic, such as the sum, has one block of equal values for each row.
template <class T>
struct SoftMaxPass {
  using Floats = Tile<float>;

  // The scratch holds a repeat and a block for each row, and then copies of the rows as floats.
  Floats Copy(uint32_t index) const {
    return {work[(capacity * (kPerRepeat<float> + kPerBlock<float>)) + (index * capacity * size.width)], size.width};
  }
  Vec<float> All(const Floats& tile) const { return {tile.first, size.rows * tile.pitch, size.site}; }
  // Room for a statistic. A reduction overwrites all of them, and returns number 0.
  Floats Statistic(uint32_t index) const { return {work[index * capacity * kPerBlock<float>], kPerBlock<float>, true}; }

  Floats Load(const LocalTensor<T>& src, uint32_t copy = 0) const {
    if constexpr (std::is_same_v<T, half>) All(Copy(copy)).Convert(src[first * size.width]);
    return Result(src, copy);
  }
  // Where to compute the rows of dst.
  Floats Result(const LocalTensor<T>& dst, uint32_t copy = 0) const {
    return std::is_same_v<T, half> ? Copy(copy)
                                   : Floats{dst[first * size.width].template ReinterpretCast<float>(), size.width};
  }
  void Store(const LocalTensor<T>& dst) const {
    if constexpr (std::is_same_v<T, half>)
      Vec<T>{dst[first * size.width], size.rows * size.width, size.site}.Convert(Copy(0).first);
  }

  template <class S>
  Floats LoadStatistic(const LocalTensor<S>& src, uint32_t index) const {
    const LocalTensor<S> own = src[first * kPerBlock<S>];
    if constexpr (std::is_same_v<S, float>) {
      return {own, kPerBlock<float>, true};
    } else {
      ConvertBlocks(Statistic(index).first, own);
      return Statistic(index);
    }
  }
  template <class S>
  void StoreStatistic(const LocalTensor<S>& dst, const Floats& statistic) const {
    if constexpr (std::is_same_v<S, float>) {
      Rows<float>{1, size.rows * kPerBlock<float>, size.site}.Copy({dst[first * kPerBlock<S>], 0},
                                                                   {statistic.first, 0});
    } else {
      ConvertBlocks(dst[first * kPerBlock<S>], statistic.first);
    }
  }
  template <class To, class From>
  void ConvertBlocks(const LocalTensor<To>& dst, const LocalTensor<From>& src) const {
    ForEachPiece(size.rows, MAX_REPEAT_TIMES, [&](uint32_t row, uint32_t count) {
      Cast(dst[row * kPerBlock<To>], src[row * kPerBlock<From>], RoundMode::CAST_NONE, kPerBlock<To>, count,
           {1, 0, 1, 1}, size.site);
    });
    size.Barrier();
  }

  // Reduces each row without its padding.
  Floats Reduce(const Reduction& how, const Floats& x) const {
    const LocalTensor<float> values = work[capacity * kPerRepeat<float>];
    const Floats repeats{work, kPerRepeat<float>};
    const Rows<float> data = size.Narrowed(dataWidth);
    Rows<float>::Fits(x) ? data.ReduceByColumns(how, values, x, repeats)
                         : data.ReduceAlongRows(how, values, x, repeats);
    return size.Spread(Statistic(0).first, values);
  }

  // CANN goes through narrow rows by columns of blocks, and through others row by row.
  bool IsNarrow() const { return size.width < 192; }

  // y = x op statistic
  void Combine(Op op, const Floats& y, const Floats& x, const Floats& statistic) const {
    IsNarrow() ? size.ApplyByBlocks(op, y, x, statistic) : size.Apply(op, y, x, statistic);
  }

  // y = exp(x - max)
  void Exponentials(const Floats& y, const Floats& x, const Floats& max) const {
    Combine(Op::kSub, y, x, max);
    All(y).Exp();
  }

  uint32_t first;
  Rows<float> size;
  uint32_t dataWidth;
  uint32_t capacity;  // the rows that the scratch is laid out for
  LocalTensor<float> work;
};

// Calls visit(pass) for all rows. If the tiling is for another shape, the scratch decides the size of a pass.
template <bool isNz, class T, class Tiling, class Visit>
void ForEachSoftMaxPass(const char* name, const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t copies,
                        const Scratch& scratch, const Tiling& tiling, SoftMaxShapeInfo shape, Site site,
                        const Visit& visit) {
  ASCEND_SIM_TYPE_SET(a softmax, T, ASCEND_SIM_FLOATS);
  static_assert(!isNz, "the format NZ belongs to the cube unit, which is not simulated");
  const Routine routine(name, site);
  if (shape.srcM == 0 || shape.srcK == 0) {
    const ShapeInfo given = src.GetShapeInfo();
    routine.Require(given.shapeDim != 0, "SoftMaxShapeInfo or SetShapeInfo gives the source's shape");
    shape = {1, given.shape[given.shapeDim - 1], 0, given.originalShape[given.originalShapeDim - 1]};
    for (uint32_t axis = 0; axis + 1 < given.shapeDim; ++axis) shape.srcM *= given.shape[axis];
  }
  routine.Require(shape.srcK % kPerBlock<T> == 0, "srcK is a whole number of blocks");
  routine.Require(shape.oriSrcK != 0 && shape.oriSrcK <= shape.srcK, "oriSrcK is between 1 and srcK");
  const uint32_t rowBytes = SoftMaxRow{shape.srcK, kPerBlock<float>, copies, 1}.Bytes();
  const bool isTiled = tiling.srcM == shape.srcM && tiling.srcK == shape.srcK && tiling.splitM != 0;
  const uint32_t capacity = isTiled ? tiling.splitM : Std::min(shape.srcM, Std::max(scratch.GetSize() / rowBytes, 1U));
  routine.RequireScratch(scratch, capacity * rowBytes);
  routine.RequireOwnScratch({scratch, capacity * rowBytes}, Span(dst, 1), Span(src, shape.srcM * shape.srcK));
  ForEachPiece(shape.srcM, capacity, [&](uint32_t first, uint32_t rows) {
    visit(SoftMaxPass<T>{first, {rows, shape.srcK, site}, shape.oriSrcK, capacity, scratch.ReinterpretCast<float>()});
  });
}

template <class T>
constexpr uint32_t kCopiesOf = std::is_same_v<T, half> ? 1 : 0;

// The sum and the maximum may be null. With `isLog`, the result is the logarithm to base 10, as in CANN.
template <bool isNz, class T, class S, class Tiling>
void SoftMaxRows(bool isLog, const LocalTensor<T>& dst, const LocalTensor<S>* sum, const LocalTensor<S>* max,
                 const LocalTensor<T>& src, const Scratch& scratch, const Tiling& tiling, const SoftMaxShapeInfo& shape,
                 Site site) {
  ForEachSoftMaxPass<isNz>(isLog ? "LogSoftMax" : "SoftMax", dst, src, kCopiesOf<T>, scratch, tiling, shape, site,
                           [&](const SoftMaxPass<T>& pass) {
                             const Tile<float> x = pass.Load(src);
                             const Tile<float> y = pass.Result(dst);
                             const Tile<float> statistic = pass.Reduce(kRowMax, x);
                             if (max != nullptr) pass.StoreStatistic(*max, statistic);
                             pass.Exponentials(y, x, statistic);
                             pass.Reduce(kRowSum, y);
                             if (sum != nullptr) pass.StoreStatistic(*sum, statistic);
                             pass.Combine(Op::kDiv, y, y, statistic);
                             ForEachPiece(isLog ? pass.All(y).count : 0,
                                          pass.IsNarrow() ? pass.size.rows * kPerBlock<float> : y.pitch,
                                          [&](uint32_t first, uint32_t count) {
                                            Vec<float>{y.first[first], count, site}.Ln().Muls(0.4342944819032518);
                                          });
                             pass.Store(dst);
                           });
}

}  // namespace detail

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch& scratch,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  detail::SoftMaxRows<false, T, T>(false, dst, nullptr, nullptr, src, scratch, tiling, shape, site);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, detail::FreeMemory(), tiling, shape, site);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<T>& src,
             const detail::Scratch& scratch, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
             ASCEND_SIM_SITE) {
  detail::SoftMaxRows<isNz>(false, dst, &sum, &max, src, scratch, tiling, shape, site);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<T>& src,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  SoftMax<T, isReuseSource, isBasicBlock, isNz, config, S>(dst, sum, max, src, detail::FreeMemory(), tiling, shape,
                                                           site);
}

template <class T, bool isReuseSource = false, bool isNz = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const detail::Scratch& scratch, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  detail::SoftMaxRows<isNz>(true, dst, &sum, &max, src, scratch, tiling, shape, site);
}

// The sum and the maximum are given.
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                   const LocalTensor<T>& src, const detail::Scratch& scratch, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  detail::ForEachSoftMaxPass<isNz>("SimpleSoftMax", dst, src, detail::kCopiesOf<T>, scratch, tiling, shape, site,
                                   [&](const auto& pass) {
                                     const auto y = pass.Result(dst);
                                     pass.Exponentials(y, pass.Load(src), pass.LoadStatistic(max, 0));
                                     pass.Combine(detail::Op::kDiv, y, y, pass.LoadStatistic(sum, 0));
                                     pass.Store(dst);
                                   });
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                   ASCEND_SIM_SITE) {
  SimpleSoftMax<T, isReuseSource, isBasicBlock, isNz, config, S>(dst, sum, max, src, detail::FreeMemory(), tiling,
                                                                 shape, site);
}

// One step of a softmax over several pieces of each row. dst is exp(src - max), and is not divided by the sum. An
// update includes the earlier pieces in the maximum and the sum, and `scale` is then exp(oldMax - max).
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& scale, const LocalTensor<S>& oldSum,
                    const LocalTensor<S>& oldMax, const detail::Scratch& scratch, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  static_assert(config.mode == SoftmaxMode::SOFTMAX_NORMAL, "SOFTMAX_OUTPUT_WITHOUT_BRC is not simulated");
  detail::ForEachSoftMaxPass<isNz>(
      "SoftmaxFlashV2", dst, src, detail::kCopiesOf<T>, scratch, tiling, shape, site, [&](const auto& pass) {
        const auto x = pass.Load(src);
        const auto y = pass.Result(dst);
        const auto statistic = pass.Reduce(detail::kRowMax, x);
        if constexpr (isUpdate) {
          const auto old = pass.All(pass.LoadStatistic(oldMax, 1));
          const auto factor = pass.All(pass.Statistic(2)).Sub(old, pass.All(statistic).Max(old)).Exp();
          pass.StoreStatistic(scale, pass.Statistic(2));
          factor.Mul(pass.All(pass.LoadStatistic(oldSum, 1)));
          pass.StoreStatistic(sum, pass.Statistic(2));
        }
        pass.StoreStatistic(max, statistic);
        pass.Exponentials(y, x, statistic);
        pass.Reduce(detail::kRowSum, y);
        if constexpr (isUpdate) pass.All(statistic).Add(pass.All(pass.LoadStatistic(sum, 1)));
        pass.StoreStatistic(sum, statistic);
        pass.Store(dst);
      });
}
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class S = T>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& scale, const LocalTensor<S>& oldSum,
                    const LocalTensor<S>& oldMax, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                    ASCEND_SIM_SITE) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isNz, config, S>(dst, sum, max, src, scale, oldSum, oldMax,
                                                                            detail::FreeMemory(), tiling, shape, site);
}

// dst is (grad - sum(grad src)) src, or with `isFront` only that sum.
template <class T, bool isReuseSource = false, bool isNz = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const detail::Scratch& scratch, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  detail::ForEachSoftMaxPass<isNz>(
      "SoftmaxGrad", dst, src, 1 + (2 * detail::kCopiesOf<T>), scratch, tiling, shape, site, [&](const auto& pass) {
        const auto x = pass.Load(src, 1);
        const auto g = pass.Load(grad, 2);
        const auto work = pass.Copy(0);
        pass.All(work).Mul(pass.All(x), pass.All(g));
        const auto sum = pass.Reduce(detail::kRowSum, work);
        if (isFront) return pass.StoreStatistic(dst, sum);
        detail::ForEachPiece(pass.size.rows, pass.IsNarrow() ? pass.size.rows : 1, [&](uint32_t row, uint32_t count) {
          detail::Rows<float>{count, work.pitch, site}.Copy(work.From(row), sum.From(row));
        });
        pass.All(pass.Result(dst)).Mul(pass.All(work).Sub(pass.All(g), pass.All(work)), pass.All(x));
        pass.Store(dst);
      });
}
template <class T, bool isReuseSource = false, bool isNz = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {},
                 ASCEND_SIM_SITE) {
  SoftmaxGrad<T, isReuseSource, isNz>(dst, grad, src, detail::FreeMemory(), tiling, isFront, shape, site);
}

template <class T, bool isBasicBlock = false, bool isNz = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const detail::Scratch& scratch, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                      ASCEND_SIM_SITE) {
  SoftmaxGrad<T, false, isNz>(dst, grad, src, scratch, tiling, true, shape, site);
}
template <class T, bool isBasicBlock = false, bool isNz = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  SoftmaxGradFront<T, isBasicBlock, isNz>(dst, grad, src, detail::FreeMemory(), tiling, shape, site);
}

}  // namespace AscendC
