// Writes the sources that CANN's build would generate from the operators' definitions, for the simulator's build.
//
//   usage: generator OUTPUT_FOLDER ENTRY_FILE...
//
// This program is linked with op_host/, whose OP_ADD lines give it the definitions. It writes:
//   <entry>.cpp                a copy of the kernel's entry for each combination of types
//   include/aclnn_<entry>.h    the declarations of the operator's two aclnn functions
//   aclnn.cpp                  the definitions of all aclnn functions
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "op_kernel/common/shared/element_info.h"
#include "register/op_def_registry.h"

namespace {

namespace fs = std::filesystem;
using Definition = ops::OpDef::Fields;

// The key is the name of the kernel's entry.
std::map<std::string, Definition>& Definitions() {
  static std::map<std::string, Definition> definitions;
  return definitions;
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// A file whose text has not changed keeps its time, so that the build does not compile it again.
void WriteFile(const fs::path& path, const std::string& body) {
  const std::string text = "// Generated from op_host/ by cmake/generator.cpp.\n" + body;
  if (ReadFile(path) == text) return;
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

struct TypeNames {
  const char* ascendC;  // such as half
  const char* cann;     // such as DT_FLOAT16
};

TypeNames NamesOf(ge::DataType type) {
#define ASCEND_REDUCE_NAMES(Type, code, kind, bytes) {ge::code, {#Type, #code}},
  static const std::map<ge::DataType, TypeNames> kNames = {ASCEND_REDUCE_ELEMENT_TYPES(ASCEND_REDUCE_NAMES)};
  return kNames.at(type);
}

std::string TypeMacro(std::string tensor) {
  for (char& letter : tensor) letter = static_cast<char>(std::toupper(letter));
  return "DTYPE_" + tensor;
}

// CANN compiles an entry once for each combination of types. Here all those copies are in one source file, so that they
// share their templates, and each copy gets a name of its own. Only the DTYPE_* macros that the entry uses make a copy.
std::string KernelCopies(const Definition& definition, const fs::path& entryFile) {
  const std::string entry = entryFile.stem().string();
  const std::string source = ReadFile(entryFile);
  std::vector<ops::OpParamDef::Fields> tensors;
  for (const auto* side : {&definition.inputs, &definition.outputs}) {
    for (const ops::OpParamDef& tensor : *side) {
      const std::regex macro("\\b" + TypeMacro(tensor.Spec().name) + "\\b");
      if (std::regex_search(source, macro)) tensors.push_back(tensor.Spec());
    }
  }

  std::ostringstream text;
  text << "#include \"ascend_sim/kernel_registry.h\"\n";
  std::set<std::string> copies;
  for (size_t combination = 0; combination < definition.inputs.front().Spec().types.size(); ++combination) {
    std::string copy = entry + "_for";
    std::ostringstream defines;
    std::ostringstream undefines;
    std::ostringstream types;
    for (const ops::OpParamDef::Fields& tensor : tensors) {
      const TypeNames names = NamesOf(tensor.types.at(combination));
      copy.append("_").append(names.cann);
      defines << "#define " << TypeMacro(tensor.name) << " " << names.ascendC << "\n";
      undefines << "#undef " << TypeMacro(tensor.name) << "\n";
      types << "{\"" << tensor.name << "\", ge::" << names.cann << "}, ";
    }
    if (!copies.insert(copy).second) continue;
    text << "\n"
         << defines.str() << "#define " << entry << "(...) " << copy << "(__VA_ARGS__)\n"
         << "#include \"op_kernel/" << entry << ".cpp\"  // NOLINT(bugprone-suspicious-include)\n"
         << "#undef " << entry << "\n"
         << undefines.str() << "static const bool k_" << copy << " = ascend_sim::RegisterKernel<" << copy << ">(\""
         << entry << "\", {" << types.str() << "});\n";
  }
  return text.str();
}

// keep_dims becomes keepDims.
std::string CamelCase(std::string name) {
  for (size_t at = name.find('_'); at != std::string::npos; at = name.find('_')) {
    name.erase(at, 1);
    if (at < name.size()) name[at] = static_cast<char>(std::toupper(name[at]));
  }
  return name;
}

// The two aclnn functions of an operator. The names and the types of their parameters follow CANN's rules.
class AclnnFunctions {
 public:
  explicit AclnnFunctions(const Definition& definition) : type_(definition.type) {
    for (const ops::OpParamDef& input : definition.inputs) {
      Add(input.Spec().valueDepend == ops::IGNORE ? "const aclTensor*" : "const aclIntArray*", input.Spec().name);
    }
    for (const ops::OpAttrDef& attribute : definition.attributes) {
      const ascend_sim::Attribute::Kind kind = attribute.Spec().value.kind;
      if (kind != ascend_sim::Attribute::kBool && kind != ascend_sim::Attribute::kInt) {
        throw std::runtime_error("the attribute " + attribute.Spec().name + " of " + type_ + " must be Bool or Int");
      }
      Add(kind == ascend_sim::Attribute::kBool ? "bool" : "int64_t", attribute.Spec().name);
    }
    for (const ops::OpParamDef& output : definition.outputs) {
      Add("const aclTensor*", definition.outputs.size() == 1 ? "out" : output.Spec().name + "_out");
    }
  }

  std::string Header() const {
    return "// It stands in for the header that CANN generates for " + type_ + "Custom.\n#pragma once\n\n" +
           "#include \"aclnn/acl_meta.h\"\n\nextern \"C\" {\n\nACL_FUNC_VISIBILITY " + FirstPhase() +
           ";\nACL_FUNC_VISIBILITY " + SecondPhase() + ";\n\n}  // extern \"C\"\n";
  }

  std::string Source() const {
    return FirstPhase() + " {\n  return ascend_sim::PrepareAclnn(\"" + type_ + "\", {" + arguments_ +
           "}, workspaceSize, executor);\n}\n" + SecondPhase() + " {\n  return ascend_sim::LaunchAclnn(\"" + type_ +
           "\", workspace, workspaceSize, executor, stream);\n}\n";
  }

 private:
  void Add(const std::string& type, const std::string& name) {
    parameters_ += type + " " + CamelCase(name) + ", ";
    arguments_ += CamelCase(name) + ", ";
  }

  std::string FirstPhase() const {
    return "aclnnStatus aclnn" + type_ + "CustomGetWorkspaceSize(" + parameters_ +
           "uint64_t* workspaceSize, aclOpExecutor** executor)";
  }

  std::string SecondPhase() const {
    return "aclnnStatus aclnn" + type_ +
           "Custom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)";
  }

  std::string type_;
  std::string parameters_;
  std::string arguments_;
};

void Generate(const fs::path& folder, const std::vector<fs::path>& entryFiles) {
  std::ostringstream aclnn;
  aclnn << "#include \"ascend_sim/aclnn.h\"\n";
  for (const fs::path& file : entryFiles) {
    const std::string entry = file.stem().string();
    const auto found = Definitions().extract(entry);
    if (found.empty()) throw std::runtime_error("no row in op_host/operators.cpp has the entry " + entry);
    const AclnnFunctions functions(found.mapped());
    WriteFile(folder / (entry + ".cpp"), KernelCopies(found.mapped(), file));
    WriteFile(folder / "include" / ("aclnn_" + entry + ".h"), functions.Header());
    aclnn << "\n#include \"aclnn_" << entry << ".h\"\n" << functions.Source();
  }
  if (!Definitions().empty()) throw std::runtime_error("op_kernel/" + Definitions().begin()->first + ".cpp is missing");
  WriteFile(folder / "aclnn.cpp", aclnn.str());
}

}  // namespace

// OP_ADD calls this. It replaces the simulator's function, so that the kernels need not wait for the simulator's build.
bool ascend_sim::RegisterOperator(const ops::OpDef& definition) {
  const ops::OpAICoreConfig& config = definition.Spec().core.Spec().configs.begin()->second;
  return Definitions().emplace(config.Spec().at("opInterface.value"), definition.Spec()).second;
}

int main(int count, char** arguments) {
  try {
    if (count < 2) throw std::runtime_error("usage: generator OUTPUT_FOLDER ENTRY_FILE...");
    Generate(arguments[1], {arguments + 2, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
  }
}
