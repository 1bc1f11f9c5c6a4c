#include "planner.h"

#include "cost.h"
#include "tiles.h"

namespace ascend_reduce {
namespace reduce {
namespace {

const char* NameOf(ReduceMethod method) {
  static const char* const kNames[] = {"copy",    "rows",        "prefiltered-rows", "packed-rows",
                                       "columns", "kept-strips", "reduced-strips"};
  return kNames[static_cast<size_t>(method)];
}

// A shape whose axes are kept and reduced in turn. The first and the last are kept.
struct MergedShape {
  const uint64_t* sizes;
  uint32_t rank;

  uint64_t Product(uint32_t begin, uint32_t end, uint32_t step = 1) const {
    uint64_t product = 1;
    for (uint32_t axis = begin; axis < end; axis += step) product *= sizes[axis];
    return product;
  }
  uint64_t After(uint32_t axis) const { return Product(axis + 1, rank); }
  uint64_t Outputs() const { return Product(0, rank, 2); }
};

// Drops axes of size 1, and merges neighbours of one kind. With nothing to read or to reduce, all outputs are one run.
MergedShape MergeAxes(const ReduceProblem& problem, uint64_t* sizes) {
  uint32_t rank = 1;
  bool empty = false;
  sizes[0] = 1;
  for (size_t axis = 0; axis < problem.rank; ++axis) {
    if (problem.sizes[axis] == 1) continue;
    if ((problem.reduced >> axis & 1U) == rank % 2) sizes[rank++] = 1;
    sizes[rank - 1] *= static_cast<uint64_t>(problem.sizes[axis]);
    empty = empty || problem.sizes[axis] == 0;
  }
  if (rank % 2 == 0) sizes[rank++] = 1;
  if (rank > 1 && !empty) return {sizes, rank};
  const uint64_t outputs = MergedShape{sizes, rank}.Outputs();
  std::fill(sizes, sizes + rank, 0);
  sizes[0] = 1;
  sizes[1] = empty ? 0 : 1;
  sizes[2] = outputs;
  return {sizes, 3};
}

ReducePass PassAt(const MergedShape& shape, uint32_t axis, ReduceMethod method) {
  ReducePass pass{};
  pass.method = method;
  pass.axis = static_cast<uint8_t>(axis);
  pass.rank = static_cast<uint8_t>(shape.rank);
  pass.kept = shape.sizes[axis - 1];
  pass.length = shape.sizes[axis];
  pass.innerPitch = pass.inner = shape.After(axis);
  pass.itemOutputs = shape.Product(axis + 1, shape.rank, 2);
  return pass;
}

// The rows of a class must be within one repeat stride of each other.
bool CanPack(const ReducePass& plain, ElementInfo info) {
  constexpr uint32_t kMostInstructions = 32;
  const uint32_t block = kBlockBytes / info.bytes;
  const uint64_t classes = ItemsToAlign(plain.length, block);
  return info.IsNative() && info.HasFloatLanes() && classes > 1 && plain.length <= kMostInstructions * kRepeatBytes &&
         PackedRowWindows(ToU32(plain.length), block) * classes <= kMostInstructions;
}

constexpr uint32_t kLargestTileBytes = 88 * 1024;  // Two of them nearly fill the unified buffer.

// Considers the methods that can serve a shape, each with and without a merge, and keeps the cheapest.
class MethodChooser {
 public:
  MethodChooser(const MergedShape& shape, ElementInfo info, const Chip& chip, const ForcedStrategy& forced)
      : shape_(shape), info_(info), chip_(chip), forced_(forced) {}

  BestCandidate<ReducePass> Choose() {
    const uint32_t axis = shape_.rank - 2;
    const uint64_t length = shape_.sizes[axis];
    const bool lastAxis = shape_.After(axis) == 1 && length > 1;
    // A bool goes through the vector pipe even if nothing is reduced, which makes every true byte 1.
    const bool copies = length == 1 && !info_.IsBool();
    const ReducePass plain = PassAt(shape_, axis,
                                    copies     ? ReduceMethod::kCopy
                                    : lastAxis ? ReduceMethod::kRows
                                               : ReduceMethod::kColumns);
    Consider(plain);
    if (lastAxis && info_.Planes() == 2 && IsRoomy(chip_))
      Consider(PassAt(shape_, axis, ReduceMethod::kPrefilteredRows));
    if (lastAxis && CanPack(plain, info_)) Consider(PassAt(shape_, axis, ReduceMethod::kPackedRows));
    if (length > 1) ConsiderStrips();
    return best_;
  }

