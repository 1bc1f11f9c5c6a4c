// An operator's definition. The setters are CANN's. Each class keeps what it is told in a plain struct, which only the
// simulator reads, through Spec().
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/operator_reg.h"

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class DependScope : uint32_t { ALL = 0, TILING = 1 };

// Position i in the lists of all inputs and outputs is one supported combination.
class OpParamDef {
 public:
  struct Fields {
    std::string name;
    Option option = REQUIRED;
    Option valueDepend = IGNORE;
    bool autoContiguous = false;
    std::vector<ge::DataType> types;
    std::vector<ge::DataType> binaryTypes;  // the types whose compiled kernels serve `types`; empty for the same
    std::vector<ge::Format> formats;
    std::vector<ge::Format> unknownShapeFormats;
  };

  explicit OpParamDef(const char* name) { fields_.name = name; }

  OpParamDef& ParamType(Option option) { return Set(fields_.option, option); }
  OpParamDef& DataType(std::vector<ge::DataType> types) { return Set(fields_.types, std::move(types)); }
  OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType> types) {
    return Set(fields_.binaryTypes, std::move(types));
  }
  OpParamDef& Format(std::vector<ge::Format> formats) { return Set(fields_.formats, std::move(formats)); }
  OpParamDef& UnknownShapeFormat(std::vector<ge::Format> formats) {
    return Set(fields_.unknownShapeFormats, std::move(formats));
  }
  OpParamDef& ValueDepend(Option option, DependScope /*scope*/ = DependScope::ALL) {
    return Set(fields_.valueDepend, option);
  }
  OpParamDef& AutoContiguous() { return Set(fields_.autoContiguous, true); }

  const Fields& Spec() const { return fields_; }

 private:
  template <class T>
  OpParamDef& Set(T& member, T value) {
    member = std::move(value);
    return *this;
  }

  Fields fields_;
};

class OpAttrDef {
 public:
  struct Fields {
    std::string name;
    bool required = true;
    ascend_sim::Attribute value;  // has the attribute's kind, and is its default unless it is required
  };

  explicit OpAttrDef(const char* name) { fields_.name = name; }

  OpAttrDef& AttrType(Option option) {
    fields_.required = option != OPTIONAL;
    return *this;
  }
  OpAttrDef& Bool(bool value = false) { return Set(value); }
  OpAttrDef& Int(int64_t value = 0) { return Set(value); }
  OpAttrDef& Float(float value = 0) { return Set(value); }
  OpAttrDef& String(const char* value = "") { return Set(value); }
  OpAttrDef& ListInt(std::vector<int64_t> values = {}) { return Set(std::move(values)); }

  const Fields& Spec() const { return fields_; }

 private:
  template <class T>
  OpAttrDef& Set(T value) {
    fields_.value = ascend_sim::Attribute(std::move(value));
    return *this;
  }

  Fields fields_;
};

class OpAICoreConfig {
 public:
  using Fields = std::map<std::string, std::string>;  // by the keys of CANN's .ini files

  OpAICoreConfig& DynamicCompileStaticFlag(bool flag) { return Flag("dynamicCompileStatic.flag", flag); }
  OpAICoreConfig& DynamicFormatFlag(bool flag) { return Flag("dynamicFormat.flag", flag); }
  OpAICoreConfig& DynamicRankSupportFlag(bool flag) { return Flag("dynamicRankSupport.flag", flag); }
  OpAICoreConfig& DynamicShapeSupportFlag(bool flag) { return Flag("dynamicShapeSupport.flag", flag); }
  OpAICoreConfig& NeedCheckSupportFlag(bool flag) { return Flag("needCheckSupport.flag", flag); }
  OpAICoreConfig& PrecisionReduceFlag(bool flag) { return Flag("precision_reduce.flag", flag); }
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    fields_[key] = value;
    return *this;
  }

  const Fields& Spec() const { return fields_; }

 private:
  OpAICoreConfig& Flag(const char* key, bool flag) { return ExtendCfgInfo(key, flag ? "true" : "false"); }

  Fields fields_;
};

class OpAICoreDef {
 public:
  struct Fields {
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    std::map<std::string, OpAICoreConfig> configs;  // by family of chips
  };

  OpAICoreDef& SetTiling(ge::graphStatus (*tiling)(gert::TilingContext*)) {
    fields_.tiling = tiling;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, OpAICoreConfig& config) {
    fields_.configs[soc] = config;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc) {
    OpAICoreConfig config;
    config.DynamicCompileStaticFlag(true).DynamicFormatFlag(true).DynamicRankSupportFlag(true);
    return AddConfig(soc, config.DynamicShapeSupportFlag(true).NeedCheckSupportFlag(false).PrecisionReduceFlag(true));
  }

  const Fields& Spec() const { return fields_; }

 private:
  Fields fields_;
};

class OpDef {
 public:
  struct Fields {
    std::string type;
    std::deque<OpParamDef> inputs;  // deques, so that a reference survives the next declaration
    std::deque<OpParamDef> outputs;
    std::deque<OpAttrDef> attributes;
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferShapeRange)(gert::InferShapeRangeContext*) = nullptr;
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
    OpAICoreDef core;
  };

  explicit OpDef(const char* type) { fields_.type = type; }

  OpParamDef& Input(const char* name) { return Declare(fields_.inputs, name); }
  OpParamDef& Output(const char* name) { return Declare(fields_.outputs, name); }
  OpAttrDef& Attr(const char* name) { return Declare(fields_.attributes, name); }
  OpAICoreDef& AICore() { return fields_.core; }

  OpDef& SetInferShape(ge::graphStatus (*infer)(gert::InferShapeContext*)) {
    fields_.inferShape = infer;
    return *this;
  }
  OpDef& SetInferShapeRange(ge::graphStatus (*infer)(gert::InferShapeRangeContext*)) {
    fields_.inferShapeRange = infer;
    return *this;
  }
  OpDef& SetInferDataType(ge::graphStatus (*infer)(gert::InferDataTypeContext*)) {
    fields_.inferDataType = infer;
    return *this;
  }

  const Fields& Spec() const { return fields_; }

 private:
  // A name that was declared before gives that declaration again.
  template <class T>
  static T& Declare(std::deque<T>& declared, const char* name) {
    for (T& item : declared) {
      if (item.Spec().name == name) return item;
    }
    declared.emplace_back(name);
    return declared.back();
  }

  Fields fields_;
};

}  // namespace ops
