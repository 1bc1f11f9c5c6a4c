// The layouts of the methods for the last axis.
#include "chooser.h"

namespace ascend_reduce {
namespace arg {
namespace {

constexpr uint32_t kShortestChunk = 16;  // This counts repeats. A shorter chunk is mostly its instruction's latency.

}  // namespace

void PassChooser::ConsiderLastAxis() {
  constexpr uint32_t kLongestTransposed = 64;  // Beyond this, a burst and a repeat for each row waste little.
  const uint64_t length = problem_.length;
  if (DigitCount(info_) > 1 && problem_.role == Role::kMain) {
    if (info_.Planes() == 2) ConsiderRows(/*approximate=*/true);
    ConsiderWindowRows(/*approximate=*/true);
  }
  if (info_.Planes() == 2) {
    if (problem_.role == Role::kMain && length >= 2 * kShortestChunk * RepeatLanes()) ConsiderLongRows();
    return;
  }
  if (KeyLaneOf(info_).IsFloat32()) ConsiderWindowRows(/*approximate=*/false);
  ConsiderRows(/*approximate=*/false);
  if (length <= kLongestTransposed && !Merges() && problem_.outer >= kStrips) {
    if (length % BlockLanes() == 0 && length <= kFewSlices * BlockLanes()) ConsiderBlockRows();
    ConsiderTransposedRows();
  }
  if (length >= 2 * kShortestChunk * RepeatLanes() || !best_.Exists()) ConsiderLongRows();
}

void PassChooser::ConsiderLongRows() {
  const uint64_t cores = CoresFor(2);
  ConsiderLongRows(cores, 1);
  if (!Merges() && cores >= 2 * problem_.outer) ConsiderLongRows(cores, cores / problem_.outer);
}

ArgPass PassChooser::NewRowsPass(ArgMethod method, uint64_t rows, uint64_t length, bool approximate) const {
  ArgPass pass = NewPass(method, rows, length, 1);
  pass.outerPitch = ToU32(RoundUp(length, PitchUnit()));
  pass.rows.approximate = approximate;
  pass.rows.triesHardwareIndex = !SearchedKeyOf(info_, pass).IsInteger() && !problem_.selectLast;
  return pass;
}

// A head is a small part of its row, and a tile of heads is small. So little is lost if the try gives up at once.
ArgPass PassChooser::RowHeads(uint64_t cores) const {
  constexpr uint32_t kTileBytes = 8192;
  constexpr uint32_t kHeadsInARow = 16;
  const uint64_t tileBytes = ScalarMin(kTileBytes, UsableUbBytes(chip_) / 12);
  const uint64_t longest = cores == 1 ? tileBytes / problem_.outer : tileBytes;
  const uint64_t length =
      RoundDown(ScalarMax(ScalarMin(problem_.length / kHeadsInARow, longest), RepeatLanes()), RepeatLanes());
  ArgPass pass = NewRowsPass(ArgMethod::kRows, BalancedTileSize(problem_.outer, tileBytes / length, cores), length);
  pass.rows.headsOnly = true;
  pass.length = length;
  pass = Complete(pass, cores);
  pass.length = problem_.length;
  return pass;
}

void PassChooser::ConsiderRows(bool approximate) {
  const uint64_t length = problem_.length;
  if (length > kLongestCompareRepeats * RepeatLanes()) return;
  const double reductions = cost::kWholeReduce * ToDouble(CeilDiv(length, RepeatLanes()));
  const uint64_t cores = CoresFor(approximate ? 8 : reductions * kRepeatBytes / ToDouble(length * info_.bytes));
  ArgPass pass = NewRowsPass(ArgMethod::kRows, 1, length, approximate);
  const uint64_t limit = ScalarMin(CeilDiv(problem_.outer, cores), MostLanes() / pass.outerPitch);
  const auto layOut = [&](uint64_t rows) -> ArgPass {
    pass.taskOuter = ToU32(BalancedTileSize(problem_.outer, rows, cores));
    return Complete(pass, cores);
  };
  if (pass.rows.triesHardwareIndex && length <= LongestHardwareSearch(RepeatLanes())) {
    ConsiderLargest(limit, layOut);
    if (length <= RepeatLanes()) return;
  }
  pass.rows.triesHardwareIndex = false;
  ConsiderLargest(limit, layOut);
}

// A task is as many loads as their windows have room for. Slightly smaller loads may leave room for many more windows.
void PassChooser::ConsiderWindowRows(bool approximate) {
  constexpr uint32_t kFewestWindows = 4;  // With fewer, too much of a row is searched twice.
  const uint64_t window = kRepeatWords / SparseKeyStride(info_);
  const uint64_t windows = CeilDiv(problem_.length, window);
  const bool padded = problem_.length * info_.bytes % kBlockBytes != 0;
  if (windows < kFewestWindows || windows > kMaxRepeats || (problem_.selectLast && padded)) return;
  // These are as many cores as the exact pass needs, if approximate keys fail.
  const uint64_t cores = CoresFor(cost::kWholeReduce * kRepeatBytes / ToDouble(window * info_.bytes));
  const uint64_t share = CeilDiv(problem_.outer, cores);
  const auto layOut = [&](uint64_t taskRows, uint64_t loadRows) -> ArgPass {
    ArgPass pass = NewRowsPass(ArgMethod::kWindowRows, taskRows, window, approximate);
    pass.outerPitch = ToU32(ScalarMax(window, kRepeatBytes / info_.bytes));
    pass.rows.rowsPerLoad = ToU32(EvenPiece(taskRows, loadRows));
    return Complete(pass, cores);
  };
  const uint64_t fit = LargestSize(ScalarMin(kMaxRepeats, MostLanes() / problem_.length),
                                   [&](uint64_t rows) { return layOut(rows, rows); });
  for (const uint64_t most : {fit, fit - (fit + 6) / 8, fit - (fit + 2) / 4}) {
    if (most == 0) continue;
    const uint64_t loadRows = EvenPiece(share, most);
    ConsiderLargest(ScalarMin(kMaxRepeats / loadRows, CeilDiv(share, loadRows)), [&](uint64_t loads) {
      return layOut(BalancedTileSize(problem_.outer, loads * loadRows, cores), loadRows);
    });
  }
}

void PassChooser::ConsiderBlockRows() {
  const uint64_t cores = CoresFor(12.0 * keyBytes_ / info_.bytes);
  const uint64_t units = CeilDiv(problem_.outer, kStrips);
  ConsiderLargest(ScalarMin(CeilDiv(units, cores), MostLanes() / (kStrips * problem_.length)), [&](uint64_t size) {
    return Complete(NewPass(ArgMethod::kBlockRows, kStrips * BalancedTileSize(units, size, cores), problem_.length, 1),
                    cores);
  });
}

// A strip is whole rows and whole blocks. An odd multiple of the fewest such rows spreads the strips over the banks.
void PassChooser::ConsiderTransposedRows() {
  const uint64_t cores = CoresFor(16.0 * keyBytes_ / info_.bytes);
  const uint64_t unit = kStrips * ItemsToAlign(problem_.length, BlockLanes());
  const uint64_t mostRows = ScalarMin(MostLanes() / problem_.length, kCompareBatch * BlockLanes());
  ConsiderLargest(mostRows / unit, [&](uint64_t size) -> ArgPass {
    const uint64_t units = BalancedTileSize(CeilDiv(problem_.outer, unit), size > 2 ? (size - 1) | 1U : size, cores);
    return Complete(NewPass(ArgMethod::kTransposedRows, unit * (units > 2 ? units | 1U : units), problem_.length, 1),
                    cores);
  });
}

// A chunk has about as many repeats as a part has chunks. Each chunk costs one reduction, and so does each repeat of
// the chunk that is read again.
void PassChooser::ConsiderLongRows(uint64_t cores, uint64_t parts) {
  constexpr uint32_t kLargestLoadBytes = 49152;  // A larger load only lengthens the wait for the first.
  constexpr uint32_t kListShare = 8;             // The chunks' repeats may take an eighth of the unified buffer.
  constexpr uint32_t kMostListed = 2048;         // One core searches the chunks that all others have listed.
  const uint64_t lanes = RepeatLanes();
  const uint64_t entries = UsableUbBytes(chip_) / kListShare / kRepeatBytes;
  const uint64_t mostChunks = ScalarMin(entries, lanes);
  const uint64_t repeats = CeilDiv(problem_.length, parts * lanes);
  const uint64_t shortest = (problem_.length >= 16 * kShortestChunk * lanes ? 2 : 1) * kShortestChunk;
  const uint64_t wanted =
      ScalarMax(static_cast<uint64_t>(std::sqrt(ToDouble(repeats))), shortest, CeilDiv(repeats, mostChunks));
  ConsiderLargest(
      ScalarMin(kLargestLoadBytes / info_.bytes / lanes, kLongestCompareRepeats), [&](uint64_t loadRepeats) -> ArgPass {
        const uint64_t chunkRepeats = EvenPiece(repeats, ScalarMin(wanted, loadRepeats));
        const uint64_t chunks = CeilDiv(repeats, chunkRepeats);
        if (chunkRepeats * lanes >= problem_.length) return {};
        const bool onePartEach = chunks <= mostChunks;
        const uint64_t listed = onePartEach && parts == 1 ? 1 + (entries - chunks) / RoundUp(chunks, BlockLanes()) : 1;
        const uint64_t rows = BalancedTileSize(problem_.outer, ScalarMin(listed, loadRepeats / chunkRepeats), cores);
        const bool approximate = info_.Planes() == 2;
        const bool lists =
            parts > 1 && onePartEach && !approximate && forced_.Wants("list-chunks", chunks * parts <= kMostListed);
        ArgPass pass =
            NewRowsPass(lists ? ArgMethod::kListChunks : ArgMethod::kLongRows, rows, chunkRepeats * lanes, approximate);
        pass.rows.chunksPerLoad = ToU32(EvenPiece(chunks, loadRepeats / chunkRepeats));
        return Complete(pass, cores, onePartEach ? parts : ScalarMax(cores / problem_.outer, 1U), mostChunks);
      });
}

}  // namespace arg
}  // namespace ascend_reduce
