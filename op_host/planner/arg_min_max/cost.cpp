#include "model.h"

namespace ascend_reduce {
namespace {

using tuning::kCallCycles;

// One task of a pass, in cycles.
struct TaskCost {
  double tiles;
  double fetchedBytes;  // for each tile
  double copy;          // for each tile
  double vector;        // for each tile
  double finish;        // after the last tile
  double tables;        // once a core
};

double Halvings(uint64_t count) {
  double steps = 0;
  for (; count > 1; count = CeilDiv(count, 2)) ++steps;
  return steps;
}

// A burst fetches whole sectors or lines, and on average one more if bursts start anywhere.
void PriceCopy(TaskCost& cost, double bursts, uint64_t burstBytes, uint64_t pitchBytes) {
  const uint64_t unit = burstBytes < kLineBytes ? tuning::kSectorBytes : kLineBytes;
  const uint64_t either = pitchBytes | unit;
  const uint64_t alignment = either & (~either + 1);
  cost.fetchedBytes = bursts * static_cast<double>(RoundUp(burstBytes, alignment) + unit - alignment);
  const double slowdown = unit == kLineBytes && alignment < unit ? tuning::kUnalignedSlowdown : 1;
  const double bytes = std::max(cost.fetchedBytes, slowdown * bursts * static_cast<double>(burstBytes));
  cost.copy = std::max(bursts * tuning::kBurstCycles, bytes / tuning::kCoreBytesPerCycle);
}

double EncodeCycles(const ArgType& type, double lanes) {
  return type.encodeRepeats * lanes / 64 + type.encodeCalls * kCallCycles;
}

double RaceCycles(const ArgType& type, double lanes, bool quick) {
  const double keyRepeats = lanes * type.keyBytes / kRepeatBytes;
  const double otherRepeats = lanes * (4 + (type.valuesApart ? type.valueBytes : 0)) / kRepeatBytes;
  const double selects = type.valuesApart ? 2 : 1;  // besides the keys'; each brings its own barriers
  const double calls = (quick ? 2.5 : type.planes == 2 ? 8 : type.hasNan ? 6 : 5) + 1.3 * selects;
  return keyRepeats * (quick ? 4 : 5) + 1.5 * otherRepeats + calls * kCallCycles;
}

double FoldCycles(const ArgType& type, uint32_t rows, double width) {
  const double repeats = rows * width / 64;
  return repeats * (1.5 * type.keyBytes + 3 * type.planes) +
         ((type.planes + 1) * Halvings(rows) + 6 * type.planes) * kCallCycles;
}

TaskCost ColumnsCost(const ArgPass& pass, const ArgType& type) {
  const double lanes = pass.slabs * pass.slabPitch;
  const double outputs = pass.slabs * pass.columns;
  const uint64_t rowBytes = pass.inner * type.bytes;
  const bool raced = pass.partSteps > 1;
  TaskCost cost{};
  cost.tiles = static_cast<double>(CeilDiv(pass.partSteps, pass.tileChunks));
  if (pass.slabs > 1 && pass.slabPitch != pass.length * pass.inner) {
    PriceCopy(cost, pass.slabs, pass.rows * rowBytes, pass.rows * rowBytes | pass.length * rowBytes);
  } else if (pass.slabs > 1 || pass.rowPitch == pass.inner) {
    const uint64_t bytes = pass.slabs * pass.tileChunks * pass.rows * rowBytes;
    PriceCopy(cost, 1, bytes, bytes);
  } else {
    PriceCopy(cost, pass.tileChunks * pass.rows, pass.columns * type.bytes, rowBytes | pass.columns * type.bytes);
  }
  const bool checked = type.hasNan && pass.quickRace != 0;
  const bool quick = type.floatKeys && (checked || !type.hasNan);
  cost.vector =
      (EncodeCycles(type, lanes) + (raced ? RaceCycles(type, lanes, quick) : 0)) * pass.partSteps / cost.tiles;
  cost.finish = 6 * kCallCycles + outputs * (type.bytes + 8) / tuning::kCoreWriteBytesPerCycle;
  if (pass.rounded != 0) {
    cost.finish = tuning::kCopyHeadCycles + cost.copy + lanes * type.roundedStride / 64 * tuning::kHitWordCycles +
                  8 * kCallCycles;
    cost.vector = EncodeCycles(Rounded(type), lanes) + 1.5 * lanes * type.roundedStride / 64 + 5 * kCallCycles;
  }
  if (checked) cost.finish += 5 * kCallCycles + 3 * outputs / type.RepeatLanes();
  if (pass.rows == 1) cost.finish += 2 * pass.slabs * tuning::kBurstCycles;
  if (pass.wrapRows > 1) {
    cost.finish += FoldCycles(type, pass.wrapRows, pass.gatherRows * pass.rowPitch);
    cost.tables += Halvings(pass.slabPitch) * kCallCycles + lanes / 64;
  }
  if (pass.gatherRows > 1) {
    const auto width = static_cast<double>(RoundUp(pass.slabs * pass.columns, type.BlockLanes()));
    const double gathers = type.planes + (raced || pass.wrapRows > 1 ? 1 : 0);
    cost.finish += gathers * (pass.gatherRows * width / 64 * tuning::kGatherRepeatCycles + kCallCycles) +
                   FoldCycles(type, pass.gatherRows, width);
    cost.tables += (Halvings(pass.gatherRows * static_cast<uint64_t>(width)) + 6) * kCallCycles;
  }
  if (pass.rows > 1) {
    cost.finish += outputs / 64 * (type.planes * tuning::kGatherRepeatCycles + 8) + (raced ? 12 : 6) * kCallCycles;
  }
  return cost;
}

// One repeat of each row to one lane.
double ReduceCycles(const ArgType& type, double rows) {
  return rows * tuning::kWholeReduceCycles + (type.floatKeys ? 2 : 8) * kCallCycles;
}

// Searching `rows` rows of `length` keys: `quickly` if the pass can, which is taken to succeed.
double FindCycles(const ArgPass& pass, const ArgType& type, double rows, uint64_t length, bool quickly = true) {
  const uint32_t lanes = type.RepeatLanes();
  const auto groups = static_cast<double>(CeilDiv(length, lanes));
  if (quickly && length <= pass.quickLanes) {
    const double calls = (type.hasNan ? 6 : 2) + (groups > 1 ? 5 : 0);
    return ReduceCycles(type, rows * (groups > 1 ? groups + 1 : 1)) + calls * kCallCycles;
  }
  if (length <= pass.directLanes) {
    return 2 * ReduceCycles(type, rows) + rows * (4.5 * groups - 1) + (3 + 2.5 * std::min(groups, rows)) * kCallCycles;
  }
  const double perGroup = type.keyBytes == 4 ? 1.5 : tuning::kWholeReduceCycles;
  const double gather = lanes / 64.0 * (tuning::kGatherRepeatCycles + 1);
  return rows * (groups * perGroup + gather) + 2 * ReduceCycles(type, rows) + 19 * kCallCycles;
}

// Strips an even number of blocks apart share banks.
double StripsCycles(const ArgPass& pass, const ArgType& type) {
  const uint32_t stripBlocks = pass.slabs / kStrips * pass.rows / type.BlockLanes();
  const double repeats = 2.0 * stripBlocks;
  const double sharing = std::min(stripBlocks & (~stripBlocks + 1), kStrips);
  const auto strips = static_cast<double>(CeilDiv(pass.rows, kRepeatBlocks));
  const double groups = static_cast<double>(pass.slabs) / type.BlockLanes();
  return repeats * (sharing + (pass.rows % 4 == 0 ? 8 : 3)) + groups * strips * (type.hasNan ? 4 : 3) +
         pass.slabs / 64.0 * (2 * tuning::kGatherRepeatCycles + 6) +
         (2 * Halvings(pass.rows) + 3 * strips + 9) * kCallCycles;
}

double BlocksCycles(const ArgPass& pass, const ArgType& type) {
  const double blocks = static_cast<double>(pass.rows) / type.BlockLanes();
  const double reduce = type.keyBytes == 2 ? tuning::kWholeReduceCycles : 1.5;
  return pass.slabs / 8.0 * (7 * blocks + 2 * reduce + 1) + (4 * blocks + (type.floatKeys ? 8 : 14)) * kCallCycles;
}

// A search by rounded keys, one from the other end, and the look at what they found.
double DecideCycles(const ArgPass& pass, const ArgType& type, uint64_t length) {
  return FindCycles(pass, type, pass.slabs, length) + 0.7 * FindCycles(pass, type, pass.slabs, length, false) +
         12 * kCallCycles;
}

// Searching the rows of a tile, and writing their winners.
double TileSearchCycles(const ArgPass& pass, const ArgType& type) {
  const double lanes = pass.slabs * pass.slabPitch;
  const double find = pass.method == kArgStrips   ? StripsCycles(pass, type)
                      : pass.method == kArgBlocks ? BlocksCycles(pass, type)
                      : pass.rounded != 0         ? DecideCycles(pass, type, pass.rows)
                                                  : FindCycles(pass, type, pass.slabs, pass.rows);
  const double packing = KeyStride(pass, type) > 1 ? lanes / 64 * tuning::kHighWordCycles + kCallCycles : 0;
  return EncodeCycles(type, lanes) + packing + find + 7 * kCallCycles;
}

TaskCost RowsCost(const ArgPass& pass, const ArgType& type) {
  const uint64_t rowBytes = pass.length * type.bytes;
  const bool flat = pass.slabPitch == pass.length;
  TaskCost cost{};
  cost.tiles = 1;
  PriceCopy(cost, flat ? 1 : pass.slabs, flat ? pass.slabs * rowBytes : rowBytes, rowBytes);
  cost.vector = TileSearchCycles(pass, type);
  cost.tables = (pass.rows <= pass.quickLanes ? 4 : 12) * kCallCycles;
  return cost;
}

TaskCost WindowsCost(const ArgPass& pass, const ArgType& type) {
  const uint64_t rowBytes = pass.length * type.bytes;
  const bool flat = rowBytes % kBlockBytes == 0;
  const double rows = pass.tileChunks;
  TaskCost cost{};
  cost.tiles = static_cast<double>(CeilDiv(pass.slabs, pass.tileChunks));
  PriceCopy(cost, flat ? 1 : rows, flat ? pass.tileChunks * rowBytes : rowBytes, rowBytes);
  cost.vector = EncodeCycles(type, rows * static_cast<double>(pass.length)) + rows * (1.2 * pass.partSteps + 8) +
                FindCycles(pass, type, rows, pass.partSteps) + 8 * kCallCycles;
  cost.finish = TileSearchCycles(pass, type) + 2 * kCallCycles;
  if (pass.rounded != 0) cost.finish += DecideCycles(pass, type, pass.partSteps);
  cost.tables = 12 * kCallCycles;
  return cost;
}

// From the list of chunks to the results. The second read finds its chunk in the cache.
double BestChunkCycles(const ArgPass& pass, const ArgType& type) {
  const double reread = tuning::kCopyHeadCycles + pass.slabs * (60 + pass.rows * type.bytes / 128.0);
  return FindCycles(pass, type, pass.slabs, pass.partSteps) + reread + TileSearchCycles(pass, type);
}

TaskCost LongRowsCost(const ArgPass& pass, const ArgType& type) {
  const uint64_t tiles = CeilDiv(pass.partSteps, pass.tileChunks);
  const uint64_t lanes = std::min<uint64_t>(pass.length, pass.partSteps * uint64_t{pass.rows}) / tiles;
  TaskCost cost{};
  cost.tiles = static_cast<double>(pass.slabs * tiles);
  PriceCopy(cost, 1, lanes * type.bytes, pass.length * type.bytes);
  cost.vector = EncodeCycles(type, static_cast<double>(lanes)) + 1.5 * static_cast<double>(lanes) / type.RepeatLanes() +
                2 * kCallCycles;
  const uint64_t entries = (pass.slabs - 1) * RoundUp(pass.partSteps, type.BlockLanes()) + pass.partSteps;
  cost.finish = ReduceCycles(type, static_cast<double>(entries));
  cost.finish += pass.method == kArgWriteLists ? 4 * kCallCycles : BestChunkCycles(pass, type);
  return cost;
}

double PassCycles(const ArgPass& pass, const ArgType& exact, bool merges) {
  const ArgType type = SearchedType(pass, exact);
  if (pass.method == kArgSearchLists) return tuning::kCopyHeadCycles + BestChunkCycles(pass, type);
  TaskCost cost = pass.method == kArgColumns    ? ColumnsCost(pass, type)
                  : pass.method >= kArgLongRows ? LongRowsCost(pass, type)
                  : pass.method == kArgWindows  ? WindowsCost(pass, type)
                                                : RowsCost(pass, type);
  if (merges) cost.finish += tuning::kCopyHeadCycles + pass.slabs * pass.columns * tuning::kLookUpCycles;
  // Copies run up to two tiles ahead, so they hide behind the end of a task unless the scalar pipe waits there.
  const double arrival = tuning::kCopyHeadCycles + cost.copy;
  const double tile = std::max(std::max(cost.copy, cost.vector), (arrival + cost.vector) / 2);
  const double task = pass.method >= kArgLongRows
                          ? cost.tiles * tile + cost.finish + arrival
                          : std::max(cost.tiles * tile, (cost.tiles - 1) * tile + cost.vector + cost.finish);
  const uint64_t tasks = TasksOf(pass);
  const double tail = cost.vector + cost.finish;
  const double core = std::max(arrival, cost.tables) + (cost.tiles - 1) * tile + tail +
                      static_cast<double>(CeilDiv(tasks, pass.cores) - 1) * task;
  const double memory = static_cast<double>(tasks) * cost.tiles * cost.fetchedBytes / tuning::kChipBytesPerCycle;
  if (merges) return core;
  // The small second term settles layouts that memory bounds alike.
  const double started = tuning::kCoreStartCycles * pass.cores + core;
  return std::max(started, tuning::kMemoryRampCycles + memory + tail) + started / 16;
}

}  // namespace

double SearchCycles(const ArgPass& pass, const ArgType& type, bool merges) {
  const double cycles = PassCycles(pass, type, merges);
  if (pass.method == kArgWriteLists) {
    return cycles + tuning::kExchangeCycles + PassCycles(ListSearchOf(pass), type, true);
  }
  if (pass.parts == 1) return cycles;
  const double outputs = static_cast<double>(pass.outer * pass.inner) / pass.cores;
  return cycles + tuning::kExchangeCycles + tuning::kPartsMergeCycles + outputs * tuning::kLookUpCycles;
}

}  // namespace ascend_reduce
