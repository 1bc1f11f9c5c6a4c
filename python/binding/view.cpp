#include "view.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "transpose.h"

namespace ascend_reduce::binding {
namespace {

py::array ToNumPy(const View& view) {
  using Sizes = std::vector<py::ssize_t>;
  return {view.owner.dtype(), Sizes(&view.sizes[0], &view.sizes[0] + view.Rank()),
          Sizes(&view.strides[0], &view.strides[0] + view.Rank()), view.data, view.owner};
}

// The axis whose elements are adjacent, if a square fits along it, and otherwise the rank.
size_t FastAxis(const View& view) {
  const int64_t bytes = ge::GetSizeByDataType(view.type);
  size_t axis = 0;
  while (axis < view.Rank() && (view.strides[axis] != bytes || view.sizes[axis] * bytes < kSquareBytes)) ++axis;
  return axis;
}

// Copies each plane of two axes. Returns false, having done nothing, unless the views' fast axes are two different
// ones.
bool CopyTransposed(const View& source, const View& target) {
  const size_t columns = FastAxis(source);
  const size_t rows = FastAxis(target);
  if (rows == columns || rows == target.Rank() || columns == source.Rank()) return false;
  if (!source.owner.dtype().is(target.owner.dtype()) || source.sizes != target.sizes) return false;

  static constexpr decltype(&Transposer<uint8_t>::Copy) kCopies[] = {
      Transposer<uint8_t>::Copy, Transposer<uint16_t>::Copy, Transposer<uint32_t>::Copy, Transposer<uint64_t>::Copy};
  const auto copy = kCopies[__builtin_ctz(ge::GetSizeByDataType(target.type))];
  const Plane plane = {target.sizes[rows], target.sizes[columns], source.strides[rows], target.strides[columns]};
  gert::Shape others = target.sizes;
  others[rows] = others[columns] = 1;
  const int64_t planes = others.GetShapeSize();
  for (int64_t number = 0; number < planes; ++number) {
    const char* from = source.data;
    char* to = target.data;
    int64_t rest = number;
    for (size_t axis = target.Rank(); rest != 0; rest /= others[axis]) {
      --axis;
      from += rest % others[axis] * source.strides[axis];
      to += rest % others[axis] * target.strides[axis];
    }
    copy(plane, from, to);
  }
  return true;
}

}  // namespace

View::View(const py::array& array, ge::DataType elementType, const gert::Shape& shape)
    : owner(array), type(elementType), data(static_cast<char*>(const_cast<void*>(array.data()))), sizes(shape) {
  const bool contiguous = (array.flags() & py::array::c_style) != 0;
  int64_t stride = ge::GetSizeByDataType(type);
  for (size_t axis = Rank(); axis-- > 0;) {
    strides.SetDim(axis, contiguous ? stride : array.strides()[axis]);
    stride *= sizes[axis];
  }
}

bool View::IsDense() const {
  int64_t stride = ge::GetSizeByDataType(type);
  if (reinterpret_cast<uintptr_t>(data) % stride != 0 || owner.dtype().byteorder() == '>') return false;
  for (size_t axis = Rank(); axis-- > 0;) {
    if (sizes[axis] != 1 && strides[axis] != stride) return false;
    stride *= sizes[axis];
  }
  return true;
}

gert::Shape View::MemoryOrder() const {
  gert::Shape order;
  for (size_t axis = 0; axis < Rank(); ++axis) order.AppendDim(static_cast<int64_t>(axis));
  // An axis that is broadcast goes first, so that a copy moves whole rows.
  const auto step = [&](int64_t axis) { return static_cast<uint64_t>(std::abs(strides[axis])) - 1; };
  std::sort(&order[0], &order[0] + Rank(),
            [&](int64_t a, int64_t b) { return step(a) != step(b) ? step(a) > step(b) : a < b; });
  return order;
}

View View::Transposed(const gert::Shape& order) const {
  View view = *this;
  for (size_t axis = 0; axis < Rank(); ++axis) {
    view.sizes[axis] = sizes[order[axis]];
    view.strides[axis] = strides[order[axis]];
  }
  return view;
}

View View::Slice(size_t axis, int64_t begin, int64_t end) const {
  View view = *this;
  view.data += begin * strides[axis];
  view.sizes[axis] = end - begin;
  return view;
}

View View::Dense() const {
  if (IsDense()) return *this;
  View copy = NewView(type, sizes);
  copy.CopyFrom(*this);
  return copy;
}

void View::CopyFrom(const View& source) const {
  if (CopyTransposed(source, *this)) return;
  if (py::detail::npy_api::get().PyArray_CopyInto_(ToNumPy(*this).ptr(), ToNumPy(source).ptr()) != 0) {
    throw py::error_already_set();
  }
}

View NewView(ge::DataType type, const gert::Shape& shape) { return {NewArray(type, shape), type, shape}; }

}  // namespace ascend_reduce::binding
