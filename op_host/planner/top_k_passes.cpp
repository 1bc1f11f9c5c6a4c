#include "top_k_passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

constexpr uint64_t kOffsetBytes = sizeof(int32_t);
constexpr uint64_t kMaxTileLanes = 16384;

double Real(uint64_t count) { return static_cast<double>(count); }
uint32_t Small(uint64_t count) { return static_cast<uint32_t>(count); }

// The largest count up to `limit` that fits, or 0, where any smaller count fits too.
template <class Fits>
uint64_t Largest(uint64_t limit, const Fits& fits) {
  if (limit == 0 || fits(limit)) return limit;
  uint64_t low = 0;
  while (limit - low > 1) {
    const uint64_t middle = (low + limit) / 2;
    (fits(middle) ? low : limit) = middle;
  }
  return low;
}

// One core's time for `bursts` bursts of `bytes`, while `cores` cores share the memory.
double CopyCycles(uint64_t bursts, uint64_t bytes, uint64_t cores) {
  const double rate = std::min(tuning::kCoreBytesPerCycle, tuning::kChipBytesPerCycle / Real(cores));
  return Real(bursts) * std::max(tuning::kBurstCycles, Real(bytes) / rate);
}

// The first cores start first and get the larger shares, so only those that have the most tasks count.
double SpreadCycles(uint64_t tasks, uint64_t cores, double taskCycles) {
  const uint64_t each = CeilDiv(tasks, cores);
  const double longest = tuning::kCoreStartCycles * Real(tasks - (each - 1) * cores) + Real(each) * taskCycles;
  return std::max(longest, tuning::kCoreStartCycles * Real(cores) + Real(each - 1) * taskCycles);
}

// What LineReader needs, with `work` for its room.
void ReserveReader(TopKBuffers& buffers, const TopKTile& tile, uint64_t bytes) {
  const uint64_t lanes = uint64_t{tile.depth} * tile.width * tile.pitch;
  const uint64_t arriving = tile.stride == 0 ? lanes : uint64_t{tile.depth} * tile.length * tile.stride;
  Reserve(buffers.input, (tile.stride == 0 ? RoundUp(lanes, kLanes) : arriving) * bytes);
  if (bytes == 1) Reserve(buffers.elements, 2 * lanes);
  if (tile.stride == 0) return;
  Reserve(buffers.table, lanes * std::max(bytes, kOffsetBytes));
  Reserve(buffers.work,
          tile.pitch * kOffsetBytes + (bytes == 4 ? 0 : PickBytes(tile.pitch, std::max<uint64_t>(bytes, 2))));
  if (bytes == 1) Reserve(buffers.work, 2 * arriving);
}

// A tile of at most `lines` lines: whole matrices if they are narrow enough, else a strip of one.
TopKSelectPass TilePass(const Task& task, const Ranking& line, uint64_t lines) {
  const uint64_t width = std::min(lines, task.inner);
  const uint64_t depth = lines / width;
  const uint64_t stride =
      width == task.inner ? width : RoundUp(width, kBlockBytes / std::min<uint64_t>(task.keys.bytes, 4));
  TopKSelectPass pass{};
  pass.levels = line.levels;
  pass.tile = {Small(depth), Small(line.length), Small(width), task.inner == 1 ? 0 : Small(stride),
               Small(line.Pitch())};
  TopKBuffers& buffers = pass.buffers;
  const uint64_t results = depth * line.k * stride;
  ReserveReader(buffers, pass.tile, task.keys.bytes);
  ReserveRanking(buffers, task.keys, {depth * width, line.length, line.k, line.levels});
  ReserveResults(buffers, task.keys, results, task.indexBytes);
  if (task.inner > 1) Reserve(buffers.elements, RoundUp(depth * width * line.Pitch(), kLanes) * task.keys.heldBytes);
  if (task.inner > 1 || depth > 1) {
    Reserve(buffers.extra[1], results * kOffsetBytes);
    Reserve(buffers.work, 3 * RoundUp(results, kLanes) * kOffsetBytes);
  }
  if (task.inner > 1 || (depth > 1 && line.k % kRepeatBlocks != 0)) {
    Reserve(buffers.extra[0], results * kOffsetBytes);
    Reserve(buffers.work, RoundUp(results, kLanes) * kOffsetBytes + PickBytes(results, task.keys.bytes));
  }
  return pass;
}

