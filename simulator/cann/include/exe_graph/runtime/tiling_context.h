#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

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
    large_ = other.large_;
    if (large_.empty()) std::memcpy(bytes_, other.bytes_, std::min(size_, GetCapacity()));
    return *this;
  }

  size_t GetCapacity() const { return large_.empty() ? sizeof(bytes_) : large_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return large_.empty() ? bytes_ : large_.data(); }
  const void* GetData() const { return large_.empty() ? bytes_ : large_.data(); }

  // Adds room at the end, and returns it. It returns null if the capacity is too small.
  void* Expand(size_t bytes) {
    if (size_ + bytes > GetCapacity()) return nullptr;
    size_ += bytes;
    return static_cast<uint8_t*>(GetData()) + size_ - bytes;
  }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* room = Expand(count * sizeof(T));
    if (room != nullptr) std::memcpy(room, values, count * sizeof(T));
    return room != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

  // The simulator's own; CANN has no such call. It must come before any data is written.
  void Reserve(size_t capacity) {
    if (capacity > sizeof(bytes_)) large_.resize(capacity);
  }

 private:
  size_t size_ = 0;
  std::vector<uint8_t> large_;  // replaces bytes_ unless it is empty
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
                ascend_sim::Tiling* result, const void* compileInfo = nullptr)
      : ExtendedKernelContext(type, call), platform_(platform), result_(result), compileInfo_(compileInfo) {}

  // What the operator's TilingParse has filled in, or null if it registers none.
  const void* GetCompileInfo() const { return compileInfo_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compileInfo_);
  }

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

  uint32_t GetScheduleMode() const { return result_->scheduleMode; }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }

  // These settings are for graphs, for the device's own CPU, or for other chips. They do not affect an aclnn call here.
  ge::graphStatus SetNeedAtomic(bool /*atomic*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetTilingCond(int32_t /*condition*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetAicpuBlockDim(uint32_t /*blocks*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetAicpuNumBlocks(uint32_t /*blocks*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetDynUBufSize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }

  // CANN's default is not to ask for deterministic results.
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }

  // Every tensor is contiguous.
  bool InputIsView(size_t /*index*/) const { return false; }
  bool OutputIsView(size_t /*index*/) const { return false; }
  bool RequiredInputIsView(size_t /*index*/) const { return false; }
  bool OptionalInputIsView(size_t /*index*/) const { return false; }
  const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetOutputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetRequiredInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t /*index*/) const { return nullptr; }
  int64_t GetInputOffset(size_t /*index*/) const { return -1; }

  // An Ascend C kernel has one workspace.
  size_t GetWorkspaceNum() const { return 1; }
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
  const void* compileInfo_;
};

// An operator's TilingParse runs before its tiling function, and notes facts about the chip in its compile info.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(const char* type, const ascend_sim::OperatorCall& call, fe::PlatFormInfos* platform,
                     void* compileInfo)
      : ExtendedKernelContext(type, call), platform_(platform), compileInfo_(compileInfo) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  // The compiler leaves no notes for an Ascend C kernel.
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compileInfo_);
  }

 private:
  fe::PlatFormInfos* platform_;
  void* compileInfo_;
};

}  // namespace gert
