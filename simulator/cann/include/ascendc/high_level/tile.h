// Operations on the rows of a two-dimensional tile.
#pragma once

#include "ascendc/high_level/vec.h"
#include "ascendc/rearrange.h"
#include "ascendc/reduce.h"

namespace AscendC::detail {

// Rows that start `pitch` elements apart, on blocks. With a pitch of 0, one row stands for all.
template <class T>
struct Tile {
  LocalTensor<T> At(uint32_t row, uint32_t column = 0) const { return first[(row * pitch) + (isSpread ? 0 : column)]; }
  Tile From(uint32_t row, uint32_t column = 0) const { return {At(row, column), pitch, isSpread}; }
  uint32_t RowBlocks() const { return pitch / kPerBlock<T>; }

  LocalTensor<T> first;
  uint32_t pitch;
  bool isSpread = false;  // Each row is one block of equal values, which stands for all its columns.
};

// Calls visit(first, count) for consecutive pieces of `total`.
template <class Visit>
void ForEachPiece(uint32_t total, uint32_t piece, const Visit& visit) {
  for (uint32_t first = 0; first < total; first += piece) visit(first, Std::min(piece, total - first));
}

// Calls visit(column, lanes, repeats) for the instructions that cover one row.
template <class T, class Visit>
void ForEachRun(uint32_t width, const Visit& visit) {
  ForEachPiece(width / kPerRepeat<T>, MAX_REPEAT_TIMES,
               [&](uint32_t first, uint32_t repeats) { visit(first * kPerRepeat<T>, kPerRepeat<T>, repeats); });
  if (const uint32_t tail = width % kPerRepeat<T>; tail != 0) visit(width - tail, tail, 1);
}

// Calls visit(row, mask, repeats) for instructions in which each block belongs to another row, and has `lanes` lanes.
template <class T, class Visit>
void ForEachEightRows(uint32_t rows, uint32_t lanes, const Visit& visit) {
  const auto mask = [&](uint32_t blocks) {
    uint64_t bits[2] = {};
    for (uint32_t lane = 0; lane < blocks * kPerBlock<T>; lane += kPerBlock<T>)
      bits[lane / 64] |= ((uint64_t{1} << lanes) - 1) << (lane % 64);
    return LaneMask(bits);
  };
  ForEachPiece(rows / 8, MAX_REPEAT_TIMES,
               [&](uint32_t first, uint32_t repeats) { visit(first * 8, mask(8), repeats); });
  if (rows % 8 != 0) visit(rows / 8 * 8, mask(rows % 8), 1);
}

// The three reductions that the chip has instructions for.
struct Reduction {
  Op pair;
  Op block;
  Op whole;
};
constexpr Reduction kRowMax{Op::kMax, Op::kBlockReduceMax, Op::kWholeReduceMax};
constexpr Reduction kRowMin{Op::kMin, Op::kBlockReduceMin, Op::kWholeReduceMin};
constexpr Reduction kRowSum{Op::kAdd, Op::kBlockReduceSum, Op::kWholeReduceSum};

// The size of a tile. Each operation ends with a barrier.
template <class T>
struct Rows {
  Rows Narrowed(uint32_t columns) const { return {rows, columns, site}; }

  // dst = a op b. An instruction goes down the rows if that takes fewer of them, and otherwise along one row.
  void Apply(Op op, const Tile<T>& dst, const Tile<T>& a, const Tile<T>& b) const {
    const bool down = DivCeil(width, kPerRepeat<T>) <= rows && Fits(dst) && Fits(a) && Fits(b);
    const auto operand = [&](const Tile<T>& tile, uint32_t row, uint32_t column) {
      const uint32_t step = tile.isSpread ? 0 : 1;
      return ascend_sim::Operand{tile.At(row, column).At(), step, down ? tile.RowBlocks() : 8 * step};
    };
    const auto issue = [&](uint32_t row, uint32_t column, uint32_t lanes, uint32_t repeats) {
      Issue(op, operand(dst, row, column), operand(a, row, column), operand(b, row, column), lanes, repeats);
    };
    if (down) {
      ForEachPiece(width, kPerRepeat<T>, [&](uint32_t column, uint32_t lanes) {
        ForEachPiece(rows, MAX_REPEAT_TIMES, [&](uint32_t row, uint32_t count) { issue(row, column, lanes, count); });
      });
    } else {
      for (uint32_t row = 0; row < rows; ++row)
        ForEachRun<T>(width,
                      [&](uint32_t column, uint32_t lanes, uint32_t count) { issue(row, column, lanes, count); });
    }
    Barrier();
  }

