// Layouts for the last axis.
#include "chooser.h"

namespace ascend_reduce {

void PassChooser::OfferLastAxis() {
  const uint64_t length = shape_.length;
  if (type_.floatKeys && type_.keyBytes == sizeof(float)) OfferWindows(false);
  // Rows that need groups would repeat for each tile what windows do once for several.
  if (best_.slabs == best_.tileChunks || length <= type_.RepeatLanes() * type_.RepeatLanes() / 2) OfferRows();
  if (length > tuning::kLongestStripRow) {
    if (length < 2 * tuning::kMinChunkRepeats * type_.RepeatLanes() && bestCycles_ != kNever) return;
    const uint64_t cores = Cores(2);
    OfferLongRows(cores, 1);
    // Each row ends with a wait for its best chunk, which more cores share.
    if (shape_.outer > cores) OfferLongRows(Cores(2.0 * tuning::kWholeReduceCycles / type_.bytes), 1);
    if (!Merges() && cores >= 2 * shape_.outer) OfferLongRows(cores, cores / shape_.outer);
  } else if (!Merges() && shape_.outer >= kStrips) {
    // With no quick search, a row's own repeat takes two reductions.
    const uint64_t mostBlocks = shape_.selectLast && type_.floatKeys ? kFewPeriods : tuning::kMaxRowBlocks;
    if (length % type_.BlockLanes() == 0 && length <= mostBlocks * type_.BlockLanes()) {
      OfferBlocks();
    } else if (length % type_.PitchLanes() != 0 || !type_.floatKeys) {
      OfferStrips();
    }
  }
}

ArgPass PassChooser::NewRowsPass(ArgMethod method, uint64_t slabs, uint64_t length, bool rounded) const {
  const ArgType type = rounded ? Rounded(type_) : type_;
  const uint32_t lanes = type.RepeatLanes();
  ArgPass pass = NewPass(method, slabs, length, 1);
  pass.rounded = rounded ? 1 : 0;
  pass.slabPitch = ToWord(RoundUp(length, type.PitchLanes()));
  pass.directLanes = rounded ? kMaxRepeats * lanes : DirectLanes();
  const bool widened = method == kArgRows && type.keyBytes == 4 && type.bytes == 2;
  const uint32_t quickRepeats = widened ? tuning::kQuickWidenedRepeats : lanes / 2;
  pass.quickLanes = type.floatKeys && !shape_.selectLast ? quickRepeats * lanes : 0;
  return pass;
}

// Integers have no reduction that would narrow a row to a group.
uint32_t PassChooser::DirectLanes() const {
  return ToWord(type_.floatKeys ? tuning::kDirectRepeats : kMaxRepeats) * type_.RepeatLanes();
}

// The rows that a tile has room for. A quick search needs little, and one of integers never needs another.
uint64_t PassChooser::RowsThatFit(const ArgPass& pass) const {
  const uint64_t lanes = type_.RepeatLanes();
  const uint64_t keyBytes = pass.slabPitch * type_.keyBytes;
  const uint64_t candidates =
      pass.rows > tuning::kDirectRepeats * lanes ? keyBytes : std::min(keyBytes, uint64_t{kRepeatBytes});
  const uint64_t direct = std::max(keyBytes, uint64_t{kRepeatBytes}) / 8 + candidates;
  const uint64_t grouped = 4 * lanes + 3 * kRepeatBytes;
  const uint64_t exact = (pass.rows <= pass.directLanes ? direct : grouped) + (type_.floatKeys ? 48 : 208);
  const uint64_t rowBytes =
      pass.slabPitch * TileBytes() + 52 + (pass.rows > lanes ? RoundUp(keyBytes / 32, kBlockBytes) : 0);
  const bool quick = pass.rows <= pass.quickLanes;
  if (quick && !type_.hasNan) return (ubBytes_ - ubBytes_ / 64) / rowBytes;
  const uint64_t fit = ubBytes_ / (rowBytes + exact);
  if (fit <= kMaxRepeats || !quick || pass.rows > pass.directLanes) return std::min<uint64_t>(fit, kMaxRepeats);
  return (ubBytes_ - kMaxRepeats * exact) / rowBytes;
}

void PassChooser::OfferRows() {
  if (shape_.length > kMaxRepeats * type_.RepeatLanes()) return;
  ArgPass pass = NewRowsPass(kArgRows, 1, shape_.length);
  const uint64_t fit = RowsThatFit(pass);
  if (fit == 0) return;
  const auto repeats = static_cast<double>(CeilDiv(shape_.length, type_.RepeatLanes()));
  const uint64_t cores =
      Cores(tuning::kWholeReduceCycles * repeats * kRepeatBytes / static_cast<double>(shape_.length * type_.bytes));
  pass.slabs = ToWord(Portion(shape_.outer, fit, cores));
  Offer(pass, cores, 1, 1);
}

// The input slots and the keys of one lane, before they are packed.
uint32_t PassChooser::RoundedTileBytes() const {
  return 2 * type_.bytes + (Rounded(type_).encoded ? type_.roundedStride * ToWord(sizeof(float)) : 0);
}

void PassChooser::OfferRoundedRows() {
  const ArgType rounded = Rounded(type_);
  const uint64_t pitch = RoundUp(shape_.length, type_.PitchLanes());
  if (shape_.length == 1 || pitch > kMaxRepeats * rounded.RepeatLanes()) return;
  const uint64_t tables = 2 * pitch * rounded.keyBytes;
  const uint64_t rowBytes =
      pitch * (RoundedTileBytes() + type_.roundedStride * rounded.keyBytes + 1) + kRepeatBytes + 96;
  if (tables + rowBytes > ubBytes_) return;
  const uint64_t fit = std::min<uint64_t>((ubBytes_ - tables) / rowBytes, kMaxRepeats);
  const uint64_t cores = Cores(8);
  ArgPass pass = NewRowsPass(kArgRows, Portion(shape_.outer, fit, cores), shape_.length, true);
  if (pass.rows > pass.quickLanes) pass.quickLanes = 0;
  Offer(pass, cores, 1, 1);
}

// A task is as many whole tiles as their windows have room for, and at least one.
void PassChooser::OfferWindows(bool rounded) {
  const ArgType type = rounded ? Rounded(type_) : type_;
  const uint32_t stride = rounded ? type.roundedStride : 1;
  const uint64_t window = type.RepeatLanes() / stride;
  const uint64_t pitch = WindowedPitch(shape_.length, type, stride);
  const bool padded = shape_.length * type.bytes % kBlockBytes != 0;
  const uint64_t groups = CeilDiv(shape_.length, window);
  if (groups < tuning::kFewestWindows || groups > kMaxRepeats || (shape_.selectLast && padded)) return;
  const uint64_t listBytes = RoundUp(groups * type.keyBytes, kBlockBytes);
  const uint64_t tileRowBytes = pitch * (rounded ? RoundedTileBytes() : TileBytes()) + listBytes;
  const uint64_t taskRowBytes = std::max<uint64_t>(window * type.bytes, kRepeatBytes) + kRepeatBytes + 160 +
                                (groups > window ? kRepeatBytes : 0) + (rounded ? 2 * listBytes + kRepeatBytes / 2 : 0);
  const uint64_t fit = std::min<uint64_t>((ubBytes_ - ubBytes_ / 32) / (tileRowBytes + 8 * listBytes + taskRowBytes),
                                          std::min<uint64_t>(kMaxRepeats, kMaxRepeats * kBlockBytes / listBytes));
  if (fit == 0) return;
  // As many as the exact pass needs, if rounded keys fail.
  const uint64_t cores = Cores(tuning::kWholeReduceCycles * kRepeatBytes / static_cast<double>(window * type.bytes));
  const uint64_t share = CeilDiv(shape_.outer, cores);
  for (const uint64_t most : {fit, fit - (fit + 6) / 8}) {
    const uint64_t tileRows = EvenPiece(share, most);
    const uint64_t room = (ubBytes_ - ubBytes_ / 32 - tileRows * tileRowBytes) / taskRowBytes;
    const uint64_t slabs = Portion(shape_.outer, RoundDown(std::min<uint64_t>(room, kMaxRepeats), tileRows), cores);
    ArgPass pass = NewRowsPass(kArgWindows, slabs, window, rounded);
    pass.slabPitch = ToWord(std::max<uint64_t>(window, kRepeatBytes / type.bytes));
    pass.tileChunks = ToWord(EvenPiece(slabs, tileRows));
    Offer(pass, cores, 1, groups);
  }
}

void PassChooser::OfferBlocks() {
  const uint64_t rowBytes = shape_.length * (TileBytes() + 1) + (type_.floatKeys ? 100 : 260);
  const uint64_t fit = std::min<uint64_t>(ubBytes_ / rowBytes / kRepeatBlocks, kMaxRepeats);
  const uint64_t cores = Cores(12.0 * type_.keyBytes / type_.bytes);
  const uint64_t slabs = kRepeatBlocks * Portion(CeilDiv(shape_.outer, kRepeatBlocks), fit, cores);
  ArgPass pass = NewPass(kArgBlocks, slabs, shape_.length, 1);
  pass.slabPitch = pass.rows;
  pass.directLanes = pass.rows;
  Offer(pass, cores, 1, 1);
}

// A strip is whole rows and whole blocks: an odd multiple of the fewest rows for that, to spread the strips over
// banks.
void PassChooser::OfferStrips() {
  const uint64_t length = shape_.length;
  uint64_t unit = 1;
  while (unit * length % type_.BlockLanes() != 0) unit *= 2;
  const uint64_t rowBytes = length * (TileBytes() + type_.keyBytes + 1) + 32 + 3 * type_.keyBytes +
                            std::max(length / 2, std::min<uint64_t>(length, kRepeatBlocks + 1)) * type_.keyBytes;
  const uint64_t fit = std::min<uint64_t>(ubBytes_ / rowBytes, kMaxRepeats * type_.BlockLanes()) / (kStrips * unit);
  if (fit == 0) return;
  const uint64_t cores = Cores(16.0 * type_.keyBytes / type_.bytes);
  const uint64_t units = Portion(CeilDiv(shape_.outer, kStrips * unit), fit > 2 ? (fit - 1) | 1U : fit, cores);
  ArgPass pass = NewPass(kArgStrips, kStrips * unit * (units > 2 ? units | 1U : units), length, 1);
  pass.slabPitch = pass.rows;
  Offer(pass, cores, 1, 1);
}

// A chunk is about as many repeats as a part has chunks: each chunk costs a reduction, and so does each repeat of the
// chunk that is read again.
void PassChooser::OfferLongRows(uint64_t cores, uint64_t parts) {
  const uint64_t lanes = type_.RepeatLanes();
  const uint64_t entries = ubBytes_ / tuning::kChunkTableShare / kRepeatBytes;
  if (entries < 2) return;
  const uint64_t maxChunks = std::min(entries, lanes);
  const uint64_t room = std::min<uint64_t>(ubBytes_ * 5 / 8 / TileBytes(), tuning::kLongTileBytes / type_.bytes);
  const uint64_t tileRepeats = std::max<uint64_t>(std::min<uint64_t>(room / lanes, kMaxRepeats), 1);
  const uint64_t repeats = CeilDiv(shape_.length, parts * lanes);
  const auto balanced = static_cast<uint64_t>(std::sqrt(static_cast<double>(repeats)));
  const uint64_t least =
      (shape_.length >= 16 * tuning::kMinChunkRepeats * lanes ? 2 : 1) * uint64_t{tuning::kMinChunkRepeats};
  const uint64_t wanted = std::max(std::max(balanced, least), CeilDiv(repeats, maxChunks));
  const uint64_t chunkRepeats = EvenPiece(repeats, std::min(wanted, tileRepeats));
  const uint64_t chunks = CeilDiv(repeats, chunkRepeats);
  if (chunkRepeats * lanes >= shape_.length) return;
  const uint64_t listed = 1 + (entries - std::min(chunks, entries)) / RoundUp(chunks, type_.BlockLanes());
  const uint64_t together = parts > 1 || chunks > maxChunks ? 1 : std::min(listed, tileRepeats / chunkRepeats);
  ArgPass pass = NewRowsPass(kArgLongRows, Portion(shape_.outer, together, cores), chunkRepeats * lanes);
  pass.tileChunks = ToWord(EvenPiece(chunks, tileRepeats / chunkRepeats));
  if (parts > 1 && chunks <= maxChunks && chunks * parts <= ubBytes_ / tuning::kBufferPerListedChunk)
    pass.method = kArgWriteLists;
  Offer(pass, cores, chunks > maxChunks ? std::max<uint64_t>(cores / shape_.outer, 1) : parts, maxChunks);
}

}  // namespace ascend_reduce
