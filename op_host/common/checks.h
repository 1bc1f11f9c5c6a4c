// The checks from which the operators' validators are built. Each returns true if the call passes. Otherwise it puts an
// error into the verdict and returns false.
#pragma once

#include <cstdint>
#include <string>

#include "../planner/plan.h"
#include "../planner/problem.h"
#include "operands.h"
#include "shapes.h"
#include "verdict.h"

namespace ascend_reduce {

// Checks the type, the rank and the sizes of x. Call it first, because the other checks use the shape of x.
bool CheckX(const Operands& operands, Verdict* verdict);

// CheckX for an operator that does arithmetic along the last axis. x must have one of kFloatTypes, and an axis.
bool CheckFloatRows(const Operands& operands, Verdict* verdict);

// For an input after x that is a scalar, or has one element for each row of x. An absent input passes.
bool CheckPerRowShape(const Input& input, const char* name, const Input& x, Verdict* verdict);

// Checks that the number of bytes in a tensor fits an int64.
bool CheckBytes(const gert::Shape& shape, ge::DataType type, Verdict* verdict);

// T is bool or int64_t, as in the operator's definition.
template <class T>
bool ReadAttribute(const Operands& operands, size_t index, T* value, Verdict* verdict) {
  const T* found = operands.attributes == nullptr ? nullptr : operands.attributes->GetAttrPointer<T>(index);
  if (found == nullptr) {
    return Refuse(verdict, ErrorKind::kValue, "attribute " + std::to_string(index) + " is missing");
  }
  *value = *found;
  return true;
}

// The values of a host input, such as axes or k. They may be read only if the verdict's `integersKnown` is true.
struct Integers {
  int64_t count;  // -1 if it is unknown
  const int32_t* int32s;
  const int64_t* int64s;

  int64_t operator[](int64_t index) const { return int64s != nullptr ? int64s[index] : int32s[index]; }
};

bool ReadIntegers(const Input& input, const char* name, Integers* integers, Verdict* verdict);

// Checks one axis, which may be negative, and adds it to the verdict's `axes`. An error's message starts with `prefix`.
bool AddAxis(const char* prefix, int64_t axis, const gert::Shape& shape, Verdict* verdict);

// Checks a number of elements to take from an axis. `length` is that of the axis, or -1 if it is unknown.
bool CheckK(int64_t k, int64_t length, Verdict* verdict);

// Checks the value of the attribute index_dtype, and stores it as the verdict's `indexType`.
bool CheckIndexType(int64_t type, Verdict* verdict);

// For an operator that gives indices along one axis, after CheckX and CheckIndexType. It fills the types and sizes of
// `problem`, where an unknown length is -1. It sets the verdict's `output` to the shape of x.
bool CheckSearchedAxis(const Input& x, int64_t axis, AxisProblem* problem, Verdict* verdict);

// The checks below are needed only for a launch, and not for inference.

// A planner may count up to 128 bytes for each element of x. This checks that such a count cannot overflow.
bool CheckLaunchSize(const gert::Shape& shape, Verdict* verdict);

bool CheckChip(const Chip& chip, uint32_t minUbBytes, Verdict* verdict);

// Checks that nothing is unknown, and that the outputs are the right ones. An aclnn caller allocates them itself.
bool CheckOutputs(const gert::TilingContext& context, const Input& x, Verdict* verdict);

}  // namespace ascend_reduce
