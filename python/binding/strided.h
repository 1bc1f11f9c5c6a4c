// Runs a job on input that a kernel cannot take as it is. A transposed array is read in place, under other axis
// numbers. Of a broadcast axis, only the start is read. Any other input is copied, and a large one whose elements share
// memory is copied in pieces. Nothing here compares elements: that is always a launch.
#pragma once

#include <optional>

#include "job.h"
#include "settings.h"
#include "view.h"

namespace ascend_reduce::binding {

// Where results go. They have x's rank, unless the job flattens it. One that nobody wants is left out.
struct Outputs {
  std::optional<View> values;
  std::optional<View> indices;
};

// `axes` is the mask of those reduced or searched. The job is valid, and its outputs are dense and not empty.
void RunStrided(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs);

}  // namespace ascend_reduce::binding
