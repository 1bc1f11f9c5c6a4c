#include "validate.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <limits>

#include "types.h"

namespace ascend_reduce {
namespace {

using std::to_string;

// Each check below returns false once it has put an error into the verdict.
bool Refuse(Verdict* verdict, ErrorKind error, const std::string& message) {
  verdict->error = error;
  verdict->message = message;
  return false;
}

std::string Text(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis == 0 ? "" : ", ") + to_string(shape[axis]);
  return text + "]";
}

template <size_t kCount>
bool IsOneOf(int64_t type, const ge::DataType (&types)[kCount]) {
  return std::find(std::begin(types), std::end(types), type) != std::end(types);
}

// Sizes of 0 are left out of the product, so that no part of a shape overflows either.
bool Overflows(const gert::Shape& shape, int64_t bytes) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] > 0 && __builtin_mul_overflow(bytes, shape[axis], &bytes)) return true;
  }
  return false;
}

bool CheckBytes(const gert::Shape& shape, ge::DataType type, Verdict* verdict) {
  return !Overflows(shape, ge::GetSizeByDataType(type)) ||
         Refuse(verdict, ErrorKind::kValue,
                "shape " + Text(shape) + " overflows: a tensor must be smaller than 2^63 bytes");
}

bool CheckInput(const Operands& operands, Verdict* verdict) {
  if (operands.shape == nullptr) return Refuse(verdict, ErrorKind::kValue, "x is missing");
  if (!IsOneOf(operands.type, kElementTypes)) {
    return Refuse(verdict, ErrorKind::kType,
                  "x has data type " + to_string(operands.type) + ", but must be a real number type or bool");
  }
  const gert::Shape& shape = *operands.shape;
  if (shape.GetDimNum() > kMaxRank) {
    return Refuse(verdict, ErrorKind::kValue,
                  "x has rank " + to_string(shape.GetDimNum()) + ", but the limit is " + to_string(kMaxRank));
  }
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] < 0) verdict->sizesKnown = false;
    if (shape[axis] < ge::UNKNOWN_DIM && !RankIsUnknown(shape)) {
      return Refuse(verdict, ErrorKind::kValue,
                    "shape " + Text(shape) + " has a size of " + to_string(shape[axis]) +
                        ", but a size must be at least 0, or -1 if it is unknown");
    }
  }
  return CheckBytes(shape, operands.type, verdict);
}

template <class T>
bool ReadAttribute(const Operands& operands, size_t index, T* value, Verdict* verdict) {
  const T* found = operands.attributes == nullptr ? nullptr : operands.attributes->GetAttrPointer<T>(index);
  if (found == nullptr) return Refuse(verdict, ErrorKind::kValue, "attribute " + to_string(index) + " is missing");
  *value = *found;
  return true;
}

// The values of `axes` or `k`.
struct Integers {
  int64_t count;  // -1 if unknown
  const int32_t* narrow;
  const int64_t* wide;

  int64_t operator[](int64_t index) const { return wide != nullptr ? wide[index] : narrow[index]; }
};

bool ReadIntegers(const Operands& operands, const char* name, Integers* integers, Verdict* verdict) {
  if (operands.integersShape == nullptr) return Refuse(verdict, ErrorKind::kValue, std::string(name) + " is missing");
  const gert::Shape& shape = *operands.integersShape;
  if (shape.GetDimNum() > 1) {
    return Refuse(verdict, ErrorKind::kValue,
                  std::string(name) + " has shape " + Text(shape) + ", but must be a scalar or a list");
  }
  *integers = {shape.IsScalar() ? 1 : std::max<int64_t>(shape[0], -1), nullptr, nullptr};
  const gert::Tensor* tensor = operands.integers;
  // aclnn may hand over a device's address, which must not be read.
  if (integers->count > 0 && tensor != nullptr && gert::TensorPlacementUtils::IsOnHost(tensor->GetPlacement())) {
    if (!IsOneOf(tensor->GetDataType(), kIndexTypes)) {
      return Refuse(
          verdict, ErrorKind::kType,
          std::string(name) + " has data type " + to_string(tensor->GetDataType()) + ", but must be int32 or int64");
    }
    if (tensor->GetDataType() == ge::DT_INT32) integers->narrow = tensor->GetData<int32_t>();
    if (tensor->GetDataType() == ge::DT_INT64) integers->wide = tensor->GetData<int64_t>();
  }
  verdict->integersKnown = integers->count == 0 || integers->narrow != nullptr || integers->wide != nullptr;
  return true;
}

