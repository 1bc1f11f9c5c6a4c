// Cumulative sums along one axis of a two-dimensional tensor.
#pragma once

#include "ascendc/high_level/tile.h"

namespace AscendC {

// An Atlas A2 always goes line by line.
enum class CumSumAlgorithm : uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

namespace detail {

// Adds each row to the next one. Halves are summed as floats in `wide`. dst may be src.
template <class T>
void AccumulateRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<float>& wide, uint32_t rows,
                    uint32_t width, Site site) {
  if constexpr (std::is_same_v<T, half>) {
    Vec<float>{wide, rows * width, site}.Convert(src);
    AccumulateRows(wide, wide, wide, rows, width, site);
    Vec<T>{dst, rows * width, site}.Convert(wide);
  } else {
    const auto row = [&](const LocalTensor<T>& tensor, uint32_t index) {
      return Vec<T>{tensor[index * width], width, site};
    };
    if (dst.At().address != src.At().address) row(dst, 0).Adds(row(src, 0), 0);
    for (uint32_t i = 1; i < rows; ++i) row(dst, i).Add(row(dst, i - 1), row(src, i));
  }
}

// Transposes between the first 16 rows of `plain` and the first 16 columns of `turned`. If `plain` is the source and
// has fewer `rows`, its last row is used several times.
template <class T>
void TransposeSixteen(bool toTurned, const Tile<T>& plain, const Tile<T>& turned, uint32_t rows, Site site) {
  constexpr uint32_t kList = NCHW_CONV_ADDR_LIST_SIZE;
  ForEachPiece(plain.RowBlocks(), MAX_REPEAT_TIMES, [&](uint32_t block, uint32_t repeats) {
    // A row of 16 floats has two blocks. The instruction reads first halves before second halves, and writes whole
    // rows.
    LocalTensor<T> from[kList];
    LocalTensor<T> to[kList];
    const uint32_t column = block * kPerBlock<T>;
    for (uint32_t i = 0; i < kList; ++i) {
      const uint32_t read = i % kPerBlock<T>;
      const uint32_t readHalf = i / kPerBlock<T> * kPerBlock<T>;
      const uint32_t written = sizeof(T) == 2 ? i : i / 2;
      const uint32_t writtenHalf = sizeof(T) == 2 ? 0 : i % 2 * kPerBlock<T>;
      from[i] = toTurned ? plain.At(Std::min(i, rows - 1), column) : turned.At(column + read, readHalf);
      to[i] = toTurned ? turned.At(column + written, writtenHalf) : plain.At(written + writtenHalf, column);
    }
    const uint16_t plainStep = repeats == 1 ? 0 : 1;
    const uint16_t turnedStep = plainStep * turned.pitch;
    TransDataTo5HD(to, from,
                   TransDataTo5HDParams(false, false, repeats, toTurned ? turnedStep : plainStep,
                                        toTurned ? plainStep : turnedStep),
                   site);
  });
}

// Transposes as many rows as the scratch holds, so that one addition serves them all.
template <class T>
void AccumulateColumns(const Routine& routine, const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const Scratch& scratch, const CumSumInfo& shape) {
  constexpr uint32_t kList = NCHW_CONV_ADDR_LIST_SIZE;
  const uint32_t least = kList * shape.inner * (sizeof(T) + sizeof(float));
  routine.RequireScratch(scratch, least);
  ForEachPiece(shape.outter, scratch.GetSize() / least * kList, [&](uint32_t first, uint32_t rows) {
    const Tile<T> turned{scratch.ReinterpretCast<T>(), AlignUp(rows, kList)};
    const Tile<T> spare{turned.At(shape.inner), shape.inner};
    routine.RequireOwnScratch({scratch, turned.pitch / kList * least}, Span(dst, shape.outter * shape.inner),
                              Span(src, shape.outter * shape.inner));
    ForEachPiece(rows, kList, [&](uint32_t row, uint32_t count) {
      TransposeSixteen<T>(true, {src[(first + row) * shape.inner], shape.inner}, turned.From(0, row), count,
                          routine.site);
    });
    routine.Barrier();
    AccumulateRows(turned.first, turned.first, spare.first.template ReinterpretCast<float>(), shape.inner, turned.pitch,
                   routine.site);
    for (uint32_t row = 0; row < rows; row += kList)
      TransposeSixteen(false, spare.From(row), turned.From(0, row), kList, routine.site);
    routine.Barrier();
    Rows<T>{1, rows * shape.inner, routine.site}.Copy({dst[first * shape.inner], 0}, {spare.first, 0});
  });
}

}  // namespace detail

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const detail::Scratch& scratch, const CumSumInfo& shape, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(CumSum, T, ASCEND_SIM_FLOATS);
  const detail::Routine routine("CumSum", site);
  routine.Require(shape.outter != 0 && shape.inner != 0, "the shape is not empty");
  routine.Require(shape.inner % detail::kPerBlock<T> == 0, "inner is a whole number of blocks");
  if (config.isLastAxis) {
    detail::AccumulateColumns(routine, dst, src, scratch, shape);
  } else {
    routine.RequireScratch(scratch, sizeof(T) == 2 ? shape.outter * shape.inner * sizeof(float) : 0);
    detail::AccumulateRows(dst, src, scratch.ReinterpretCast<float>(), shape.outter, shape.inner, site);
  }
  if (config.outputLastRow)
    detail::Rows<T>{1, shape.inner, site}.Copy({lastRow, 0}, {dst[(shape.outter - 1) * shape.inner], 0});
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& shape, ASCEND_SIM_SITE) {
  CumSum<T, config>(dst, lastRow, src, detail::FreeMemory(), shape, site);
}

}  // namespace AscendC
