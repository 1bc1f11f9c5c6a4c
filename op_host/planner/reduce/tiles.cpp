#include "tiles.h"

namespace ascend_reduce {
namespace reduce {
namespace {

// Cuts `total` into even pieces of at most `limit`. Their number is a multiple of `wanted`, as far as `unit` allows.
uint32_t SplitEvenly(uint64_t total, uint64_t limit, uint64_t wanted, uint64_t unit = 1) {
  if (total <= limit && wanted == 1) return ToU32(ScalarMax(total, 1U));
  const uint64_t pieces = RoundUp(CeilDiv(total, ScalarMax(RoundDown(limit, unit), unit)), wanted);
  return ToU32(ScalarMin(total, RoundUp(CeilDiv(total, pieces), unit)));
}

// Chooses tiles of at most `limit` elements, if the method allows tiles so small.
class TileChooser {
 public:
  TileChooser(const PassSetting& setting, const ReducePass& pass, uint64_t limit)
      : setting_(setting), info_(setting.info), repeat_(kRepeatBytes / info_.LaneBytes()), limit_(limit), pass_(pass) {}

  ReducePass Choose() {
    pass_.stripItems = pass_.tileSteps = pass_.tileInner = pass_.resultPitch = 1;
    if (pass_.method == ReduceMethod::kCopy) ChooseCopy();
    if (pass_.IsByRows()) ChooseRows();
    if (pass_.method == ReduceMethod::kPackedRows) ChoosePackedRows();
    if (pass_.method == ReduceMethod::kColumns) ChooseColumns();
    if (pass_.method == ReduceMethod::kKeptStrips) ChooseKeptStrips();
    if (pass_.method == ReduceMethod::kReducedStrips) ChooseReducedStrips();
    SizeReduceBuffers(info_, pass_);
    return pass_;
  }

 private:
  bool Prefilters() const { return pass_.method == ReduceMethod::kPrefilteredRows; }

  // Into how many pieces to cut a kept axis so that every core has a task, if the other axes give `others`.
  uint64_t PiecesWanted(uint64_t others = 1) const {
    return setting_.splitsTasks ? 1 : ScalarMax(setting_.chip.cores / (setting_.keptOuter * others), 1U);
  }

  // Counts the tasks, shares them among the cores, and cuts the reduced axis into steps of at most `longest`.
  void CutAxis(uint64_t longest, uint64_t unit) {
    const uint64_t cores = setting_.chip.cores;
    pass_.tasks = setting_.keptOuter * CeilDiv(pass_.kept, pass_.taskItems) * CeilDiv(pass_.inner, pass_.tileInner);
    pass_.tileItems = pass_.taskItems;
    // With more than half as many tasks as cores, only two rounds of parts come out even.
    const uint64_t rounds = 2 * pass_.tasks > cores ? 2 : 1;
    const uint64_t parts = setting_.splitsTasks ? ScalarMax(rounds * cores / pass_.tasks, 1U) : 1;
    const bool mayCut = (pass_.method != ReduceMethod::kColumns || pass_.taskItems == 1) && pass_.stripItems <= unit;
    pass_.tileLength = SplitEvenly(pass_.length, longest, mayCut ? CeilDiv(parts, setting_.reducedOuter) : 1, unit);
    pass_.taskSteps = setting_.reducedOuter * ScalarMax(CeilDiv(pass_.length, pass_.tileLength), 1U);
    pass_.parts = ToU32(ScalarMin(parts, pass_.taskSteps));
    // Cores that would not shorten the longest share are not started.
    const uint64_t shares = pass_.tasks * pass_.parts;
    pass_.cores = ToU32(CeilDiv(shares, CeilDiv(shares, cores)));
  }

