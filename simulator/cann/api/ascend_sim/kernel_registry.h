// Tells the operator runtime which compiled copy of a kernel's entry serves which types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ascend_sim/basics.h"
#include "graph/types.h"

namespace ascend_sim {

// One type that a copy was compiled for. For example, {"x", ge::DT_FLOAT} means that DTYPE_X was float.
struct KernelType {
  std::string parameter;
  ge::DataType type;
};

struct KernelCopy {
  std::string entry;              // the function's name in the source
  std::vector<KernelType> types;  // a parameter that is not listed may have any type
  size_t argumentCount;           // inputs, outputs, workspace and tiling
  void (*call)(uint8_t* const* arguments);
};

ASCEND_SIM_API void RegisterKernel(KernelCopy copy);

namespace detail {

template <class... Arguments>
constexpr size_t CountArguments(void (* /*function*/)(Arguments...)) {
  return sizeof...(Arguments);
}

template <auto kFunction, size_t... kIndices>
void CallKernel(uint8_t* const* arguments, std::index_sequence<kIndices...> /*indices*/) {
  kFunction(arguments[kIndices]...);
}

}  // namespace detail

// Returns true, so that it can initialise a static variable.
template <auto kFunction>
bool RegisterKernel(const char* entry, std::vector<KernelType> types) {
  constexpr size_t kCount = detail::CountArguments(kFunction);
  RegisterKernel({entry, std::move(types), kCount, [](uint8_t* const* arguments) {
                    detail::CallKernel<kFunction>(arguments, std::make_index_sequence<kCount>());
                  }});
  return true;
}

}  // namespace ascend_sim
