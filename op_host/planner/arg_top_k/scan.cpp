// The pass of op_kernel/top_k/scan.h.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// The head is ranked by groups if that needs no more room than sorting the pool. With several digits, a long one
// would leave little for tiles.
Ranking HeadOf(const KeyLayout& keys, uint64_t k, uint64_t pool, uint64_t tile) {
  const Ranking grouped{1, RoundDown(std::min(tile, pool * (keys.digits == 1 ? kGroupLanes : 2)), kTileUnit), k, 1};
  return grouped.MakesSense() && k * kGroupLanes <= pool ? grouped : Ranking{1, pool, k, 0};
}

// `tile` is at least `pool`. The pool is read in whole repeats from any block, so it has one to spare.
TopKSelectPass ScanPass(const Task& task, uint64_t pool, uint64_t tile) {
  const KeyLayout& keys = task.keys;
  const uint64_t k = task.k;
  const Ranking head = HeadOf(keys, k, pool, tile);
  TopKSelectPass pass =
      SiftingPass(keys, tile, std::min(RoundDown(pool - RoundUp(k, kPoolGranule), kLanes), tuning::kScanBatch));
  pass.levels = head.levels;
  pass.head = Small(head.length);
  pass.pool = Small(pool);
  TopKBuffers& buffers = pass.buffers;
  ReserveRanking(buffers, keys, head);
  ReserveRanking(buffers, keys, {1, pool, k, 0});
  ReserveResults(buffers, keys, k, task.indexBytes);
  Reserve(buffers.work, PickBytes(k, keys.heldBytes) + RoundUp(k, kLanes) * keys.heldBytes);
  Reserve(buffers.extra[0], (pool + kLanes) * keys.heldBytes);
  Reserve(buffers.extra[1], pool * kOffsetBytes);
  return pass;
}

// Sifting `length` elements, of which `hits` pass, and then sorting the pool.
double PoolCycles(const Task& task, double length, double hits, double pooled) {
  return HitCycles(length, hits) + RankingCycles(task.keys, {1, static_cast<uint64_t>(pooled), task.k, 0});
}

// For elements in random order: of the next x after the first n, about k x / n beat the k-th of those.
double SafeCycles(const Task& task, const TopKSelectPass& pass, uint64_t length) {
  const double k = Real(task.k);
  double cycles = RankingCycles(task.keys, {1, pass.head, task.k, pass.levels});
  for (uint64_t seen = pass.head; seen < length; seen = seen * pass.pool / task.k) {
    const double hits = std::min(pass.pool - k, k * (Real(length) / Real(seen) - 1));
    cycles += PoolCycles(task, hits * Real(seen) / k, hits, k + hits);
  }
  return cycles;
}

void ConsiderGuess(Costed<TopKSelectPass>& best, const Task& task, TopKSelectPass pass, uint64_t segment,
                   uint64_t sample) {
  const uint64_t shortest =
      std::max(task.length - (CeilDiv(task.length, segment) - 1) * segment, segment - segment / 8);
  const double expected = Real(task.k * sample) / Real(shortest);
  const uint64_t rank = SafeRank(expected);
  const Ranking grouped{1, sample, rank, 1};
  const bool groups = grouped.MakesSense() && 2 * rank * kGroupLanes < sample && rank * kGroupLanes < pass.pool;
  const Ranking ranking = groups ? grouped : Ranking{1, sample, rank, 0};
  const double hits = Real(rank * segment) / Real(sample);
  if (sample > (groups ? kGroupLanes : 1) * pass.pool || hits > 2 * pass.pool) return;
  ReserveSample(pass.buffers, task.keys, ranking);
  if (!Fits(task, pass)) return;
  pass.guess = {Small(sample), Small(static_cast<uint64_t>(expected) + 1), Small(rank), ranking.levels,
                Small(shortest)};
  const double load = SampleLoadCycles(task.keys, sample, pass.cores);
  const double cutBack = hits > pass.pool ? RankingCycles(task.keys, {1, task.k, task.k, 0}) : 0;
  best.Consider(pass, RankingCycles(CoarseKeys(task.keys), ranking) + load / 2 +
                          PoolCycles(task, Real(segment), hits, hits) + cutBack);
}

