#include "checks.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "types.h"

namespace ascend_reduce {
namespace {

using std::to_string;

template <size_t kCount>
bool IsOneOf(int64_t type, const ge::DataType (&types)[kCount]) {
  return std::find(std::begin(types), std::end(types), type) != std::end(types);
}

// Sizes of 0 are left out of the product. So if the whole shape does not overflow, no part of it does.
bool Overflows(const gert::Shape& shape, int64_t bytes) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] > 0 && __builtin_mul_overflow(bytes, shape[axis], &bytes)) return true;
  }
  return false;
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

bool CheckX(const Operands& operands, Verdict* verdict) {
  const Input& x = operands.X();
  if (x.shape == nullptr) return RefuseArgument(verdict, ErrorKind::kValue, "x", "is missing");
  if (!IsOneOf(x.type, kElementTypes)) {
    return RefuseArgument(verdict, ErrorKind::kType, "x",
                          "has data type " + to_string(x.type) + ", but must be a real number type or bool");
  }
  const gert::Shape& shape = *x.shape;
  if (shape.GetDimNum() > kMaxRank) {
    return RefuseArgument(verdict, ErrorKind::kValue, "x",
                          "has rank " + to_string(shape.GetDimNum()) + ", but the limit is " + to_string(kMaxRank));
  }
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] < 0) verdict->sizesKnown = false;
    if (shape[axis] < ge::UNKNOWN_DIM && !RankIsUnknown(shape)) {
      return Refuse(verdict, ErrorKind::kValue,
                    "shape " + Text(shape) + " has a size of " + to_string(shape[axis]) +
                        ", but a size must be at least 0, or -1 if it is unknown");
    }
  }
  return CheckBytes(shape, x.type, verdict);
}

bool CheckFloatRows(const Operands& operands, Verdict* verdict) {
  if (!CheckX(operands, verdict)) return false;
  const Input& x = operands.X();
  if (!IsOneOf(x.type, kFloatTypes)) {
    return RefuseArgument(verdict, ErrorKind::kType, "x",
                          "has data type " + to_string(x.type) + ", but must be float16, bfloat16 or float32");
  }
  return !x.shape->IsScalar() ||
         RefuseArgument(verdict, ErrorKind::kAxis, "x", "is a scalar, but must have at least one axis");
}

bool CheckPerRowShape(const Input& input, const char* name, const Input& x, Verdict* verdict) {
  if (input.shape == nullptr || input.shape->IsScalar()) return true;
  if (RankIsUnknown(*input.shape) || RankIsUnknown(*x.shape)) return true;
  const gert::Shape& shape = *input.shape;
  gert::Shape rows = *x.shape;
  rows.SetDimNum(rows.GetDimNum() - 1);
  bool fits = shape.GetDimNum() == rows.GetDimNum();
  for (size_t axis = 0; fits && axis < rows.GetDimNum(); ++axis) {
    fits = shape[axis] == rows[axis] || shape[axis] == ge::UNKNOWN_DIM || rows[axis] == ge::UNKNOWN_DIM;
  }
  return fits || RefuseArgument(verdict, ErrorKind::kValue, name,
                                "has shape " + Text(shape) + ", but must be a scalar, or have shape " + Text(rows) +
                                    ": one element for each row of an input of shape " + Text(*x.shape));
}

bool CheckBytes(const gert::Shape& shape, ge::DataType type, Verdict* verdict) {
  return !Overflows(shape, ge::GetSizeByDataType(type)) ||
         Refuse(verdict, ErrorKind::kValue,
                "shape " + Text(shape) + " overflows: a tensor must be smaller than 2^63 bytes");
}

bool ReadIntegers(const Input& input, const char* name, Integers* integers, Verdict* verdict) {
  if (input.shape == nullptr) return RefuseArgument(verdict, ErrorKind::kValue, name, "is missing");
  const gert::Shape& shape = *input.shape;
  if (shape.GetDimNum() > 1) {
    return RefuseArgument(verdict, ErrorKind::kValue, name,
                          "has shape " + Text(shape) + ", but must be a scalar or a list");
  }
  *integers = {shape.IsScalar() ? 1 : std::max<int64_t>(shape[0], -1), nullptr, nullptr};
  const gert::Tensor* tensor = input.tensor;
  // aclnn may pass an address on the device, which the host must not read.
  if (integers->count > 0 && tensor != nullptr && gert::TensorPlacementUtils::IsOnHost(tensor->GetPlacement())) {
    if (!IsOneOf(tensor->GetDataType(), kIndexTypes)) {
      return RefuseArgument(verdict, ErrorKind::kType, name,
                            "has data type " + to_string(tensor->GetDataType()) + ", but must be int32 or int64");
    }
    if (tensor->GetDataType() == ge::DT_INT32) integers->int32s = tensor->GetData<int32_t>();
    if (tensor->GetDataType() == ge::DT_INT64) integers->int64s = tensor->GetData<int64_t>();
  }
  verdict->integersKnown = integers->count == 0 || integers->int32s != nullptr || integers->int64s != nullptr;
  return true;
}

