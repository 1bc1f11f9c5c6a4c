// The elements are converted in chunks. A 16-bit float is first converted to float32, or last from float32.
#include "ascend_sim/convert_elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascend_sim/operator.h"
#include "executor/simd/routines.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kLanes = 64;
constexpr uint32_t kChunkElements = 16 * kLanes;

struct alignas(kOverreadBytes) Chunk {
  template <class T>
  T* As() {
    return reinterpret_cast<T*>(bytes);
  }

  uint8_t bytes[(kChunkElements * sizeof(uint64_t)) + kOverreadBytes] = {};
};

const TypeInfo* FindInfo(ge::DataType type) {
  return std::find_if(std::begin(kTypeInfo), std::end(kTypeInfo), [&](auto& info) { return info.cannCode == type; });
}

Type ToType(ge::DataType type) {
  if (!IsConvertible(type)) throw std::invalid_argument("a conversion to or from " + Name(type) + " is not simulated");
  return static_cast<Type>(FindInfo(type) - kTypeInfo);
}

Type WithoutSmallFloats(Type type) { return type == Type::kHalf || type == Type::kBfloat16 ? Type::kFloat : type; }

// Between float32 and a 16-bit float, with the executor's routine.
void CastFloats(Type from, Chunk& source, Type to, Chunk& target) {
  const auto rows = [](Chunk& chunk, Type type) {
    return View{chunk.bytes, ptrdiff_t{kLanes} * SizeOf(type), kBlockBytes, chunk.bytes, 0};
  };
  const auto mode = static_cast<uint8_t>(AscendC::RoundMode::CAST_RINT);
  ActiveRoutines().casts[static_cast<int>(to)][static_cast<int>(from)](
      {rows(target, to), {rows(source, from)}, kChunkElements / kLanes, kLanes, UINT64_MAX, 0, mode, false});
}

// Calls visit with a zero of the C++ type. The table spells two types that never get here, so they stand for float.
template <class Visit>
void WithType(Type type, const Visit& visit) {
  using half = float;        // NOLINT(readability-identifier-naming)
  using bfloat16_t = float;  // NOLINT(readability-identifier-naming)
#define ASCEND_SIM_ROW(enumerator, numpy, ascendC, ...) \
  if (type == Type::enumerator) return visit(static_cast<ascendC>(0));
  ASCEND_SIM_ELEMENT_TYPES(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
}

template <class To, class From>
To ConvertOne(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    // C++ does not define the result for a value that the integer type cannot hold.
    if (std::fabs(value) < 0x1p63) return static_cast<To>(static_cast<int64_t>(value));
    const bool fits = std::is_unsigned_v<To> && value > 0 && value < 0x1p64;
    return static_cast<To>(fits ? static_cast<uint64_t>(value) : uint64_t{1} << 63U);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
  }
}

void CastOthers(Type from, Chunk& source, Type to, Chunk& target) {
  if (from == Type::kBool) {  // Its byte may hold any value.
    for (uint32_t i = 0; i < kChunkElements; ++i) source.bytes[i] = source.bytes[i] != 0 ? 1 : 0;
  }
  WithType(from, [&](auto fromZero) {
    WithType(to, [&](auto toZero) {
      using From = decltype(fromZero);
      using To = decltype(toZero);
      for (uint32_t i = 0; i < kChunkElements; ++i) target.As<To>()[i] = ConvertOne<To>(source.As<From>()[i]);
    });
  });
}

}  // namespace

bool IsConvertible(ge::DataType type) { return FindInfo(type) != std::end(kTypeInfo); }

void ConvertElements(ge::DataType from, const void* source, ge::DataType to, void* target, size_t count) {
  const Type steps[] = {ToType(from), WithoutSmallFloats(ToType(from)), WithoutSmallFloats(ToType(to)), ToType(to)};
  Chunk chunks[std::size(steps)];
  for (size_t done = 0; done < count; done += kChunkElements) {
    const size_t length = std::min<size_t>(kChunkElements, count - done);
    Chunk* current = chunks;
    std::memcpy(current->bytes, static_cast<const char*>(source) + (done * SizeOf(steps[0])),
                length * SizeOf(steps[0]));
    for (size_t step = 1; step < std::size(steps); ++step) {
      if (steps[step - 1] == steps[step]) continue;
      (step == 2 ? CastOthers : CastFloats)(steps[step - 1], *current, steps[step], chunks[step]);
      current = &chunks[step];
    }
    std::memcpy(static_cast<char*>(target) + (done * SizeOf(steps[3])), current->bytes, length * SizeOf(steps[3]));
  }
}

}  // namespace ascend_sim