// The pool comes first, but leaves room for tiles of its own length. Ascending input can fill it again and again, so
// one that is mostly k would cost more than sorting everything. Returns 0 if none fits.
uint64_t PoolFor(const Task& task, uint64_t segment) {
  const uint64_t k = task.k;
  const uint64_t ample = std::max(tuning::kSmallestPool, std::min(kGroupLanes * k, 2 * k + tuning::kSmallestPool));
  const uint64_t least = CeilDiv(RoundUp(k, kPoolGranule) + std::max(k * 2 / 3, kLanes), kLanes);
  const uint64_t repeats = Largest(std::max(CeilDiv(std::min(ample, segment / 2), kLanes), least), [&](uint64_t count) {
    return count < least || Fits(task, ScanPass(task, count * kLanes, count * kLanes));
  });
  return repeats < least ? 0 : repeats * kLanes;
}

}  // namespace

// Tiles are read in whole repeats from any block, so they have one to spare.
TopKSelectPass SiftingPass(const KeyLayout& keys, uint64_t tile, uint64_t members) {
  TopKSelectPass pass{};
  pass.scans = 1;
  pass.batch = Small(members / kGroupLanes);
  pass.tile = {1, Small(tile), 1, 0, Small(tile), 0};
  TopKBuffers& buffers = pass.buffers;
  Reserve(buffers.input, (tile + kLanes) * keys.bytes);
  if (keys.bytes == 1) Reserve(buffers.elements, (tile + kLanes) * keys.heldBytes);
  Reserve(buffers.keys, tile * keys.scanKeyBytes);
  Reserve(buffers.work, tile * keys.scanSpareBytes);
  Reserve(buffers.bits, tile / 8);
  for (uint32_t* buffer : {&buffers.tags, &buffers.work, &buffers.extra[2]}) {
    Reserve(*buffer, tile / kGroupLanes * kOffsetBytes);
  }
  Reserve(buffers.work, PickBytes(members, keys.heldBytes) + members * keys.heldBytes);
  Reserve(buffers.order, members * kOffsetBytes);
  Reserve(buffers.extra[3], members * kOffsetBytes);
  return pass;
}

void ReserveSample(TopKBuffers& buffers, const KeyLayout& keys, const Ranking& sample) {
  ReserveKeys(buffers, keys, sample.length);
  ReserveRanking(buffers, CoarseKeys(keys), sample);
}

// How many of the best k fall into a sample is about Poisson. With this margin, one guess in 10,000 or so fails.
uint64_t SafeRank(double expected) { return static_cast<uint64_t>(expected + 3.5 * std::sqrt(expected) + 3.5); }

double SampleLoadCycles(const KeyLayout& keys, uint64_t sample, uint64_t cores) {
  return CopyCycles(sample * keys.bytes / kSampleBurstBytes, kSampleBurstBytes, cores);
}

double SiftCycles(const KeyLayout& keys, uint64_t length, uint64_t tile) {
  return Real(length) * (0.04 + 0.012 * Real(keys.scanKeyBytes + keys.scanSpareBytes)) +
         Real(CeilDiv(length, tile)) * 18 * tuning::kCallCycles;
}

double HitCycles(double length, double hits) {
  return std::min(hits * tuning::kHitCycles, length * tuning::kSiftCycles + hits);
}

Costed<TopKSelectPass> PlanScan(const Task& task, uint64_t segment) {
  Costed<TopKSelectPass> best;
  if (segment < 4 * task.k || segment < 2 * tuning::kSmallestPool || segment > kMaxNarrowLength) return best;
  const uint64_t pool = task.k <= kMaxMergeList ? PoolFor(task, segment) : 0;
  if (pool == 0) return best;
  const uint64_t units = Largest(std::min(segment, kMaxTileLanes) / kTileUnit, [&](uint64_t count) {
    return count * kTileUnit <= pool || Fits(task, ScanPass(task, pool, count * kTileUnit));
  });
  const uint64_t tile = std::max(units * kTileUnit, pool);
  const uint64_t tasks = task.outer * CeilDiv(task.length, segment);
  TopKSelectPass pass = ScanPass(task, pool, tile);
  pass.cores = Small(std::min<uint64_t>(tasks, task.chip.cores));
  best.Consider(pass, SafeCycles(task, pass, segment));
  const bool guesses = best.cycles > tuning::kWorthAGuess;
  for (uint64_t sample = kTileUnit; guesses && sample <= std::min(tile, segment / 4); sample *= 2) {
    ConsiderGuess(best, task, pass, segment, sample);
  }
  // Loads overlap the sifting, but run only a tile ahead of a sort.
  const double sifting = SiftCycles(task.keys, segment, tile);
  const double load = CopyCycles(1, segment * task.keys.bytes, pass.cores);
  const double first = CopyCycles(1, pass.head * task.keys.bytes, pass.cores);
  best.cycles = SpreadCycles(tasks, pass.cores, std::max(best.cycles + sifting, load + best.cycles / 2)) + first;
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
