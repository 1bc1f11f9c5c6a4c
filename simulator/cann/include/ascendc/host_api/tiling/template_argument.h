// Template tiling keys: a header declares a kernel's template parameters, the host packs their values into the tiling
// key, and the loader unpacks the key to choose the instance to build. Host and kernel see the same declarations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "graph/c_types.h"

namespace ascend_sim::tpl {

constexpr uint64_t kInvalidKey = ~uint64_t{0};
enum Listing : uint8_t { kRanges, kList, kRangesAndList };

// The key holds a number's position among its declared values, and any other parameter's value itself.
struct Parameter {
  static constexpr size_t kMaxNumbers = 260;

  const char* name;
  uint32_t bits = 0;
  bool byPosition = false;
  uint64_t numbers[kMaxNumbers] = {};  // a Listing; unless kList, a count of ranges and their ends; single values
  size_t count = 0;

  // The declared value at `position`, or kInvalidKey past the last.
  constexpr uint64_t At(uint64_t position) const {
    size_t next = numbers[0] == kList ? 1 : 2;
    for (uint64_t range = 0; numbers[0] != kList && range < numbers[1]; ++range, next += 2) {
      const uint64_t length = numbers[next + 1] - numbers[next] + 1;
      if (position < length) return numbers[next] + position;
      position -= length;
    }
    return position < count - next ? numbers[next + position] : kInvalidKey;
  }

  constexpr uint64_t Encode(uint64_t value) const {
    if (!byPosition) return value;
    uint64_t position = 0;
    while (At(position) != value && At(position) != kInvalidKey) ++position;
    return At(position) == value ? position : kInvalidKey;
  }
};

// The loader tells types from values by which of these two names a declaration uses.
constexpr Parameter TypeParameter(const char* name) { return {name, 8}; }

constexpr Parameter ValueParameter(const char* name, uint32_t bits, std::initializer_list<uint64_t> numbers = {}) {
  Parameter parameter{name, bits, numbers.size() > 0};
  for (const uint64_t number : numbers) parameter.numbers[parameter.count++] = number;
  return parameter;
}

template <size_t kCount, class... Values>
constexpr uint64_t Pack(const Parameter (&parameters)[kCount], Values... values) {
  const uint64_t given[] = {static_cast<uint64_t>(values)...};
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < sizeof...(values); shift += parameters[i++].bits) {
    if (i == kCount) break;
    const uint64_t code = parameters[i].Encode(given[i]);
    if (code == kInvalidKey || shift + parameters[i].bits > 64) return kInvalidKey;
    key |= code << shift;
  }
  return key;
}

// Gives the value that a key has for one parameter, or kInvalidKey if that value is not declared.
constexpr uint64_t Decode(const Parameter* parameters, size_t index, uint64_t key) {
  for (size_t i = 0; i < index; ++i) key >>= parameters[i].bits;
  const Parameter& parameter = parameters[index];
  const uint64_t code = parameter.bits < 64 ? key & ((uint64_t{1} << parameter.bits) - 1) : key;
  return parameter.byPosition ? parameter.At(code) : code;
}

// Not constexpr, so that reaching it stops the build with this name.
inline uint64_t TheTilingKeyHoldsAValueThatIsNotDeclared() { return kInvalidKey; }

constexpr uint64_t Unpack(const Parameter* parameters, size_t index, uint64_t key) {
  const uint64_t value = Decode(parameters, index, key);
  return value != kInvalidKey ? value : TheTilingKeyHoldsAValueThatIsNotDeclared();
}

// Codes from this one on stand for the type of one of the operator's tensors.
constexpr uint64_t kFirstTensorCode = 100000000;

// Whether a key's value for the named parameter is among `numbers`, which have the form of Parameter::numbers.
template <size_t kCount>
constexpr bool Has(const Parameter (&parameters)[kCount], uint64_t key, const char* name,
                   std::initializer_list<uint64_t> numbers) {
  size_t index = 0;
  while (index < kCount && __builtin_strcmp(parameters[index].name, name) != 0) ++index;
  if (index == kCount) return true;
  const uint64_t value = Decode(parameters, index, key);
  const uint64_t* next = numbers.begin();
  for (uint64_t ranges = *next++ == kList ? 0 : *next++; ranges > 0; --ranges, next += 2) {
    if (value >= next[0] && value <= next[1]) return true;
  }
  for (; next != numbers.end(); ++next) {
    if (*next == value || (!parameters[index].byPosition && *next >= kFirstTensorCode)) return true;
  }
  return false;
}

constexpr bool Contains(std::initializer_list<bool> list, bool wanted) {
  for (const bool each : list) {
    if (each == wanted) return true;
  }
  return false;
}

}  // namespace ascend_sim::tpl

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE ::ascend_sim::tpl::kRanges
#define ASCENDC_TPL_UI_LIST ::ascend_sim::tpl::kList
#define ASCENDC_TPL_UI_MIX ::ascend_sim::tpl::kRangesAndList
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_INPUT(index) (::ascend_sim::tpl::kFirstTensorCode + (index))
#define ASCENDC_TPL_OUTPUT(index) ((9 * ::ascend_sim::tpl::kFirstTensorCode) + (index))

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
  static constexpr ::ascend_sim::tpl::Parameter kAscendSimTemplate[] = {__VA_ARGS__}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::ascend_sim::tpl::TypeParameter(#name)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::ascend_sim::tpl::ValueParameter(#name, 8)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::ascend_sim::tpl::ValueParameter(#name, 8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::ascend_sim::tpl::ValueParameter(#name, 8)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::ascend_sim::tpl::ValueParameter(#name, 1)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::ascend_sim::tpl::ValueParameter(#name, bits, {__VA_ARGS__})

// Lists the instances that CANN builds ahead of time. Here each is built when a key first asks for it. For a whole
// operator the loader defines ASCEND_SIM_SELECTED_KEY, and turns the failure of this assertion into a fault.
#ifdef ASCEND_SIM_SELECTED_KEY
#define ASCENDC_TPL_SEL(...) \
  static_assert(::ascend_sim::tpl::Contains({__VA_ARGS__}, true), "ASCENDC_TPL_SEL does not select the tiling key")
#else
#define ASCENDC_TPL_SEL(...)
#endif
#define ASCENDC_TPL_ARGS_SEL(...) !::ascend_sim::tpl::Contains({__VA_ARGS__}, false)
#define ASCEND_SIM_TPL_HAS(name, ...) \
  ::ascend_sim::tpl::Has(kAscendSimTemplate, ASCEND_SIM_SELECTED_KEY, name, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ASCEND_SIM_TPL_HAS(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
// These describe an instance, and are no part of its key.
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) true
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) true
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) true

#define GET_TPL_TILING_KEY(...) ::ascend_sim::tpl::Pack(kAscendSimTemplate, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
