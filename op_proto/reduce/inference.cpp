#include "../common/inference.h"

#include <algorithm>

#include "../../op_host/reduce/operator.h"

namespace ascend_reduce {
namespace {

// A limit of -1 means that there is none.
int64_t LargerLimit(int64_t a, int64_t b) { return a < 0 || b < 0 ? -1 : std::max(a, b); }

}  // namespace

ge::graphStatus ReduceOperator::InferTypes(gert::InferDataTypeContext* context) { return InferValuesType(context); }

ShapeRange ReduceOperator::OutputRange(const ShapeRange& x, const Verdict& verdict) {
  if (verdict.integersKnown) return ReducedRange(x, verdict);
  const size_t rank = verdict.output.GetDimNum();
  ShapeRange y;
  if (rank == x.max.GetDimNum()) {
    // The axes are unknown, and the rank stays. So each axis has either its size in x, or size 1.
    for (size_t axis = 0; axis < rank; ++axis) {
      y.min.AppendDim(std::min<int64_t>(x.min[axis], 1));
      y.max.AppendDim(LargerLimit(x.max[axis], 1));
    }
    return y;
  }
  // Unknown axes are removed. So each axis of the output may be any axis of x.
  int64_t smallest = x.min[0];
  int64_t largest = x.max[0];
  for (size_t axis = 1; axis < x.max.GetDimNum(); ++axis) {
    smallest = std::min(smallest, x.min[axis]);
    largest = LargerLimit(largest, x.max[axis]);
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    y.min.AppendDim(smallest);
    y.max.AppendDim(largest);
  }
  return y;
}

}  // namespace ascend_reduce
