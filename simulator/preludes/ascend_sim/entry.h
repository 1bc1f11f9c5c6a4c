// Lets the loader call a kernel whose signature it does not know. `ar.sim.build` compiles this together with a user's
// file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "ascend_sim/entry_description.h"
#include "ascend_sim/guard.h"
#include "ascend_sim/type_macros.h"
#include "graph/c_types.h"
#include "kernel_operator.h"

namespace ascend_sim {

namespace detail {

template <class T>
constexpr Parameter DescribeValue() {
  if constexpr (std::is_void_v<T>) {
    return {false, 'u', 1};
  } else if constexpr (std::is_enum_v<T>) {
    return DescribeValue<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T>) {
    return {false, std::is_same_v<T, bool> ? 'b' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
  } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, half>) {
    return {false, 'f', sizeof(T)};
  } else {
    return {false, std::is_same_v<T, bfloat16_t> ? 'E' : 'V', sizeof(T)};
  }
}

template <class T>
constexpr Parameter DescribeParameter() {
  static_assert(!std::is_reference_v<T> && std::is_trivially_copy_constructible_v<T>,
                "a kernel's arguments must be scalars, pointers or plain structs");
  Parameter parameter = DescribeValue<std::remove_cv_t<std::remove_pointer_t<T>>>();
  parameter.isPointer = std::is_pointer_v<T>;
  return parameter;
}

template <class T>
T ForDevice(T argument) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(DevicePointer(argument));
  } else {
    return argument;
  }
}

template <class... Parameters>
struct Signature {
  static inline void (*function)(Parameters...) = nullptr;

  template <size_t... kIndices>
  __attribute__((no_sanitize("thread"))) static void Call([[maybe_unused]] const void* const* values,
                                                          std::index_sequence<kIndices...> /*indices*/) {
    Guard::PrepareThread();
    NoteEntry(reinterpret_cast<const void*>(function));
    function(ForDevice(*static_cast<const Parameters*>(values[kIndices]))...);
  }

  static void WithValues(const void* const* values) { Call(values, std::index_sequence_for<Parameters...>()); }

  static void WithPointers(uint8_t* const* pointers) {
    const void* values[sizeof...(Parameters) + 1];
    for (size_t i = 0; i != sizeof...(Parameters); ++i) values[i] = &pointers[i];
    WithValues(values);
  }
};

}  // namespace detail

// TypeCode<code>::Type is the element type that has this number in CANN.
template <uint64_t kCode>
struct TypeCode;
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, ...) \
  template <>                                                       \
  struct TypeCode<code> {                                           \
    using Type = ascendC;                                           \
  };
ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW

// Describes the library's one entry function. Passing the function as an argument selects it among others of the same
// name, such as abs.
template <class... Parameters>
Entry DescribeEntry(void (*function)(Parameters...)) {
  using Signature = detail::Signature<Parameters...>;
  static constexpr Parameter kParameters[] = {detail::DescribeParameter<Parameters>()..., Parameter{}};
  Signature::function = function;
  return {kParameters, sizeof...(Parameters), Signature::WithValues, Signature::WithPointers};
}

}  // namespace ascend_sim

// The name is qualified, so that it never means the built-in sqrt or abs.
#define ASCEND_SIM_EXPORT(...)                                              \
  extern "C" ASCEND_SIM_API void AscendSimEntry(ascend_sim::Entry* entry) { \
    *entry = ascend_sim::DescribeEntry(::__VA_ARGS__);                      \
  }
