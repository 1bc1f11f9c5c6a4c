#include <iterator>

#include "model.h"

namespace ascend_reduce {
namespace {

constexpr uint32_t kWordBytes = 4;

// Compare takes whole repeats of keys, and so does SplitWords.
uint32_t Padded(const ArgType& type, uint64_t count) {
  return static_cast<uint32_t>(RoundUp(count, type.RepeatLanes()));
}

// Buffers start on pairs of blocks. A device does not care, but the simulator's host has cache lines of that size.
constexpr uint32_t kBufferUnit = 2 * kBlockBytes;

void Reserve(ArgPass& pass, ArgBuffer buffer, uint64_t bytes) {
  pass.bufferBytes[buffer] = std::max(pass.bufferBytes[buffer], static_cast<uint32_t>(RoundUp(bytes, kBufferUnit)));
}

void ReserveMasks(ArgPass& pass, uint64_t lanes) {
  Reserve(pass, kArgMasks, kArgMaskCount * RoundUp(CeilDiv(lanes, 8), kBufferUnit));
}

// The kernel fills the whole table, from a count that also covers the rows.
void ReserveNumbers(ArgPass& pass, const ArgType& type, uint32_t numbers) {
  Reserve(pass, kArgLaneNumbers, numbers * type.keyBytes);
  Reserve(pass, kArgWork, pass.bufferBytes[kArgLaneNumbers]);
  Reserve(pass, kArgCounting, std::max(pass.bufferBytes[kArgLaneNumbers] / type.keyBytes, pass.slabs) * kWordBytes);
}

// For turning `lanes` elements into keys.
void ReserveKeys(ArgPass& pass, const ArgType& type, uint64_t lanes) {
  if (type.encoded) Reserve(pass, kArgKeys, lanes * type.keyBytes * KeyStride(pass, type));
  if (type.valuesApart && type.bytes != 2) Reserve(pass, kArgValues, lanes * type.valueBytes);
  const bool flipsFirst = type.bytes == 2 && type.encodeCalls > 1;
  if (type.planes == 2 || flipsFirst) Reserve(pass, kArgSpare, lanes * type.bytes);
}

void ReserveTile(ArgPass& pass, const ArgType& type) {
  ReserveKeys(pass, type, pass.tileLanes);
  if (pass.method == kArgWindows) return;
  pass.slotBytes = (pass.method == kArgColumns ? pass.tileChunks : 1) * pass.tileLanes * type.bytes;
}

// For `count` winners at a time. A race that needs no fold holds its winners and their positions itself.
void ReserveResults(ArgPass& pass, const ArgType& type, uint32_t count, bool merges) {
  const bool decodes = type.encoded && !(type.valuesApart && type.bytes == 2);
  if (decodes) Reserve(pass, kArgElements, count * type.bytes);
  Reserve(pass, kArgIndices, count * sizeof(int64_t));
  if (merges) Reserve(pass, kArgFetched, pass.slabs * pass.columns * kBlockBytes);
  if (pass.method == kArgColumns && pass.rows == 1) return;
  Reserve(pass, kArgWinners, count * type.valueBytes);
  Reserve(pass, kArgPositions, count * kWordBytes);
}

void ReserveRace(ArgPass& pass, const ArgType& type) {
  const uint32_t lanes = pass.tileLanes;
  Reserve(pass, kArgBestKeys, lanes * type.keyBytes);
  if (type.valuesApart) Reserve(pass, kArgBestValues, lanes * type.valueBytes);
  Reserve(pass, kArgSteps, lanes * kWordBytes);
  if (!type.floatKeys) Reserve(pass, kArgSpare, lanes * type.keyBytes);
}

void ReserveFold(ArgPass& pass, const ArgType& type, uint32_t rows, uint32_t width) {
  pass.foldedLanes = std::max(pass.foldedLanes, Padded(type, width));
  Reserve(pass, kArgWork, Padded(type, rows * width) * kWordBytes);
  Reserve(pass, kArgSpare, (rows > kFewPeriods ? CeilDiv(rows, 2) : 1) * width * kWordBytes);
  ReserveMasks(pass, Padded(type, rows * width));
}

void ReserveColumns(ArgPass& pass, const ArgType& type, bool merges) {
  const bool races = pass.rows == 1 || pass.partSteps > 1;
  pass.tileLanes = Padded(type, pass.slabs * pass.slabPitch);
  ReserveMasks(pass, pass.tileLanes);
  if (races) ReserveRace(pass, type);
  if (pass.wrapRows > 1) {
    Reserve(pass, kArgWrapTable, pass.tileLanes * kWordBytes);
    ReserveFold(pass, type, pass.wrapRows, pass.gatherRows * pass.rowPitch);
  }
  if (pass.gatherRows > 1) {
    const auto width = static_cast<uint32_t>(RoundUp(pass.slabs * pass.columns, type.BlockLanes()));
    const uint32_t lanes = Padded(type, pass.gatherRows * width);
    Reserve(pass, kArgGatherTable, lanes * kWordBytes);
    Reserve(pass, kArgGathered, lanes * type.keyBytes);
    if (races || pass.wrapRows > 1) Reserve(pass, kArgOffsets, lanes * kWordBytes);
    ReserveFold(pass, type, pass.gatherRows, width);
  }
  Reserve(pass, kArgFoldedKeys, pass.foldedLanes * type.keyBytes);
  Reserve(pass, kArgFoldedMarks, pass.foldedLanes * kWordBytes);
  ReserveResults(pass, type, pass.rows == 1 ? pass.tileLanes : pass.foldedLanes, merges);
}

// Integers have no reduction along a row. They are folded to blocks, which are transposed.
void ReserveReduction(ArgPass& pass, const ArgType& type, uint32_t rows) {
  if (!type.floatKeys) Reserve(pass, kArgSpare, RoundUpToOdd(rows, kStrips) * (kBlockBytes + kRepeatBytes / 2));
}

// Compare goes by rows or by strips, and each call's bits start on a block.
void ReserveHits(ArgPass& pass, const ArgType& type, uint64_t rows, uint64_t strips) {
  ReserveMasks(pass, strips * RoundUp(rows * type.RepeatLanes(), 8 * kBlockBytes));
  if (rows < strips || strips * kRepeatBlocks > kMaxStrideBlocks) {
    ReserveMasks(pass, rows * RoundUp(strips * type.RepeatLanes(), 8 * kBlockBytes));
  }
}

// The rows that a direct search takes at a time.
uint32_t BatchOf(const ArgPass& pass) { return pass.slabs > kMaxRepeats ? kArgRowBatch : pass.slabs; }

// A direct search of rows of `length` keys, `pitch` apart. Returns `length`, for the table of lane numbers.
uint32_t ReserveSearch(ArgPass& pass, const ArgType& type, uint32_t length, uint32_t pitch) {
  const uint32_t lanes = type.RepeatLanes();
  const uint32_t rows = BatchOf(pass);
  const uint32_t oneByOne = pitch > kMaxStrideBlocks * type.BlockLanes() ? rows : std::min((length - 1) / lanes, rows);
  ReserveHits(pass, type, rows, CeilDiv(length, lanes));
  Reserve(pass, kArgWork, std::max(oneByOne * pitch, rows * std::min(pitch, lanes)) * type.keyBytes);
  Reserve(pass, kArgRowBlocks, RoundUpToOdd(rows, kStrips) * kBlockBytes);
  ReserveReduction(pass, type, rows);
  return length;
}

uint32_t ReserveGroups(ArgPass& pass, const ArgType& type, uint32_t groups) {
  const uint32_t lanes = type.RepeatLanes();
  const uint64_t rows = RoundUp(pass.slabs, kRepeatBlocks);
  const auto pitch = static_cast<uint32_t>(RoundUp(groups, type.BlockLanes()));
  if (type.keyBytes == kWordBytes) Reserve(pass, kArgWork, pass.slabs * pitch * kBlockBytes);
  Reserve(pass, kArgWork, rows * kBlockBytes + lanes * kWordBytes);
  Reserve(pass, kArgGroupBest, pass.slabs * pitch * type.keyBytes + kRepeatBytes);
  Reserve(pass, kArgGroupStarts, rows * kWordBytes);
  Reserve(pass, kArgOffsets, pass.slabs * lanes * kWordBytes);
  Reserve(pass, kArgGathered, pass.slabs * kRepeatBytes);
  return std::max(ReserveSearch(pass, type, groups, pitch), ReserveSearch(pass, type, lanes, lanes));
}

// Any search of rows of `length` keys, quick or not. Returns the lane numbers that it needs.
uint32_t ReserveFind(ArgPass& pass, const ArgType& type, uint32_t length, uint32_t pitch) {
  const auto groups = static_cast<uint32_t>(CeilDiv(length, type.RepeatLanes()));
  const uint64_t pairs = length <= pass.quickLanes ? groups : CeilDiv(groups, type.RepeatLanes());
  if (pass.quickLanes > 0 && pairs > 1) {
    Reserve(pass, kArgGroupPairs, pass.slabs * RoundUp(2 * pairs * type.keyBytes, kBlockBytes));
    Reserve(pass, kArgPairStarts, pass.slabs * kWordBytes);
  }
  Reserve(pass, kArgRowBlocks, 2 * pass.slabs * type.keyBytes + kBlockBytes);
  if (pass.rounded == 0 && length <= pass.quickLanes && !type.hasNan) return 0;
  return length <= pass.directLanes ? ReserveSearch(pass, type, length, pitch) : ReserveGroups(pass, type, groups);
}

// Returns the pitch of the lists.
uint32_t ReserveLists(ArgPass& pass, const ArgType& type) {
  const auto pitch = static_cast<uint32_t>(RoundUp(pass.partSteps, type.BlockLanes()));
  pass.tileLanes = std::max(pass.tileLanes, Padded(type, pass.tileChunks * pass.rows));
  if (pass.method != kArgSearchLists) {
    const uint32_t entries = (pass.slabs - 1) * pitch + pass.partSteps;
    Reserve(pass, kArgChunkRepeats, entries * kRepeatBytes);
    ReserveReduction(pass, type, entries);
  }
  Reserve(pass, kArgChunkBest, pass.slabs * pitch * type.keyBytes + kRepeatBytes);
  return pitch;
}

uint32_t ReserveChunks(ArgPass& pass, const ArgType& type) {
  Reserve(pass, kArgChunkStarts, pass.slabs * kWordBytes);
  return ReserveFind(pass, type, pass.partSteps, ReserveLists(pass, type));
}

// Rounded keys keep the lists of a whole task, to check them.
uint32_t ReserveWindows(ArgPass& pass, const ArgType& type) {
  const auto pitch = static_cast<uint32_t>(RoundUp(pass.partSteps, type.BlockLanes()));
  const uint64_t rows = RoundUp(pass.slabs, kRepeatBlocks);
  const uint32_t lanes = Padded(type, pass.tileChunks * WindowedPitch(pass.length, type, KeyStride(pass, type)));
  pass.slotBytes = lanes * type.bytes;
  ReserveKeys(pass, type, lanes);
  Reserve(pass, kArgWork, pass.tileChunks * pitch * kBlockBytes);
  Reserve(pass, kArgChunkBest,
          (pass.rounded != 0 ? pass.slabs : pass.tileChunks) * pitch * type.keyBytes + kRepeatBytes);
  Reserve(pass, kArgChunkStarts, rows * kWordBytes);
  Reserve(pass, kArgStartBlocks, (pass.slabs + kRepeatBlocks) * kBlockBytes);
  Reserve(pass, kArgBlockSteps, rows * kWordBytes);
  Reserve(pass, kArgFirstWindows, pass.tileChunks * kBlockBytes);
  Reserve(pass, kArgWindowRows, pass.tileLanes * type.bytes + kRepeatBytes);
  return ReserveFind(pass, type, pass.partSteps, pitch);
}

// What every search of rows has for each of them.
void ReserveEachRow(ArgPass& pass, const ArgType& type, bool merges) {
  const auto rows = static_cast<uint32_t>(RoundUpToOdd(pass.slabs, kStrips));
  for (const ArgBuffer buffer : {kArgRowStarts, kArgRowBest, kArgRowNumbers}) Reserve(pass, buffer, rows * kWordBytes);
  Reserve(pass, kArgWork, rows * kWordBytes + kBlockBytes);
  ReserveResults(pass, type, rows, merges);
}

// Compare reads to the end of a row's last repeat, in a tile as in a list.
void ReserveRows(ArgPass& pass, const ArgType& type, bool merges) {
  ReserveEachRow(pass, type, merges);
  pass.tileLanes = Padded(type, (pass.slabs - 1) * pass.slabPitch + RoundUp(pass.rows, type.RepeatLanes()));
  uint32_t numbers = std::max(1U, ReserveFind(pass, type, pass.rows, pass.slabPitch));
  if (pass.method == kArgWindows) numbers = std::max(numbers, ReserveWindows(pass, type));
  if (pass.method >= kArgLongRows) numbers = std::max(numbers, ReserveChunks(pass, type));
  ReserveNumbers(pass, type, numbers);
  if (pass.rounded == 0) return;
  if (type.bytes == kWordBytes) ReserveReduction(pass, ArgTypeOf(ge::DT_INT32), pass.slabs);
  if (type.roundedStride > 1) Reserve(pass, kArgValues, pass.tileLanes * type.keyBytes);
  for (const ArgBuffer words : {kArgWinners, kArgElements, kArgSpare})
    Reserve(pass, words, Padded(type, pass.slabs) * type.bytes);
}

// What blocks and strips share. Their tiles have no gaps, and may have more rows than an instruction has repeats.
void ReserveTinyRows(ArgPass& pass, const ArgType& type, uint32_t numbers) {
  pass.tileLanes = Padded(type, RoundUp(pass.slabs, kRepeatBlocks) * pass.rows);
  ReserveNumbers(pass, type, numbers);
  ReserveEachRow(pass, type, false);
}

void ReserveBlocks(ArgPass& pass, const ArgType& type) {
  const uint64_t repeats = CeilDiv(pass.slabs, kRepeatBlocks);
  ReserveTinyRows(pass, type, pass.rows);
  ReserveMasks(pass, pass.rows / type.BlockLanes() * RoundUp(repeats * type.RepeatLanes(), 8 * kBlockBytes));
  Reserve(pass, kArgRowBlocks, repeats * kRepeatBytes);
  Reserve(pass, kArgWork, repeats * kRepeatBytes);
  ReserveReduction(pass, type, pass.slabs);
}

void ReserveStrips(ArgPass& pass, const ArgType& type) {
  const uint32_t groups = pass.slabs / type.BlockLanes();
  const uint32_t groupLanes = pass.rows * type.BlockLanes();
  ReserveTinyRows(pass, type, groupLanes);
  const uint64_t strips = CeilDiv(pass.rows, kRepeatBlocks);
  ReserveHits(pass, type, groups, strips);
  // Half of each group for a fold, and then its candidates.
  const uint64_t blocks = std::max<uint64_t>(CeilDiv(pass.rows, 2), std::min(pass.rows, kRepeatBlocks + 1));
  Reserve(pass, kArgWork, groups * (groups < strips ? pass.rows : blocks) * kBlockBytes);
  Reserve(pass, kArgGathered, pass.tileLanes * type.keyBytes + kRepeatBytes);
  Reserve(pass, kArgRowBlocks, groups * kBlockBytes);
  if (type.valuesApart && !type.hasNan) pass.bufferBytes[kArgRowBest] = 0;  // bool has no use for its best keys
  Reserve(pass, kArgStripOrder, pass.slabs * kWordBytes);
}

}  // namespace

ArgType ArgTypeOf(ge::DataType type) {
  const ElementLayout layout = LayoutOf(type);
  const bool shortInteger = type == ge::DT_INT16 || type == ge::DT_UINT16;
  ArgType result{};
  result.bytes = layout.bytes;
  result.planes = layout.planes;
  result.keyBytes = shortInteger ? kWordBytes : layout.laneBytes * layout.planes;
  result.valueBytes = type == ge::DT_BF16 ? layout.bytes : result.keyBytes;
  result.floatKeys = layout.floatLanes || shortInteger;
  result.hasNan = layout.floatLanes && layout.bytes > 1;
  result.encoded = !layout.native || shortInteger;
  result.valuesApart = type == ge::DT_BF16 || type == ge::DT_BOOL || type == ge::DT_DOUBLE;
  result.roundedKeys = layout.bytes >= kWordBytes && !layout.floatLanes;
  result.roundedStride = type == ge::DT_DOUBLE || type == ge::DT_UINT64 ? 2 : 1;
  const bool twice = type == ge::DT_UINT16 || type == ge::DT_BOOL;
  result.encodeCalls = type == ge::DT_DOUBLE ? 11 : layout.planes == 2 ? 3 : twice ? 2 : result.encoded ? 1 : 0;
  result.encodeRepeats = type == ge::DT_DOUBLE ? 26 : result.encodeCalls * result.keyBytes / kWordBytes;
  return result;
}

uint32_t SizeBuffers(ArgPass& pass, const ArgType& exact, bool merges) {
  const ArgType type = SearchedType(pass, exact);
  std::fill(std::begin(pass.bufferBytes), std::end(pass.bufferBytes), 0);
  if (pass.method == kArgColumns) {
    ReserveColumns(pass, type, merges);
  } else if (pass.method == kArgStrips) {
    ReserveStrips(pass, type);
  } else if (pass.method == kArgBlocks) {
    ReserveBlocks(pass, type);
  } else if (pass.method == kArgWriteLists) {
    ReserveLists(pass, type);
  } else {
    ReserveRows(pass, type, merges);
  }
  ReserveTile(pass, type);
  uint32_t total = 2 * pass.slotBytes;
  for (const uint32_t bytes : pass.bufferBytes) total += bytes;
  return total;
}

}  // namespace ascend_reduce
