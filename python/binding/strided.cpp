#include "strided.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "broadcast.h"
#include "node_cache.h"

namespace ascend_reduce::binding {
namespace {

// A job that would need more temporary memory than this is done in pieces.
constexpr int64_t kPieceBytes = int64_t{16} << 20;
// Pieces that lie closer together than this would share the host's cache lines and pages.
constexpr int64_t kApartBytes = 4096;
// Copying less than this costs less than the two launches that would avoid it.
constexpr int64_t kCheapCopyBytes = int64_t{16} << 10;

template <class Change>
Outputs Map(const Outputs& outputs, const Change& change) {
  Outputs changed;
  if (outputs.values) changed.values = change(*outputs.values);
  if (outputs.indices) changed.indices = change(*outputs.indices);
  return changed;
}

// The first axis outside the mask that can be split, or the rank if there is none.
size_t FirstLongAxis(const View& view, uint32_t mask) {
  size_t axis = 0;
  while (axis < view.Rank() && (view.sizes[axis] == 1 || (mask >> axis & 1U) != 0)) ++axis;
  return axis;
}

// One launch. An output that is not dense, or not wanted, goes through a temporary.
void Launch(const Settings& settings, const Job& job, const View& x, const Outputs& outputs) {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();  // Ctrl-C also stops a long series of short launches
  const unsigned threads = settings.options.threads;
  const View input = x.Dense(threads);
  const CachedNode node(job, job.flatten ? gert::Shape{x.Count()} : x.sizes, x.type);
  const auto target = [&](const std::optional<View>& output, ge::DataType type) {
    return output && output->IsDense() ? *output : NewView(type, node->OutputShape());
  };
  const View values = target(outputs.values, x.type);
  const View indices = job.family == Family::kReduce ? values : target(outputs.indices, job.indexType);
  node->Run(settings, input.data, values.data, indices.data);
  if (outputs.values && outputs.values->data != values.data) outputs.values->CopyFrom(values, threads);
  if (outputs.indices && outputs.indices->data != indices.data) outputs.indices->CopyFrom(indices, threads);
}

// Calls run(x, outputs) on each half of a kept axis.
template <class Run>
void InHalves(size_t axis, const View& x, const Outputs& outputs, const Run& run) {
  const int64_t ends[] = {0, x.sizes[axis] / 2, x.sizes[axis]};
  for (int half = 0; half < 2; ++half) {
    const auto slice = [&](const View& view) { return view.Slice(axis, ends[half], ends[half + 1]); };
    run(slice(x), Map(outputs, slice));
  }
}

// Halves a kept axis until the temporaries are small.
void LaunchInPieces(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs) {
  const auto extra = [](const std::optional<View>& view) { return !view || view->IsDense() ? 0 : view->Bytes(); };
  const size_t axis = FirstLongAxis(x, axes);
  if (axis == x.Rank() || extra(x) + extra(outputs.values) + extra(outputs.indices) <= kPieceBytes) {
    return Launch(settings, job, x, outputs);
  }
  InHalves(axis, x, outputs, [&](const auto&... half) { LaunchInPieces(settings, job, axes, half...); });
}

// Calls visit(piece) on pieces of at most `limit` elements, which together are x in row-major order.
template <class Visit>
void ForEachPiece(const View& x, int64_t limit, const Visit& visit) {
  if (x.Count() <= limit) return visit(x);
  InHalves(FirstLongAxis(x, 0), x, {},
           [&](const View& half, const Outputs& /*none*/) { ForEachPiece(half, limit, visit); });
}

// Runs the job over all of x's elements, in row-major order, and copies only one piece of x at a time.
//
// Each launch reads the winners so far, followed by the next piece. Equal elements thus stay in the order that they
// have in x, so the kernel breaks ties as it would in one launch.
void LaunchWithRunningWinners(const Settings& settings, const Job& job, const View& x, const Outputs& outputs) {
  const unsigned threads = settings.options.threads;
  const int64_t k = job.WinnerCount();
  const int64_t pieceLimit = std::max(kPieceBytes / ge::GetSizeByDataType(x.type), k);
  const View candidates = NewView(x.type, {std::min(k + pieceLimit, x.Count())});
  const View winners = NewView(x.type, {k});
  View indices = NewView(ge::DT_INT64, {k});  // of the winners, in x
  View chosen = NewView(ge::DT_INT64, {k});   // of the next winners, in the candidates
  Job step = job.On(1);
  step.indexType = ge::DT_INT64;

  int64_t visited = 0;
  ForEachPiece(x, pieceLimit, [&](const View& piece) {
    const int64_t held = std::min(k, visited);
    const int64_t count = held + piece.Count();
    const int64_t found = std::min(k, count);
    candidates.Slice(0, 0, held).CopyFrom(winners.Slice(0, 0, held), threads);
    candidates.Slice(0, held, count).Reshaped(piece.sizes).CopyFrom(piece, threads);
    if (job.family == Family::kTopK) step.integers[0] = found;
    Outputs next{winners.Slice(0, 0, found), {}};
    if (outputs.indices) next.indices = chosen.Slice(0, 0, found);
    Launch(settings, step, candidates.Slice(0, 0, count), next);
    if (outputs.indices) {
      const auto* earlier = reinterpret_cast<const int64_t*>(indices.data);
      auto* first = reinterpret_cast<int64_t*>(chosen.data);
      std::transform(first, first + found, first,
                     [&](int64_t i) { return i < held ? earlier[i] : visited + i - held; });
      std::swap(indices, chosen);
    }
    visited += piece.Count();
  });
  if (outputs.values) outputs.values->CopyFrom(winners.Reshaped(outputs.values->sizes), threads);
  if (outputs.indices) outputs.indices->CopyFrom(indices.Reshaped(outputs.indices->sizes), threads);
}

// If elements share memory, as sliding windows do, a dense copy can be far larger than the memory that x occupies.
bool IsTooLargeToCopy(const View& x) { return x.Bytes() > kPieceBytes && x.MayOverlap(); }

bool HalvesInterleave(const View& x, size_t axis) {
  return x.sizes[axis] / 2 * std::abs(x.strides[axis]) < kApartBytes;
}

// Copies large input in pieces, which spares the host fresh memory. A card, or its estimate, gets one launch unless
// the input is too large to copy.
void CopyAndLaunch(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs) {
  const size_t axis = FirstLongAxis(x, axes);
  const bool canHalve = axis != x.Rank();
  const bool forACard = settings.options.profiler != nullptr || !settings.device.is_none();
  const bool piecesAreFaster =
      canHalve && !forACard && x.Bytes() > kPieceBytes && !x.IsDense() && !HalvesInterleave(x, axis);
  if (!piecesAreFaster && !IsTooLargeToCopy(x)) {
    return LaunchInPieces(settings, job, axes, x.Dense(settings.options.threads), outputs);
  }
  if (!canHalve) return LaunchWithRunningWinners(settings, job, x, outputs);
  InHalves(axis, x, outputs, [&](const auto&... half) { CopyAndLaunch(settings, job, axes, half...); });
}

void RunInMemoryOrder(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs) {
  const gert::Shape order = x.MemoryOrder();
  uint32_t moved = 0;
  for (size_t axis = 0; axis < x.Rank(); ++axis) moved |= (axes >> order[axis] & 1U) << axis;
  const auto transpose = [&](const View& view) { return view.Transposed(order); };
  CopyAndLaunch(settings, job.On(moved), moved, transpose(x), Map(outputs, transpose));
}

// Finds the winner's place in row-major order, in an array that is not stored so.
class FlatSearch {
 public:
  FlatSearch(const Settings& settings, const Job& job) : settings_(settings), job_(job) {
    job_.indexType = ge::DT_INT64;
  }

