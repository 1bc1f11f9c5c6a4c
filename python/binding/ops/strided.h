// Runs a selection on an x that is not dense, which a kernel cannot take as it is.
//
// A transposed array is read in place, with other axis numbers. Only the start of a broadcast axis is read. Any other
// array is copied. A large array whose elements share memory is copied in pieces.
// No code here compares elements. Every comparison is made by a kernel.
#pragma once

#include <optional>

#include "../sim/settings.h"
#include "../sim/view.h"
#include "call_arguments.h"

namespace ascend_reduce::binding {

// The arrays that receive the results. They have the rank of x, unless the call flattens x. An output that the caller
// does not need is left out.
struct Outputs {
  std::optional<View> values;
  std::optional<View> indices;
};

// `axes` is the mask of the axes that are reduced or searched. The call must be valid, and the outputs must be dense
// and not empty.
void RunStrided(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                const Outputs& outputs);

}  // namespace ascend_reduce::binding
