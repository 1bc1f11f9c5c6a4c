// The passes that read tiles of lines: op_kernel/top_k/tiles.h, and the turns of reader.h.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// The cycles that transpositions take to turn a tile's columns into rows, if they can. A repeat takes a cycle for each
// of its rows that share a group of banks.
double TransposeCycles(const TopKTile& tile, uint64_t bytes) {
  const uint64_t block = kBlockBytes / std::max<uint64_t>(bytes, 2);
  if (tile.across != 0 || bytes == 8 || tile.stride % block != 0 || tile.pitch % kStrips != 0) return kImpossible;
  const uint64_t sides[] = {CeilDiv(tile.length, kStrips), CeilDiv(tile.width, block), tile.depth};
  const uint64_t repeats = sides[0] * sides[1] * sides[2];
  const uint64_t blocks = tile.pitch / block;
  const uint64_t clashes = std::min(blocks & (0 - blocks), uint64_t{kStrips}) * block / kStrips;
  return Real(repeats / *std::max_element(sides, sides + 3)) * tuning::kCallCycles +
         Real(repeats * std::max<uint64_t>(clashes, 2));
}

uint64_t HeldLanes(const TopKTile& tile) {
  return uint64_t{tile.across != 0 ? tile.length : tile.depth * tile.width} * tile.pitch;
}

bool Rearranges(const TopKTile& tile) {
  return tile.stride > 0 && (tile.across == 0 || tile.depth > 1 || tile.stride != tile.pitch);
}

double GatherCycles(const TopKTile& tile, uint64_t bytes) {
  return tuning::kGatherCycles * Real(HeldLanes(tile) * CeilDiv(bytes, kOffsetBytes)) + tuning::kCallCycles;
}

double ReaderCycles(const TopKTile& tile, uint64_t bytes) {
  return Rearranges(tile) ? std::min(GatherCycles(tile, bytes), TransposeCycles(tile, bytes)) : 0;
}

// What LineReader needs, with `work` for its room. Returns the lanes that it writes.
uint64_t ReserveReader(TopKBuffers& buffers, const TopKTile& tile, uint64_t bytes) {
  const uint64_t heldBytes = std::max<uint64_t>(bytes, 2);
  uint64_t lanes = RoundUp(HeldLanes(tile), kLanes);
  uint64_t arriving = lanes;
  if (Rearranges(tile)) {
    arriving = uint64_t{tile.depth} * tile.length * tile.stride;
    if (GatherCycles(tile, bytes) < TransposeCycles(tile, bytes)) {
      Reserve(buffers.table, lanes * std::max(bytes, kOffsetBytes));
      Reserve(buffers.work, PickBytes(tile.pitch, heldBytes));
    } else {
      arriving += (RoundUp(tile.length, kStrips) - tile.length) * tile.stride;
      lanes = tile.depth * RoundUp(tile.width, kBlockBytes / heldBytes) * tile.pitch;
    }
    if (bytes == 1) Reserve(buffers.work, arriving * heldBytes);
  }
  Reserve(buffers.input, arriving * bytes);
  if (bytes == 1) Reserve(buffers.elements, lanes * heldBytes);
  return lanes;
}

// How the lines of a tile compete: each ranked in a row of its own, or side by side in a knockout.
struct Contest {
  Ranking line;
  bool across;

  // Of lines. A knockout fills whole repeats, and its strips whole sectors.
  uint64_t Unit() const { return across ? kLanes : 1; }
};

// At most `lines` lines: whole matrices if they are narrow enough, else a strip of one.
TopKTile TileOf(const Task& task, const Contest& contest, uint64_t lines) {
  const uint64_t width = std::min(lines, task.inner);
  const uint64_t depth = lines / width;
  const uint64_t length = contest.line.length;
  if (contest.across) {
    const uint64_t pitch = RoundUp(depth * width, kSortLanes);
    return {Small(depth), Small(length), Small(width), Small(depth > 1 ? width : pitch), Small(pitch), 1};
  }
  const uint64_t unit = kBlockBytes / std::min<uint64_t>(task.keys.bytes, 4);
  const bool dense = width == task.inner && (depth > 1 || width * task.keys.bytes < tuning::kPaddedRowBytes);
  const uint64_t stride = task.inner == 1 ? 0 : dense ? width : RoundUp(width, unit);
  return {Small(depth), Small(length), Small(width), Small(stride), Small(contest.line.Pitch()), 0};
}

void ReserveKnockout(TopKBuffers& buffers, const KeyLayout& keys, const TopKTile& tile, uint64_t k) {
  const uint64_t lanes = RoundUp(uint64_t{tile.length} * tile.pitch, kLanes);
  ReserveKeys(buffers, keys, lanes);
  Reserve(buffers.work, std::max<uint64_t>(3 * lanes, 2 * kLanes) * sizeof(float));
  Reserve(buffers.order, k * tile.pitch * kOffsetBytes);
  Reserve(buffers.tags, kBlockBytes);
  Reserve(buffers.extra[2], lanes * sizeof(float));
}

