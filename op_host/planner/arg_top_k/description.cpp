// A plan of ArgTopK in words.
#include "../arg_min_max/planner.h"
#include "../fields.h"
#include "planner.h"

namespace ascend_reduce {
namespace {

using std::to_string;

std::string FirstPassStep(const FirstPassTiling& pass, uint64_t k) {
  const std::string best = "the best " + to_string(ScalarMin(k, pass.segmentLength));
  const SegmentReaderTiling& reader = pass.streaming.pass.reader;
  if (pass.streams) {
    const uint32_t sample = reader.sampleLength > 0 ? reader.sampleLength : pass.streaming.searchLength;
    return "Take a threshold from a sample of " + Count(sample, "element") + ". In chunks of " +
           Count(reader.chunkLength, "element") + ", collect those that pass it, and take " + best + " of them.";
  }
  if (pass.UsesNetwork()) {
    return "In tiles of " + Count(pass.network.rows, pass.network.takesColumns ? "column" : "row") + ", take " + best +
           " of all at once, with a fixed network of comparisons.";
  }
  const TileReaderTiling& tile = pass.tiles.tile;
  const std::string tiles =
      "In tiles of " + Count(tile.RowCount(), "row") + " of " + Count(tile.length, "element") + ", ";
  if (tile.HasLanePerRow()) return tiles + "find and remove the best of all rows at once, to get " + best + ".";
  if (pass.tiles.levels == 0) return tiles + "sort each row and keep " + best + ".";
  return tiles + "rank groups of " + to_string(1U << (kGroupShift * pass.tiles.levels)) +
         " by their best elements, and take " + best + " from the members of the best groups.";
}

std::vector<std::string> StepsOf(const TopKTiling& tiling) {
  std::vector<std::string> steps;
  const uint64_t segments = CeilDiv(tiling.length, tiling.firstPass.segmentLength);
  const uint64_t roundRows = tiling.roundOuter * tiling.roundInner;
  if (roundRows > 0 && roundRows < tiling.outer * tiling.inner)
    steps.push_back("Work on " + Count(roundRows, "row") + " at a time.");
  if (tiling.transposes) steps.emplace_back("Transpose the columns into rows in the workspace.");
  if (tiling.triesSampleSelect) {
    steps.push_back("Guess each row's threshold from a sample of " +
                    Count(tiling.sampleSelect.pass.reader.sampleLength, "element") +
                    ", and sort the elements that pass it. Only if a row has fewer than " + to_string(tiling.k) +
                    " of them, or more than " + to_string(tiling.sampleSelect.rowCapacity) +
                    ", find the best as follows.");
  }
  if (segments > 1) steps.push_back("Cut each row into " + Count(segments, "segment") + ".");
  steps.push_back(FirstPassStep(tiling.firstPass, tiling.k));
  if (segments > 1) {
    steps.push_back(tiling.merge.selectsAtOnce ? "Select among the results of all segments at once."
                                               : "Merge the segments' results four at a time, in windows of " +
                                                     Count(tiling.merge.window, "element") + ".");
  }
  if (tiling.transposes) steps.emplace_back("Transpose the results back into columns.");
  return steps;
}

}  // namespace

Description Describe(const Plan<TopKTiling>& plan) { return {StepsOf(plan.tiling), FieldsOf(plan.tiling)}; }

Description Describe(const Plan<ArgTopKTiling>& plan) {
  if (plan.launch.tilingKey >= kFirstSearchKey) return Describe(Plan<ArgTiling>{plan.launch, plan.tiling.search});
  return Describe(Plan<TopKTiling>{plan.launch, plan.tiling.selection});
}

}  // namespace ascend_reduce
