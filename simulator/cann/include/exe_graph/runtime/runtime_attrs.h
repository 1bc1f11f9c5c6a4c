#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace gert {

// A list whose element type only its reader knows.
class ContinuousVector {
 public:
  ContinuousVector() = default;
  template <class T>
  explicit ContinuousVector(const std::vector<T>& values) : size_(values.size()), words_(values.size()) {
    for (size_t i = 0; i < size_; ++i) {
      const T value = values[i];
      std::memcpy(reinterpret_cast<char*>(words_.data()) + (i * sizeof(T)), &value, sizeof(T));
    }
  }

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  // As in CANN, it is not null for an empty list.
  const void* GetData() const { return words_.empty() ? static_cast<const void*>(&size_) : words_.data(); }

 private:
  size_t size_ = 0;
  std::vector<int64_t> words_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as in CANN
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
 public:
  ContinuousVectorVector() = default;
  explicit ContinuousVectorVector(const std::vector<std::vector<int64_t>>& lists)
      : lists_(lists.begin(), lists.end()) {}

  size_t GetSize() const { return lists_.size(); }
  const ContinuousVector* Get(size_t index) const { return &lists_[index]; }

 private:
  std::vector<ContinuousVector> lists_;
};

}  // namespace gert

namespace ascend_sim {

// The value of one of an operator's attributes. Only the member that `kind` names has a meaning.
struct Attribute {
  enum Kind { kBool, kInt, kFloat, kString, kListInt, kListFloat, kListBool, kListListInt };

  Attribute() = default;
  explicit Attribute(bool value) : kind(kBool) { flag = value; }
  explicit Attribute(int64_t value) : integer(value) {}
  explicit Attribute(float value) : kind(kFloat) { real = value; }
  explicit Attribute(const char* value) : kind(kString), text(value ? value : "") {}
  explicit Attribute(const std::vector<int64_t>& values) : kind(kListInt), list(values) {}
  explicit Attribute(const std::vector<float>& values) : kind(kListFloat), list(values) {}
  explicit Attribute(const std::vector<bool>& values) : kind(kListBool), list(values) {}
  explicit Attribute(const std::vector<std::vector<int64_t>>& values) : kind(kListListInt), lists(values) {}

  const void* Address() const {
    const void* const addresses[] = {&flag, &integer, &real, text.c_str(), &list, &list, &list, &lists};
    return addresses[kind];
  }

  Kind kind = kInt;
  // CANN's getters do not check the kind, and some operators read a bool as an integer. So the other bytes are 0.
  union {
    int64_t integer = 0;
    bool flag;
    float real;
  };
  std::string text;
  gert::ContinuousVector list;
  gert::ContinuousVectorVector lists;
};

}  // namespace ascend_sim

namespace gert {

// Attributes in the order of their declaration. A getter gives null for one that is missing.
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
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

  // The simulator's own; CANN has no such call.
  const Attribute& operator[](size_t index) const { return values_[index]; }

 private:
  const Attribute* values_ = nullptr;
  size_t count_ = 0;
};

}  // namespace gert
