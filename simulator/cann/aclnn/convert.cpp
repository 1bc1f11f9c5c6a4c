#include "cann/aclnn/convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascend_sim/operator.h"
#include "ascend_sim/small_floats.h"
#include "cann/acl/status.h"

namespace ascend_sim::aclnn {
namespace {

// The table of element types spells these two as Ascend C does.
using half = Half;            // NOLINT(readability-identifier-naming)
using bfloat16_t = Bfloat16;  // NOLINT(readability-identifier-naming)

// Calls visit with a null pointer to the C++ type.
template <class Visit>
void WithType(ge::DataType type, const Visit& visit) {
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, cann, code, ...) \
  if (type == (code)) return visit(static_cast<std::add_pointer_t<ascendC>>(nullptr));
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
  throw Refusal(kInvalidArgument, "a conversion to or from " + Name(type) + " is not simulated");
}

template <class T>
constexpr bool kIsSmallFloat = kIsAny<T, Half, Bfloat16>;

// The type that holds every value of T.
template <class T>
using Wide = std::conditional_t<std::is_same_v<T, uint64_t>, uint64_t,
                                std::conditional_t<std::is_integral_v<T>, int64_t, double>>;

template <class To, class From>
To Narrow(From value) {
  if constexpr (kIsSmallFloat<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_same_v<From, double> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    // C++ does not define the result for a value that the integer type cannot hold.
    if (std::fabs(value) < 0x1p63) return static_cast<To>(static_cast<int64_t>(value));
    return static_cast<To>(std::is_unsigned_v<To> && value > 0 && value < 0x1p64 ? static_cast<uint64_t>(value)
                                                                                 : uint64_t{1} << 63U);
  } else {
    return static_cast<To>(value);
  }
}

template <class From>
void Store(const From* values, size_t count, ge::DataType type, char* target) {
  WithType(type, [&](auto* none) {
    using To = std::remove_pointer_t<decltype(none)>;
    for (size_t i = 0; i < count; ++i) {
      const To value = Narrow<To>(values[i]);
      std::memcpy(target + (i * sizeof(To)), &value, sizeof(To));
    }
  });
}

}  // namespace

bool IsConvertible(ge::DataType type) {
  return std::any_of(std::begin(kTypeInfo), std::end(kTypeInfo),
                     [&](const auto& info) { return info.cannCode == type; });
}

void ConvertElements(ge::DataType from, const void* source, ge::DataType to, void* target, size_t count) {
  WithType(from, [&](auto* none) {
    using Declared = std::remove_pointer_t<decltype(none)>;
    constexpr bool kIsBool = std::is_same_v<Declared, bool>;  // Its byte may hold any value.
    constexpr size_t kChunk = 1024;
    std::conditional_t<kIsBool, uint8_t, Declared> loaded[kChunk];
    Wide<Declared> wide[kChunk];
    for (size_t done = 0; done < count; done += kChunk) {
      const size_t length = std::min(kChunk, count - done);
      std::memcpy(loaded, static_cast<const char*>(source) + (done * sizeof(Declared)), length * sizeof(Declared));
      std::transform(loaded, loaded + length, wide, [](auto value) { return static_cast<Declared>(value); });
      Store(wide, length, to, static_cast<char*>(target) + (done * ge::GetSizeByDataType(to)));
    }
  });
}

}  // namespace ascend_sim::aclnn