 private:
  // Strips take in as many of the innermost axes as fit.
  void ConsiderStrips() {
    uint32_t axis = shape_.rank - 2;
    stripCapacity_ = StripCapacity(info_, chip_);
    if (2 * shape_.After(axis) > stripCapacity_) return;
    while (axis > 1 && shape_.After(axis - 2) <= stripCapacity_) axis -= 2;
    if (2 * shape_.After(axis) <= stripCapacity_) Consider(PassAt(shape_, axis, ReduceMethod::kKeptStrips));
    Consider(PassAt(shape_, axis, ReduceMethod::kReducedStrips));
  }

  void Consider(const ReducePass& pass) {
    if (!forced_.Wants(NameOf(pass.method))) return;
    const double bytes = ToDouble(ScalarMax(shape_.Product(0, shape_.rank), shape_.Outputs())) * info_.bytes;
    const double work = cost::Work(bytes, VectorCyclesPerRepeat(info_, pass));
    uint32_t before = 0;
    for (const double share : cost::kCoreShares) {
      const uint32_t cores = cost::BestCores(chip_, work, bytes, share);
      if (cores != before) ConsiderOn(cores, pass, bytes, work);
      before = cores;
    }
  }

  void ConsiderOn(uint32_t cores, const ReducePass& pass, double bytes, double work) {
    constexpr double kSmallestTileBytes = 16384;  // A smaller tile is mostly latency.
    // No copy runs beside a core's last tile. So a share is two tiles, and more the slower the vector work is. But a
    // tile of 64-bit keys takes dozens of instructions, whatever its size.
    const double slowness = work / cost::Work(bytes, 0);
    const double share = std::max(bytes / cores / (slowness > 1.5 ? 8 : slowness > 1 ? 4 : 2), kSmallestTileBytes);
    const uint32_t tileBytes =
        info_.Planes() == 2 || share > kLargestTileBytes ? kLargestTileBytes : static_cast<uint32_t>(share);
    PassSetting setting{info_,
                        {cores, chip_.ubBytes},
                        shape_.Product(0, pass.axis - 1, 2),
                        shape_.Product(1, pass.axis, 2),
                        stripCapacity_,
                        false,
                        tileBytes};
    if (forced_.Allows("merge", false)) ConsiderTiled(WithTiles(setting, pass));
    setting.splitsTasks = pass.length > 1 && forced_.Wants("merge", best_.cycles > cost::kExchange);
    if (!setting.splitsTasks) return;
    const ReducePass split = WithTiles(setting, pass);
    if (split.parts > 1) ConsiderTiled(split);
  }

  void ConsiderTiled(const ReducePass& pass) {
    if (Fits(chip_, pass)) best_.Consider(pass, PassCycles(info_, pass));
  }

  MergedShape shape_;
  ElementInfo info_;
  Chip chip_;
  const ForcedStrategy& forced_;
  uint32_t stripCapacity_ = 0;
  BestCandidate<ReducePass> best_;
};

// The pass that reduces the workspace, which has one row for each part. All cores of the main pass have started.
ReducePass MergePass(const ReduceTiling& tiling, uint64_t outputs, ElementInfo info, const Chip& chip) {
  const uint64_t sizes[] = {1, tiling.mainPass.parts, outputs};
  ReducePass pass = PassAt({sizes, 3}, 1, ReduceMethod::kColumns);
  pass.innerPitch = tiling.partBytes / info.bytes;
  return WithTiles({info, {tiling.mainPass.cores, chip.ubBytes}, 1, 1, 0, false, kLargestTileBytes}, pass);
}

}  // namespace
}  // namespace reduce

Plan<ReduceTiling> PlanReduce(const ReduceProblem& problem, const Chip& chip, const ForcedStrategy& forced) {
  using namespace reduce;
  ReduceTiling tiling{};
  const ElementInfo info = InfoOf(problem.type);
  const MergedShape shape = MergeAxes(problem, tiling.sizes);
  const BestCandidate<ReducePass> best = MethodChooser(shape, info, chip, forced).Choose();
  if (!best.Exists()) return {};
  const ReducePass& pass = tiling.mainPass = best.value;
  LaunchPlan launch{NameOf(pass.method), pass.cores, ToU32(BufferBytes(pass)), 0, REDUCE_KEY_ONE_PASS, false};
  if (pass.parts > 1) {
    tiling.partBytes = RoundUp(shape.Outputs() * info.bytes, kLineBytes);
    tiling.mergePass = MergePass(tiling, shape.Outputs(), info, chip);
    launch.strategy += "+merge";
    launch.ubBytes = ToU32(ScalarMax(launch.ubBytes, BufferBytes(tiling.mergePass)));
    launch.workspaceBytes = tiling.partBytes * pass.parts;
    launch.tilingKey = REDUCE_KEY_TWO_PASSES;
    launch.syncsCores = true;
  }
  return {launch, tiling};
}

}  // namespace ascend_reduce