// Adds one axis to the verdict's. `subject` starts the message.
bool AddAxis(const char* subject, int64_t axis, const gert::Shape& shape, Verdict* verdict) {
  const int64_t rank = static_cast<int64_t>(shape.GetDimNum());
  if (axis < -rank || axis >= rank) {
    const std::string allowed =
        rank == 0 ? "which has no axes" : "so it must be in [" + to_string(-rank) + ", " + to_string(rank - 1) + "]";
    return Refuse(verdict, ErrorKind::kAxis,
                  subject + to_string(axis) + " is out of bounds: x has rank " + to_string(rank) + ", " + allowed);
  }
  const int64_t positive = axis < 0 ? axis + rank : axis;
  if ((verdict->axes >> positive & 1U) != 0) {
    const std::string alias = axis < 0 ? " (it is axis " + to_string(positive) + ")" : "";
    return Refuse(verdict, ErrorKind::kValue,
                  subject + to_string(axis) + " is repeated" + alias + ", but each may be named only once");
  }
  verdict->axes |= 1U << positive;
  return true;
}

// What can be said of the output when only the number of axes is known, or not even that.
bool GuessReducedShape(const gert::Shape& shape, int64_t axisCount, bool keepDims, Verdict* verdict) {
  const int64_t rank = static_cast<int64_t>(shape.GetDimNum());
  if (axisCount > rank) {
    return Refuse(verdict, ErrorKind::kValue,
                  "axes has " + to_string(axisCount) + " entries, but x has only " + to_string(rank) + " axes");
  }
  if (keepDims) {
    for (int64_t axis = 0; axis < rank; ++axis) verdict->output.AppendDim(shape[axis] == 1 ? 1 : ge::UNKNOWN_DIM);
  } else if (axisCount < 0) {
    verdict->output.AppendDim(ge::UNKNOWN_DIM_NUM);
  } else {
    for (int64_t axis = axisCount; axis < rank; ++axis) verdict->output.AppendDim(ge::UNKNOWN_DIM);
  }
  return true;
}

bool CheckReduce(const Operands& operands, Validated<ReduceProblem>* verdict) {
  bool keepDims = false;
  bool noop = false;
  Integers axes{};
  if (!CheckInput(operands, verdict) || !ReadIntegers(operands, "axes", &axes, verdict) ||
      !ReadAttribute(operands, kReduceKeepDims, &keepDims, verdict) ||
      !ReadAttribute(operands, kReduceNoopWithEmptyAxes, &noop, verdict)) {
    return false;
  }
  const gert::Shape& shape = *operands.shape;
  if (RankIsUnknown(shape)) {
    verdict->output = shape;
    return true;
  }
  if (!verdict->integersKnown) return GuessReducedShape(shape, axes.count, keepDims, verdict);
  for (int64_t i = 0; i < axes.count; ++i) {
    if (!AddAxis("axes: axis ", axes[i], shape, verdict)) return false;
  }
  if (axes.count == 0 && !noop) verdict->axes = (1U << shape.GetDimNum()) - 1;
  verdict->output = ReducedShape(shape, verdict->axes, keepDims);

  ReduceProblem& problem = verdict->problem;
  problem.type = operands.type;
  problem.rank = shape.GetDimNum();
  problem.reduced = verdict->axes;
  for (size_t axis = 0; axis < problem.rank; ++axis) problem.sizes[axis] = shape[axis];
  return true;
}

