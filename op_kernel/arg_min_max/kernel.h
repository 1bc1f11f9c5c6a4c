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
};

template <class T, class Tiles>
__aicore__ inline Range SearchRows(const PassContext& context, GM_ADDR lists) {
  if (context.pass.IsByChunks()) return LongRowSearch<T, Tiles>(context, lists).Run();
  if constexpr (kInfo<typename Tiles::Key>.IsFloat32()) {
    if (context.pass.method == ArgMethod::kWindowRows) return WindowSearch<T, Tiles>(context).Run();
  }
  return SearchWholeRows<T, Tiles>(context);
}

// Runs this core's share, which must not be empty. It returns the rows that approximate keys have left undecided.
template <class T>
__aicore__ inline Range RunPass(TPipe& pipe, const ArgTiling& tiling, const ArgPass& pass, const PassMemory& memory) {
  InputBuffer input(pipe, pass.input);
  Output output(pipe, pass.output, memory.dst, memory.parts);
  const PassContext context{
      pipe, pass, {{tiling.findMax}, {tiling.selectLast}}, memory.source, input, output, {pipe, pass.scratch}};
  Range undecided{0, 0};
  if (pass.IsByColumns()) {
    ColumnSearch<T>(context).Run();
  } else if (pass.rows.approximate) {
    if constexpr (DigitCount(kInfo<T>) > 1) undecided = SearchRows<T, ApproximateRowTiles<T>>(context, memory.lists);
  } else if constexpr (kInfo<T>.Planes() == 1) {
    SearchRows<T, ExactRowTiles<T>>(context, memory.lists);
  }
  input.Close();
  output.Close();
  return undecided;
}

// For a plan whose cores need nothing from each other.
template <class T>
__aicore__ inline void SearchWholeAxis(GM_ADDR x, const IndexedArrays& results, const ArgTiling& tiling) {
  TPipe pipe;
  const Range undecided = RunPass<T>(pipe, tiling, tiling.mainPass, {x, results});
  if (DigitCount(kInfo<T>) == 1 || undecided.IsEmpty()) return;
  NextPassOfThisCore(pipe);
  ArgPass exact = tiling.secondPass;
  exact.outer = undecided.end - undecided.begin;
  RunPass<T>(pipe, tiling, exact, {x + undecided.begin * exact.length * sizeof(T), results.From(undecided.begin)});
}

// For a plan that splits the axis. The winners of the parts form a tensor like the input, with a shorter axis in the
// same order. So the same search finds the part that holds the first or the last winner.
template <class T>
__aicore__ inline void SearchInParts(GM_ADDR x, const IndexedArrays& results, GM_ADDR workspace,
                                     const ArgTiling& tiling) {
  TPipe pipe;
  const IndexedArrays winners{workspace, workspace + tiling.positionsOffset, sizeof(T), kWordBytes};
  RunPass<T>(pipe, tiling, tiling.mainPass, {x, winners, workspace});
  NextPassOfAllCores(pipe);
  if (GetBlockIdx() >= tiling.secondPass.cores) return;
  const PassMemory afterLists{x, results, workspace};
  const PassMemory afterWinners{winners.values, results, nullptr, {&tiling.mainPass, winners.indices}};
  RunPass<T>(pipe, tiling, tiling.secondPass,
             tiling.mainPass.method == ArgMethod::kListChunks ? afterLists : afterWinners);
}

}  // namespace ascend_reduce::kernel::arg
