// Tiling data that is declared field by field. CANN's build writes the matching struct for the kernel. Here each class
// describes that struct, and `ar.sim.load_op` hands the text to the kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "register/op_impl_registry.h"

namespace optiling {

// Holds the bytes of the kernel's struct. A field is aligned to its type's size, and a struct to 8 bytes.
class ASCEND_SIM_API TilingDef {
 public:
  TilingDef(const TilingDef& other);
  TilingDef& operator=(const TilingDef& other);
  ~TilingDef();

  const char* GetTilingClassName() const { return name_; }
  size_t GetDataSize() const;
  // It writes nothing if the capacity is too small.
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From now on the fields are stored in this buffer.
  void SetDataPtr(void* buffer);

  // The simulator's own; CANN has no such call. It adds the structs that are not in the list yet.
  void Describe(ascend_sim::TilingStructs& structs) const;

 protected:
  explicit TilingDef(const char* name);

  // These two add a field, and return its offset. `count` is 0 for a field that is not an array.
  size_t AddField(const char* type, const char* name, size_t bytes, size_t count);
  template <class T>
  size_t AddStruct(const char* type, const char* name, const T& member) {
    if constexpr (std::is_base_of_v<TilingDef, T>) {
      return AddMember(member.name_, name, static_cast<const TilingDef*>(&member), member.GetDataSize(), false);
    } else {
      return AddMember(type, name, &member, sizeof(T), true);
    }
  }
  void* At(size_t offset) const;

 private:
  struct Field {
    const char* type;
    const char* name;
    size_t count;
    size_t offset;
    ptrdiff_t member;   // for a struct, the distance from this object to the struct's; otherwise 0
    size_t plainBytes;  // for a struct of the high-level API, which is not a TilingDef, its size; otherwise 0

    bool IsTilingDef() const { return member != 0 && plainBytes == 0; }
  };

  size_t AddMember(const char* type, const char* name, const void* member, size_t bytes, bool plain);

  void SavePlainStructs(void* buffer) const;
  TilingDef& Member(const Field& field) const;

  const char* name_;
  std::vector<Field> fields_;
  std::vector<uint64_t> words_;
  size_t bytes_ = 0;
  void* buffer_ = nullptr;
};

}  // namespace optiling

namespace ascend_sim {

template <class Class>
void DescribeTiling(TilingStructs& structs) {
  Class().Describe(structs);
}

}  // namespace ascend_sim

#define BEGIN_TILING_DATA_DEF(Class)                                                                                   \
  class Class : public ::optiling::TilingDef {                                                                         \
    static inline const bool kAdded = ::ascend_sim::OwnLibrary().AddTilingStruct(::ascend_sim::DescribeTiling<Class>); \
                                                                                                                       \
   public:                                                                                                             \
    Class() : TilingDef(#Class) {}                                                                                     \
    explicit Class(void* buffer) : Class() { SetDataPtr(buffer); }

#define TILING_DATA_FIELD_DEF(Type, name)                                         \
  void set_##name(Type value) { *static_cast<Type*>(At(name##Offset_)) = value; } \
  Type get_##name() const { return *static_cast<Type*>(At(name##Offset_)); }      \
  size_t name##Offset_ = AddField(#Type, #name, sizeof(Type), 0);

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                  \
  void set_##name(const Type* values) { std::memmove(get_##name(), values, (count) * sizeof(Type)); } \
  Type* get_##name() const { return static_cast<Type*>(At(name##Offset_)); }                          \
  size_t name##Offset_ = AddField(#Type, #name, sizeof(Type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  Type name;                                     \
  size_t name##Offset_ = AddStruct(#Type, #name, name);

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(Op, Class) \
  ASCEND_SIM_REGISTRATION = ::ascend_sim::OwnLibrary().UseTilingStruct(#Op, #Class);
