// Copies between two layouts whose fastest axes differ. One element at a time, a large output would take ten
// times as long as the launch that made it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "cann/op_runtime/plane.h"

namespace ascend_sim {

// The side of the squares that are transposed in registers.
constexpr int64_t kSquareBytes = 16;

template <class T>
class Transposer {
 public:
  // The plane must be at least one square high and wide. A large plane is copied tile by tile, so that each cache line
  // is visited once. Otherwise, with a pitch that is a power of two, the cache lines of a column would evict each
  // other.
  static void Copy(Axis columns, Axis rows, const char* source, char* target) {
    const Plane plane = {rows.size, columns.size, rows.from, columns.to};
    if (plane.rows < kTileSide || plane.columns < kTileSide) return CopySquares(plane, source, target);
    Cover(plane, kTileSide, source, target, [&](const char* from, char* to) {
      alignas(64) char tile[kTileSide][kTileBytes];
      CopySquares({kTileSide, kTileSide, plane.sourcePitch, kTileBytes}, from, &tile[0][0]);
      for (int64_t column = 0; column < kTileSide; ++column) {
        std::memcpy(to + column * plane.targetPitch, tile[column], kTileBytes);
      }
    });
  }

 private:
  // `rows` rows of `columns` adjacent elements. In the target, the elements of a column are adjacent instead.
  struct Plane {
    int64_t rows;
    int64_t columns;
    int64_t sourcePitch;  // bytes from row to row
    int64_t targetPitch;  // bytes from column to column
  };

  static constexpr int64_t kSide = kSquareBytes / sizeof(T);
  static constexpr int64_t kTileBytes = 128;
  static constexpr int64_t kTileSide = kTileBytes / sizeof(T);
  using Row __attribute__((vector_size(kSquareBytes))) = T;

  // Calls copy(source, target) for each piece of the given side. Those at the edges overlap their neighbours.
  template <class CopyPiece>
  static void Cover(const Plane plane, int64_t side, const char* source, char* target, const CopyPiece& copy) {
    for (int64_t i = 0; i < plane.rows; i += side) {
      for (int64_t j = 0; j < plane.columns; j += side) {
        const int64_t row = std::min(i, plane.rows - side);
        const int64_t column = std::min(j, plane.columns - side);
        copy(source + row * plane.sourcePitch + column * sizeof(T),
             target + column * plane.targetPitch + row * sizeof(T));
      }
    }
  }

  static void CopySquares(const Plane plane, const char* source, char* target) {
    Cover(plane, kSide, source, target,
          [plane](const char* from, char* to) { CopySquare(plane, from, to, std::make_index_sequence<kSide>()); });
  }

  // Interleaves the first halves, or the second halves, of a and b.
  template <size_t kHalf, size_t... kLane>
  static Row Interleave(Row a, Row b, std::index_sequence<kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kHalf * kSide / 2 + kLane / 2 + kLane % 2 * kSide)...);
  }

  // Write an element's position as the bits of its row followed by those of its column. Each round rotates these bits
  // by one place. So after log2(side) rounds, the row and the column are swapped.
  template <size_t... kRow>
  static void CopySquare(const Plane& plane, const char* source, char* target, std::index_sequence<kRow...> all) {
    Row rows[kSide];
    (std::memcpy(&rows[kRow], source + plane.sourcePitch * int64_t{kRow}, sizeof(Row)), ...);
#pragma GCC unroll 4
    for (int64_t step = 1; step < kSide; step *= 2) {
      const Row next[] = {Interleave<kRow % 2>(rows[kRow / 2], rows[kRow / 2 + kSide / 2], all)...};
      ((rows[kRow] = next[kRow]), ...);
    }
    (std::memcpy(target + plane.targetPitch * int64_t{kRow}, &rows[kRow], sizeof(Row)), ...);
  }
};

}  // namespace ascend_sim
