// The tensors, numbers and lists that aclnn calls are given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aclnn/acl_meta.h"
#include "cann/acl/handles.h"
#include "exe_graph/runtime/tensor.h"

namespace ascend_sim::aclnn {

template <class T>
using Table = Handles<T, kInvalidArgument, kNullArgument>;

struct View {
  gert::Tensor tensor;  // its address is that of the first element
  gert::Shape strides;  // in bytes, none negative

  bool IsContiguous() const;
  // From the first element to the end of the last.
  size_t SpannedBytes() const;
  // Returns the elements in row-major order.
  std::vector<char> Gathered() const;
  // Sets the elements from data in row-major order.
  void Scatter(const char* data) const;
  // Copies the elements of a view with the same shape and type. The two must not overlap.
  void CopyFrom(const View& source) const;
};

// A scalar or an array, on the host.
struct Numbers {
  ge::DataType type;
  size_t count;
  std::vector<char> bytes;
};

template <class Handle>
struct Described {
  using Type = const Numbers;
};
template <>
struct Described<aclTensor> {
  using Type = View;
};
template <>
struct Described<aclTensorList> {
  using Type = const std::vector<const aclTensor*>;
};
template <>
struct Described<aclScalarList> {
  using Type = const std::vector<const aclScalar*>;
};

// The live descriptions of one kind. The table is never destroyed, because other threads may use it during the exit.
template <class Handle>
auto& Live() {
  static auto& table = *new Table<typename Described<Handle>::Type>;
  return table;
}

// Returns what a handle describes. Throws Refusal, in whose message the handle is called `name`.
template <class Handle>
auto Find(const Handle* handle, const std::string& name) {
  return Live<Handle>().Get(handle, name);
}

}  // namespace ascend_sim::aclnn
