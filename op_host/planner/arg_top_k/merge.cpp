// The pass of op_kernel/top_k/merge.h.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

TopKMergePass WindowPass(const Task& task, const Ranking& window, uint64_t samples) {
  const KeyLayout& keys = task.keys;
  const uint64_t lanes = RoundUp(window.Pitch(), kLanes);
  TopKMergePass pass{Small(window.length), 0, Small(samples), window.levels, {}};
  TopKBuffers& buffers = pass.buffers;
  Reserve(buffers.input, lanes * keys.bytes);
  if (keys.bytes == 1) Reserve(buffers.elements, 2 * lanes);
  Reserve(buffers.extra[0], window.length * RunIndexBytes(task));
  Reserve(buffers.extra[1], kMergeWays * samples * kBlockBytes);
  if (keys.bytes == 1) Reserve(buffers.work, RoundUp(kMergeWays * samples, kLanes) * (kOffsetBytes + 2 * kBlockBytes));
  ReserveRanking(buffers, keys, window);
  ReserveResults(buffers, keys, window.k, task.indexBytes);
  Reserve(buffers.work, PickBytes(window.k, RunIndexBytes(task)));
  return pass;
}

bool Fits(const Task& task, const TopKMergePass& pass) {
  return TotalBytes(pass.buffers, 1) <= UsableUbBytes(task.chip);
}

// A window holds its reach, up to five slices more, and the gaps between its pieces.
TopKMergePass QuadPass(const Task& task, uint64_t window) {
  const uint64_t samples = std::max<uint64_t>(RoundDown(window / 64, kRepeatBlocks), kRepeatBlocks);
  const uint64_t gaps = kMergeWays * std::max<uint64_t>(kBlockBytes / task.keys.bytes, kRepeatBlocks);
  const uint64_t slice = RoundDown((window - gaps) / (samples + 5), kRepeatBlocks);
  TopKMergePass pass = WindowPass(task, {1, window, window, 0}, samples);
  pass.reach = Small(slice * samples);
  return pass;
}

}  // namespace

TopKMergePass WidestQuadPass(const Task& task) {
  constexpr uint64_t kLeast = 4;  // repeats; any chip's buffer holds such a window
  return QuadPass(task, kLanes * Largest(CeilDiv(kMaxMergeList, kLanes), [&](uint64_t count) {
                          return count <= kLeast || Fits(task, QuadPass(task, count * kLanes));
                        }));
}

double QuadCycles(const Task& task, const TopKMergePass& pass, uint64_t segment, uint32_t cores) {
  const uint64_t digits = task.keys.digits;
  const double probe = kMergeWays * pass.samples * tuning::kBurstCycles + 30 * tuning::kCallCycles;
  const double window = digits == 1 ? 1.6 * pass.window + 25 * tuning::kCallCycles
                                    : RankingCycles(task.keys, {1, pass.window, pass.window, 0});
  double cycles = 0;
  for (; segment < task.length; segment *= kMergeWays) {
    const double each = Real(RoundUp(CeilDiv(task.outer * RunElements(task, segment * kMergeWays), cores), kLineBytes));
    const bool probes = kMergeWays * std::min(task.k, segment) > pass.window;
    cycles += tuning::kExchangeCycles + (each / pass.reach + 1) * (window + (probes ? probe : 0));
  }
  return cycles;
}

uint64_t RunElements(const Task& task, uint64_t segment) {
  return task.length / segment * std::min(task.k, segment) + std::min(task.k, task.length % segment);
}

uint64_t RunIndexBytes(const Task& task) { return task.length > kMaxNarrowLength ? 8 : 4; }

Costed<TopKMergePass> PlanMerge(const Task& task, uint64_t segment, uint32_t cores) {
  Costed<TopKMergePass> best;
  const uint64_t elements = RunElements(task, segment);
  for (uint32_t levels = 0; levels <= kMaxLevels && elements <= kMaxTileLanes; ++levels) {
    const Ranking all{1, elements, task.k, levels};
    if (!all.MakesSense()) continue;
    const TopKMergePass pass = WindowPass(task, all, 0);
    if (!Fits(task, pass)) continue;
    best.Consider(pass, tuning::kExchangeCycles + Real(CeilDiv(task.outer, cores)) * RankingCycles(task.keys, all));
  }
  if (best.cycles <= 2 * tuning::kExchangeCycles) return best;
  const TopKMergePass pass = WidestQuadPass(task);
  best.Consider(pass, QuadCycles(task, pass, segment, cores));
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