bool Fits(const Task& task, const TopKSelectPass& pass) {
  return TotalBytes(pass.buffers, 2) <= UsableUbBytes(task.chip);
}

struct TileCycles {
  double load;
  double steady;  // vector work, loads and stores overlap
};

TileCycles CyclesOf(const Task& task, const TopKSelectPass& pass, uint64_t k, uint64_t cores) {
  const TopKTile& tile = pass.tile;
  const uint64_t lines = uint64_t{tile.depth} * tile.width;
  const uint64_t bytes = task.keys.bytes;
  const bool strip = tile.width < task.inner;
  const uint64_t bursts = strip ? tile.length : task.inner == 1 ? lines : 1;
  const double load = CopyCycles(bursts, lines * tile.length * bytes / bursts, cores);
  const double store = strip ? 2 * tuning::kBurstCycles * Real(k) : 0;
  double vector = RankingCycles(task.keys, {lines, tile.length, k, pass.levels});
  if (task.inner > 1) {
    vector +=
        tuning::kGatherCycles * Real(CeilDiv(bytes, 4) * tile.depth * (tile.width * tile.pitch + 2 * k * tile.stride));
  }
  return {load, std::max(vector, std::max(load, store))};
}

void ConsiderTiles(Costed<TopKSelectPass>& best, const Task& task, const Ranking& line) {
  const uint64_t segments = CeilDiv(task.length, line.length);
  const uint64_t lines = task.outer * task.inner;
  const uint64_t limit = segments > 1 ? 1 : std::min<uint64_t>(lines, kMaxRepeats);
  const uint64_t most = Largest(std::min(limit, kMaxTileLanes / line.Pitch()),
                                [&](uint64_t count) { return Fits(task, TilePass(task, line, count)); });
  if (most == 0) return;
  const TopKSelectPass fullest = TilePass(task, line, most);
  const uint64_t held = uint64_t{fullest.tile.depth} * fullest.tile.width;
  const double work = CyclesOf(task, fullest, line.k, 1).steady / Real(held) * Real(lines * segments);
  const uint64_t wanted = CoresFor(task.chip, work);
  // The smallest tiles that take no more turns than the fullest would.
  const uint64_t strips = CeilDiv(task.inner, fullest.tile.width);
  const uint64_t slots = RoundUp(CeilDiv(task.outer, fullest.tile.depth) * strips, wanted);
  const uint64_t even = slots >= 2 * task.outer || strips > 1 ? CeilDiv(task.inner, slots / task.outer)
                                                              : CeilDiv(task.outer, slots) * task.inner;
  TopKSelectPass pass = TilePass(task, line, std::min(even, most));
  if (!Fits(task, pass)) pass = fullest;
  const uint64_t tiles = CeilDiv(task.outer, pass.tile.depth) * CeilDiv(task.inner, pass.tile.width) * segments;
  pass.cores = Small(CeilDiv(tiles, CeilDiv(tiles, segments > 1 ? task.chip.cores : wanted)));
  const TileCycles cycles = CyclesOf(task, pass, line.k, pass.cores);
  best.Consider(pass, SpreadCycles(tiles, pass.cores, cycles.steady) + cycles.load);
}

