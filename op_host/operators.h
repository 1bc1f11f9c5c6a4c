// The registered operators, for callers that need more than CANN's callbacks can tell them.
//
// The host code of an operator is one struct, in op_host/<operator>/operator.h, with these members:
//
//   Problem      A valid call, in the form that the planner takes.
//   kMinUbBytes  The smallest unified buffer that the planner can work with.
//   Define       Declares the inputs, outputs and attributes.
//   Validate     Checks a call, and fills the verdict and the problem. It returns false if it refuses the call. The
//                problem has a meaning only if the verdict says that the sizes and the integers are known.
//   MakePlan     Calls the planner.
//   InferTypes   Sets the types of the outputs. It is defined in op_proto/<operator>/, and so is the next member.
//   OutputRange  Gives the range of the outputs' shape, from the range of x and the verdict of a valid call.
//
// operators.cpp lists these structs, and makes all of CANN's callbacks from them.
#pragma once

#include <cstdint>
#include <vector>

#include "common/tiling.h"

namespace ascend_reduce {

struct OperatorDescriptor {
  const char* type;  // the registered name, such as "ReduceMax"
  uint32_t minUbBytes;
  Verdict (*validate)(const Operands& operands);
  Explanation (*explain)(const gert::TilingContext& context);
};

std::vector<OperatorDescriptor> OperatorDescriptors();

}  // namespace ascend_reduce
