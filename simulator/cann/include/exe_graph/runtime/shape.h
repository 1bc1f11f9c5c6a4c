#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace gert {

// Rank 0 is a scalar. As in CANN, a call that names an axis past kMaxDimNum does nothing.
class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> sizes) {
    for (const int64_t size : sizes) AppendDim(size);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }

  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? sizes_[axis] : int64_t{kInvalidDimValue}; }
  void SetDim(size_t axis, int64_t size) {
    if (axis >= kMaxDimNum) return;
    sizes_[axis] = size;
    rank_ = std::max(rank_, axis + 1);
  }
  Shape& AppendDim(int64_t size) {
    SetDim(rank_, size);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return sizes_[axis]; }
  int64_t& operator[](size_t axis) { return sizes_[axis]; }

  // The number of elements, or kInvalidDimValue if that overflows.
  int64_t GetShapeSize() const {
    int64_t count = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(count, sizes_[axis], &count)) return kInvalidDimValue;
    }
    return count;
  }

  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ && std::equal(sizes_, sizes_ + rank_, other.sizes_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t sizes_[kMaxDimNum] = {};
};

// Here a tensor is always stored in its original shape.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> /*origin*/, std::initializer_list<int64_t> storage) : shape_(storage) {}

  const Shape& GetShape() const { return shape_; }
  const Shape& GetOriginShape() const { return shape_; }
  const Shape& GetStorageShape() const { return shape_; }
  Shape& MutableShape() { return shape_; }
  Shape& MutableOriginShape() { return shape_; }
  Shape& MutableStorageShape() { return shape_; }

  bool operator==(const StorageShape& other) const { return shape_ == other.shape_; }
  bool operator!=(const StorageShape& other) const { return shape_ != other.shape_; }

 private:
  Shape shape_;
};

// The strides of a tensor that is not contiguous. Here every tensor is made contiguous first, so no call gives one.
class Stride : public Shape {
 public:
  using Shape::Shape;

  int64_t GetStride(size_t axis) const { return GetDim(axis); }
  void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
  void AppendStride(int64_t stride) { AppendDim(stride); }
};

// The two ends of a range. It owns neither.
template <class T>
class Range {
 public:
  Range() = default;
  explicit Range(T* both) : min_(both), max_(both) {}
  Range(T* min, T* max) : min_(min), max_(max) {}

  const T* GetMin() const { return min_; }
  const T* GetMax() const { return max_; }
  T* GetMin() { return min_; }
  T* GetMax() { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
