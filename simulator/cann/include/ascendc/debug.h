// Printing and assertions. Cores print in the order of their blocks. None of this orders anything or takes any time.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {
namespace detail {

template <class T>
ascend_sim::Printed ToPrinted(const T& value) {
  using Kind = ascend_sim::Printed::Kind;
  if constexpr (std::is_floating_point_v<T> || ascend_sim::kIsAny<T, half, bfloat16_t>) {
    return {Kind::kReal, sizeof(T), ascend_sim::ToBits(static_cast<double>(value))};
  } else if constexpr (std::is_convertible_v<T, const char*>) {
    return {Kind::kText, sizeof(T), reinterpret_cast<uint64_t>(static_cast<const char*>(value))};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Kind::kUnsigned, sizeof(T), reinterpret_cast<uint64_t>(value)};
  } else {
    return {std::is_unsigned_v<T> ? Kind::kUnsigned : Kind::kSigned, sizeof(T), static_cast<uint64_t>(value)};
  }
}

template <class... Values>
void Assert(bool holds, const char* condition, ascend_sim::Site site, const char* format = "", Values... values) {
  const ascend_sim::Printed printed[] = {ToPrinted(values)..., {}};
  if (!holds) ascend_sim::FailAssertion(condition, format, printed, sizeof...(values), site);
}

}  // namespace detail

// As on the device, each value is printed by its own type: %f takes a half, and %d any integer.
template <class... Values>
void printf(const char* format, Values... values) {
  const ascend_sim::Printed printed[] = {detail::ToPrinted(values)..., {}};
  ascend_sim::Print(format, printed, sizeof...(values));
}

template <class... Values>
void PRINTF(const char* format, Values... values) {
  AscendC::printf(format, values...);
}

// Prints `count` elements of a LocalTensor or a GlobalTensor, a row of `shape` to a line.
template <class Tensor>
void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {}, ASCEND_SIM_SITE) {
  const uint32_t row = shape.shapeDim - 1U < K_MAX_DIM ? shape.shape[shape.shapeDim - 1] : 0;
  ascend_sim::Dump(ascend_sim::TypeOf<typename Tensor::PrimType>(), tensor.At(), label, count, row, site);
}

template <class Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t offset, uint32_t count, ASCEND_SIM_SITE) {
  DumpTensor(tensor[offset], label, count, {}, site);
}

inline void Trap(ASCEND_SIM_SITE) { detail::Assert(false, "Trap()", site); }

}  // namespace AscendC

// The device's compiler has its printf in the global namespace too. C's own would misread a half.
template <class Format, class... Values,
          class = std::enable_if_t<(ascend_sim::kIsAny<Values, half, bfloat16_t> || ...)>>
void printf(Format format, Values... values) {
  AscendC::printf(format, values...);
}

// These are checked here, also where a release build for the device drops them.
#define ascendc_assert(condition, ...) \
  ::AscendC::detail::Assert(static_cast<bool>(condition), #condition, ::ascend_sim::Site::Here(), ##__VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif
