// The narrow integers in which Ascend C takes counts and strides. A device keeps only the low bits of a value that does
// not fit. The simulator also remembers the value that was given, so that the call which uses it can be reported.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascend_sim/calls.h"

namespace ascend_sim {

// It behaves like a T in expressions.
template <class T>
class CheckedField {
 public:
  CheckedField() = default;
  template <class Number, class = std::enable_if_t<std::is_convertible_v<Number, T>>>
  [[gnu::always_inline]] constexpr CheckedField(Number value) : given_(static_cast<int64_t>(value)) {}

  [[gnu::always_inline]] constexpr operator T() const { return static_cast<T>(given_); }
  [[gnu::always_inline]] constexpr int64_t Given() const { return given_; }

  // The arithmetic is that of a T. The part of the value that did not fit is carried along.
#define ASCEND_SIM_COMPOUND_ASSIGNMENT(symbol)                              \
  template <class Number>                                                   \
  constexpr CheckedField& operator symbol## = (Number other) {              \
    const T low = *this;                                                    \
    return *this = (given_ - low) + static_cast<int64_t>(low symbol other); \
  }
  ASCEND_SIM_COMPOUND_ASSIGNMENT(+)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(-)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(*)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(/)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(%)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(<<)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(>>)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(&)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(|)
  ASCEND_SIM_COMPOUND_ASSIGNMENT(^)
#undef ASCEND_SIM_COMPOUND_ASSIGNMENT

  constexpr CheckedField& operator++() { return *this += 1; }
  constexpr CheckedField& operator--() { return *this -= 1; }
  constexpr T operator++(int) { return static_cast<T>((++*this).given_ - 1); }
  constexpr T operator--(int) { return static_cast<T>((--*this).given_ + 1); }

 private:
  int64_t given_;
};

// Some valid source needs the fields to be plain integers, for example to bind a reference to one. Defining this struct
// before the header is included makes them plain, and turns their check off.
#ifdef ASCEND_SIM_PLAIN_FIELDS
struct PlainFields {};
#else
struct PlainFields;
#endif

template <class Struct, class = void>
inline constexpr bool kIsDefined = false;
template <class Struct>
inline constexpr bool kIsDefined<Struct, std::void_t<decltype(sizeof(Struct))>> = true;

template <class T>
using Field = std::conditional_t<kIsDefined<PlainFields>, T, CheckedField<T>>;

template <class T>
inline constexpr bool kIsCheckedField = false;
template <class T>
inline constexpr bool kIsCheckedField<CheckedField<T>> = true;

// A field of any type.
struct FieldValue {
  template <class T>
  [[gnu::always_inline]] constexpr FieldValue(CheckedField<T> field)
      : given(field.Given()), kept(static_cast<T>(field)), bits(8 * sizeof(T)) {}
  [[gnu::always_inline]] constexpr FieldValue(int64_t plain) : given(plain), kept(plain), bits(64) {}

  [[gnu::always_inline]] constexpr bool Fits() const { return given == kept; }

  int64_t given;
  int64_t kept;  // what a device makes of it
  uint32_t bits;
};

[[gnu::cold]] ASCEND_SIM_API void FailField(const char* name, int64_t given, int64_t kept, uint32_t bits, Op op,
                                            Site site);

// What a stride separates. A call that has only one of them does not use the stride.
enum class Between : uint8_t { kBlocks, kRepeats };
[[gnu::cold]] ASCEND_SIM_API void FailStrideIfUsed(const char* operand, int64_t given, int64_t kept, uint32_t bits,
                                                   Between between, const VectorCall& call);

// Returns the field's value. It is a fault if that is not the value that was given.
[[gnu::always_inline]] inline int64_t Fitting(const char* name, FieldValue field, Op op, const Site& site) {
  if (__builtin_expect(!field.Fits(), false)) FailField(name, field.given, field.kept, field.bits, op, site);
  return field.kept;
}

// It is a fault if `call` uses a stride of this operand that does not fit its field.
[[gnu::always_inline]] inline void RequireStrides(const VectorCall& call, const char* operand, FieldValue block,
                                                  FieldValue repeat) {
  if (__builtin_expect(!block.Fits(), false))
    FailStrideIfUsed(operand, block.given, block.kept, block.bits, Between::kBlocks, call);
  if (__builtin_expect(!repeat.Fits(), false))
    FailStrideIfUsed(operand, repeat.given, repeat.kept, repeat.bits, Between::kRepeats, call);
}

}  // namespace ascend_sim
