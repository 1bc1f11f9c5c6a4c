// Reductions of a two-dimensional tensor along one axis.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/high_level/shared.h"
#include "ascendc/high_level/tile.h"

namespace AscendC {

// A is an axis that stays, and R one that is reduced. An Atlas A2 has only these two patterns.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

namespace detail {

// Combines `count` rows into the first row of `work`, by halving their number again and again. `work` may be src.
template <class T>
void FoldRows(Op op, const LocalTensor<T>& work, const LocalTensor<T>& src, uint32_t count, uint32_t pitch, Site site) {
  const auto combine = [&](const LocalTensor<T>& first, const LocalTensor<T>& second, uint32_t rows) {
    Rows<T>{1, rows * pitch, site}.Apply(op, {work, 0}, {first, 0}, {second, 0});
  };
  const uint32_t kept = KeptRows(count);
  const bool copies = work.At().address != src.At().address && count != 2 * kept;
  if (copies) Rows<T>{1, kept * pitch, site}.Copy({work, 0}, {src, 0});
  combine(copies ? work : src, src[kept * pitch], count - kept);
  for (uint32_t rows = kept / 2; rows != 0; rows /= 2) combine(work, work[rows * pitch], rows);
}

// Does the same to the columns, until at most `least` are left. That is a power of two, and at least a block. Returns
// the size of what is left.
template <class T>
Rows<T> FoldColumns(Op op, Rows<T> size, const Tile<T>& work, const Tile<T>& src, uint32_t least) {
  if (size.width > least && !Rows<T>::IsSame(work, src)) {
    const uint32_t blocks = KeptRows(size.width) / kPerBlock<T>;
    DataCopy(work.first, src.first, DataCopyParams(size.rows, blocks, src.RowBlocks() - blocks, 0), size.site);
    size.Barrier();
  }
  for (Tile<T> rest = src; size.width > least; rest = work) {
    const uint32_t kept = KeptRows(size.width);
    size.Narrowed(size.width - kept).Apply(op, work, work, rest.From(0, kept));
    size.width = kept;
  }
  return size;
}

// A pattern reduction. The source's rows are padded to whole blocks.
template <class T>
class PatternReduction {
 public:
  PatternReduction(const char* name, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scratch& scratch,
                   const uint32_t shape[], bool isPadded, bool reusesSource, Site site)
      : routine_(name, site),
        size_{shape[0], shape[1], site},
        dst_(dst),
        src_{src, AlignUp(shape[1], kPerBlock<T>)},
        scratch_(scratch),
        reusesSource_(reusesSource) {
    routine_.Require(shape[0] != 0 && shape[1] != 0, "the shape is not empty");
    routine_.Require(isPadded || shape[1] == src_.pitch, "its rows are padded to whole blocks, with srcInnerPad");
  }

  // The pattern RA.
  void DownColumns(Op op) const {
    const Tile<T> work = Work(src_.pitch, size_.rows == 1 ? 0 : KeptRows(size_.rows) * src_.pitch, size_.width);
    if (size_.rows != 1) FoldRows(op, work.first, src_.first, size_.rows, src_.pitch, size_.site);
    Rows<T>{1, size_.width, size_.site}.Copy({dst_, 0}, size_.rows == 1 ? src_ : work);
  }

  // The others are the pattern AR.
  void Extreme(const Reduction& how) const {
    const uint32_t pitch = size_.width < kPerRepeat<T> ? kPerBlock<T> : kPerRepeat<T>;
    const Tile<T> work = Work(pitch, size_.width <= kPerBlock<T> ? 0 : size_.rows * pitch, size_.rows);
    if (size_.width < kPerRepeat<T>) return size_.ReduceByBlocks(how, dst_, src_, work);
    if (size_.width > kPerRepeat<T>) return size_.ReduceByColumns(how, dst_, src_, work);
    if (!reusesSource_) size_.Copy(work, src_);
    size_.ReduceFullRepeats(how, dst_, work);
  }

