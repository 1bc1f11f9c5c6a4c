// Copies between two layouts whose fastest axes differ. NumPy does that one element at a time, which for a large
// output takes ten times as long as the launch that made it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ascend_reduce::binding {

// The side of the squares that are turned in registers.
constexpr int64_t kSquareBytes = 16;

// `rows` rows of `columns` adjacent elements. In the target, the elements of a column are adjacent instead.
struct Plane {
  int64_t rows;
  int64_t columns;
  int64_t sourcePitch;  // bytes from row to row
  int64_t targetPitch;  // bytes from column to column
};

template <class T>
class Transposer {
 public:
  // The plane is at least one square high and wide. Squares at its edges overlap their neighbours.
  static void Copy(const Plane& plane, const char* source, char* target) {
    constexpr int64_t kBand = 64 / sizeof(T);  // rows that fill a cache line of the target
    for (int64_t band = 0; band < plane.rows; band += kBand) {
      for (int64_t j = 0; j < plane.columns; j += kSide) {
        for (int64_t i = band; i < std::min(band + kBand, plane.rows); i += kSide) {
          const int64_t row = std::min(i, plane.rows - kSide);
          const int64_t column = std::min(j, plane.columns - kSide);
          CopySquare(plane, source + row * plane.sourcePitch + column * sizeof(T),
                     target + column * plane.targetPitch + row * sizeof(T), std::make_index_sequence<kSide>());
        }
      }
    }
  }

 private:
  static constexpr int64_t kSide = kSquareBytes / sizeof(T);
  using Row __attribute__((vector_size(kSquareBytes))) = T;

  // The lanes of a and b in turn, from the first or the second half of each.
  template <size_t kHalf, size_t... kLane>
  static Row Interleave(Row a, Row b, std::index_sequence<kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kHalf * kSide / 2 + kLane / 2 + kLane % 2 * kSide)...);
  }

  // Each round rotates the bits of (row, column) by one, so log2(side) rounds swap the two.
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

}  // namespace ascend_reduce::binding
