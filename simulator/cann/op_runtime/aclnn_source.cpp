// The build's generator compiles this file too, so it uses nothing else of the simulator's library.
#include "ascend_sim/aclnn_source.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>
#include <vector>

namespace ascend_sim {
namespace {

using Tensor = ops::OpParamDef::Fields;

struct FunctionParameter {
  std::string type;
  std::string name;
  uint32_t version;
};

// keep_dims becomes keepDims.
std::string CamelCase(std::string name) {
  for (size_t at = name.find('_'); at != std::string::npos; at = name.find('_')) {
    name.erase(at, 1);
    if (at < name.size()) name[at] = static_cast<char>(std::toupper(name[at]));
  }
  if (!name.empty()) name[0] = static_cast<char>(std::tolower(name[0]));
  return name;
}

bool Has(const std::deque<ops::OpParamDef>& tensors, const std::string& name) {
  return std::any_of(tensors.begin(), tensors.end(), [&](const auto& each) { return each.Spec().name == name; });
}

std::string TensorType(const Tensor& tensor, bool isConst) {
  if (tensor.scalar) return "const aclScalar*";
  if (tensor.scalarList) return "const aclScalarList*";
  return std::string(isConst ? "const " : "") + (tensor.option == ops::DYNAMIC ? "aclTensorList*" : "aclTensor*");
}

std::string ArrayType(const Tensor& input) {
  const std::vector<ge::DataType>& types = input.types.empty() ? input.typeList : input.types;
  const ge::DataType type = types.empty() ? ge::DT_INT64 : types.front();
  if (type == ge::DT_FLOAT) return "const aclFloatArray*";
  return type == ge::DT_BOOL ? "const aclBoolArray*" : "const aclIntArray*";
}

FunctionParameter AttributeParameter(const ops::OpAttrDef::Fields& attribute, const std::string& type) {
  static const char* const kTypes[] = {
      "bool", "int64_t", "double", "char*", "const aclIntArray*", "const aclFloatArray*", "const aclBoolArray*"};
  if (attribute.value.kind == Attribute::kListListInt) {
    throw std::invalid_argument("the attribute " + attribute.name + " of " + type +
                                " is a ListListInt, which no aclnn function can take");
  }
  const bool mayBeNull = !attribute.required && attribute.value.kind >= Attribute::kString;
  return {kTypes[attribute.value.kind], CamelCase(attribute.name) + (mayBeNull ? "Optional" : ""), attribute.version};
}

// With `arrays`, an input that is declared ValueDepend is an array on the host.
std::vector<FunctionParameter> Parameters(const ops::OpDef::Fields& definition, bool arrays) {
  const bool isConst = std::none_of(definition.outputs.begin(), definition.outputs.end(),
                                    [](const auto& output) { return output.Spec().computedShape; });
  const auto optional = [](const Tensor& tensor) { return tensor.option == ops::OPTIONAL ? "Optional" : ""; };
  std::vector<FunctionParameter> parameters;
  for (const ops::OpParamDef& declared : definition.inputs) {
    const Tensor& input = declared.Spec();
    const bool isOutput = Has(definition.outputs, input.name);
    const bool isArray = arrays && input.valueDepend != ops::IGNORE;
    parameters.push_back({isArray ? ArrayType(input) : TensorType(input, isConst && !isOutput),
                          CamelCase(input.name) + (isOutput ? "Ref" : optional(input)), input.version});
  }
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    parameters.push_back(AttributeParameter(attribute.Spec(), definition.type));
  }
  for (const ops::OpParamDef& declared : definition.outputs) {
    const Tensor& output = declared.Spec();
    if (Has(definition.inputs, output.name)) continue;
    const std::string name = definition.outputs.size() == 1 ? "out" : CamelCase(output.name) + "Out";
    parameters.push_back({TensorType(output, isConst), name + optional(output), output.version});
  }
  return parameters;
}

// The functions of one version of an operator.
class Functions {
 public:
  Functions(const std::string& type, const std::string& name, uint32_t version)
      : type_('"' + type + '"'),
        name_("aclnn" + name + (version == 0 ? "" : "V" + std::to_string(version))),
        version_(version) {}

  // The definition numbers its parameters, because a definition's names may be keywords of C++.
  void AddFirstPhase(const char* variant, const std::vector<FunctionParameter>& parameters,
                     const std::string& prepare) {
    std::string declared;
    std::string numbered;
    std::string arguments;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].version > version_) {
        arguments += "{}, ";
        continue;
      }
      declared += parameters[i].type + " " + parameters[i].name + ", ";
      numbered += parameters[i].type + " argument" + std::to_string(i) + ", ";
      arguments += "argument" + std::to_string(i) + ", ";
    }
    const std::string start = name_ + variant + "GetWorkspaceSize(";
    const char* end = "uint64_t* workspaceSize, aclOpExecutor** executor)";
    Add(start + declared + end, start + numbered + end,
        prepare + "(" + type_ + ", {" + arguments + "}, workspaceSize, executor)");
  }

  void AddSecondPhase() {
    const std::string head =
        name_ + "(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)";
    Add(head, head, "LaunchAclnn(" + type_ + ", workspace, workspaceSize, executor, stream)");
  }

  std::string declarations;
  std::string definitions;

 private:
  void Add(const std::string& declaration, const std::string& head, const std::string& call) {
    declarations += "ACL_FUNC_VISIBILITY aclnnStatus " + declaration + ";\n";
    definitions +=
        "extern \"C\" ACL_FUNC_VISIBILITY aclnnStatus " + head + " {\n  return ascend_sim::" + call + ";\n}\n";
  }

  std::string type_;  // in quotes
  std::string name_;
  uint32_t version_;
};

}  // namespace

std::string SnakeCase(const std::string& type) {
  const auto upper = [&](size_t i) { return std::isupper(static_cast<unsigned char>(type[i])) != 0; };
  const auto lower = [&](size_t i) { return std::islower(static_cast<unsigned char>(type[i])) != 0; };
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool startsWord = i > 0 && upper(i) && type[i - 1] != '_' && (!upper(i - 1) || lower(i + 1));
    if (startsWord) name += '_';
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(type[i])));
  }
  return name;
}

AclnnSource WriteAclnn(const ops::OpDef::Fields& definition, const std::string& name, const std::string& prepare) {
  const std::vector<FunctionParameter> parameters = Parameters(definition, /*arrays=*/true);
  const bool hasArrays = std::any_of(definition.inputs.begin(), definition.inputs.end(),
                                     [](const auto& input) { return input.Spec().valueDepend != ops::IGNORE; });
  std::set<uint32_t> versions = {0};
  for (const FunctionParameter& parameter : parameters) versions.insert(parameter.version);

  // One file may hold the definitions of several operators.
  AclnnSource source{{}, "#include \"ascend_sim/aclnn.h\"  // NOLINT(readability-duplicate-include)\n"};
  for (const uint32_t version : versions) {
    Functions functions(definition.type, name, version);
    functions.AddFirstPhase("", parameters, prepare);
    if (hasArrays) functions.AddFirstPhase("Tensor", Parameters(definition, /*arrays=*/false), prepare);
    functions.AddSecondPhase();
    source.definitions += functions.definitions;
    source.headers["aclnn_" + SnakeCase(name) + (version == 0 ? "" : "_v" + std::to_string(version)) + ".h"] =
        "// Stands in for the header that CANN generates for " + name +
        ".\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\nextern \"C\" {\n\n" + functions.declarations +
        "\n}  // extern \"C\"\n";
  }
  return source;
}

}  // namespace ascend_sim
