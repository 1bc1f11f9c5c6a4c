// Plans the pass of op_kernel/arg_top_k/network.
#include "../../../op_kernel/arg_top_k/network/scratch.h"
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// For one call of SelectionNetwork's Compare.
double CompareCycles(const NetworkPhase& phase, uint32_t pairs, uint32_t width) {
  constexpr double kIssue = 10;   // No instruction takes less.
  constexpr double kRagged = 16;  // A count that ends inside a repeat adds this.
  const double repeats = CeilDiv(width, kRepeatWords);
  if (phase.GoesByBlock()) return std::max(kIssue, ToDouble(pairs) / kRepeatBlocks) * width / kBlockWords;
  if (!phase.GoesByPair(pairs, width)) return repeats * std::max(kIssue, ToDouble(pairs));
  return pairs * std::max(kIssue, repeats + (width % kRepeatWords == 0 ? 0 : kRagged));
}

double NetworkCycles(NetworkPhase phase) {
  constexpr double kBarrier = 20;  // This is less than a step, because the next instructions are issued meanwhile.
  double cycles = 0;
  for (;; phase = phase.Next()) {
    const uint32_t ranks = phase.SortedRanks();
    const uint32_t rising = phase.Next().Width();
    if (phase.ranks > ranks) cycles += CompareCycles(phase, ranks, phase.Width()) + kBarrier;
    cycles += cost::Halvings(ranks) * (2 * CompareCycles(phase, ranks / 2, rising) +
                                       2 * CompareCycles(phase, ranks / 2, phase.Width() - rising) + kBarrier);
    if (phase.IsLast()) return cycles;
  }
}

class NetworkChooser {
 public:
  explicit NetworkChooser(const Round& round)
      : round_(round), k_(ToU32(round.k)), blockElements_(kBlockBytes / round.info.bytes) {}

  // Tiles of a power of two of rows fill their repeats. So do those of whole repeats of rows.
  BestCandidate<FirstPassTiling> Choose() const {
    BestCandidate<FirstPassTiling> best;
    const bool columns = round_.inner > 1;
    const uint32_t fewest = columns ? blockElements_ : IsLongRow() ? kBlockWords : kStrips;
    for (uint32_t rows = fewest; rows * round_.length <= kMaxTileLanes; rows += rows < 2 * kRepeatWords   ? rows
                                                                                : LowestBit(rows) == rows ? rows / 2
                                                                                                          : rows / 3) {
      const NetworkPassTiling pass = PassOf(rows);
      if (!Fits(round_.chip, pass)) break;
      ConsiderCores(best, pass);
      if (rows >= (columns ? round_.inner : round_.outer)) break;
    }
    return best;
  }

 private:
  // Such a row repays a burst of its own. The rows can then be so far apart that their transposition uses all banks.
  bool IsLongRow() const { return round_.length * round_.info.bytes >= kLineBytes; }

  NetworkPassTiling PassOf(uint32_t rows) const {
    NetworkPassTiling pass{};
    pass.rows = rows;
    pass.length = ToU32(round_.length);
    pass.takesColumns = round_.inner > 1;
    if (pass.takesColumns) {
      pass.loadPitch = rows;
      pass.resultPitch = ToU32(ScalarMin(round_.inner, rows));
    } else {
      pass.loadPitch = IsLongRow() ? RoundUpToOdd(pass.length, kBlockBytes) : RoundUp(pass.length, blockElements_);
      pass.resultPitch = k_;
    }
    SizeNetworkPass(round_.info, round_.indexBytes, k_, pass);
    return pass;
  }

  cost::Copy LoadOf(const NetworkPassTiling& pass) const {
    const uint64_t bytes = round_.info.bytes;
    const uint64_t run = pass.takesColumns ? pass.resultPitch : pass.length;
    const uint64_t pitch = pass.takesColumns ? round_.inner : pass.length;
    if (pitch == pass.loadPitch) return cost::CopyOf(1, pass.LoadedLanes() * bytes, pass.LoadedLanes() * bytes);
    return cost::CopyOf(pass.takesColumns ? pass.length : pass.rows, run * bytes, (pitch | run) * bytes);
  }

  double StoreCycles(const NetworkPassTiling& pass, uint64_t bytes) const {
    if (pass.rows < round_.inner) return cost::Write(k_, pass.rows * bytes, round_.inner * bytes);
    return cost::Write(1, pass.ResultCount(k_) * bytes, pass.ResultCount(k_) * bytes);
  }

  void ConsiderCores(BestCandidate<FirstPassTiling>& best, const NetworkPassTiling& network) const {
    constexpr double kKey = 8.0 / kRepeatWords;
    constexpr double kResult = 2 * cost::kGather + 8.0 / kRepeatWords;
    const double results = network.ResultCount(k_);
    const double vector = kKey * network.LoadedLanes() + kResult * results + cost::Steps(14) +
                          NetworkCycles(NetworkPhase::First(network.rows, network.length, k_));
    const double tables = kResult * results + cost::Steps(12 + cost::Halvings(network.ResultCount(k_) / kBlockWords));
    const double store = StoreCycles(network, round_.info.bytes) + StoreCycles(network, round_.indexBytes);
    const uint64_t tiles =
        network.takesColumns ? round_.outer * CeilDiv(round_.inner, network.rows) : CeilDiv(round_.outer, network.rows);
    const cost::Copy load = LoadOf(network);
    FirstPassTiling pass{};
    pass.segmentLength = network.length;
    pass.network = network;
    for (const double share : cost::kCoreShares) {
      const double work = ToDouble(tiles) * std::max({vector, load.cycles, store});
      pass.cores = ToU32(CeilDiv(tiles, CeilDiv(tiles, cost::BestCores(round_.chip, work, 0, share))));
      const double tile = std::max({vector, load.CyclesAmong(pass.cores), store});
      // The sorts' costs leave out the wait for the first load, and the last store of a row.
      best.Consider(pass, cost::Spread(tiles, pass.cores, tile) + std::max(load.cycles, tables - cost::kCopyLatency) +
                              (network.rows < round_.inner ? std::min(vector, store) : 0));
    }
  }

  const Round& round_;
  uint32_t k_;
  uint32_t blockElements_;
};

}  // namespace

BestCandidate<FirstPassTiling> PlanNetworkPass(const Round& round) {
  const bool serves = round.info.bytes <= 2 && !round.info.IsBool() && round.length <= kMaxTileLanes;
  return serves && round.forced->Wants("network") ? NetworkChooser(round).Choose() : BestCandidate<FirstPassTiling>();
}

}  // namespace top_k
}  // namespace ascend_reduce