TopKSelectPass TilePass(const Task& task, const Contest& contest, uint64_t lines) {
  const Ranking& line = contest.line;
  TopKSelectPass pass{};
  pass.levels = line.levels;
  const TopKTile& tile = pass.tile = TileOf(task, contest, lines);
  TopKBuffers& buffers = pass.buffers;
  const uint64_t rows = contest.across ? tile.length : tile.depth * tile.width;
  const uint64_t results = tile.depth * line.k * std::max(tile.stride, 1U);
  const uint64_t lanes = ReserveReader(buffers, tile, task.keys.bytes);
  const bool moved = Rearranges(tile);
  if (moved) Reserve(buffers.elements, lanes * task.keys.heldBytes);
  if (contest.across) {
    ReserveKnockout(buffers, task.keys, tile, line.k);
  } else {
    ReserveRanking(buffers, task.keys, {rows, line.length, line.k, line.levels});
  }
  ReserveResults(buffers, task.keys, results, task.indexBytes);
  if (tile.stride == 0 && tile.depth == 1) return pass;
  // The tables that take the winners to their places, unless they are there already.
  const bool inPlace = contest.across ? !moved || line.k == 1 : !moved && line.k % kRepeatBlocks == 0;
  const uint64_t resultBytes = RoundUp(results, kLanes) * kOffsetBytes;
  Reserve(buffers.extra[0], inPlace ? 0 : resultBytes);
  Reserve(buffers.extra[1], resultBytes);
  const uint64_t copies = (inPlace ? 0 : 1) + (contest.across ? 1 : 0);
  Reserve(buffers.work, std::max(3 * resultBytes, copies * resultBytes + PickBytes(results, task.keys.bytes)));
  return pass;
}

// A bout takes three passes over the tile for each digit, and seven more.
double KnockoutCycles(const KeyLayout& keys, const TopKTile& tile, uint64_t k) {
  const double lanes = Real(tile.length) * tile.pitch;
  const double passes = Real(k * (4 * keys.digits + 6) - 4);
  const double folds = Real(k * (keys.digits + 1)) * (tile.length > 2 ? 2 : 0);
  return lanes * (keys.cycles + 0.03 + passes * 1.7 / kLanes) + (22 + 1.5 * passes + folds) * tuning::kCallCycles +
         (tuning::kGatherCycles + 0.1) * Real(k * tile.pitch * CeilDiv(keys.bytes, 4));
}

struct TileCycles {
  double load;
  double steady;  // vector work, loads and stores overlap
};

TileCycles CyclesOf(const Task& task, const TopKSelectPass& pass, uint64_t k, uint64_t cores) {
  const TopKTile& tile = pass.tile;
  const uint64_t lines = uint64_t{tile.depth} * tile.width;
  const uint64_t bytes = task.keys.bytes;
  const bool strip = tile.stride > 0 && (tile.width < task.inner || tile.stride != tile.width);
  const uint64_t bursts = strip ? tile.length : tile.stride == 0 ? lines : 1;
  const double load = CopyCycles(bursts, lines * tile.length * bytes / bursts, cores);
  const double store = strip ? 2 * tuning::kBurstCycles * Real(k) : 0;
  const double vector = tile.across != 0 ? KnockoutCycles(task.keys, tile, k)
                                         : RankingCycles(task.keys, {lines, tile.length, k, pass.levels});
  const double moves =
      ReaderCycles(tile, bytes) + tuning::kGatherCycles * Real(2 * pass.buffers.extra[0] / kOffsetBytes);
  return {load, std::max(vector + moves, std::max(load, store))};
}

// The smallest tiles that take `cores` cores no more turns than the fullest would.
Costed<TopKSelectPass> ShareTiles(const Task& task, const Contest& contest, const TopKSelectPass& fullest,
                                  uint64_t cores) {
  const TopKTile& most = fullest.tile;
  const uint64_t segments = CeilDiv(task.length, most.length);
  const uint64_t strips = CeilDiv(task.inner, most.width);
  const uint64_t slots = RoundUp(CeilDiv(task.outer, most.depth) * strips, cores);
  const uint64_t even = slots >= 2 * task.outer || strips > 1 ? CeilDiv(task.inner, slots / task.outer)
                                                              : CeilDiv(task.outer, slots) * task.inner;
  const uint64_t lines = std::min(RoundUp(even, contest.Unit()), uint64_t{most.depth} * most.width);
  Costed<TopKSelectPass> shared;
  TopKSelectPass& pass = shared.pass = TilePass(task, contest, lines);
  if (!Fits(task, pass)) pass = fullest;
  const uint64_t tiles = CeilDiv(task.outer, pass.tile.depth) * CeilDiv(task.inner, pass.tile.width) * segments;
  pass.cores = Small(CeilDiv(tiles, CeilDiv(tiles, segments > 1 ? task.chip.cores : cores)));
  const TileCycles cycles = CyclesOf(task, pass, contest.line.k, pass.cores);
  shared.cycles = SpreadCycles(tiles, pass.cores, cycles.steady) + cycles.load;
  return shared;
}