  // The same, but each repeat takes one block from each of eight rows. CANN does so for narrow rows.
  void ApplyByBlocks(Op op, const Tile<T>& dst, const Tile<T>& a, const Tile<T>& b) const {
    ForEachPiece(width, kPerBlock<T>, [&](uint32_t column, uint32_t lanes) {
      ForEachEightRows<T>(rows, lanes, [&](uint32_t row, const LaneMask& mask, uint32_t repeats) {
        const auto operand = [&](const Tile<T>& tile) {
          return ascend_sim::Operand{tile.At(row, column).At(), tile.RowBlocks(), 8 * tile.RowBlocks()};
        };
        Issue(op, operand(dst), operand(a), operand(b), mask, repeats);
      });
    });
    Barrier();
  }

  void Copy(const Tile<T>& dst, const Tile<T>& src) const { Apply(Op::kCopy, dst, src, src); }

  // Gives each row a block that is filled with its value. This writes a multiple of 8 blocks.
  Tile<T> Spread(const LocalTensor<T>& blocks, const LocalTensor<T>& values) const {
    ForEachPiece(rows, 254 * 8, [&](uint32_t row, uint32_t count) {
      Brcb(blocks[row * kPerBlock<T>], values[row], DivCeil(count, 8), {}, site);
    });
    Barrier();
    return {blocks, kPerBlock<T>, true};
  }

  // The methods below write one value for each row to dst. `work` may be src, which is then overwritten.

  // Combines the rows' repeats, one column of them after the other. `work` has a repeat for each row.
  void ReduceByColumns(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src, const Tile<T>& work) const {
    if (width <= kPerRepeat<T>) return ReduceEachRepeat(how, dst, src);
    const uint32_t group = Fits(src) ? rows : 1;
    ForEachPiece(rows, group, [&](uint32_t row, uint32_t count) {
      const Rows column{count, kPerRepeat<T>, site};
      if (!IsSame(work, src)) column.Copy(work.From(row), src.From(row));
      ForEachPiece(width - kPerRepeat<T>, kPerRepeat<T>, [&](uint32_t first, uint32_t lanes) {
        column.Narrowed(lanes).Apply(how.pair, work.From(row), work.From(row), src.From(row, kPerRepeat<T> + first));
      });
    });
    ReduceFullRepeats(how, dst, work);
  }

  // Accumulates each row's repeats in one instruction. `work` has a repeat for each row.
  void ReduceAlongRows(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src, const Tile<T>& work) const {
    if (width <= kPerRepeat<T>) return ReduceEachRepeat(how, dst, src);
    if (!IsSame(work, src)) Narrowed(kPerRepeat<T>).Copy(work, src);
    ForEachRun<T>(width - kPerRepeat<T>, [&](uint32_t column, uint32_t lanes, uint32_t repeats) {
      for (uint32_t row = 0; row < rows; ++row) {
        const ascend_sim::Operand total{work.At(row).At(), 1, 0};
        Issue(how.pair, total, {src.At(row, kPerRepeat<T> + column).At(), 1, 8}, total, lanes, repeats);
        Barrier();
      }
    });
    ReduceFullRepeats(how, dst, work);
  }

