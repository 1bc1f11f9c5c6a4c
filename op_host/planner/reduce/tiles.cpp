#include "tiles.h"

#include "buffers.h"

namespace ascend_reduce {
namespace {

// Cuts `total` into even pieces of at most `limit`, and into a multiple of `wanted` pieces as far as `unit` allows.
uint32_t Cut(uint64_t total, uint64_t limit, uint64_t wanted, uint64_t unit = 1) {
  if (total <= limit && wanted == 1) return static_cast<uint32_t>(std::max<uint64_t>(total, 1));
  const uint64_t pieces = RoundUp(CeilDiv(total, std::max(RoundDown(limit, unit), unit)), wanted);
  return static_cast<uint32_t>(std::min(total, RoundUp(CeilDiv(total, pieces), unit)));
}

// Into how many pieces to cut a kept axis so that every core has a task, when the other axes give `others`.
uint64_t PiecesWanted(const PassSetting& setting, uint64_t others) {
  return setting.split ? 1 : std::max<uint64_t>(setting.cores / (setting.keptOuter * others), 1);
}

// Counts the tasks, shares them among the cores, and cuts the rows into tiles of at most `limit`.
void CutRows(const PassSetting& setting, uint64_t limit, uint64_t unit, ReducePass* pass) {
  pass->tasks = setting.keptOuter * CeilDiv(pass->groups, pass->taskGroups) * CeilDiv(pass->inner, pass->tileWidth);
  pass->tileGroups = pass->taskGroups;
  // With more than half as many tasks as cores, only two rounds of parts come out even.
  const uint64_t rounds = 2 * pass->tasks > setting.cores ? 2 : 1;
  const uint64_t parts = setting.split ? std::max<uint64_t>(rounds * setting.cores / pass->tasks, 1) : 1;
  const bool mayCut = pass->strategy != ReduceStrategy::kColumns || pass->taskGroups == 1;
  const uint64_t wanted = mayCut && pass->stripItems <= unit ? CeilDiv(parts, setting.reducedOuter) : 1;
  pass->tileRows = Cut(pass->rows, limit, wanted, unit);
  pass->steps = setting.reducedOuter * std::max<uint64_t>(CeilDiv(pass->rows, pass->tileRows), 1);
  pass->parts = static_cast<uint32_t>(std::min(parts, pass->steps));
  // Cores that would not shorten the longest share are not started.
  const uint64_t shares = pass->tasks * pass->parts;
  pass->cores = static_cast<uint32_t>(CeilDiv(shares, CeilDiv(shares, setting.cores)));
}

// The accumulator for a run of `length` lanes, a multiple of `unit`. It is small where one instruction
// can take many repeats into one, and otherwise large, so that a tile takes few instructions.
uint32_t Period(const ElementLayout& element, uint64_t length, uint64_t unit) {
  const uint64_t repeat = kRepeatBytes / element.laneBytes;
  const bool fills = 100 * unit >= kFullRepeatsPercent * RoundUp(unit, repeat);
  const uint64_t repeats = fills ? unit : unit * ItemsToAlign(unit, repeat);
  if (length <= kFewPeriods * repeat && element.planes == 1) return static_cast<uint32_t>(RoundUp(length, unit));
  const bool runsDown = (element.floatLanes || element.laneBytes == 4) && repeats <= length &&
                        repeats <= (length >= kTallRunDown * repeats ? kWidestRunDown : kWideRunDown) * repeat;
  const uint64_t wide = std::min(CeilDiv(length, kFewPeriods), tuning::kReduceWideRepeats * repeat);
  return static_cast<uint32_t>(runsDown ? repeats : RoundUp(wide, unit));
}

// For a step that is `runs` runs, `pitch` lanes apart: stacks small steps into one tile, which hides the latency of
// their copies, and gives the accumulator's period. That is `period` for a tile of one step, and 0 for a task of one.
uint32_t Stack(uint64_t limit, uint64_t runs, uint64_t pitch, uint32_t period, ReducePass* pass) {
  const uint64_t layers = std::min(limit / (runs * pitch), CeilDiv(pass->steps, pass->parts));
  if (pass->tileRows != pass->rows || layers < 2 || runs * pitch > tuning::kReduceSmallStepLanes || pass->sieves) {
    return pass->steps > 1 ? period : 0;
  }
  pass->layers = static_cast<uint32_t>(layers);
  return static_cast<uint32_t>(pitch);
}

Needs SizeCopy(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  pass->taskGroups = 1;
  pass->tileWidth = Cut(pass->inner, limit, setting.cores, kLineBytes / setting.element.bytes);
  CutRows(setting, 1, 1, pass);
  return {pass->tileWidth, 0, 0, 0, 0, 0};
}

// Tiles of a few rows, or of a part of one, would spend many of their calls on finishing them. Then a task takes
// several such sets of rows in turn, and each leaves one repeat for each of its rows.
void BatchLongRows(const PassSetting& setting, ReducePass* pass) {
  const ElementLayout& element = setting.element;
  const uint64_t repeat = kRepeatBytes / element.laneBytes;
  const uint64_t room =
      std::min(setting.ubBytes / tuning::kReduceBatchShare / kRepeatBytes / element.planes, kSieveGroups);
  const uint64_t steps = std::min(room / pass->taskGroups, CeilDiv(pass->tasks, pass->cores));
  const bool inOneCall = element.floatLanes && element.laneBytes == 4 && pass->rows % repeat == 0 &&
                         pass->rows <= kBlockFoldRepeats * repeat;
  const bool runsDown = Period(element, pass->rows, repeat) == repeat;
  if (setting.split || setting.reducedOuter > 1 || steps < 2 || inOneCall || !runsDown) return;
  const uint64_t wanted = CeilDiv(pass->cores, setting.keptOuter);
  const uint32_t tileGroups = pass->taskGroups;
  pass->taskGroups = Cut(pass->groups, steps * tileGroups, wanted);
  CutRows(setting, pass->tileRows, pass->tileRows, pass);
  pass->tileGroups = std::min(tileGroups, pass->taskGroups);
  pass->steps *= CeilDiv(pass->taskGroups, tileGroups);
  pass->period = static_cast<uint32_t>(repeat);
}

Needs SizeRows(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  const ElementLayout& element = setting.element;
  const uint64_t align = AlignmentOf(element);
  const uint64_t block = kBlockBytes / element.laneBytes;
  const uint64_t repeat = kRepeatBytes / element.laneBytes;
  pass->tileWidth = 1;
  const uint64_t fit = std::max<uint64_t>(limit / RoundUp(pass->rows, align), 1);
  const uint64_t unit = fit >= kRepeatBlocks * kRepeatBlocks ? kRepeatBlocks : 1;  // short rows go eight to a repeat
  pass->taskGroups = Cut(pass->groups, fit, PiecesWanted(setting, 1), unit);
  CutRows(setting, limit / pass->taskGroups, kLineBytes / element.bytes, pass);
  pass->pitch = static_cast<uint32_t>(RoundUp(pass->tileRows, align));
  pass->resultPitch = 1;
  // Several short rows are better met all at once than run down one by one.
  const bool flat = pass->taskGroups > 1 && pass->pitch <= tuning::kReduceFlatRepeats * repeat && element.planes == 1;
  pass->period =
      Stack(limit, pass->taskGroups, pass->pitch, flat ? pass->pitch : Period(element, pass->tileRows, block), pass);

  const uint64_t stepLanes = uint64_t{pass->layers} * pass->taskGroups * pass->pitch;
  BatchLongRows(setting, pass);
  if (element.planes == 1) return RowNeeds(element, *pass, stepLanes);
  pass->turnedLength = static_cast<uint8_t>(setting.ubBytes >= tuning::kReduceRoomyBytes ? repeat : block);
  return WordRowNeeds(*pass, stepLanes);
}

// Whole granules of unaligned rows need no padding, and so load in one piece.
Needs SizePackedTurn(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  pass->taskGroups = Cut(pass->groups, limit / pass->rows, PiecesWanted(setting, 1), kSplitGranule);
  CutRows(setting, pass->rows, pass->rows, pass);
  const uint64_t width = RoundUp(pass->taskGroups, kSplitGranule);
  pass->pitch = pass->tileRows;
  pass->period = pass->steps > 1 ? static_cast<uint32_t>(width) : 0;
  return {width * (pass->rows + 2 * (kWordClasses - 1)), pass->period, width, 0, 0, 0};
}

Needs SizeTurnedRows(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  const ElementLayout& element = setting.element;
  const uint64_t align = kBlockBytes / element.bytes;
  const uint64_t repeat = kRepeatBytes / element.laneBytes;
  pass->turns = true;
  pass->tileWidth = 1;
  pass->resultPitch = 1;
  const bool fillsGranule = 100 * pass->groups >= kFullRepeatsPercent * kSplitGranule * PiecesWanted(setting, 1);
  if (pass->rows % align != 0 && kSplitGranule * pass->rows <= limit && fillsGranule)
    return SizePackedTurn(setting, limit, pass);
  const uint64_t fit = std::max<uint64_t>(limit / RoundUpToOdd(pass->rows, align), kStrips);
  pass->taskGroups = Cut(pass->groups, fit, PiecesWanted(setting, 1), kStrips);
  const uint64_t width = RoundUp(pass->taskGroups, kStrips);
  CutRows(setting, std::max(limit / width, align), pass->rows * width > limit ? align : 1, pass);
  const bool flat =
      pass->tileRows == pass->rows && pass->rows % align == 0 && pass->rows * element.bytes < kRepeatBytes;
  pass->pitch = static_cast<uint32_t>(flat ? pass->rows : RoundUpToOdd(pass->tileRows, align));
  const uint64_t run = pass->tileRows * width;
  // A fold of 64-bit keys cannot halve its way down to a few lanes.
  const bool narrow = 2 * width <= repeat && run > kFewPeriods * repeat;
  pass->period = pass->steps > 1 || narrow ? Period(element, run, width) : 0;
  return {width * pass->pitch, pass->period, width, 0, 0, 0};
}

Needs SizePackedRows(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  pass->tileWidth = 1;
  const uint64_t fit = std::max<uint64_t>(limit / pass->rows, 1);
  const uint64_t toLine = ItemsToAlign(pass->rows * setting.element.bytes, kLineBytes);  // such tiles load faster
  const uint64_t unit = toLine <= fit && pass->groups >= toLine * setting.cores ? toLine : 1;
  pass->taskGroups = Cut(pass->groups, fit, PiecesWanted(setting, 1), unit);
  CutRows(setting, pass->rows, pass->rows, pass);
  pass->pitch = static_cast<uint32_t>(RoundUp(pass->taskGroups * pass->rows, AlignmentOf(setting.element)));
  pass->resultPitch = 1;
  pass->period = Stack(limit, 1, pass->pitch, pass->pitch, pass);
  const uint64_t work = pass->windows > 1 ? pass->taskGroups * (kRepeatBytes / setting.element.laneBytes) : 0;
  return {uint64_t{pass->layers} * pass->pitch, pass->period, pass->taskGroups, work, 0, 0};
}

// Whole rows load fastest. But a fold of 64-bit keys has much to do for each column, so their tiles are tall.
uint64_t WidestColumns(const ElementLayout& element, uint64_t limit, const ReducePass& pass) {
  const uint64_t line = kLineBytes / element.bytes;
  if (element.planes == 1 && pass.rows > tuning::kReduceColumnRows && 2 * pass.inner <= limit)
    return RoundUp(pass.inner, line);
  const uint64_t rows = element.planes > 1 ? tuning::kReduceWordColumnRows : tuning::kReduceColumnRows;
  return std::max(limit / std::min(std::max<uint64_t>(pass.rows, 1), rows), line);
}

Needs SizeColumns(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  const ElementLayout& element = setting.element;
  const uint64_t line = kLineBytes / element.bytes;
  const uint64_t rows = std::max<uint64_t>(pass->rows, 1);
  const uint64_t widest = WidestColumns(element, limit, *pass);
  pass->tileWidth = Cut(pass->inner, widest, PiecesWanted(setting, pass->groups), line);
  pass->pitch = static_cast<uint32_t>(RoundUp(pass->tileWidth, AlignmentOf(element)));
  const uint64_t granules = RoundUp(pass->pitch, kSplitGranule);
  if (element.planes > 1 && granules - pass->pitch <= pass->pitch / tuning::kReduceWordPadding) {
    pass->pitch = static_cast<uint32_t>(granules);
  }
  pass->resultPitch = pass->pitch;
  const uint64_t tallest = std::max<uint64_t>(limit / pass->pitch, 1);
  pass->taskGroups = Cut(pass->groups, std::max<uint64_t>(tallest / rows, 1),
                         PiecesWanted(setting, CeilDiv(pass->inner, pass->tileWidth)));
  CutRows(setting, tallest, 1, pass);
  const uint64_t run = uint64_t{pass->tileRows} * pass->pitch;
  pass->period =
      pass->rows == 0 ? pass->pitch : Stack(limit, pass->taskGroups, run, Period(element, run, pass->pitch), pass);

  const uint64_t groups = pass->taskGroups;
  return {pass->layers * groups * run,
          groups * pass->period,
          groups * pass->pitch,
          0,
          FoldSpare(element, groups, pass->period > 0 ? pass->period : run, pass->pitch),
          0};
}

// Sets the pitches of strips that hold `length` elements and give `outputs` results. A tile is loaded in one piece if
// its strips are aligned as they lie, and far enough from a multiple of the bank count.
Needs SizeStrips(const ElementLayout& element, uint64_t length, uint64_t outputs, ReducePass* pass) {
  const uint64_t align = AlignmentOf(element);
  const bool flat = length % align == 0 && length * element.laneBytes % kRepeatBytes != 0;
  pass->pitch = static_cast<uint32_t>(flat ? length : RoundUpToOdd(length, align));
  pass->resultPitch = static_cast<uint32_t>(RoundUpToOdd(outputs, align));
  const uint64_t strips = uint64_t{kStrips} * pass->pitch;
  const uint64_t results = uint64_t{kStrips} * pass->resultPitch;
  const uint64_t half = std::max(kStrips * RoundUp(length / 2, align), results);
  return {strips, strips, results, std::max(strips, results), half, half};
}

Needs SizeKeptStrips(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  const uint64_t capacity = std::max(limit / kStrips, pass->inner);
  const uint64_t group = pass->rows * pass->inner;
  const uint64_t fit = std::max<uint64_t>(capacity / group, 1);
  const uint64_t aligned = ItemsToAlign(group, AlignmentOf(setting.element));
  uint64_t items = Cut(CeilDiv(pass->groups, kStrips), fit, PiecesWanted(setting, 1));
  const bool shortBursts = items * group * setting.element.bytes < tuning::kReduceShortBurstBytes;
  if (aligned <= fit && pass->groups >= kStrips * aligned && (items >= aligned || shortBursts)) {
    const uint64_t multiple = std::min(CeilDiv(items, aligned), fit / aligned);
    items = (multiple % 4 == 0 ? multiple - 1 : multiple) * aligned;  // or four strips would share each bank
  }
  pass->stripItems = static_cast<uint32_t>(items);
  pass->taskGroups = kStrips * pass->stripItems;
  pass->tileWidth = static_cast<uint32_t>(pass->inner);
  CutRows(setting, capacity / pass->inner, 1, pass);
  Needs needs = SizeStrips(setting.element, items * pass->tileRows * pass->inner, items * pass->groupOutputs, pass);
  const uint64_t strips = std::min<uint64_t>(CeilDiv(pass->groups, items), kStrips);
  pass->period = Stack(limit, strips, pass->pitch, pass->pitch, pass);
  needs.tile = std::max(needs.tile, pass->layers * strips * pass->pitch);
  needs.best = uint64_t{kStrips} * pass->period;
  pass->turns = pass->period == 0;
  if (setting.element.planes > 1 && pass->turns) needs.work = 0;  // the words are transposed as they are split
  return needs;
}

// The accumulator is one set of 16 strips. They are as short as alignment allows, or else as long as fits, because
// each is then a burst of its own.
Needs SizeReducedStrips(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  const ElementLayout& element = setting.element;
  const uint64_t capacity = std::min<uint64_t>(limit / kStrips, StripCapacity(element, setting.ubBytes));
  const uint64_t fit = std::max<uint64_t>(capacity / pass->inner, 1);
  const uint64_t aligned = ItemsToAlign(pass->inner, AlignmentOf(element));
  uint64_t items = Cut(CeilDiv(pass->rows, kStrips), fit, 1);
  if (aligned <= fit) {
    const uint64_t rows = std::min(pass->rows, limit / pass->inner);
    const uint64_t strip = aligned * pass->inner;
    const uint64_t period = Period(element, rows * pass->inner, kStrips * strip);
    items = ((std::min(period / (kStrips * strip), fit / aligned) - 1) | 1U) * aligned;
  }
  pass->stripItems = static_cast<uint32_t>(items);
  pass->taskGroups = 1;
  pass->tileWidth = static_cast<uint32_t>(pass->inner);
  Needs needs = SizeStrips(element, items * pass->inner, pass->groupOutputs, pass);
  pass->period = kStrips * pass->pitch;
  CutRows(setting, std::max<uint64_t>(limit / pass->period, 1) * kStrips * items, kStrips * items, pass);
  if (pass->tileRows <= kStrips * items) Stack(limit, 1, pass->period, pass->period, pass);
  needs.tile = (pass->layers - 1) * uint64_t{pass->period} + CeilDiv(pass->tileRows, items) * pass->pitch;
  needs.result = pass->resultPitch;
  return needs;
}

Needs SizeTiles(const PassSetting& setting, uint64_t limit, ReducePass* pass) {
  pass->stripItems = 1;
  pass->layers = 1;
  switch (pass->strategy) {
    case ReduceStrategy::kCopy:
      return SizeCopy(setting, limit, pass);
    case ReduceStrategy::kRows:
      return SizeRows(setting, limit, pass);
    case ReduceStrategy::kPackedRows:
      return SizePackedRows(setting, limit, pass);
    case ReduceStrategy::kTurnedRows:
      return SizeTurnedRows(setting, limit, pass);
    case ReduceStrategy::kColumns:
      return SizeColumns(setting, limit, pass);
    case ReduceStrategy::kKeptStrips:
      return SizeKeptStrips(setting, limit, pass);
    default:
      return SizeReducedStrips(setting, limit, pass);
  }
}

}  // namespace

// Buffers grow about in proportion to the tile, so a tile that is too large is scaled down by its excess; rounding
// seldom makes that take a second go.
void SizePass(const PassSetting& setting, ReducePass* pass) {
  uint64_t limit = setting.tileBytes / setting.element.bytes;
  if (pass->sieves) limit = std::min<uint64_t>(limit, kSieveDepth * kRepeatBytes / setting.element.bytes);
  for (;;) {
    const Needs needs = SizeTiles(setting, limit, pass);
    pass->buffers = LayOut(setting.element, *pass, needs);
    const uint32_t bytes = UbBytes(setting.element, *pass);
    if (bytes <= setting.ubBytes || limit == 0) return;
    limit = std::min(limit, needs.tile) * (setting.ubBytes - setting.ubBytes / 32) / bytes;
  }
}

}  // namespace ascend_reduce
