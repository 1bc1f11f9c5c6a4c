#include "model.h"
#include "planner.h"

namespace ascend_reduce {
namespace {

void TellColumns(const ArgPass& pass, std::vector<std::string>& steps) {
  steps.push_back("Read tiles of " + Count(pass.slabs, "slab") + " x " + Count(pass.rows, "row") + " x " +
                  Count(pass.columns, "column") + ".");
  if (pass.rounded != 0) {
    steps.push_back("Rule out all but the best of " + Count(pass.partSteps, "tile") + " by float keys.");
    steps.emplace_back("Read it again and compare its few best elements, or if they are many, go on as follows.");
  } else if (pass.partSteps > 1) {
    steps.push_back("Compare " + Count(pass.partSteps, "tile") + " lane by lane, keeping the best and its step.");
  }
  if (pass.wrapRows > 1) {
    steps.push_back("Fold " + Count(pass.rows, "row") + " into " + std::to_string(pass.gatherRows) + ".");
  }
  if (pass.gatherRows > 1) {
    steps.push_back("Gather " + Count(pass.gatherRows, "row") + " onto block boundaries, and fold them into 1.");
  }
}

void TellRows(const ArgPass& pass, std::vector<std::string>& steps) {
  if (pass.method >= kArgLongRows) {
    steps.push_back("Stream " + Count(pass.slabs, "row") + ", keeping the best of each of " +
                    Count(pass.partSteps, "chunk") + " of " + Count(pass.rows, "element") + ".");
    if (pass.method == kArgWriteLists) steps.emplace_back("Put those in the workspace, and wait for all cores.");
    steps.emplace_back("Read the best chunk of each row again.");
  } else if (pass.method == kArgWindows) {
    steps.push_back("Read tiles of " + Count(pass.tileChunks, "whole row") + ", and keep the best of each row's " +
                    Count(pass.partSteps, "window") + " until there are " + std::to_string(pass.slabs) + ".");
  } else {
    steps.push_back("Read tiles of " + Count(pass.slabs, "whole row") + ".");
  }
  if (pass.method == kArgStrips) {
    steps.emplace_back("Transpose each tile, so that every row has a lane of its own.");
  } else if (pass.rows > pass.directLanes) {
    steps.emplace_back("Narrow each down to its best group of 256 bytes.");
  }
  steps.emplace_back("Find the best value of each, then where it stands.");
  if (pass.rounded != 0) {
    steps.emplace_back("Do that by float keys, and go on by exact ones if a rounded best key is not unique.");
  }
}

template <class Member>
Field BothPasses(const ArgTiling& tiling, const char* name, Member ArgPass::* member, const char* meaning) {
  Field field{name, {static_cast<int64_t>(tiling.scan.*member)}, meaning};
  if (tiling.second.cores > 0) field.values.push_back(static_cast<int64_t>(tiling.second.*member));
  return field;
}

// A member of a pass has a second value if there is a second pass.
std::vector<Field> FieldsOf(const ArgTiling& tiling) {
  const uint32_t* const buffers = tiling.scan.bufferBytes;
  return {
      BothPasses(tiling, "outer", &ArgPass::outer, "slabs before the axis"),
      BothPasses(tiling, "length", &ArgPass::length, "positions on the axis"),
      BothPasses(tiling, "inner", &ArgPass::inner, "columns after the axis"),
      BothPasses(tiling, "parts", &ArgPass::parts, "parts that the axis is split into"),
      BothPasses(tiling, "part_steps", &ArgPass::partSteps, "steps in a part"),
      BothPasses(tiling, "method", &ArgPass::method, "0 columns, 1 to 4 whole rows, 5 to 7 chunks"),
      BothPasses(tiling, "rounded", &ArgPass::rounded, "1 if float keys that may merge neighbours are tried first"),
      BothPasses(tiling, "cores", &ArgPass::cores, "cores that have work"),
      BothPasses(tiling, "slabs", &ArgPass::slabs, "slabs that are searched together"),
      BothPasses(tiling, "rows", &ArgPass::rows, "axis positions in a step"),
      BothPasses(tiling, "columns", &ArgPass::columns, "columns in a tile"),
      BothPasses(tiling, "row_pitch", &ArgPass::rowPitch, "elements from row to row in a tile"),
      BothPasses(tiling, "slab_pitch", &ArgPass::slabPitch, "elements from slab to slab in a tile"),
      BothPasses(tiling, "tile_lanes", &ArgPass::tileLanes, "elements that a tile holds"),
      BothPasses(tiling, "slot_bytes", &ArgPass::slotBytes, "each of the two input buffers"),
      BothPasses(tiling, "wrap_rows", &ArgPass::wrapRows, "rows folded where they lie"),
      BothPasses(tiling, "gather_rows", &ArgPass::gatherRows, "rows folded after a gather"),
      BothPasses(tiling, "folded_lanes", &ArgPass::foldedLanes, "results that a fold has room for"),
      BothPasses(tiling, "quick_race", &ArgPass::quickRace, "1 if NaN is looked for only in a race's results"),
      BothPasses(tiling, "step_shift", &ArgPass::stepShift, "bits of a mark that hold an offset in the tile"),
      BothPasses(tiling, "direct_lanes", &ArgPass::directLanes, "the longest row that is searched without groups"),
      BothPasses(tiling, "quick_lanes", &ArgPass::quickLanes, "the longest row tried with the reductions' own index"),
      BothPasses(tiling, "tile_chunks", &ArgPass::tileChunks, "chunks, windowed rows or steps in one copy"),
      {"buffer_bytes", std::vector<int64_t>(buffers, buffers + kArgBufferCount), "the other buffers of the first pass"},
      {"positions_offset", {static_cast<int64_t>(tiling.positionsOffset)}, "of the parts' positions in the workspace"},
      {"get_max", {tiling.getMax}, "1 for the greatest, 0 for the least"},
      {"select_last", {tiling.selectLast}, "1 if the last of equal elements wins"},
  };
}

}  // namespace

Description Describe(const Plan<ArgTiling>& plan) {
  const ArgPass& scan = plan.tiling.scan;
  Description description{{}, FieldsOf(plan.tiling)};
  std::vector<std::string>& steps = description.steps;
  if (scan.parts > 1) steps.push_back("Split the axis into " + Count(scan.parts, "part") + ".");
  steps.push_back("Share " + Count(TasksOf(scan), "task") + " among " + Count(scan.cores, "core") + ".");
  if (scan.method == kArgColumns) {
    TellColumns(scan, steps);
  } else {
    TellRows(scan, steps);
  }
  if (scan.parts > 1 && scan.method != kArgWriteLists) {
    steps.push_back("Wait for all cores, then search the parts' winners in the workspace on " +
                    Count(plan.tiling.second.cores, "core") + ".");
  }
  return description;
}

}  // namespace ascend_reduce
