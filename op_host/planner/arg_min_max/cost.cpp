// Each function counts the repeats and the dependent steps of the component that it is named after.
#include "cost.h"

namespace ascend_reduce {
namespace arg {
namespace {

using cost::Halvings;
using cost::Steps;

constexpr double kLookUp = 130;  // The scalar pipe fetches the position of one winning part.

double ConversionSteps(ElementInfo info) {
  if (info.Planes() == 2) return info.IsDouble() ? 11 : 3;
  return info.IsBool() || (info.IsUnsigned() && info.bytes == 2) ? 2 : KeysAreElements(info) ? 0 : 1;
}

class PassCost {
 public:
  PassCost(const ArgPass& pass, ElementInfo info)
      : pass_(pass),
        info_(info),
        key_(SearchedKeyOf(info, pass)),
        repeat_(kRepeatBytes / key_.bytes),
        block_(kBlockBytes / key_.bytes) {}

  double Cycles(bool merges) const {
    cost::Task task = pass_.IsByColumns()                      ? Columns()
                      : pass_.IsByChunks()                     ? LongRows()
                      : pass_.method == ArgMethod::kWindowRows ? WindowRows()
                                                               : WholeRows();
    // The tables are built while the first load is on its way.
    const double tables = std::max(Tables() - task.Arrival(), 0.0);
    if (!merges) return tables + task.OnAllCores(pass_.Tasks(), pass_.cores);
    task.finish += cost::kCopyLatency + pass_.taskOuter * pass_.taskInner * kLookUp;
    return tables + task.OnOneCore(CeilDiv(pass_.Tasks(), pass_.cores));
  }

  // From lists of `chunks` to the results. The second read finds its chunk in the cache.
  double BestChunks(uint64_t chunks) const {
    const double readAgain = cost::kCopyLatency + pass_.taskOuter * (60 + pass_.stepLength * info_.bytes / 128.0);
    return (pass_.rows.approximate ? FindAndCheck(chunks) : RowArgMax(pass_.taskOuter, chunks)) + readAgain +
           RowTiles();
  }

 private:
  double Tables() const {
    if (!pass_.IsByColumns())
      return Steps(pass_.rows.triesHardwareIndex && pass_.method != ArgMethod::kWindowRows ? 4 : 12);
    const ColumnsTiling& tiling = pass_.columns;
    const double laneOffsets = Steps(Halvings(pass_.outerPitch)) + ToDouble(pass_.outerPitch) / kRepeatWords;
    const double gatherOffsets =
        Steps(Halvings(tiling.gatheredRows * RoundUp(pass_.taskOuter * pass_.taskInner, block_)) + 6);
    return (tiling.alignedRows > 1 ? laneOffsets : 0) + (tiling.gatheredRows > 1 ? gatherOffsets : 0);
  }

  double Conversion(double lanes) const {
    if (!pass_.rows.approximate) return ConversionRepeats(info_) * lanes / kRepeatWords + Steps(ConversionSteps(info_));
    const double steps = info_.IsDouble() ? 0 : info_.IsUnsigned() ? 4 : 1;
    return (steps + info_.Planes() - 1) * lanes / kRepeatWords + Steps(steps);
  }

  double RunningArgMax(double lanes, bool singleCompare) const {
    const double planes = info_.Planes();
    const bool separate = HasSeparateValues(info_);
    const double otherRepeats = lanes * (kWordBytes + (separate ? planes * ValueLaneBytes(info_) : 0)) / kRepeatBytes;
    const double steps = (singleCompare ? 2.5 : planes == 2 ? 8 : KeysMayBeNan(info_) ? 6 : 5) + (separate ? 2.6 : 1.3);
    return lanes * planes / repeat_ * (singleCompare ? 4 : 5) + 1.5 * otherRepeats + Steps(steps);
  }

  double ReduceColumns(uint32_t rows, double width) const {
    const double planes = info_.Planes();
    return rows * width / kRepeatWords * planes * (1.5 * key_.bytes + 3) +
           Steps((planes + 1) * Halvings(rows) + 6 * planes);
  }

  cost::Copy ColumnCopy() const {
    const uint64_t positionBytes = pass_.inner * info_.bytes;
    const uint64_t stepBytes = pass_.stepLength * positionBytes;
    if (pass_.taskOuter > 1 && pass_.outerPitch != pass_.length * pass_.inner) {
      return cost::CopyOf(pass_.taskOuter, stepBytes, stepBytes | pass_.length * positionBytes);
    }
    const uint64_t loadBytes = stepBytes * pass_.taskOuter * pass_.columns.stepsPerLoad;
    if (pass_.taskOuter > 1 || pass_.columns.positionPitch == pass_.inner) return cost::CopyOf(1, loadBytes, loadBytes);
    const uint64_t widthBytes = pass_.taskInner * info_.bytes;
    return cost::CopyOf(pass_.columns.stepsPerLoad * pass_.stepLength, widthBytes, positionBytes | widthBytes);
  }