  // The accumulator's width for `length` lanes, as a multiple of `unit`. It is narrow where one instruction can take
  // many repeats into one. Otherwise it is wide, so that a tile takes few instructions.
  uint32_t AccumulatorWidth(uint64_t length, uint64_t unit) const {
    constexpr uint32_t kWideRepeats = 32;  // An instruction this long hides its latency.
    const uint64_t narrow = FillsRepeats(unit, repeat_) ? unit : unit * ItemsToAlign(unit, repeat_);
    if (length <= kFewSlices * repeat_ && info_.Planes() == 1) return ToU32(RoundUp(length, unit));
    if (narrow <= length && CanAccumulateRepeats(info_, length / narrow, narrow)) return ToU32(narrow);
    return ToU32(RoundUp(ScalarMin(CeilDiv(length, kFewSlices), kWideRepeats * repeat_), unit));
  }

  // For a step of `rows` rows that are `pitch` apart. It stacks small steps into one tile, which hides the latency of
  // their copies. Otherwise the accumulator is `width` wide, or a task of one step has none.
  void StackSteps(uint64_t rows, uint64_t pitch, uint32_t width) {
    constexpr uint32_t kSmallStepLanes = 2048;
    const uint64_t steps = ScalarMin(limit_ / (rows * pitch), CeilDiv(pass_.taskSteps, pass_.parts));
    const bool stacks =
        pass_.tileLength == pass_.length && steps >= 2 && rows * pitch <= kSmallStepLanes && !Prefilters();
    pass_.tileSteps = stacks ? ToU32(steps) : 1;
    pass_.accumulatorWidth = stacks ? ToU32(pitch) : pass_.taskSteps > 1 ? width : 0;
  }

  void ChooseCopy() {
    pass_.taskItems = 1;
    pass_.tileInner = SplitEvenly(pass_.inner, limit_, setting_.chip.cores, kLineBytes / info_.bytes);
    CutAxis(1, 1);
  }

  void ChooseRows() {
    constexpr uint32_t kShortRowRepeats = 16;
    const uint64_t most = ScalarMax(limit_ / RoundUp(pass_.length, AlignmentOf(info_)), 1U);
    const uint64_t fit = Prefilters() ? ScalarMin(most, kPrefilterTileRows) : most;
    // Short rows go eight to a repeat, and rows of 64-bit keys sixteen to a transposition.
    const bool fillsTiles = fit >= 2 * kStrips && pass_.kept >= fit * PiecesWanted();
    const uint32_t unit = info_.Planes() == 2 && fillsTiles ? kStrips : fit >= kManyRows ? kRepeatBlocks : 1;
    pass_.taskItems = SplitEvenly(pass_.kept, fit, PiecesWanted(), unit);
    CutAxis(limit_ / pass_.taskItems, kLineBytes / info_.bytes);
    pass_.pitch = RoundUp(pass_.tileLength, AlignmentOf(info_));
    // Several short rows are better combined all at once than accumulated one by one.
    const bool allAtOnce = pass_.taskItems > 1 && pass_.pitch <= kShortRowRepeats * repeat_ && info_.Planes() == 1;
    StackSteps(pass_.taskItems, pass_.pitch,
               allAtOnce ? pass_.pitch : AccumulatorWidth(pass_.tileLength, repeat_ / kRepeatBlocks));
    BatchLongRows();
    if (info_.Planes() == 1) return;
    // Rows that nearly fill the 16 lanes of a transposition need no shortening before it.
    const bool transposesAll = pass_.tileItems >= 10 && !Prefilters();
    pass_.wordRowLength = !IsRoomy(setting_.chip) ? kBlockWords
                          : transposesAll         ? RoundUp(pass_.pitch, kBlockWords)
                                                  : kRepeatWords;
  }

  // A tile of a few rows, or of a part of one, would spend many of its instructions on finishing them. So a task takes
  // several such tiles in turn, which leave one repeat for each row, and then finishes all rows together.
  void BatchLongRows() {
    constexpr uint32_t kBufferShare = 16;
    const uint64_t room =
        ScalarMin(UsableUbBytes(setting_.chip) / kBufferShare / kRepeatBytes / info_.Planes(), kPrefilterTaskRows);
    const uint32_t tileItems = pass_.taskItems;
    const uint64_t tiles = ScalarMin(room / tileItems, CeilDiv(pass_.tasks, pass_.cores));
    const bool blockReduces = info_.HasFloatLanes() && repeat_ == kRepeatWords && pass_.length % repeat_ == 0 &&
                              pass_.length <= kLongestBlockReducedRow;
    if (setting_.splitsTasks || setting_.reducedOuter > 1 || tiles < 2 || blockReduces) return;
    if (AccumulatorWidth(pass_.length, repeat_) != repeat_) return;
    pass_.taskItems = SplitEvenly(pass_.kept, tiles * tileItems, CeilDiv(pass_.cores, setting_.keptOuter));
    CutAxis(pass_.tileLength, pass_.tileLength);
    pass_.tileItems = ScalarMin(tileItems, pass_.taskItems);
    pass_.taskSteps *= CeilDiv(pass_.taskItems, tileItems);
    pass_.accumulatorWidth = repeat_;
  }

