#include <initializer_list>

#include "../sizing.h"
#include "planner.h"

namespace ascend_reduce {
namespace {

using std::to_string;

Field FieldOf(const char* name, std::initializer_list<uint64_t> values, const char* meaning) {
  return {name, std::vector<int64_t>(values.begin(), values.end()), meaning};
}

Field TileField(const char* name, const TopKTile& tile) {
  return FieldOf(name, {tile.depth, tile.length, tile.width, tile.stride, tile.pitch, tile.across},
                 "a tile's depth, length and width, its rows' pitch on arrival and as held, and 1 if lines lie across");
}

Field BuffersField(const char* name, const TopKBuffers& b) {
  return FieldOf(name,
                 {b.input, b.elements, b.table, b.keys, b.maxima, b.bits, b.work, b.order, b.tags, b.values, b.indices,
                  b.extra[0], b.extra[1], b.extra[2], b.extra[3]},
                 "the bytes of each buffer of that pass");
}

std::string SelectStep(const TopKTiling& tiling) {
  const TopKSelectPass& pass = tiling.select;
  const std::string best = "the best " + to_string(std::min(tiling.k, tiling.segment));
  if (pass.guess.sample > 0) {
    return "Guess a threshold from a sample of " + to_string(pass.guess.sample) +
           " elements, pool those that may beat it, and take " + best +
           " of the pool. If too few beat it, scan again with a safe one.";
  }
  if (pass.scans != 0) {
    return "Take " + best + " of the first " + to_string(pass.head) +
           " elements, then pool those of the rest that may " +
           "beat the last of them, and cut the pool back whenever it holds " + to_string(pass.pool) + ".";
  }
  const std::string tile = "In tiles of " + to_string(pass.tile.depth * pass.tile.width) + " x " +
                           to_string(pass.tile.length) + " elements, ";
  if (pass.tile.across != 0) return tile + "find and knock out the best of all lines at once, to get " + best + ".";
  if (pass.levels == 0) return tile + "sort each line and keep " + best + ".";
  return tile + "rank groups of " + to_string(1U << (3 * pass.levels)) + " by their best elements, and take " + best +
         " from the members of the best groups.";
}

std::vector<std::string> StepsOf(const TopKTiling& tiling) {
  std::vector<std::string> steps;
  const uint64_t runs = CeilDiv(tiling.length, tiling.segment);
  const uint64_t roundLines = tiling.roundOuter * tiling.roundInner;
  if (roundLines < tiling.outer * tiling.inner)
    steps.push_back("Work on " + to_string(roundLines) + " lines at a time.");
  if (tiling.turns != 0) steps.emplace_back("Turn the columns into rows in the workspace.");
  if (tiling.sieve.capacity > 0) {
    steps.push_back("Guess each line's threshold from a sample of " + to_string(tiling.sieve.sift.guess.sample) +
                    " elements, and sort those that pass it. Only if a line has fewer than " + to_string(tiling.k) +
                    " of them, or more than " + to_string(tiling.sieve.capacity) + ", find the best as follows.");
  }
  if (runs > 1) steps.push_back("Cut each line into " + to_string(runs) + " segments.");
  steps.push_back(SelectStep(tiling));
  if (runs > 1 && tiling.merge.reach == 0) steps.emplace_back("Choose among all segments' results at once.");
  if (runs > 1 && tiling.merge.reach > 0) {
    steps.push_back("Merge the segments' results four at a time, " + to_string(tiling.merge.reach) +
                    " elements to a window.");
  }
  if (tiling.turns != 0) steps.emplace_back("Turn the results back into columns.");
  return steps;
}

}  // namespace

Description Describe(const Plan<TopKTiling>& plan) {
  const TopKTiling& t = plan.tiling;
  const TopKGuess& guess = t.select.guess;
  const TopKSelectPass& sift = t.sieve.sift;
  return {
      StepsOf(t),
      {FieldOf("outer", {t.outer}, "the elements before the axis"),
       FieldOf("length", {t.length}, "the axis"),
       FieldOf("inner", {t.inner}, "the elements after the axis"),
       FieldOf("k", {t.k}, "the results of each line"),
       FieldOf("get_max", {t.getMax}, "1 for the largest, 0 for the smallest"),
       FieldOf("segment", {t.segment}, "the elements of a line that one task takes"),
       FieldOf("round", {t.roundOuter, t.roundInner}, "the outer and inner extent of one round"),
       FieldOf("stretch", {t.stretch}, "the elements of a column that are turned at a time"),
       FieldOf("turns", {t.turns}, "1 if columns go through the workspace as rows"),
       FieldOf("workspace",
               {t.turnedValues, t.turnedIndices, t.runValues[0], t.runIndices[0], t.runValues[1], t.runIndices[1],
                t.tallies},
               "where values and indices start: the turned results, then two sets of runs; and a sieve's tallies"),
       FieldOf("cores", {t.select.cores}, "the cores of the first pass"),
       FieldOf("scans", {t.select.scans}, "1 if the first pass sifts against a threshold"),
       FieldOf("levels", {t.select.levels, t.merge.levels}, "the levels of groups in the first and second pass"),
       FieldOf("head", {t.select.head}, "the elements that give a scan its first threshold"),
       FieldOf("pool", {t.select.pool}, "the candidates that a scan holds"),
       FieldOf("batch", {t.select.batch}, "the groups that a scan examines at a time"),
       FieldOf("guess", {guess.sample, guess.expected, guess.rank, guess.levels, guess.shortest},
               "a scan's sample: its size, the k-th's and the threshold's rank in it, its levels, the least segment"),
       TileField("tile", t.select.tile),
       BuffersField("buffers", t.select.buffers),
       FieldOf("window", {t.merge.window}, "the elements that the second pass holds"),
       FieldOf("reach", {t.merge.reach}, "the ranks that a window covers; 0 if it holds all runs"),
       FieldOf("samples", {t.merge.samples}, "taken from each run to place a window"),
       BuffersField("merge_buffers", t.merge.buffers),
       FieldOf("sieve", {t.sieve.capacity, t.sieve.segment, t.sieve.region, sift.cores, sift.tile.length, sift.batch},
               "the most candidates of a line; a task's elements and candidates; the cores, tile and batch"),
       FieldOf("sieve_guess", {sift.guess.sample, sift.guess.rank, sift.guess.levels},
               "a sieve's sample: its size, the threshold's rank among its groups, and their levels"),
       BuffersField("sieve_buffers", sift.buffers),
       FieldOf("sieve_merge", {t.sieve.merge.window, t.sieve.merge.reach, t.sieve.merge.samples},
               "the window, reach and samples with which the candidates are sorted"),
       BuffersField("sieve_merge_buffers", t.sieve.merge.buffers),
       TileField("turn_input_tile", t.turnInput.tile),
       BuffersField("turn_input_buffers", t.turnInput.buffers),
       TileField("turn_values_tile", t.turnValues.tile),
       BuffersField("turn_values_buffers", t.turnValues.buffers),
       TileField("turn_indices_tile", t.turnIndices.tile),
       BuffersField("turn_indices_buffers", t.turnIndices.buffers)}};
}

}  // namespace ascend_reduce
