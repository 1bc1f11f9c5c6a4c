// A plan of ArgMinMax in words.
#include "../fields.h"
#include "planner.h"

namespace ascend_reduce {
namespace {

void DescribeColumns(const ArgPass& pass, std::vector<std::string>& steps) {
  const uint32_t gathered = pass.columns.gatheredRows;
  steps.push_back("Read tiles of " + std::to_string(pass.taskOuter) + " x " + std::to_string(pass.stepLength) + " x " +
                  Count(pass.taskInner, "element") + ".");
  if (pass.partSteps > 1)
    steps.push_back("Compare " + Count(pass.partSteps, "tile") + " lane by lane, and keep the best and its step.");
  if (pass.columns.alignedRows > 1)
    steps.push_back("Reduce " + Count(pass.stepLength, "position") + " to " + std::to_string(gathered) + ".");
  if (gathered > 1)
    steps.push_back("Gather " + Count(gathered, "position") + " onto block boundaries, and reduce them to 1.");
}

void DescribeRows(const ArgPass& pass, std::vector<std::string>& steps) {
  if (pass.IsByChunks()) {
    steps.push_back("Read " + Count(pass.taskOuter, "row") + ", and list the best of each of " +
                    Count(pass.partSteps, "chunk") + " of " + Count(pass.stepLength, "element") + ".");
    if (pass.method == ArgMethod::kListChunks)
      steps.emplace_back("Put the lists in the workspace, and wait for all cores.");
    steps.emplace_back("Read the best chunk of each row again.");
  } else if (pass.method == ArgMethod::kWindowRows) {
    steps.push_back("Read tiles of " + Count(pass.rows.rowsPerLoad, "whole row") + ". Keep the best of each row's " +
                    Count(pass.partSteps, "window") + ", until there are " + std::to_string(pass.taskOuter) + ".");
  } else {
    steps.push_back("Read tiles of " + Count(pass.taskOuter, "whole row") + ".");
  }
  if (pass.method == ArgMethod::kTransposedRows)
    steps.emplace_back("Transpose each tile, so that every row has a lane of its own.");
  steps.emplace_back("Find the best value of each, and then where it stands.");
  if (pass.rows.approximate)
    steps.emplace_back("Do that with approximate keys. Where a best key is not unique, search again with exact keys.");
}

}  // namespace

Description Describe(const Plan<ArgTiling>& plan) {
  const ArgPass& pass = plan.tiling.SharedPass();
  Description description{{}, FieldsOf(plan.tiling)};
  std::vector<std::string>& steps = description.steps;
  if (plan.tiling.firstTry.rows.headsOnly) {
    steps.push_back("Search the first " + Count(plan.tiling.firstTry.stepLength, "element") +
                    " of each row. Read a whole row only if a later element could win.");
    if (pass.rows.headsOnly) return description;
  }
  if (pass.parts > 1) steps.push_back("Split the axis into " + Count(pass.parts, "part") + ".");
  steps.push_back("Share " + Count(pass.Tasks(), "task") + " among " + Count(pass.cores, "core") + ".");
  pass.IsByColumns() ? DescribeColumns(pass, steps) : DescribeRows(pass, steps);
  if (pass.parts > 1 && pass.method != ArgMethod::kListChunks) {
    steps.push_back("Wait for all cores, and then search the parts' winners in the workspace on " +
                    Count(plan.tiling.secondPass.cores, "core") + ".");
  }
  return description;
}

}  // namespace ascend_reduce
