// The values of k and p stay on the card, so a plan depends only on the shape. It is made for ordinary rows, which need
// one scan.
#include "planner.h"

#include "../../../op_kernel/top_k_top_p/scratch.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace {

constexpr const char* kWholeRows = "whole-rows";
constexpr const char* kSharedRows = "shared-rows";

constexpr uint32_t kLargestCapacity = 4096;  // A larger list would need merges beyond kMaxMergeList.
constexpr uint32_t kLongestSample = 4096;

uint32_t PowerOfTwoUpTo(uint64_t limit) {
  uint32_t power = 1;
  while (uint64_t{2} * power <= limit && power < 1U << 30U) power *= 2;
  return power;
}

// The list, the sample and their sort take 24 bytes for each candidate. They get about half of the buffer.
uint32_t CapacityFor(uint64_t length, const Chip& chip) {
  const uint32_t most = ScalarMin(PowerOfTwoUpTo(UsableUbBytes(chip) / 45), kLargestCapacity);
  return ScalarMax(ScalarMin(PowerOfTwoUpTo(2 * length - 1), most), kScanUnit);
}

// Sizes all buffers, with the longest chunks that fit.
void SizeBuffers(ElementInfo info, const Chip& chip, TopKTopPTiling& tiling) {
  tiling.collector.capacity = CapacityFor(tiling.length, chip);
  const auto fits = [&](uint64_t units) {
    tiling.reader.chunkLength = ToU32(units * kScanUnit);
    SizeTopKTopP(info, tiling);
    return Fits(chip, tiling);
  };
  const uint64_t mostUnits = kMaxRepeats * kRepeatWords / kScanUnit;
  fits(Largest(ScalarMin(CeilDiv(tiling.length, kScanUnit), mostUnits), fits));
  if (tiling.length > tiling.collector.capacity) {
    const uint64_t longest = ScalarMin(ScalarMin(tiling.reader.chunkLength, kLongestSample), tiling.length / 4);
    tiling.reader.sampleLength = ScalarMax(PowerOfTwoUpTo(longest), kShortestSample);
  }
}

// The first `wholeRows` rows go to one core each, and the others to teams.
struct Sharing {
  uint32_t cores;
  uint64_t wholeRows;
  TeamTiling teams;
};

double CyclesOf(const Sharing& sharing, const TopKTopPProblem& problem) {
  constexpr double kSearch = 4000;     // This is for the sample, the sorts and the scalar work of one row.
  constexpr double kForElement = 0.2;  // This is for one scan and for the result.
  constexpr double kForMember = 90;    // Each core reads the report and the list of every other in its team.
  const double bytes = InfoOf(problem.type).bytes;
  const double each = ScalarMax(kForElement, bytes / cost::kCoreReadRate + bytes / cost::kCoreWriteRate);
  const TeamTiling& teams = sharing.teams;
  double cycles = ToDouble(CeilDiv(sharing.wholeRows, sharing.cores)) * (kSearch + each * ToDouble(problem.length));
  if (teams.rows > 0) {
    cycles += kSearch + each * ToDouble(teams.segmentLength) + cost::kExchange + kForMember * teams.size;
    if (teams.size < sharing.cores) cycles += cost::kExchange;
  }
  return cost::Start(sharing.cores) + cycles;
}

// Teams take the rows that are left when all cores have the same number of whole rows.
Sharing WithTeams(const TopKTopPProblem& problem, uint32_t cores, uint32_t capacity) {
  const uint32_t rows = ToU32(problem.rows % cores);
  if (rows == 0) return {};
  // Each member must be able to put a few blocks into the team's list.
  const uint32_t most = ScalarMin(cores / rows, capacity / kRepeatWords);
  const uint64_t segment = RoundUp(CeilDiv(problem.length, most), kLineBytes);
  return {cores, problem.rows - rows, {rows, ToU32(CeilDiv(problem.length, segment)), segment}};
}

}  // namespace

Plan<TopKTopPTiling> PlanTopKTopP(const TopKTopPProblem& problem, const Chip& chip, const ForcedStrategy& forced) {
  TopKTopPTiling tiling{};
  tiling.length = problem.length;
  tiling.limits.k = problem.k;
  tiling.limits.p = problem.p;
  SizeBuffers(InfoOf(problem.type), chip, tiling);

  BestCandidate<Sharing> best;
  const auto consider = [&](const Sharing& sharing) {
    if (forced.Allows(kWholeRows, sharing.wholeRows > 0) && forced.Allows(kSharedRows, sharing.teams.rows > 0)) {
      best.Consider(sharing, CyclesOf(sharing, problem));
    }
  };
  for (uint32_t cores = 1; cores <= chip.cores; ++cores) {
    if (cores <= problem.rows) consider({cores, problem.rows, {}});
    const Sharing shared = WithTeams(problem, cores, tiling.collector.capacity);
    if (shared.teams.size > 1 && tiling.reader.sampleLength > 0) consider(shared);
  }
  if (!best.Exists()) return {};

  tiling.cores = best.value.cores;
  tiling.wholeRows = best.value.wholeRows;
  tiling.teams = best.value.teams;
  const bool shares = tiling.teams.rows > 0;
  std::string strategy = tiling.wholeRows > 0 ? kWholeRows : "";
  if (shares) strategy += (strategy.empty() ? "" : "+") + std::string(kSharedRows);
  const uint64_t workspace = shares ? 2 * tiling.RoundBytes() : 0;
  return {{strategy, tiling.cores, ToU32(BufferBytes(tiling)), workspace, shares ? 1U : 0U, shares}, tiling};
}

Description Describe(const Plan<TopKTopPTiling>& plan) {
  const TopKTopPTiling& tiling = plan.tiling;
  std::vector<std::string> steps;
  if (tiling.wholeRows > 0) steps.push_back("Give " + Count(tiling.wholeRows, "row") + " to one core each.");
  if (tiling.teams.rows > 0) {
    steps.push_back("Share " + Count(tiling.teams.rows, "row") + " among " + Count(tiling.teams.size, "core") +
                    " each, which exchange what they have found after each scan.");
  }
  if (tiling.reader.sampleLength == 0) {
    steps.emplace_back("Sort the finite elements of each row, to find its threshold.");
  } else {
    steps.push_back(
        "Guess each row's threshold from a sample of " + Count(tiling.reader.sampleLength, "element") +
        ". Scan the row, and collect up to " + Count(tiling.collector.capacity, "candidate") +
        " around the guess. Sort them if the threshold is among them, or else scan again with a better one.");
  }
  steps.push_back("Read the row again in chunks of " + Count(tiling.reader.chunkLength, "element") +
                  ", and write it with -inf below the threshold.");
  return {steps, FieldsOf(tiling)};
}

}  // namespace ascend_reduce
