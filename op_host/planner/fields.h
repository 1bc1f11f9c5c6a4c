// Goes through the fields that a tiling struct declares with TILING_FIELD, to add up its buffers or to list them.
#pragma once

#include <algorithm>
#include <cctype>
#include <type_traits>

#include "../../op_kernel/common/shared/tiling_field.h"
#include "plan.h"

namespace ascend_reduce {

// `Self` has a function Field for each type of field.
template <class Self>
struct FieldVisitor {
  // Visits the fields that stand on line `kLine` or earlier. The second overload ends the visit before the first field.
  template <class Struct, int kLine>
  auto Visit(const Struct& value, UpToLine<kLine> line) -> decltype(value.Accept(std::declval<Self&>(), line)) {
    value.Accept(static_cast<Self&>(*this), line);
  }
  template <class Struct>
  void Visit(const Struct& /*value*/, ...) {}

  template <class Struct>
  void VisitAll(const Struct& value) {
    Visit(value, UpToLine<kLastTilingLine>());
  }

 private:
  FieldVisitor() = default;
  friend Self;
};

struct BufferSum : FieldVisitor<BufferSum> {
  uint64_t bytes = 0;

  void Field(const char* /*name*/, BufferSize size, const char* /*meaning*/) { bytes += size.bytes; }
  void Field(const char* /*name*/, DoubleBufferSize size, const char* /*meaning*/) {
    bytes += uint64_t{2} * size.slotBytes;
  }
  template <class Other>
  void Field(const char* /*name*/, const Other& value, const char* /*meaning*/) {
    VisitAll(value);
  }
};

// What the kernel allocates for one pass.
template <class Pass>
uint64_t BufferBytes(const Pass& pass) {
  BufferSum sum;
  sum.VisitAll(pass);
  return sum.bytes;
}

class FieldList : public FieldVisitor<FieldList> {
 public:
  std::vector<ascend_reduce::Field> fields;

  void Field(const char* name, BufferSize size, const char* meaning) { Add(name, "_bytes", {size.bytes}, meaning); }
  void Field(const char* name, DoubleBufferSize size, const char* meaning) {
    Add(name, "_slot_bytes", {size.slotBytes}, meaning);
  }

  // Zeros at the end of an array are left out.
  template <size_t kSize>
  void Field(const char* name, const uint64_t (&array)[kSize], const char* meaning) {
    std::vector<int64_t> values(array, array + kSize);
    while (values.size() > 1 && values.back() == 0) values.pop_back();
    Add(name, "", values, meaning);
  }

  template <class Number>
  typename std::enable_if<std::is_scalar<Number>::value>::type Field(const char* name, Number value,
                                                                     const char* meaning) {
    Add(name, "", {static_cast<int64_t>(value)}, meaning);
  }

  // A struct that holds only zeros is not in use, and is left out.
  template <class Struct>
  typename std::enable_if<std::is_class<Struct>::value>::type Field(const char* name, const Struct& value,
                                                                    const char* /*meaning*/) {
    FieldList nested;
    nested.prefix_ = prefix_ + SnakeCase(name) + ".";
    nested.VisitAll(value);
    if (!nested.inUse_) return;
    fields.insert(fields.end(), nested.fields.begin(), nested.fields.end());
    inUse_ = true;
  }

 private:
  static std::string SnakeCase(const std::string& name) {
    std::string result;
    for (const char letter : name) {
      if (std::isupper(letter) != 0) result += '_';
      result += static_cast<char>(std::tolower(letter));
    }
    return result;
  }

  void Add(const char* name, const char* suffix, const std::vector<int64_t>& values, const char* meaning) {
    fields.push_back({prefix_ + SnakeCase(name) + suffix, values, meaning});
    inUse_ = inUse_ || values.back() != 0;
  }

  std::string prefix_;
  bool inUse_ = false;
};

template <class Tiling>
std::vector<Field> FieldsOf(const Tiling& tiling) {
  FieldList list;
  list.VisitAll(tiling);
  return list.fields;
}

}  // namespace ascend_reduce
