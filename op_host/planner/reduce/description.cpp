// A reduction's plan in words.
#include <string>

#include "planner.h"

namespace ascend_reduce {
namespace {

std::string ShapeStep(const ReduceTiling& tiling) {
  std::string axes;
  for (uint32_t axis = 0; axis < tiling.first.rank; ++axis) {
    if (tiling.sizes[axis] == 1) continue;
    axes += (axes.empty() ? "" : ", ") + std::to_string(tiling.sizes[axis]) + (axis % 2 == 0 ? " kept" : " reduced");
  }
  return "With neighbouring axes merged, the input is [" + axes + "].";
}

std::string TileStep(const ReducePass& pass) {
  const std::string rows = Count(pass.tileRows, "row") + " of " + Count(pass.tileWidth, "element");
  switch (pass.strategy) {
    case ReduceStrategy::kCopy:
      return "Nothing is reduced, so the input is copied in tiles of " + Count(pass.tileWidth, "element") + ".";
    case ReduceStrategy::kRows:
      return "A tile is " + Count(pass.tileGroups, "row") + " of " + Count(pass.tileRows, "element") +
             "; each row is folded onto one vector, and then across its lanes.";
    case ReduceStrategy::kPackedRows:
      return "A tile is " + Count(pass.taskGroups, "row") + " of " + Count(pass.tileRows, "element") +
             ", loaded in one piece; masks pick out each row, which is folded across its lanes.";
    case ReduceStrategy::kTurnedRows:
      return "A tile is " + Count(pass.taskGroups, "row") + " of " + Count(pass.tileRows, "element") +
             "; a transposition gives each row a lane, and its elements are folded lane by lane.";
    case ReduceStrategy::kColumns:
      if (pass.rows == 0) return "A reduced axis is empty, so every output is the identity.";
      return "A tile is " + Count(pass.taskGroups, "group") + " of " + rows + "; the rows are folded lane by lane.";
    case ReduceStrategy::kKeptStrips:
      return "A tile is 16 strips, each " + Count(pass.stripItems, "group") + " of " + rows +
             "; a transposition gives each strip a lane, so that short and unaligned rows fill whole vectors.";
    default:
      return "A tile is " + rows + ", wrapped onto 16 strips of " + Count(pass.stripItems, "row") +
             "; a transposition aligns the rows for the last folds.";
  }
}

template <class T>
Field Scalar(const char* name, T value, const char* meaning) {
  return {name, {static_cast<int64_t>(value)}, meaning};
}

std::vector<Field> Fields(const ReduceTiling& tiling) {
  const ReducePass& pass = tiling.first;
  return {
      {"sizes", std::vector<int64_t>(tiling.sizes, tiling.sizes + pass.rank), "merged axes: kept, reduced, kept..."},
      Scalar("groups", pass.groups, "size of the kept axis that tiles cut"),
      Scalar("rows", pass.rows, "size of the reduced axis that tiles cut"),
      Scalar("inner", pass.inner, "elements after that axis"),
      Scalar("task_groups", pass.taskGroups, "groups in a task"),
      Scalar("tile_groups", pass.tileGroups, "groups in a tile"),
      Scalar("tile_rows", pass.tileRows, "positions of the reduced axis in a tile"),
      Scalar("tile_width", pass.tileWidth, "inner elements in a tile"),
      Scalar("pitch", pass.pitch, "lanes between rows or strips in the buffer"),
      Scalar("strip_items", pass.stripItems, "groups or rows in a strip"),
      Scalar("period", pass.period, "lanes of the accumulator for each group or strip; 0 for none"),
      Scalar("tasks", pass.tasks, "sets of outputs that are made together"),
      Scalar("steps", pass.steps, "tiles in a task"),
      Scalar("layers", pass.layers, "small tiles that are loaded and folded together"),
      Scalar("parts", pass.parts, "cores that share a task"),
      Scalar("sieves", pass.sieves, "1 if float keys narrow down each row before 64-bit elements are compared"),
      Scalar("tile_bytes", pass.buffers.inputBytes, "size of each of the two input buffers"),
  };
}

}  // namespace

Description Describe(const Plan<ReduceTiling>& plan) {
  const ReducePass& pass = plan.tiling.first;
  Description description{{ShapeStep(plan.tiling), TileStep(pass)}, Fields(plan.tiling)};
  if (pass.sieves) {
    description.steps.emplace_back(
        "That is done on float keys, and only the elements with the best key are compared in full. A tile with many of "
        "those, or with NaN, is folded by its high words and then its low words.");
  }
  description.steps.push_back("The work is " + Count(pass.tasks, "task") + " of " + Count(pass.steps, "tile") +
                              ", on " + Count(pass.cores, "core") + ".");
  if (pass.parts > 1) {
    description.steps.push_back("Outputs are few, so each task is split into " + Count(pass.parts, "part") +
                                "; after a barrier, their results in the workspace are combined on " +
                                Count(plan.tiling.second.cores, "core") + ".");
  }
  return description;
}

}  // namespace ascend_reduce
