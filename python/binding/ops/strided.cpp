#include "strided.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "broadcast.h"
#include "call_cache.h"

namespace ascend_reduce::binding {
namespace {

// A call that would need more temporary memory than this is split into pieces.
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

// Gives the first axis outside the mask whose size is above 1, or the rank if there is no such axis.
size_t FirstLongAxis(const View& view, uint32_t mask) {
  size_t axis = 0;
  while (axis < view.Rank() && (view.sizes[axis] == 1 || (mask >> axis & 1U) != 0)) ++axis;
  return axis;
}

// Makes one launch. The kernel writes into a temporary array if an output is not dense, or is not needed.
void Launch(const Settings& settings, const CallArguments& call, const View& x, const Outputs& outputs) {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();  // Ctrl-C must stop a series of short launches too.
  const unsigned threads = settings.options.threads;
  const View input = x.Dense(threads);
  const CachedCall prepared(call, call.flatten ? gert::Shape{x.Count()} : x.sizes, x.type);
  const auto target = [&](const std::optional<View>& output, ge::DataType type) {
    return output && output->IsDense() ? *output : NewView(type, prepared->OutputShape());
  };
  const View values = target(outputs.values, x.type);
  const View indices = call.IndexType() == ge::DT_UNDEFINED ? values : target(outputs.indices, call.IndexType());
  prepared->Launch(settings, input.data, values.data, indices.data);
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

// Splits a kept axis in halves, again and again, until the temporary arrays are small.
void LaunchInPieces(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                    const Outputs& outputs) {
  const auto extra = [](const std::optional<View>& view) { return !view || view->IsDense() ? 0 : view->Bytes(); };
  const size_t axis = FirstLongAxis(x, axes);
  if (axis == x.Rank() || extra(x) + extra(outputs.values) + extra(outputs.indices) <= kPieceBytes) {
    return Launch(settings, call, x, outputs);
  }
  InHalves(axis, x, outputs, [&](const auto&... half) { LaunchInPieces(settings, call, axes, half...); });
}

// Calls visit(piece) on pieces of at most `limit` elements, which together are x in row-major order.
template <class Visit>
void ForEachPiece(const View& x, int64_t limit, const Visit& visit) {
  if (x.Count() <= limit) return visit(x);
  InHalves(FirstLongAxis(x, 0), x, {},
           [&](const View& half, const Outputs& /*none*/) { ForEachPiece(half, limit, visit); });
}

// Runs the call over all of x's elements, in row-major order, and copies only one piece of x at a time.
//
// Each launch reads the winners so far, followed by the next piece. Equal elements thus stay in the order that they
// have in x, so the kernel breaks ties as it would in one launch.
void LaunchWithRunningWinners(const Settings& settings, const CallArguments& call, const View& x,
                              const Outputs& outputs) {
  const unsigned threads = settings.options.threads;
  const int64_t k = call.WinnerCount();
  const int64_t pieceLimit = std::max(kPieceBytes / ge::GetSizeByDataType(x.type), k);
  const View candidates = NewView(x.type, {std::min(k + pieceLimit, x.Count())});
  const View winners = NewView(x.type, {k});
  View indices = NewView(ge::DT_INT64, {k});  // of the winners, in x
  View chosen = NewView(ge::DT_INT64, {k});   // of the next winners, in the candidates
  const CallArguments step = call.WithAxes(1).WithIndexType(ge::DT_INT64);

  int64_t visited = 0;
  ForEachPiece(x, pieceLimit, [&](const View& piece) {
    const int64_t held = std::min(k, visited);
    const int64_t count = held + piece.Count();
    const int64_t found = std::min(k, count);
    candidates.Slice(0, 0, held).CopyFrom(winners.Slice(0, 0, held), threads);
    candidates.Slice(0, held, count).Reshaped(piece.sizes).CopyFrom(piece, threads);
    Outputs next{winners.Slice(0, 0, found), {}};
    if (outputs.indices) next.indices = chosen.Slice(0, 0, found);
    Launch(settings, step.WithWinnerCount(found), candidates.Slice(0, 0, count), next);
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

// Copies a large x in pieces, which is faster because the host can reuse their memory. For a card, or for an estimate
// of its time, there is only one launch unless x is too large to copy.
void CopyAndLaunch(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                   const Outputs& outputs) {
  const size_t axis = FirstLongAxis(x, axes);
  const bool canHalve = axis != x.Rank();
  const bool forACard = settings.options.profiler != nullptr || !settings.device.is_none();
  const bool piecesAreFaster =
      canHalve && !forACard && x.Bytes() > kPieceBytes && !x.IsDense() && !HalvesInterleave(x, axis);
  if (!piecesAreFaster && !IsTooLargeToCopy(x)) {
    return LaunchInPieces(settings, call, axes, x.Dense(settings.options.threads), outputs);
  }
  if (!canHalve) return LaunchWithRunningWinners(settings, call, x, outputs);
  InHalves(axis, x, outputs, [&](const auto&... half) { CopyAndLaunch(settings, call, axes, half...); });
}

void RunInMemoryOrder(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                      const Outputs& outputs) {
  const gert::Shape order = MemoryOrder(x.strides);
  const uint32_t moved = PermutedAxes(axes, order);
  const auto transpose = [&](const View& view) { return view.Transposed(order); };
  CopyAndLaunch(settings, call.WithAxes(moved), moved, transpose(x), Map(outputs, transpose));
}

// Finds the winner's index in row-major order, in an array that is stored in another order.
class FlatSearch {
 public:
  FlatSearch(const Settings& settings, const CallArguments& call)
      : settings_(settings), call_(call.WithIndexType(ge::DT_INT64)) {}

  // Puts the winner in `value`, and returns its index.
  int64_t Search(const View& x, const View& value) const {
    const size_t axis = FirstLongAxis(x, 0);
    if (x.IsDense() || x.Bytes() <= kCheapCopyBytes) return SearchCopy(x, value);
    const bool transposed = x.Transposed(MemoryOrder(x.strides)).IsDense();
    if (transposed && x.sizes[axis] * ge::GetSizeByDataType(x.type) <= kPieceBytes) return SearchSlices(x, axis, value);
    return x.Bytes() <= kPieceBytes ? SearchCopy(x, value) : SearchPieces(x, value);
  }

 private:
  int64_t SearchCopy(const View& x, const View& value) const {
    const View index = NewView(ge::DT_INT64, {});
    Launch(settings_, call_, x, {value, index});
    return *reinterpret_cast<const int64_t*>(index.data);
  }

  // A reduction, which needs no copy, finds the best element of each slice. Only the best slice is then searched.
  int64_t SearchSlices(const View& x, size_t axis, const View& value) const {
    const uint32_t others = ((1U << x.Rank()) - 1) & ~(1U << axis);
    const View best = NewView(x.type, ReducedShape(x.sizes, others, true));
    RunInMemoryOrder(settings_, call_.selection->asReduction(call_), others, x, {best, {}});
    const int64_t winner = SearchCopy(best, value);
    const View slice = x.Slice(axis, winner, winner + 1);
    return winner * slice.Count() + Search(slice, value);
  }

  int64_t SearchPieces(const View& x, const View& value) const {
    const View index = NewView(ge::DT_INT64, {});
    LaunchWithRunningWinners(settings_, call_, x, {value, index});
    return *reinterpret_cast<const int64_t*>(index.data);
  }

  const Settings& settings_;
  const CallArguments call_;
};

void RunNarrowed(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                 const Outputs& outputs) {
  if (!call.flatten) return RunInMemoryOrder(settings, call, axes, x, outputs);
  if (call.selection->asReduction == nullptr || !outputs.indices) {
    return (IsTooLargeToCopy(x) ? LaunchWithRunningWinners : Launch)(settings, call, x, outputs);
  }
  const View index = NewView(ge::DT_INT64, {});
  *reinterpret_cast<int64_t*>(index.data) =
      FlatSearch(settings, call).Search(x, outputs.values ? *outputs.values : NewView(x.type, {}));
  outputs.indices->CopyFrom(index, 1);
}

// `indices` must be dense.
template <class Index>
void CorrectIndices(const Narrowing& narrowing, const View& indices) {
  if (narrowing.gaps.empty() && narrowing.offset == 0) return;
  auto* first = reinterpret_cast<Index*>(indices.data);
  std::transform(first, first + indices.Count(), first,
                 [&](Index index) { return static_cast<Index>(narrowing.IndexInX(index)); });
}

}  // namespace

void RunStrided(const Settings& settings, const CallArguments& call, uint32_t axes, const View& x,
                const Outputs& outputs) {
  const Narrowing narrowing = NarrowBroadcastAxes(call, axes, x.sizes, x.strides);
  View part = x;
  part.sizes = narrowing.sizes;
  // Where a kept axis is broadcast, the results are computed once, into a temporary, and then repeated.
  const Outputs results = Map(outputs, [&](const View& output) {
    if (call.flatten) return output;
    gert::Shape sizes = output.sizes;
    for (size_t axis = 0; axis < x.Rank(); ++axis) sizes[axis] = std::min(sizes[axis], part.sizes[axis]);
    return sizes == output.sizes ? output : NewView(output.type, sizes);
  });
  RunNarrowed(settings, call, axes, part, results);
  if (results.indices) {
    (call.IndexType() == ge::DT_INT32 ? CorrectIndices<int32_t> : CorrectIndices<int64_t>)(narrowing, *results.indices);
  }
  const auto repeat = [&](const std::optional<View>& result, const std::optional<View>& output) {
    if (!result || !output || result->data == output->data) return;
    output->CopyFrom(result->BroadcastTo(output->sizes), settings.options.threads);
  };
  repeat(results.values, outputs.values);
  repeat(results.indices, outputs.indices);
}

}  // namespace ascend_reduce::binding
