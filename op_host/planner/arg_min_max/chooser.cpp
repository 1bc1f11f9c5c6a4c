#include "chooser.h"

namespace ascend_reduce {

ArgPass PassChooser::Choose() {
  const bool lastAxis = shape_.inner == 1 && type_.planes == 1;
  if (lastAxis) OfferLastAxis();
  if (shape_.inner == 1 && type_.roundedKeys && role_ == ArgRole::kScan) {
    if (type_.planes == 2) OfferRoundedRows();
    OfferWindows(true);
  }
  const bool settled = lastAxis && shape_.length >= (type_.floatKeys ? type_.RepeatLanes() : tuning::kLongIntegerRow);
  if (!settled || bestCycles_ == kNever) OfferColumns();
  return best_;
}

uint64_t PassChooser::Cores(double cycles) const {
  if (Merges()) return maxCores_;
  const auto bytes = static_cast<double>(shape_.outer * shape_.length * shape_.inner) * type_.bytes;
  const double work = tuning::kCoreThrift * WorkCycles(bytes, cycles + type_.encodeRepeats * 4 / type_.bytes);
  return work < tuning::kOneCoreCycles ? 1 : CoresFor({maxCores_, ubBytes_}, work);
}

uint32_t PassChooser::TileBytes() const {
  const uint32_t scratch = type_.planes == 2 || type_.encodeCalls > 1 ? type_.bytes : 0;
  return 2 * type_.bytes + (type_.encoded ? type_.keyBytes : 0) +
         (type_.valuesApart && type_.bytes != 2 ? type_.valueBytes : 0) + scratch;
}

ArgPass PassChooser::NewPass(ArgMethod method, uint64_t slabs, uint64_t rows, uint64_t columns) const {
  ArgPass pass{};
  pass.outer = shape_.outer;
  pass.length = shape_.length;
  pass.inner = shape_.inner;
  pass.method = method;
  pass.slabs = ToWord(slabs);
  pass.rows = ToWord(rows);
  pass.columns = ToWord(columns);
  pass.rowPitch = pass.columns;
  pass.wrapRows = 1;
  pass.gatherRows = 1;
  pass.tileChunks = 1;
  return pass;
}

void PassChooser::Offer(ArgPass& pass, uint64_t cores, uint64_t parts, uint64_t maxSteps) {
  const uint64_t steps = StepsOf(pass);
  if (steps > parts * maxSteps) parts = RoundUp(CeilDiv(steps, maxSteps), parts);
  pass.partSteps = ToWord(CeilDiv(steps, parts));
  pass.parts = CeilDiv(steps, pass.partSteps);
  // Parts are of one slab, and a second pass is one part.
  if (pass.parts > (pass.slabs > 1 || role_ != ArgRole::kScan ? 1 : kArgMarkLimit)) return;
  const uint64_t tasks = TasksOf(pass);
  pass.cores = ToWord(CeilDiv(tasks, CeilDiv(tasks, cores)));
  const double cycles = SearchCycles(pass, type_, Merges());
  if (cycles >= bestCycles_) return;
  // Some layouts shrink no further. One row of one repeat at a time always fits.
  if (2 * ubBytes_ < usableBytes_ && SizeBuffers(pass, type_, Merges()) > usableBytes_) return;
  best_ = pass;
  bestCycles_ = cycles;
}

}  // namespace ascend_reduce
