// reduce_max and reduce_min.
#include "op_host/reduce/operator.h"
#include "operators.h"

namespace ascend_reduce::binding {
namespace {

void SetAxes(CallArguments& call, uint32_t axes) {
  call.attributes[ReduceOperator::kKeepDims] = 1;
  call.attributes[ReduceOperator::kNoopWithEmptyAxes] = 1;
  call.integers.Clear();
  for (; axes != 0; axes &= axes - 1) call.integers.Append(__builtin_ctz(axes));
}

constexpr SelectionRules kRules{SetAxes};

const BoundOperator& OperatorFor(bool getMax) {
  static const BoundOperator& max = FindOperator("ReduceMax");
  static const BoundOperator& min = FindOperator("ReduceMin");
  return getMax ? max : min;
}

Function Reduce(const char* name, bool getMax) {
  enum { kAxes, kKeepDims, kNoopWithEmptyAxes };
  return {name,
          OperatorFor(getMax),
          {{"axes", Parameter::kAxes}, {"keep_dims", Parameter::kFlag}, {"noop_with_empty_axes", Parameter::kFlag}},
          [getMax](const ParsedArguments& parsed) {
            CallArguments call = ReduceCall(getMax);
            for (const int64_t axis : parsed.axes) call.integers.Append(axis);
            call.attributes[ReduceOperator::kKeepDims] = parsed.values[kKeepDims];
            // The operator reduces all axes if the list is empty and this attribute is false.
            call.attributes[ReduceOperator::kNoopWithEmptyAxes] =
                parsed.axisIsNone ? 0 : parsed.values[kNoopWithEmptyAxes];
            return call;
          }};
}

}  // namespace

CallArguments ReduceCall(bool getMax) { return CallArguments(OperatorFor(getMax), &kRules); }

void AddReduceFunctions(std::vector<Function>& functions) {
  functions.push_back(Reduce("reduce_max", /*getMax=*/true));
  functions.push_back(Reduce("reduce_min", /*getMax=*/false));
}

}  // namespace ascend_reduce::binding