TopKSelectPass ScanPass(const Task& task, uint64_t k, uint64_t pool, uint64_t tile) {
  const KeyLayout& keys = task.keys;
  const uint64_t members = std::min<uint64_t>(RoundDown(pool - RoundUp(k, kPoolGranule), kLanes), tuning::kScanBatch);
  // The head is ranked by groups if that needs no more room than sorting the pool.
  const Ranking grouped{1, RoundDown(std::min(tile, pool * kGroupLanes), kSortLanes * kGroupLanes), k, 1};
  const Ranking head = grouped.MakesSense() && k * kGroupLanes <= pool ? grouped : Ranking{1, pool, k, 0};
  TopKSelectPass pass{0, 1, head.levels, Small(head.length), Small(pool), Small(members / kGroupLanes), {}, {}};
  pass.tile = {1, Small(tile), 1, 0, Small(std::max(tile, head.Pitch()))};
  TopKBuffers& buffers = pass.buffers;
  ReserveReader(buffers, pass.tile, keys.bytes);
  ReserveRanking(buffers, keys, head);
  ReserveRanking(buffers, keys, {1, pool, k, 0});
  ReserveResults(buffers, keys, k, task.indexBytes);
  if (!keys.isOwnKey) ReserveKeys(buffers, keys, tile);
  for (uint32_t* buffer : {&buffers.tags, &buffers.work, &buffers.extra[2]}) {
    Reserve(*buffer, tile / kGroupLanes * kOffsetBytes);
  }
  Reserve(buffers.bits, tile / kGroupLanes / 8);
  Reserve(buffers.work,
          PickBytes(std::max(members, k), keys.heldBytes) + RoundUp(std::max(members, k), kLanes) * keys.heldBytes);
  Reserve(buffers.order, members * kOffsetBytes);
  Reserve(buffers.extra[0], pool * keys.heldBytes);
  Reserve(buffers.extra[1], pool * kOffsetBytes);
  Reserve(buffers.extra[3], members * kOffsetBytes);
  return pass;
}

// For elements in random order: of the next x after the first n, about k x / n beat the k-th of those.
double ScanCycles(const Task& task, const TopKSelectPass& pass, uint64_t length, uint64_t k) {
  const KeyLayout& keys = task.keys;
  double cycles = RankingCycles(keys, {1, pass.head, k, pass.levels});
  for (double seen = pass.head; seen < Real(length); seen *= Real(pass.pool) / Real(k)) {
    const double hits = std::min(Real(pass.pool - k), Real(k) * (Real(length) / seen - 1));
    cycles += hits * tuning::kHitCycles + RankingCycles(keys, {1, k + static_cast<uint64_t>(hits), k, 0});
  }
  const double sifting =
      Real(length) * (keys.cycles / 2 + 0.05) + Real(CeilDiv(length, pass.tile.length)) * 18 * tuning::kStepCycles;
  const double load = CopyCycles(1, length * keys.bytes, pass.cores);
  return std::max(cycles + sifting, load + cycles / 2) + CopyCycles(1, pass.head * keys.bytes, pass.cores);
}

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

double QuadCycles(const Task& task, const TopKMergePass& pass, uint64_t segment, uint32_t cores) {
  const uint64_t digits = task.keys.digits;
  const double probe = kMergeWays * pass.samples * tuning::kBurstCycles + 30 * tuning::kStepCycles;
  const double window = digits == 1 ? 1.6 * pass.window + 25 * tuning::kStepCycles
                                    : RankingCycles(task.keys, {1, pass.window, pass.window, 0});
  double cycles = 0;
  for (; segment < task.length; segment *= kMergeWays) {
    const double each = Real(RoundUp(CeilDiv(task.outer * RunElements(task, segment * kMergeWays), cores), kLineBytes));
    const bool probes = kMergeWays * std::min(task.k, segment) > pass.window;
    cycles += tuning::kExchangeCycles + (each / pass.reach + 1) * (window + (probes ? probe : 0));
  }
  return cycles;
}

}  // namespace

Costed<TopKSelectPass> PlanTiles(const Task& task, uint64_t segment) {
  Costed<TopKSelectPass> best;
  for (uint32_t levels = 0; levels <= kMaxLevels && segment <= kMaxTileLanes; ++levels) {
    const Ranking line{1, segment, std::min(task.k, segment), levels};
    if (line.MakesSense()) ConsiderTiles(best, task, line);
  }
  return best;
}

