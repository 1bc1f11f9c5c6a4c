// Registers an operator's callbacks in other files than its definition. For operators built by `ar.sim.load_op`.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "ascend_sim/host_library.h"

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
  using Indices = std::initializer_list<int32_t>;

  explicit OpImplRegisterV2(const char* type) : callbacks_(&ascend_sim::OwnLibrary().CallbacksOf(type)) {}

  OpImplRegisterV2& InferShape(InferShapeKernelFunc infer) { return Set(callbacks_->inferShape, infer); }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc infer) { return Set(callbacks_->inferDataType, infer); }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetOutputsNum(); ++i) context->SetOutputDataType(i, context->GetInputDataType(0));
      return ge::GRAPH_SUCCESS;
    });
  }
  OpImplRegisterV2& Tiling(TilingKernelFunc tiling, size_t /*maxTilingBytes*/ = 0) {
    return Set(callbacks_->tiling, tiling);
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc parse) {
    return Set(callbacks_->parse, {parse, []() -> void* { return new CompileInfo(); },
                                   [](void* info) { delete static_cast<CompileInfo*>(info); }});
  }

  OpImplRegisterV2& InputsDataDependency(Indices inputs) { return Add(callbacks_->hostInputs, inputs); }
  OpImplRegisterV2& TilingInputsDataDependency(Indices inputs, std::initializer_list<TilingPlacement> /*places*/ = {}) {
    return InputsDataDependency(inputs);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(Indices outputs) { return Add(callbacks_->computedOutputs, outputs); }

  // Adds an attribute after the declared ones.
  template <class T = int64_t>
  OpImplRegisterV2& PrivateAttr(const char* name, T value = {}) {
    using Stored = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t, T>;
    callbacks_->privateAttributes.emplace_back(name, Stored(value));
    return *this;
  }

  // Only a graph, or CANN's choice among compiled kernels, needs these.
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (* /*infer*/)(InferShapeRangeContext*)) { return *this; }
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (* /*generate*/)(TilingContext*, char*)) { return *this; }
  OpImplRegisterV2& HostInputs(Indices /*inputs*/) { return *this; }
  OpImplRegisterV2& NullableOutputs(Indices /*outputs*/) { return *this; }

 private:
  template <class T>
  OpImplRegisterV2& Set(T& member, T value) {
    member = value;
    return *this;
  }
  OpImplRegisterV2& Add(std::vector<int32_t>& list, Indices indices) {
    for (const int32_t index : indices) list.push_back(index);
    return *this;
  }

  ascend_sim::Callbacks* callbacks_;
};

}  // namespace gert

#define ASCEND_SIM_JOIN(first, second) first##second
#define ASCEND_SIM_NUMBERED(name, number) ASCEND_SIM_JOIN(name, number)
#define ASCEND_SIM_REGISTRATION static const auto ASCEND_SIM_NUMBERED(kAscendSimRegistered, __COUNTER__)

#define IMPL_OP(Type) ASCEND_SIM_REGISTRATION = ::gert::OpImplRegisterV2(#Type)
#define IMPL_OP_INFERSHAPE(Type) ASCEND_SIM_REGISTRATION = ::gert::OpImplRegisterV2(#Type)
#define IMPL_OP_OPTILING(Type) ASCEND_SIM_REGISTRATION = ::gert::OpImplRegisterV2(#Type)
// This tiling function may also run on the device's own CPU. Here it runs on the host, like any other.
#define DEVICE_IMPL_OP_OPTILING(Type) ASCEND_SIM_REGISTRATION = ::gert::OpImplRegisterV2(#Type)
#define REGISTER_OP_AICORE_CONFIG(Type, family, ...) \
  ASCEND_SIM_REGISTRATION = ::ascend_sim::OwnLibrary().CallbacksOf(#Type).configs[#family] = __VA_ARGS__
