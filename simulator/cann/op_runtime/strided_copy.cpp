// Copies a strided tensor. It merges axes where it can, splits the work between threads, and copies one plane of two
// axes at a time.
#include "ascend_sim/strided_copy.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "cann/op_runtime/plane.h"
#include "cann/op_runtime/transpose.h"
#include "support/workers.h"

namespace ascend_sim {
namespace {

constexpr int64_t kMinPieceBytes = int64_t{128} << 10;  // A smaller piece is not worth waking a thread for.
constexpr int64_t kPiecesPerThread = 4;
constexpr int64_t kPageBytes = 4096;

// Its axes are in the target's order, and there are at least two.
struct Copy {
  const char* source;
  char* target;
  int64_t elementBytes;
  size_t rank;
  Axis axes[gert::Shape::kMaxDimNum];
};

// Drops the axes of size 1, and merges those that follow each other in both layouts.
Copy Simplified(const gert::Shape& sizes, int64_t elementBytes, const Layout& source, const Layout& target) {
  Axis given[gert::Shape::kMaxDimNum];
  Axis* end = given;
  for (size_t axis = 0; axis < sizes.GetDimNum(); ++axis) {
    if (sizes[axis] != 1) *end++ = {sizes[axis], source.strides[axis], target.strides[axis]};
  }
  std::sort(given, end, [](const Axis& a, const Axis& b) { return std::abs(a.to) > std::abs(b.to); });

  Copy copy{source.data, target.data, elementBytes, 0, {}};
  for (const Axis* axis = given; axis != end; ++axis) {
    const Axis outer = copy.rank == 0 ? Axis{} : copy.axes[copy.rank - 1];
    if (copy.rank > 0 && outer.from == axis->from * axis->size && outer.to == axis->to * axis->size) {
      copy.axes[copy.rank - 1] = {outer.size * axis->size, axis->from, axis->to};
    } else {
      copy.axes[copy.rank++] = *axis;
    }
  }
  for (; copy.rank < 2; ++copy.rank) copy.axes[1] = std::exchange(copy.axes[0], {1, 0, 0});
  return copy;
}

using CopyPlane = void (*)(Axis outer, Axis inner, const char* source, char* target);

void Walk(const Axis* axis, const Axis* plane, CopyPlane copy, const char* source, char* target) {
  if (axis == plane) return copy(plane[0], plane[1], source, target);
  for (int64_t i = 0; i < axis->size; ++i) Walk(axis + 1, plane, copy, source + i * axis->from, target + i * axis->to);
}

// If the source's adjacent elements lie along an outer axis, the planes are made of that one and the innermost.
template <class T>
void CopyAs(Copy copy) {
  constexpr int64_t kBytes = sizeof(T);
  Axis* const plane = copy.axes + copy.rank - 2;
  const auto holdsASquare = [](const Axis& axis) { return axis.size * kBytes >= kSquareBytes; };
  Axis* const adjacent =
      std::find_if(copy.axes, plane + 1, [&](const Axis& axis) { return axis.from == kBytes && holdsASquare(axis); });
  const bool transposes =
      adjacent != plane + 1 && plane[1].to == kBytes && plane[1].from != kBytes && holdsASquare(plane[1]);
  if (transposes) std::rotate(adjacent, adjacent + 1, plane + 1);
  Walk(copy.axes, plane, transposes ? Transposer<T>::Copy : RowCopier<T>::Copy, copy.source, copy.target);
}

void CopyAlone(const Copy& copy) {
  constexpr void (*kBySize[])(Copy) = {CopyAs<uint8_t>, CopyAs<uint16_t>, CopyAs<uint32_t>, CopyAs<uint64_t>};
  kBySize[__builtin_ctzll(copy.elementBytes)](copy);
}

// Chooses the axis along which the work is split. That is the outermost one on which the pieces are at least a page
// apart in both layouts. If there is none, it is the longest.
size_t AxisToCut(const Copy& copy, int64_t pieces) {
  const Axis* const end = copy.axes + copy.rank;
  const Axis* found = std::find_if(copy.axes, end, [&](const Axis& axis) {
    return axis.size / pieces * std::min(std::abs(axis.from), std::abs(axis.to)) >= kPageBytes;
  });
  if (found == end) found = std::max_element(copy.axes, end, [](auto a, auto b) { return a.size < b.size; });
  return found - copy.axes;
}

Copy Piece(Copy copy, size_t cut, int64_t piece, int64_t pieces) {
  Axis& axis = copy.axes[cut];
  const auto start = [&](int64_t number) { return axis.size / pieces * number + std::min(number, axis.size % pieces); };
  copy.source += start(piece) * axis.from;
  copy.target += start(piece) * axis.to;
  axis.size = start(piece + 1) - start(piece);
  return copy;
}

}  // namespace

void CopyStrided(const gert::Shape& sizes, int64_t elementBytes, const Layout& source, const Layout& target,
                 unsigned threads) {
  const int64_t bytes = sizes.GetShapeSize() * elementBytes;
  if (bytes == 0) return;
  const Copy copy = Simplified(sizes, elementBytes, source, target);
  const int64_t most = threads == 0 ? HostThreads() : threads;
  const int64_t pieces = std::min(bytes / kMinPieceBytes, most * kPiecesPerThread);
  if (most == 1 || pieces < 2) return CopyAlone(copy);

  const size_t cut = AxisToCut(copy, pieces);
  std::atomic<int64_t> next{0};
  const auto work = [&](bool /*caller*/) {
    for (int64_t piece = next++; piece < pieces; piece = next++) CopyAlone(Piece(copy, cut, piece, pieces));
  };
  ParallelRun(std::min(most, pieces) - 1, work, [] {});
}

gert::Shape DenseStrides(const gert::Shape& sizes, int64_t elementBytes) {
  gert::Shape strides = sizes;
  for (size_t axis = sizes.GetDimNum(); axis-- > 0; elementBytes *= sizes[axis]) strides[axis] = elementBytes;
  return strides;
}

bool IsDense(const gert::Shape& sizes, int64_t elementBytes, const gert::Shape& strides) {
  for (size_t axis = sizes.GetDimNum(); axis-- > 0; elementBytes *= sizes[axis]) {
    if (sizes[axis] != 1 && strides[axis] != elementBytes) return sizes.GetShapeSize() == 0;
  }
  return true;
}

}  // namespace ascend_sim
