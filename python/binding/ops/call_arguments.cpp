#include "call_arguments.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>

namespace ascend_reduce::binding {
namespace {

void CheckLimits(const ops::OpDef::Fields& definition) {
  const auto isHostInput = [](const ops::OpParamDef& input) { return input.Spec().valueDepend != ops::IGNORE; };
  if (definition.inputs.size() > kMaxInputs || definition.attributes.size() > kMaxAttributes ||
      definition.outputs.size() > 2 ||
      std::count_if(definition.inputs.begin(), definition.inputs.end(), isHostInput) > 1) {
    throw std::logic_error(definition.type +
                           " exceeds a limit: kMaxInputs, kMaxAttributes, two outputs or one host input");
  }
}

}  // namespace

const std::vector<BoundOperator>& BoundOperators() {
  // The list is never destroyed, because other threads may still call an operator while the process exits.
  static const auto* const operators = [] {
    auto* list = new std::vector<BoundOperator>;
    for (const OperatorDescriptor& host : OperatorDescriptors()) {
      list->push_back({host, ascend_sim::Registry::Global().Find(host.type), list->size()});
      CheckLimits(list->back().Definition());
    }
    return list;
  }();
  return *operators;
}

const BoundOperator& FindOperator(std::string_view type) {
  for (const BoundOperator& op : BoundOperators()) {
    if (op.host.type == type) return op;
  }
  throw std::logic_error("op_host/operators.cpp does not list " + std::string(type));
}

bool CallArguments::operator==(const CallArguments& other) const {
  const auto fields = [](const CallArguments& call) {
    return std::tie(call.op, call.selection, call.nameOfK, call.flatten, call.keepsRank, call.indicesOnly,
                    call.tensors);
  };
  return fields(*this) == fields(other) && std::equal(attributes, attributes + kMaxAttributes, other.attributes) &&
         std::equal(integers.begin(), integers.end(), other.integers.begin(), other.integers.end());
}

CallArguments CallArguments::WithAxes(uint32_t axes) const {
  CallArguments changed = *this;
  changed.flatten = changed.keepsRank = false;
  selection->setAxes(changed, axes);
  return changed;
}

CallArguments CallArguments::WithIndexType(ge::DataType type) const {
  CallArguments changed = *this;
  if (selection->indexType != SelectionRules::kNone) changed.attributes[selection->indexType] = type;
  return changed;
}

CallArguments CallArguments::WithWinnerCount(int64_t count) const {
  CallArguments changed = *this;
  if (selection->takesK) {
    changed.integers.Clear();
    changed.integers.Append(count);
  }
  return changed;
}

ge::DataType CallArguments::IndexType() const {
  if (selection->indexType == SelectionRules::kNone) return ge::DT_UNDEFINED;
  return static_cast<ge::DataType>(attributes[selection->indexType]);
}

bool CallArguments::SelectsLastIndex() const {
  return selection->selectLastIndex != SelectionRules::kNone && attributes[selection->selectLastIndex] != 0;
}

}  // namespace ascend_reduce::binding