  // Sums each repeat of a row, and then those sums in the same way. `work` has an element for each repeat of a row.
  void SumByLevels(const LocalTensor<T>& dst, const Tile<T>& src, const Tile<T>& work) const {
    for (uint32_t row = 0; row < rows; ++row) {
      LocalTensor<T> level = src.At(row);
      for (uint32_t left = width; left != 0; left = left <= kPerRepeat<T> ? 0 : DivCeil(left, kPerRepeat<T>)) {
        const LocalTensor<T> sums = left <= kPerRepeat<T> ? dst[row] : work.At(row);
        Reduce(Op::kWholeReduceSum, sums, level, Count(left), 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE, site);
        if (width > kPerRepeat<T>) Barrier();
        level = sums;
      }
    }
    Barrier();
  }

  // For rows of less than a repeat. Combines their blocks, and leaves one block for each row in `work`.
  void ReduceByBlocks(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src, const Tile<T>& work) const {
    if (width <= kPerBlock<T>) return ReduceEachBlock(how, dst, src);
    ForEachPiece(width, kPerBlock<T>, [&](uint32_t column, uint32_t lanes) {
      if (column == 0 && IsSame(work, src)) return;
      Narrowed(lanes).ApplyByBlocks(column == 0 ? Op::kCopy : how.pair, work, src.From(0, column), work);
    });
    Narrowed(kPerBlock<T>).ReduceEachBlock(how, dst, work);
  }

  // For rows of at most a block.
  void ReduceEachBlock(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src) const {
    ForEachEightRows<T>(rows, width, [&](uint32_t row, const LaneMask& mask, uint32_t repeats) {
      Reduce(how.block, dst[row], src.At(row), mask.Over(repeats, true), 1, src.RowBlocks(), 8 * src.RowBlocks(),
             ReduceOrder::ORDER_ONLY_VALUE, site);
    });
    Barrier();
  }

  // For rows of at most a repeat.
  void ReduceEachRepeat(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src) const {
    ForEachPiece(rows, MAX_REPEAT_TIMES, [&](uint32_t row, uint32_t count) {
      Reduce(how.whole, dst[row], src.At(row), LaneMask(width).Over(count, true), 1, 1, src.RowBlocks(),
             ReduceOrder::ORDER_ONLY_VALUE, site);
    });
    Barrier();
  }

  // Reduces the first repeat of each row, and may overwrite it. For floats, two block reductions are faster than one
  // over the whole repeat.
  void ReduceFullRepeats(const Reduction& how, const LocalTensor<T>& dst, const Tile<T>& src) const {
    if (sizeof(T) == 2) return Narrowed(kPerRepeat<T>).ReduceEachRepeat(how, dst, src);
    ForEachPiece(rows, MAX_REPEAT_TIMES, [&](uint32_t row, uint32_t count) {
      Reduce(how.block, src.first[row * kPerBlock<T>], src.At(row), LaneMask(kPerRepeat<T>).Over(count, true), 1, 1,
             src.RowBlocks(), ReduceOrder::ORDER_ONLY_VALUE, site);
      Barrier();
    });
    Narrowed(kPerBlock<T>).ReduceEachBlock(how, dst, {src.first, kPerBlock<T>});
  }

  void Barrier() const { PipeBarrier<PIPE_V>(site); }

  // A copy ignores b.
  void Issue(Op op, const ascend_sim::Operand& dst, const ascend_sim::Operand& a, const ascend_sim::Operand& b,
             const LaneMask& mask, uint32_t repeats) const {
    VectorCall call =
        Binary(op, LocalTensor<T>(), LocalTensor<T>(), LocalTensor<T>(), mask.Over(repeats, true), {}, site);
    call.dst = dst;
    call.src[0] = a;
    call.src[1] = b;
    call.sources = op == Op::kCopy ? 1 : 2;
    IssueLanewise(call);
  }

  // Whether a repeat stride can step from row to row.
  static bool Fits(const Tile<T>& tile) { return tile.RowBlocks() <= UINT8_MAX; }
  static bool IsSame(const Tile<T>& a, const Tile<T>& b) { return a.first.At().address == b.first.At().address; }

  uint32_t rows;
  uint32_t width;
  Site site;
};

}  // namespace AscendC::detail
