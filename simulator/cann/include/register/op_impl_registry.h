// Registers an operator's callbacks in other files than its definition. For operators built by `ar.sim.load_op`.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ascend_sim/host_library.h"

namespace gert {

// Tiling is never parsed ahead of time here, so there is no compile info: ask the platform in the tiling function.
class TilingParseContext : public TilingContext {
 public:
  template <class T>
  T* GetCompiledInfo() {
    return nullptr;
  }
};

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* type) : callbacks_(&ascend_sim::HostLibrary::Own().callbacks[type]) {}

  OpImplRegisterV2& InferShape(ge::graphStatus (*infer)(InferShapeContext*)) {
    callbacks_->inferShape = infer;
    return *this;
  }
  OpImplRegisterV2& InferDataType(ge::graphStatus (*infer)(InferDataTypeContext*)) {
    callbacks_->inferDataType = infer;
    return *this;
  }
  OpImplRegisterV2& Tiling(ge::graphStatus (*tiling)(TilingContext*), size_t /*maxTilingBytes*/ = 0) {
    callbacks_->tiling = tiling;
    return *this;
  }

  // Shapes are always known here, and the host may read every input.
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (* /*infer*/)(InferShapeRangeContext*)) { return *this; }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (* /*parse*/)(TilingParseContext*)) {
    return *this;
  }

 private:
  ascend_sim::Callbacks* callbacks_;
};

}  // namespace gert

#define IMPL_OP(Type) static const ::gert::OpImplRegisterV2 kImpl##Type = ::gert::OpImplRegisterV2(#Type)
#define IMPL_OP_INFERSHAPE(Type) static const ::gert::OpImplRegisterV2 kInfer##Type = ::gert::OpImplRegisterV2(#Type)
#define IMPL_OP_OPTILING(Type) static const ::gert::OpImplRegisterV2 kTiling##Type = ::gert::OpImplRegisterV2(#Type)
