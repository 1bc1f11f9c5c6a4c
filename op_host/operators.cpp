#include "operators.h"

#include "../op_proto/common/inference.h"
#include "arg_min_max/operator.h"
#include "arg_top_k/operator.h"
#include "common/definition.h"
#include "common/names.h"
#include "reduce/operator.h"
#include "softmax_top_k/operator.h"
#include "top_k_top_p/operator.h"

// One row for each operator: its type, the struct with its host code, and its kernel's entry in op_kernel/.
#define ASCEND_REDUCE_OPERATORS(ROW)                    \
  ROW(ReduceMax, ReduceOperator, reduce_max_custom)     \
  ROW(ReduceMin, ReduceOperator, reduce_min_custom)     \
  ROW(ArgMinMax, ArgMinMaxOperator, arg_min_max_custom) \
  ROW(ArgTopK, ArgTopKOperator, arg_top_k_custom)       \
  ROW(TopKTopP, TopKTopPOperator, top_k_top_p_custom)   \
  ROW(SoftmaxTopK, SoftmaxTopKOperator, softmax_top_k_custom)

namespace ascend_reduce {
namespace {

template <class Operator>
Verdict Validate(const Operands& operands) {
  typename Operator::Problem problem{};
  Verdict verdict;
  Operator::Validate(operands, &problem, &verdict);
  return verdict;
}

template <class Operator>
void Define(ops::OpDef& op, const char* entry) {
  Operator::Define(op);
  op.SetInferShape([](gert::InferShapeContext* context) { return InferShapes(context, Validate<Operator>); });
  op.SetInferShapeRange([](gert::InferShapeRangeContext* context) {
    return InferRanges(context, Validate<Operator>, Operator::OutputRange);
  });
  op.SetInferDataType(Operator::InferTypes);
  op.AICore().SetTiling(Tile<Operator>);
  DeclareKernel(op, entry);
}

}  // namespace

#define ASCEND_REDUCE_DESCRIPTOR(Base, Operator, entry) \
  {ASCEND_REDUCE_TYPE_NAME(Base), Operator::kMinUbBytes, Validate<Operator>, Explain<Operator>},

std::vector<OperatorDescriptor> OperatorDescriptors() { return {ASCEND_REDUCE_OPERATORS(ASCEND_REDUCE_DESCRIPTOR)}; }

}  // namespace ascend_reduce

// CANN registers an operator through a class that has the operator's own name.
#define ASCEND_REDUCE_REGISTER(Base, Operator, entry)                   \
  class ASCEND_REDUCE_TYPE(Base) : public OpDef {                       \
   public:                                                              \
    explicit ASCEND_REDUCE_TYPE(Base)(const char* name) : OpDef(name) { \
      ascend_reduce::Define<ascend_reduce::Operator>(*this, #entry);    \
    }                                                                   \
  };                                                                    \
  ASCEND_REDUCE_APPLY(OP_ADD, ASCEND_REDUCE_TYPE(Base));

namespace ops {

ASCEND_REDUCE_OPERATORS(ASCEND_REDUCE_REGISTER)

}  // namespace ops
