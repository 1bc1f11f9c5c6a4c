// CANN gives each callback another kind of context. This file reads any of them into one struct, for validation.
#pragma once

#include <cstddef>

#include "register/op_def_registry.h"

namespace ascend_reduce {

constexpr size_t kMaxInputs = 4;

struct Input {
  // It is null if the input is absent. During inference a size may be -1 (unknown), and the shape {-2} (unknown rank).
  const gert::Shape* shape;
  ge::DataType type;
  // Read this only for an input that is declared with DeclareHostInput. It has data only if the input is a constant.
  const gert::Tensor* tensor;
};

// What a callback is told about a call, in the order of the operator's definition. Any pointer may be null.
struct Operands {
  Input inputs[kMaxInputs];
  const gert::RuntimeAttrs* attributes;

  const Input& X() const { return inputs[0]; }
};

Operands ReadOperands(const gert::InferShapeContext& context);
Operands ReadOperands(const gert::TilingContext& context);

// Gives the largest shape of each range.
Operands ReadOperands(const gert::InferShapeRangeContext& context);

}  // namespace ascend_reduce