  // Adds pairwise, so the rounding error grows only with the logarithm of the width.
  void Sum() const {
    const uint32_t kept = KeptRows(size_.width);
    Tile<T> work = Work(kept, size_.width <= kPerRepeat<T> ? 0 : size_.rows * kept, size_.rows);
    if (size_.width <= kPerBlock<T>) return size_.ReduceEachBlock(kRowSum, dst_, src_);
    if (size_.width <= kPerRepeat<T>) return size_.ReduceEachRepeat(kRowSum, dst_, src_);
    // Packed rows can all be halved by one instruction.
    FoldColumns(Op::kAdd, size_, work, src_, reusesSource_ ? kPerRepeat<T> : kept);
    for (; !reusesSource_ && work.pitch > kPerRepeat<T>; work.pitch /= 2) {
      ForEachRun<T>(size_.rows * work.pitch, [&](uint32_t first, uint32_t lanes, uint32_t repeats) {
        PairReduceSum(work.first[first / 2], work.first[first], repeats, lanes, 1, 1, 8, size_.site);
        size_.Barrier();
      });
    }
    size_.ReduceFullRepeats(kRowSum, dst_, work);
  }

  // No instruction multiplies within a block, so the scalar pipe does that.
  void Product() const {
    const bool isLong = size_.width > kPerBlock<T>;
    const Tile<T> work = Work(0, isLong ? KeptRows(size_.width) : 0, size_.rows);
    for (uint32_t row = 0; row < size_.rows; ++row) {
      const Tile<T> factors = isLong ? work.From(row) : src_.From(row);
      FoldColumns<T>(Op::kMul, {1, size_.width, size_.site}, factors, src_.From(row), kPerBlock<T>);
      Order<HardEvent::V_S>(size_.site);
      T product = 1;
      for (uint32_t i = 0; i < Std::min(size_.width, kPerBlock<T>); ++i)
        product *= factors.first.GetValue(i, size_.site);
      dst_.SetValue(row, product, size_.site);
      Order<HardEvent::S_V>(size_.site);
    }
  }

  // The vector pipe cannot reduce bytes, so each row is converted to halves.
  void ExtremeOfBytes(const Reduction& how) const {
    const Scratch used = Checked((src_.pitch + AlignUp(size_.rows, kPerBlock<half>)) * sizeof(half), size_.rows);
    const Tile<half> row{used.ReinterpretCast<half>(), 0};
    const LocalTensor<half> results = row.first[src_.pitch];
    for (uint32_t i = 0; i < size_.rows; ++i) {
      Vec<half>{row.first, size_.width, size_.site}.Convert(src_.At(i));
      FoldColumns<half>(how.pair, {1, size_.width, size_.site}, row, row, kPerBlock<half>)
          .ReduceEachRepeat(how, results[i], row);
    }
    Vec<T>{dst_, size_.rows, size_.site}.Convert(results);
  }

 private:
  // Returns the rows to work in. They are the source's own if it may be overwritten.
  Tile<T> Work(uint32_t pitch, uint32_t elements, uint32_t results) const {
    const Scratch used = Checked(reusesSource_ ? 0 : elements * sizeof(T), results);
    return reusesSource_ ? src_ : Tile<T>{used.ReinterpretCast<T>(), pitch};
  }

  Scratch Checked(uint32_t bytes, uint32_t results) const {
    routine_.RequireScratch(scratch_, bytes);
    routine_.RequireOwnScratch({scratch_, bytes}, Span(dst_, results), Span(src_.first, size_.rows * src_.pitch));
    return scratch_;
  }

  Routine routine_;
  Rows<T> size_;
  LocalTensor<T> dst_;
  Tile<T> src_;
  Scratch scratch_;
  bool reusesSource_;
};

enum class Reducer : uint8_t { kMax, kMin, kSum, kMean, kProduct };

template <Reducer reducer, class Pattern, class T>
void ReduceByPattern(const char* name, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scratch& scratch,
                     const uint32_t shape[], bool isPadded, bool reusesSource, Site site) {
  constexpr bool kAlongRows = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
  static_assert(kAlongRows || std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>, "the pattern is AR or RA");
  constexpr Reduction kHow = reducer == Reducer::kMax ? kRowMax : reducer == Reducer::kMin ? kRowMin : kRowSum;
  if constexpr (sizeof(T) == 1 && !kAlongRows) {
    // The bytes are 0 or 1, so two of them can be combined at once.
    const uint32_t pairs[] = {shape[0], DivCeil(shape[1], 2)};
    PatternReduction<uint16_t>(name, dst.template ReinterpretCast<uint16_t>(), src.template ReinterpretCast<uint16_t>(),
                               scratch, pairs, isPadded, reusesSource, site)
        .DownColumns(reducer == Reducer::kMax ? Op::kOr : Op::kAnd);
  } else {
    const PatternReduction<T> reduction(name, dst, src, scratch, shape, isPadded, reusesSource, site);
    if constexpr (!kAlongRows) {
      reduction.DownColumns(reducer == Reducer::kProduct ? Op::kMul : kHow.pair);
    } else if constexpr (sizeof(T) == 1) {
      reduction.ExtremeOfBytes(kHow);
    } else if constexpr (reducer == Reducer::kProduct) {
      reduction.Product();
    } else {
      kHow.pair == Op::kAdd ? reduction.Sum() : reduction.Extreme(kHow);
    }
    if constexpr (reducer == Reducer::kMean)
      Vec<T>{dst, shape[kAlongRows ? 0 : 1], site}.Muls(1.0 / shape[kAlongRows ? 1 : 0]);
  }
}

}  // namespace detail

#define ASCEND_SIM_PATTERN_REDUCTION(name, reducer, ...)                                                  \
  template <class T, class Pattern, bool isReuseSource = false>                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch& scratch,         \
            const uint32_t shape[], bool isPadded, ASCEND_SIM_SITE) {                                     \
    ASCEND_SIM_TYPES(name with a pattern, T, __VA_ARGS__);                                                \
    detail::ReduceByPattern<detail::Reducer::reducer, Pattern>(#name, dst, src, scratch, shape, isPadded, \
                                                               isReuseSource, site);                      \
  }                                                                                                       \
  template <class T, class Pattern, bool isReuseSource = false>                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t shape[], bool isPadded,  \
            ASCEND_SIM_SITE) {                                                                            \
    name<T, Pattern, isReuseSource>(dst, src, detail::FreeMemory(), shape, isPadded, site);               \
  }
