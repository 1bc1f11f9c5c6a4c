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
constexpr Parameter TypeParameter() { return {8}; }

constexpr Parameter ValueParameter(uint32_t bits, std::initializer_list<uint64_t> numbers = {}) {
  Parameter parameter{bits, numbers.size() > 0};
  for (const uint64_t number : numbers) parameter.numbers[parameter.count++] = number;
  return parameter;
}

template <size_t kCount, class... Values>
constexpr uint64_t Pack(const Parameter (&parameters)[kCount], Values... values) {
  const uint64_t given[] = {static_cast<uint64_t>(values)...};
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < kCount && i < sizeof...(values); shift += parameters[i++].bits) {
    const uint64_t code = parameters[i].Encode(given[i]);
    if (code == kInvalidKey || shift + parameters[i].bits > 64) return kInvalidKey;
    key |= code << shift;
  }
  return key;
}

// Not constexpr, so that reaching it stops the build with this name.
inline uint64_t TheTilingKeyHoldsAValueThatIsNotDeclared() { return kInvalidKey; }

constexpr uint64_t Unpack(const Parameter* parameters, size_t index, uint64_t key) {
  for (size_t i = 0; i < index; ++i) key >>= parameters[i].bits;
  const Parameter& parameter = parameters[index];
  const uint64_t code = parameter.bits < 64 ? key & ((uint64_t{1} << parameter.bits) - 1) : key;
  if (!parameter.byPosition) return code;
  return parameter.At(code) != kInvalidKey ? parameter.At(code) : TheTilingKeyHoldsAValueThatIsNotDeclared();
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
#define ASCENDC_TPL_MIX_AIV_1_0 4

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
  static constexpr ::ascend_sim::tpl::Parameter kAscendSimTemplate[] = {__VA_ARGS__}
#define ASCENDC_TPL_DATATYPE_DECL(...) ::ascend_sim::tpl::TypeParameter()
#define ASCENDC_TPL_DTYPE_DECL(...) ::ascend_sim::tpl::ValueParameter(8)
#define ASCENDC_TPL_FORMAT_DECL(...) ::ascend_sim::tpl::ValueParameter(8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...) ::ascend_sim::tpl::ValueParameter(8)
#define ASCENDC_TPL_BOOL_DECL(...) ::ascend_sim::tpl::ValueParameter(1)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::ascend_sim::tpl::ValueParameter(bits, {__VA_ARGS__})
// Lists the instances that CANN builds ahead of time. Here each is built when a key first asks for it.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::ascend_sim::tpl::Pack(kAscendSimTemplate, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
