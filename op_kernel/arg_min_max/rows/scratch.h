// The buffers and the scratch of the searches along the last axis. Each function follows the component that it is named
// after. `key` is the type of one lane of the keys.
#pragma once

#include "../key_info.h"
#include "../tiling.h"

namespace ascend_reduce {

HOST_DEVICE ElementInfo SearchedKeyOf(ElementInfo info, const ArgPass& pass) {
  return pass.rows.approximate ? ElementInfo{NumberKind::kFloat, 4} : KeyLaneOf(info);
}

// Counts Matches and its SelectNumbers, whose rows are `numbersPitch` apart. It covers tiles of fewer rows too.
HOST_DEVICE void CountMatches(ScratchCount& scratch, ElementInfo key, uint32_t rows, uint32_t length,
                              uint32_t numbersPitch, bool byBlock) {
  const uint32_t lanes = kRepeatBytes / key.bytes;
  const uint32_t rowRepeats = CeilDiv(length, lanes);
  const uint32_t blocks = CeilDiv(length * key.bytes, kBlockBytes);
  const bool mayGoRowByRow = !byBlock && ComparesRowByRow(1, rowRepeats, RoundUp(blocks, 4U));
  const uint32_t repeats = byBlock ? CeilDiv(rows, kRepeatBlocks) : rows;
  const uint32_t masks = ScalarMax((byBlock ? blocks : rowRepeats) * RoundUp(repeats * lanes / 8, kBlockBytes),
                                   mayGoRowByRow ? rows * RoundUp(rowRepeats * lanes / 8, kBlockBytes) : 0);
  scratch.Take(masks);
  scratch.Borrow(masks);
  scratch.Take(RoundUp(rows, byBlock ? kRepeatBlocks : 1) * numbersPitch * key.bytes);
  if (mayGoRowByRow) scratch.Borrow(Padded(length * key.bytes) + ReduceStridedScratch({1, length, lanes}, key.bytes));
}

HOST_DEVICE uint32_t CompareSelectScratch(ElementInfo key, uint32_t rows, uint32_t length, bool byBlock) {
  const uint32_t block = kBlockBytes / key.bytes;
  const uint32_t count = ScalarMin(rows, (byBlock ? kRepeatBlocks : 1) * kCompareBatch);
  const uint32_t pitch = byBlock ? block : RoundUp(ScalarMin(length, kRepeatBlocks * block), block);
  ScratchCount scratch;
  scratch.Take(count * kBlockBytes);
  CountMatches(scratch, key, count, length, pitch, byBlock);
  scratch.Borrow(ReduceRowsScratch({NumberKind::kFloat, key.bytes}, count, pitch));
  return scratch.peak;
}

HOST_DEVICE uint32_t TransposedSearchScratch(ElementInfo key, uint32_t rows, uint32_t length) {
  const uint32_t block = kBlockBytes / key.bytes;
  const uint32_t groups = rows / block;
  ScratchCount scratch;
  scratch.Borrow(2 * Padded(rows * kWordBytes));
  scratch.Take(Padded(rows * length * key.bytes + kRepeatBytes) + rows * key.bytes);
  scratch.Borrow(
      ScalarMax(ReduceStridedScratch({groups, length * block, block}, key.bytes), AllNonzeroNumbersScratch(key, rows)));
  CountMatches(scratch, key, groups, length * block, ScalarMin(length, kRepeatBlocks + 1) * block, false);
  scratch.Borrow(ReduceStridedScratch({groups, ScalarMin(length, kRepeatBlocks) * block, block}, key.bytes));
  return scratch.peak;
}

// Whether any search of the pass may come to comparisons. The hardware's index never fails on integers.
HOST_DEVICE bool MayCompare(ElementInfo info, const ArgPass& pass) {
  return !pass.rows.triesHardwareIndex || !info.IsInteger() || pass.rows.approximate ||
         pass.rows.longestSearch > LongestHardwareSearch(kRepeatBytes / KeyLaneOf(info).bytes);
}

// For RowArgMax's searches of `rows` rows of `length` keys.
HOST_DEVICE uint32_t RowArgMaxScratch(ElementInfo info, const ArgPass& pass, uint32_t rows, uint32_t length) {
  const ElementInfo key = SearchedKeyOf(info, pass);
  const uint32_t lanes = kRepeatBytes / key.bytes;
  if (pass.method == ArgMethod::kTransposedRows) return TransposedSearchScratch(key, rows, length);
  const uint32_t check = info.IsInteger() ? 0 : AllNonzeroNumbersScratch(key, rows);
  ScratchCount hardware;
  if (pass.rows.triesHardwareIndex) {
    if (length > lanes) hardware.Take(rows * PairPitch(pass.rows.longestSearch, lanes) * key.bytes);
    hardware.Take(2 * rows * key.bytes);
    hardware.Borrow(ScalarMax(check, rows * kWordBytes));
  }
  if (!MayCompare(info, pass)) return hardware.peak;
  return ScalarMax(ScalarMax(hardware.peak, check), ReduceRowsScratch(key, rows, length),
                   CompareSelectScratch(key, rows, length, pass.method == ArgMethod::kBlockRows));
}

HOST_DEVICE RowArgMaxBuffers SizeRowArgMax(ElementInfo info, const ArgPass& pass) {
  const uint32_t keyBytes = SearchedKeyOf(info, pass).bytes;
  const uint32_t longest = pass.rows.longestSearch;
  const BufferSize forEachRow{Padded(pass.taskOuter * kWordBytes)};
  if (pass.method == ArgMethod::kTransposedRows) return {{Padded(longest * kBlockBytes)}, {0}, forEachRow};
  const bool hasPairs = pass.rows.triesHardwareIndex && pass.taskOuter > 1 && longest * keyBytes > kRepeatBytes;
  return {{MayCompare(info, pass) ? Padded(longest * keyBytes) : 0}, hasPairs ? forEachRow : BufferSize{0}, {0}};
}

HOST_DEVICE uint32_t FindAndCheckScratch(ElementInfo info, const ArgPass& pass, uint32_t length) {
  const uint32_t rows = pass.taskOuter;
  return kRepeatBytes + 3 * Padded(RoundUpToOdd(rows, kStrips) * kWordBytes) +
         ScalarMax(RowArgMaxScratch(info, pass, rows, length), ReduceToScalarScratch({NumberKind::kFloat, 4}, rows));
}

// For Search of ExactRowTiles or ApproximateRowTiles.
HOST_DEVICE uint32_t RowTilesScratch(ElementInfo info, const ArgPass& pass) {
  const uint32_t rows = pass.taskOuter;
  ScratchCount scratch;
  if (pass.rows.approximate) {
    CountToApproximateKeys(scratch, info, pass.tileLanes);
    scratch.Borrow(FindAndCheckScratch(info, pass, pass.stepLength));
  } else {
    CountToKeyTile(scratch, info, pass.tileLanes);
    if (!KeysAreElements(info)) scratch.Take(RoundUpToOdd(rows, kStrips) * KeyLaneOf(info).bytes);
    scratch.Borrow(RowArgMaxScratch(info, pass, rows, pass.stepLength));
    if (pass.rows.headsOnly) scratch.Borrow(AllNonzeroNumbersScratch(KeyLaneOf(info), rows));
  }
  scratch.Borrow(Padded(rows * kWordBytes) + GatherElementsScratch(rows, info.bytes));
  return scratch.peak;
}

// The lanes that a search may read of `rows` rows of keys, which are `pitch` apart. It reads each row to the end of a
// repeat, and rows of a few blocks in whole groups of 16.
HOST_DEVICE uint32_t SearchedLanes(ElementInfo key, uint32_t rows, uint32_t pitch) {
  const uint32_t lanes = kRepeatBytes / key.bytes;
  return RoundUp((2 * pitch <= lanes ? RoundUp(rows, kStrips) : rows) * pitch + (pitch % lanes == 0 ? 0 : lanes),
                 lanes);
}

// These two return the elements of one load.
HOST_DEVICE uint32_t SizeWindowSearch(ScratchCount& scratch, ElementInfo info, ArgPass& pass) {
  constexpr ElementInfo kKey{NumberKind::kFloat, 4};
  RowsTiling& tiling = pass.rows;
  const uint32_t perLoad = tiling.rowsPerLoad;
  const uint32_t listPitch = RoundUp(pass.partSteps, kBlockWords);
  const uint32_t loaded = RoundUp(perLoad * WindowedRowPitch(info, static_cast<uint32_t>(pass.length)), kRepeatWords);
  tiling.lists = {Padded(SearchedLanes(kKey, tiling.approximate ? pass.taskOuter : perLoad, listPitch) * kWordBytes)};
  tiling.windows = {{Padded(pass.taskOuter * kWordBytes)},
                    {Padded(perLoad * kBlockBytes)},
                    {Padded((pass.taskOuter + kRepeatBlocks) * kBlockBytes)},
                    {Padded(pass.tileLanes * info.bytes)}};
  ScratchCount listing;
  CountToSparseKeys(listing, info, loaded);
  listing.Borrow(perLoad * listPitch * kBlockBytes);
  scratch.Borrow(listing.peak);
  scratch.Borrow(Padded(perLoad * kWordBytes) + Padded(RoundUp(perLoad, kStrips) * kBlockBytes) +
                 RowArgMaxScratch(info, pass, perLoad, pass.partSteps));
  scratch.Take(2 * Padded(pass.taskOuter * kWordBytes));
  if (tiling.approximate) scratch.Borrow(FindAndCheckScratch(info, pass, pass.partSteps));
  return loaded;
}

HOST_DEVICE uint32_t SizeLongRowSearch(ScratchCount& scratch, ElementInfo info, ArgPass& pass) {
  const ElementInfo key = SearchedKeyOf(info, pass);
  const uint32_t listPitch = RoundUp(pass.partSteps, kBlockBytes / key.bytes);
  const uint32_t entries = (pass.taskOuter - 1) * listPitch + pass.partSteps;
  const uint32_t loaded = pass.rows.chunksPerLoad * pass.stepLength;
  pass.rows.lists = {Padded((SearchedLanes(key, pass.taskOuter, listPitch) + 2 * kStrips) * key.bytes)};
  if (pass.method != ArgMethod::kSearchChunks) {
    ScratchCount listing;
    listing.Take(entries * kRepeatBytes);
    listing.Borrow(ReduceRowsScratch(key, entries, kRepeatBytes / key.bytes));
    if (info.IsBool()) {
      listing.Borrow(ReduceToScalarScratch(key, pass.rows.chunksPerLoad * kRepeatBytes / key.bytes));
      CountToLanes(listing, info, loaded);
    } else {
      pass.rows.approximate ? CountToSparseKeys(listing, info, loaded) : CountToKeyTile(listing, info, loaded);
    }
    scratch.Borrow(listing.peak);
  }
  scratch.Take(2 * Padded(RoundUpToOdd(pass.taskOuter, kStrips) * kWordBytes));
  scratch.Borrow(pass.rows.approximate ? FindAndCheckScratch(info, pass, pass.partSteps)
                                       : RowArgMaxScratch(info, pass, pass.taskOuter, pass.partSteps));
  return loaded;
}

// Sets `tileLanes`, `input` and the buffers in `rows`. It leaves in `scratch` what is still taken when the results are
// written, and returns the lanes of those.
HOST_DEVICE uint32_t SizeRowSearch(ScratchCount& scratch, ElementInfo info, ArgPass& pass) {
  const bool gathers = !info.IsInteger() || info.IsBool() || pass.rows.approximate;
  pass.tileLanes = SearchedLanes(SearchedKeyOf(info, pass), pass.taskOuter, pass.outerPitch);
  pass.rows.longestSearch = ScalarMax(pass.stepLength, pass.partSteps);
  pass.rows.rowStarts = {gathers ? Padded(pass.taskOuter * kWordBytes) : 0};
  pass.rows.search = SizeRowArgMax(info, pass);
  uint32_t loaded = pass.tileLanes;
  if (pass.method == ArgMethod::kWindowRows) {
    loaded = SizeWindowSearch(scratch, info, pass);
  } else if (pass.IsByChunks()) {
    loaded = ScalarMax(loaded, SizeLongRowSearch(scratch, info, pass));
  } else {
    scratch.Take(pass.taskOuter * kWordBytes);
  }
  pass.input = {Padded(uint64_t{loaded} * info.bytes)};
  scratch.Borrow(RowTilesScratch(info, pass));
  return RoundUpToOdd(pass.taskOuter, kStrips);
}

}  // namespace ascend_reduce
