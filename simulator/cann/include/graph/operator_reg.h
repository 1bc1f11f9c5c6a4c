// Operator prototypes: REG_OP(Type).INPUT(...).OUTPUT(...).ATTR(...).OP_END_FACTORY_REG(Type)
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "ascend_sim/api.h"
#include "exe_graph/runtime/runtime_attrs.h"
#include "graph/ge_error_codes.h"
#include "graph/types.h"

namespace ge {

// The element types that an input or output may have.
struct TensorType {
  explicit TensorType(DataType type) : types(1, type) {}
  TensorType(std::initializer_list<DataType> list) : types(list) {}

  static TensorType IndexNumberType() { return {DT_INT32, DT_INT64}; }
  static TensorType SignedDataType() { return {DT_INT8, DT_INT16, DT_INT32, DT_INT64}; }
  static TensorType UnsignedDataType() { return {DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64}; }
  static TensorType IntegerDataType() { return SignedDataType().With(UnsignedDataType()); }
  static TensorType FLOAT() { return {DT_FLOAT16, DT_BF16, DT_FLOAT}; }
  static TensorType FloatingDataType() { return {DT_FLOAT16, DT_FLOAT, DT_DOUBLE}; }
  static TensorType ComplexDataType() { return {DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128}; }
  static TensorType QuantifiedType() { return {DT_QINT8, DT_QUINT8, DT_QINT16, DT_QUINT16, DT_QINT32}; }
  static TensorType UnaryDataType() { return FLOAT().With({DT_DOUBLE}).With(ComplexDataType()); }
  static TensorType RealNumberType() { return FLOAT().With({DT_DOUBLE}).With(IntegerDataType()); }
  static TensorType NumberType() {
    return RealNumberType().With(ComplexDataType()).With({DT_QINT8, DT_QUINT8, DT_QINT32});
  }
  static TensorType OrdinaryType() { return RealNumberType().With(ComplexDataType()).With({DT_BOOL}); }
  static TensorType BasicType() { return NumberType().With({DT_QINT16, DT_QUINT16}); }
  static TensorType ALL() { return BasicType().With({DT_BOOL, DT_RESOURCE, DT_STRING}); }

  // The simulator's own; CANN has no such call.
  TensorType& With(const TensorType& more) {
    types.insert(types.end(), more.types.begin(), more.types.end());
    return *this;
  }

  std::vector<DataType> types;
};

}  // namespace ge

namespace ascend_sim {

// What a REG_OP chain declares.
struct Prototype {
  struct Parameter {
    std::string name;
    std::vector<ge::DataType> types;
  };
  struct Declared {
    std::string name;
    bool required;
    Attribute value;
  };

  // The C++ type of each kind of attribute.
  using Bool = bool;
  using Int = int64_t;
  using Type = int64_t;
  using Float = float;
  using String = const char*;
  using ListInt = std::vector<int64_t>;

  explicit Prototype(const char* name) : type(name) {}

  Prototype& Input(const char* name, const ge::TensorType& allowed) {
    inputs.push_back({name, allowed.types});
    return *this;
  }
  Prototype& Output(const char* name, const ge::TensorType& allowed) {
    outputs.push_back({name, allowed.types});
    return *this;
  }
  template <class T>
  Prototype& Attr(const char* name, bool required, T value = T()) {
    attributes.push_back({name, required, Attribute(std::move(value))});
    return *this;
  }

  // Returns true, so that it can initialise a static variable.
  ASCEND_SIM_API bool Register() const;

  std::string type;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Declared> attributes;
};

}  // namespace ascend_sim

#define REG_OP(Type) static const bool kDeclared##Type = ::ascend_sim::Prototype(#Type)
#define INPUT(name, types) Input(#name, types)
#define OPTIONAL_INPUT(name, types) Input(#name, types)
#define OUTPUT(name, types) Output(#name, types)
#define ATTR(name, Kind, ...) Attr<::ascend_sim::Prototype::Kind>(#name, false, __VA_ARGS__)
#define REQUIRED_ATTR(name, Kind) Attr<::ascend_sim::Prototype::Kind>(#name, true)
#define OP_END_FACTORY_REG(Type) Register();
