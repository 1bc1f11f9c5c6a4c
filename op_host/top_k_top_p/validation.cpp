#include "operator.h"

namespace ascend_reduce {
namespace {

bool IsAbsentOr(const Input& input, ge::DataType one, ge::DataType other) {
  return input.shape == nullptr || input.type == one || input.type == other;
}

PerRowInput LayoutOf(const Input& input) {
  if (input.shape == nullptr) return {0, 0};
  return {static_cast<uint32_t>(ge::GetSizeByDataType(input.type)), input.shape->IsScalar() ? 0U : 1U};
}

}  // namespace

// Every value of k and p has a meaning, so the host never needs to read them.
bool TopKTopPOperator::Validate(const Operands& operands, Problem* problem, Verdict* verdict) {
  if (!CheckFloatRows(operands, verdict)) return false;
  const Input& x = operands.X();
  const Input& k = operands.inputs[1];
  const Input& p = operands.inputs[2];
  if (!IsAbsentOr(k, ge::DT_INT32, ge::DT_INT64)) {
    return RefuseArgument(verdict, ErrorKind::kType, "k", "must be int32 or int64");
  }
  if (!IsAbsentOr(p, ge::DT_FLOAT, x.type)) {
    return RefuseArgument(verdict, ErrorKind::kType, "p", "must be float32, or have the type of the logits");
  }
  if (!CheckPerRowShape(k, "k", x, verdict) || !CheckPerRowShape(p, "p", x, verdict)) return false;

  const gert::Shape& shape = *x.shape;
  verdict->output = shape;
  if (!verdict->sizesKnown) return true;
  const size_t last = shape.GetDimNum() - 1;
  *problem = {x.type, 1, static_cast<uint64_t>(shape[last]), LayoutOf(k), LayoutOf(p)};
  for (size_t axis = 0; axis < last; ++axis) problem->rows *= static_cast<uint64_t>(shape[axis]);
  return true;
}

}  // namespace ascend_reduce
