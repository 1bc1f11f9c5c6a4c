#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace gert {

template <class T>
class TypedContinuousVector {
 public:
  TypedContinuousVector() = default;
  explicit TypedContinuousVector(std::vector<T> values) : values_(std::move(values)) {}

  size_t GetSize() const { return values_.size(); }
  const T* GetData() const { return values_.data(); }

 private:
  std::vector<T> values_;
};

using ContinuousVector = TypedContinuousVector<int64_t>;

}  // namespace gert

namespace ascend_sim {

// The value of one of an operator's attributes. Only the member that `kind` names has a meaning.
struct Attribute {
  enum Kind { kBool, kInt, kFloat, kString, kListInt };

  Attribute() = default;
  explicit Attribute(bool value) : kind(kBool), flag(value) {}
  explicit Attribute(int64_t value) : integer(value) {}
  explicit Attribute(float value) : kind(kFloat), real(value) {}
  explicit Attribute(const char* value) : kind(kString), text(value ? value : "") {}
  explicit Attribute(std::vector<int64_t> values) : kind(kListInt), list(std::move(values)) {}

  const void* Address() const {
    const void* const addresses[] = {&flag, &integer, &real, text.c_str(), &list};
    return addresses[kind];
  }

  Kind kind = kInt;
  bool flag = false;
  float real = 0;
  int64_t integer = 0;
  std::string text;
  gert::ContinuousVector list;
};

}  // namespace ascend_sim

namespace gert {

// Attributes in the order of their declaration. A getter gives null for one that is missing or of another kind.
class RuntimeAttrs {
 public:
  using Attribute = ascend_sim::Attribute;

  RuntimeAttrs() = default;
  RuntimeAttrs(const Attribute* values, size_t count) : values_(values), count_(count) {}

  size_t GetAttrNum() const { return count_; }

  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < count_ ? static_cast<const T*>(values_[index].Address()) : nullptr;
  }
  const bool* GetBool(size_t index) const { return Is(index, Attribute::kBool) ? &values_[index].flag : nullptr; }
  const int64_t* GetInt(size_t index) const { return Is(index, Attribute::kInt) ? &values_[index].integer : nullptr; }
  const float* GetFloat(size_t index) const { return Is(index, Attribute::kFloat) ? &values_[index].real : nullptr; }
  const char* GetStr(size_t index) const {
    return Is(index, Attribute::kString) ? values_[index].text.c_str() : nullptr;
  }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return Is(index, Attribute::kListInt) ? &values_[index].list : nullptr;
  }

  // The simulator's own; CANN has no such call.
  const Attribute& operator[](size_t index) const { return values_[index]; }

 private:
  bool Is(size_t index, Attribute::Kind kind) const { return index < count_ && values_[index].kind == kind; }

  const Attribute* values_ = nullptr;
  size_t count_ = 0;
};

}  // namespace gert
