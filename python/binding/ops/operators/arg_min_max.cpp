// argmax, argmin and arg_min_max.
#include "op_host/arg_min_max/operator.h"
#include "operators.h"

namespace ascend_reduce::binding {
namespace {

void SetAxes(CallArguments& call, uint32_t axes) {
  call.attributes[ArgMinMaxOperator::kAxis] = __builtin_ctz(axes);
  call.attributes[ArgMinMaxOperator::kKeepDims] = 1;
}

// Both operators let NaN win, and both treat +0 and -0 as equal.
CallArguments AsReduction(const CallArguments& call) {
  return ReduceCall(call.attributes[ArgMinMaxOperator::kGetMax] != 0);
}

constexpr SelectionRules kRules{SetAxes, ArgMinMaxOperator::kIndexType, ArgMinMaxOperator::kSelectLastIndex,
                                /*takesK=*/false, AsReduction};

const BoundOperator& Operator() {
  static const BoundOperator& op = FindOperator("ArgMinMax");
  return op;
}

// In all three functions, the axis is the first argument after x.
CallArguments ArgCall(const ParsedArguments& parsed, int64_t getMax, int64_t keepDims, int64_t indexType) {
  CallArguments call(Operator(), &kRules);
  call.attributes[ArgMinMaxOperator::kAxis] = parsed.values[0];
  call.attributes[ArgMinMaxOperator::kGetMax] = getMax;
  call.attributes[ArgMinMaxOperator::kKeepDims] = keepDims;
  call.attributes[ArgMinMaxOperator::kIndexType] = indexType;
  call.flatten = parsed.axisIsNone;
  call.keepsRank = parsed.axisIsNone && keepDims != 0;
  return call;
}

Function IndicesOnly(const char* name, bool getMax) {
  enum { kAxis, kKeepDims, kSelectLastIndex, kIndexType };
  return {name,
          Operator(),
          {{"axis", Parameter::kAxis},
           {"keep_dims", Parameter::kFlag},
           {"select_last_index", Parameter::kFlag},
           {"index_dtype", Parameter::kIndexType}},
          [getMax](const ParsedArguments& parsed) {
            CallArguments call = ArgCall(parsed, getMax, parsed.values[kKeepDims], parsed.values[kIndexType]);
            call.attributes[ArgMinMaxOperator::kSelectLastIndex] = parsed.values[kSelectLastIndex];
            call.indicesOnly = true;
            return call;
          }};
}

// This function calls ArgTopK, unless its argument topk is 1.
Function ValuesAndIndices() {
  enum { kAxis, kGetMax, kTopK, kKeepDims, kIndexType };
  return {"arg_min_max",
          Operator(),
          {{"axis", Parameter::kAxis},
           {"get_max", Parameter::kFlag},
           {"topk", Parameter::kInteger},
           {"keep_dims", Parameter::kFlag},
           {"index_dtype", Parameter::kIndexType}},
          [](const ParsedArguments& parsed) {
            const int64_t* values = parsed.values;
            if (values[kTopK] == 1) return ArgCall(parsed, values[kGetMax], values[kKeepDims], values[kIndexType]);
            CallArguments call = TopKCall(values[kTopK], values[kAxis], values[kGetMax], values[kIndexType]);
            call.flatten = parsed.axisIsNone;
            call.nameOfK = "topk";
            return call;
          }};
}

}  // namespace

void AddArgMinMaxFunctions(std::vector<Function>& functions) {
  functions.push_back(IndicesOnly("argmax", /*getMax=*/true));
  functions.push_back(IndicesOnly("argmin", /*getMax=*/false));
  functions.push_back(ValuesAndIndices());
}

}  // namespace ascend_reduce::binding