struct AxisAttributes {
  size_t axis;
  size_t getMax;
  size_t indexType;
};

// What ArgMinMax and ArgTopK share. The output starts as x's shape. An unknown length is -1.
bool CheckAxis(const Operands& operands, const AxisAttributes& at, AxisProblem* problem, Verdict* verdict) {
  int64_t axis = 0;
  int64_t indexType = 0;
  if (!CheckInput(operands, verdict) || !ReadAttribute(operands, at.axis, &axis, verdict) ||
      !ReadAttribute(operands, at.getMax, &problem->getMax, verdict) ||
      !ReadAttribute(operands, at.indexType, &indexType, verdict) || !ValidateIndexType(indexType, verdict)) {
    return false;
  }
  const gert::Shape& shape = *operands.shape;
  *problem = {operands.type, static_cast<ge::DataType>(indexType), 1, ge::UNKNOWN_DIM, 1, problem->getMax};
  verdict->output = shape;
  if (RankIsUnknown(shape)) return true;
  if (!AddAxis("axis ", axis, shape, verdict)) return false;

  const size_t searched = __builtin_ctz(verdict->axes);
  problem->length = shape[searched];
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    if (i != searched) (i < searched ? problem->outer : problem->inner) *= shape[i];
  }
  if (indexType == ge::DT_INT32 && problem->length - 1 > std::numeric_limits<int32_t>::max()) {
    return Refuse(verdict, ErrorKind::kValue,
                  "index_dtype is int32, which counts to 2^31 - 1, but the axis has " + to_string(problem->length) +
                      " elements; use int64");
  }
  return true;
}

bool CheckArg(const Operands& operands, Validated<ArgProblem>* verdict) {
  ArgProblem& problem = verdict->problem;
  bool keepDims = false;
  if (!CheckAxis(operands, {kArgAxis, kArgGetMax, kArgIndexType}, &problem.axis, verdict) ||
      !ReadAttribute(operands, kArgKeepDims, &keepDims, verdict) ||
      !ReadAttribute(operands, kArgSelectLastIndex, &problem.selectLastIndex, verdict)) {
    return false;
  }
  if (problem.axis.length == 0) {
    // A flattened x has one axis, whose number and shape the caller has never seen.
    const std::string subject = operands.shape->GetDimNum() == 1 ? "x"
                                                                 : "axis " + to_string(__builtin_ctz(verdict->axes)) +
                                                                       " of shape " + Text(*operands.shape);
    return Refuse(verdict, ErrorKind::kValue, subject + " is empty, but an index needs an axis of length 1 or more");
  }
  verdict->output = ReducedShape(*operands.shape, verdict->axes, keepDims);
  return CheckBytes(verdict->output, problem.axis.indexType, verdict);
}

bool CheckTopK(const Operands& operands, Validated<TopKProblem>* verdict) {
  TopKProblem& problem = verdict->problem;
  Integers k{};
  if (!CheckAxis(operands, {kTopKAxis, kTopKGetMax, kTopKIndexType}, &problem.axis, verdict) ||
      !ReadIntegers(operands, "k", &k, verdict)) {
    return false;
  }
  if (k.count != 1 && k.count != -1) {
    return Refuse(verdict, ErrorKind::kValue, "k has " + to_string(k.count) + " elements, but must have one");
  }
  const int64_t length = problem.axis.length;
  problem.k = verdict->integersKnown ? k[0] : ge::UNKNOWN_DIM;
  if (verdict->integersKnown && (problem.k < 0 || (length >= 0 && problem.k > length))) {
    const std::string allowed = length < 0 ? "at least 0" : "in [0, " + to_string(length) + "], the axis's length";
    return Refuse(verdict, ErrorKind::kValue, "k is " + to_string(problem.k) + ", but must be " + allowed);
  }
  if (verdict->axes != 0) verdict->output[__builtin_ctz(verdict->axes)] = problem.k;
  return CheckBytes(verdict->output, problem.axis.indexType, verdict);
}

