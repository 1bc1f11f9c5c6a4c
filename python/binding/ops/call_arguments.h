// What one call of a Python function asks of an operator, apart from x and from the data of any tensor.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ascend_sim/operator.h"
#include "op_host/operators.h"

namespace ascend_reduce::binding {

constexpr size_t kMaxAttributes = 6;

// One operator, as its host code describes it and as the simulated runtime has registered it.
struct BoundOperator {
  OperatorDescriptor host;
  const ascend_sim::Operator& runtime;
  size_t number;  // its position in BoundOperators()

  const ops::OpDef::Fields& Definition() const { return runtime.Definition(); }
};

const std::vector<BoundOperator>& BoundOperators();
const BoundOperator& FindOperator(std::string_view type);

struct TensorType {
  gert::Shape shape;
  ge::DataType type;  // DT_UNDEFINED for an optional input that is absent

  bool operator==(const TensorType& other) const { return type == other.type && shape == other.shape; }
};

// The values of a host input. A list of axes is cut off after kMaxRank + 1 entries, which are enough to cause an error.
class IntegerList {
 public:
  const int64_t* begin() const { return values_; }
  const int64_t* end() const { return values_ + size_; }
  size_t Size() const { return size_; }
  bool IsFull() const { return size_ == std::size(values_); }
  void Append(int64_t value) { values_[size_++] = value; }
  void Clear() { size_ = 0; }

 private:
  int64_t values_[kMaxRank + 1];
  size_t size_ = 0;
};

struct CallArguments;

// A selection is an operator that chooses the best elements along some axes. strided.h runs a selection on any layout
// of x without a full copy, and these rules tell it how to change a call.
struct SelectionRules {
  static constexpr size_t kNone = kMaxAttributes;

  // Makes the call work on the axes in the mask, and keep them in its output.
  void (*setAxes)(CallArguments& arguments, uint32_t axes) = nullptr;
  // The positions of two attributes, if the operator has them.
  size_t indexType = kNone;
  size_t selectLastIndex = kNone;
  // Whether the host input is k, the number of elements to choose. Otherwise the operator chooses one.
  bool takesK = false;
  // If this is not null, it gives a reduction that finds the same winner, but not its index.
  CallArguments (*asReduction)(const CallArguments& arguments) = nullptr;
};

struct CallArguments {
  explicit CallArguments(const BoundOperator& called, const SelectionRules* rules = nullptr)
      : op(&called), selection(rules) {}

  bool operator==(const CallArguments& other) const;

  // These six are only for a selection.
  CallArguments WithAxes(uint32_t axes) const;
  CallArguments WithIndexType(ge::DataType type) const;
  CallArguments WithWinnerCount(int64_t count) const;
  // The number of elements that the call chooses from each set that it compares.
  int64_t WinnerCount() const { return selection->takesK ? *integers.begin() : 1; }
  bool SelectsLastIndex() const;
  // It is DT_UNDEFINED for an operator without indices.
  ge::DataType IndexType() const;

  const BoundOperator* op;
  const SelectionRules* selection;  // null for any other operator, whose inputs are copied unless they are dense
  int64_t attributes[kMaxAttributes] = {};  // in the order of the definition; a bool is 0 or 1
  IntegerList integers;                     // the host input, such as axes or k
  std::vector<TensorType> tensors;          // the inputs after x that the kernel reads

  const char* nameOfK = nullptr;  // for error messages, if the function has another name for the operator's k
  bool flatten = false;           // The operator gets x as one axis, because the caller gave axis=None.
  bool keepsRank = false;         // The result for a flattened x has one axis of size 1 for each axis of x.
  bool indicesOnly = false;       // The function does not return the values.
};

}  // namespace ascend_reduce::binding