bool AddAxis(const char* prefix, int64_t axis, const gert::Shape& shape, Verdict* verdict) {
  const int64_t rank = static_cast<int64_t>(shape.GetDimNum());
  if (axis < -rank || axis >= rank) {
    const std::string allowed =
        rank == 0 ? "which has no axes" : "so it must be in [" + to_string(-rank) + ", " + to_string(rank - 1) + "]";
    return Refuse(verdict, ErrorKind::kAxis,
                  prefix + to_string(axis) + " is out of bounds: x has rank " + to_string(rank) + ", " + allowed);
  }
  const int64_t positive = axis < 0 ? axis + rank : axis;
  if ((verdict->axes >> positive & 1U) != 0) {
    const std::string alias = axis < 0 ? " (it is axis " + to_string(positive) + ")" : "";
    return Refuse(verdict, ErrorKind::kValue,
                  prefix + to_string(axis) + " is repeated" + alias + ", but each may be named only once");
  }
  verdict->axes |= 1U << positive;
  return true;
}

bool CheckK(int64_t k, int64_t length, Verdict* verdict) {
  if (k >= 0 && (length < 0 || k <= length)) return true;
  const std::string allowed = length < 0 ? "at least 0" : "in [0, " + to_string(length) + "], the axis's length";
  return RefuseArgument(verdict, ErrorKind::kValue, "k", "is " + to_string(k) + ", but must be " + allowed);
}

bool CheckIndexType(int64_t type, Verdict* verdict) {
  if (!IsOneOf(type, kIndexTypes)) {
    return RefuseArgument(verdict, ErrorKind::kType, "index_dtype",
                          "is data type " + to_string(type) + ", but must be int32 (3) or int64 (9)");
  }
  verdict->indexType = static_cast<ge::DataType>(type);
  return true;
}

bool CheckSearchedAxis(const Input& x, int64_t axis, AxisProblem* problem, Verdict* verdict) {
  const gert::Shape& shape = *x.shape;
  problem->type = x.type;
  problem->indexType = verdict->indexType;
  problem->outer = problem->inner = 1;
  problem->length = ge::UNKNOWN_DIM;
  verdict->output = shape;
  if (RankIsUnknown(shape)) return true;
  if (!AddAxis("axis ", axis, shape, verdict)) return false;

  const size_t searched = __builtin_ctz(verdict->axes);
  problem->length = shape[searched];
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    if (i != searched) (i < searched ? problem->outer : problem->inner) *= shape[i];
  }
  if (problem->indexType == ge::DT_INT32 && problem->length - 1 > std::numeric_limits<int32_t>::max()) {
    return RefuseArgument(
        verdict, ErrorKind::kValue, "index_dtype",
        "is int32, which counts to 2^31 - 1, but the axis has " + to_string(problem->length) + " elements; use int64");
  }
  return true;
}

bool CheckLaunchSize(const gert::Shape& shape, Verdict* verdict) {
  return !Overflows(shape, 128) ||
         Refuse(verdict, ErrorKind::kValue,
                "shape " + Text(shape) + " overflows: a launch must have fewer than 2^56 elements");
}

bool CheckChip(const Chip& chip, uint32_t minUbBytes, Verdict* verdict) {
  if (chip.cores == 0) return Refuse(verdict, ErrorKind::kValue, "the chip has no vector cores");
  return chip.ubBytes >= minUbBytes ||
         RefuseArgument(
             verdict, ErrorKind::kValue, "ub_bytes",
             "is " + to_string(chip.ubBytes) + ", but this operator needs at least " + to_string(minUbBytes));
}

bool CheckOutputs(const gert::TilingContext& context, const Input& x, Verdict* verdict) {
  if (!verdict->sizesKnown) {
    return Refuse(verdict, ErrorKind::kValue, "a size of x is unknown, but tiling needs them all");
  }
  if (!verdict->integersKnown) {
    return Refuse(verdict, ErrorKind::kValue, "the values of axes or k are not on the host, where tiling needs them");
  }
  if (verdict->output.GetShapeSize() == 0) {
    return Refuse(verdict, ErrorKind::kValue, "the output is empty, so there is nothing to launch");
  }
  return CheckOutput(context, 0, x.type, verdict) &&
         (verdict->indexType == ge::DT_UNDEFINED || CheckOutput(context, 1, verdict->indexType, verdict));
}

}  // namespace ascend_reduce