  // Puts the winner in `value`, and returns its index.
  int64_t Search(const View& x, const View& value) const {
    const size_t axis = FirstLongAxis(x, 0);
    if (x.IsDense() || x.Bytes() <= kCheapCopyBytes) return SearchCopy(x, value);
    const bool transposed = x.Transposed(x.MemoryOrder()).IsDense();
    if (transposed && x.sizes[axis] * ge::GetSizeByDataType(x.type) <= kPieceBytes) return SearchSlices(x, axis, value);
    return x.Bytes() <= kPieceBytes ? SearchCopy(x, value) : SearchPieces(x, value);
  }

 private:
  int64_t SearchCopy(const View& x, const View& value) const {
    const View index = NewView(ge::DT_INT64, {});
    Launch(settings_, job_, x, {value, index});
    return *reinterpret_cast<const int64_t*>(index.data);
  }

  // A reduction in place finds the slice that holds the winner: both operators let NaN win and the zeros tie.
  int64_t SearchSlices(const View& x, size_t axis, const View& value) const {
    const uint32_t others = ((1U << x.Rank()) - 1) & ~(1U << axis);
    const View best = NewView(x.type, ReducedShape(x.sizes, others, true));
    Job reduce;
    reduce.getMax = job_.getMax;
    RunInMemoryOrder(settings_, reduce, others, x, {best, {}});
    const int64_t winner = SearchCopy(best, value);
    const View slice = x.Slice(axis, winner, winner + 1);
    return winner * slice.Count() + Search(slice, value);
  }

