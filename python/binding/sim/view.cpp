#include "view.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "ascend_sim/strided_copy.h"

namespace ascend_reduce::binding {
namespace {

py::array ToNumPy(const View& view) {
  using Sizes = std::vector<py::ssize_t>;
  return {view.owner.dtype(), Sizes(&view.sizes[0], &view.sizes[0] + view.Rank()),
          Sizes(&view.strides[0], &view.strides[0] + view.Rank()), view.data, view.owner};
}

bool IsSwapped(const View& view) { return view.owner.dtype().byteorder() == '>'; }

}  // namespace

View::View(const py::array& array, ge::DataType elementType, const gert::Shape& shape)
    : owner(array), type(elementType), data(static_cast<char*>(const_cast<void*>(array.data()))), sizes(shape) {
  strides = ascend_sim::DenseStrides(sizes, ge::GetSizeByDataType(type));
  if ((array.flags() & py::array::c_style) == 0) std::copy_n(array.strides(), Rank(), &strides[0]);
}

bool View::IsDense() const {
  const int64_t bytes = ge::GetSizeByDataType(type);
  return reinterpret_cast<uintptr_t>(data) % bytes == 0 && !IsSwapped(*this) &&
         ascend_sim::IsDense(sizes, bytes, strides);
}

bool View::MayOverlap() const {
  const gert::Shape order = MemoryOrder(strides);
  int64_t innerBytes = ge::GetSizeByDataType(type);  // the memory that the axes with smaller strides span
  for (size_t i = Rank(); i-- > 0;) {
    const int64_t size = sizes[order[i]];
    const int64_t stride = std::abs(strides[order[i]]);
    if (size > 1 && stride < innerBytes) return true;
    innerBytes += (size - 1) * stride;
  }
  return false;
}

gert::Shape MemoryOrder(const gert::Shape& strides) {
  gert::Shape order;
  for (size_t axis = 0; axis < strides.GetDimNum(); ++axis) order.AppendDim(static_cast<int64_t>(axis));
  // An axis that is broadcast goes first, so that a copy moves whole rows.
  const auto step = [&](int64_t axis) { return static_cast<uint64_t>(std::abs(strides[axis])) - 1; };
  std::sort(&order[0], &order[0] + order.GetDimNum(),
            [&](int64_t a, int64_t b) { return step(a) != step(b) ? step(a) > step(b) : a < b; });
  return order;
}

gert::Shape Permuted(const gert::Shape& values, const gert::Shape& order) {
  gert::Shape permuted = values;
  for (size_t axis = 0; axis < order.GetDimNum(); ++axis) permuted[axis] = values[order[axis]];
  return permuted;
}

uint32_t PermutedAxes(uint32_t axes, const gert::Shape& order) {
  uint32_t permuted = 0;
  for (size_t axis = 0; axis < order.GetDimNum(); ++axis) permuted |= (axes >> order[axis] & 1U) << axis;
  return permuted;
}

View View::Transposed(const gert::Shape& order) const {
  View view = *this;
  view.sizes = Permuted(sizes, order);
  view.strides = Permuted(strides, order);
  return view;
}

View View::Slice(size_t axis, int64_t begin, int64_t end) const {
  View view = *this;
  view.data += begin * strides[axis];
  view.sizes[axis] = end - begin;
  return view;
}

View View::Reshaped(const gert::Shape& shape) const {
  View view = *this;
  view.sizes = shape;
  view.strides = ascend_sim::DenseStrides(shape, ge::GetSizeByDataType(type));
  return view;
}

View View::BroadcastTo(const gert::Shape& shape) const {
  View view = *this;
  view.sizes = shape;
  for (size_t axis = 0; axis < Rank(); ++axis) {
    if (sizes[axis] == 1) view.strides[axis] = 0;
  }
  return view;
}

View View::Dense(unsigned threads) const {
  if (IsDense()) return *this;
  View copy = NewView(type, sizes);
  copy.CopyFrom(*this, threads);
  return copy;
}

void View::CopyFrom(const View& source, unsigned threads) const {
  if (source.type == type && source.sizes == sizes && !IsSwapped(source)) {
    const py::gil_scoped_release released;
    return ascend_sim::CopyStrided(sizes, ge::GetSizeByDataType(type), {source.data, source.strides}, {data, strides},
                                   threads);
  }
  ToNumPy(*this)[py::ellipsis()] = ToNumPy(source);
}

View NewView(ge::DataType type, const gert::Shape& shape) { return {NewArray(type, shape), type, shape}; }

}  // namespace ascend_reduce::binding