Costed<TopKSelectPass> PlanScan(const Task& task, uint64_t segment) {
  Costed<TopKSelectPass> best;
  const uint64_t k = task.k;
  if (segment < 4 * k || segment < 2 * tuning::kSmallestPool || segment > kMaxNarrowLength || k > kMaxMergeList)
    return best;
  // The pool comes first, but leaves room for tiles of its own length. Ascending input fills it again and again, so
  // one that is mostly k would cost more than sorting everything.
  const uint64_t wanted = std::min<uint64_t>(
      std::max<uint64_t>(tuning::kSmallestPool, std::min(kGroupLanes * k, 2 * k + 1024)), segment / 2);
  const uint64_t least = CeilDiv(RoundUp(k, kPoolGranule) + std::max(k * 2 / 3, kLanes), kLanes);
  const uint64_t pool = kLanes * Largest(std::max(CeilDiv(wanted, kLanes), least), [&](uint64_t repeats) {
                          return repeats < least || Fits(task, ScanPass(task, k, repeats * kLanes, repeats * kLanes));
                        });
  if (pool < least * kLanes) return best;
  constexpr uint64_t kUnit = kSortLanes * kGroupLanes;
  const uint64_t longest = std::min(CeilDiv(segment, 2), kMaxTileLanes);
  const uint64_t units = Largest(longest / kUnit, [&](uint64_t count) {
    return count * kUnit <= pool || Fits(task, ScanPass(task, k, pool, count * kUnit));
  });
  TopKSelectPass pass = ScanPass(task, k, pool, std::max(units * kUnit, pool));
  const uint64_t tasks = task.outer * CeilDiv(task.length, segment);
  pass.cores = Small(std::min<uint64_t>(tasks, task.chip.cores));
  best.Consider(pass, SpreadCycles(tasks, pass.cores, ScanCycles(task, pass, segment, k)));
  return best;
}

uint64_t LongestSegment(const Task& task) {
  return kLanes * Largest(kMaxTileLanes / kLanes, [&](uint64_t repeats) {
           return Fits(task, TilePass(task, {1, repeats * kLanes, std::min(task.k, repeats * kLanes), 0}, 1));
         });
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
  constexpr uint64_t kLeast = 4;  // repeats; any chip's buffer holds such a window
  const uint64_t repeats = Largest(CeilDiv(kMaxMergeList, kLanes), [&](uint64_t count) {
    return count <= kLeast || Fits(task, QuadPass(task, count * kLanes));
  });
  const TopKMergePass pass = QuadPass(task, repeats * kLanes);
  best.Consider(pass, QuadCycles(task, pass, segment, cores));
  return best;
}

Costed<TopKTurnPass> PlanTurn(const Chip& chip, uint64_t bytes, uint64_t outer, uint64_t length, uint64_t width,
                              bool dense) {
  const uint64_t unit = kBlockBytes / std::min<uint64_t>(bytes, 4);
  const uint64_t share = CeilDiv(outer * length * width, chip.cores);
  for (uint64_t lanes = std::min(kMaxTileLanes, std::max(share, unit * unit));; lanes = lanes * 3 / 4) {
    // As square as the matrix allows, so that bursts are long both ways.
    const uint64_t side = RoundUp(std::min(length, static_cast<uint64_t>(std::sqrt(Real(lanes)))), unit);
    const uint64_t columns = std::min(width, EvenPiece(width, std::max(lanes / side, unit), unit));
    const uint64_t stride = dense && columns == width ? width : RoundUp(columns, unit);
    const uint64_t pitch = EvenPiece(length, std::max(lanes / stride, unit), unit);
    TopKTurnPass pass{{1, Small(std::min(pitch, length)), Small(columns), Small(stride), Small(pitch)}, {}};
    ReserveReader(pass.buffers, pass.tile, bytes);
    Reserve(pass.buffers.values, columns * pitch * bytes);
    if (TotalBytes(pass.buffers, 2, 2) > UsableUbBytes(chip)) continue;
    const uint64_t tiles = outer * CeilDiv(length, pitch) * CeilDiv(width, columns);
    const double copies =
        CopyCycles(stride == width ? 1 : pitch, pitch * columns * bytes / (stride == width ? 1 : pitch), chip.cores);
    const double tile = std::max(std::max(copies, tuning::kBurstCycles * Real(columns)),
                                 tuning::kGatherCycles * Real(CeilDiv(bytes, 4) * columns * pitch));
    Costed<TopKTurnPass> turn;
    turn.Consider(pass, Real(CeilDiv(tiles, chip.cores) + 1) * tile + 20 * tuning::kStepCycles);
    return turn;
  }
}

}  // namespace top_k
}  // namespace ascend_reduce
