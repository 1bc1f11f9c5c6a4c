// Copies the two innermost axes of a strided tensor, row by row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ascend_sim {

struct Axis {
  int64_t size;
  int64_t from;  // the source's stride, in bytes
  int64_t to;    // the target's
};

template <class T>
class RowCopier {
 public:
  static void Copy(Axis rows, Axis row, const char* source, char* target) {
    const auto each = [&](const auto& copyRow) {
      for (int64_t i = 0; i < rows.size; ++i) copyRow(row, source + i * rows.from, target + i * rows.to);
    };
    if (row.to != kBytes || row.size <= kLanes) return each([](auto... row) { Singly(row...); });
    if (row.from == kBytes) return each([](Axis row, auto from, auto to) { std::memcpy(to, from, row.size * kBytes); });
    if (row.from == 2 * kBytes)
      return each([](auto... row) { EveryOther(row..., std::make_index_sequence<kLanes>()); });
    if (row.from == -kBytes) return each([](auto... row) { Backwards(row..., std::make_index_sequence<kLanes>()); });
    each([](auto... row) { Singly(row...); });
  }

 private:
  static constexpr int64_t kBytes = sizeof(T);
  static constexpr int64_t kLanes = 16 / kBytes;
  using Vector __attribute__((vector_size(16))) = T;

  static Vector Load(const char* source) {
    Vector vector;
    std::memcpy(&vector, source, sizeof(vector));
    return vector;
  }

  static void Singly(Axis row, const char* source, char* target) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < row.size; ++i) std::memcpy(target + i * row.to, source + i * row.from, kBytes);
  }

  // Each load also reads the gap after an element. The gap after the row's last element may not exist, so the scalar
  // loop copies that one.
  template <size_t... kLane>
  static void EveryOther(Axis row, const char* source, char* target, std::index_sequence<kLane...> /*lanes*/) {
    for (; row.size > kLanes; row.size -= kLanes, source += 2 * sizeof(Vector), target += sizeof(Vector)) {
      const Vector evens = __builtin_shufflevector(Load(source), Load(source + sizeof(Vector)), (2 * kLane)...);
      std::memcpy(target, &evens, sizeof(evens));
    }
    Singly(row, source, target);
  }

  template <size_t... kLane>
  static void Backwards(Axis row, const char* source, char* target, std::index_sequence<kLane...> /*lanes*/) {
    for (; row.size > kLanes; row.size -= kLanes, source -= sizeof(Vector), target += sizeof(Vector)) {
      const Vector stored = Load(source - (kLanes - 1) * kBytes);
      const Vector reversed = __builtin_shufflevector(stored, stored, (kLanes - 1 - kLane)...);
      std::memcpy(target, &reversed, sizeof(reversed));
    }
    Singly(row, source, target);
  }
};

}  // namespace ascend_sim