  void ChoosePackedRows() {
    const uint64_t fit = ScalarMax(limit_ / pass_.length, 1U);
    const uint64_t toLine = ItemsToAlign(pass_.length * info_.bytes, kLineBytes);  // Tiles of whole lines load faster.
    const uint64_t unit = toLine <= fit && pass_.kept >= toLine * setting_.chip.cores ? toLine : 1;
    pass_.taskItems = SplitEvenly(pass_.kept, fit, PiecesWanted(), unit);
    CutAxis(pass_.length, pass_.length);
    pass_.pitch = RoundUp(pass_.taskItems * pass_.tileLength, AlignmentOf(info_));
    StackSteps(1, pass_.pitch, pass_.pitch);
  }

  // Whole runs load fastest. But a reduction of 64-bit keys has much to do for each column, so their tiles are tall.
  uint64_t WidestColumns() const {
    const uint64_t line = kLineBytes / info_.bytes;
    const uint64_t positions = info_.Planes() == 1 ? 8 : 20;
    if (info_.Planes() == 1 && pass_.length > positions && 2 * pass_.inner <= limit_) return RoundUp(pass_.inner, line);
    return ScalarMax(limit_ / ScalarMin(ScalarMax(pass_.length, 1U), positions), line);
  }

  void ChooseColumns() {
    pass_.tileInner = SplitEvenly(pass_.inner, WidestColumns(), PiecesWanted(pass_.kept), kLineBytes / info_.bytes);
    pass_.pitch = RoundUp(pass_.tileInner, AlignmentOf(info_));
    // 64-bit keys are compared in whole repeats, so up to a quarter of padding saves instructions.
    if (info_.Planes() == 2 && 4 * RoundUp(pass_.pitch, kRepeatWords) <= 5 * pass_.pitch)
      pass_.pitch = RoundUp(pass_.pitch, kRepeatWords);
    pass_.resultPitch = pass_.pitch;
    const uint64_t tallest = ScalarMax(limit_ / pass_.pitch, 1U);
    const uint64_t fit = ScalarMax(tallest / ScalarMax(pass_.length, 1U), 1U);
    pass_.taskItems = SplitEvenly(pass_.kept, fit, PiecesWanted(CeilDiv(pass_.inner, pass_.tileInner)));
    CutAxis(tallest, 1);
    const uint64_t itemLanes = uint64_t{pass_.tileLength} * pass_.pitch;
    StackSteps(pass_.taskItems, itemLanes, AccumulatorWidth(itemLanes, pass_.pitch));
    if (pass_.length == 0) pass_.accumulatorWidth = pass_.pitch;
  }

  // For strips that hold `length` elements and give `outputs` results. A tile loads in one piece if its strips are
  // aligned as they lie, and do not all start in the same bank.
  void SetStripPitches(uint64_t length, uint64_t outputs) {
    const uint64_t align = AlignmentOf(info_);
    pass_.pitch = ToU32(length % align == 0 && length % repeat_ != 0 ? length : RoundUpToOdd(length, align));
    pass_.resultPitch = ToU32(RoundUpToOdd(outputs, align));
  }

