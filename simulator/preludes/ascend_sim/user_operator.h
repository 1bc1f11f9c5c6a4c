// `ar.sim.load_op` includes this before each of a user's op_host/ files.
#pragma once

// CANN's headers include these, and operators rely on that.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "securec.h"

// A definition is not complete until the library's other files have registered their callbacks too.
#undef OP_ADD
#define OP_ADD(Type, ...) \
  static const bool kAdded##Type = (::ascend_sim::HostLibrary::Own().definitions.push_back(Type(#Type)), true)

extern "C" [[gnu::used]] ASCEND_SIM_API inline ascend_sim::HostLibrary* AscendSimHostLibrary() {
  return &ascend_sim::HostLibrary::Own();
}
