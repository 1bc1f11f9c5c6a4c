// The older classes for a shape and a tensor's description. The tiling calls of the high-level API take this shape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "graph/ge_error_codes.h"
#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> sizes) : sizes_(std::move(sizes)) {}

  size_t GetDimNum() const { return sizes_.size(); }
  std::vector<int64_t> GetDims() const { return sizes_; }
  int64_t GetDim(size_t axis) const { return axis < sizes_.size() ? sizes_[axis] : 0; }
  graphStatus SetDim(size_t axis, int64_t size) {
    if (axis >= sizes_.size()) return GRAPH_FAILED;
    sizes_[axis] = size;
    return GRAPH_SUCCESS;
  }

  // The number of elements. It is 0 for a shape without axes, and -1 if a size is unknown.
  int64_t GetShapeSize() const {
    int64_t count = sizes_.empty() ? 0 : 1;
    for (const int64_t size : sizes_) {
      if (size < 0) return UNKNOWN_DIM;
      count *= size;
    }
    return count;
  }

 private:
  std::vector<int64_t> sizes_;
};

class TensorDesc {
 public:
  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
      : shape_(std::move(shape)), format_(format), type_(type) {}

  Shape GetShape() const { return shape_; }
  Shape GetOriginShape() const { return shape_; }
  Format GetFormat() const { return format_; }
  Format GetOriginFormat() const { return format_; }
  DataType GetDataType() const { return type_; }

 private:
  Shape shape_;
  Format format_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
};

}  // namespace ge
