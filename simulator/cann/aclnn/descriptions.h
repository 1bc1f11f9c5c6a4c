// The tensors and arrays that aclnn calls are given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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
  // The elements in row-major order.
  std::vector<char> Gathered() const;
};

Table<const View>& Views();
Table<const std::vector<int64_t>>& IntArrays();

}  // namespace ascend_sim::aclnn
