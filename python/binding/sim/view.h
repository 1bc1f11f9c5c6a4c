// A part of an array, with any strides. It is cheaper to make than a NumPy array.
#pragma once

#include <cstdint>

#include "convert.h"

namespace ascend_reduce::binding {

struct View {
  // `shape` has as many elements as the array. If it is not the array's own, the array must be C-contiguous.
  View(const py::array& array, ge::DataType elementType, const gert::Shape& shape);

  size_t Rank() const { return sizes.GetDimNum(); }
  int64_t Count() const { return sizes.GetShapeSize(); }
  int64_t Bytes() const { return Count() * ge::GetSizeByDataType(type); }
  // A dense view is row-major, has no gaps, is aligned, and has the host's byte order. A kernel needs all of that.
  bool IsDense() const;
  // This is false if no two elements share memory, as in any slice or transpose of an ordinary array.
  bool MayOverlap() const;

  View Transposed(const gert::Shape& order) const;
  View Slice(size_t axis, int64_t begin, int64_t end) const;
  // Gives the same elements in another shape. The view must be dense.
  View Reshaped(const gert::Shape& shape) const;
  // Repeats each axis of size 1 to the size that `shape` has there.
  View BroadcastTo(const gert::Shape& shape) const;

  // Gives this view if it is dense, and otherwise a dense copy. `threads` is as in ascend_sim::Options.
  View Dense(unsigned threads) const;
  void CopyFrom(const View& source, unsigned threads) const;

  py::array owner;
  ge::DataType type;
  char* data;
  gert::Shape sizes;
  gert::Shape strides;  // in bytes
};

// Gives the axes, ordered from the largest stride to the smallest.
gert::Shape MemoryOrder(const gert::Shape& strides);
// Gives the sizes, or the strides, of the axes in that order.
gert::Shape Permuted(const gert::Shape& values, const gert::Shape& order);
// The same for a mask of axes.
uint32_t PermutedAxes(uint32_t axes, const gert::Shape& order);

View NewView(ge::DataType type, const gert::Shape& shape);

}  // namespace ascend_reduce::binding