  int64_t SearchPieces(const View& x, const View& value) const {
    const View index = NewView(ge::DT_INT64, {});
    LaunchWithRunningWinners(settings_, job_, x, {value, index});
    return *reinterpret_cast<const int64_t*>(index.data);
  }

  const Settings& settings_;
  Job job_;
};

void RunNarrowed(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs) {
  if (!job.flatten) return RunInMemoryOrder(settings, job, axes, x, outputs);
  if (job.family == Family::kTopK || !outputs.indices) {
    return (IsTooLargeToCopy(x) ? LaunchWithRunningWinners : Launch)(settings, job, x, outputs);
  }
  const View index = NewView(ge::DT_INT64, {});
  *reinterpret_cast<int64_t*>(index.data) =
      FlatSearch(settings, job).Search(x, outputs.values ? *outputs.values : NewView(x.type, {}));
  outputs.indices->CopyFrom(index, 1);
}

// `indices` is dense.
template <class Index>
void CorrectIndices(const Narrowing& narrowing, const View& indices) {
  if (narrowing.gaps.empty() && narrowing.offset == 0) return;
  auto* first = reinterpret_cast<Index*>(indices.data);
  std::transform(first, first + indices.Count(), first,
                 [&](Index index) { return static_cast<Index>(narrowing.IndexInX(index)); });
}

}  // namespace

void RunStrided(const Settings& settings, const Job& job, uint32_t axes, const View& x, const Outputs& outputs) {
  const Narrowing narrowing = NarrowBroadcastAxes(job, axes, x.sizes, x.strides);
  View part = x;
  part.sizes = narrowing.sizes;
  // Where a kept axis is broadcast, the results are computed once, into a temporary, and then repeated.
  const Outputs results = Map(outputs, [&](const View& output) {
    if (job.flatten) return output;
    gert::Shape sizes = output.sizes;
    for (size_t axis = 0; axis < x.Rank(); ++axis) sizes[axis] = std::min(sizes[axis], part.sizes[axis]);
    return sizes == output.sizes ? output : NewView(output.type, sizes);
  });
  RunNarrowed(settings, job, axes, part, results);
  if (results.indices) {
    (job.indexType == ge::DT_INT32 ? CorrectIndices<int32_t> : CorrectIndices<int64_t>)(narrowing, *results.indices);
  }
  const auto repeat = [&](const std::optional<View>& result, const std::optional<View>& output) {
    if (!result || !output || result->data == output->data) return;
    output->CopyFrom(result->BroadcastTo(output->sizes), settings.options.threads);
  };
  repeat(results.values, outputs.values);
  repeat(results.indices, outputs.indices);
}

}  // namespace ascend_reduce::binding