ASCEND_SIM_PATTERN_REDUCTION(ReduceMax, kMax, half, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceMin, kMin, half, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceAny, kMax, uint8_t, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceAll, kMin, uint8_t, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceSum, kSum, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceMean, kMean, float)
ASCEND_SIM_PATTERN_REDUCTION(ReduceProd, kProduct, float)
#undef ASCEND_SIM_PATTERN_REDUCTION

// `outter` rows of n elements, which are `inner` elements apart.
struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};
struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

namespace detail {

// Sums each row in the type W. If `isMean`, it then divides by n.
template <class W, class T>
void SumRows(bool isMean, const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scratch& scratch,
             const SumParams& shape, Site site) {
  ASCEND_SIM_TYPE_SET(Sum or Mean, T, ASCEND_SIM_FLOATS);
  constexpr bool kWidens = !std::is_same_v<W, T>;
  const Routine routine(isMean ? "Mean" : "Sum", site);
  routine.Require(shape.outter <= 1 || shape.inner % kPerBlock<T> == 0, "inner is a whole number of blocks");
  if (shape.n == 0) return;
  const uint32_t needed = kWidens ? shape.n : shape.n <= kPerRepeat<T> ? 0 : DivCeil(shape.n, kPerRepeat<T>);
  const Tile<W> work{scratch.ReinterpretCast<W>(), 0};
  routine.RequireScratch(scratch, needed * sizeof(W));
  routine.RequireOwnScratch({work.first, needed}, Span(dst, shape.outter), Span(src, shape.outter * shape.inner));
  if constexpr (kWidens) {
    for (uint32_t row = 0; row < shape.outter; ++row) {
      Vec<W>{work.first, shape.n, site}.Convert(src[row * shape.inner]);
      Rows<W>{1, shape.n, site}.SumByLevels(work.first, work, work);
      dst.SetValue(row, ReadResult(Vec<W>{work.first, 1, site}.Muls(1.0 / shape.n).tensor, site), site);
      Order<HardEvent::S_V>(site);
    }
  } else {
    Rows<T>{shape.outter, shape.n, site}.SumByLevels(dst, {src, shape.inner}, work);
    if (isMean) Vec<T>{dst, shape.outter, site}.Muls(1.0 / shape.n);
  }
}

}  // namespace detail

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch& scratch, const SumParams& shape,
         ASCEND_SIM_SITE) {
  detail::SumRows<T>(false, dst, src, scratch, shape, site);
}
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& shape, ASCEND_SIM_SITE) {
  Sum(dst, src, detail::FreeMemory(), shape, site);
}

template <class T, class Total = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch& scratch, const MeanParams& shape,
          ASCEND_SIM_SITE) {
  detail::SumRows<Total>(true, dst, src, scratch, {shape.outter, shape.inner, shape.n}, site);
}
template <class T, class Total = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& shape, ASCEND_SIM_SITE) {
  Mean<T, Total>(dst, src, detail::FreeMemory(), shape, site);
}

}  // namespace AscendC
