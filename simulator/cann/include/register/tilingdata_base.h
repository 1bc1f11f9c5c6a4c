// Tiling data that is declared field by field. CANN's build writes the matching struct for the kernel; here each
// declaration adds its line of that struct as the library loads, and `ar.sim.load_op` hands the text to the kernel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "ascend_sim/host_library.h"

namespace ascend_sim {

inline bool DeclareTiling(const std::string& source) {
  HostLibrary::Own().tilingStructs += source;
  return true;
}

}  // namespace ascend_sim

// The class holds nothing but its fields, so its bytes are the struct's.
#define BEGIN_TILING_DATA_DEF(Class)                                                                 \
  class alignas(8) Class {                                                                           \
    static inline const bool kBegun = ::ascend_sim::DeclareTiling("struct alignas(8) " #Class " {"); \
                                                                                                     \
   public:                                                                                           \
    size_t GetDataSize() const { return sizeof(*this); }                                             \
    void SaveToBuffer(void* buffer, size_t capacity) const {                                         \
      std::memcpy(buffer, this, std::min(sizeof(*this), capacity));                                  \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                                                       \
  static inline const bool kDeclared_##name = ::ascend_sim::DeclareTiling(#Type " " #name ";"); \
  void set_##name(Type value) { name##_ = value; }                                              \
  Type get_##name() const { return name##_; }                                                   \
  Type name##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                      \
  static inline const bool kDeclared_##name =                                             \
      ::ascend_sim::DeclareTiling(#Type " " #name "[" + std::to_string(count) + "];");    \
  void set_##name(const Type* values) { std::memmove(name##_, values, sizeof(name##_)); } \
  Type* get_##name() { return name##_; }                                                  \
  Type name##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)                                                \
  static inline const bool kDeclared_##name = ::ascend_sim::DeclareTiling(#Type " " #name ";"); \
  Type name;

#define END_TILING_DATA_DEF                                              \
  static inline const bool kEnded = ::ascend_sim::DeclareTiling("};\n"); \
  }                                                                      \
  ;

#define REGISTER_TILING_DATA_CLASS(Op, Class) \
  static const bool kTilingOf##Op = ::ascend_sim::HostLibrary::Own().tilingTypes.emplace(#Op, #Class).second;