  cost::Task Columns() const {
    const ColumnsTiling& tiling = pass_.columns;
    const double lanes = pass_.taskOuter * pass_.outerPitch;
    const double outputs = pass_.taskOuter * pass_.taskInner;
    const bool hasSteps = pass_.partSteps > 1;
    const bool checks = KeysMayBeNan(info_) && tiling.triesSingleCompare;
    const bool singleCompare = !key_.IsInteger() && (checks || !KeysMayBeNan(info_));
    cost::Task task{ToDouble(CeilDiv(pass_.partSteps, tiling.stepsPerLoad)), ColumnCopy(), 0, 0, 0};
    task.vector =
        (Conversion(lanes) + (hasSteps ? RunningArgMax(lanes, singleCompare) : 0)) * pass_.partSteps / task.loads;
    task.finish =
        Steps(6) + outputs * (info_.bytes + 8) / cost::kCoreWriteRate + (checks ? Steps(5) + 3 * outputs / repeat_ : 0);
    if (pass_.stepLength == 1) {
      // The next task waits for the buffers of these bursts.
      if (pass_.outerPitch != pass_.taskInner) task.finish += 2 * pass_.taskOuter * cost::kPartialWrite;
    } else {
      task.finish += outputs * (info_.Planes() * cost::kGather + 8.0 / kRepeatWords) + Steps(hasSteps ? 12 : 6);
    }
    if (tiling.alignedRows > 1) {
      task.finish += ReduceColumns(tiling.alignedRows, tiling.gatheredRows * tiling.positionPitch);
    }
    if (tiling.gatheredRows > 1) {
      const uint32_t width = RoundUp(pass_.taskOuter * pass_.taskInner, block_);
      const double gathers = info_.Planes() + (hasSteps || tiling.alignedRows > 1 ? 1 : 0);
      task.finish += gathers * (tiling.gatheredRows * width * cost::kGather + Steps(1)) +
                     ReduceColumns(tiling.gatheredRows, width);
    }
    return task;
  }

  // This reduces one repeat of each row to one lane.
  double ReduceRepeats(double rows) const {
    return rows * cost::kWholeReduce + cost::kReduceStep + Steps(key_.IsInteger() ? 7 : 1);
  }

  double CompareSelect(double rows, uint64_t length) const {
    const double repeats = ToDouble(CeilDiv(length, repeat_));
    const bool rowByRow =
        ComparesRowByRow(static_cast<uint32_t>(rows), static_cast<uint32_t>(repeats), ToU32(length / block_));
    return 2 * ReduceRepeats(rows) + rows * ((rowByRow ? 7 : 5) * repeats - 1) +
           Steps(3 + (rowByRow ? 5 * rows : 2.5 * repeats));
  }

  // The hardware's index is taken to succeed.
  double RowArgMax(double rows, uint64_t length) const {
    if (!pass_.rows.triesHardwareIndex || length > LongestHardwareSearch(repeat_)) return CompareSelect(rows, length);
    const double repeats = ToDouble(CeilDiv(length, repeat_));
    return ReduceRepeats(rows * (repeats > 1 ? repeats + 1 : 1)) + rows / 2 +
           Steps((info_.IsInteger() ? 5 : 9) + (repeats > 1 ? 5 : 0));
  }

  // Strips that are an even number of blocks apart share banks.
  double TransposedSearch() const {
    const uint32_t length = pass_.stepLength;
    const uint32_t stripBlocks = pass_.taskOuter / kStrips * length / block_;
    const double groups = ToDouble(pass_.taskOuter) / block_;
    const double groupRepeats = CeilDiv(length, kRepeatBlocks);
    return 2.0 * stripBlocks * (ScalarMin(LowestBit(stripBlocks), kStrips) + (length % 4 == 0 ? 8 : 3)) +
           groups * groupRepeats * (KeysMayBeNan(info_) ? 4 : 3) + pass_.taskOuter * (2 * cost::kGather + 0.1) +
           Steps(2 * Halvings(length) + 3 * groupRepeats + 9);
  }

  double BlockSearch() const {
    const double blocks = ToDouble(pass_.stepLength) / block_;
    const double reduction = key_.bytes == 2 ? cost::kWholeReduce : 1.5;
    return pass_.taskOuter / 8.0 * (7 * blocks + 2 * reduction + 1) + Steps(4 * blocks + (key_.IsInteger() ? 14 : 8));
  }

