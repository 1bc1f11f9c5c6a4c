// ArgMinMax across the cores: one pass, or one over parts of the axis and a second over the parts' winners.
#pragma once

#include "columns/search.h"
#include "rows/approximate_tiles.h"
#include "rows/long_rows.h"
#include "rows/window_rows.h"

namespace ascend_reduce::kernel::arg {

struct Arguments {
  GM_ADDR x;
  GM_ADDR values;
  GM_ADDR indices;
  GM_ADDR workspace;
  uint32_t indexBytes;
};

template <class T, class Tiles>
__aicore__ inline Range SearchWholeRows(const PassContext& sweep) {
  if constexpr (kIsSame<typename Tiles::Key, float>) {
    if (sweep.pass.method == kArgWindows) return WindowSearch<T, Tiles>(sweep).Run();
  }
  return SearchRows<T, Tiles>(sweep);
}

// Runs this core's share, which must not be empty. Returns the rows that it leaves undone; only rounded keys leave any.
template <class T>
__aicore__ inline Range RunPass(AscendC::TPipe& pipe, const ArgTiling& tiling, const ArgPass& pass, GM_ADDR source,
                                GM_ADDR workspace, Results& results) {
  InputBuffer input(pipe, pass.slotBytes);
  const Buffers buffers(pipe, pass);
  const PassContext sweep{pass,   {tiling.getMax != 0, tiling.selectLast != 0}, source, workspace, buffers, input,
                          results};
  Range undone{0, 0};
  if (pass.method == kArgColumns) {
    ColumnSearch<T>(sweep).Run();
  } else if (pass.rounded != 0) {
    if constexpr (kHasRoundedKeys<T>) undone = SearchWholeRows<T, RoundedTiles<T>>(sweep);
  } else if constexpr (Keys<T>::kPlanes == 1) {
    if (pass.method < kArgLongRows) {
      SearchWholeRows<T, ExactTiles<T>>(sweep);
    } else {
      LongRowSearch<T>(sweep).Run();
    }
  }
  input.Close();
  return undone;
}

template <class T>
__aicore__ inline void SearchWhole(const Arguments& arguments, const ArgTiling& tiling) {
  AscendC::TPipe pipe;
  Results results(arguments.values, arguments.indices, sizeof(T), arguments.indexBytes);
  const Range undone = RunPass<T>(pipe, tiling, tiling.scan, arguments.x, arguments.workspace, results);
  if constexpr (kHasRoundedKeys<T>) {
    if (undone.begin == undone.end) return;
    AscendC::PipeBarrier<PIPE_ALL>();
    pipe.Reset();
    ArgPass exact = tiling.second;
    exact.outer = undone.end - undone.begin;
    Results rest(arguments.values + undone.begin * sizeof(T), arguments.indices + undone.begin * arguments.indexBytes,
                 sizeof(T), arguments.indexBytes);
    RunPass<T>(pipe, tiling, exact, arguments.x + undone.begin * exact.length * sizeof(T), arguments.workspace, rest);
  }
}

// Unless the cores only list chunks, the parts' winners form a tensor like the input, with a shorter axis in the same
// order. So the same search finds the part that holds the first or last winner.
template <class T>
__aicore__ inline void SearchInParts(const Arguments& arguments, const ArgTiling& tiling) {
  AscendC::TPipe pipe;
  GM_ADDR positions = arguments.workspace + tiling.positionsOffset;
  Results partial(arguments.workspace, positions, sizeof(T), sizeof(int32_t));
  RunPass<T>(pipe, tiling, tiling.scan, arguments.x, arguments.workspace, partial);
  Exchange::Meet();
  if (AscendC::GetBlockIdx() >= tiling.second.cores) return;
  pipe.Reset();
  const bool listed = tiling.second.method == kArgSearchLists;
  Results results(arguments.values, arguments.indices, sizeof(T), arguments.indexBytes);
  if (!listed) results.LookUpIn(tiling.scan, positions);
  RunPass<T>(pipe, tiling, tiling.second, listed ? arguments.x : arguments.workspace, arguments.workspace, results);
}

}  // namespace ascend_reduce::kernel::arg