bool CheckOutput(const gert::TilingContext& context, size_t index, ge::DataType type, Verdict* verdict) {
  const gert::StorageShape* shape = context.GetOutputShape(index);
  const gert::CompileTimeTensorDesc* description = context.GetOutputDesc(index);
  const auto refuse = [&](ErrorKind error, const std::string& why) {
    return Refuse(verdict, error, "output " + to_string(index) + why);
  };
  if (shape == nullptr || description == nullptr) return refuse(ErrorKind::kValue, " is missing");
  if (description->GetDataType() != type) {
    return refuse(ErrorKind::kType,
                  " has data type " + to_string(description->GetDataType()) + ", but must have " + to_string(type));
  }
  // A graph may store a scalar as one element of rank 1.
  const gert::Shape& given = shape->GetStorageShape();
  if (given == verdict->output || (verdict->output.IsScalar() && given == gert::Shape({1}))) return true;
  return refuse(ErrorKind::kValue, " has shape " + Text(given) + ", but must have " + Text(verdict->output));
}

}  // namespace

Validated<ReduceProblem> ValidateReduce(const Operands& operands) {
  Validated<ReduceProblem> verdict;
  CheckReduce(operands, &verdict);
  return verdict;
}

Validated<ArgProblem> ValidateArg(const Operands& operands) {
  Validated<ArgProblem> verdict;
  CheckArg(operands, &verdict);
  return verdict;
}

Validated<TopKProblem> ValidateTopK(const Operands& operands) {
  Validated<TopKProblem> verdict;
  CheckTopK(operands, &verdict);
  return verdict;
}

bool ValidateIndexType(int64_t type, Verdict* verdict) {
  return IsOneOf(type, kIndexTypes) ||
         Refuse(verdict, ErrorKind::kType,
                "index_dtype is data type " + to_string(type) + ", but must be int32 (3) or int64 (9)");
}

bool ValidateLaunchSize(const gert::Shape& shape, Verdict* verdict) {
  return !Overflows(shape, 128) ||
         Refuse(verdict, ErrorKind::kValue,
                "shape " + Text(shape) + " overflows: a launch must have fewer than 2^56 elements");
}

void ValidateOutputs(const gert::TilingContext& context, ge::DataType indexType, Verdict* verdict) {
  const Operands operands = ReadOperands(context);
  if (verdict->error != ErrorKind::kNone || !ValidateLaunchSize(*operands.shape, verdict)) return;
  if (!verdict->sizesKnown) {
    Refuse(verdict, ErrorKind::kValue, "a size of x is unknown, but tiling needs them all");
  } else if (!verdict->integersKnown) {
    Refuse(verdict, ErrorKind::kValue, "the values of axes or k are not on the host, where tiling needs them");
  } else if (verdict->output.GetShapeSize() == 0) {
    Refuse(verdict, ErrorKind::kValue, "the output is empty, so there is nothing to launch");
  } else if (CheckOutput(context, 0, operands.type, verdict) && indexType != ge::DT_UNDEFINED) {
    CheckOutput(context, 1, indexType, verdict);
  }
}

ge::graphStatus Report(const gert::ExtendedKernelContext& context, const Verdict& verdict) {
  if (verdict.error == ErrorKind::kNone) return ge::GRAPH_SUCCESS;
  const char* name = context.GetNodeName();
  std::fprintf(stderr, "ascend-reduce: %s: %s\n", name == nullptr ? "" : name, verdict.message.c_str());
  return ge::GRAPH_FAILED;
}

bool RankIsUnknown(const gert::Shape& shape) { return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM; }

gert::Shape ReducedShape(const gert::Shape& shape, uint32_t axes, bool keepDims) {
  gert::Shape reduced;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    const bool kept = (axes >> axis & 1U) == 0;
    if (kept || keepDims) reduced.AppendDim(kept ? shape[axis] : 1);
  }
  return reduced;
}

}  // namespace ascend_reduce