  double FindAndCheck(uint64_t length) const {
    return RowArgMax(pass_.taskOuter, length) + 0.7 * CompareSelect(pass_.taskOuter, length) + Steps(12);
  }

  double RowTiles() const {
    const double lanes = pass_.taskOuter * pass_.outerPitch;
    const double search = pass_.method == ArgMethod::kTransposedRows ? TransposedSearch()
                          : pass_.method == ArgMethod::kBlockRows    ? BlockSearch()
                          : pass_.rows.approximate                   ? FindAndCheck(pass_.stepLength)
                                                                     : RowArgMax(pass_.taskOuter, pass_.stepLength);
    const double highWords = info_.IsDouble() ? 6 * lanes / kRepeatWords + Steps(3) : 0;
    return Conversion(lanes) + highWords + search + Steps(7);
  }

  cost::Copy RowCopy(uint32_t rows, bool contiguous) const {
    const uint64_t rowBytes = pass_.length * info_.bytes;
    return cost::CopyOf(contiguous ? 1 : rows, contiguous ? rows * rowBytes : rowBytes, rowBytes);
  }

  cost::Task WholeRows() const {
    return {1, RowCopy(pass_.taskOuter, pass_.outerPitch == pass_.length), RowTiles(), 0, 0};
  }

  cost::Task WindowRows() const {
    const uint32_t rows = pass_.rows.rowsPerLoad;
    const double vector = Conversion(ToDouble(rows * pass_.length)) + rows * (1.2 * pass_.partSteps + 8) +
                          RowArgMax(rows, pass_.partSteps) + Steps(8);
    const double finish = RowTiles() + Steps(2) + (pass_.rows.approximate ? FindAndCheck(pass_.partSteps) : 0);
    return {ToDouble(CeilDiv(pass_.taskOuter, rows)), RowCopy(rows, pass_.length * info_.bytes % kBlockBytes == 0),
            vector, finish, 0};
  }

  cost::Task LongRows() const {
    const uint64_t loads = CeilDiv(pass_.partSteps, pass_.rows.chunksPerLoad);
    const uint64_t lanes = ScalarMin(pass_.length, uint64_t{pass_.partSteps} * pass_.stepLength) / loads;
    const double entries = (pass_.taskOuter - 1) * RoundUp(pass_.partSteps, block_) + pass_.partSteps;
    const double finish =
        ReduceRepeats(entries) + (pass_.method == ArgMethod::kListChunks ? Steps(4) : BestChunks(pass_.partSteps));
    const cost::Copy copy = cost::CopyOf(1, lanes * info_.bytes, pass_.length * info_.bytes);
    const double vector =
        Conversion(ToDouble(lanes)) + 1.5 * ToDouble(lanes * SparseKeyStride(info_)) / repeat_ + Steps(2);
    return {ToDouble(pass_.taskOuter * loads), copy, vector, finish, finish + cost::kCopyLatency + copy.cycles};
  }

  const ArgPass& pass_;
  ElementInfo info_;
  ElementInfo key_;
  uint32_t repeat_;
  uint32_t block_;
};

}  // namespace

double ConversionRepeats(ElementInfo info) {
  return info.IsDouble() ? 26 : ConversionSteps(info) * info.Planes() * KeyLaneOf(info).bytes / kWordBytes;
}

double SearchCycles(const ArgPass& pass, ElementInfo info, bool merges) {
  constexpr double kMergeSearch = 1200;
  const PassCost passCost(pass, info);
  const double cycles = passCost.Cycles(merges);
  if (pass.parts == 1) return cycles;
  if (pass.method == ArgMethod::kListChunks)
    return cycles + cost::kExchange + cost::kCopyLatency + passCost.BestChunks(pass.Steps());
  return cycles + cost::kExchange + kMergeSearch + ToDouble(pass.outer * pass.inner) / pass.cores * kLookUp;
}

double WeighFallback(double cycles, const ArgPass& pass, ElementInfo info) {
  constexpr double kAcceptedSlowdown = 2.5;
  constexpr double kRestart = 2500;
  const double exactElement = info.IsDouble() ? 1.6 : info.Planes() == 2 ? 0.45 : 0.15;
  const double tasks = ToDouble(CeilDiv(pass.Tasks(), pass.cores));
  const double elements = tasks * pass.taskOuter * ToDouble(CeilDiv(pass.length, pass.parts));
  const double start = cost::Start(pass.cores);
  const double worst = cost::kLaunch + start + (cycles - start) / tasks + kRestart + exactElement * elements;
  return std::max(cycles, worst / kAcceptedSlowdown - cost::kLaunch);
}

}  // namespace arg
}  // namespace ascend_reduce