void ConsiderTiles(Costed<TopKSelectPass>& best, const Task& task, const Contest& contest) {
  const Ranking& line = contest.line;
  const uint64_t segments = CeilDiv(task.length, line.length);
  const uint64_t lines = task.outer * task.inner;
  const uint64_t unit = contest.Unit();
  const uint64_t room =
      contest.across ? kMaxTileLanes / line.length : std::min<uint64_t>(kMaxTileLanes / line.Pitch(), kMaxRepeats);
  const uint64_t limit = segments > 1 ? std::min<uint64_t>(room, 1) : std::min(CeilDiv(lines, unit), room / unit);
  const uint64_t most = std::min(lines, unit * Largest(limit, [&](uint64_t count) {
                                          return Fits(task, TilePass(task, contest, std::min(lines, count * unit)));
                                        }));
  if (most == 0) return;
  const TopKSelectPass fullest = TilePass(task, contest, most);
  const uint64_t held = uint64_t{fullest.tile.depth} * fullest.tile.width;
  // Each core pays for the waits between the steps of its first tile, so more cores do not share those.
  const double waits = tuning::kTileSteps * tuning::kCallCycles;
  const double work =
      std::max(CyclesOf(task, fullest, line.k, 1).steady / Real(held) * Real(lines * segments) - waits, 0.0);
  const uint64_t wanted = CoresFor(task.chip, work);
  Costed<TopKSelectPass> shared = ShareTiles(task, contest, fullest, wanted);
  // Tiles and long lines come whole, so more cores may save each a turn. They also share the cost of a failed trial.
  const bool isLong = line.length >= tuning::kLongTopKLine;
  if (wanted < task.chip.cores && lines > wanted * (isLong ? 1 : held)) {
    const auto wider = ShareTiles(task, contest, fullest, std::min<uint64_t>(2 * wanted, task.chip.cores));
    const bool insures = isLong && line.levels == 0 && task.keys.digits > 1;
    if (wider.cycles * (insures ? tuning::kTrialInsurance : tuning::kSplitPenalty) < shared.cycles) shared = wider;
  }
  best.Consider(shared.pass, shared.cycles);
}

}  // namespace

Costed<TopKSelectPass> PlanTiles(const Task& task, uint64_t segment) {
  Costed<TopKSelectPass> best;
  for (uint32_t levels = 0; levels <= kMaxLevels && segment <= kMaxTileLanes; ++levels) {
    const Ranking line{1, segment, std::min(task.k, segment), levels};
    if (line.MakesSense()) ConsiderTiles(best, task, {line, false});
  }
  if (segment == task.length && segment <= kMaxRepeats && segment * task.k <= tuning::kLargestKnockout) {
    ConsiderTiles(best, task, {{1, segment, task.k, 0}, true});
  }
  return best;
}

uint64_t LongestSegment(const Task& task) {
  return kLanes * Largest(kMaxTileLanes / kLanes, [&](uint64_t repeats) {
           return Fits(task, TilePass(task, {{1, repeats * kLanes, std::min(task.k, repeats * kLanes), 0}, false}, 1));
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
    const bool flat = dense && columns == width && width * bytes < tuning::kPaddedRowBytes;
    const uint64_t stride = flat ? width : RoundUp(columns, unit);
    const uint64_t run = std::max<uint64_t>(unit, bytes == 8 ? 0 : kStrips);
    const uint64_t pitch = EvenPiece(length, std::max(lanes / stride, run), run);
    TopKTurnPass pass{{1, Small(std::min(pitch, length)), Small(columns), Small(stride), Small(pitch), 0}, {}};
    Reserve(pass.buffers.values, ReserveReader(pass.buffers, pass.tile, bytes) * bytes);
    if (TotalBytes(pass.buffers, 2, 2) > UsableUbBytes(chip)) continue;
    const uint64_t tiles = outer * CeilDiv(length, pitch) * CeilDiv(width, columns);
    const double copies =
        CopyCycles(stride == width ? 1 : pitch, pitch * columns * bytes / (stride == width ? 1 : pitch), chip.cores);
    const double tile =
        std::max(std::max(copies, tuning::kBurstCycles * Real(columns)), ReaderCycles(pass.tile, bytes));
    Costed<TopKTurnPass> turn;
    turn.Consider(pass, Real(CeilDiv(tiles, chip.cores) + 1) * tile + 20 * tuning::kCallCycles);
    return turn;
  }
}

}  // namespace top_k
}  // namespace ascend_reduce
