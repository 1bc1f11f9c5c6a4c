// The numbers here are fitted to the simulator's estimates of every method on a thousand shapes.
#include "cost.h"

namespace ascend_reduce {
namespace reduce {
namespace {

using cost::Steps;

constexpr double kTranspose = 4;  // This is for each repeat of a strip, with its reduction.

// A vertical reduction, with the conversion to keys: its cycles for each repeat, and its steps.
double CombineCycles(ElementInfo info) {
  return info.IsDouble() ? 21 : info.Planes() == 2 ? 12 : info.IsNative() ? 2 : 2.7;
}
double CombineSteps(ElementInfo info) { return info.IsDouble() ? 18 : info.Planes() == 2 ? 9 : 1; }

double PackedRowCycles(ElementInfo info, const ReducePass& pass) {
  return cost::kWholeReduce + 3.0 * (PackedRowWindows(ToU32(pass.length), kBlockBytes / info.bytes) - 1);
}

// One step arrives in `count` bursts of `bytes`, which are `pitch` apart in global memory.
struct StepBursts {
  uint64_t count;
  uint64_t bytes;
  uint64_t pitch;
};

StepBursts BurstsOf(ElementInfo info, const ReducePass& pass) {
  const uint64_t items = ScalarMin(pass.tileItems, pass.kept);
  const uint64_t run = uint64_t{pass.tileInner} * info.bytes;
  const uint64_t item = pass.tileLength * run;
  if (pass.method == ReduceMethod::kColumns) return {items * pass.tileLength, run, pass.innerPitch * info.bytes | run};
  if (pass.method == ReduceMethod::kPackedRows) return {1, items * item, items * item};
  if (pass.method == ReduceMethod::kReducedStrips)
    return {CeilDiv(pass.tileLength, pass.stripItems), pass.stripItems * run, pass.stripItems * run};
  return {CeilDiv(items, pass.stripItems), pass.stripItems * item, pass.stripItems * pass.length * run};
}

double FinalizeRowsCycles(ElementInfo info, const ReducePass& pass) {
  const uint32_t repeat = kRepeatBytes / info.LaneBytes();
  const double filled = ToDouble(ScalarMin(pass.tileLength, repeat)) / repeat;
  if (info.Planes() == 2)
    return 22 * filled * pass.taskItems + Steps(CombineSteps(info)) * (pass.tileLength > repeat ? 2 : 1);
  const bool byBlocks = repeat == kRepeatWords && pass.tileLength % repeat == 0 &&
                        pass.tileLength <= kLongestBlockReducedRow && pass.taskItems > kManyRows;
  const bool wholeReduces = info.HasFloatLanes() && !byBlocks && (filled > 0.5 || filled < 1.0 / kRepeatBlocks);
  return pass.taskItems * (wholeReduces ? cost::kWholeReduce : 1.5 * filled) + Steps(info.HasFloatLanes() ? 3 : 6);
}

double FinalizeCycles(ElementInfo info, const ReducePass& pass) {
  if (pass.method == ReduceMethod::kPackedRows) return pass.taskItems * PackedRowCycles(info, pass);
  if (pass.IsByRows()) return FinalizeRowsCycles(info, pass);
  const bool reducesStrips = pass.method == ReduceMethod::kReducedStrips;
  const uint32_t columnRows = pass.Accumulates() ? pass.accumulatorWidth / pass.pitch : pass.tileLength;
  const uint32_t rows = reducesStrips ? pass.stripItems : pass.IsByStrips() ? pass.tileLength : columnRows;
  const double reductions = (pass.IsByStrips() || pass.Accumulates() ? 1 : 0) + (reducesStrips ? 1 : 0);
  const double steps = info.Planes() == 2 ? reductions * CombineSteps(info) : cost::Halvings(rows);
  if (!pass.IsByStrips()) return Steps(steps);
  return Steps(steps + 2.5 * reductions * info.Planes()) + kTranspose * kStrips * pass.pitch *
                                                               (info.Planes() == 2 ? CombineCycles(info) / 3 : 1) *
                                                               info.LaneBytes() / kRepeatBytes;
}

// What short bursts add to the copy of a task's results. A contiguous copy is hidden behind the next task.
double StoreCycles(ElementInfo info, const ReducePass& pass) {
  const bool strips = pass.method == ReduceMethod::kKeptStrips;
  if (!strips && pass.method != ReduceMethod::kColumns) return 0;
  const uint64_t itemBytes = pass.itemOutputs * info.bytes;
  const uint64_t items = ScalarMin(pass.tileItems, pass.kept);
  const uint64_t bytes = strips ? pass.stripItems * itemBytes : uint64_t{pass.tileInner} * info.bytes;
  if (bytes == uint64_t{pass.resultPitch} * info.bytes && (strips || bytes == itemBytes)) return 0;
  return cost::Write(ToDouble(strips ? CeilDiv(items, pass.stripItems) : items), bytes, strips ? bytes : itemBytes);
}

double MergeCycles(ElementInfo info, const ReducePass& pass) {
  if (pass.parts == 1) return 0;
  const double partialBytes = ToDouble(ResultLanes(pass, pass.taskItems)) * info.bytes;
  return cost::kExchange + cost::kCopyLatency + Steps(CombineSteps(info) + cost::Halvings(pass.parts)) +
         2 * partialBytes / cost::kCoreWriteRate;
}

}  // namespace

double VectorCyclesPerRepeat(ElementInfo info, const ReducePass& pass) {
  if (pass.method == ReduceMethod::kPackedRows)
    return PackedRowCycles(info, pass) * kRepeatBytes / ToDouble(pass.length * info.bytes);
  const double transposing = pass.method == ReduceMethod::kKeptStrips ? 3 : pass.IsByStrips() ? 1 : 0;
  return info.Planes() == 2 ? CombineCycles(info) + transposing
                            : (CombineCycles(info) + transposing) * info.LaneBytes() / info.bytes;
}

double PassCycles(ElementInfo info, const ReducePass& pass) {
  constexpr double kPrefilterRow = 170;
  // Data can defeat the prefilter, and nobody has published the cost of a transposition or of SyncAll. So a pass that
  // relies on one of them must gain more.
  constexpr double kRiskFactor = 1.04;
  if (pass.method == ReduceMethod::kCopy) return 0;
  const StepBursts bursts = BurstsOf(info, pass);
  const bool contiguous = bursts.pitch == bursts.bytes && bursts.bytes == uint64_t{pass.pitch} * info.bytes;
  const uint64_t stepBytes = bursts.count * bursts.bytes;
  cost::Task task{ToDouble(CeilDiv(CeilDiv(pass.taskSteps, pass.parts), pass.tileSteps)), {}, 0, 0, 0};
  task.copy = contiguous ? cost::CopyOf(pass.tileSteps, stepBytes, stepBytes)
                         : cost::CopyOf(ToDouble(pass.tileSteps * bursts.count), bursts.bytes, bursts.pitch);
  task.copy.cycles = std::max(task.copy.cycles, pass.tileSteps * cost::kCopyIssue);
  const double repeats = ToDouble(pass.tileSteps * bursts.count * pass.pitch) * info.LaneBytes() / kRepeatBytes;
  const bool prefilters = pass.method == ReduceMethod::kPrefilteredRows;
  if (prefilters) {
    task.vector = 4 * repeats + kPrefilterRow * pass.tileItems + Steps(8);
  } else {
    const bool combines =
        pass.Accumulates() || info.Planes() == 2 || pass.IsByRows() || pass.method == ReduceMethod::kColumns;
    const double steps = pass.method == ReduceMethod::kReducedStrips ? pass.tileSteps : 0;
    task.vector =
        repeats * (CombineCycles(info) - (combines ? 0 : 2)) + Steps(steps + info.Planes() * CombineSteps(info));
    task.finish = FinalizeCycles(info, pass) + Steps(info.IsNative() ? 1 : 2) + StoreCycles(info, pass);
  }
  const double cycles = task.OnAllCores(pass.tasks * pass.parts, pass.cores) + MergeCycles(info, pass);
  return cycles * (prefilters || pass.IsByStrips() || pass.parts > 1 ? kRiskFactor : 1);
}

}  // namespace reduce
}  // namespace ascend_reduce
