// The rest of the library's small copy of the C++ standard library, and the limits of the element types.
#pragma once

#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ascendc/lanewise.h"
#include "ascendc/utility.h"

namespace AscendC {

// NOLINTBEGIN(misc-unused-using-decls)
namespace Std {
using ascend_sim::built_in::abs, ascend_sim::built_in::sqrt;
using std::add_const, std::add_const_t, std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_pointer,
    std::add_pointer_t, std::decay, std::decay_t, std::remove_const, std::remove_const_t, std::remove_cv,
    std::remove_cv_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t,
    std::remove_volatile, std::remove_volatile_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::declval, std::forward, std::index_sequence, std::integer_sequence, std::make_index_sequence, std::move;
using std::forward_as_tuple, std::get, std::ignore, std::make_tuple, std::tie, std::tuple, std::tuple_element,
    std::tuple_size, std::tuple_size_v;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v, std::is_const,
    std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_pointer, std::is_pointer_v, std::is_reference,
    std::is_reference_v, std::is_void, std::is_void_v;
// NOLINTEND(misc-unused-using-decls)

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class T, class... Allowed>
constexpr bool is_one_of_v = ascend_sim::kIsAny<T, Allowed...>;
template <class T, class... Allowed>
using is_one_of = bool_constant<is_one_of_v<T, Allowed...>>;

template <class T, class U>
constexpr auto ceil_division(T value, U divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T, class U>
constexpr auto ceil_align(T value, U unit) {
  return ceil_division(value, unit) * unit;
}
}  // namespace Std

constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }

template <class T>
struct NumericLimits {
  using Limits = std::numeric_limits<T>;

#define ASCEND_SIM_LIMIT(name, standard, halfBits) \
  static constexpr T name() {                      \
    if constexpr (std::is_same_v<T, half>) {       \
      half value{};                                \
      value.bits = halfBits;                       \
      return value;                                \
    } else {                                       \
      return standard;                             \
    }                                              \
  }                                                \
  static void name(const LocalTensor<T>& dst, uint32_t count, ASCEND_SIM_SITE) { Duplicate(dst, name(), count, site); }
  ASCEND_SIM_TYPES(NumericLimits, T, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, float);
  ASCEND_SIM_LIMIT(Max, Limits::max(), 0x7BFF)
  ASCEND_SIM_LIMIT(Lowest, Limits::lowest(), 0xFBFF)
  ASCEND_SIM_LIMIT(Min, Limits::min(), 0x0400)
  ASCEND_SIM_LIMIT(Infinity, Limits::infinity(), 0x7C00)
  ASCEND_SIM_LIMIT(NegativeInfinity, -Limits::infinity(), 0xFC00)
  ASCEND_SIM_LIMIT(QuietNaN, Limits::quiet_NaN(), 0x7E00)
  ASCEND_SIM_LIMIT(SignalingNaN, Limits::signaling_NaN(), 0x7D00)
  ASCEND_SIM_LIMIT(DeNormMin, Limits::denorm_min(), 0x0001)
#undef ASCEND_SIM_LIMIT
};

}  // namespace AscendC
