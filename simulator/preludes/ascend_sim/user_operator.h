// `ar.sim.load_op` includes this before each of a user's op_host/ files.
#pragma once

// CANN's headers include these, and operators rely on that.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "tiling/platform/platform_ascendc.h"

// CANN's headers declare these too.
using std::make_shared;
using std::map;
using std::pair;
using std::string;
using std::to_string;
using std::unique_ptr;
using std::vector;
namespace AscendC {}

// A definition is not complete until the library's other files have registered their callbacks too.
#undef OP_ADD
#define OP_ADD(Type, ...) \
  ASCEND_SIM_REGISTRATION = ::ascend_sim::OwnLibrary().Define(#Type, []() -> ::ops::OpDef { return Type(#Type); })

// A prototype describes the operator to a graph, and nothing here reads a user's. So each of its lines is dropped.
namespace ascend_sim {
struct UnusedPrototype {
  constexpr UnusedPrototype Skip() const { return {}; }
};
}  // namespace ascend_sim

#undef REG_OP
#undef INPUT
#undef OUTPUT
#undef ATTR
#undef REQUIRED_ATTR
#undef OP_END_FACTORY_REG
#define REG_OP(Type) ASCEND_SIM_REGISTRATION = ::ascend_sim::UnusedPrototype()
#define INPUT(...) Skip()
#define OPTIONAL_INPUT(...) Skip()
#define DYNAMIC_INPUT(...) Skip()
#define OUTPUT(...) Skip()
#define DYNAMIC_OUTPUT(...) Skip()
#define ATTR(...) Skip()
#define REQUIRED_ATTR(...) Skip()
#define DATATYPE(...) Skip()
#define GRAPH(...) Skip()
#define DYNAMIC_GRAPH(...) Skip()
#define OP_END_FACTORY_REG(Type) Skip();

extern "C" [[gnu::used]] ASCEND_SIM_API inline ascend_sim::HostLibrary* AscendSimHostLibrary() {
  return &ascend_sim::OwnLibrary();
}
