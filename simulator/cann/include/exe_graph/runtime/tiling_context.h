#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "platform/platform_infos_def.h"

namespace gert {

// The bytes that the kernel's GET_TILING_DATA reads.
class TilingData {
 public:
  TilingData() = default;
  TilingData(const TilingData& other) { *this = other; }
  // Most of the capacity is unused, and copying it would take longer than tiling does.
  TilingData& operator=(const TilingData& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    std::memcpy(bytes_, other.bytes_, std::min(size_, GetCapacity()));
    return *this;
  }

  size_t GetCapacity() const { return sizeof(bytes_); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_; }
  const void* GetData() const { return bytes_; }

 private:
  size_t size_ = 0;
  alignas(32) uint8_t bytes_[8192];
};

}  // namespace gert

namespace ascend_sim {

// What a tiling function decided.
struct Tiling {
  uint32_t blockDim = 0;
  uint32_t scheduleMode = 0;
  uint64_t key = 0;
  size_t workspaceBytes = 0;  // with the system's area
  gert::TilingData data;
};

}  // namespace ascend_sim

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(const char* type, const ascend_sim::OperatorCall& call, fe::PlatFormInfos* platform,
                ascend_sim::Tiling* result)
      : ExtendedKernelContext(type, call), platform_(platform), result_(result) {}

  const Tensor* GetInputTensor(size_t index) const { return Input(index); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return Declared(index); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return Declared(index); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t member) const { return Declared(index, member); }
  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return ShapeOf(Declared(index)); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return ShapeOf(Declared(index)); }
  const StorageShape* GetDynamicInputShape(size_t index, size_t member) const {
    return ShapeOf(Declared(index, member));
  }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }
  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }

  uint32_t GetBlockDim() const { return result_->blockDim; }
  ge::graphStatus SetBlockDim(uint32_t blockDim) { return Set(result_->blockDim, blockDim); }
  uint64_t GetTilingKey() const { return result_->key; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(result_->key, key); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(result_->scheduleMode, mode); }

  // An Ascend C kernel has one workspace.
  size_t* GetWorkspaceSizes(size_t count) { return count == 1 ? &result_->workspaceBytes : nullptr; }

  TilingData* GetRawTilingData() { return &result_->data; }

  // Runs no initialisers: a member that the caller does not set holds garbage.
  template <class T>
  T* GetTilingData() {
    TilingData& data = result_->data;
    if (sizeof(T) > data.GetCapacity()) return nullptr;
    if (data.GetDataSize() == 0) std::memset(data.GetData(), 0xA5, sizeof(T));
    data.SetDataSize(sizeof(T));
    return static_cast<T*>(data.GetData());
  }

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }

  template <class T>
  static ge::graphStatus Set(T& member, T value) {
    member = value;
    return ge::GRAPH_SUCCESS;
  }

  fe::PlatFormInfos* platform_;
  ascend_sim::Tiling* result_;
};

}  // namespace gert
