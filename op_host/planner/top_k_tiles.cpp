// The passes that read tiles of lines: op_kernel/top_k/tiles.h, and the turns of reader.h.
#include "top_k_passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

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

}  // namespace

Costed<TopKSelectPass> PlanTiles(const Task& task, uint64_t segment) {
  Costed<TopKSelectPass> best;
  for (uint32_t levels = 0; levels <= kMaxLevels && segment <= kMaxTileLanes; ++levels) {
    const Ranking line{1, segment, std::min(task.k, segment), levels};
    if (line.MakesSense()) ConsiderTiles(best, task, line);
  }
  return best;
}

uint64_t LongestSegment(const Task& task) {
  return kLanes * Largest(kMaxTileLanes / kLanes, [&](uint64_t repeats) {
           return Fits(task, TilePass(task, {1, repeats * kLanes, std::min(task.k, repeats * kLanes), 0}, 1));
         });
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
    turn.Consider(pass, Real(CeilDiv(tiles, chip.cores) + 1) * tile + 20 * tuning::kCallCycles);
    return turn;
  }
}

}  // namespace top_k
}  // namespace ascend_reduce
