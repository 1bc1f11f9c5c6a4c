// topk.
#include "op_host/arg_top_k/operator.h"
#include "operators.h"

namespace ascend_reduce::binding {
namespace {

void SetAxes(CallArguments& call, uint32_t axes) { call.attributes[ArgTopKOperator::kAxis] = __builtin_ctz(axes); }

constexpr SelectionRules kRules{SetAxes, ArgTopKOperator::kIndexType, /*selectLastIndex=*/SelectionRules::kNone,
                                /*takesK=*/true};

const BoundOperator& Operator() {
  static const BoundOperator& op = FindOperator("ArgTopK");
  return op;
}

Function TopK() {
  enum { kK, kAxis, kLargest, kIndexType };
  return {"topk",
          Operator(),
          {{"k", Parameter::kInteger},
           {"axis", Parameter::kAxis},
           {"largest", Parameter::kFlag},
           {"index_dtype", Parameter::kIndexType}},
          [](const ParsedArguments& parsed) {
            const int64_t* values = parsed.values;
            CallArguments call = TopKCall(values[kK], values[kAxis], values[kLargest], values[kIndexType]);
            call.flatten = parsed.axisIsNone;
            return call;
          }};
}

}  // namespace

CallArguments TopKCall(int64_t k, int64_t axis, int64_t getMax, int64_t indexType) {
  CallArguments call(Operator(), &kRules);
  call.integers.Append(k);
  call.attributes[ArgTopKOperator::kAxis] = axis;
  call.attributes[ArgTopKOperator::kGetMax] = getMax;
  call.attributes[ArgTopKOperator::kIndexType] = indexType;
  return call;
}

void AddArgTopKFunctions(std::vector<Function>& functions) { functions.push_back(TopK()); }

}  // namespace ascend_reduce::binding
