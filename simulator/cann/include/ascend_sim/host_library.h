// The storage behind CANN's registration macros, when they are used in a library of a user's op_host/ code. Each such
// library has its own copy.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "register/op_def.h"

namespace ascend_sim {

// The callbacks that IMPL_OP_INFERSHAPE and IMPL_OP_OPTILING register separately from the operator's definition.
struct Callbacks {
  ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
};

struct HostLibrary {
  std::vector<ops::OpDef> definitions;
  std::map<std::string, Callbacks> callbacks;
  // BEGIN_TILING_DATA_DEF generates source text for the kernel. These hold the text of all the structs, and the name of
  // the struct that each operator uses.
  std::string tilingStructs;
  std::map<std::string, std::string> tilingTypes;

  // Returns the text that OP_LOGE has logged on this thread.
  std::string& (*errors)() = []() -> std::string& {
    thread_local std::string text;
    return text;
  };

  static HostLibrary& Own() {
    static HostLibrary library;
    return library;
  }
};

}  // namespace ascend_sim
