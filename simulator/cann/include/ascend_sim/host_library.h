// What a library of a user's op_host/ code collects about itself. Each library has its own copy of all this.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "register/op_def.h"

namespace ascend_sim {

// What IMPL_OP_INFERSHAPE and IMPL_OP_OPTILING register, apart from the operator's definition.
struct Callbacks {
  ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
};

struct HostLibrary {
  std::vector<ops::OpDef> definitions;
  std::map<std::string, Callbacks> callbacks;
  // The kernel's side of BEGIN_TILING_DATA_DEF, as source: all the structs, and the one that each operator uses.
  std::string tilingStructs;
  std::map<std::string, std::string> tilingTypes;

  // What OP_LOGE has said on this thread.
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
