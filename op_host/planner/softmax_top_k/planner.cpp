#include "planner.h"

#include "../../../op_kernel/common/tile/scratch.h"
#include "../../../op_kernel/softmax_top_k/scratch.h"
#include "../arg_top_k/planner.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace {

// Plans the pass that follows the selection.
class SoftmaxChooser {
 public:
  SoftmaxChooser(const SoftmaxTopKProblem& problem, const Chip& chip)
      : info_(InfoOf(problem.selection.axis.type)),
        outer_(static_cast<uint64_t>(problem.selection.axis.outer)),
        k_(static_cast<uint64_t>(problem.selection.k)),
        length_(problem.renormalize ? k_ : static_cast<uint64_t>(problem.selection.axis.length)),
        renormalize_(problem.renormalize),
        chip_(chip) {}

  // Each core keeps the rows that it has selected from, so it need not wait for the others.
  SoftmaxTiling AfterOnePass(const FirstPassTiling& selection) const {
    return PassOf(selection.cores, selection.RowsPerTask(), length_);
  }

  // All cores have waited for each other, so the rows can be shared anew. `started` cores are already running.
  SoftmaxTiling AfterSeveralPasses(uint32_t started, const ForcedStrategy& forced) const {
    const uint64_t cores = ScalarMax(started, cost::BestCores(chip_, ToDouble(outer_) * RowCycles()));
    const uint64_t partLength =
        EvenPiece(length_, RoundUp(CeilDiv(length_, ScalarMax(cores / outer_, 1U)), kPartUnit), kPartUnit);
    const uint64_t parts = CeilDiv(length_, partLength);
    const bool pays = RowCycles() / ToDouble(parts) + cost::kExchange < RowCycles();
    if (parts > 1 && forced.Wants("split-softmax", pays)) return PassOf(outer_ * parts, 1, partLength);
    return PassOf(ScalarMin(cores, outer_), 1, length_);
  }

 private:
  static constexpr uint32_t kPartUnit = kLineBytes / 2;  // So many elements of any type are whole cache lines.
  static constexpr uint32_t kMaxRows = kRepeatBlocks * kMaxRepeats;  // This is the limit of BroadcastToBlocks.

  // A term takes about six cycles a repeat, and a value two Gathers more.
  double RowCycles() const {
    constexpr double kTerm = 6.0 / kRepeatWords;
    return ToDouble(length_) * kTerm + ToDouble(k_) * (2 * kTerm + 2 * cost::kGather);
  }

  // Rows that are not whole blocks of floats are loaded in one piece and then spread by a Gather, or else loaded with
  // one burst each.
  uint32_t LoadPitch(uint64_t rows, uint64_t chunk) const {
    const bool inOnePiece =
        rows > 1 && (chunk % kBlockWords == 0 || cost::kGather * ToDouble(chunk) <
                                                     cost::CopyOf(1, chunk * info_.bytes, chunk * info_.bytes).cycles);
    return ToU32(inOnePiece ? chunk : RoundUp(chunk, kBlockBytes / info_.bytes));
  }

  SoftmaxTiling WithTile(SoftmaxTiling pass, uint64_t rows, uint64_t termChunk, uint64_t valueChunk) const {
    pass.rows = ToU32(rows);
    pass.termChunk = ToU32(termChunk);
    pass.valueChunk = ToU32(valueChunk);
    pass.loadPitch = LoadPitch(rows, termChunk);
    SizeSoftmaxPass(info_, pass);
    return pass;
  }

  SoftmaxTiling PassOf(uint64_t cores, uint32_t shareRows, uint64_t partLength) const {
    SoftmaxTiling pass{};
    pass.length = length_;
    pass.partLength = partLength;
    pass.parts = ToU32(CeilDiv(length_, partLength));
    pass.cores = ToU32(cores);
    pass.shareRows = shareRows;
    pass.renormalize = renormalize_;
    const uint64_t coreRows = ScalarMin(CeilDiv(CeilDiv(outer_, shareRows), cores) * shareRows, outer_);
    // The table of the values' rows is made with DivideBy.
    const uint64_t limit = pass.parts > 1 || length_ > chip_.ubBytes ? 0 : ScalarMin(kDividendLimit / k_, kMaxRows);
    const uint64_t rows = Largest(ScalarMin(coreRows, limit),
                                  [&](uint64_t count) { return Fits(chip_, WithTile(pass, count, length_, k_)); });
    return rows > 0 ? WithTile(pass, EvenPiece(coreRows, rows), length_, k_) : InChunks(pass);
  }

  // A value takes more of the buffer than a term does, so its chunks are shorter.
  SoftmaxTiling InChunks(const SoftmaxTiling& pass) const {
    const auto withChunk = [&](uint64_t chunk) {
      return WithTile(pass, 1, chunk, ScalarMin(k_, ScalarMin(chunk / 4, kDividendLimit)));
    };
    const uint64_t units = Largest(CeilDiv(ScalarMin(pass.partLength, chip_.ubBytes), kPartUnit),
                                   [&](uint64_t count) { return Fits(chip_, withChunk(count * kPartUnit)); });
    return withChunk(EvenPiece(pass.partLength, units * kPartUnit, kPartUnit));
  }

  ElementInfo info_;
  uint64_t outer_;
  uint64_t k_;
  uint64_t length_;
  bool renormalize_;
  Chip chip_;
};

}  // namespace

Plan<SoftmaxTopKTiling> PlanSoftmaxTopK(const SoftmaxTopKProblem& problem, const Chip& chip,
                                        const ForcedStrategy& forced) {
  const Plan<TopKTiling> selection = PlanTopKSelection(problem.selection, chip, forced);
  LaunchPlan launch = selection.launch;
  if (launch.strategy.empty()) return {};
  const SoftmaxChooser chooser(problem, chip);
  const SoftmaxTiling softmax = launch.syncsCores ? chooser.AfterSeveralPasses(launch.blockDim, forced)
                                                  : chooser.AfterOnePass(selection.tiling.firstPass);
  launch.strategy += softmax.parts > 1 ? "+split-softmax" : "+softmax";
  launch.blockDim = ScalarMax(launch.blockDim, softmax.cores);
  launch.ubBytes = ScalarMax(launch.ubBytes, ToU32(BufferBytes(softmax)));
  // The sums of the parts take the place of the selection's lists.
  if (softmax.parts > 1) launch.workspaceBytes = ScalarMax(launch.workspaceBytes, softmax.cores * kWordBytes);
  return {launch, {selection.tiling, softmax}};
}

Description Describe(const Plan<SoftmaxTopKTiling>& plan) {
  const SoftmaxTiling& softmax = plan.tiling.softmax;
  std::vector<std::string> steps = Describe(Plan<TopKTiling>{plan.launch, plan.tiling.selection}).steps;
  const std::string terms = softmax.renormalize ? "the chosen values" : "each row";
  steps.push_back("In tiles of " + Count(softmax.rows, "row") + " of " +
                  Count(ScalarMin(softmax.termChunk, softmax.partLength), "element") + ", add up the exponentials of " +
                  terms + (softmax.parts > 1 ? ", on " + Count(softmax.parts, "core") + " for each row." : "."));
  steps.emplace_back("Replace each chosen value with its exponential, divided by that sum.");
  return {steps, FieldsOf(plan.tiling)};
}

}  // namespace ascend_reduce
