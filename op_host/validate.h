// The one place that decides whether a call is legal. CANN's callbacks return only a status, so inference, tiling and
// the Python binding all ask here, and each passes on as much of the answer as it can.
#pragma once

#include <cstdint>
#include <string>

#include "operands.h"
#include "planner/problem.h"

namespace ascend_reduce {

enum class ErrorKind { kNone, kAxis, kValue, kType };

struct Verdict {
  ErrorKind error = ErrorKind::kNone;
  std::string message;  // names the argument, its value and what is allowed

  // The rest has a meaning only without an error.
  gert::Shape output;         // of every output, as far as it is known
  uint32_t axes = 0;          // bit i is set if axis i is known to be reduced or searched
  bool integersKnown = true;  // false if axes or k is not a constant
  bool sizesKnown = true;
};

// The problem has a meaning only if the integers and the sizes are known.
template <class Problem>
struct Validated : Verdict {
  Problem problem{};
};

Validated<ReduceProblem> ValidateReduce(const Operands& operands);
Validated<ArgProblem> ValidateArg(const Operands& operands);
Validated<TopKProblem> ValidateTopK(const Operands& operands);

bool ValidateIndexType(int64_t type, Verdict* verdict);

// A planner may count up to 128 bytes for each element of x without an overflow.
bool ValidateLaunchSize(const gert::Shape& shape, Verdict* verdict);

// For tiling: everything must be known, and the outputs, which an aclnn caller allocates, must be those of the call.
// indexType is DT_UNDEFINED for an operator without indices.
void ValidateOutputs(const gert::TilingContext& context, ge::DataType indexType, Verdict* verdict);

// The status that a callback returns. A refusal's message goes to stderr, since CANN has no place for it.
ge::graphStatus Report(const gert::ExtendedKernelContext& context, const Verdict& verdict);

bool RankIsUnknown(const gert::Shape& shape);

// `shape` without the given axes, or with them at size 1.
gert::Shape ReducedShape(const gert::Shape& shape, uint32_t axes, bool keepDims);

}  // namespace ascend_reduce
