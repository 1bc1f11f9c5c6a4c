// Writes the sources that CANN's build would generate from the operators' definitions, for the simulator's build.
//
//   usage: generator OUTPUT_FOLDER ENTRY_FILE...
//
// This program is linked with op_host/, whose OP_ADD lines give it the definitions. It writes:
//   <entry>.cpp                a copy of the kernel's entry for each combination of types
//   include/aclnn_<entry>.h    the declarations of the operator's aclnn functions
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

#include "ascend_sim/aclnn_source.h"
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

void Generate(const fs::path& folder, const std::vector<fs::path>& entryFiles) {
  std::ostringstream aclnn;
  for (const fs::path& file : entryFiles) {
    const std::string entry = file.stem().string();
    const auto found = Definitions().extract(entry);
    if (found.empty()) throw std::runtime_error("no row in op_host/operators.cpp has the entry " + entry);
    const Definition& definition = found.mapped();
    WriteFile(folder / (entry + ".cpp"), KernelCopies(definition, file));
    const ascend_sim::AclnnSource source =
        ascend_sim::WriteAclnn(definition, definition.type + "Custom", "PrepareAclnn");
    for (const auto& [name, text] : source.headers) WriteFile(folder / "include" / name, text);
    aclnn << source.definitions;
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
