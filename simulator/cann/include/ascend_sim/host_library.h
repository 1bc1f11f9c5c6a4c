// The storage behind CANN's registration macros, when they are used in a library of a user's op_host/ code. Each such
// library has its own copy.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "register/op_def.h"

namespace ascend_sim {

// What IMPL_OP_INFERSHAPE and IMPL_OP_OPTILING register separately from the operator's definition.
struct Callbacks {
  ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  TilingParse parse = {};
  std::vector<int32_t> hostInputs;       // the inputs whose values the callbacks read
  std::vector<int32_t> computedOutputs;  // the outputs whose shapes the kernel gives
  std::vector<std::pair<const char*, Attribute>> privateAttributes;
  std::map<std::string, ops::OpAICoreConfig (*)()> configs;  // by family of chips
};

// The names and the source text of structs, each after those that it contains.
using TilingStructs = std::vector<std::pair<std::string, std::string>>;

struct ASCEND_SIM_API HostLibrary {
  // Each function makes a definition. They run after the library has loaded, where a crash can be reported.
  std::map<std::string, ops::OpDef (*)()> definitions;
  std::map<std::string, Callbacks> callbacks;
  // Each function adds a struct of BEGIN_TILING_DATA_DEF, as the kernel needs it.
  std::vector<void (*)(TilingStructs&)> tilingStructs;
  // The struct of an operator's type, or of a type with a tiling key, such as "Scale_2".
  std::map<std::string, std::string> tilingTypes;

  // Nearly all the work is done in these functions, so that each file of a user compiles quickly.
  HostLibrary();
  ~HostLibrary();
  bool Define(const char* type, ops::OpDef (*make)());
  Callbacks& CallbacksOf(const char* type);
  bool AddTilingStruct(void (*describe)(TilingStructs&));
  bool UseTilingStruct(const char* type, const char* name);
};

inline HostLibrary& OwnLibrary() {
  static HostLibrary library;
  return library;
}

// The errors that host code has logged on this thread, each after a line break.
ASCEND_SIM_API std::string& LoggedErrors();

}  // namespace ascend_sim
