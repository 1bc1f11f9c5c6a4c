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
#include "graph/operator.h"
#include "graph/operator_reg.h"

namespace ascend_sim {

// An operator's TilingParse, with the functions that make and destroy its compile info.
struct TilingParse {
  ge::graphStatus (*parse)(gert::TilingParseContext*);
  void* (*create)();
  void (*destroy)(void*);
};

}  // namespace ascend_sim

namespace optiling {

// Registers a callback that only a graph calls.
struct OpCheckFuncHelper {
  template <class... Arguments>
  explicit OpCheckFuncHelper(const Arguments&... /*arguments*/) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class DependScope : uint32_t { ALL = 0, TILING = 1 };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <class T>
  ScalarVar(ScalarType /*type*/, T number) : value(static_cast<double>(number)) {}

  double value;
};

// Gives the declaration of that name, and adds it if there is none. A deque keeps references valid as it grows.
template <class T>
T& Declare(std::deque<T>& declared, const char* name) {
  for (T& item : declared) {
    if (item.Spec().name == name) return item;
  }
  declared.emplace_back(name);
  return declared.back();
}

// Position i in the lists of all inputs and outputs is one supported combination. Each entry of a DataTypeList or a
// FormatList goes with every such combination.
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
    std::vector<ge::DataType> typeList;
    std::vector<ge::Format> formatList;
    std::string typeOf, formatOf, shapeOf;    // the inputs that it follows, if any
    std::vector<double> initialValues;        // what an output is filled with: one value, or one for each combination
    bool computedShape = false;               // The kernel writes this output's shape.
    bool scalar = false, scalarList = false;  // An aclnn function takes this input as numbers on the host.
    uint32_t version = 0;                     // of the first aclnn function that has this parameter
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
  OpParamDef& DataTypeList(std::vector<ge::DataType> types) { return Set(fields_.typeList, std::move(types)); }
  OpParamDef& FormatList(std::vector<ge::Format> formats) { return Set(fields_.formatList, std::move(formats)); }
  OpParamDef& To(ge::DataType type) { return DataTypeList({type}); }
  OpParamDef& To(const char* input) { return Follow(input, FollowType::DTYPE); }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) fields_.typeOf = input;
    if (what == FollowType::ALL || what == FollowType::FORMAT) fields_.formatOf = input;
    if (what == FollowType::ALL || what == FollowType::SHAPE) fields_.shapeOf = input;
    return *this;
  }
  OpParamDef& OutputShapeDependOnCompute() { return Set(fields_.computedShape, true); }
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value) { return Set(fields_.initialValues, {value.value}); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
    fields_.initialValues.clear();
    for (const ScalarVar& value : values) fields_.initialValues.push_back(value.value);
    return *this;
  }

  OpParamDef& Scalar() { return Set(fields_.scalar, true); }
  OpParamDef& ScalarList() { return Set(fields_.scalarList, true); }
  OpParamDef& Version(uint32_t version) { return Set(fields_.version, version); }

  // These have no effect here.
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& Comment(const char* /*text*/) { return *this; }

  const Fields& Spec() const { return fields_; }
  Fields& Spec() { return fields_; }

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
    uint32_t version = 0;         // of the first aclnn function that has this parameter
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
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) { return Set(values); }
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) { return Set(values); }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) { return Set(values); }
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {}) { return Set(values); }
  OpAttrDef& Version(uint32_t version) {
    fields_.version = version;
    return *this;
  }
  OpAttrDef& Comment(const char* /*text*/) { return *this; }

  const Fields& Spec() const { return fields_; }
  Fields& Spec() { return fields_; }

 private:
  template <class T>
  OpAttrDef& Set(const T& value) {
    fields_.value = ascend_sim::Attribute(value);
    return *this;
  }

  Fields fields_;
};

class OpAICoreConfig {
 public:
  using Fields = std::map<std::string, std::string>;  // by the keys of CANN's .ini files

  OpAICoreConfig() = default;
  // The default settings, which are the same for every family of chips.
  explicit OpAICoreConfig(const char* /*family*/) {
    DynamicCompileStaticFlag(true).DynamicFormatFlag(true).DynamicRankSupportFlag(true);
    DynamicShapeSupportFlag(true).NeedCheckSupportFlag(false).PrecisionReduceFlag(true);
  }

  // These override the operator's own declarations on this family of chips.
  OpParamDef& Input(const char* name) { return Declare(inputs_, name); }
  OpParamDef& Output(const char* name) { return Declare(outputs_, name); }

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
  const std::deque<OpParamDef>& Inputs() const { return inputs_; }
  const std::deque<OpParamDef>& Outputs() const { return outputs_; }

 private:
  OpAICoreConfig& Flag(const char* key, bool flag) { return ExtendCfgInfo(key, flag ? "true" : "false"); }

  Fields fields_;
  std::deque<OpParamDef> inputs_;
  std::deque<OpParamDef> outputs_;
};

class OpAICoreDef {
 public:
  struct Fields {
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    std::map<std::string, OpAICoreConfig> configs;  // by family of chips
    std::string family;                             // whose config is in use; if it is empty, any one is
    ascend_sim::TilingParse parse = {};
    size_t tilingCapacity = 0;  // if the tiling data may need more than the usual
    bool launchesWhenEmpty = false;
  };

  OpAICoreDef& SetTiling(ge::graphStatus (*tiling)(gert::TilingContext*)) {
    fields_.tiling = tiling;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config) {
    fields_.configs[soc] = config;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc) { return AddConfig(soc, OpAICoreConfig(soc)); }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
    fields_.launchesWhenEmpty = launches;
    return *this;
  }

  // Only a graph calls these.
  using GraphCallback = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
  OpAICoreDef& SetCheckSupport(GraphCallback /*callback*/) { return *this; }
  OpAICoreDef& SetOpSelectFormat(GraphCallback /*callback*/) { return *this; }
  OpAICoreDef& SetOpSupportInfo(GraphCallback /*callback*/) { return *this; }
  OpAICoreDef& SetOpSpecInfo(GraphCallback /*callback*/) { return *this; }
  GraphCallback GetCheckSupport() const { return nullptr; }
  GraphCallback GetOpSelectFormat() const { return nullptr; }

  const Fields& Spec() const { return fields_; }
  Fields& Spec() { return fields_; }

 private:
  Fields fields_;
};

class OpDef {
 public:
  struct Fields {
    std::string type;
    std::deque<OpParamDef> inputs;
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

  // These affect only what CANN generates from the definition.
  OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }
  OpDef& FormatMatchMode(FormatCheckOption /*option*/) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  const Fields& Spec() const { return fields_; }
  Fields& Spec() { return fields_; }

 private:
  Fields fields_;
};

}  // namespace ops
