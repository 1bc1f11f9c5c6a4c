#include "chooser.h"

namespace ascend_reduce {
namespace arg {

std::string NameOf(const ArgPass& pass) {
  static const char* const kNames[] = {"wide-columns", "stacked-columns", "narrow-columns",  "gathered-columns",
                                       "rows",         "block-rows",      "transposed-rows", "window-rows",
                                       "long-rows",    "list-chunks",     "search-chunks"};
  if (pass.rows.headsOnly) return "row-heads";
  return std::string(pass.rows.approximate ? "approximate-" : "") + kNames[static_cast<size_t>(pass.method)];
}

ArgPass ChunkSearchAfter(ArgPass pass, const PassProblem& problem) {
  pass.method = ArgMethod::kSearchChunks;
  pass.partSteps = ToU32(pass.Steps());
  pass.parts = 1;
  pass.cores = ToU32(pass.outer);
  pass.rows.chunksPerLoad = 1;
  SizeArgBuffers(problem.info, problem.indexBytes, /*mergesWinners=*/false, pass);
  return pass;
}

// Other numbers of cores are tried unless the whole search takes much less time than its launch.
BestCandidate<ArgPass> PassChooser::Choose() {
  for (const double share : cost::kCoreShares) {
    coreShare_ = share;
    ConsiderAll();
    if (!best_.Exists() || best_.cycles < cost::kLaunch / 2 || Merges()) break;
  }
  return best_;
}

void PassChooser::ConsiderAll() {
  constexpr uint32_t kLongIntegerRow = 512;  // A shorter row of 32-bit integers may be cheaper by columns.
  const bool lastAxis = problem_.inner == 1 && problem_.length > 1;
  if (lastAxis) ConsiderLastAxis();
  const bool longRows =
      info_.Planes() == 1 && problem_.length >= (KeyLaneOf(info_).IsInteger() ? kLongIntegerRow : RepeatLanes());
  if (!lastAxis || !longRows || !best_.Exists() || forced_.IsSet()) ConsiderColumns();
}

uint64_t PassChooser::CoresFor(double cycles) const {
  constexpr double kOneCoreCycles = 600;  // Sharing less work gains little beside the fixed cost of a search.
  if (Merges()) return chip_.cores;
  const double bytes = ToDouble(problem_.outer * problem_.length * problem_.inner) * info_.bytes;
  const double work = cost::Work(bytes, cycles + ConversionRepeats(info_) * kWordBytes / info_.bytes);
  return work < kOneCoreCycles ? 1 : cost::BestCores(chip_, work, bytes, coreShare_);
}

ArgPass PassChooser::NewPass(ArgMethod method, uint64_t outer, uint64_t stepLength, uint64_t inner) const {
  ArgPass pass{};
  pass.outer = problem_.outer;
  pass.length = problem_.length;
  pass.inner = problem_.inner;
  pass.method = method;
  pass.taskOuter = ToU32(outer);
  pass.stepLength = ToU32(stepLength);
  pass.taskInner = ToU32(inner);
  pass.outerPitch = ToU32(stepLength * inner);
  return pass;
}

ArgPass PassChooser::Complete(ArgPass pass, uint64_t cores, uint64_t parts, uint64_t mostSteps) const {
  const uint64_t steps = pass.Steps();
  if (steps > parts * mostSteps) parts = RoundUp(CeilDiv(steps, mostSteps), parts);
  pass.partSteps = ToU32(CeilDiv(steps, parts));
  pass.parts = CeilDiv(steps, pass.partSteps);
  pass.cores = ToU32(CeilDiv(pass.Tasks(), CeilDiv(pass.Tasks(), cores)));
  SizeArgBuffers(info_, pass.parts > 1 ? kWordBytes : problem_.indexBytes, Merges(), pass);
  return pass;
}

bool PassChooser::Fits(const ArgPass& pass) const {
  const bool listsChunks = pass.method == ArgMethod::kListChunks;
  return ascend_reduce::Fits(chip_, pass) &&
         (!listsChunks || ascend_reduce::Fits(chip_, ChunkSearchAfter(pass, problem_)));
}

void PassChooser::Consider(const ArgPass& pass) {
  // Only a main pass may have several parts, and each of its tasks then has one outer position.
  const uint64_t mostParts = pass.taskOuter == 1 && problem_.role == Role::kMain ? kArgPositionLimit : 1;
  if (pass.parts == 0 || pass.parts > mostParts || (forced_.IsSet() && !forced_.Wants(NameOf(pass).c_str()))) return;
  if (!forced_.Allows("merge", pass.parts > 1 && pass.method != ArgMethod::kListChunks)) return;
  const double cycles = SearchCycles(pass, info_, Merges());
  best_.Consider(pass, pass.rows.approximate ? WeighFallback(cycles, pass, info_) : cycles);
}

}  // namespace arg
}  // namespace ascend_reduce
