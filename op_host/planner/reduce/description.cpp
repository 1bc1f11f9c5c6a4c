// A reduction's plan in words.
#include "../fields.h"
#include "planner.h"

namespace ascend_reduce {
namespace {

std::string ShapeStep(const ReduceTiling& tiling) {
  std::string axes;
  for (uint32_t axis = 0; axis < tiling.mainPass.rank; ++axis) {
    if (tiling.sizes[axis] == 1) continue;
    axes += (axes.empty() ? "" : ", ") + std::to_string(tiling.sizes[axis]) + (axis % 2 == 0 ? " kept" : " reduced");
  }
  return "With neighbouring axes merged, the input is [" + axes + "].";
}

std::string TileStep(const ReducePass& pass) {
  const std::string rows = "A tile is " + Count(pass.tileItems, "row") + " of " + Count(pass.tileLength, "element");
  const std::string matrix = std::to_string(pass.tileLength) + " x " + Count(pass.tileInner, "element");
  switch (pass.method) {
    case ReduceMethod::kCopy:
      return "Nothing is reduced, so the input is copied in tiles of " + Count(pass.tileInner, "element") + ".";
    case ReduceMethod::kRows:
      return rows + ". Each row is reduced to one vector, and then across its lanes.";
    case ReduceMethod::kPrefilteredRows:
      return rows + ". Approximate keys find a few candidates in each row, and only those are compared exactly.";
    case ReduceMethod::kPackedRows:
      return rows + ", loaded in one piece. Masks pick out each row, which is reduced across its lanes.";
    case ReduceMethod::kColumns:
      if (pass.length == 0) return "A reduced axis is empty, so every output is the identity.";
      return "A tile is " + std::to_string(pass.taskItems) + " x " + matrix +
             ". Its middle axis is reduced lane by lane.";
    case ReduceMethod::kKeptStrips:
      return "A tile is 16 strips of " + std::to_string(pass.stripItems) + " x " + matrix +
             ". A transposition gives each strip a lane, so that short and unaligned rows fill whole vectors.";
    case ReduceMethod::kReducedStrips:
      break;
  }
  return "A tile is " + matrix + ", reduced onto 16 strips. A transposition then aligns them for the last steps.";
}

}  // namespace

Description Describe(const Plan<ReduceTiling>& plan) {
  const ReducePass& pass = plan.tiling.mainPass;
  Description description{{ShapeStep(plan.tiling), TileStep(pass)}, FieldsOf(plan.tiling)};
  description.steps.push_back("The work is " + Count(pass.tasks, "task") + " of " + Count(pass.taskSteps, "step") +
                              ", on " + Count(pass.cores, "core") + ".");
  if (pass.parts > 1) {
    description.steps.push_back("The outputs are few, so each task is split into " + Count(pass.parts, "part") +
                                ". When all cores have finished, the parts' results are merged on " +
                                Count(plan.tiling.mergePass.cores, "core") + ".");
  }
  return description;
}

}  // namespace ascend_reduce
