#include "planner.h"

#include "../../../op_kernel/top_k_top_p/scratch.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace {

constexpr const char* kWholeRows = "whole-rows";
constexpr const char* kSharedRows = "shared-rows";

constexpr uint32_t kLargestCapacity = 4096;  // A larger list would need merges beyond kMaxMergeList.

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

// A row that is not longer than the smallest list needs no sample.
void SizeSample(TopKTopPTiling& tiling) {
  constexpr uint32_t kMostBursts = 64;
  constexpr uint64_t kLongRow = 1U << 16U;  // Only in such a row does a larger sample save more than its sort costs.
  if (tiling.length <= kScanUnit) return;
  RowReaderTiling& reader = tiling.reader;
  reader.sampleLength = ScalarMin(PowerOfTwoUpTo(tiling.length / 2), tiling.collector.capacity);
  const uint32_t kept = ScalarMin(ScalarMin(tiling.length > kLongRow ? 1024U : 512U, reader.sampleLength),
                                  tiling.collector.HalfCapacity());
  tiling.keptSample.bytes = kept * kWordBytes;
  // A burst is whole blocks of any type, and the part of it that is kept is whole blocks of float.
  reader.sampleBursts = ScalarMin(ScalarMin(reader.sampleLength / 2, kept) / kBlockWords, kMostBursts);
}

// Sizes all buffers. A segment of `length` gets as few chunks as fit, and those are about equal.
void SizeBuffers(ElementInfo info, const Chip& chip, uint64_t length, TopKTopPTiling& tiling) {
  const auto fits = [&](uint64_t units) {
    tiling.reader.chunkLength = ToU32(units * kScanUnit);
    SizeTopKTopP(info, tiling);
    return Fits(chip, tiling);
  };
  // The first of several chunks may end early, on a cache line.
  const uint64_t units = CeilDiv(length + (length > kScanUnit ? kLineBytes / info.bytes : 0), kScanUnit);
  fits(EvenPiece(units, Largest(ScalarMin(units, kMaxRepeats * kRepeatWords / kScanUnit), fits)));
}

// `waitCycles` is what a scan costs apart from its elements.
CollectBudget BudgetFor(uint64_t segmentLength, double waitCycles, uint32_t capacity) {
  constexpr double kForCandidate = 5;
  constexpr double kCollectingScan = 0.04;  // These two are for each element.
  constexpr double kWeighingScan = 0.12;
  const auto candidates = [&](double cycles, uint32_t most) {
    return static_cast<uint32_t>(ScalarMin((cycles + waitCycles) / kForCandidate, ToDouble(most)));
  };
  const double elements = ToDouble(segmentLength);
  return {candidates(kCollectingScan * elements, capacity * 3 / 8),
          candidates(kWeighingScan * elements, capacity * 5 / 8)};
}

// The first `wholeRows` rows go to one core each, and the others to teams.
struct Sharing {
  uint32_t cores;
  uint64_t wholeRows;
  TeamTiling teams;
};

// What a row needs, in cycles.
struct Effort {
  double scans;
  double forElement;  // This is the vector work of all scans.
  double forRow;      // This is for the sample, the sorts and the scalar work.
};

double CyclesOf(const Sharing& sharing, const TopKTopPProblem& problem, const Effort& effort) {
  constexpr double kForMember = 130;    // Each core reads the report and the list of every other in its team.
  constexpr double kCacheShare = 0.25;  // The cache moves a byte in this share of the time that the memory needs.
  const double bytes = InfoOf(problem.type).bytes;
  const TeamTiling& teams = sharing.teams;
  // The cycles for `elements` on each of `cores` cores, and `rows` searches. Other cores' copies can overlap all but
  // one.
  const auto phase = [&](double elements, double cores, double rows) {
    const double scan = std::max(effort.forElement, bytes / cost::kCoreReadRate);
    const double alone = elements * (scan + 1.3 * bytes / cost::kCoreWriteRate) + rows * effort.forRow;
    const double memory = elements * cores * bytes / cost::kChipReadRate * (1 + (effort.scans + 1) * kCacheShare);
    return std::max(alone, memory + effort.forRow) + std::min(alone, memory) / 8;
  };
  double cycles = cost::kLaunch + cost::Start(sharing.cores);
  if (sharing.wholeRows > 0) {
    const double most = ToDouble(CeilDiv(sharing.wholeRows, sharing.cores));
    cycles += phase(most * ToDouble(problem.length), ToDouble(sharing.wholeRows) / most, most);
  }
  if (teams.rows > 0) {
    cycles += phase(ToDouble(teams.segmentLength), teams.rows * teams.size, 1);
    cycles += effort.scans * (cost::kExchange + kForMember * teams.size);
    if (teams.size < sharing.cores) cycles += cost::kExchange + kForMember * teams.rows;
  }
  return cycles;
}

// The values of k and p stay on the card, so one plan must serve both ordinary rows and flat ones. This is a geometric
// mean of their costs, in which the ordinary ones count twice.
double MeanCyclesOf(const Sharing& sharing, const TopKTopPProblem& problem) {
  const bool hasP = problem.p.bytes > 0;
  const double ordinary = CyclesOf(sharing, problem, {1, hasP && problem.k.bytes == 0 ? 0.15 : 0.085, 6000});
  const double flat = CyclesOf(sharing, problem, hasP ? Effort{3.3, 0.7, 14000} : Effort{2, 0.38, 7000});
  return std::cbrt(ordinary * ordinary * flat);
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
  tiling.collector.capacity = CapacityFor(problem.length, chip);
  SizeSample(tiling);

  BestCandidate<Sharing> best;
  const auto consider = [&](const Sharing& sharing) {
    if (forced.Allows(kWholeRows, sharing.wholeRows > 0) && forced.Allows(kSharedRows, sharing.teams.rows > 0)) {
      best.Consider(sharing, MeanCyclesOf(sharing, problem));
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
  SizeBuffers(InfoOf(problem.type), chip, tiling.wholeRows > 0 ? problem.length : tiling.teams.segmentLength, tiling);
  constexpr double kForScan = 1000;
  const uint32_t capacity = tiling.collector.capacity;
  tiling.budget = BudgetFor(problem.length, kForScan, capacity);
  if (shares) tiling.teamBudget = BudgetFor(tiling.teams.segmentLength, kForScan + cost::kExchange, capacity);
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
