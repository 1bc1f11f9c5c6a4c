// ArgMinMax: the passes of a launch.
#pragma once

#include "../common/basics.h"
#include "columns/search.h"
#include "rows/long_rows.h"
#include "rows/window_rows.h"

namespace ascend_reduce::kernel::arg {

// Where a pass reads and writes. Only the passes that list chunks, or search such lists, use `lists`.
struct PassMemory {
  GM_ADDR source;
  IndexedArrays dst;
  GM_ADDR lists = nullptr;
  PartWinners parts = {};
  int32_t positionShift = 0;
};

template <class T, class Tiles>
__aicore__ inline void SearchRows(const PassContext& context, GM_ADDR lists) {
  if (context.pass.IsByChunks()) return LongRowSearch<T, Tiles>(context, lists).Run();
  if constexpr (kInfo<typename Tiles::Key>.IsFloat32()) {
    if (context.pass.method == ArgMethod::kWindowRows) return WindowSearch<T, Tiles>(context).Run();
  }
  SearchWholeRows<T, Tiles>(context);
}

// Runs this core's share, which must not be empty. It returns the rows that a first try has left undecided.
template <class T>
__aicore__ inline Range RunPass(TPipe& pipe, const ArgTiling& tiling, const ArgPass& pass, const PassMemory& memory) {
  InputBuffer input(pipe, pass.input);
  Output output(pipe, pass.output, memory.dst, memory.parts, memory.positionShift);
  UndecidedRows undecided(OwnRows(pass));
  const SearchMode mode{{tiling.findMax}, {tiling.selectLast}};
  const PassContext context{pipe, pass, mode, memory.source, input, output, undecided, {pipe, pass.scratch}};
  if (pass.IsByColumns()) {
    ColumnSearch<T>(context).Run();
  } else if (pass.rows.approximate) {
    if constexpr (DigitCount(kInfo<T>) > 1) SearchRows<T, ApproximateRowTiles<T>>(context, memory.lists);
  } else if constexpr (kInfo<T>.Planes() == 1) {
    SearchRows<T, ExactRowTiles<T>>(context, memory.lists);
  }
  input.Close();
  output.Close();
  return undecided.Get();
}

// For a plan whose cores need nothing from each other.
template <class T>
__aicore__ inline void SearchWholeAxis(GM_ADDR x, const IndexedArrays& results, const ArgTiling& tiling) {
  TPipe pipe;
  const Range undecided = RunPass<T>(pipe, tiling, tiling.SharedPass(), {x, results});
  if (undecided.IsEmpty()) return;
  NextPassOfThisCore(pipe);
  ArgPass exact = tiling.mainPass;
  exact.outer = undecided.end - undecided.begin;
  RunPass<T>(pipe, tiling, exact, {x + undecided.begin * exact.length * sizeof(T), results.From(undecided.begin)});
}

// Searches one part of a row again, exactly. The last part starts early, so that it is as long as the others.
template <class T>
__aicore__ inline void SearchPartAgain(TPipe& pipe, GM_ADDR x, const IndexedArrays& winners, const ArgTiling& tiling,
                                       uint64_t part) {
  const ArgPass& split = tiling.firstTry;
  const uint64_t origin = PartOf(split, part % split.parts).origin;
  const uint64_t start = ScalarMin(origin, split.length - tiling.mainPass.length);
  NextPassOfThisCore(pipe);
  RunPass<T>(pipe, tiling, tiling.mainPass,
             {x + (part / split.parts * split.length + start) * sizeof(T),
              winners.From(part),
              nullptr,
              {},
              -static_cast<int32_t>(origin - start)});
}

// For a plan that splits the axis. The winners of the parts form a tensor like the input, with a shorter axis in the
// same order. So the same search finds the part that holds the first or the last winner.
template <class T>
__aicore__ inline void SearchInParts(GM_ADDR x, const IndexedArrays& results, GM_ADDR workspace,
                                     const ArgTiling& tiling) {
  TPipe pipe;
  if (kInfo<T>.IsBool() && tiling.HasFirstTry()) {
    // Every core searches the heads of all rows. So they all know whether to go on, and need not wait for each other.
    const IndexedArrays onFirstCore = GetBlockIdx() == 0 ? results : IndexedArrays{};
    if (RunPass<T>(pipe, tiling, tiling.firstTry, {x, onFirstCore}).IsEmpty()) return;
    NextPassOfThisCore(pipe);
  }
  const ArgPass& split = tiling.SharedPass();
  const IndexedArrays winners{workspace, workspace + tiling.positionsOffset, sizeof(T), kWordBytes};
  const Range undecided = RunPass<T>(pipe, tiling, split, {x, winners, workspace});
  if constexpr (kInfo<T>.Planes() == 2) {
    for (uint64_t part = undecided.begin; part < undecided.end; ++part)
      SearchPartAgain<T>(pipe, x, winners, tiling, part);
  }
  NextPassOfAllCores(pipe);
  if (GetBlockIdx() >= tiling.secondPass.cores) return;
  const PassMemory afterLists{x, results, workspace};
  const PassMemory afterWinners{winners.values, results, nullptr, {&split, winners.indices}};
  RunPass<T>(pipe, tiling, tiling.secondPass, split.method == ArgMethod::kListChunks ? afterLists : afterWinners);
}

}  // namespace ascend_reduce::kernel::arg
