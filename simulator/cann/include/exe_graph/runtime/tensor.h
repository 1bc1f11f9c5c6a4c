#pragma once

#include <cstddef>
#include <cstdint>

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p };

class TensorPlacementUtils {
 public:
  static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
  static bool IsOnDevice(TensorPlacement placement) { return !IsOnHost(placement); }
};

// Here a tensor is always stored in its original format.
class StorageFormat {
 public:
  ge::Format GetStorageFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_; }
  void SetStorageFormat(ge::Format format) { format_ = format; }
  void SetOriginFormat(ge::Format format) { format_ = format; }

 private:
  ge::Format format_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc : public StorageFormat {
 public:
  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return *this; }
  bool IsExist() const { return exists_; }
  void SetExist(bool exists) { exists_ = exists; }

 private:
  bool exists_ = true;
  ge::DataType type_ = ge::DT_UNDEFINED;
};

// A dense tensor. It does not own its data.
class Tensor : public CompileTimeTensorDesc {
 public:
  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return static_cast<size_t>(GetShapeSize() * ge::GetSizeByDataType(GetDataType())); }

  TensorPlacement GetPlacement() const { return placement_; }
  void* GetAddr() const { return data_; }

  // Null unless the values are on the host, since a host callback cannot read a device's memory.
  template <class T>
  const T* GetData() const {
    return TensorPlacementUtils::IsOnHost(placement_) ? static_cast<const T*>(data_) : nullptr;
  }

  // The simulator's own; CANN has no such call.
  void Place(const void* data, TensorPlacement placement = kOnDeviceHbm) {
    data_ = const_cast<void*>(data);
    placement_ = placement;
  }

 private:
  StorageShape shape_;
  TensorPlacement placement_ = kOnDeviceHbm;
  void* data_ = nullptr;
};

}  // namespace gert
