// The passes of op_kernel/top_k/sieve.h.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

constexpr uint64_t kMostTasks = 1024;  // every core reads the tally of each

// Tiles of `tile` elements, no fewer than the sample has.
TopKSelectPass SiftPass(const Task& task, const Ranking& sample, uint64_t tile, uint64_t tasks) {
  const uint64_t members = std::min(RoundDown(tile / 4, kLanes), tuning::kScanBatch);
  TopKSelectPass pass = SiftingPass(task.keys, tile, members);
  pass.head = Small(tile);
  ReserveSample(pass.buffers, task.keys, sample);
  ReserveKeys(pass.buffers, task.keys, members + kLanes);
  ReserveResults(pass.buffers, task.keys, members, kOffsetBytes);
  Reserve(pass.buffers.tags, members * kOffsetBytes);
  Reserve(pass.buffers.work, tasks * kTallyBytes);
  Reserve(pass.buffers.extra[0], kTallyBytes);
  return pass;
}

// The cycles that follow the sifting, for rows of `kept` candidates.
double SortingCycles(const Task& task, const TopKMergePass& merge, uint64_t kept, uint32_t cores) {
  Task shorter = task;
  shorter.length = kept;
  uint64_t runs = 1;
  while (runs * merge.window < kept) runs *= kMergeWays;
  const uint64_t run = CeilDiv(kept, runs);
  const double sort = RankingCycles(task.keys, {1, run, std::min(task.k, run), 0}) + tuning::kCopyHeadCycles;
  return 2 * tuning::kExchangeCycles + Real(CeilDiv(task.outer * runs, cores)) * sort +
         QuadCycles(shorter, merge, run, cores);
}

// Where neighbours are alike, whole groups pass. There is room for that too if it takes at most half of a round's
// workspace, in which each task's region may be as large as the capacity.
uint64_t CapacityFor(const Task& task, uint64_t segment, uint64_t ample, uint32_t levels, uint64_t tile) {
  const uint64_t room = WorkspaceLimit(task.chip) / 2 / (task.outer * (task.keys.bytes + kOffsetBytes));
  const uint64_t affordable = room > task.length ? room - task.length : room / (CeilDiv(task.length, segment) + 1);
  return std::min(task.length * 7 / 8, tile + std::max(ample, std::min(ample << (3 * levels), affordable)));
}

// The threshold is the best key of a group of the sample, so the members that are not their group's best pass too.
void ConsiderSample(Costed<TopKSievePass>& best, const Task& task, TopKSievePass pass, const Ranking& sample) {
  const double expected = Real(task.k * sample.length) / Real(task.length);
  const uint64_t rank = SafeRank(expected);
  const uint64_t groups = sample.length >> (3 * sample.levels);
  if (rank * (sample.levels > 0 ? 3 : 1) > groups) return;
  const double passing = sample.levels > 0 ? -Real(groups) * std::log1p(-Real(rank) / Real(groups)) : Real(rank);
  const auto kept = static_cast<uint64_t>(passing * Real(task.length) / Real(sample.length));
  if (kept > task.length * 2 / 3) return;
  const uint64_t tasks = task.outer * CeilDiv(task.length, pass.segment);
  const uint64_t longest = std::max(std::min(RoundUp(pass.segment, kTileUnit), kMaxTileLanes), sample.length);
  const uint64_t tile = kTileUnit * Largest(longest / kTileUnit, [&](uint64_t units) {
                          return Fits(task, SiftPass(task, sample, units * kTileUnit, tasks));
                        });
  if (tile < sample.length) return;
  pass.sift = SiftPass(task, sample, tile, tasks);
  pass.sift.cores = Small(std::min<uint64_t>(tasks, task.chip.cores));
  pass.sift.guess = {Small(sample.length), 0, Small(rank), sample.levels, 0};
  pass.capacity = Small(CapacityFor(task, pass.segment, tuning::kSieveSlack * kept, sample.levels, tile));
  pass.region = Small(std::min<uint64_t>(pass.capacity, pass.segment));
  const uint32_t cores = pass.sift.cores;
  const double hits = Real(kept) * Real(pass.segment) / Real(task.length);
  const double guess = SampleLoadCycles(task.keys, sample.length, cores) + SiftCycles(task.keys, sample.length, tile) +
                       RankingCycles(CoarseKeys(task.keys), {1, groups, rank, 0}) +
                       HitCycles(Real(sample.length), passing);
  const double sift = std::max(SiftCycles(task.keys, pass.segment, tile) + HitCycles(Real(pass.segment), hits),
                               CopyCycles(1, pass.segment * task.keys.bytes, cores));
  best.Consider(pass, SpreadCycles(tasks, cores, guess + sift) + Real(tasks) * tuning::kTallyCycles +
                          SortingCycles(task, pass.merge, kept, cores));
}

}  // namespace

Costed<TopKSievePass> PlanSieve(const Task& task) {
  Costed<TopKSievePass> best;
  if (task.length > kMaxNarrowLength || task.outer > kMostTasks) return best;
  TopKSievePass pass{};
  pass.merge = WidestQuadPass(task);
  const uint64_t parts = std::max<uint64_t>(task.chip.cores / task.outer, 1);
  pass.segment = Small(std::max(RoundUp(CeilDiv(task.length, parts), kTileUnit), tuning::kShortestSieved));
  for (uint64_t sample = 2 * kTileUnit; sample <= std::min(task.length / 4, kMaxTileLanes); sample *= 2) {
    for (uint32_t levels = 0; levels <= kMaxLevels && sample >> (3 * levels) >= kSortLanes; ++levels) {
      ConsiderSample(best, task, pass, {1, sample, 1, levels});
    }
  }
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