  void ChooseKeptStrips() {
    const uint64_t capacity = ScalarMax(limit_ / kStrips, pass_.inner);
    const uint64_t item = pass_.length * pass_.inner;
    const uint64_t fit = ScalarMax(capacity / item, 1U);
    const uint64_t aligned = ItemsToAlign(item, AlignmentOf(info_));
    uint64_t items = SplitEvenly(CeilDiv(pass_.kept, kStrips), fit, PiecesWanted());
    const bool shortBursts = items * item * info_.bytes < kShortBurstBytes;
    if (aligned <= fit && pass_.kept >= kStrips * aligned && (items >= aligned || shortBursts)) {
      const uint64_t multiple = ScalarMin(CeilDiv(items, aligned), fit / aligned);
      items = (multiple % 4 == 0 ? multiple - 1 : multiple) * aligned;  // Otherwise four strips would share each bank.
    }
    pass_.stripItems = ToU32(items);
    pass_.taskItems = kStrips * pass_.stripItems;
    pass_.tileInner = ToU32(pass_.inner);
    CutAxis(capacity / pass_.inner, 1);
    SetStripPitches(items * pass_.tileLength * pass_.inner, items * pass_.itemOutputs);
    StackSteps(ScalarMin(CeilDiv(pass_.kept, items), kStrips), pass_.pitch, pass_.pitch);
  }

  // The accumulator is one set of 16 strips. They are as short as their alignment allows. Strips that cannot be aligned
  // are as long as fits, because each of them is a burst.
  void ChooseReducedStrips() {
    const uint64_t fit = ScalarMax(ScalarMin(limit_ / kStrips, setting_.stripCapacity) / pass_.inner, 1U);
    const uint64_t aligned = ItemsToAlign(pass_.inner, AlignmentOf(info_));
    uint64_t positions = SplitEvenly(CeilDiv(pass_.length, kStrips), fit, 1);
    if (aligned <= fit) {
      const uint64_t unit = kStrips * aligned * pass_.inner;
      const uint64_t width = AccumulatorWidth(ScalarMin(pass_.length, limit_ / pass_.inner) * pass_.inner, unit);
      positions = ((ScalarMin(width / unit, fit / aligned) - 1) | 1U) * aligned;
    }
    pass_.stripItems = ToU32(positions);
    pass_.taskItems = 1;
    pass_.tileInner = ToU32(pass_.inner);
    SetStripPitches(positions * pass_.inner, pass_.itemOutputs);
    const uint32_t width = kStrips * pass_.pitch;
    CutAxis(ScalarMax(limit_ / width, 1U) * kStrips * positions, kStrips * positions);
    if (pass_.tileLength <= kStrips * positions) StackSteps(1, width, width);
    pass_.accumulatorWidth = width;
  }

  const PassSetting& setting_;
  ElementInfo info_;
  uint32_t repeat_;
  uint64_t limit_;
  ReducePass pass_;
};

}  // namespace

uint32_t StripCapacity(ElementInfo info, const Chip& chip) {
  const uint32_t align = AlignmentOf(info);
  const auto fits = [&](uint64_t units) {
    ReducePass pass{};
    pass.method = ReduceMethod::kKeptStrips;
    pass.taskItems = pass.tileItems = kStrips;
    pass.tileSteps = pass.tileInner = pass.stripItems = 1;
    pass.accumulatorWidth = pass.pitch = pass.tileLength = ToU32((units + 1) * align);
    pass.resultPitch = ToU32((units / 2 + 2) * align);
    SizeReduceBuffers(info, pass);
    return Fits(chip, pass);
  };
  return ToU32(Largest(UsableUbBytes(chip) / (4 * kStrips * info.bytes * align), fits) * align);
}

ReducePass WithTiles(const PassSetting& setting, const ReducePass& pass) {
  constexpr uint32_t kUnit = kRepeatWords;
  const bool prefilters = pass.method == ReduceMethod::kPrefilteredRows;
  const uint32_t tileBytes =
      prefilters ? ScalarMin(setting.tileBytes, kPrefilterRowRepeats * kRepeatBytes) : setting.tileBytes;
  const uint64_t units = Largest(tileBytes / setting.info.bytes / kUnit, [&](uint64_t count) {
    return Fits(setting.chip, TileChooser(setting, pass, count * kUnit).Choose());
  });
  return TileChooser(setting, pass, units * kUnit).Choose();
}

}  // namespace reduce
}  // namespace ascend_reduce
